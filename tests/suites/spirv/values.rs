//! Runs what the writer spells in several instructions.

use shadebake_tests::{Job, Target};

const SPIRV: &[Target] = &[Target::Spirv];

fn job(declarations: &str, body: &str) -> Job {
    Job::compute(&format!(
        "#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer Out {{ int v[]; }};
        {declarations}
        void main() {{ {body} }}"
    ))
}

#[test]
fn counts_and_finds_bits_at_every_width() {
    let inputs: [i64; 9] = [0, 1, -1, -2, 0x50, -0x7f00, 1 << 32, i64::MIN, 0x0f00_0000_8000_0080];
    for width in [8, 16, 32, 64] {
        let body = format!(
            "for (int k = 0; k < 9; k++) {{
                int{width}_t s = int{width}_t(inputs[k]);
                u{width}vec2 u = u{width}vec2(0, s);
                v[4 * k] = int(bitCount(s));
                v[4 * k + 1] = int(findLSB(s));
                v[4 * k + 2] = int(findMSB(s));
                v[4 * k + 3] = int(findMSB(u).y);
            }}"
        );
        let expected = inputs.map(|input| {
            let signed = input << (64 - width) >> (64 - width);
            let unsigned = input as u64 & u64::MAX >> (64 - width);
            let highest = |bits: u64| 63 - bits.leading_zeros() as i32;
            let lowest = if unsigned == 0 { -1 } else { unsigned.trailing_zeros() as i32 };
            [unsigned.count_ones() as i32, lowest, highest(signed.max(!signed) as u64), highest(unsigned)]
        });
        let job = job("layout(binding = 1) buffer In { int64_t inputs[]; };", &body).buffer("In", inputs);
        job.expect_ints(SPIRV, expected.as_flattened());
    }
}

#[test]
fn extends_an_integer_by_its_own_sign() {
    let body = "uint16_t u = uint16_t(v[0]); int16_t s = int16_t(v[0]);
        v[0] = int(u); v[1] = int(uint(s)); v[2] = int(int64_t(uint(s)) >> 32); v[3] = int(uint64_t(s) >> 32);";
    job("", body).buffer("Out", [-2, 0, 0, 0]).expect_ints(SPIRV, &[0xfffe, -2, 0, -1]);
}

#[test]
fn a_chain_of_else_if_may_be_longer_than_a_driver_nests() {
    let arms: String = (0..300).map(|k| format!("if (x == {k}) r = {}; else ", k + 1000)).collect();
    let function = format!("int pick(int x) {{ int r; {arms} r = -1; return r; }}");
    let job = job(&function, "for (int k = 0; k < v.length(); k++) v[k] = pick(v[k]);");
    job.buffer("Out", [0, 31, 32, 299, 300]).expect_ints(SPIRV, &[1000, 1031, 1032, 1299, -1]);
}

#[test]
fn copies_and_compares_long_arrays_between_layouts() {
    let declarations = "struct Cell { bool on; int n; };
        layout(binding = 1, std140) buffer Wide { Cell wide[50]; };
        layout(binding = 2, std430) buffer Tight { Cell tight[50]; };";
    let body = "for (int k = 0; k < 50; k++) wide[k] = Cell(k % 2 == 1, k);
        tight = wide;
        v[0] = tight[49].n; v[1] = int(tight[49].on); v[2] = int(tight == wide);
        tight[49].on = false;
        v[3] = int(tight == wide); v[4] = int(tight != wide);";
    job(declarations, body).expect_ints(SPIRV, &[49, 1, 1, 0, 1]);
}

#[test]
fn specializes_expressions_and_lengths() {
    let declarations = "layout(constant_id = 0) const int N = 2;
        const uint TWICE = uint(N) * 2u;
        const ivec2 PAIR = ivec2(N % 3, N > 4 ? -N : N);";
    let body = "int a[TWICE]; for (int k = 0; k < a.length(); k++) a[k] = k;
        int b[TWICE] = a;
        v[0] = b[TWICE - 1u]; v[1] = PAIR.x; v[2] = PAIR.y;";
    job(declarations, body).expect_ints(SPIRV, &[3, 2, 2]);
    job(declarations, body).constant("N", 7).expect_ints(SPIRV, &[13, 1, -7]);
}

#[test]
fn a_negative_local_may_index_where_it_is_not_reached() {
    let body = "int i = -3; uint u = 0xfffffff0u; ivec2 p = ivec2(4, 5); v[0] = v[1] > 0 ? p[i] + v[u] : i;";
    job("", body).expect_ints(SPIRV, &[-3]);
}

#[test]
fn extremes_pass_over_a_nan() {
    for nan in ["float nan = intBitsToFloat(v[9] + 0x7fc00000);", "const float nan = intBitsToFloat(0x7fc00000);"] {
        let results = "ivec4(max(nan, 2.0), max(3.0, nan), min(nan, 4.0), clamp(nan, 5.0, 6.0))";
        let body = format!("{nan} for (int i = 0; i < 4; i++) v[i] = {results}[i];");
        job("", &body).expect_ints(SPIRV, &[2, 3, 4, 5]);
    }
}
