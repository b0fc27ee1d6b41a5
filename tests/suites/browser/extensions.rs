//! The extensions that the output asks for are those that WebGL has.

use shadebake_tests::{Dialect, GlslVersion, Job, Options, Outcome, Stage, Target};
use shadebake_translator::Limits;

use crate::{WEBGL1, WEBGL2};

fn clipping() -> Job {
    let vertex = "#version 300 es
        #extension GL_ANGLE_clip_cull_distance : require
        in vec4 position_in; void main() { gl_Position = position_in; gl_ClipDistance[0] = position_in.x; }";
    let fragment = "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }";
    Job::pair(vertex, fragment).with(|draw| draw.clip_distances = 1)
}

fn reds(outcome: &Outcome) -> Vec<f64> {
    outcome.picture().iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn one_text_clips_in_webgl_and_in_opengl_es() {
    clipping().expect(&[WEBGL2, Target::Essl300.into()], reds, vec![0.0, 255.0, 0.0, 255.0]);
}

#[test]
fn for_webgl_an_extension_has_only_its_name_there() {
    for options in [Options::new().dialect(Dialect::Webgl), Options::new().limits(Limits::Webgl2)] {
        let job = clipping().options(options);
        job.expect(&[WEBGL2], reds, vec![0.0, 255.0, 0.0, 255.0]);
        let program = job.translate(Target::Essl300).unwrap();
        let vertex = program.shader(Stage::Vertex).unwrap();
        assert!(!vertex.glsl(GlslVersion::Essl300).unwrap().contains("GL_EXT"));
        let names = vertex.reflection().capabilities().iter().map(|own| (own.name(), own.webgl_extension()));
        assert_eq!(Vec::from_iter(names), [("GL_ANGLE_clip_cull_distance", Some("WEBGL_clip_cull_distance"))]);
    }
}

#[test]
fn the_reflection_names_what_webgl_1_must_turn_on() {
    let text = "#version 330
        in vec2 uv; layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
        void main() { first = vec4(1); second = vec4(dFdx(uv.x) * 0.4); gl_FragDepth = 0.5; }";
    let job = Job::fragment(text).targets(&[shadebake_tests::Format::Rgba8; 2]);
    job.expect(&[WEBGL1], |outcome| outcome.targets[1].texel(0, 0), vec![51.0; 4]);
}

#[test]
fn one_colour_reaches_every_draw_buffer() {
    let text = "#extension GL_EXT_draw_buffers : require\nvoid main() { gl_FragColor = vec4(0.2); }";
    let job = Job::fragment(text).targets(&[shadebake_tests::Format::Rgba8; 2]);
    job.expect(&[WEBGL1, WEBGL2], |outcome| outcome.targets[1].texel(0, 0), vec![51.0; 4]);
}

#[test]
fn cascades_of_shadows_are_read_with_offsets_and_gradients() {
    use shadebake_tests::{Format, Sampler, Shape, Texture};
    let text = "#version 450
        layout(binding = 0) uniform sampler2DArrayShadow cascades; layout(location = 0) out vec4 color;
        void main() {
            vec4 at = vec4(0.25, 0.5, 1, 0.5);
            color = vec4(textureOffset(cascades, at, ivec2(1, 0)), textureGrad(cascades, at, vec2(0), vec2(0)), 0, 0);
        }";
    let depths =
        Texture::new(Shape::D2Array, Format::Depth, [2, 1, 2], [1.0, 0.0, 0.25, 0.75]).sampler(Sampler::SHADOW);
    Job::fragment(text).texture("cascades", depths).expect_color(&[WEBGL2], [255, 0, 0, 0]);
}
