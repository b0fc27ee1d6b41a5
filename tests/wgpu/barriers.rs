//! Barriers stand where WGSL can tell that all invocations come.

use shadebake_tests::{Job, Target};

use crate::{WRITTEN, refusal, text};

/// Four invocations. The body starts on line 6.
fn group(declarations: &str, body: &str) -> Job {
    let head = "#version 450\nlayout(local_size_x = 4) in;\nlayout(binding = 0) buffer Out { int v[]; };";
    let shared = "shared int tile[4]; shared int left;";
    Job::compute(&format!(
        "{head}\n{shared} {declarations}\nvoid main() {{ uint me = gl_LocalInvocationIndex;\n{body}\n}}"
    ))
}

const ROTATE: &str = "void rotate(uint me) { int next = tile[(me + 1u) % 4u]; barrier(); tile[me] = next; barrier(); }";

#[test]
fn uniform_built_ins_stay_uniform_in_any_function() {
    let turn = format!("{ROTATE} void turn(uint me) {{ for (uint i = 0u; i < gl_NumWorkGroups.x; i++) rotate(me); }}");
    let job =
        group(&turn, "if (gl_WorkGroupID.x > 0u) return; tile[me] = int(me); barrier(); turn(me); v[me] = tile[me];");
    job.clone().groups([3, 1, 1]).expect_ints(WRITTEN, &[3, 0, 1, 2]);
    assert!(!text(&job, Target::Webgpu).contains("workgroupUniformLoad"));
}

#[test]
fn a_condition_that_is_loaded_is_handed_round() {
    let declarations = format!("{ROTATE} uint row = gl_WorkGroupID.y; bool goes_on() {{ return left > 0; }}");
    let body = "tile[me] = int(me); if (me == 0u) left = 2; barrier();
        while (goes_on()) { rotate(me); if (me == 0u) atomicAdd(left, -1); barrier(); }
        switch (v[7] + int(row + gl_GlobalInvocationID.y)) { case 0: rotate(me); }
        v[me] = tile[me];";
    group(&declarations, body).expect_ints(WRITTEN, &[3, 0, 1, 2]);
}

#[test]
fn a_variable_is_uniform_again_once_it_is_overwritten() {
    let body = "uint i; for (i = me; i < 4u; i += 4u) tile[i] = int(i); barrier();
        for (i = 0u; i < 2u; i++) rotate(me); v[me] = tile[me];";
    group(ROTATE, body).expect_ints(WRITTEN, &[2, 3, 0, 1]);
}

#[test]
fn a_lone_memory_barrier_waits_in_uniform_flow_and_is_dropped_where_it_orders_nothing() {
    let body = "v[4u + me] = int(me); memoryBarrierBuffer(); if (me == 1u) memoryBarrierImage(); barrier(); v[me] = v[7u - me];";
    group("", body).expect_ints(WRITTEN, &[3, 2, 1, 0]);
    let job = group("", "v[me] = 1; memoryBarrier(); v[me]++;");
    job.expect_ints(WRITTEN, &[2; 4]);
    assert!(text(&job, Target::Wgsl).contains("storageBarrier();"));
}

#[test]
fn a_barrier_that_some_may_miss_is_refused() {
    let bodies = [
        "if (me > 1u) return; barrier();",
        "for (uint i = 0u; i < 4u; i++) { barrier(); if (i == me) break; }",
        "uint n = 0u; while (n < 3u) { barrier(); n += me + 1u; }",
        "if (atomicAdd(left, 1) == 0) barrier();",
        "bool b = true; if (me == 0u) b = false; if (b) barrier();",
        "mark(me); if (marked) barrier();",
    ];
    for body in bodies {
        let job = group("bool marked; void mark(uint me) { if (me == 0u) marked = true; }", body);
        assert_eq!(refusal(&job, Target::Webgpu).0, 6, "{body}");
        job.validate(Target::Wgsl).unwrap_or_else(|failure| panic!("{failure}"));
    }
    assert_eq!(refusal(&group("", "v[me] = 1; if (me == 0u) memoryBarrierBuffer();"), Target::Wgsl).0, 6);
}
