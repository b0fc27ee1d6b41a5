//! Subgroup operations, among four invocations, which fit in any subgroup of lavapipe's.

use crate::setup::Setup;

/// Invocation `i` has `x` = 3, 5, 6 or 12. Each row is an expression, and its value in each invocation.
#[track_caller]
fn check(extensions: &str, rows: &[(&str, [i32; 4])]) {
    let store = |(row, (expression, _))| format!("v[{row} * 4 + i] = int({expression});\n");
    let statements: String = rows.iter().copied().enumerate().map(store).collect();
    let text = format!(
        "layout(local_size_x = 4) in;
        layout(binding = 0) buffer Out {{ int v[]; }};
        layout(binding = 1) buffer In {{ int inputs[]; }};
        void main() {{
            uint i = gl_SubgroupInvocationID;
            int x = inputs[i];
            {statements}
        }}"
    );
    let expected: Vec<i32> = rows.iter().flat_map(|row| row.1).collect();
    Setup::compute(extensions, &text).buffer("In", [3, 5, 6, 12]).expect_values(&expected);
}

#[test]
fn basic_and_vote() {
    check(
        "KHR_shader_subgroup_vote",
        &[
            ("subgroupElect()", [1, 0, 0, 0]),
            ("gl_NumSubgroups * 10 + gl_SubgroupID", [10; 4]),
            ("gl_SubgroupSize >= 4", [1; 4]),
            ("subgroupAll(x > 2)", [1; 4]),
            ("subgroupAll(x > 3)", [0; 4]),
            ("subgroupAny(x == 6)", [1; 4]),
            ("subgroupAllEqual(x)", [0; 4]),
            ("subgroupAllEqual(vec2(x / 20))", [1; 4]),
        ],
    );
}

#[test]
fn arithmetic() {
    check(
        "KHR_shader_subgroup_arithmetic",
        &[
            ("subgroupAdd(x)", [26; 4]),
            ("subgroupMul(float(x))", [1080; 4]),
            ("subgroupInclusiveAdd(x)", [3, 8, 14, 26]),
            ("subgroupExclusiveAdd(vec2(1, x)).y", [0, 3, 8, 14]),
            ("subgroupExclusiveMul(x)", [1, 3, 15, 90]),
            ("subgroupMin(x - 5)", [-2; 4]),
            ("subgroupMin(uint(x - 5))", [0; 4]),
            ("subgroupMax(x - 5)", [7; 4]),
            ("subgroupMax(uint(x - 5))", [-2; 4]),
            ("subgroupInclusiveMax(float(x % 6))", [3, 5, 5, 5]),
            ("subgroupInclusiveAnd(x)", [3, 1, 0, 0]),
            ("subgroupOr(x)", [15; 4]),
            ("subgroupInclusiveXor(x)", [3, 6, 0, 12]),
            ("subgroupInclusiveXor(x > 4)", [0, 1, 0, 1]),
        ],
    );
}

#[test]
fn only_active_invocations_take_part() {
    check(
        "KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot",
        &[
            ("x % 2 == 1 ? subgroupAdd(x) : -subgroupMax(x)", [8, 8, -12, -12]),
            ("x > 4 && subgroupElect()", [0, 1, 0, 0]),
            ("x > 5 ? subgroupBroadcastFirst(x) : 0", [0, 0, 6, 6]),
        ],
    );
}

#[test]
fn ballot() {
    check(
        "KHR_shader_subgroup_ballot",
        &[
            ("subgroupBallot(x % 3 == 0).x", [0b1101; 4]),
            ("subgroupBroadcast(x, 2)", [6; 4]),
            ("subgroupBallotBitCount(subgroupBallot(x > 3))", [3; 4]),
            ("subgroupBallotInclusiveBitCount(subgroupBallot(x != 5))", [1, 1, 2, 3]),
            ("subgroupBallotExclusiveBitCount(subgroupBallot(x != 5))", [0, 1, 1, 2]),
            ("subgroupBallotFindLSB(subgroupBallot(x > 5))", [2; 4]),
            ("subgroupBallotFindMSB(subgroupBallot(x < 6))", [1; 4]),
            ("subgroupBallotBitExtract(uvec4(6, 0, 0, 0), i)", [0, 1, 1, 0]),
            ("subgroupInverseBallot(uvec4(9, 0, 0, 0))", [1, 0, 0, 1]),
            ("gl_SubgroupEqMask.x", [1, 2, 4, 8]),
            ("gl_SubgroupLtMask.x", [0, 1, 3, 7]),
            ("gl_SubgroupGeMask.x & 15", [15, 14, 12, 8]),
        ],
    );
}

#[test]
fn shuffles_clusters_and_quads() {
    check(
        "KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative
        KHR_shader_subgroup_clustered KHR_shader_subgroup_quad",
        &[
            ("subgroupShuffle(x, (i + 1) % 4)", [5, 6, 12, 3]),
            ("subgroupShuffleXor(x, 2)", [6, 12, 3, 5]),
            ("mix(0, subgroupShuffleUp(x, 1), i > 0)", [0, 3, 5, 6]),
            ("mix(0, subgroupShuffleDown(x, 2), i < 2)", [6, 12, 0, 0]),
            ("subgroupClusteredAdd(x, 2)", [8, 8, 18, 18]),
            ("subgroupQuadBroadcast(x, 1)", [5; 4]),
            ("subgroupQuadSwapHorizontal(x)", [5, 3, 12, 6]),
            ("subgroupQuadSwapVertical(x)", [6, 12, 3, 5]),
            ("subgroupQuadSwapDiagonal(x)", [12, 6, 5, 3]),
        ],
    );
}
