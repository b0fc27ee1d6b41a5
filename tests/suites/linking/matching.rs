//! What two stages must agree on, and what the translation makes them agree on.

use shadebake_tests::{ALL, Job, Target};

use crate::check::{pair, program, stage};

#[test]
fn an_input_reads_the_start_of_a_longer_output() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        struct Wide { vec4 a; ivec3 b; };
        layout(location = 0) invariant out vec4 plain;
        layout(location = 1) out Block { vec3 first; layout(location = 2) vec4 second; } block;
        layout(location = 3) flat out Wide list[2];
        void main() {
            gl_Position = position_in;
            plain = vec4(1, 2, 90, 90);
            block.first = vec3(4, 90, 90);
            block.second = vec4(8, 16, 32, 90);
            list = Wide[](Wide(vec4(5, 90, 90, 90), ivec3(6, 7, 90)), Wide(vec4(9, 90, 90, 90), ivec3(10, 11, 90)));
        }";
    let fragment = "#version 450
        struct Narrow { float a; ivec2 b; };
        layout(location = 0) in vec2 plain;
        layout(location = 1) in Block { float first; layout(location = 2) vec3 second; } block;
        layout(location = 3) flat in Narrow list[2];
        layout(location = 0) out vec4 color;
        uniform int one;
        float sum(Narrow all[2]) { return all[0].a + float(all[1].b.y); }
        void main() {
            color = vec4(plain.x + plain[one] + block.first, dot(block.second, vec3(1)), sum(list), list[one].b.x) / 255.0;
        }";
    Job::pair(vertex, fragment).uniform("one", [1]).expect_color(ALL, [7, 56, 16, 10]);
}

#[test]
fn a_shorter_input_can_be_interpolated_again() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out vec4 level;
        void main() { gl_Position = position_in; level = vec4(3, 4, 5, 6); }";
    let fragment = "#version 450
        layout(location = 0) in vec2 level;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(interpolateAtCentroid(level), interpolateAtSample(level.yx, 0)) / 255.0; }";
    Job::pair(vertex, fragment)
        .expect_color(&[Target::Spirv, Target::Glsl450, Target::Msl, Target::Hlsl50, Target::Hlsl60], [3, 4, 4, 3]);
}

#[test]
fn sample_agrees_before_430() {
    let sampled = |version| pair(version, "out vec4 ‹v›;", "sample in vec4 «v»;").opengl();
    let message = "`v` is `sample` in the fragment shader, but is not `sample` in the vertex shader";
    sampled("420").fails("stage_mismatch", message);
    sampled("430").links();
}

#[test]
fn only_stream_0_is_rasterized() {
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; layout(stream = 2) out vec4 ‹v›;";
    let streams = |fragment| program("400", &[("vert", ""), ("geom", geometry), ("frag", fragment)]).opengl();
    streams("in vec4 «v»; out vec4 c; void main() { c = v; }")
        .fails("stage_mismatch", "`v` is read, but only stream 0 reaches the fragment shader");
    streams("").links();
}

#[test]
fn opengl_needs_one_declaration_of_the_built_in_block() {
    let stages = |outputs: &str, inputs: &str, read: &str| {
        let vertex = format!("{outputs} void main() {{ gl_Position = vec4(1); }}");
        let geometry = format!(
            "layout(points) in; layout(points, max_vertices = 1) out; {inputs} void main() {{ gl_Position = {read}; }}"
        );
        program("450", &[("vert", &vertex), ("geom", &geometry)])
    };
    let short = "out ‹gl_PerVertex› { vec4 gl_Position; };";
    let read = "gl_in[0].gl_Position";
    let message = "`gl_PerVertex` has other members than in the vertex shader";
    let longer = "in «gl_PerVertex» { vec4 gl_Position; float gl_PointSize; } gl_in[];";
    stages(short, longer, read).opengl().fails("stage_mismatch", message);
    stages(short, "", read).opengl().fails("stage_mismatch", message);
    stages(short, "in gl_PerVertex { vec4 gl_Position; } gl_in[];", read).opengl().links();
    stages(short, "", "vec4(1)").opengl().links();
    stages(short, "", read).links();
}

#[test]
fn structs_match_by_their_members_on_the_desktop() {
    pair("330", "struct A { vec4 v; }; out A s;", "struct B { vec4 v; }; in B s;").opengl().links();
}

#[test]
fn the_dialect_vulkan_needs_locations() {
    stage("vert", "in vec4 «place»;").vulkan().fails("invalid_layout", "in Vulkan, `place` needs a location");
    stage("frag", "in Data { vec4 v; } «data»;").vulkan().fails("invalid_layout", "in Vulkan, `Data` needs a location");
    stage("frag", "in Data { layout(location = 1) vec4 v; }; layout(location = 0) out vec4 c;").vulkan().links();
}

#[test]
fn a_wide_attribute_takes_one_location_in_opengl() {
    let wide = stage("vert", "layout(location = 0) in dmat2x3 turn; layout(location = 2) in dvec4 «place»;").opengl();
    let locations = |program: shadebake_translator::Program| {
        let inputs = program.shaders()[0].reflection().inputs().iter();
        inputs.map(|input| (input.location(), input.location_count())).collect::<Vec<_>>()
    };
    assert_eq!(locations(wide.clone().with(|options| options.targets([Target::Glsl450])).links()), [(0, 2), (2, 1)]);
    assert_eq!(locations(wide.warns("location_clash", "`place` moves from location 2 to 4")), [(0, 4), (4, 2)]);
    wide.with(|options| options.targets([Target::Glsl450, Target::Spirv]))
        .fails("location_clash", "outside OpenGL, `place` needs location 4, not 2");
    let apart = stage("vert", "layout(location = 0) in dvec3 a; layout(location = 2) in vec3 b;").opengl();
    assert_eq!(locations(apart.links()), [(0, 2), (2, 1)]);
}
