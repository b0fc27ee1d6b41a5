//! The presets for SDL3, miniquad and sokol_gfx give those runtimes' numbers, and the outputs still draw the same.

mod sokol;

use shadebake_tests::Target::{Essl100, Msl, Spirv};
use shadebake_tests::{Format, Job, Options, Preset, Shape, Stage, Texture};
use shadebake_translator::runtime::sdl3::{Counts, counts};
use shadebake_translator::{ClipSpace, Program, Reflection, Target, VulkanVersion};

fn with(preset: Preset, job: Job) -> Job {
    job.options(Options::new().preset(preset))
}

fn texel(red: u8) -> Texture {
    Texture::new(Shape::D2, Format::Rgba8, [1; 3], [red, 0, 0, 0])
}

fn stage(program: &Program, stage: Stage) -> &Reflection {
    program.shader(stage).unwrap().reflection()
}

/// Each resource as `name set.binding slot`.
fn numbers(stage: &Reflection) -> Vec<String> {
    let line = |own: &shadebake_translator::reflection::Resource| {
        let [set, binding, slot] = [own.set(), own.binding(), own.metal_slot()].map(Option::unwrap);
        format!("{} {set}.{binding} {slot}", own.name())
    };
    let mut lines: Vec<String> = stage.resources().iter().map(line).collect();
    lines.sort();
    lines
}

fn listed(counts: Counts) -> [u32; 6] {
    let Counts { samplers, storage_textures, storage_buffers, uniform_buffers, .. } = counts;
    let written = [counts.readwrite_storage_textures, counts.readwrite_storage_buffers];
    [samplers, storage_textures, storage_buffers, written[0], written[1], uniform_buffers]
}

#[test]
fn sdl3_gives_each_stage_its_own_sets() {
    let shared = "#version 450\nlayout(binding = 4) uniform Camera { float zoom; };";
    let vertex =
        format!("{shared} in vec4 position_in; out float v; void main() {{ gl_Position = position_in; v = zoom; }}");
    let fragment = format!(
        "{shared} in float v; out vec4 color; uniform float gain;
        layout(binding = 0) readonly buffer Table {{ float entry; }};
        layout(binding = 7) uniform sampler2D late; layout(binding = 6) uniform sampler2D early;
        void main() {{
            color = vec4(v + zoom, gain, entry, 0) / 255.0;
            color.a = texture(early, vec2(0)).r - texture(late, vec2(0)).r;
        }}"
    );
    let job = with(Preset::Sdl3, Job::pair(&vertex, &fragment)).texture("early", texel(9)).texture("late", texel(4));
    let job = job.buffer("Camera", [1f32]).buffer("Table", [4f32]).uniform("gain", [3]);
    job.expect_color(&[Spirv, Msl], [2, 3, 4, 5]);

    let program = job.translate(Spirv).unwrap();
    let [vertex, fragment] = [Stage::Vertex, Stage::Fragment].map(|which| stage(&program, which));
    assert_eq!(numbers(vertex), ["Camera 1.0 0"]);
    assert_eq!(numbers(fragment), ["Camera 3.0 0", "DefaultBlock 3.1 1", "Table 2.2 2", "early 2.0 0", "late 2.1 1"]);
    assert_eq!([vertex, fragment].map(counts).map(listed), [[0, 0, 0, 0, 0, 1], [2, 0, 1, 0, 0, 2]]);
}

#[test]
fn sdl3_parts_what_a_compute_shader_reads_from_what_it_writes() {
    let job = Job::compute(
        "#version 450
        layout(local_size_x = 1) in;
        buffer Out { float v; }; layout(r32f) uniform image2D image; readonly buffer In { float w; };
        uniform texture2D plain; uniform sampler2D both; uniform Settings { float s; };
        void main() { v = w + s; }",
    );
    let job = with(Preset::Sdl3, job).buffer("In", [1f32]).buffer("Settings", [2f32]);
    job.expect_values(&[Spirv, Msl], &[3f32]);
    let program = job.translate(Spirv).unwrap();
    let compute = stage(&program, Stage::Compute);
    assert_eq!(
        numbers(compute),
        ["In 0.2 1", "Out 1.1 2", "Settings 2.0 0", "both 0.0 0", "image 1.0 2", "plain 0.1 1"]
    );
    assert_eq!(listed(counts(compute)), [1; 6]);
}

#[test]
fn miniquad_has_its_own_slots_and_entry_names() {
    let job = Job::fragment(
        "#version 450
        layout(binding = 5) uniform sampler2D late; layout(binding = 2) uniform sampler2D early;
        uniform vec2 gain; out vec4 color;
        void main() { color = vec4(gain / 255.0, texture(early, gain).r, texture(late, gain).r); }",
    );
    let job = with(Preset::Miniquad, job).texture("early", texel(3)).texture("late", texel(4)).uniform("gain", [1, 2]);
    job.expect_color(&[Essl100, Msl], [1, 2, 3, 4]);
    let program = job.translate(Msl).unwrap();
    let slot = |name| program.reflection().resource(name).unwrap().metal_slot();
    assert_eq!(["early", "late", "DefaultBlock"].map(slot), [Some(0), Some(1), Some(0)]);
    let entries = [Stage::Vertex, Stage::Fragment].map(|which| stage(&program, which).metal_entry());
    assert_eq!(entries, [Some("vertexShader"), Some("fragmentShader")]);
}

#[test]
fn what_the_runtime_cannot_bind_is_refused() {
    let cases = [
        (Preset::Sdl3, "layout(push_constant) uniform P { float p; };", "SDL3 cannot bind `P`"),
        (Preset::Sdl3, "buffer B { float b; };", "SDL3 cannot bind `B`"),
        (Preset::Sdl3, "uniform sampler2D s[2];", "SDL3 cannot bind `s`"),
        (Preset::Miniquad, "uniform U { float u; };", "miniquad cannot bind `U`"),
        (Preset::Miniquad, "uniform float a[2];", "miniquad cannot set a uniform of the type `float[2]`"),
    ];
    for (preset, declaration, expected) in cases {
        let job = with(preset, Job::fragment(&format!("#version 450\n{declaration}\nvoid main() {{}}")));
        let errors = job.translate(Msl).unwrap_err();
        assert_eq!(errors.iter().map(|error| error.message()).collect::<Vec<_>>(), [expected]);
    }
}

/// A shader with `lines` from line 2 on.
fn shader(preset: Preset, stage: &str, lines: &str) -> Job {
    let size = if stage == "comp" { "layout(local_size_x = 1) in;" } else { "" };
    let main = if lines.contains("main()") { "" } else { "void main() {}" };
    let text = format!("#version 460\n{lines}\n{size} {main}");
    with(preset, if stage == "comp" { Job::compute(&text) } else { Job::draw(&[(stage, &text)]) })
}

/// Asserts that the only error is on `line` and holds `words`.
#[track_caller]
fn refused(job: &Job, target: Target, line: usize, words: &str) {
    let Err(found) = job.translate(target) else { panic!("no error has {words:?}") };
    let errors: Vec<_> = found.iter().filter(|error| error.code() == "unsupported").collect();
    assert!(errors.len() == 1 && errors[0].render().contains(words), "{found:?}");
    assert_eq!(errors[0].place().unwrap().line(), line, "{found:?}");
}

#[test]
fn sdl3_has_limits_for_each_stage() {
    let cases = [
        ("frag", "uniform sampler2D s#;", 16, "16 samplers"),
        ("vert", "uniform U# { float u#; };", 4, "4 uniform buffers"),
        ("frag", "uniform texture2D t#;", 8, "8 read-only storage textures"),
        ("vert", "readonly buffer B# { float b#; };", 8, "8 read-only storage buffers"),
        ("comp", "layout(r32f) uniform image2D i#;", 8, "8 read-write storage textures"),
        ("comp", "buffer B# { float b#; };", 8, "8 read-write storage buffers"),
        ("vert", "layout(location = #) in vec4 a#;", 16, "16 vertex attributes"),
        ("frag", "layout(location = #) out vec4 c#;", 8, "8 colour targets"),
    ];
    for (stage, declaration, most, words) in cases {
        let lines =
            |count| String::from_iter((0..count).map(|at: usize| declaration.replace('#', &at.to_string()) + "\n"));
        for target in [Spirv, Msl] {
            shader(Preset::Sdl3, stage, &lines(most)).translate(target).unwrap();
            refused(&shader(Preset::Sdl3, stage, &lines(most + 1)), target, most + 2, words);
        }
    }
    let blocks = "uniform A { float a; }; uniform B { float b; }; uniform C { float c; }; uniform D { float d; };";
    refused(&shader(Preset::Sdl3, "frag", &format!("uniform float loose;\n{blocks}")), Spirv, 2, "4 uniform buffers");
}

#[test]
fn sdl3_binds_only_the_start_of_a_uniform_buffer() {
    for declaration in ["uniform Bones { vec4 rows[#]; };", "uniform vec4 rows[#];"] {
        let job = |length: u32| shader(Preset::Sdl3, "vert", &declaration.replace('#', &length.to_string()));
        job(256).translate(Spirv).unwrap();
        refused(&job(257), Spirv, 2, "binds only 4096");
        job(257).translate(Msl).unwrap();
        refused(&job(2049), Msl, 2, "binds only 32768");
    }
}

#[test]
fn sdl3_refuses_the_layouts_and_shapes_that_it_lacks() {
    let scalar =
        |block| shader(Preset::Sdl3, "comp", &format!("#extension GL_EXT_scalar_block_layout : require\n{block}"));
    for block in ["layout(scalar) buffer B { vec3 v[2]; };", "layout(std430) uniform U { float f[2]; };"] {
        refused(&scalar(block), Spirv, 3, "needs a Vulkan feature");
        scalar(block)
            .options(Options::new().preset(Preset::Sdl3).vulkan(VulkanVersion::V1_2))
            .translate(Spirv)
            .unwrap();
    }
    scalar("layout(scalar) buffer B { vec3 v; float f[2]; };").translate(Spirv).unwrap();
    refused(&shader(Preset::Sdl3, "frag", "uniform sampler1D s;"), Spirv, 2, "no 1D");
    refused(&shader(Preset::Sdl3, "frag", "uniform sampler2DMS s;"), Msl, 2, "multisampled");
    refused(&shader(Preset::Sdl3, "frag", "layout(location = 0, index = 1) out vec4 c;"), Spirv, 2, "dual-source");
}

#[test]
fn sdl3_counts_instances_without_draw_parameters() {
    let vertex = "#version 330
        in vec4 position_in; flat out int instance;
        void main() { gl_Position = position_in; instance = gl_InstanceID; }";
    let fragment =
        "#version 330\nflat in int instance; out vec4 color; void main() { color = vec4(instance) / 255.0; }";
    let job = with(Preset::Sdl3, Job::pair(vertex, fragment)).with(|draw| draw.instances = 3);
    job.expect_color(&[Spirv, Msl], [2; 4]);
    let program = job.translate(Spirv).unwrap();
    let vertex = stage(&program, Stage::Vertex);
    assert!(vertex.capabilities().iter().map(|own| own.name()).eq(["Shader"]), "{:?}", vertex.capabilities());
    assert_eq!((vertex.vulkan_version(), counts(vertex)), (Some(VulkanVersion::V1_0), Counts::default()));
}

#[test]
fn miniquad_refuses_for_metal_what_only_its_opengl_has() {
    let cases = [
        (
            "vert",
            "uniform sampler2D s;\nvoid main() { gl_Position = textureLod(s, vec2(0), 0.0); }",
            "only to the fragment",
        ),
        ("frag", "uniform samplerCube s; out vec4 c;\nvoid main() { c = texture(s, vec3(1)); }", "cube map"),
        ("vert", "in mat4 m;\nvoid main() { gl_Position = m[3]; }", "only one location"),
        ("vert", "layout(location = 1) in vec4 p;\nvoid main() { gl_Position = p; }", "no attribute has location 0"),
        ("frag", "layout(location = 1) out vec4 c;\nvoid main() { c = vec4(1); }", "one colour target"),
    ];
    for (stage, lines, words) in cases {
        let job = shader(Preset::Miniquad, stage, lines);
        refused(&job, Msl, 2, words);
        job.translate(Target::Glsl330).unwrap();
    }
    // A header that both stages include may declare the fragment shader's textures.
    shader(Preset::Miniquad, "vert", "uniform sampler2D unused;").translate(Msl).unwrap();

    let job = shader(Preset::Miniquad, "frag", "out vec4 c;\nvoid main() { c = gl_FragCoord; }");
    let job = job.options(Options::new().preset(Preset::Miniquad).clip_space(ClipSpace::Vulkan));
    refused(&job, Essl100, 3, "the target's height");
}

#[test]
fn sdl3_gets_only_what_its_default_device_has() {
    let cases = [
        ("vert", "\nvoid main() { gl_Position = vec4(gl_BaseInstance); }", "`DrawParameters`"),
        ("vert", "in float f;\nvoid main() { gl_Position = vec4(double(f) * 0.1lf); }", "`Float64`"),
        ("frag", "out vec4 c;\nvoid main() { c = vec4(gl_PrimitiveID); }", "`Geometry`"),
        (
            "comp",
            "#extension GL_KHR_shader_subgroup_basic : require\nvoid main() { subgroupBarrier(); subgroupElect(); }",
            "`GroupNonUniform`",
        ),
        (
            "frag",
            "#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"a\"); }",
            "non_semantic_info",
        ),
    ];
    for (stage, lines, words) in cases {
        let job = shader(Preset::Sdl3, stage, lines);
        refused(&job, Spirv, 3, words);
        job.options(Options::new().preset(Preset::Sdl3).vulkan(VulkanVersion::V1_1)).translate(Spirv).unwrap();
    }
    let enabled = "uniform samplerCubeArray s; sample in vec4 v; out vec4 c;
        void main() { c = texture(s, v) + dFdxFine(v) + gl_ClipDistance[0] + textureSize(s, 0).x; }";
    shader(Preset::Sdl3, "frag", enabled).translate(Spirv).unwrap();
}
