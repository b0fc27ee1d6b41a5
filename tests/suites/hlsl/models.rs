//! What each shader model adds, and what none has.

use shadebake_tests::Target::{self, *};
use shadebake_tests::direct3d::Compilation;
use shadebake_tests::{Job, ShaderModel};

use crate::error;

/// A stage whose third line is `declarations`, and whose fourth has `body`.
fn stage(extension: &str, enabled: &str, declarations: &str, body: &str) -> Job {
    let directive = if enabled.is_empty() { String::new() } else { format!("#extension GL_{enabled} : require") };
    let usual = match extension {
        "frag" => "layout(location = 0) out vec4 color;",
        "comp" => "layout(local_size_x = 4) in; layout(binding = 9) buffer Out { uint v[]; };",
        _ => "",
    };
    Job::draw(&[(extension, &format!("#version 460\n{directive}\n{usual} {declarations}\nvoid main() {{ {body} }}"))])
}

#[test]
fn the_error_names_the_first_model_that_compiles_it() {
    let mesh = "layout(local_size_x = 2) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;";
    let cases: [(Target, usize, [&str; 4]); _] = [
        (
            Hlsl51,
            3,
            [
                "frag",
                "EXT_nonuniform_qualifier",
                "uniform sampler2D maps[];",
                "color = texture(maps[nonuniformEXT(gl_SampleID)], vec2(0));",
            ],
        ),
        (
            Hlsl51,
            4,
            [
                "frag",
                "",
                "uniform texture2D maps[40]; uniform sampler s;",
                "color = texelFetch(sampler2D(maps[gl_SampleID], s), ivec2(0), 0);",
            ],
        ),
        (Hlsl60, 4, ["comp", "KHR_shader_subgroup_arithmetic", "", "v[0] = subgroupInclusiveMax(v[1]);"]),
        (Hlsl60, 4, ["comp", "ARB_gpu_shader_int64", "", "v[0] = uint(uint64_t(v[1]) * v[2] >> 32);"]),
        (Hlsl60, 4, ["comp", "", "shared uint s;", "if (gl_GlobalInvocationID.x > v[0]) return; barrier(); v[1] = s;"]),
        (Hlsl60, 4, ["frag", "", "buffer B { vec2 at; }; uniform sampler2D map;", "color = texture(map, at);"]),
        (Hlsl61, 4, ["vert", "EXT_multiview", "", "gl_Position = vec4(gl_ViewIndex);"]),
        (Hlsl61, 4, ["frag", "EXT_fragment_shader_barycentric", "", "color = gl_BaryCoordEXT.xyzz;"]),
        (Hlsl62, 4, ["frag", "EXT_shader_explicit_arithmetic_types", "", "color = vec4(f16vec4(gl_FragCoord));"]),
        (Hlsl64, 4, ["frag", "EXT_fragment_shading_rate", "", "color = vec4(gl_ShadingRateEXT);"]),
        (
            Hlsl65,
            3,
            [
                "mesh",
                "EXT_mesh_shader",
                mesh,
                "SetMeshOutputsEXT(3, 1); gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);",
            ],
        ),
        (Hlsl65, 3, ["task", "EXT_mesh_shader", "layout(local_size_x = 1) in;", "EmitMeshTasksEXT(1, 2, 3);"]),
        (
            Hlsl65,
            3,
            [
                "comp",
                "EXT_ray_query",
                "uniform accelerationStructureEXT scene;",
                "rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 255, vec3(0), 0, vec3(1), 9); v[0] = uint(rayQueryProceedEXT(q));",
            ],
        ),
        (Hlsl67, 4, ["frag", "", "uniform usampler2D map;", "color = texture(map, gl_FragCoord.xy);"]),
        (
            Hlsl67,
            4,
            ["frag", "", "uniform sampler2DShadow map;", "color = vec4(textureLod(map, gl_FragCoord.xyz, 1));"],
        ),
        (Hlsl68, 4, ["frag", "", "uniform sampler2DShadow map;", "color = vec4(texture(map, gl_FragCoord.xyz, 1));"]),
    ];
    for (first, line, [extension, enabled, declarations, body]) in cases {
        let job = stage(extension, enabled, declarations, body);
        let model = first.shader_model().unwrap();
        let before = ShaderModel::ALL.iter().rfind(|&&other| other < model).unwrap().target();
        let (code, message, found) = error(&job, before);
        assert!(message.ends_with(&format!("needs `{first}`, but the target is `{before}`")), "{body}: {message}");
        assert_eq!((code.as_str(), found), ("unsupported", line), "{body}");
        let program = job.translate(first).unwrap();
        Compilation::of(&program.shaders()[0], model)
            .compile_cleanly()
            .unwrap_or_else(|failure| panic!("{body}: {failure}"));
    }
}

#[test]
fn what_no_model_has_is_refused_at_its_line() {
    let control = "layout(vertices = 1) out; buffer B { int n; };";
    let mixed = "layout(vertices = 1) out; layout(location = 0) out B { vec3 own; patch float all; } each[];";
    let both = "color = texture(sampler2D(t, s), vec2(0)) + texture(sampler2DShadow(t, s), vec3(0));";
    let cases = [
        ("8 render targets", 3, ["frag", "", "layout(location = 7) out vec4 more[2];", "more[1] = vec4(1);"]),
        ("larger than a constant buffer", 3, ["frag", "", "uniform U { vec4 a[4097]; };", "color = a[1];"]),
        ("32 KiB", 3, ["comp", "", "shared uint s[8193];", "v[0] = s[v[1]];"]),
        (
            "compares depths in all its lookups or in none",
            3,
            ["frag", "", "uniform texture2D t; uniform sampler s;", both],
        ),
        ("a control shader that writes", 3, ["tesc", "", control, "n++;"]),
        ("a `patch` member", 3, ["tesc", "", mixed, "each[gl_InvocationID].all = 1.0;"]),
    ];
    for (words, line, [extension, enabled, declarations, body]) in cases {
        let (code, message, found) = error(&stage(extension, enabled, declarations, body), Hlsl68);
        assert!(message.contains(words), "{body}: {message}");
        assert_eq!((code.as_str(), found), ("unsupported", line), "{body}");
    }
}

#[test]
fn a_bfloat_is_kept_as_its_bits_and_rounds_to_even() {
    let declarations = "#extension GL_EXT_bfloat16 : require
        layout(binding = 0) buffer Out { float v[]; }; layout(binding = 1) buffer In { vec4 x; bf16vec2 b; };";
    let body = "vec4 y = vec4(bf16vec4(x)); for (int k = 0; k < 4; k++) v[k] = y[k];
        v[4] = dot(b, b); v[5] = float(isnan(float(bfloat16_t(uintBitsToFloat(floatBitsToUint(x.x) | 0x7f800001u)))));";
    let inputs = [257.0, 259.0, -257.5, 0.5, f32::from_bits(0x4080_4040)];
    let job = crate::kernel(declarations, body).buffer("In", inputs);
    job.expect_values(&[Hlsl62, Target::Msl], &[256.0_f32, 260.0, -258.0, 0.5, 25.0, 1.0]);
}
