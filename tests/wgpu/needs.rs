//! The reflection says what to bind, and which features and limits to ask for.

use shadebake_tests::{Job, Target};
use shadebake_translator::reflection::Access;
use shadebake_translator::runtime::wgpu_31::{bind_group_layout_entries, required_features, required_limits};

use crate::kernel;

/// Each entry as its binding and its kind.
fn entries(job: &Job, target: Target) -> Vec<String> {
    let program = job.validate(target).unwrap_or_else(|failure| panic!("{failure}"));
    let all = program.reflection().resources().iter().flat_map(|resource| resource.wgsl_bindings(target));
    all.map(|entry| format!("{} {}", entry.binding(), entry.kind())).collect()
}

#[test]
fn access_is_inferred_where_the_declared_one_would_be_refused() {
    let declarations = "layout(rgba8, binding = 0) uniform image2D from; layout(rgba8, binding = 1) uniform image2D to;
        layout(r32f, binding = 2) uniform image2D any; layout(binding = 3) buffer Read { vec4 tint; };
        vec4 first(readonly image2D image) { return imageLoad(image, ivec2(0)); }";
    let job = kernel(
        declarations,
        "imageStore(to, ivec2(0), imageLoad(from, ivec2(0)) * tint); imageStore(any, ivec2(0), tint);",
    );
    for target in [Target::Wgsl, Target::Webgpu] {
        assert_eq!(entries(&job, target), ["0 read-only", "1 write-only", "2 read-write", "3 storage"]);
    }
    let access = |target| job.translate(target).unwrap().reflection().resource("to").unwrap().access();
    assert_eq!([Target::Webgpu, Target::Spirv].map(access), [Some(Access::WriteOnly), Some(Access::ReadWrite)]);
}

#[test]
fn a_buffer_that_a_vertex_shader_reads_is_read_only_unless_any_stage_writes_it() {
    let pair = |body: &str| {
        let block = "#version 450\nlayout(binding = 0) buffer Points { vec4 points[]; };";
        Job::pair(
            &format!("{block} void main() {{ gl_Position = points[gl_VertexIndex]; }}"),
            &format!("{block} out vec4 color; void main() {{ color = points[0]; {body} }}"),
        )
    };
    for target in [Target::Wgsl, Target::Webgpu] {
        assert_eq!(entries(&pair(""), target), ["0 read-only-storage"]);
    }
    let writing = pair("points[1] = color;");
    assert_eq!(crate::refusal(&writing, Target::Webgpu).0, 2);
    let program = writing.translate(Target::Wgsl).unwrap();
    assert_eq!(
        required_features(Target::Wgsl, program.shaders()[0].reflection()),
        wgpu::Features::VERTEX_WRITABLE_STORAGE
    );
}

#[test]
fn browsers_get_a_buffer_for_push_constants_and_a_binding_for_each_element() {
    let declarations =
        "layout(set = 1, binding = 2) uniform sampler2D maps[3]; layout(set = 1, binding = 18) uniform texture2D other;
        layout(push_constant) uniform Pushed { int which; }; layout(set = 1, binding = 0) uniform sampler plain;";
    let job =
        kernel(declarations, "v[0] = texture(maps[which], vec2(0)).x + texture(sampler2D(other, plain), vec2(0)).x;");
    let elements = ["2 float", "502 filtering", "19 float", "519 filtering", "34 float", "534 filtering"];
    assert_eq!(
        entries(&job, Target::Webgpu),
        [&["9 storage"][..], &elements, &["18 float", "499 uniform", "0 filtering"]].concat()
    );
    assert_eq!(entries(&job, Target::Wgsl), ["9 storage", "2 float", "502 filtering", "18 float", "0 filtering"]);

    let program = job.translate(Target::Wgsl).unwrap();
    let counts = bind_group_layout_entries(program.reflection().resources(), 1).map(|entry| entry.count.map(u32::from));
    assert_eq!(Vec::from_iter(counts), [Some(3), Some(3), None, None]);
    let limits = required_limits(Target::Wgsl, program.shaders()[0].reflection(), wgpu::Limits::default());
    assert_eq!([limits.max_immediate_size, limits.max_binding_array_elements_per_shader_stage], [4, 6]);
}

#[test]
fn features_and_limits_have_the_names_of_webgpu() {
    let job = Job::compute(
        "#version 450
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 32, local_size_y = 16) in;
        layout(set = 4, binding = 0, r8) uniform image2D mask; shared vec4 tile[2048];
        void main() { imageStore(mask, ivec2(0), subgroupAdd(imageLoad(mask, ivec2(1)) + tile[0])); }",
    );
    let program = job.translate(Target::Webgpu).unwrap();
    let reflection = program.shaders()[0].reflection();
    let features = Vec::from_iter(reflection.capabilities().iter().map(|feature| feature.name()));
    assert_eq!(features, ["subgroups", "texture-formats-tier1", "texture-formats-tier2"]);
    assert_eq!(
        Vec::from_iter(reflection.limits().iter().map(|limit| (limit.name(), limit.value()))),
        [("maxComputeWorkgroupStorageSize", 32768), ("maxBindGroups", 5), ("maxComputeInvocationsPerWorkgroup", 512)]
    );
}
