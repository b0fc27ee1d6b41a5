//! A `.wgsl` file runs on every target, bound through the reflection alone.

use shadebake_tests::Target::*;
use shadebake_tests::{Format, Job, Shape, Stage, Texture};
use shadebake_translator::Source;

shadebake::shader! { mod pair = "shaders/pair.wgsl", targets = [spirv, wgsl, essl300, msl] }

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

shadebake::shader! {
    mod inline,
    source = "override gain = 2.0; @compute @workgroup_size(8) fn fill() { _ = gain; } @compute @workgroup_size(2) fn sum() {}",
    language = wgsl,
}

#[test]
fn inline_text_may_be_wgsl() {
    assert_eq!([inline::fill::ENTRY, inline::sum::ENTRY], ["fill", "sum"]);
    assert_eq!((inline::fill::constant_id::GAIN, inline::fill::constants::GAIN), (0, 2.0));
    let shader = shadebake::shader!(source = "@fragment fn dark() {}", language = wgsl);
    assert_eq!(shader.reflection().entry(), "dark");
}
