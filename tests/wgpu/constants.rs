//! What is harmless in GLSL is no error in a constant expression.

use shadebake_tests::{Job, Target};

use crate::{WRITTEN, expect_written, kernel};

#[test]
fn operands_that_wgsl_checks_alone_may_have_any_value() {
    let body = "v[0] = 1; int n = int(v[1]); float x = v[1];
        if (n > 0) {
            v[0] = clamp(x, 1.0, 0.0) + smoothstep(2.0, 2.0, x) + clamp(vec2(x), vec2(0, 3), vec2(1)).y + ldexp(x, 200);
            v[1] = n / 0 + n % 0 + (n << 32) + (ivec2(n) >> -1).x + bitfieldExtract(n, 30, 8) + bitfieldInsert(n, 1, -1, n);
            int zero = 0, far = 9; v[1] = n / zero + ivec2(n)[far];
        }
        v[2] = smoothstep(3.0, 1.0, x + 2.0);";
    expect_written(&kernel("", body), &[1.0, 0.0, 0.5]);
}

#[test]
fn overrides_may_have_values_that_guarded_code_would_fail_on() {
    let declarations = "layout(constant_id = 0) const int N = 2; layout(constant_id = 1) const float S = 1.0;
        const float WEIGHTS[2] = float[](4, 5);";
    let body = "int n = int(v[5]) + 6;
        if (N != 0) v[0] = n / N + 6 % N;
        if (N > 0 && N < 2) v[1] = WEIGHTS[N] + float(n << N - 1);
        if (S > 0.0) v[2] = 1.0 / S + log(S) + clamp(v[5], S, 2.0);
        v[3] = float(N * 0x40000000 * 4 + 1); v[4] = float(uint(N) - 3u > 9u);";
    let job = kernel(declarations, body);
    expect_written(&job, &[3.0, 0.0, 2.0, 1.0, 1.0]);
    expect_written(&job.constant("N", 0).constant("S", 0), &[0.0, 0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn the_extremes_of_each_type_have_literals() {
    let job = Job::compute(
        "#version 450
        layout(binding = 0) buffer Out { int v[]; };
        void main() {
            vec3 far = vec3(3.402823466e38, -3.402823466e38, 1.17549435e-38); int low = -2147483647 - 1;
            for (int i = 0; i < 3; i++) v[i] = floatBitsToInt(far[i]);
            v[3] = low + v[3];
        }",
    );
    job.expect_ints(WRITTEN, &[0x7f7f_ffff, -0x80_0001, 0x80_0000, i32::MIN]);
}

#[test]
fn a_half_that_overflows_is_made_at_run_time() {
    let declarations = "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require";
    let job = kernel(declarations, "v[0] = float(min(float16_t(v[1] + 2), float16_t(1e9)));");
    job.validate(Target::Wgsl).unwrap_or_else(|failure| panic!("{failure}"));
    assert!(crate::text(&job, Target::Webgpu).contains("f16(bitcast<f32>(not_finite))"));
}
