//! The extensions that OpenGL shares with Vulkan. llvmpipe's OpenGL runs few of them, so glslang judges the text.

use shadebake_tests::Job;
use shadebake_tests::Target::*;

use crate::{conditions, hold, texts, validates};

fn fragment(extensions: &[&str], declarations: &str, code: &str) -> Job {
    let lines: String = extensions.iter().map(|name| format!("#extension {name} : require\n")).collect();
    Job::fragment(&format!(
        "#version 450\n{lines}{declarations}\nlayout(location = 0) out vec4 color;\nvoid main() {{ {code} }}"
    ))
}

#[test]
fn subgroups() {
    let names = ["ballot", "arithmetic", "quad", "shuffle"].map(|name| format!("GL_KHR_shader_subgroup_{name}"));
    let job = fragment(
        &names.each_ref().map(String::as_str),
        "layout(binding = 0) uniform Block { uint lane; };",
        "color.x = subgroupBallot(lane > 1u).x;
        color.y = subgroupInclusiveAdd(gl_FragCoord.x);
        color.z = subgroupQuadBroadcast(gl_FragCoord.y, 2u);
        color.w = subgroupBroadcast(gl_FragCoord.z, lane);",
    );
    for target in [Glsl430, Essl310] {
        assert_eq!(validates(&job, target), names);
    }
}

#[test]
fn multiview() {
    let job = fragment(&["GL_EXT_multiview"], "", "color = vec4(gl_ViewIndex - 1);");
    for target in [Glsl330, Essl300] {
        assert_eq!(validates(&job, target), ["GL_OVR_multiview2"]);
        let [vertex, fragment] = &texts(&job, target)[..] else { panic!("two stages") };
        assert!(vertex.contains("layout(num_views = NUM_VIEWS_OVR) in;"), "{vertex}");
        assert!(fragment.contains("int(gl_ViewID_OVR) - 1"), "{fragment}");
    }
    let stated = "#version 300 es
        #extension GL_OVR_multiview2 : require
        layout(num_views = 4) in;
        void main() { gl_Position = vec4(gl_ViewID_OVR); }";
    assert!(texts(&Job::draw(&[("vert", stated)]), Glsl330)[0].contains("layout(num_views = 4) in;"));
}

#[test]
fn sparse_textures_keep_the_order_of_their_arguments() {
    let calls = [
        "sparseTextureClampARB(map, vec2(0.5), 1.0, texel, 2.0)",
        "sparseTextureGatherARB(map, vec2(0.5), texel, 3)",
        "sparseTextureLodOffsetARB(map, vec2(0.5), 1.0, ivec2(2), texel)",
        "textureClampARB(map, vec2(0.5), 1.0, 2.0)",
    ];
    let code = format!("vec4 texel; {}; color = texel + {};", calls[..3].join("; "), calls[3]);
    let job = fragment(&["GL_ARB_sparse_texture_clamp", "GL_ARB_sparse_texture2"], "uniform sampler2D map;", &code);
    assert_eq!(validates(&job, Glsl450), ["GL_ARB_sparse_texture_clamp", "GL_ARB_sparse_texture2"]);
    let text = &texts(&job, Glsl450)[1];
    calls.iter().for_each(|call| assert!(text.contains(call), "{call}\n{text}"));
}

#[test]
fn long_integers() {
    let job = conditions(
        "450\n#extension GL_EXT_shader_explicit_arithmetic_types : require",
        "",
        "uint64_t wide = pack64(uvec2(one, 2));",
        &[
            "wide == 0x200000001ul && wide >> uint64_t(32 * one) == 2ul",
            "unpack32(-int64_t(wide)) == ivec2(-1, -3)",
            "doubleBitsToUint64(double(unit)) == 0x3ff0000000000000ul",
        ],
    );
    hold(&job, &[Glsl400, Glsl450]);
}

#[test]
fn narrow_types() {
    let job = fragment(
        &["GL_EXT_shader_explicit_arithmetic_types"],
        "uniform uint bits;",
        "color = vec4(unpack8(bits)) + unpackFloat2x16(bits).x + pack32(unpack16(bits).yx);",
    );
    assert_eq!(validates(&job, Essl320).len(), 3);
}

#[test]
fn ballots_keep_the_extension_of_the_source() {
    let job = Job::compute(
        "#version 450
        #extension GL_ARB_shader_ballot : require
        #extension GL_ARB_shader_group_vote : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(local_size_x = 4) in;
        layout(std430, binding = 0) buffer Out { uint lane; uint seen[5]; };
        void main() {
            uint own = gl_SubGroupInvocationARB;
            uint odd = uint(ballotARB(own % 2u == 1u)) & 15u, third = readInvocationARB(own * 10u, lane);
            uint first = readFirstInvocationARB(own + 7u);
            bool some = anyInvocationARB(own == 3u);
            if (own == 2u) seen = uint[](odd, third, first, uint(gl_SubGroupLtMaskARB), uint(some));
        }",
    );
    let job = job.buffer("Out", [3, 0, 0, 0, 0, 0]);
    job.expect_ints(&[Glsl450], &[3, 0b1010, 30, 7, 0b11, 1]);
    let mut names = validates(&job, Glsl450);
    names.sort();
    assert_eq!(names, ["GL_ARB_gpu_shader_int64", "GL_ARB_shader_ballot", "GL_ARB_shader_group_vote"]);
}
