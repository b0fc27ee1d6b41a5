//! The example draws the same picture through every API.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

/// The pixels, row by row from the top.
fn load(path: &Path) -> Vec<Vec<[u8; 4]>> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    bytes.chunks(frame.line_size).map(|row| row.as_chunks().0.to_vec()).collect()
}

/// The share of pixels that differ by more than rounding.
fn difference<'a>(left: &[Vec<[u8; 4]>], right: impl Iterator<Item = &'a [u8; 4]>) -> f64 {
    let differs = |(left, right): &(&[u8; 4], &[u8; 4])| (0..4).any(|at| left[at].abs_diff(right[at]) > 3);
    left.iter().flatten().zip(right).filter(differs).count() as f64 / (left.len() * left[0].len()) as f64
}

#[test]
fn the_pictures_agree() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadebake-scene"));
    let output = command.arg(folder).env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !printed.contains("Validation Error"), "{printed}");

    let vulkan = load(&folder.join("vulkan.png"));
    let opengl = load(&folder.join("opengl-es.png"));
    // The APIs may give a pixel whose centre is on an edge to different triangles.
    let share = difference(&vulkan, opengl.iter().flatten());
    assert!(share < 0.001, "{share} of the pixels differ");
    if cfg!(feature = "wgpu") {
        let share = difference(&vulkan, load(&folder.join("wgpu.png")).iter().flatten());
        assert!(share < 0.001, "{share} of wgpu's pixels differ");
    }
    assert!(difference(&vulkan, opengl.iter().rev().flatten()) > 0.5, "a vertical flip would not show");
    assert!(difference(&vulkan, opengl.iter().flat_map(|row| row.iter().rev())) > 0.3, "a mirror would not show");

    // The floor is drawn last, so only the depth test keeps the red cube in front of it.
    let [red, green, ..] = vulkan[230][180];
    assert!(red / 3 * 2 > green, "the red cube is hidden");
}
