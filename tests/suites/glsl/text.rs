//! How the output reads, and that it means what the source does.

use shadebake_tests::Target::*;
use shadebake_tests::{Format, Job};

use crate::{SPREAD, conditions, hold, texts};

#[test]
fn a_shader_in_its_own_version_reads_as_it_was_written() {
    let text = "\
#version 100

precision mediump float;

struct Light {
    vec3 direction;
    lowp vec3 color;
};

uniform Light lights[2];
uniform lowp sampler2D albedo;

varying highp vec2 uv;
varying vec3 normal;

const float AMBIENT = 0.1;

vec3 shade(Light light, vec3 n) {
    return light.color * (max(dot(n, -light.direction), 0.0) + AMBIENT);
}

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 2; i++) {
        sum += shade(lights[i], normalize(normal));
    }
    if (sum.x > 1.0 && !gl_FrontFacing) {
        discard;
    } else if (sum.y < 0.0) {
        sum.y = sum.x - (sum.z - 1.0) * 0.5;
    }
    gl_FragColor = texture2D(albedo, uv) * vec4(sum, 1.0);
}
";
    assert_eq!(texts(&Job::draw(&[("frag", text)]), Essl100), [text]);
}

#[test]
fn parentheses_keep_the_meaning() {
    let job = conditions(
        "300 es",
        "",
        "int a = 7 * one, b = 3 * one, c = 2 * one; bool yes = one == 1;",
        &[
            "a - (b - c) == 6 && a / (b * c) == 1 && a * (b / c) == 7 && (a + b) * c == 20",
            "-(-a) == 7 && a - -1 == 8 && -(a - b) == -4",
            "((yes ? a : b) == 7 ? b : c) == 3 && !(yes && a < b) && (yes || !yes) != (a < b)",
            "(ivec2(a, b) + c).y == 5 && (-ivec2(a, b))[1] == -3",
        ],
    );
    hold(&job, &[Essl100, Glsl450]);
}

#[test]
fn constants_keep_their_bits() {
    let bits =
        [0x3dcc_cccd_u32, 0x7f7f_ffff, 0x0080_0000, 0x15ae_43fd, 0x8000_0000, 0x4b80_0001, 0xff80_0000, 0x3f80_0001];
    for four in bits.chunks(4) {
        let floats: Vec<String> = four.iter().map(|bits| format!("uintBitsToFloat({bits}u)")).collect();
        let job = Job::fragment(&format!(
            "#version 330
            const vec4 values[2] = vec4[](vec4({}), vec4(0));
            uniform int zero;
            out uvec4 bits;
            void main() {{ bits = floatBitsToUint(values[zero]); }}",
            floats.join(", ")
        ));
        job.targets(&[Format::Rgba32ui]).expect_color(&[Essl300, Glsl330], [four[0], four[1], four[2], four[3]]);
    }
    let tries = [
        "(-2147483647 - 1) / (2 * one) == -1073741824",
        "1e30 * 1e30 > 3e38 * unit",
        "mat2(2) * vec2(unit) == vec2(2)",
    ];
    hold(&conditions("330", "", "", &tries), SPREAD);
}

#[test]
fn precision_is_kept_on_es() {
    let job = Job::fragment(
        "#version 300 es
        precision mediump float;
        const highp float BIG = 1e6;
        uniform float small;
        out vec4 color;
        void main() { highp float wide = small * (BIG + BIG); float level = wide / 1e7; color = vec4(level); }",
    );
    let job = job.uniform("small", [2]);
    job.expect_color(&[Essl100, Essl300], [102; 4]);
    let text = &texts(&job, Essl100)[1];
    assert!(text.contains("precision mediump float;") && text.contains("uniform float small;"), "{text}");
}

#[test]
fn an_es_2_fragment_shader_gains_no_highp() {
    let job = Job::fragment(
        "#version 300 es
        precision mediump float;
        uniform float level;
        out vec4 color;
        void main() { color = vec4(trunc(level) * 0.2); }",
    );
    job.clone().uniform("level", [2.5]).expect_color(&[Essl100], [102; 4]);
    assert!(!texts(&job, Essl100)[1].contains("highp"));
}

#[test]
fn desktop_source_has_full_precision_on_es() {
    let tries = ["unpackHalf2x16(0x7bffu * uint(one)).x * 4.0 == 262016.0", "findMSB(one << 20) * 100000 == 2000000"];
    hold(&conditions("450", "", "", &tries), &[Essl300, Essl310]);
}

#[test]
fn vulkan_source_reads_well_in_old_versions() {
    let source = "#version 450
        layout(location = 2) in vec2 uv;
        layout(location = 0) out vec4 color;
        layout(push_constant) uniform Push { int level; } push;
        void main() { color = vec4(uv, push.level, 1); }";
    let output = "\
#version 120

varying vec2 varying_2; // uv

struct Push {
    int level;
};

uniform Push push;

void main() {
    gl_FragData[0] = vec4(varying_2, push.level, 1.0);
}
";
    assert_eq!(texts(&Job::draw(&[("frag", source)]), Glsl120), [output]);
}

#[test]
fn loops_keep_to_appendix_a() {
    let job = conditions(
        "300 es",
        "const int N = 4;\nfloat total = 0.0;\nfloat add(float x) { total += x; return total; }",
        "float seen[N];
        for (int i = N - 1; i >= 0; i -= 1) seen[(i + 1) % N] = add(unit);
        for (float x = 0.0; x < 1.0; x += 0.25) switch (one) { case 1: if (x > 0.6) continue; add(x); }",
        &["seen[0] == 1.0 && seen[1] == 4.0 && total == 4.75"],
    );
    hold(&job, &[Essl100]);
    let text = &texts(&job, Essl100)[1];
    let loops: Vec<&str> =
        text.lines().map(str::trim).filter(|line| line.starts_with("for") || line.starts_with("while")).collect();
    let headers = ["int i = 3; i >= 0; i--", "float x = 0.0; x < 1.0; x += 0.25"];
    assert_eq!(loops, headers.map(|header| format!("for ({header}) {{")));
    assert!(text.contains("seen[i + 1 - (i + 1) / N * N]"), "{text}");
}
