//! `bars.rs` is what the first release with `--rust` wrote under `preset = vulkano`. Never write it again.

mod bars;

use vulkano::buffer::BufferContents;
use vulkano::padded::Padded;
use vulkano::pipeline::graphics::vertex_input::Vertex as _;

use crate::validation::validated;
use crate::vulkano::Gpu;

#[test]
fn a_file_of_the_first_release_still_serves_vulkano() {
    assert_eq!((bars::Palette::LAYOUT.head_size(), bars::Palette::LAYOUT.element_size()), (16, Some(16)));
    let glow: bars::GlowsElement = Padded([1.0; 3]);
    assert_eq!((size_of_val(&glow), bars::Fade::OFFSET, size_of::<bars::Fade>()), (16, 8, 4));
    assert_eq!(bars::vertex::Vertex::per_vertex().stride, 8);
    assert!(validated(|| bars::fragment::load(Gpu::new().unwrap().device).unwrap().entry_point("main").is_some()));
}
