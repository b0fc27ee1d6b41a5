//! Subgroups as SIMD groups, which in the stand-in have 32 lanes.

use shadebake_tests::{Format, Job};

use crate::case::{Case, check, kernel};

fn extensions() -> String {
    let parts = ["basic", "vote", "ballot", "arithmetic", "clustered", "shuffle", "shuffle_relative", "quad", "rotate"];
    let lines = parts.map(|part| format!("#extension GL_KHR_shader_subgroup_{part} : require\n"));
    lines.concat()
        + "#extension GL_EXT_shader_explicit_arithmetic_types : require
           #extension GL_EXT_shader_subgroup_extended_types_int8 : require
           #extension GL_EXT_shader_subgroup_extended_types_int64 : require\n"
}

/// Invocation 38 of 44, which is lane 6 of 12, writes the value of each call. Lanes 0 and 9 are inactive.
fn in_lane_six(name: &str, calls: &[(&str, i32)]) -> Case {
    let store = |(at, (call, _)): (usize, &(&str, i32))| format!("got = int({call}); if (id == 38u) v[{at}] = got;\n");
    let stores: String = calls.iter().enumerate().map(store).collect();
    let text = format!(
        "{}layout(local_size_x = 44) in;
        void main() {{
            uint id = gl_LocalInvocationIndex, lane = gl_SubgroupInvocationID;
            int n = int(lane), got;
            int64_t wide = (int64_t(n) << 32) - 1;
            if (n == 0 || n == 9) return;
            {stores}
        }}",
        extensions()
    );
    Case::ints(name, kernel(&text), &calls.iter().map(|&(_, value)| value).collect::<Vec<_>>())
}

#[test]
fn subgroups() {
    let masks = [
        ("gl_SubgroupSize", 32),
        ("gl_NumSubgroups * 10u + gl_SubgroupID", 21),
        ("gl_SubgroupEqMask.x", 64),
        ("gl_SubgroupGeMask.x", -64),
        ("gl_SubgroupGtMask.x | gl_SubgroupGtMask.y", -128),
        ("gl_SubgroupLeMask.x", 127),
        ("gl_SubgroupLtMask.x + gl_SubgroupGeMask.y", 63),
        ("subgroupBallot(n % 3 == 0).x", 72),
        ("subgroupInverseBallot(uvec4(64))", 1),
        ("subgroupBallotBitExtract(uvec4(0, 2, 0, 0), lane + 27u)", 1),
        ("subgroupBallotBitCount(uvec4(0xf0f))", 8),
        ("subgroupBallotInclusiveBitCount(uvec4(0xff))", 7),
        ("subgroupBallotExclusiveBitCount(uvec4(0xff))", 6),
        ("subgroupBallotFindLSB(uvec4(24))", 3),
        ("subgroupBallotFindMSB(uvec4(24))", 4),
    ];
    let votes = [
        ("subgroupAdd(subgroupElect() ? n + 10 : 0)", 11),
        ("subgroupAll(n > 0)", 1),
        ("subgroupAny(n == 9)", 0),
        ("subgroupAllEqual(vec2(1, n / 20))", 1),
        ("subgroupAllEqual(wide)", 0),
        ("subgroupAllEqual(n < 5)", 0),
    ];
    let shuffles = [
        ("subgroupBroadcast(n * 2, 5u)", 10),
        ("subgroupBroadcastFirst(vec3(n)).z", 1),
        ("subgroupShuffle(bvec2(n == 3), lane / 2u).y", 1),
        ("subgroupShuffle(i64vec2(wide), 3u).y >> 31", 5),
        ("subgroupShuffleXor(n, 1u)", 7),
        ("subgroupShuffleXor(n, lane / 2u)", 5),
        ("subgroupShuffleUp(n, 2u)", 4),
        ("subgroupShuffleUp(n, lane / 2u)", 3),
        ("subgroupShuffleDown(n, 2u)", 8),
        ("subgroupShuffleDown(n, lane - 2u)", 10),
        ("subgroupRotate(n, 29u)", 3),
        ("subgroupClusteredRotate(n, 3u, 4u)", 5),
        ("subgroupQuadBroadcast(n, 1u)", 5),
        ("subgroupQuadSwapHorizontal(n)", 7),
        ("subgroupQuadSwapVertical(n)", 4),
        ("subgroupQuadSwapDiagonal(n)", 5),
    ];
    let arithmetic = [
        ("subgroupAdd(n)", 57),
        ("subgroupInclusiveMul(float(n))", 720),
        ("subgroupExclusiveAdd(uvec2(n)).y", 15),
        ("subgroupMin(n) + 10 * subgroupMax(n)", 111),
        ("subgroupAnd(n | 16) + subgroupOr(n) + subgroupXor(n)", 40),
        ("subgroupInclusiveMin(10.0 - n)", 4),
        ("subgroupExclusiveMax(ivec2(-n)).x", -1),
        ("subgroupBroadcastFirst(subgroupExclusiveMin(n))", i32::MAX),
        ("subgroupBroadcastFirst(subgroupExclusiveMax(int8_t(n)))", -128),
        ("subgroupInclusiveXor(bvec2(n > 3, n > 2)) == bvec2(true, false)", 1),
        ("subgroupAnd(n < 11)", 0),
        ("subgroupClusteredAdd(n, 4u)", 22),
        ("subgroupClusteredMul(n + 0x10000, 2u)", 13 * 0x10000 + 42),
        ("subgroupAdd(wide) >> 31", 113),
        ("subgroupOr(wide) >> 32", 15),
    ];
    let barrier = kernel(&format!(
        "{}layout(local_size_x = 4) in; shared int cells[4];
        void main() {{
            uint lane = gl_SubgroupInvocationID;
            cells[lane] = int(lane);
            subgroupMemoryBarrierShared(); subgroupBarrier();
            v[lane] = cells[3u - lane];
        }}",
        extensions()
    ));
    let vertex = format!(
        "#version 450\n{}layout(location = 0) in vec4 position_in; layout(location = 0) out float passed;
        void main() {{
            gl_Position = position_in;
            passed = subgroupAdd(gl_SubgroupSize) + 10u * subgroupBallotBitCount(subgroupBallot(subgroupElect()))
                + 100u * subgroupExclusiveMul(gl_SubgroupInvocationID);
        }}",
        extensions()
    );
    let fragment = format!(
        "#version 450\n{}layout(location = 0) in float passed; layout(location = 0) out vec4 color;
        void main() {{ color = vec4(passed, subgroupQuadSwapDiagonal(gl_FragCoord.xy), gl_SubgroupEqMask.x); }}",
        extensions()
    );
    let draw = Job::pair(&vertex, &fragment).targets(&[Format::Rgba32f]);
    check([
        in_lane_six("masks", &masks),
        in_lane_six("votes", &votes),
        in_lane_six("shuffles", &shuffles),
        in_lane_six("arithmetic", &arithmetic),
        Case::ints("a barrier", barrier, &[3, 2, 1, 0]),
        Case::picture("a vertex is a subgroup of its own, and fragments have quads", draw, &[111.0, 1.5, 1.5, 1.0]),
    ]);
}
