//! The values of what the front end lowers by itself.

use shadebake_tests::{Job, Target};

fn kernel(extension: &str, declarations: &str, body: &str) -> Job {
    Job::compute(&format!(
        "#version 450
        #extension GL_{extension} : require
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out {{ int v[]; }};
        uniform int x;
        {declarations}
        void main() {{ {body} }}"
    ))
}

#[test]
fn functions_of_bits_keep_to_a_narrow_width() {
    let body = "int8_t a = int8_t(x);
        v[0] = bitCount(a); v[1] = findMSB(a); v[2] = findMSB(uint8_t(a)); v[3] = findLSB(a);
        v[4] = bitfieldReverse(a); v[5] = bitfieldExtract(a, 1, 3); v[6] = bitfieldExtract(uint8_t(a), 1, 3);
        v[7] = bitfieldInsert(a, int8_t(0), 7, 1);";
    // 0b1111_1010
    let job = kernel("EXT_shader_explicit_arithmetic_types", "", body).uniform("x", [-6]);
    job.expect_ints(&[Target::Spirv], &[6, 2, 7, 1, 0b0101_1111, -3, 5, 0b0111_1010]);
}

#[test]
fn a_reference_steps_by_its_aligned_size() {
    let declarations = "#extension GL_EXT_buffer_reference_uvec2 : require
        layout(buffer_reference, buffer_reference_align = 16) buffer R { vec4 a; int b; };";
    let body =
        "R r = R(uvec2(64, 0)); v[0] = int(uvec2(r + x).x); v[1] = int(uvec2(r[-1]).x); v[2] = int((r - x) - r);";
    kernel("EXT_buffer_reference2", declarations, body).uniform("x", [2]).expect_ints(&[Target::Spirv], &[128, 32, -2]);
}

#[test]
fn empty_braces_give_zeros() {
    let body = "S s = {}; int big[300] = {}; v[0] = s.a[x] + big[x] + 7;";
    kernel("EXT_null_initializer", "struct S { int a[3]; };", body)
        .uniform("x", [2])
        .expect_ints(&[Target::Spirv], &[7]);
}

#[test]
fn the_later_counters_of_a_declaration_follow_the_first() {
    let declarations = "layout(binding = 1, offset = 8) uniform atomic_uint a, b;";
    let job = kernel(
        "ARB_shader_atomic_counters",
        declarations,
        "v[0] = int(atomicCounter(a)); v[1] = int(atomicCounter(b));",
    );
    job.counter("a", 3).counter("b", 5).expect_ints(&[Target::Spirv], &[3, 5]);
}
