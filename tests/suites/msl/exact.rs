//! `precise`, `invariant`, infinities, NaNs and aliases hold under the optimiser and fast math, which are Metal's default.

use shadebake_tests::metal::{Build, MetalVersion, Run, Source, run_all};
use shadebake_tests::{Job, Target, Work, bytes, values};

use crate::case::{Case, check, kernel};

/// 2²⁴ and 1, whose sum rounds to the first; 1 + 2⁻¹², whose square rounds to the next; and 0 twice.
const INPUTS: [f32; 6] = [16_777_216.0, 1.0, 1.0 + 1.0 / 4096.0, 1.0 + 1.0 / 2048.0, 0.0, 0.0];
const NAMES: &str = "float big = v[0], one = v[1], near = v[2], square = v[3], nothing = v[4];";

/// What a compute shader leaves in `v` when it is optimised as this version of MSL.
fn optimised(statements: &str, version: MetalVersion) -> Vec<f32> {
    let job = Job::compute(&format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out {{ float v[]; }};
        layout(std430, binding = 0) buffer Bits {{ int bits[]; }};
        float less(float a, float b) {{ return a - b; }}
        void main() {{ {NAMES} {statements} }}"
    ));
    let program = job.translate(Target::Msl).unwrap();
    let text = program.msl().unwrap();
    let mut run = Run::new(Source { text, version, build: Build::FastMath }, Work::Dispatch([1; 3]));
    run.resources.buffers.insert(0, bytes(INPUTS));
    values(&run_all(&[run]).remove(0).unwrap_or_else(|message| panic!("{message}\n{text}")).resources.buffers[&0])
}

#[test]
fn precise_operations_are_neither_reordered_nor_fused() {
    let statements = "@ float sum = big; sum += one; sum = less(sum, big);
        @ float rest = near * near - square;
        v[0] = sum; v[1] = rest * big;";
    assert_eq!(optimised(&statements.replace('@', ""), MetalVersion::V3_2)[..2], [1.0, 1.0]);
    for version in [MetalVersion::V2_0, MetalVersion::V3_2] {
        assert_eq!(optimised(&statements.replace('@', "precise"), version)[..2], [0.0, 0.0], "{version}");
    }
}

#[test]
fn infinities_and_nans_are_seen() {
    let statements = "float far = one / nothing, odd = nothing / v[5];
        const float INFINITE = uintBitsToFloat(0x7f800000u);
        v[0] = float(isinf(far)); v[1] = float(isnan(odd)); v[2] = float(odd != odd); v[3] = float(far == INFINITE);
        v[4] = float(isnan(far) || isinf(odd) || isinf(big));";
    for version in [MetalVersion::V2_0, MetalVersion::V3_2] {
        assert_eq!(optimised(statements, version)[..5], [1.0, 1.0, 1.0, 1.0, 0.0], "{version}");
    }
}

#[test]
fn the_exact_forms_give_the_usual_values() {
    check([
        Case::ints(
            "classes of vectors and of halves",
            kernel(
                "#extension GL_EXT_shader_explicit_arithmetic_types : require
                int mask(bvec4 set) { return int(dot(vec4(set), vec4(1, 2, 4, 8))); }
                void main() {
                    vec4 wide = uintBitsToFloat(uvec4(0xff800000u, 0x7f800001u, 0x7f7fffffu, 0xffc00000u) + zero);
                    f16vec4 narrow = uint16BitsToFloat16(u16vec4(uvec4(0x7c01, 0x7bff, 0xfc00, 0x7c00) + zero));
                    v[0] = mask(isinf(wide)); v[1] = mask(isnan(wide)); v[2] = mask(isinf(narrow));
                    v[3] = mask(isnan(narrow)); v[4] = int(isnan(narrow.x)); v[5] = mask(notEqual(wide, wide));
                }",
            ),
            &[1, 10, 12, 1, 1, 10],
        ),
        Case::ints(
            "products",
            kernel(
                "void main() {
                    mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6 + zero);
                    precise vec3 a = m * vec2(1, 10);
                    precise vec2 b = vec3(1, 10, 100) * m;
                    precise mat3 c = m * transpose(m) * 2.0 + 1.0;
                    v[0] = int(a.z); v[1] = int(b.y); v[2] = int(c[2][1]);
                }",
            ),
            &[63, 654, 73],
        ),
    ]);
}

#[test]
fn what_feeds_an_invariant_output_is_exact_and_nothing_else() {
    let listing = |qualifier: &str| {
        let text = format!(
            "#version 450
            layout(location = 0) in vec4 a;
            layout(location = 0) {qualifier} out float steady;
            void main() {{ steady = a.x * a.y + a.z; gl_Position = a * a; }}"
        );
        let program = Job::draw(&[("vert", &text)]).validate(Target::Msl).unwrap();
        program.msl().unwrap().to_owned()
    };
    let text = listing("invariant");
    assert!(text.contains("steady = gl_exact(gl_exact(a.x * a.y) + a.z);"), "{text}");
    assert!(text.contains("gl_Position = a * a;") && text.contains("fp contract(off)"), "{text}");
    let text = listing("");
    assert!(!text.contains("gl_exact") && !text.contains("#pragma"), "{text}");
}

#[test]
fn the_optimiser_knows_that_two_views_overlap() {
    let statements = "v[0] = 1.0; bits[int(nothing)] = 0x40000000; v[1] = v[0];";
    assert_eq!(optimised(statements, MetalVersion::V2_0)[..2], [2.0, 2.0]);
}

#[test]
fn reading_an_invariant_value_costs_nothing() {
    let job = Job::pair(
        "#version 450
        layout(location = 0) in vec4 a; layout(location = 0) invariant out float steady;
        void main() { steady = a.x * a.y; gl_Position = a; }",
        "#version 450
        layout(location = 0) in float steady; layout(location = 0) out vec4 color;
        void main() { color = vec4(steady * steady + 1.0); }",
    );
    let program = job.validate(Target::Msl).unwrap();
    let is_slowed = program.shaders().iter().map(|shader| shader.msl().unwrap().contains("#pragma"));
    assert_eq!(is_slowed.collect::<Vec<_>>(), [true, false]);
}
