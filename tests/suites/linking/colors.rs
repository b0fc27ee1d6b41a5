//! `gl_FragColor` among the other outputs.

use shadebake_tests::{ALL, Format, Job, Options, Outcome, Target};
use shadebake_translator::Limit;

const NOT_GLSL: &[Target] = &[Target::Spirv, Target::Msl, Target::Hlsl50, Target::Hlsl60];

#[test]
fn it_reaches_every_draw_buffer() {
    let main = "void main() { gl_FragColor = vec4(0.2); if (gl_FragCoord.x > 0.0) return; gl_FragColor = vec4(0.0); }";
    for head in ["#version 120", "#version 100\n#extension GL_EXT_draw_buffers : require\nprecision mediump float;"] {
        let corners =
            |outcome: &Outcome| outcome.targets.iter().map(|target| target.texel(0, 0)[0]).collect::<Vec<_>>();
        Job::fragment(&format!("{head}\n{main}")).targets(&[Format::Rgba8; 4]).expect(NOT_GLSL, corners, vec![51.0; 4]);
    }
}

#[test]
fn it_stays_within_the_draw_buffers_that_there_are() {
    let has_copies = |version: &str, options: Options| {
        let job = Job::fragment(&format!("#version {version}\nvoid main() {{ gl_FragColor = vec4(1.0); }}"));
        job.options(options).listing(Target::Msl).contains("color(1)")
    };
    assert!(has_copies("120", Options::new().max([(Limit::DrawBuffers, 2)])));
    assert!(!has_copies("120", Options::new().max([(Limit::DrawBuffers, 1)])));
    assert!(!has_copies("100", Options::new()));
}

#[test]
fn outputs_that_are_not_written_make_room() {
    let shaders = [
        "out vec4 spare; void main() { gl_FragColor = vec4(0.4); }",
        "out vec2 spare; void main() { gl_FragData[0] = gl_FragCoord.x < 0.0 ? spare.xyxy : vec4(0.4); }",
        "out vec4 color; void main() { color = gl_FragCoord.x < 0.0 ? gl_FragColor : vec4(0.4); }",
    ];
    for text in shaders {
        Job::fragment(&format!("#version 130\n{text}")).expect_color(ALL, [102; 4]);
    }
}
