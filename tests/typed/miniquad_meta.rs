//! The list that miniquad reads `DefaultBlock` by.

use miniquad::UniformType::{Int1, Int2, Int3, Int4};
use shadebake::GlslVersion;
use shadebake::runtime::miniquad_0_4::shader_meta;

shadebake::shader! { mod gaps = ["miniquad/gaps.vert", "miniquad/gaps.frag"], preset = miniquad, targets = [essl100, msl] }

#[test]
fn each_uniform_gets_its_own_value_when_the_list_is_read_packed() {
    let bones = [[[2.0; 4]; 4], [[3.0; 4]; 4]];
    let tints = [[7.0; 4], [8.0; 4]];
    let block = gaps::DefaultBlock::new(1.0, bones, [4.0; 3], [5.0; 2], 6, tints, [9; 3], 10.0);

    let mut bytes = block.as_bytes();
    let mut set = Vec::new();
    for uniform in shader_meta(gaps::REFLECTION, GlslVersion::Essl100).uniforms.uniforms {
        let own = bytes.split_off(..uniform.uniform_type.size() * uniform.array_count).unwrap();
        let value = |word: &[u8; 4]| match uniform.uniform_type {
            Int1 | Int2 | Int3 | Int4 => i32::from_ne_bytes(*word),
            _ => f32::from_ne_bytes(*word) as i32,
        };
        let mut values: Vec<i32> = own.as_chunks().0.iter().map(value).collect();
        values.dedup();
        if !uniform.name.starts_with("gl_") {
            set.push(format!("{} {:?}[{}] = {values:?}", uniform.name, uniform.uniform_type, uniform.array_count));
        }
    }
    let expected = [
        "zoom Float1[1] = [1]",
        "bones Mat4[2] = [2, 3]",
        "shift Float3[1] = [4]",
        "pan Float2[1] = [5]",
        "mode Int1[1] = [6]",
        "tints Float4[2] = [7, 8]",
        "unused Int3[1] = [9]",
        "last Float1[1] = [10]",
    ];
    assert_eq!(set, expected);
}

#[test]
fn an_image_is_listed_at_its_slot() {
    assert_eq!(shader_meta(gaps::REFLECTION, GlslVersion::Essl100).images, ["early", "late"]);
    assert_eq!([gaps::gl_slot::EARLY, gaps::gl_slot::LATE, gaps::metal_slot::LATE], [0, 1, 1]);
}
