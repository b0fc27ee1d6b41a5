//! What the old versions of GLSL mean is kept in the new targets.

use shadebake_tests::{ALL, Format, Job, Outcome, Shape, Target, Texture};

use crate::{WITH_ES, WITH_OLD};

#[test]
fn effects_keep_their_order_in_es_100() {
    let text = "precision mediump float;
        uniform int z;
        int calls = 0;
        bool tick() { calls++; return true; }
        void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
        void main() {
            vec4 v = vec4(1, 2, 3, 4);
            for (int i = 0; i < 3; i++) {
                if (i == z && tick()) continue;
                swap(v[i], v[i + 1]);
                v[i] += float(i > 1 || tick() ? calls++ : calls--) * 10.0;
            }
            gl_FragColor = v / 255.0;
        }";
    Job::fragment(text).expect_color(WITH_OLD, [1, 23, 34, 2]);
}

#[test]
fn newer_keywords_and_functions_are_names_in_es_100() {
    let text = "precision mediump float;
        uniform sampler2D texture;
        float round(float x) { return x + 1.0; }
        vec2 inverse(vec2 v) { return v.yx; }
        float max(float a, float b, float c) { return max(a, b) + c; }
        void main() {
            float uint = 2.0, layout = 3.0, shared = 4.0, sample = texture2D(texture, vec2(0)).g * 255.0;
            gl_FragColor = vec4(round(uint), inverse(vec2(layout, sample)), max(shared, 1.0, 9.0)) / 255.0;
        }";
    let texture = Texture::new(Shape::D2, Format::Rgba8, [1, 1, 1], [5, 6, 7, 8]);
    Job::fragment(text).texture("texture", texture).expect_color(WITH_OLD, [3, 6, 3, 13]);
}

#[test]
fn a_function_hides_the_built_in_ones_in_120() {
    let text = "#version 120
        float early() { return abs(-2.0); }
        float abs(float x) { return x + 10.0; }
        void main() { gl_FragColor = vec4(early(), abs(-2.0), abs(-3), 0) / 255.0; }";
    Job::fragment(text).expect_color(
        &[Target::Spirv, Target::Glsl120, Target::Glsl450, Target::Msl, Target::Hlsl50, Target::Hlsl60],
        [2, 8, 7, 0],
    );
}

#[test]
fn a_uniform_starts_with_its_initializer() {
    let text = "#version 120
        struct Tone { float gain; bool on; };
        uniform Tone tone = Tone(3.0, true);
        uniform mat2 m = mat2(1, 2, 4, 8);
        uniform float list[] = float[](5, 6), given = 1.0;
        float start = list[1] * tone.gain;
        void main() { gl_FragColor = vec4(start, m[1][0], tone.on, given) / 255.0; }";
    Job::fragment(text).uniform("given", [9]).expect_color(WITH_OLD, [18, 4, 1, 9]);
}

#[test]
fn frag_data_fills_each_target() {
    let text = "#version 120
        void main() { for (int i = 0; i < 2; i++) gl_FragData[i] = vec4(i + 1) / 255.0; gl_FragData[1].g *= 4.0; }";
    let colors = |outcome: &Outcome| [outcome.targets[0].texel(0, 0), outcome.targets[1].texel(0, 0)];
    let job = Job::fragment(text).targets(&[Format::Rgba8; 2]);
    job.expect(WITH_ES, colors, [vec![1.0; 4], vec![2.0, 8.0, 2.0, 2.0]]);
}

#[test]
fn an_output_can_be_read_and_written_again() {
    let vertex = "#version 330
        in vec4 position_in;
        struct Pair { vec2 a; float b[2]; };
        out Pair pair;
        out Block { mat2 m; flat int n; } sent;
        void finish() { gl_Position.xy *= 4.0; pair.b[1] = pair.a.y++; if (sent.n == 3) return; sent.n = 0; }
        void main() {
            gl_Position = vec4(position_in.xy / 4.0, 0, 1);
            pair = Pair(vec2(1, 2), float[](0, 0));
            sent.m = mat2(5, 6, 7, 8);
            sent.n = 3;
            finish();
            if (sent.n++ == 3) return;
            sent.m = mat2(0);
        }";
    let text = "#version 330
        struct Pair { vec2 a; float b[2]; };
        in Pair pair;
        in Block { mat2 m; flat int n; } got;
        out vec4 color;
        float last(Pair p) { return p.b[got.n - 3]; }
        void main() { color = vec4(pair.a.y, last(pair), got.m[got.n - 3].x, got.n) / 255.0; }";
    Job::pair(vertex, text).expect_color(WITH_ES, [3, 2, 7, 4]);
}

#[test]
fn a_low_precision_does_not_spread() {
    let shader = "#version 310 es
        layout(local_size_x = 1) in;
        precision mediump float;
        precision mediump int;
        layout(std430, binding = 0) buffer Out { highp int v[]; };
        uniform highp float large;
        uniform highp int big;
        uniform lowp int small;
        highp float grow(inout highp float x) { return x += 1.0; }
        void main() {
            highp float x = large;
            mediump float one = float(small);
            v[0] = int(x + grow(x) * one);
            v[1] = small == 1 ? big + v[1]++ : small;
            v[2] = (small, big) + (x > 0.0 ? small : 0);
            v[3] = int(vec2(one, x++).y);
        }";
    let job = Job::compute(shader).uniform("large", [100_001]).uniform("big", [70_000]).uniform("small", [1]);
    job.expect_ints(&[ALL, &[Target::Essl310]].concat(), &[200_003, 70_000, 70_001, 100_002]);
}
