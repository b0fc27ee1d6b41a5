//! The text reads like the source.

use shadebake_tests::{Job, Target};

use crate::{expect_written, kernel, text};

#[test]
fn it_keeps_the_names_and_the_shape_of_the_code() {
    let job = Job::draw(&[(
        "frag",
        "#version 450
        layout(binding = 0) uniform Blur { vec2 stride; int taps; } blur;
        layout(binding = 1) uniform sampler2D scene;
        layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
        const float FADE = 0.5;
        void add(inout vec3 sum, float weight) { weight *= FADE; sum += weight; }
        void main() {
            vec3 sum = vec3(0);
            for (int i = 0; i < blur.taps; i++) { float weight = texture(scene, uv + blur.stride * i).a; add(sum, weight); }
            color.rgb = sum;
        }",
    )]);
    let expected = "diagnostic(off, derivative_uniformity);

struct Outputs {
    @location(0) color: vec4f,
}

struct Blur {
    stride: vec2f,
    taps: i32,
}

@group(0) @binding(0) var<uniform> blur: Blur;
const FADE: f32 = 0.5;
var<private> color: vec4f;
@group(0) @binding(1) var scene: texture_2d<f32>;
@group(0) @binding(501) var scene_sampler: sampler;
";
    let code = "
fn add(sum: ptr<function, vec3f>, weight_in: f32) {
    var weight = weight_in;
    weight *= FADE;
    *sum += weight;
}

@fragment
fn main(@location(0) uv: vec2f) -> Outputs {
    var sum = vec3f(0.0);
    for (var i = 0; i < blur.taps; i++) {
        let weight = textureSample(scene, scene_sampler, uv + blur.stride * f32(i)).w;
        add(&sum, weight);
    }
    color = vec4f(sum, color.w);
    return Outputs(color);
}
";
    let found = text(&job, Target::Wgsl);
    let mut declarations = expected.lines();
    assert!(found.ends_with(code) && declarations.all(|line| found.contains(line)), "{found}");
}

#[test]
fn words_of_wgsl_are_renamed() {
    let declarations =
        "struct array { float let, select, _; }; uniform int read; float f32(float fn) { return fn + 1; }
        layout(r32f) readonly uniform image2D r32float;";
    let body =
        "array var = array(1, 2, 3); float select = read > 0 ? 4.0 : 5.0, vec2f = f32(var.let), exchange = var._;
        v[0] = select; v[1] = vec2(vec2f, read).x + var.select; v[2] = exchange;";
    expect_written(&kernel(declarations, body), &[5.0, 4.0, 3.0]);
}
