//! Names that a version reserves, and names that lowering brings together.

use shadebake_tests::Target::*;
use shadebake_tests::{Format, GlslVersion, Job, Shape, Texture};

use crate::{SPREAD, conditions, draws, hold};

#[test]
fn reserved_names_change_alike_in_every_stage() {
    let shared = "precision highp float;
        struct layout { float uint; float patch; };
        uniform layout smooth;
        varying float sample, buffer;";
    let vertex = format!(
        "{shared} attribute vec4 position_in; attribute float centroid;
        void main() {{ gl_Position = position_in; sample = centroid; buffer = smooth.uint; }}"
    );
    let fragment = format!(
        "{shared} uniform sampler2D texture;
        float round(float case) {{ return case * 2.0; }}
        void main() {{ gl_FragColor = vec4(sample, buffer, round(smooth.patch), texture2D(texture, vec2(0)).x); }}"
    );
    let job = Job::pair(&vertex, &fragment).attribute("centroid", [0.2]);
    let job = job.uniform("smooth.uint", [0.4]).uniform("smooth.patch", [0.3]);
    let job = job.texture("texture", Texture::new(Shape::D2, Format::Rgba8, [1, 1, 1], [9, 0, 0, 0]));
    draws(&job, SPREAD, [51, 102, 153, 9]);

    let name = |version: GlslVersion| {
        let program = job.translate(version.target()).expect("a valid program");
        let resources = program.reflection().resources();
        resources.iter().find(|resource| resource.name() == "texture").map(|found| found.glsl_name(version).to_owned())
    };
    assert_eq!(name(GlslVersion::Essl100).as_deref(), Some("texture"));
    assert_eq!(name(GlslVersion::Essl300).as_deref(), Some("texture_"));
}

#[test]
fn a_new_name_hides_nothing() {
    let job = conditions(
        "330",
        "float emulated_trunc = 5.0, t_1 = 2.0, GL_ES_ = 3.0;
        float twice(float x) { return 2.0 * x; }
        int twice(int x) { return 3 * x; }
        float inner() { struct S { float a; }; return S(unit).a; }
        float outer() { struct S { int b; }; float floor = 2.0; return float(S(one).b) + floor; }",
        "float texture2D = 1.0, step = step(0.0, unit);",
        &[
            "trunc(emulated_trunc + 0.5) == 5.0 && t_1++ + t_1 == 5.0 && GL_ES_ == 3.0",
            "twice(unit) == 2.0 && twice(one) == 3 && inner() + outer() == 4.0",
            "texture2D == step",
        ],
    );
    hold(&job, &[Essl100, Essl300, Glsl330]);
}

#[test]
fn uniforms_of_structs_without_names_link() {
    let declaration = "uniform struct { float w; struct { float gain; } inner; } state;";
    let vertex = format!(
        "#version 110\n{declaration} attribute vec4 position_in; void main() {{ gl_Position = position_in * state.w; }}"
    );
    let fragment = format!("#version 110\n{declaration} void main() {{ gl_FragColor = vec4(state.inner.gain); }}");
    let job = Job::pair(&vertex, &fragment);
    draws(&job.uniform("state.w", [1]).uniform("state.inner.gain", [0.2]), &[Essl100, Essl300, Glsl450], [51; 4]);
}

#[test]
fn words_that_compilers_reserve_outside_their_versions_are_renamed() {
    let words = ["dmat2", "image2DShadow", "imageCubeArray", "samplerExternalOES", "nonprivate", "devicecoherent"];
    let locals = words.map(|word| format!("float {word} = step; sum += {word};")).concat();
    let shader = format!(
        "precision highp float; uniform float step;
        void main() {{ float sum = 0.0; {locals} gl_FragColor = vec4(sum); }}"
    );
    draws(&Job::fragment(&shader).uniform("step", [0.1]), SPREAD, [153; 4]);
}
