//! Uniform blocks. Each float in a buffer is its own index, so a shader shows where it reads.

use shadebake_tests::{Job, Runner, Target};

use crate::values::{CURRENT, shader};

fn reading(block: &str, color: &str) -> Job {
    let code = format!("{block}\nvoid main() {{ color = vec4({color}); }}");
    shader(&code).buffer("Block", (0..64u8).map(f32::from))
}

fn runners() -> Vec<Runner> {
    [CURRENT, &[Target::Glsl330.into(), Target::Essl300.into()]].concat()
}

#[test]
fn a_scalar_fills_the_tail_of_a_vec3() {
    let block = "layout(std140) uniform Block { float a; vec3 b; float c; vec2 d; float e; vec2 f; };";
    reading(block, "b.z, c, d.y, f.x").expect_color(&runners(), [6, 7, 9, 12]);
}

#[test]
fn elements_and_columns_are_a_vec4_apart() {
    let block = "layout(std140) uniform Block { float a[3]; mat2 b; vec2 c[2]; mat3 d; float e; } block;";
    reading(block, "block.a[2], block.b[1].y, block.c[1].x, block.e").expect_color(&runners(), [8, 17, 24, 40]);
}

#[test]
fn row_major_matrices_are_transposed() {
    let block = "layout(std140, row_major) uniform Block { mat2x3 a; layout(column_major) mat2x3 b; mat2 c[2]; };";
    reading(block, "a[1][2], b[1][2], c[1][0][1], (a * vec2(1, 10)).y").expect_color(&runners(), [9, 18, 32, 54]);
}

#[test]
fn structs_are_padded_and_can_be_copied() {
    let block = "struct Inner { float x; vec2 y; }; struct Outer { Inner inner[2]; float z; };
        layout(std140) uniform Block { float a; Outer b[2]; float c; };
        uniform int which;
        vec3 read(Outer outer) { return vec3(outer.inner[which].x, outer.inner[0].y.y, outer.z); }";
    reading(block, "read(b[which]), c").uniform("which", [1]).expect_color(&runners(), [20, 19, 24, 28]);
}

#[test]
fn offsets_and_alignments_move_members() {
    let block = "layout(std140) uniform Block { layout(offset = 8) float a; layout(align = 32) float b; float c;
        layout(offset = 80) vec2 d; };";
    reading(block, "a, b, c, d.y").expect_color(&runners(), [2, 8, 9, 21]);
}

#[test]
fn a_bool_is_any_word_but_zero() {
    let block = "layout(std140) uniform Block { bool a; bool b; bvec2 c; int d; uint e; };";
    let job = reading(block, "a, b == c.y, c.x, d + int(e)").buffer("Block", [0, 2, 0, -1, -7, 3]);
    job.expect_color(&runners(), [0, 1, 0, -4]);
}

#[test]
fn each_element_of_a_block_array_has_its_own_buffer() {
    let block = "layout(std140, binding = 1) uniform Pair { vec2 value; } pairs[2];";
    let job = reading(block, "pairs[1].value, pairs[0].value");
    job.buffer("Pair[0]", [1f32, 2.0]).buffer("Pair[1]", [3f32, 4.0]).expect_color(&runners(), [3, 4, 1, 2]);
}

#[test]
fn stages_share_a_block() {
    let block = "#version 300 es\nlayout(std140) uniform Block { highp vec2 a; highp vec2 b; };";
    let vertex =
        format!("{block} in vec4 position_in; out vec2 v; void main() {{ gl_Position = position_in; v = b; }}");
    let fragment =
        format!("{block} in highp vec2 v; out highp vec4 color; void main() {{ color = vec4(v, a) / 255.0; }}");
    Job::pair(&vertex, &fragment).buffer("Block", [1f32, 2.0, 3.0, 4.0]).expect_color(&runners(), [3, 4, 1, 2]);
}
