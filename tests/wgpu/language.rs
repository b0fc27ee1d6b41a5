//! What WGSL has no direct way to say.

use shadebake_tests::Job;

use crate::{WRITTEN, expect_floats, expect_written, kernel};

#[test]
fn cases_fall_through() {
    let body = "for (int n = 0; n < 5; n++) switch (n + z) {
        case 0: v[n] += 1; default: v[n] += 10; case 2: v[n] += 100; break; case 3: continue; case 4: v[n] = 7; }";
    expect_floats(&kernel("uniform int z;", body), &[111.0, 110.0, 100.0, 0.0, 7.0]);
}

#[test]
fn a_case_may_end_where_control_never_comes() {
    let function =
        "float f(int n) { switch (n) { case 0: if (z == 0) return 1; else return 2; break; default: return 3; } }";
    expect_floats(&kernel(&format!("uniform int z; {function}"), "v[0] = f(z); v[1] = f(z + 1);"), &[1.0, 3.0]);
}

#[test]
fn infinities_are_made_at_run_time() {
    let declarations = "const float far = 1.0 / 0.0; vec2 pair = vec2(2, -far); uniform uint one;";
    let body = "v[0] = far; v[1] = pair.x; v[2] = pair.y; v[3] = float(isinf(pair.y)); v[4] = float(-one >> 28);";
    let job = kernel(declarations, body).uniform("one", [1]);
    expect_floats(&job, &[f32::INFINITY, 2.0, f32::NEG_INFINITY, 1.0, 15.0]);
}

#[test]
fn constants_that_size_something_are_frozen() {
    let job = Job::compute(
        "#version 450
        layout(local_size_x = 3, local_size_x_id = 2) in;
        layout(binding = 0) buffer Out { float v[]; };
        layout(constant_id = 0) const int COUNT = 2;
        layout(constant_id = 1) const int GAIN = 1;
        const int BOTH = COUNT * GAIN;
        void main() { float a[COUNT + 1]; v[gl_LocalInvocationIndex] = a.length() + 10 * BOTH + 100 * gl_WorkGroupSize.x; }",
    );
    expect_floats(&job.clone().constant("GAIN", 4), &[383.0, 383.0, 383.0, 0.0]);
    for (target, expected) in
        [(shadebake_tests::Target::Wgsl, [0, 2].as_slice()), (shadebake_tests::Target::Spirv, &[])]
    {
        let program = job.translate(target).unwrap();
        let constants = program.shaders()[0].reflection().specialization_constants().iter();
        let mut frozen: Vec<u32> = constants.filter(|own| own.is_frozen()).map(|own| own.id()).collect();
        frozen.sort_unstable();
        assert_eq!(frozen, expected);
    }
}

#[test]
fn a_shift_may_count_in_64_bits() {
    let job = kernel("#extension GL_ARB_gpu_shader_int64 : require", "v[0] = float(40 >> int64_t(v[1]));");
    job.validate(shadebake_tests::Target::Wgsl).unwrap();
}

#[test]
fn comparisons_in_arguments_are_no_template_lists() {
    let declarations = "uniform int a, b; float f(bool x, bool y) { return float(x) + 2 * float(y); }";
    let body = "v[0] = f(a < b, b > a); v[1] = float(bvec2(a > 0 && a < b, a > b).x); v[2] = a << 1 | b & 3 ^ a + b;
        v[3] = float(a < b == b > a ^^ a == b || a > b && b > a); v[4] = -(-a) - -2;";
    expect_written(&kernel(declarations, body).uniform("a", [1]).uniform("b", [2]), &[3.0, 1.0, 3.0, 1.0, 3.0]);
}

#[test]
fn a_long_chain_of_else_if_does_not_nest() {
    let arms: String = (0..300).map(|at| format!("if (n <= {at}) v[i] = {at}; else ")).collect();
    let body = format!("for (int i = 0; i < 3; i++) {{ int n = z + 170 * i; {arms} v[i] = -1; }}");
    expect_written(&kernel("uniform int z;", &body), &[0.0, 170.0, -1.0]);
}

#[test]
fn long_tables_are_cut_up() {
    let items = Vec::from_iter((0..2100).map(|at| (3 * at).to_string())).join(", ");
    let table = format!("const int TABLE[] = int[]({items}); uniform int z;");
    let job = kernel(&table, "for (int i = 0; i < 3; i++) v[i] = TABLE[z + 2046 + i * i * 13 - i * 12];");
    job.expect_floats(&WRITTEN[1..], &[6138.0, 6141.0, 6222.0], 0.0);
    let copying = kernel(&format!("{table} int copy[] = TABLE;"), "copy[z]++; v[0] = copy[1];");
    let computed = kernel("uniform int z;", &format!("v[0] = int[]({items} + z)[z];"));
    for job in [job, copying, computed] {
        assert!(!crate::text(&job, shadebake_tests::Target::Webgpu).contains("2100>("));
        job.validate(shadebake_tests::Target::Wgsl).unwrap();
    }
}

#[test]
fn a_discard_ends_the_loops_that_count_on_it() {
    let job = Job::fragment(
        "#version 450
        out vec4 color; uniform float zero;
        void leave(float x) { if (x <= 0.0) discard; }
        void main() {
            float x = zero + floor(gl_FragCoord.x);
            leave(x);
            while (x < 8.0) x *= 2.0;
            for (;;) { if (gl_FragCoord.y > 1.0) break; discard; }
            color = vec4(x / 255.0);
        }",
    );
    let lit = |outcome: &shadebake_tests::Outcome| Vec::from_iter(outcome.picture().iter().map(|pixel| pixel[0]));
    job.expect(WRITTEN, lit, vec![0.0, 0.0, 0.0, 8.0]);
}

#[test]
fn the_test_of_a_do_loop_does_not_see_the_names_of_its_body() {
    let body = "int n = z; do { int n = 7; v[0] += n; if (z == 0) continue; v[1] = 1; } while (++n < 3); v[2] = n;";
    expect_written(&kernel("uniform int z;", body), &[21.0, 0.0, 3.0]);
}

#[test]
fn an_exchange_fails_only_where_the_values_differ() {
    let job = Job::fragment(
        "#version 450
        layout(binding = 0) buffer Out { int owner, wins; }; out vec4 color;
        void main() { if (atomicCompSwap(owner, 0, 7) == 0) atomicAdd(wins, 1); color = vec4(1); }",
    );
    job.expect_ints(WRITTEN, &[7, 1]);
}

#[test]
fn an_array_that_only_gives_its_length_takes_no_room() {
    expect_written(&kernel("", "mat4 big[200][200]; v[0] = big.length();"), &[200.0]);
}
