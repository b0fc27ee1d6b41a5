//! Vulkan's smaller extensions, and the version of MSL that each feature needs.

use shadebake_tests::metal::{Source, check_all};
use shadebake_tests::{Format, Job, Options, Shape, Target, Texture};
use shadebake_translator::MetalVersion;

use crate::case::{Case, check, kernel};

fn extended(names: &str, text: &str) -> String {
    names.split_whitespace().map(|name| format!("#extension GL_{name} : require\n")).collect::<String>() + text
}

#[test]
fn kernels() {
    let levels = Texture::from_fn(Shape::D2, Format::R32f, [8, 8, 1], 3, |_, level| [10 + level; 4]);
    let derivatives = |layout: &str| {
        let text = format!(
            "layout(local_size_x = 4, local_size_y = 2) in; layout({layout}) in;
            layout(binding = 1) uniform sampler2D s;
            void main() {{
                vec2 at = vec2(gl_LocalInvocationID.xy);
                float value = at.x * at.x + 100.0 * at.y;
                ivec3 found = ivec3(dFdxFine(value), dFdyFine(value), texture(s, at / 4.0).x);
                if (gl_LocalInvocationIndex == 7) for (int i = 0; i < 3; i++) v[i] = found[i];
            }}"
        );
        kernel(&extended("KHR_compute_shader_derivatives", &text)).texture("s", levels.clone())
    };
    let blocks = "shared Words { uint words[2]; }; shared Pair { layout(offset = 4) float second; };
        void main() { second = 1.0; barrier(); v[0] = int(words[1] >> 24); }";
    let sparse = "layout(binding = 1) uniform sampler2D s;
        void main() {
            vec4 texel;
            v[0] = int(sparseTexelsResidentARB(sparseTextureLodARB(s, vec2(0), 1.0, texel))); v[1] = int(texel.x);
            sparseTexelFetchARB(s, ivec2(0), 2, texel); v[2] = int(texel.x);
            sparseTextureGatherARB(s, vec2(0.5), texel); v[3] = int(texel.w);
            v[4] = int(textureGradClampARB(s, vec2(0), vec2(0), vec2(0), 2.0).x);
        }";
    let logged =
        r#"void main() { debugPrintfEXT("%d%% of \"%v2f\"??/", v[0]++, vec2(1)); v[1] = gl_DeviceIndex + 3; }"#;
    check([
        Case::ints("derivatives in quads", derivatives("derivative_group_quadsKHR"), &[5, 100, 11]),
        Case::ints("derivatives in rows", derivatives("derivative_group_linearKHR"), &[5, 8, 12]),
        Case::ints("shared blocks overlap", kernel(&extended("EXT_shared_memory_block", blocks)), &[0x3f]),
        Case::ints(
            "sparse and clamped lookups",
            kernel(&extended("ARB_sparse_texture2 ARB_sparse_texture_clamp", sparse)).texture("s", levels.clone()),
            &[1, 11, 12, 10, 12],
        ),
        Case::ints("logging", kernel(&extended("EXT_debug_printf EXT_device_group", logged)), &[1, 3]),
    ]);
}

#[test]
fn fragments() {
    let draw = |extension: &str, text: &str| {
        let vertex = "#version 450
            layout(location = 0) in vec4 position_in; layout(location = 0) out vec2 corner;
            void main() { gl_Position = position_in; corner = position_in.xy; }";
        let fragment =
            format!("#version 450\n{}", extended(extension, &format!("layout(location = 0) out vec4 color; {text}")));
        Job::pair(vertex, &fragment).targets(&[Format::Rgba32f])
    };
    let weighted = "layout(location = 0) pervertexEXT in vec2 corner[];
        void main() { color.xy = mat3x2(corner[0], corner[1], corner[2]) * gl_BaryCoordEXT; }";
    check([
        Case::picture("barycentrics", draw("EXT_fragment_shader_barycentric", weighted), &[-0.5, 0.5]),
        Case::picture(
            "each fragment is one pixel",
            draw("EXT_fragment_shading_rate", "void main() { color = vec4(gl_ShadingRateEXT + 1); }"),
            &[1.0],
        ),
    ]);
}

/// lavapipe crashes on this use of `gl_CullPrimitiveEXT`, so it is not in the suite `modern`.
#[test]
fn a_payload_takes_atomics_and_a_mesh_culls() {
    let payload = "struct Item { uint count; bool is_lit; mat2 scale; }; taskPayloadSharedEXT Item items[2]";
    let stage =
        |text: &str| format!("#version 460\n{}", extended("EXT_mesh_shader", &text.replace("PAYLOAD", payload)));
    let task = stage(
        "layout(local_size_x = 3) in; PAYLOAD;
        void launch() { EmitMeshTasksEXT(1, 1, 1); }
        void main() {
            items[1] = Item(4, true, mat2(2)); barrier(); atomicAdd(items[1].count, 1); barrier(); launch();
            items[1].count = 0;
        }",
    );
    let mesh = stage(
        "layout(local_size_x = 1) in; layout(triangles, max_vertices = 3, max_primitives = 2) out;
        PAYLOAD; layout(location = 0) out vec2 pairs[][2];
        void main() {
            SetMeshOutputsEXT(3, 2);
            for (int i = 0; i < 3; i++) gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
            for (int i = 0; i < 2; i++) {
                gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2);
                gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = i == 1;
            }
            gl_MeshPrimitivesEXT[0].gl_PrimitiveID = int(items[1].count);
            for (int i = 0; i < 3; i++) pairs[i][1] = items[1].scale * vec2(3, items[1].is_lit);
        }",
    );
    let fragment = stage(
        "layout(location = 0) in vec2 pairs[2]; layout(location = 0) out vec4 color;
        void main() { color.xyz = vec3(gl_PrimitiveID, pairs[1]); }",
    );
    let job = Job::draw(&[("task", &task), ("mesh", &mesh), ("frag", &fragment)]).with(|draw| draw.vertices = 1);
    check([Case::picture("a count", job.targets(&[Format::Rgba32f]), &[7.0, 6.0, 2.0])]);
}

/// The stage, the extensions, the text and the version.
#[rustfmt::skip]
const VERSIONS: &[(&str, &str, &str, &str)] = &[
    ("frag", "EXT_nonuniform_qualifier",
        "layout(binding = 0) uniform sampler2D all[]; void main() { color = texture(all[int(color.x)], vec2(0)); }", "2.0"),
    ("frag", "ARB_sparse_texture_clamp",
        "layout(binding = 0) uniform sampler2D s; void main() { color = textureClampARB(s, vec2(0), 1.0); }", "2.2"),
    ("frag", "ARB_sparse_texture2",
        "layout(binding = 0) uniform sampler2D s; void main() { sparseTextureARB(s, vec2(0), color); }", "2.3"),
    ("frag", "EXT_buffer_reference", "layout(buffer_reference) buffer R { vec4 c; };
        layout(push_constant) uniform P { R r; }; void main() { color = r.c; }", "2.3"),
    ("frag", "EXT_fragment_shader_barycentric", "void main() { color.xyz = gl_BaryCoordNoPerspEXT; }", "2.3"),
    ("frag", "EXT_ray_query", "layout(binding = 0) uniform accelerationStructureEXT scenes[2]; rayQueryEXT q[2];
        void main() { rayQueryInitializeEXT(q[1], scenes[1], 0, 1, color.xyz, 0.0, vec3(1), 1.0); }", "2.4"),
    ("task", "EXT_mesh_shader", "layout(local_size_x = 1) in; void main() { EmitMeshTasksEXT(1, 1, 1); }", "3.0"),
    ("mesh", "EXT_mesh_shader", "layout(local_size_x = 1) in; layout(lines, max_vertices = 2, max_primitives = 1) out;
        void main() { SetMeshOutputsEXT(0, 0); }", "3.0"),
    ("tesc", "", "layout(vertices = 2) out; void main() { gl_TessLevelOuter[0] = gl_in[1].gl_Position.x; }", "2.0"),
    ("tese", "", "layout(quads) in; void main() { gl_Position = gl_in[1].gl_Position; }", "2.0"),
    ("frag", "EXT_debug_printf", "void main() { debugPrintfEXT(\"here\"); }", "3.2"),
    ("frag", "EXT_fragment_shader_barycentric",
        "layout(location = 0) pervertexEXT in vec4 each[]; void main() { color = each[2]; }", "4.0"),
    ("frag", "", "layout(binding = 0, r32i) uniform iimageCube s; void main() { imageAtomicAdd(s, ivec3(0), 1); }", "4.0"),
];

#[test]
fn each_feature_states_its_version() {
    let mut texts = Vec::new();
    for &(stage, extensions, text, version) in VERSIONS {
        let color = if stage == "frag" { "layout(location = 0) out vec4 color;" } else { "" };
        let job =
            Job::draw(&[(stage, &format!("#version 460\n{}", extended(extensions, &format!("{color}\n{text}"))))]);
        let program = job.translate(Target::Msl).unwrap_or_else(|errors| panic!("{errors}"));
        let version = MetalVersion::from_name(version).unwrap();
        assert_eq!(program.shaders()[0].reflection().metal_version(), Some(version), "{text}");
        if let Some(&older) = MetalVersion::ALL.iter().rfind(|&&older| older < version) {
            let errors = job.options(Options::new().metal(older)).translate(Target::Msl).unwrap_err().to_string();
            assert!(errors.contains(&format!("needs MSL {version}")), "{errors}");
        }
        texts.push((program.msl().unwrap().to_owned(), version));
    }
    let sources: Vec<_> =
        texts.iter().map(|(text, version)| Source { version: *version, ..Source::new(text) }).collect();
    sources.iter().zip(check_all(&sources)).for_each(|(source, result)| assert_eq!(result, Ok(()), "{}", source.text));
}
