//! `limits`, `max` and `extensions`

use shadebake_tests::{ALL, Job};
use shadebake_translator::{Limit, Limits, Options};

use crate::verdict::expect;

/// The shader needs exactly `needed`: it passes with that, and fails at its mark with one less.
#[track_caller]
fn needs(limit: Limit, needed: u32, stage: &str, text: &str) {
    let text = if text.contains("#version") { text.to_owned() } else { format!("#version 450\n{text}") };
    expect(stage, &text.replace('$', ""), &Options::new().max([(limit, needed)]));
    expect(stage, &text, &Options::new().max([(limit, needed - 1)]));
}

#[test]
fn inputs_and_outputs() {
    let main = "void main() { gl_Position = a * b; }";
    needs(Limit::Attributes, 5, "vert", &format!("in mat4 a; in vec4 unused; in vec4 $b; {main}"));
    needs(Limit::Attributes, 10, "vert", &format!("in mat4 a; layout(location = 9) in vec4 $b; {main}"));
    needs(Limit::Varyings, 3, "vert", "out float a; out vec2 $b[2]; void main() { a = 1.0; b[0] = vec2(a); }");
    needs(
        Limit::Varyings,
        2,
        "geom",
        "layout(triangles) in; in mat2 $a[]; void main() { gl_Position = a[0][0].xyxy; }",
    );
    needs(Limit::DrawBuffers, 4, "frag", "layout(location = 2) out vec4 $a[2]; void main() { a[0] = vec4(1); }");
    needs(Limit::DrawBuffers, 3, "frag", "#version 120\nvoid main() { $gl_FragData[2] = vec4(1); }");
    needs(Limit::ClipDistances, 3, "vert", "void main() { $gl_ClipDistance[2] = 1.0; }");
    needs(Limit::CullDistances, 2, "vert", "void main() { $gl_CullDistance[1] = 1.0; }");
    needs(Limit::Views, 2, "vert", "$#version 330\n#extension GL_OVR_multiview : require\nlayout(num_views = 2) in;");
}

#[test]
fn es_packs_varyings_and_uniforms() {
    // The example of GLSL ES 1.00, appendix A, section 7, which takes eight rows.
    let example = "#version 100
        varying vec4 a; varying mat3 b; varying vec2 c[3]; varying vec2 d[2]; varying vec2 e;
        varying float f[3]; varying float $g[2]; varying float h;";
    needs(Limit::Varyings, 8, "vert", example);
    needs(Limit::VertexUniforms, 2, "vert", "#version 100\nuniform vec3 a; uniform float b; uniform float $c;");
    needs(Limit::VertexUniforms, 5, "vert", "#version 100\nuniform float $a[5];");
    needs(Limit::FragmentUniforms, 2, "frag", "struct S { float a; vec2 b; }; uniform S $s[2];");
    needs(Limit::FragmentUniforms, 3, "frag", "uniform mat2 a; uniform vec2 $b;");
}

#[test]
fn resources() {
    needs(Limit::VertexTextures, 3, "vert", "uniform sampler2D a[2]; struct S { samplerCube s; }; uniform S $b;");
    needs(Limit::Textures, 2, "frag", "uniform texture2D a; uniform sampler s; uniform sampler3D $b;");
    needs(Limit::UniformBlocks, 3, "frag", "uniform A { int a; }; uniform B { int b; } $c[2];");
    needs(Limit::UniformBlockBytes, 52, "frag", "uniform $A { float a[3]; int b; };");
    needs(Limit::StorageBlockBytes, 12, "frag", "buffer $A { float a[3]; int b[]; };");
    needs(Limit::PushConstantBytes, 20, "frag", "layout(push_constant) uniform $A { vec4 a; int b; };");
}

#[test]
fn work_groups() {
    let layout = "$layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;";
    for (limit, needed) in
        [(Limit::WorkgroupX, 8), (Limit::WorkgroupY, 4), (Limit::WorkgroupZ, 2), (Limit::WorkgroupInvocations, 64)]
    {
        needs(limit, needed, "comp", layout);
    }
    needs(Limit::SharedBytes, 48, "comp", "shared float a; shared vec4 $b[2];");
}

#[test]
fn code() {
    needs(Limit::CallDepth, 2, "vert", "void f() {} void g() { $f(); } void main() { f(); g(); }");
    needs(Limit::ExpressionDepth, 3, "vert", "in float a; void main() { gl_PointSize = $a * a + a - 2.0 * 3.0; }");
    let chain = format!("in float a; void main() {{ gl_PointSize = $a{}; }}", " + a".repeat(100));
    needs(Limit::ExpressionDepth, 100, "vert", &chain);
    needs(Limit::VariableBytes, 120, "vert", "void main() { vec3 $a[10]; }");
    needs(Limit::VariableBytes, 64, "vert", "mat4 $a; void main() { gl_Position = a[0]; }");
}

#[test]
fn presets_and_single_values() {
    let text = |count: u32, mark: &str| format!("#version 100\nuniform lowp vec4 {mark}a[{count}];");
    let webgl = Options::new().limits(Limits::Webgl1);
    expect("frag", &text(16, ""), &webgl);
    expect("frag", &text(17, "$"), &webgl);
    expect("frag", &text(17, ""), &webgl.max([(Limit::FragmentUniforms, 17)]));
    expect("frag", &text(224, ""), &Options::new().limits(Limits::Webgl2));
    for limits in [Limits::Es31, Limits::Vulkan10] {
        expect("comp", "#version 310 es\nlayout(local_size_x = 128) in;", &Options::new().limits(limits));
        expect("comp", "#version 310 es\n$layout(local_size_x = 129) in;", &Options::new().limits(limits));
    }
}

#[test]
fn the_constants_follow() {
    let job = Job::compute(
        "#version 450
        layout(std430, binding = 0) buffer Out { int v[]; };
        void main() {
            v[0] = gl_MaxVertexAttribs; v[1] = gl_MaxVaryingComponents; v[2] = gl_MaxComputeWorkGroupSize.y;
            v[3] = gl_MaxDrawBuffers; v[4] = gl_MaxCombinedTextureImageUnits;
        }",
    );
    job.options(Options::new().limits(Limits::Es31).max([(Limit::Attributes, 5)]))
        .expect_ints(ALL, &[5, 60, 128, 4, 32]);
}

#[test]
fn only_the_allowed_extensions_exist() {
    let options = Options::new().extensions(["GL_EXT_frag_depth"]);
    expect("frag", "#extension GL_EXT_frag_depth : require\nvoid f() { gl_FragDepthEXT = 1.0; }", &options);
    expect("frag", "#extension $GL_OES_standard_derivatives : require\nint a;", &options);
    expect("frag", "#ifdef GL_OES_standard_derivatives\n#error\n#endif\nint a;", &options);
    expect("frag", "#extension all : warn\nlowp float f() { return $dFdx(1.0); }", &options);
}
