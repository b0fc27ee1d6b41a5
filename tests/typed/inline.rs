//! The module form for inline text.

use shadebake::Stage;
use shadebake_tests::values;

shadebake::shader! {
    mod scale,
    stage = compute,
    source = r"#version 450
        layout(local_size_x = 8) in;
        layout(push_constant) uniform Push { float by; vec2 shift; };
        layout(binding = 3) buffer Data { vec2 points[]; };
        void main() { points[0] = points[0] * by + shift; }
    ",
}

shadebake::shader! {
    pub(crate) mod flat,
    source = "#version 450
        #pragma stage vertex
        in vec2 corner;
        void main() { gl_Position = vec4(corner, DEPTH, 1.0); }
        #pragma stage fragment
        out vec4 color;
        void main() { color = vec4(1.0); }
    ",
    variants = { near = { DEPTH = 0.0 }, far = { DEPTH = 1.0 } },
}

#[test]
fn it_has_structs_and_constants() {
    assert_eq!(values::<f32>(scale::Push::new(2.0, [3.0, 4.0]).as_bytes())[..4], [2.0, 0.0, 3.0, 4.0]);
    assert_eq!((scale::binding::DATA, scale::compute::WORKGROUP_SIZE), (3, [8, 1, 1]));
}

#[test]
fn it_holds_a_whole_program_and_its_variants() {
    assert_eq!(flat::near::fragment::SHADER.stage(), Stage::Fragment);
    assert_eq!(flat::far::vertex::Vertex { corner: [1.0, 2.0] }.corner, [1.0, 2.0]);
    assert_ne!(flat::near::vertex::SPIRV, flat::far::vertex::SPIRV);
}
