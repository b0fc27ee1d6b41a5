//! What wgpu cannot do is an error at its line, and what it does only roughly is a warning.

use shadebake_tests::{Job, Options, Preset, Target};
use shadebake_translator::Diagnostics;

use crate::{kernel, refusal};

/// The code, the line and the message of the first diagnostic.
fn first(diagnostics: &Diagnostics) -> (String, Option<usize>, String) {
    let first = diagnostics.iter().next().expect("a diagnostic");
    (first.code().to_string(), first.place().map(|place| place.line()), first.message().to_owned())
}

#[test]
fn what_naga_would_misread_or_refuse_is_refused_under_the_preset() {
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
        let (found, message) = refusal(&job, Target::Spirv);
        assert!(found == line && message.contains(text), "{found}: {message}");
    }
}

#[test]
fn what_wgsl_has_no_equivalent_of_is_refused_at_its_line() {
    let bytes = "#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require";
    let both_ways = "uniform texture2D a, b; uniform sampler s;";
    let compares = "v[0] = texture(sampler2D(a, s), vec2(0)).x + texture(sampler2DShadow(b, s), vec3(0));";
    let cases = [
        ("layout(binding = 9) buffer Other { int w[]; };", "v[0] = w[1];", 4, "two views of one binding"),
        ("uniform sampler2DShadow s;", "v[0] = textureLod(s, vec3(0), 1.0);", 6, "a level other than 0"),
        ("uniform isampler2D s;", "v[0] = textureLod(s, vec2(0), v[1]).x;", 6, "an integer texture"),
        ("uniform samplerBuffer s;", "v[0] = texelFetch(s, 0).x;", 4, "`samplerBuffer`"),
        ("uniform sampler2DMSArray s;", "v[0] = texelFetch(s, ivec3(0), 0).x;", 4, "with layers"),
        ("writeonly uniform image2D s;", "imageStore(s, ivec2(0), vec4(0));", 4, "without a format"),
        ("layout(r32i) uniform iimage2D s;", "v[0] = imageAtomicAdd(s, ivec2(0), 1);", 6, "`imageAtomicAdd`"),
        ("uniform Pair { float x; } pairs[33];", "v[0] = pairs[1].x;", 4, "more than 32"),
        ("layout(constant_id = 65536) const int N = 1;", "v[0] = N;", 4, "above 65535"),
        (both_ways, compares, 4, "with and without comparison"),
        (bytes, "v[0] = int8_t(v[1]);", 6, "`int8_t`"),
    ];
    for (declarations, body, line, text) in cases {
        for target in [Target::Wgsl, Target::Webgpu] {
            let (found, message) = refusal(&kernel(declarations, body), target);
            assert!(found == line && message.contains(text), "{found}: {message}");
        }
    }
}

#[test]
fn what_only_native_wgpu_has_is_refused_for_browsers() {
    let published = "coherent buffer Sums { int done; float sums[]; };";
    let publishes = "sums[gl_WorkGroupID.x] = 1; memoryBarrierBuffer(); if (atomicAdd(done, 1) == 1) v[0] = sums[0];";
    let cases = [
        ("", "v[0] = float(double(v[1]) / 3);", 6, "`double`"),
        ("layout(set = 1) uniform sampler2D s[33];", "v[0] = texelFetch(s[1], ivec2(0), 0).x;", 4, "more than 32"),
        ("layout(rg32f) uniform image2D s;", "imageStore(s, ivec2(0), imageLoad(s, ivec2(1)));", 4, "both read and"),
        ("", "float big[20000]; big[int(v[1])] = 1; v[0] = big[0];", 6, "64 KiB"),
        (published, publishes, 4, "`coherent`"),
    ];
    for (declarations, body, line, text) in cases {
        let job = kernel(declarations, body);
        job.validate(Target::Wgsl).unwrap_or_else(|failure| panic!("{failure}"));
        let (found, message) = refusal(&job, Target::Webgpu);
        assert!(found == line && message.contains(text), "{found}: {message}");
    }
}

#[test]
fn doubles_share_no_location() {
    let job = Job::draw(&[(
        "vert",
        "#version 450\nlayout(location = 0, component = 2) out double d;\nvoid main() { d = 1; }",
    )]);
    assert_eq!(refusal(&job, Target::Wgsl), (2, "wgpu and WGSL have no `component` for 64-bit types".to_owned()));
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
fn a_point_size_draws_a_warning_unless_it_is_one() {
    let warnings = |size: &str| {
        let job = Job::draw(&[("vert", &format!("#version 450\nvoid main() {{\ngl_PointSize = {size}; }}"))]);
        job.translate(Target::Wgsl).unwrap().warnings().clone()
    };
    assert_eq!(first(&warnings("4.0")), ("approximated".into(), Some(3), "wgpu draws every point as one pixel".into()));
    assert_eq!(warnings("1.0").iter().count(), 0);
}

#[test]
fn a_work_group_must_fit_in_the_row_that_numbers_its_subgroups() {
    let job = Job::compute(
        "#version 450
        #extension GL_KHR_shader_subgroup_basic : require
        layout(local_size_x = 256, local_size_y = 256) in;
        layout(std430, binding = 0) buffer Out { uint v[]; };
        void main() { v[0] = gl_SubgroupID; }",
    );
    let (line, message) = refusal(&job, Target::Wgsl);
    assert!(line == 3 && message.contains("16384 invocations"), "{line}: {message}");
}

#[test]
fn a_gap_of_kilobytes_in_push_constants_is_no_array() {
    let job = Job::compute(
        "#version 450
        layout(push_constant) uniform Push { layout(offset = 8192) uint far; };
        layout(std430, binding = 0) buffer Out { uint v[]; };
        void main() { v[0] = far; }",
    );
    assert_eq!(refusal(&job, Target::Wgsl).0, 2);
}
