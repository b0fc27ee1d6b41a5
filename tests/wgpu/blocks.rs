//! Blocks keep their bytes, in the layouts that WGSL forbids too.

use shadebake_tests::{Outcome, Target};

use crate::{expect, expect_floats, expect_written, kernel};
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

#[test]
fn push_constants_hold_arrays_and_structs() {
    let block = "struct Stop { float at; vec2 range[2]; }; uniform int one;
        layout(push_constant) uniform Pushed { float weights[3]; Stop stops[2]; layout(row_major) mat2 m; };";
    let body =
        "v[0] = weights[one + 1]; v[1] = stops[one].range[one].y; Stop s = stops[0]; v[2] = s.at; v[3] = m[one].x;";
    expect_written(
        &kernel(block, body).uniform("one", [1]).buffer("Pushed", (0..20u8).map(f32::from)),
        &[2.0, 15.0, 4.0, 17.0],
    );
}

#[test]
fn scalar_blocks_put_vectors_anywhere() {
    let blocks = "#extension GL_EXT_scalar_block_layout : require
        layout(scalar) uniform Tight { float a; vec3 b; float c[2]; mat3 m; }; uniform int one;
        layout(scalar) buffer Points { float first; vec3 points[2]; mat2x3 turn; };";
    let body = "points[one].zx = points[one].xz; turn[1] = points[0];
        v[0] = b.z; v[1] = c[one]; v[2] = m[one].z; v[3] = points[1].x; v[4] = turn[one].y; v[5] = turn[0].x;";
    let job = kernel(blocks, body).uniform("one", [1]).buffer("Tight", (0..16u8).map(f32::from));
    expect_written(&job.buffer("Points", (0..13u8).map(f32::from)), &[3.0, 5.0, 11.0, 6.0, 2.0, 7.0]);
}

#[test]
fn each_block_of_an_array_has_a_binding() {
    let blocks =
        "uniform Gain { float by; } gains[2]; buffer List { int count; float items[]; } lists[2]; uniform int one;";
    let body = "lists[one].items[1] = gains[one].by; lists[one].items[1] += gains[0].by;
        v[0] = atomicAdd(lists[one].count, 2); v[1] = lists[1].count; v[2] = lists[one].items[1];
        v[3] = lists[one].items.length(); v[4] = lists[one - 1].count;";
    let job = kernel(blocks, body).uniform("one", [1]).buffer("Gain[0]", [3f32; 4]).buffer("Gain[1]", [40f32; 4]);
    expect_written(&job.buffer("List[0]", [7, 0]).buffer("List[1]", [5, 0, 0, 0]), &[5.0, 7.0, 43.0, 3.0, 7.0]);
}

#[test]
fn a_struct_with_an_atomic_member_is_copied_whole() {
    let declarations = "struct Cell { uint visits; float heat; ivec2 span; }; shared Cell cells[2];
        layout(std140) buffer Kept { Cell kept; }; uniform Given { Cell given; };";
    let body = "cells[1] = given; atomicAdd(cells[1].visits, 4u); atomicMax(cells[1].span.y, 9); kept = cells[1];
        v[0] = atomicCompSwap(kept.visits, 5u, 20u); v[1] = atomicCompSwap(kept.visits, 5u, 30u);
        Cell copy = kept; v[2] = copy.visits; v[3] = copy.span.x; v[4] = copy.span.y;";
    expect_written(&kernel(declarations, body).buffer("Given", [1, 0, 2, 3]), &[5.0, 20.0, 20.0, 2.0, 9.0]);
}
