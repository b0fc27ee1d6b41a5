//! What wgpu cannot do is an error at its line, and what it does only roughly is a warning.

use shadebake_tests::{Job, Options, Preset, Target};
use shadebake_translator::Diagnostics;

use crate::kernel;

/// The code, the line and the message of the first diagnostic.
fn first(diagnostics: &Diagnostics) -> (String, Option<usize>, String) {
    let first = diagnostics.iter().next().expect("a diagnostic");
    (first.code().to_string(), first.place().map(|place| place.line()), first.message().to_owned())
}

#[test]
fn what_naga_would_misread_or_refuse_is_refused_for_both_outputs() {
    let sparse = "\n#extension GL_ARB_sparse_texture2 : require\nuniform sampler2D s;";
    let cases = [
        ("uniform Pair { float x; } pairs[2];", "v[0] = pairs[1].x;", 4, "arrays of blocks"),
        ("layout(push_constant) uniform P { float x[2]; };", "v[0] = x[1];", 4, "arrays in push constants"),
        ("layout(binding = 9) buffer Other { int w[]; };", "v[0] = w[1];", 4, "two views of one binding"),
        ("uniform sampler2DShadow s;", "v[0] = textureLod(s, vec3(0), 1.0);", 6, "`textureLod` of a shadow sampler"),
        ("uniform sampler2D s;", "v[0] = textureGatherOffset(s, v[1].xx, ivec2(v[2])).x;", 6, "one constant offset"),
        (sparse, "vec4 t; v[0] = sparseTextureLodARB(s, vec2(0), 0.0, t);", 8, "`sparseTextureLodARB`"),
        ("uniform samplerBuffer s;", "v[0] = texelFetch(s, 0).x;", 4, "`samplerBuffer`"),
        ("uniform sampler2DArray s;", "v[0] = textureSize(s, 0).z;", 6, "number of layers"),
        ("uniform sampler2D s[2];", "v[0] = texelFetch(s[1], ivec2(0), 0).x;", 6, "an array of samplers"),
        ("uniform sampler1D s;", "v[0] = textureLod(s, 0.5, 1.0).x;", 6, "a 1D texture"),
        ("uniform sampler1DShadow s;", "v[0] = texture(s, vec3(0));", 4, "`sampler1DShadow`"),
        ("layout(r32f) coherent uniform image2D s;", "v[0] = imageLoad(s, ivec2(0)).x;", 4, "`coherent`"),
        ("shared ivec2 pair;", "atomicAdd(pair.y, 1);", 6, "a component of a vector"),
        ("#extension GL_KHR_shader_subgroup_basic : require", "v[0] = float(subgroupElect());", 6, "`subgroupElect`"),
        ("", "if (v[0] > 0) memoryBarrierBuffer();", 6, "without a `barrier`"),
    ];
    for (declarations, body, line, text) in cases {
        let job = kernel(declarations, body).options(Options::new().preset(Preset::Wgpu));
        for target in [Target::Wgsl, Target::Spirv] {
            let (code, found, message) = first(&job.translate(target).unwrap_err());
            assert!((&*code, found) == ("unsupported", Some(line)) && message.contains(text), "{found:?}: {message}");
        }
    }
}

#[test]
fn the_binding_of_a_split_sampler_must_be_free() {
    let job = kernel(
        "layout(binding = 0) uniform sampler2D a; layout(binding = 500) uniform B { vec2 b; };",
        "v[0] = texture(a, b).x;",
    );
    assert_eq!(first(&job.translate(Target::Wgsl).unwrap_err()).0, "binding_clash");
}

#[test]
fn what_naga_refuses_in_spite_of_that_is_our_bug() {
    let job = kernel("uniform sampler2DArray s;", "ivec3 size = textureSize(s, 0);\nv[1] = size.z;");
    let (code, line, _) = first(&job.translate(Target::Wgsl).unwrap_err());
    assert_eq!((&*code, line), ("internal", Some(6)));
}

#[test]
fn a_point_size_draws_a_warning_unless_it_is_one() {
    let warnings = |size: &str| {
        let job = Job::draw(&[("vert", &format!("#version 450\nvoid main() {{\ngl_PointSize = {size}; }}"))]);
        job.translate(Target::Wgsl).unwrap().warnings().clone()
    };
    assert_eq!(first(&warnings("4.0")), ("approximated".into(), Some(3), "wgpu draws every point as one pixel".into()));
    assert_eq!(warnings("1.0").iter().count(), 0);
}
