//! Kernels, and the values that they must leave in a buffer.

use shadebake_tests::metal::{Build, Finished, MetalVersion, Run, Source, run_all};
use shadebake_tests::{Work, bytes, values};

pub const HEAD: &str = "#include <metal_stdlib>\nusing namespace metal;\n";

/// A kernel with `out`, an array of `float` in buffer 0.
pub fn kernel(declarations: &str, parameters: &str, statements: &str) -> String {
    format!("{HEAD}{declarations}\nkernel void run(device float* out [[buffer(0)]]{parameters}) {{\n{statements}\n}}")
}

/// One group of `threads`, with room for 64 numbers.
pub fn dispatch(text: &str, threads: u32) -> Run<'_> {
    let mut run = Run::new(Source::new(text), Work::Dispatch([1; 3]));
    run.group_size = [threads, 1, 1];
    run.resources.buffers.insert(0, vec![0; 256]);
    run
}

pub fn out(result: &Result<Finished, String>, count: usize) -> Vec<f32> {
    values(&result.as_ref().unwrap_or_else(|message| panic!("{message}")).resources.buffers[&0][..4 * count])
}

/// Runs each case's statements on `threads`, whose index is `i`.
fn expect(declarations: &str, threads: u32, cases: &[(&str, &[f32])]) {
    let parameters = ", uint i [[thread_index_in_threadgroup]]";
    let texts: Vec<String> = cases.iter().map(|(statements, _)| kernel(declarations, parameters, statements)).collect();
    let runs: Vec<Run> = texts.iter().map(|text| dispatch(text, threads)).collect();
    for ((statements, expected), result) in cases.iter().zip(run_all(&runs)) {
        assert_eq!(result.as_ref().err(), None, "{statements}");
        assert_eq!(out(&result, expected.len()), *expected, "{statements}");
    }
}

#[test]
fn the_library_computes() {
    let declarations = "void put(device float* out, float4 v) { for (int i = 0; i < 4; i++) out[i] = v[i]; }
        constant float4 TABLE[2] = {float4(1, 2, 3, 4), float4(5)};
        #define TURN float2x2(float2(0, 1), float2(-1, 0))
        array<float, 2> pair() { return array<float, 2>{7, 8}; }";
    expect(
        declarations,
        1,
        &[
            ("float4 v = TABLE[0]; v.wx = v.xw; v.yz *= 2; put(out, v);", &[4.0, 4.0, 6.0, 1.0]),
            ("float4 v = 0; v[i + 1] = 3; v[i + 1] += 1; v.z++; put(out, v);", &[0.0, 4.0, 1.0, 0.0]),
            ("put(out, float4(TURN * float2(1, 2), float2(1, 2) * TURN));", &[-2.0, 1.0, 2.0, -1.0]),
            ("put(out, float4((TURN * TURN)[1], transpose(TURN)[0].y, pair()[1]));", &[0.0, -1.0, -1.0, 8.0]),
            ("out[0] = determinant(float3x3(2, 0, 1, 1, 3, 2, 1, 1, 4));", &[18.0]),
            ("put(out, float4(fmod(-5.0, 3.0), rint(2.5), round(2.5), fract(-0.25)));", &[-2.0, 2.0, 3.0, 0.75]),
            ("put(out, select(TABLE[0], TABLE[1], TABLE[0] > 2));", &[1.0, 2.0, 5.0, 5.0]),
            ("put(out, float4(cross(float3(1, 0, 0), float3(0, 1, 0)), length(float2(3, 4))));", &[0.0, 0.0, 1.0, 5.0]),
            (
                "put(out, float4(clz(1u), popcount(-1), extract_bits(0xF0, 4, 4), mulhi(-1, 2)));",
                &[31.0, 32.0, -1.0, -1.0],
            ),
            ("put(out, unpack_unorm4x8_to_float(0xFF0000FFu));", &[1.0, 0.0, 0.0, 1.0]),
            ("put(out, float4(isnan(NAN + i), isinf(INFINITY + i), isfinite(NAN + i), 0));", &[0.0, 0.0, 1.0]),
            ("out[0] = half(2049.0); out[1] = as_type<ushort>(1.0h);", &[2048.0, 15360.0]),
            ("out[0] = (uchar2(200) + uchar2(100)).x; out[1] = 1 << (33 + i);", &[44.0, 2.0]),
            ("((device packed_float3*)out)[1] = float3(1, 2, 3);", &[0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 0.0]),
            ("float2 a = 1; a = i > 0 ? a : float2(out[9]++, 2); out[0] = a.y + out[9];", &[3.0]),
        ],
    );
}

#[test]
fn threads_work_together() {
    let swap =
        "threadgroup float s[40]; s[i] = i; threadgroup_barrier(mem_flags::mem_threadgroup); out[i] = s[39 - i];";
    let count = "threadgroup atomic_uint n;
        if (i == 0) atomic_store_explicit(&n, 0, memory_order_relaxed);
        threadgroup_barrier(mem_flags::mem_threadgroup);
        uint old = atomic_load_explicit(&n, memory_order_relaxed);
        while (!atomic_compare_exchange_weak_explicit(&n, &old, old + 2, memory_order_relaxed, memory_order_relaxed)) {}
        threadgroup_barrier(mem_flags::mem_threadgroup);
        out[0] = atomic_load_explicit(&n, memory_order_relaxed);";
    expect(
        "",
        40,
        &[
            (swap, &[39.0, 38.0, 37.0]),
            (count, &[80.0]),
            ("out[i / 32] = simd_sum(i);", &[496.0, 284.0]),
            ("if (i % 4 == 1) { out[i] = simd_sum(1); } else { out[i] = simd_sum(2); }", &[48.0, 8.0]),
            ("for (uint n = 0; n <= i && i < 3; n++) { out[i] += simd_sum(1); }", &[3.0, 5.0, 6.0]),
            ("out[i] = simd_prefix_exclusive_sum(i) + 10 * quad_shuffle_xor(i, 1);", &[10.0, 0.0, 31.0, 23.0]),
        ],
    );
}

#[test]
fn a_thread_knows_its_place() {
    let parameters = ", uint3 at [[thread_position_in_grid]], uint3 group [[threadgroup_position_in_grid]],
        uint index [[thread_index_in_threadgroup]], ushort3 groups [[threadgroups_per_grid]]";
    let text = kernel("", parameters, "out[at.y * 4 + at.x] = 100 * groups.x + 10 * group.x + index;");
    let run = Run { work: Work::Dispatch([2, 1, 1]), group_size: [2, 2, 1], ..dispatch(&text, 1) };
    assert_eq!(out(&run_all(&[run])[0], 8), [200.0, 201.0, 210.0, 211.0, 202.0, 203.0, 212.0, 213.0]);
}

#[test]
fn function_constants_are_set_for_each_run() {
    let declarations = "constant int GIVEN [[function_constant(3)]];
        constant int COUNT = is_function_constant_defined(GIVEN) ? GIVEN : 7;";
    let text = kernel(declarations, "", "out[0] = COUNT;");
    let results = run_all(&[dispatch(&text, 1), Run { constants: [(3, 9)].into(), ..dispatch(&text, 1) }]);
    assert_eq!([out(&results[0], 1), out(&results[1], 1)], [[7.0], [9.0]]);
}

#[test]
fn what_is_undefined_stops_one_run_only() {
    let cases = [
        ("int n = INT_MAX; out[0] = n + int(i);", "line 5: signed overflow in an addition"),
        ("out[0] = (int2(INT_MIN) * int2(i + 1)).x;", "signed overflow in a multiplication"),
        ("int n = INT_MIN; out[0] = -n;", "signed overflow in a negation"),
        ("out[0] = 1 / i;", "division by zero"),
        ("float a[1] = {}; out[0] = a[i];", "out of range"),
        ("out[0] = float2(1)[i + 1];", "index 2 is out of range"),
        ("out[63 + i] = 1;", "outside a buffer"),
        ("if (i == 0) threadgroup_barrier(mem_flags::mem_none);", "the same barrier"),
    ];
    let text = |statements| kernel("", ", uint i [[thread_index_in_threadgroup]]", statements);
    let texts = cases.map(|(statements, _)| text(statements));
    let sound = text("out[i] = int(uint(INT_MAX) + i);");
    let runs: Vec<Run> = texts.iter().flat_map(|text| [dispatch(text, 2), dispatch(&sound, 2)]).collect();
    for ((statements, expected), twins) in cases.iter().zip(run_all(&runs).chunks(2)) {
        assert!(twins[0].as_ref().is_err_and(|message| message.contains(expected)), "{statements}: {:?}", twins[0]);
        assert_eq!(out(&twins[1], 2), [2_147_483_648.0, -2_147_483_648.0]);
    }
}

#[test]
fn a_slot_must_be_bound() {
    let text = kernel("", ", constant float& gain [[buffer(4)]]", "out[0] = gain;");
    assert_eq!(run_all(&[dispatch(&text, 1)]), [Err("nothing is bound to `buffer(4)`".to_owned())]);
}

/// `out` starts with 2²⁴ and 1, whose sum rounds to the first, and 1 + 2⁻¹², whose square rounds to the fourth.
#[test]
fn fast_math_changes_results_unless_it_is_turned_off() {
    let statements = "float big = out[0], one = out[1], near = out[2], square = out[3];
        out[0] = (big + one) - big;
        out[1] = (near * near - square) * big;";
    let safe = "#pragma METAL fp math_mode(safe)\n";
    let unfused = "#pragma METAL fp contract(off)\n";
    let cases = [
        (String::new(), MetalVersion::V3_2, [1.0, 1.0]),
        ([safe, unfused].concat(), MetalVersion::V3_2, [0.0, 0.0]),
        ([unfused, safe].concat(), MetalVersion::V3_2, [0.0, 1.0]),
        ([safe, unfused].concat(), MetalVersion::V3_1, [1.0, 1.0]),
    ];
    for (pragmas, version, expected) in cases {
        let text = kernel(&pragmas, "", statements);
        let mut run = Run { source: Source { text: &text, version, build: Build::FastMath }, ..dispatch(&text, 1) };
        run.resources.buffers.insert(0, bytes([16_777_216.0f32, 1.0, 1.0 + 1.0 / 4096.0, 1.0 + 1.0 / 2048.0]));
        assert_eq!(out(&run_all(&[run])[0], 2), expected, "{pragmas} in {version}");
    }
}
