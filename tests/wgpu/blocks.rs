//! Blocks keep their bytes, in the layouts that WGSL forbids too.

use shadebake_tests::{Outcome, Target};

use crate::{expect, expect_floats, kernel};
use shadebake_tests::random_blocks::{Features, job};

#[test]
fn members_lie_where_std140_and_their_qualifiers_put_them() {
    let block = "uniform Block { float a[3]; mat2 b; layout(row_major) mat2x3 c; layout(offset = 1024) vec2 d;
        bool e; }; uniform int one;";
    let job = kernel(block, "v[0] = a[one + 1]; v[1] = b[one].y; v[2] = c[one][2]; v[3] = d.y; v[4] = float(e);");
    let job = job.uniform("one", [1]).buffer("Block", (0..260u16).map(f32::from));
    expect_floats(&job, &[8.0, 17.0, 29.0, 257.0, 1.0]);
}

#[test]
fn a_store_by_parts_evaluates_its_index_first() {
    let block = "layout(row_major) buffer Matrix { mat2 m; float rest[]; };";
    let body = "m[int(m[0].x)] = vec2(1, 2); m[1].yx = m[0]; v[0] = rest.length();";
    let job = kernel(block, body).buffer("Matrix", [0f32; 7]);
    let read = |outcome: &Outcome| (outcome.buffer::<f32>("Matrix")[..4].to_vec(), outcome.buffer::<f32>("Out")[0]);
    expect(&job, read, (vec![1.0, 2.0, 2.0, 1.0], 3.0));
}

#[test]
fn random_blocks_agree_with_vulkan() {
    let words = |outcome: &Outcome| ["Out", "Copied", "Written"].map(|name| outcome.buffer::<i32>(name));
    for seed in 1..=6 {
        let job = job(seed, Features { splits_bools: false, is_core: true });
        expect(&job, words, words(&job.run(Target::Spirv)));
    }
}
