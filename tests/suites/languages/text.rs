//! What is read back reads as its source did.

use shadebake_tests::trip::{Route, through};
use shadebake_tests::{GlslVersion, Job, Stage, Target};

use crate::{by_glslang, wgsl};

const BLUR: &str = "#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    float weight(float spread) { return 1.0 / (1.0 + spread * spread); }
    void main() {
        vec3 sum = vec3(0.0);
        for (int i = 0; i < 5; i++) {
            if (uv.x > 2.0 && uv.y > float(i)) break;
            sum += uv.xyx * weight(float(i));
        }
        color = vec4(sum, 1.0);
    }";

#[track_caller]
fn assert_has(job: &Job, parts: &[&str]) {
    let program = job.translate(Target::Essl300).unwrap();
    let text = program.shader(Stage::Fragment).unwrap().glsl(GlslVersion::Essl300).unwrap().replace("highp ", "");
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn names_expressions_and_loops_come_back_from_spirv() {
    let job = Job { sources: vec![by_glslang(Stage::Fragment, BLUR)], ..Job::draw(&[]) };
    let parts =
        ["float weight(float spread)", "for (int i = 0; i < 5; i++) {", ".x > 2.0 && ", "sum += ", "vec4(sum, 1.0)"];
    assert_has(&job, &parts);
}

#[test]
fn an_optimised_loop_is_one_that_webgl_1_takes() {
    let job = through(&Route::Spirv(None), &[Job::fragment(BLUR)]).remove(0).unwrap();
    assert_has(&job, &["for (int t_", " < 5; t_", "++) {"]);
}

#[test]
fn names_expressions_and_loops_come_back_from_wgsl() {
    let job = wgsl(
        "@fragment fn shade(@location(0) uv: vec2f) -> @location(0) vec4f {
            var sum = vec3f();
            for (var i = 0; i < 5; i++) { let spread = f32(i) * uv.x; sum += vec3f(spread, spread * spread, 1); }
            while sum.x > 1 && sum.y > 1 { sum *= 0.5; }
            return vec4f(sum, 1);
        }",
    );
    assert_has(
        &job,
        &["for (int i = 0; i < 5; i++) {", "float spread = float(i) * ", "while (sum.x > 1.0 && sum.y > 1.0) {"],
    );
}
