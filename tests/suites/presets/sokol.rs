//! `preset = sokol`: the slots, what is refused, and that every back end's output still draws the same.

use shadebake_tests::Target::{Essl300, Essl310, Glsl410, Glsl430, Hlsl50, Hlsl60, Msl, Spirv, Webgpu, Wgsl};
use shadebake_tests::{Job, Options, Preset, Stage};
use shadebake_translator::reflection::{Resource, Sampling};
use shadebake_translator::{GlslVersion, Program, Source, Target, translate};

use crate::{stage, texel, with};

const VERTEX: &str = "layout(location = 0) in vec4 position_in; void main() { gl_Position = position_in; }";

/// Each stage is its file's ending, and its text from line 2 on.
fn built(stages: &[(&str, &str)], targets: &[Target]) -> Result<Program, String> {
    let sources =
        stages.iter().map(|(ending, text)| Source::new(format!("a.{ending}"), format!("#version 450\n{text}")));
    let options = Options::new().preset(Preset::Sokol).targets(targets.iter().copied());
    translate(&Vec::from_iter(sources), &options, &mut |_| Err(String::new())).map_err(|all| format!("{all:?}"))
}

#[test]
fn a_binding_is_the_slot_and_each_stage_has_slots_of_its_own() {
    let shared = "layout(binding = 3) uniform Camera { vec4 eye; }; layout(binding = 5) uniform Idle { vec4 idle; };";
    let vertex = format!(
        "{shared} layout(binding = 1) uniform texture2D heights; layout(binding = 0) uniform sampler point;
        layout(binding = 2) readonly buffer Points {{ vec4 points[]; }};
        void main() {{ gl_Position = eye + points[gl_VertexIndex] + texelFetch(sampler2D(heights, point), ivec2(0), 0); }}"
    );
    let fragment = format!(
        "{shared} layout(binding = 0) uniform texture2D atlas; layout(binding = 1) uniform sampler smoothly;
        layout(binding = 7) uniform sampler2D noise; out vec4 colour; uniform float gain;
        void main() {{ colour = gain * eye + texture(sampler2D(atlas, smoothly), eye.xy) + texture(noise, eye.zw); }}"
    );
    let program = built(&[("vert", &vertex), ("frag", &fragment)], &[Spirv, Msl, Glsl430, Webgpu, Hlsl50]).unwrap();
    let line = |own: &Resource| {
        let [set, binding, metal] = [own.set(), own.binding(), own.metal_slot().or(own.metal_sampler_slot())];
        Some(format!(
            "{} {} {}.{} {} {:?}",
            own.name(),
            own.sokol_slot()?,
            set?,
            binding?,
            metal?,
            own.sokol_samplers()
        ))
    };
    let lines = |own| Vec::from_iter(stage(&program, own).resources().iter().filter_map(line));
    assert_eq!(
        lines(Stage::Vertex),
        ["Camera 3 0.3 3 []", "heights 1 1.1 1 [0]", "point 0 1.32 0 []", "Points 2 1.2 8 []"]
    );
    let expected = [
        "Camera 0 0.0 0 []",
        "atlas 0 1.0 0 [1]",
        "smoothly 1 1.33 1 []",
        "noise 7 1.7 7 [7]",
        "noise_sampler 7 1.39 7 []",
        "DefaultBlock 1 0.1 1 []",
    ];
    assert_eq!(lines(Stage::Fragment), expected);
    // sokol_gfx sets no uniform for the first vertex or instance, and binds no uniform buffer in OpenGL.
    assert_eq!(program.reflection().base_vertex(Hlsl50), None);
    assert!(program.reflection().resource("Camera").unwrap().is_plain_uniform(GlslVersion::Glsl430));
}

#[test]
fn members_of_one_name_keep_their_own_values_in_every_output() {
    let vertex = "#version 450
        layout(binding = 0) uniform Early { float level; }; in vec4 position_in; out float v;
        void main() { gl_Position = position_in; v = level + float(gl_InstanceIndex); }";
    let fragment = "#version 450
        layout(binding = 1) uniform Late { vec3 unused; float level; }; in float v; out vec4 colour;
        layout(binding = 0) uniform sampler2D noise;
        float red(sampler2D image) { return texture(image, vec2(0)).r; }
        void main() { colour = vec4(v / 255.0, level / 255.0, red(noise), 1.0); }";
    let job =
        Job::pair(vertex, fragment).buffer("Early", [3.0_f32, 0.0, 0.0, 0.0]).buffer("Late", [0.0_f32, 0.0, 0.0, 5.0]);
    with(Preset::Sokol, job.texture("noise", texel(7)))
        .expect_color(&[Spirv, Msl, Glsl410, Essl300, Wgsl], [3, 5, 7, 255]);
}

#[test]
fn the_uses_say_what_compares_and_what_cannot_filter() {
    let fragment = "uniform texture2D depths; uniform utexture2D ids; uniform texture2D atlas; out vec4 colour;
        uniform sampler less, point, smoothly;
        uint id(utexture2D image, sampler how) { return texelFetch(usampler2D(image, how), ivec2(0), 0).r; }
        void main() {
            colour = texture(sampler2D(atlas, smoothly), vec2(id(ids, point))) * texture(sampler2DShadow(depths, less), vec3(0));
        }";
    let program = built(&[("vert", VERTEX), ("frag", fragment)], &[Msl]).unwrap();
    let found =
        ["depths", "less", "point", "smoothly"].map(|name| program.reflection().resource(name).unwrap().sampling());
    assert_eq!(found, [Some(Sampling::Depth), Some(Sampling::Comparison), Some(Sampling::Unfiltered), None]);
}

#[test]
fn what_sokol_cannot_bind_is_refused_at_its_line() {
    let members: String = (0..17).map(|at| format!("float m{at}; ")).collect();
    let many = format!("uniform B {{ {members} }};");
    let blocks: String = (0..9).map(|at| format!("uniform B{at} {{ float m{at}; }}; ")).collect();
    let samplerless = "#extension GL_EXT_samplerless_texture_functions : require\n";
    let cases = [
        ("frag", "layout(push_constant) uniform P { float m; };", "m", Spirv, "leave out `push_constant`"),
        ("frag", "uniform sampler2D t[2];", "texture(t[1], vec2(0)).r", Msl, "no arrays of resources"),
        ("frag", "uniform samplerCubeArray t;", "texture(t, vec4(0)).r", Msl, "2D, 3D, cube maps or 2D arrays"),
        ("frag", "uniform texture2D t;", "texelFetch(t, ivec2(0), 0).r", Msl, "each texture with a sampler"),
        ("frag", "buffer B { float m; };", "m", Spirv, "must be `readonly`"),
        ("frag", "layout(r32f) uniform image2D i;", "imageLoad(i, ivec2(0)).r", Spirv, "only its compute shaders"),
        ("frag", &blocks, "m0 + m1 + m2 + m3 + m4 + m5 + m6 + m7 + m8", Msl, "at most 8 uniform blocks"),
        ("frag", "uniform B { mat3 m; };", "m[0].x", Essl300, "a uniform of the type `mat3`"),
        ("frag", "uniform B { layout(row_major) mat4 m; };", "m[0].x", Essl300, "`row_major`"),
        ("frag", "uniform B { layout(offset = 4) float m; };", "m", Essl300, "at the offset 4"),
        ("frag", &many, "m0", Glsl410, "more than 16 members"),
        ("vert", "layout(location = 1) in float a;", "a", Msl, "none has location 0"),
        ("comp", "layout(r32f) uniform image2D i;", "imageLoad(i, ivec2(0)).r", Essl310, "only read"),
        ("comp", "layout(r8) uniform image2D i;", "0.0; imageStore(i, ivec2(0), vec4(0))", Spirv, "four components"),
    ];
    for (ending, declared, value, target, words) in cases {
        let text =
            format!("{samplerless}{declared}\nlayout(local_size_x = 32) in;\nvoid main() {{ float x = {value}; }}");
        let text = if ending == "comp" { text } else { text.replace("layout(local_size_x = 32) in;", "") };
        let error = built(&[(ending, &text)], &[target]).err().unwrap_or_else(|| panic!("{declared} passes"));
        assert!(error.contains(words) && error.contains(&format!("a.{ending}:3:")), "{error}");
    }
    // Only OpenGL sets members one by one.
    built(&[("frag", "uniform B { mat3 m; }; out vec3 c; void main() { c = m[0]; }")], &[Msl, Spirv]).unwrap();

    let small = "layout(local_size_x = 8) in; buffer B { int v[]; }; void main() { v[0] = v.length(); }";
    let refusal = |text: &str, target| built(&[("comp", text)], &[target]).err().unwrap();
    assert!(refusal(small, Msl).contains("a multiple of 32 invocations"));
    assert!(refusal(&small.replace('8', "32"), Msl).contains("`length()` of a runtime array"));
    assert!(refusal(small, Hlsl60).contains("no back end for `hlsl60`"));
}
