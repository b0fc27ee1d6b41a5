//! The subgroup functions, on four invocations, which every subgroup has room for.

use shadebake_tests::Job;

use crate::WRITTEN;

#[test]
fn each_function_gives_the_third_invocation_its_value() {
    let cases = [
        ("subgroupAdd(n)", 10),
        ("subgroupElect()", 0),
        ("subgroupAllEqual(n / 8)", 1),
        ("subgroupAllEqual(bvec2(true, n > 1))", 0),
        ("subgroupXor(n != 2)", 1),
        ("subgroupBroadcast(n, 1u)", 2),
        ("subgroupQuadBroadcast(n, 3u)", 4),
        ("subgroupInclusiveMax(9 - n % 3 * 4)", 9),
        ("subgroupExclusiveOr(n << 2)", 12),
        ("subgroupClusteredMin(n, 2u)", 3),
        ("subgroupBallotBitCount(even)", 2),
        ("subgroupBallotExclusiveBitCount(even)", 1),
        ("subgroupBallotFindLSB(even) + 10u * subgroupBallotFindMSB(even)", 31),
        ("subgroupInverseBallot(even)", 0),
        ("subgroupBallotBitExtract(even, 3u)", 1),
        ("gl_SubgroupLeMask.x + 16u * gl_SubgroupEqMask.x", 71),
        ("gl_LocalInvocationID.y + 10u * gl_GlobalInvocationID.x", 1),
    ];
    let puts = cases.iter().enumerate().map(|(at, (call, _))| format!("t = int({call}); if (n == 3) v[{at}] = t;\n"));
    let extensions = ["arithmetic", "ballot", "vote", "clustered", "quad"]
        .map(|name| format!("#extension GL_KHR_shader_subgroup_{name} : require\n"));
    let job = Job::compute(&format!(
        "#version 450\n{}layout(local_size_x = 2, local_size_y = 2) in; layout(binding = 0) buffer Out {{ int v[]; }};
        void main() {{ int t, n = int(gl_SubgroupInvocationID) + 1; uvec4 even = subgroupBallot(n % 2 == 0);\n{}}}",
        extensions.concat(),
        String::from_iter(puts),
    ));
    job.expect_ints(WRITTEN, &cases.map(|(_, value)| value));
}
