//! Attributes, varyings, outputs and built-in variables.

use shadebake_tests::{Blend, ClipSpace, Job, Options};

use crate::{WRITTEN, expect};

fn pair(outputs: &str, stores: &str, inputs: &str, color: &str) -> Job {
    Job::pair(
        &format!("#version 450\nin vec4 position_in; {outputs}\nvoid main() {{ gl_Position = position_in; {stores} }}"),
        &format!("#version 450\nout vec4 color; {inputs}\nvoid main() {{ color = vec4({color}) / 255.0; }}"),
    )
}

#[track_caller]
fn expect_color(job: &Job, expected: [u8; 4]) {
    expect(job, |outcome| outcome.picture(), vec![expected.map(f64::from).to_vec(); 4]);
}

#[test]
fn matrices_structs_arrays_and_blocks_pass_between_stages() {
    let varyings = "struct S { float a[2]; vec2 b; }; @ mat2 m; @ S s; @ Block { flat int n; vec3 c; } block;";
    let stores = "m = given; s = S(float[](5, 6), vec2(7, 8)); block.n = 9; if (m[0].x > 0) return; block.n = 0;";
    let outputs = format!("in mat2 given; {}", varyings.replace('@', "out"));
    let job = pair(&outputs, stores, &varyings.replace('@', "in"), "m[1].x, s.a[1], s.b.y, block.n");
    expect_color(&job.attribute("given", [1, 2, 3, 4]), [3, 6, 8, 9]);
}

#[test]
fn varyings_share_a_location_and_take_the_interpolation_of_the_fragment_stage() {
    let outputs = "layout(location = 0) out vec2 a; layout(location = 0, component = 3) out float b;
        layout(location = 1) out float c;";
    let inputs = "layout(location = 0) in vec2 a; layout(location = 0, component = 3) in float b;
        layout(location = 1) flat in float c;";
    expect_color(
        &pair(outputs, "a = vec2(1, 2); b = 3; c = 4 + 50 * (gl_VertexIndex % 3);", inputs, "a, b, c"),
        [1, 2, 3, 4],
    );
}

#[test]
fn an_int_and_a_uint_share_a_location() {
    let varyings = "layout(location = 0) flat @ int a; layout(location = 0, component = 1) flat @ uvec2 b;";
    let [outputs, inputs] = ["out", "in"].map(|storage| varyings.replace('@', storage));
    expect_color(&pair(&outputs, "a = -3; b = uvec2(~0u, 5u);", &inputs, "-a, b.x >> 28, b.y, 1"), [3, 15, 5, 1]);
}

#[test]
fn built_ins_that_wgsl_spells_another_way_keep_their_values() {
    let stores = "gl_PointSize = 1.0; n = gl_InstanceID + 1;";
    expect_color(
        &pair("flat out int n;", stores, "flat in int n;", "n, gl_SampleID + 1, gl_FrontFacing, 4"),
        [1, 1, 1, 4],
    );
}

#[test]
fn both_sources_of_a_blend_are_marked() {
    let job = Job::fragment(
        "#version 450
        layout(location = 0) out vec4 color; layout(location = 0, index = 1) out vec4 weight;
        void main() { color = vec4(10.0 / 255.0); weight = vec4(0, 0.2, 0.4, 0); }",
    );
    let job = job.with(|draw| (draw.blend, draw.clear) = (Blend::DualSource, [1.0; 4]));
    // The browser's software driver lacks the feature.
    for outcome in crate::outcomes(&job, &WRITTEN[..1]) {
        assert_eq!(outcome.picture()[0], [10.0, 61.0, 112.0, 10.0]);
    }
}

#[test]
fn clip_space_keeps_the_picture() {
    let text = "#version 450
        layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
        void main() { color = vec4(step(0.5, uv), floor(gl_FragCoord.xy)); }";
    for (space, top) in [(ClipSpace::Opengl, 255.0), (ClipSpace::Vulkan, 0.0)] {
        let job = Job::fragment(text).options(Options::new().clip_space(space));
        expect(&job, |outcome| outcome.picture().swap_remove(0), vec![0.0, top, 0.0, top]);
    }
}

#[test]
fn the_sample_mask_is_read_and_written() {
    let job = Job::fragment(
        "#version 450
        out vec4 color;
        void main() { color = vec4(gl_SampleMaskIn[0] + gl_Layer) / 255.0; gl_SampleMask[0] = int(gl_FragCoord.x); }",
    );
    job.expect(
        WRITTEN,
        |outcome| Vec::from_iter(outcome.picture().iter().map(|pixel| pixel[0])),
        vec![0.0, 1.0, 0.0, 1.0],
    );
}
