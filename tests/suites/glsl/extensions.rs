//! The `#extension` lines: those that are needed, and no others.

use shadebake_tests::Target::*;
use shadebake_tests::{Blend, Job, Target};

use crate::{conditions, draws, hold, validates};

const PRELUDE: &str = "#version 450
    #extension GL_EXT_texture_shadow_lod : enable
    #extension GL_EXT_shader_explicit_arithmetic_types_float16 : enable
    layout(binding = 0) uniform sampler2D map;
    layout(binding = 1) uniform sampler2DArrayShadow cascades;
    layout(binding = 2) uniform samplerCubeArray probes;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec4 glow;";

#[test]
fn each_feature_adds_its_extension() {
    let cases: &[(&str, Target, &[&str])] = &[
        ("color = texture(map, uv);", Essl100, &[]),
        ("color = vec4(fwidth(uv.x));", Essl100, &["GL_OES_standard_derivatives"]),
        ("color = vec4(dFdxCoarse(uv.x));", Essl300, &[]),
        ("color = textureLod(map, uv, 1.0);", Essl100, &["GL_EXT_shader_texture_lod"]),
        ("color = textureLod(map, uv, 1.0);", Glsl120, &["GL_ARB_shader_texture_lod"]),
        ("gl_FragDepth = uv.x;", Essl100, &["GL_EXT_frag_depth"]),
        ("glow = vec4(1);", Essl100, &["GL_EXT_draw_buffers"]),
        ("color = vec4(gl_SampleID);", Essl310, &["GL_OES_sample_variables"]),
        ("color = vec4(gl_SampleID);", Glsl330, &["GL_ARB_sample_shading"]),
        ("color = vec4(gl_SampleID);", Essl320, &[]),
        ("color.x = textureLod(cascades, uv.xyxy, 0.0);", Glsl330, &["GL_EXT_texture_shadow_lod"]),
        ("color = texture(probes, uv.xyxy);", Essl310, &["GL_EXT_texture_cube_map_array"]),
        ("color = textureGather(map, uv);", Glsl330, &["GL_ARB_texture_gather"]),
        ("color.xy = interpolateAtCentroid(uv);", Essl310, &["GL_OES_shader_multisample_interpolation"]),
        ("color.x = gl_ClipDistance[0];", Essl300, &["GL_ANGLE_clip_cull_distance", "GL_EXT_clip_cull_distance"]),
        ("color.x = float(double(uv.x) * 0.1lf);", Glsl330, &["GL_ARB_gpu_shader_fp64"]),
        ("color.x = float16_t(uv.x) * 0.5hf;", Essl310, &["GL_EXT_shader_explicit_arithmetic_types_float16"]),
    ];
    for &(statement, target, expected) in cases {
        let job = Job::fragment(&format!("{PRELUDE} void main() {{ {statement} }}"));
        assert_eq!(validates(&job, target), expected, "{statement}");
    }
}

#[test]
fn sample_variables_in_es_3() {
    hold(&conditions("450", "", "", &["gl_SampleID == 0"]), &[Essl300]);
}

#[test]
fn dual_source_blending() {
    let job = Job::fragment(
        "#version 330
        layout(location = 0, index = 0) out vec4 color;
        layout(location = 0, index = 1) out vec4 factor;
        void main() { color = vec4(0.2); factor = vec4(0.0, 0.2, 0.4, 0.6); }",
    );
    let job = job.with(|draw| (draw.blend, draw.clear) = (Blend::DualSource, [1.0; 4]));
    draws(&job, &[Essl100, Essl300, Glsl330], [51, 102, 153, 204]);
}

#[test]
fn the_second_colour_of_es_2() {
    for [first, second] in
        [["gl_FragColor", "gl_SecondaryFragColorEXT"], ["gl_FragData[0]", "gl_SecondaryFragDataEXT[0]"]]
    {
        let job = Job::fragment(&format!(
            "#extension GL_EXT_blend_func_extended : require
            void main() {{ {first} = vec4(0.2); {second} = vec4(0.0, 0.2, 0.4, 0.6); }}"
        ));
        let job = job.with(|draw| (draw.blend, draw.clear) = (Blend::DualSource, [1.0; 4]));
        job.expect_color(&[Essl100, Essl300, Glsl330, Spirv, Msl], [51, 102, 153, 204]);
    }
}

#[test]
fn an_extension_keeps_the_name_that_the_source_gave_it() {
    for vendor in ["OES", "EXT"] {
        let names = ["tessellation_shader", "primitive_bounding_box"].map(|name| format!("GL_{vendor}_{name}"));
        let lines: String = names.iter().map(|name| format!("#extension {name} : require\n")).collect();
        let control = format!(
            "#version 310 es\n{lines}layout(vertices = 3) out;
            void main() {{ gl_BoundingBox{vendor}[0] = vec4(0); }}"
        );
        assert_eq!(validates(&Job::draw(&[("tesc", &control)]), Essl310), names);
    }
}

#[test]
fn an_old_version_has_the_extensions_that_the_source_enables() {
    let names =
        ["compute_shader", "shader_storage_buffer_object", "shader_atomic_counters"].map(|own| format!("GL_ARB_{own}"));
    let lines: String = names.iter().map(|name| format!("#extension {name} : require\n")).collect();
    let job = Job::compute(&format!(
        "#version 330\n{lines}layout(local_size_x = 2) in;
        layout(binding = 1) uniform atomic_uint calls;
        buffer Out {{ int sum; }};
        void main() {{ atomicAdd(sum, int(atomicCounterIncrement(calls))); }}"
    ));
    job.counter("calls", 5).expect_ints(&[Glsl330], &[11]);
}
