//! A `.wgsl` file runs on every target that naga writes, bound through the reflection alone.

use shadebake::reflection::{ImageFormat, ResourceKind};
use shadebake_tests::Target::*;
use shadebake_tests::{Format, Job, Options, Shape, Stage, Texture, bytes, metal, values};
use shadebake_translator::{Diagnostics, Source};

shadebake::shader! { mod pair = "shaders/pair.wgsl", targets = [spirv, wgsl, essl300, msl] }

fn kernel(text: &str) -> Job {
    Job { sources: vec![Source::new("test.wgsl", text)], ..Job::compute("") }
}

#[test]
fn a_kernel_runs_everywhere() {
    let job = kernel(
        "struct Pair { a: vec3f, b: f32 }
        @group(0) @binding(3) var<storage, read_write> Out: array<f32>;
        @group(0) @binding(1) var<storage> table: array<u32>;
        @group(1) @binding(0) var<uniform> pair: Pair;
        @compute @workgroup_size(1) fn main() {
            Out[0] = pair.a.z + pair.b;
            Out[1] = f32(arrayLength(&table));
            Out[2] = f32(table[table[0]]);
        }",
    );
    let pair = [1f32, 2.0, 3.0, 4.0];
    let wanted = [7f32, 3.0, 6.0];
    let job = job.buffer("pair", pair);
    job.clone().buffer("table", [2u32, 5, 6]).expect_values(&[Wgsl, Glsl450, Essl310], &wanted);
    job.clone().buffer("table", [100u32, 5, 6]).expect_values(&[Spirv], &wanted);

    // naga declares a runtime array with one element, and the stand-in would trap on the second.
    let program = job.translate(Msl).unwrap();
    let text = program.msl().unwrap().replace("[1];", "[3];");
    let mut run = metal::Run::new(metal::Source::new(&text), job.work.clone());
    assert_eq!(program.shaders()[0].reflection().metal_sizes_slot(), Some(5));
    let buffers = [(1, bytes([100u32, 5, 6])), (3, vec![0; 20]), (4, bytes(pair)), (5, bytes([0u32, 12, 0, 20]))];
    run.resources.buffers.extend(buffers);
    assert_eq!(values::<f32>(&metal::run_all(&[run]).remove(0).unwrap().resources.buffers[&3])[..3], wanted);
}

#[test]
fn the_stages_of_one_file_draw() {
    let file = Source::new("pair.wgsl", include_str!("shaders/pair.wgsl"));
    let sources = ["vs", "fs"].map(|entry| file.clone().with_entry(Some(entry))).to_vec();
    let camera = pair::Camera { tint: [1.0, 0.5, 1.0], gain: 0.2 };
    let picture = Texture::new(Shape::D2, Format::Rgba8, [1; 3], [255, 102, 0, 255]);
    let job =
        Job { sources, ..Job::draw(&[]) }.buffer("camera", camera.as_bytes().to_vec()).texture("picture", picture);
    job.expect_color(&[Spirv, Wgsl, Essl300, Glsl450, Msl], [255, 51, 0, 51]);
}

#[test]
fn the_macro_gives_each_entry_point_a_module() {
    assert_eq!([pair::vertex::ENTRY, pair::fragment::ENTRY], ["vs", "fs"]);
    assert_eq!((pair::binding::CAMERA, pair::set::PICTURE, pair::vertex::location::POSITION_IN), (0, 1, 0));
    assert_eq!((size_of::<pair::Camera>(), size_of::<pair::vertex::Vertex>()), (16, 16));
    assert_eq!(pair::REFLECTION.resource("camera").unwrap().stages(), [Stage::Vertex, Stage::Fragment]);
    assert_eq!(pair::REFLECTION.resource("picture").unwrap().stages(), [Stage::Fragment]);
    assert_eq!(shadebake::shader!("shaders/pair.wgsl", entry = "fs").spirv(), pair::fragment::SPIRV);
    assert_eq!(shadebake::shader!("shaders/pair.wgsl", stage = vertex).spirv(), pair::vertex::SPIRV);
}

/// The code, the line, the text that is pointed at, and the message.
fn first(errors: &Diagnostics) -> (&str, usize, &str, &str) {
    let error = errors.iter().next().unwrap();
    let (line, text) = error.place().map_or((0, ""), |place| (place.line(), &place.source().text()[place.range()]));
    (error.code(), line, text, error.message())
}

#[test]
fn a_mistake_is_pointed_at() {
    for start in ["", "\u{feff}"] {
        let errors = kernel(&format!("{start}// é\r\n@compute @workgroup_size(1)\r\nfn main() {{ let a = brihgt; }}"))
            .translate(Spirv);
        assert_eq!(
            first(&errors.unwrap_err()),
            ("invalid_wgsl", 3, "brihgt", "no definition in scope for identifier: `brihgt`")
        );
    }
    let errors = kernel("@compute @workgroup_size(1) fn main() {}\nvar<uniform> a: f32;").translate(Spirv).unwrap_err();
    assert_eq!((first(&errors).0, first(&errors).1), ("invalid_wgsl", 2));

    let two = kernel("@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(2) fn b() {}");
    assert!(first(&two.translate(Spirv).unwrap_err()).3.contains("pick one with `entry`"));
    let chosen = two.options(Options::new().entry("b")).translate(Spirv).unwrap();
    assert_eq!(chosen.shaders()[0].reflection().workgroup_size(), Some([2, 1, 1]));
}

#[test]
fn a_layout_that_glsl_would_change_is_refused() {
    for members in ["a: f32, @align(16) b: f32", "a: mat2x2f, b: f32"] {
        let job = kernel(&format!(
            "struct S {{ {members} }} @group(0) @binding(0) var<uniform> s: S;
            @group(0) @binding(1) var<storage, read_write> Out: array<f32>;
            @compute @workgroup_size(1) fn main() {{ Out[0] = s.b; }}"
        ));
        let errors = job.translate(Glsl450).unwrap_err();
        assert_eq!((first(&errors).0, first(&errors).2), ("unsupported", "main"));
        job.buffer("s", [0f32, 0.0, 0.0, 0.0, 9.0, 0.0, 0.0, 0.0]).expect_values::<f32>(&[Spirv, Wgsl, Msl], &[9.0]);
    }
}

#[test]
fn overrides_and_formats_are_reflected() {
    let job = kernel(
        "@id(4) override width = 8u;
        @group(0) @binding(0) var a: texture_storage_2d<rgb10a2uint, write>;
        @group(0) @binding(1) var b: texture_storage_2d<rg8snorm, read>;
        @group(0) @binding(2) var c: texture_storage_2d<bgra8unorm, write>;
        var<workgroup> tile: array<vec3f, width>;
        @compute @workgroup_size(width) fn main() { tile[0].x = f32(textureDimensions(a).x); }",
    );
    let program = job.translate(Wgsl).unwrap();
    let stage = program.shaders()[0].reflection();
    assert_eq!((stage.workgroup_size(), stage.workgroup_size_ids()[0]), (Some([8, 1, 1]), Some(4)));
    assert_eq!((stage.shared_memory_size(), stage.resources()[0].kind()), (128, ResourceKind::StorageImage));
    let formats = Vec::from_iter(stage.resources().iter().map(|own| own.ty().image().unwrap().format().unwrap()));
    assert_eq!(formats, [ImageFormat::Rgb10A2ui, ImageFormat::Rg8Snorm, ImageFormat::Bgra8]);
    assert_eq!(program.warnings().iter().count(), 0);
    assert_eq!(first(job.translate(Spirv).unwrap().warnings()).0, "approximated");
}
