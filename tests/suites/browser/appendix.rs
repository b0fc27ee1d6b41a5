//! `essl100` keeps to the loops and the indices that WebGL 1 takes.

use shadebake_tests::{Dialect, Format, Job, Options, Shape, Target, Texture};
use shadebake_translator::Limits;

use crate::{ESSL100, computing, errors};

const TABLE: &str = "uniform int table[4]; const int order[4] = int[](2, 0, 3, 1);
    layout(constant_id = 0) const int COUNT = 3; void set(out int to, int from) { to = from; }";

/// Code that keeps to the appendix, and its result.
const INSIDE: &[(&str, [u8; 4])] = &[
    ("for (int i = 0; i < 4; i++) result[i] = table[min(i + 1, 3)];", [20, 30, 40, 40]),
    ("for (int i = 0; i < 4; i++) result[i] = table[clamp(abs(i - 2), 1, max(i, 2))];", [30, 20, 20, 20]),
    (
        "for (int i = 0; i < 4; i++) result[(2 * i + i + 1) % 4] = table[sign(i) + int(trunc(float(i) / 2.0))];",
        [20, 10, 30, 30],
    ),
    ("for (int i = 0; i < 4; i++) result[order[i]] = table[order[order[i]]];", [30, 10, 40, 20]),
    ("for (int i = 0; i < min(COUNT, 4); i++) result[i] = table[i % COUNT];", [10, 20, 30, 0]),
    ("for (uint i = 0u; i < 2u; i++) result[2u * i + 1u] = table[i];", [0, 10, 0, 20]),
    (
        "for (int i = 0; i < 4; i++) switch (i) { case 0: continue; case 1: result.x++; default: result[i] += i; }",
        [1, 1, 2, 3],
    ),
    ("int a[4]; for (int i = 0; i < 4; i++) set(a[3 - i], i); result = ivec4(a[0], a[1], a[2], a[3]);", [3, 2, 1, 0]),
    (
        "int a[2][3]; for (int y = 0; y < 2; y++) for (int x = 0; x < 3; x++) a[y][x] = 10 * y + x; result.xy = ivec2(a[1][2], a[0][1]);",
        [12, 1, 0, 0],
    ),
];

/// Code that leaves it, its result, and a part of the error under WebGL's limits.
const OUTSIDE: &[(&str, [u8; 4], &str)] = &[
    ("while (result.x < two) { result.x++; result.y += 3; }", [2, 6, 0, 0], "must be a `for`"),
    ("do { if (++result.x == 2) continue; result.y++; } while (result.x < two);", [2, 1, 0, 0], "must be a `for`"),
    ("for (int i = 0; i < 2 * two; i++) { if (i == 1) continue; result.x += i; }", [5, 0, 0, 0], "compare its index"),
    ("for (int i = 1; i < 9; i *= 2) for (int j = 0; j < 2; j++) result[j] += i;", [15, 15, 0, 0], "must step"),
    ("for (int i = 0; i < 6; i++) { result.x += i; set(i, i + 1); }", [6, 0, 0, 0], "cannot write its index"),
    ("result.x = table[two];", [30, 0, 0, 0], "this index"),
    ("result[two] = 7;", [0, 0, 7, 0], "this index"),
    ("result = ivec4(1, 5, 0, 0); result[result[0]] += 1;", [1, 6, 0, 0], "this index"),
    ("mat3 m = mat3(1); m[two].xy = vec2(4, 5); result.xyz = ivec3(m[2]);", [4, 5, 1, 0], "this index"),
];

fn with_table(code: &str) -> Job {
    computing(&TABLE.replace('\n', ""), code).uniform("table", [10, 20, 30, 40])
}

fn for_webgl() -> Options {
    Options::new().limits(Limits::Webgl1)
}

#[test]
fn what_keeps_to_the_appendix_is_taken_under_its_limits() {
    for &(code, result) in INSIDE {
        with_table(code).options(for_webgl()).expect_color(ESSL100, result);
    }
}

#[test]
fn a_built_in_function_in_an_index_costs_no_loop() {
    for (code, _) in &INSIDE[..3] {
        assert_eq!(with_table(code).listing(Target::Essl100).matches("for (").count(), 1, "{code}");
    }
}

#[test]
fn a_step_that_is_spelled_out_needs_no_other_loop() {
    let job = with_table("for (int i = 0; i < 4; i = i + 1) result[i] = table[i];");
    assert!(job.listing(Target::Essl100).contains("for (int i = 0; i < 4; i++)"));
}

#[test]
fn other_loops_and_indices_are_rewritten() {
    for &(code, result, _) in OUTSIDE {
        with_table(code).expect_color(ESSL100, result);
    }
    let code = "int a[3][3]; for (int y = 0; y <= two; y++) for (int x = 0; x <= two; x++) a[y][x] = 10 * y + x;
        int row[3] = a[two - 1]; a[two] = row; result = ivec4(a[two][two], row[0], two > 5 ? a[9 * two][0] : 1, order[two]);";
    with_table(code).expect_color(ESSL100, [12, 10, 1, 3]);
}

#[test]
fn under_the_limits_of_webgl_they_are_errors() {
    for &(code, _, message) in OUTSIDE {
        let found = errors(with_table(code), for_webgl());
        assert!(matches!(&found[..], [(4, text), ..] if text.contains(message)), "{code}: {found:?}");
    }
    let text = "#version 300 es\nuniform int n; out lowp vec4 color;\nvoid main() { while (n > 0) discard; }";
    let found = errors(Job::fragment(text), Options::new().dialect(Dialect::Webgl));
    assert_eq!(found, [(3, "in WebGL 1, a loop must be a `for` that declares one index".to_owned())]);
    assert_eq!(errors(computing("void unused() { while (two > 0) {} }", ""), for_webgl()), []);
}

#[test]
fn blocks_count_against_the_limit_on_uniforms() {
    let blocks = |count: u32| {
        format!(
            "layout(push_constant) uniform P {{ vec4 a[8]; }}; layout(binding = 0) uniform B {{ vec4 b[{count}]; }};"
        )
    };
    let found = |count| errors(computing(&blocks(count), "result = ivec4(a[0] + b[0]);"), for_webgl());
    assert_eq!(found(8), []);
    assert_eq!(found(9), [(2, "with `B`, the uniforms take 17 vectors, but the limit is 16".to_owned())]);
}

#[test]
fn newer_devices_get_them_as_they_are() {
    let job = with_table("while (result.x < two) result[result.x] = 2;").options(Options::new().limits(Limits::Es31));
    assert!(job.listing(Target::Essl100).contains("while (result.x < two) {\n        result[result.x] = 2;"));
}

#[test]
fn a_vertex_shader_indexes_its_uniforms_freely() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in; layout(location = 1) in float joints[2];
        layout(binding = 0) uniform Named { vec4 tints[2]; } named;
        layout(binding = 1) uniform Open { mat2 turns[2]; };
        layout(location = 0) out vec4 tint;
        void main() {
            gl_Position = position_in;
            tint = named.tints[int(joints[1])] + turns[int(joints[1])][int(joints[0])].y;
        }";
    let fragment = "#version 450
        layout(location = 0) in vec4 tint; layout(location = 0) out vec4 color; void main() { color = tint / 255.0; }";
    let numbers = |count| (0..count).map(|number: u8| f32::from(number));
    let job = Job::pair(vertex, fragment).attribute("joints", [0, 1]).buffer("Named", numbers(8));
    job.buffer("Open", numbers(16)).options(for_webgl()).expect_color(ESSL100, [13, 14, 15, 16]);
}

#[test]
fn samplers_are_chosen_in_a_loop_that_was_rewritten() {
    let text = "precision mediump float; uniform sampler2D maps[2]; uniform int count;
        void main() { vec4 sum = vec4(0); for (int i = 0; i < count; i++) sum += texture2D(maps[i], vec2(0)); gl_FragColor = sum; }";
    let map = |red| Texture::new(Shape::D2, Format::Rgba8, [1; 3], [red, 0, 0, 0]);
    let job = Job::fragment(text).uniform("count", [2]).texture("maps[0]", map(3)).texture("maps[1]", map(40));
    job.expect_color(ESSL100, [43, 0, 0, 0]);
}
