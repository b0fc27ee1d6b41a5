//! A module has the lowest version, and only the capabilities and extensions, that its shader needs.

use shadebake_translator::{Options, Source, VulkanVersion};

use crate::case::{refused, source, valid};

const OUT: &str = "layout(binding = 0) buffer Out { uint v[]; };\n";

/// Asserts the minor version of SPIR-V, and all that is declared besides `Shader`.
#[track_caller]
fn needs(source: &Source, options: &Options, minor: u32, declared: &str) {
    let shader = valid(source, options);
    let mut found: Vec<&str> = shader.reflection().capabilities().iter().map(|needed| needed.name()).collect();
    let mut expected: Vec<&str> = declared.split_whitespace().chain(["Shader"]).collect();
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!((shader.spirv().unwrap()[1], found), (0x1_0000 | minor << 8, expected), "{}", source.text());
}

#[test]
fn declares_what_is_used() {
    let cases = [
        ("comp", "void main() { v[0] = 1; }", 0, ""),
        ("comp", "double unused() { return 1.0lf; } void main() { v[0] = 1; }", 0, ""),
        ("comp", "void main() { v[0] = uint(double(v[1]) * 0.1lf); }", 0, "Float64"),
        ("comp KHR_shader_subgroup_arithmetic", "void main() { v[0] = 1; }", 0, ""),
        (
            "comp KHR_shader_subgroup_arithmetic",
            "void main() { v[0] = subgroupAdd(1); }",
            3,
            "GroupNonUniformArithmetic",
        ),
        (
            "comp KHR_shader_subgroup_ballot",
            "void main() { v[0] = subgroupBroadcast(v[1], 2); }",
            3,
            "GroupNonUniformBallot",
        ),
        (
            "comp KHR_shader_subgroup_ballot",
            "void main() { v[0] = subgroupBroadcast(v[1], v[2]); }",
            5,
            "GroupNonUniformBallot",
        ),
        ("vert", "void main() { gl_Position = vec4(gl_DrawID); }", 0, "DrawParameters SPV_KHR_shader_draw_parameters"),
        (
            "vert KHR_shader_subgroup_basic",
            "void main() { v[gl_DrawID] = gl_SubgroupSize; }",
            3,
            "DrawParameters GroupNonUniform",
        ),
        ("tese", "layout(quads) in; void main() { gl_Position = gl_in[0].gl_Position; }", 0, "Tessellation"),
        ("rmiss EXT_ray_tracing", "void main() { v[0] = gl_LaunchIDEXT.x; }", 4, "RayTracingKHR SPV_KHR_ray_tracing"),
        ("task EXT_mesh_shader", "void main() { EmitMeshTasksEXT(1, 1, 1); }", 4, "MeshShadingEXT SPV_EXT_mesh_shader"),
        (
            "comp EXT_shader_16bit_storage",
            "layout(binding = 1) buffer Halves { float16_t a, b; }; void main() { a = b; v[0] = uint(float(b)); }",
            0,
            "StorageBuffer16BitAccess SPV_KHR_16bit_storage",
        ),
        (
            "comp EXT_shader_explicit_arithmetic_types",
            "layout(binding = 1) buffer Halves { float16_t a, b; }; void main() { a += b; }",
            0,
            "Float16 StorageBuffer16BitAccess SPV_KHR_16bit_storage",
        ),
        (
            "comp EXT_buffer_reference EXT_buffer_reference_uvec2",
            "layout(buffer_reference) buffer Cell { uint x; }; void main() { Cell(uvec2(v[0], v[1])).x = 1; }",
            0,
            "PhysicalStorageBufferAddresses SPV_KHR_physical_storage_buffer",
        ),
        ("comp KHR_memory_scope_semantics", "void main() { atomicStore(v[0], 1u, gl_ScopeDevice, 0, 0); }", 0, ""),
        (
            "comp KHR_memory_scope_semantics",
            "void main() { atomicStore(v[0], 1u, gl_ScopeDevice, 0, 0);
                atomicStore(v[1], 1u, gl_ScopeQueueFamily, 0, 0); }",
            3,
            "VulkanMemoryModel VulkanMemoryModelDeviceScope SPV_KHR_vulkan_memory_model",
        ),
        ("comp EXT_debug_printf", r#"void main() { debugPrintfEXT("%u", v[0]); }"#, 0, "SPV_KHR_non_semantic_info"),
    ];
    for (head, text, minor, declared) in cases {
        needs(&source(head, &format!("{OUT}{text}")), &Options::new(), minor, declared);
    }
}

#[test]
fn prefers_the_core_of_the_stated_version_to_an_extension() {
    let vulkan = |version| Options::new().vulkan(version);
    let plain = source("frag", "void main() { discard; }");
    needs(&plain, &vulkan(VulkanVersion::V1_4), 0, "");
    let demotes =
        source("frag EXT_demote_to_helper_invocation", "void main() { if (gl_HelperInvocation) discard; demote; }");
    needs(&demotes, &vulkan(VulkanVersion::V1_2), 0, "DemoteToHelperInvocation SPV_EXT_demote_to_helper_invocation");
    needs(&demotes, &vulkan(VulkanVersion::V1_3), 6, "DemoteToHelperInvocation");
    let layered = source("vert ARB_shader_viewport_layer_array", "void main() { gl_Layer = 1; }");
    needs(&layered, &Options::new(), 0, "ShaderViewportIndexLayerEXT SPV_EXT_shader_viewport_index_layer");
    needs(&layered, &vulkan(VulkanVersion::V1_2), 5, "ShaderLayer");
}

#[test]
fn refuses_a_feature_above_the_stated_version_at_its_line() {
    let text = format!("{OUT}void main() {{\nv[0] = 1;\nv[1] = subgroupAdd(1); // here\nv[2] = gl_SubgroupSize;\n}}");
    let adds = source("comp KHR_shader_subgroup_arithmetic", &text);
    refused(&adds, &Options::new().vulkan(VulkanVersion::V1_0), "needs Vulkan 1.1");
    valid(&adds, &Options::new().vulkan(VulkanVersion::V1_1));
    let miss = source("rmiss EXT_ray_tracing", "void main() {}");
    refused(&miss, &Options::new().vulkan(VulkanVersion::V1_1), "this miss shader needs Vulkan 1.2");
}
