//! `preset = sdl3` gives the registers of the root signatures in SDL_gpu_d3d12.c.

use shadebake_tests::ShaderModel::{Hlsl51, Hlsl60};
use shadebake_tests::{Job, Options, Preset, Target};

use crate::{error, kernel, registers, texel};

const TARGETS: &[Target] = &[Target::Hlsl51, Target::Hlsl60];

fn for_sdl3(job: Job) -> Job {
    job.options(Options::new().preset(Preset::Sdl3))
}

#[test]
fn each_stage_has_a_space_for_what_it_reads_and_one_for_uniforms() {
    let shared = "#version 450
        layout(binding = 0) readonly buffer Table { float entry; }; layout(binding = 4) uniform Camera { float zoom; };";
    let vertex = format!("{shared} in vec4 position_in; void main() {{ gl_Position = position_in * zoom * entry; }}");
    let fragment = format!(
        "#version 450\n#extension GL_EXT_samplerless_texture_functions : require{}
        out vec4 color; uniform float gain; layout(binding = 1) uniform texture2D plain;
        layout(binding = 7) uniform sampler2D late; layout(binding = 6) uniform sampler2D early;
        void main() {{
            float sampled = texture(early, vec2(0)).r - texture(late, vec2(0)).r;
            color = vec4(zoom + entry, gain, texelFetch(plain, ivec2(0), 0).x, sampled) / 255.0;
        }}",
        &shared[12..]
    );
    let job =
        for_sdl3(Job::pair(&vertex, &fragment)).buffer("Camera", [1f32]).buffer("Table", [2f32]).uniform("gain", [4]);
    let job = job.texture("plain", texel(5.0)).texture("early", texel(9.0)).texture("late", texel(3.0));
    let expected = "Table t0.0, Table t3.2, Camera b0.1, Camera b0.3, plain t2.2, late t1.2 s1.2, early t0.2 s0.2, \
                    DefaultBlock b1.3";
    for model in [Hlsl51, Hlsl60] {
        assert_eq!(registers(&job, model).join(", "), expected);
    }
    job.expect_color(TARGETS, [3, 4, 5, 6]);
}

#[test]
fn a_compute_shader_has_a_space_for_what_it_writes() {
    let declarations = "buffer Out { float v; }; layout(r32f) uniform image2D image; readonly buffer In { float w; };
        uniform texture2D plain; uniform sampler2D both; uniform Settings { float s; };";
    let job = for_sdl3(kernel(declarations, "v = w + s + float(gl_NumWorkGroups.y);")).groups([1, 1, 1]);
    let expected = "Out u1.1, image u0.1, In t2.0, plain t1.0, both t0.0 s0.0, Settings b0.2, DefaultBlock b1.2";
    assert_eq!(registers(&job, Hlsl60).join(", "), expected);
    job.buffer("In", [2f32]).buffer("Settings", [4f32]).expect_values(TARGETS, &[7f32]);
}

#[test]
fn draws_start_at_0_so_the_host_supplies_no_base() {
    let job = for_sdl3(Job::pair(
        "#version 450
        layout(location = 0) flat out int instance;
        void main() {
            gl_Position = vec4(ivec2(gl_VertexIndex == 0, gl_VertexIndex == 1) * 4 - 1, 0, 1);
            instance = gl_InstanceIndex;
        }",
        "#version 450
        layout(location = 0) flat in int instance; layout(location = 0) out vec4 color;
        void main() { color = vec4(instance) / 255.0; }",
    ));
    assert!(registers(&job, Hlsl60).is_empty());
    job.with(|draw| (draw.vertices, draw.instances) = (3, 3)).expect_color(TARGETS, [2; 4]);
}

#[test]
fn model_5_0_is_refused() {
    let message = "SDL3 binds by register space, which `hlsl50` lacks";
    assert_eq!(error(&for_sdl3(kernel("", "")), Target::Hlsl50), ("invalid_option".into(), message.into(), 0));
}
