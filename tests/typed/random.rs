//! Random blocks, filled through their structs, and read by a shader on Vulkan.

use shadebake_tests::{Job, Runner, Target};

fn sized(bytes: Vec<u8>, size: usize) -> Vec<u8> {
    assert_eq!(bytes.len(), size);
    bytes
}

/// glslang's SPIR-V has glslang's offsets, so reading the same values shows that they are ours too.
#[test]
fn our_shader_and_glslangs_read_back_every_scalar() {
    for (glsl, bytes, scalars) in include!(concat!(env!("OUT_DIR"), "/random.cases")) {
        let expected: Vec<i32> = (1..=scalars).collect();
        let job = Job::compute(glsl).buffer("Block", bytes).buffer("Out", vec![0; expected.len()]);
        job.expect_ints(&[Runner::from(Target::Spirv), Runner::Glslang], &expected);
    }
}
