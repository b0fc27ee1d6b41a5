//! Built-ins that a version lacks. Each case also runs in a version that has them.

use shadebake_tests::Target::*;

use crate::{conditions, hold, texts};

#[test]
fn common_functions() {
    let job = conditions(
        "310 es",
        "",
        "vec2 whole; vec2 rest = modf(vec2(-2.75, 3.5) * unit, whole);
        ivec3 e; vec3 fraction = frexp(vec3(8.0, -0.375, 0.0) * unit, e);
        float huge = 1e30 * unit;",
        &[
            "round(vec4(0.4, 0.6, -1.7, 8388609.0) * unit) == vec4(0, 1, -2, 8388609)",
            "roundEven(vec4(0.5, 1.5, -2.5, -3.5) * unit) == vec4(0, 2, -2, -4)",
            "trunc(vec2(-1.9, 2.9) * unit) == vec2(-1, 2)",
            "whole == vec2(-2, 3) && rest == vec2(-0.75, 0.5)",
            "fraction == vec3(0.5, -0.75, 0) && e == ivec3(4, -1, 0)",
            "ldexp(vec2(3, 1e-30) * unit, ivec2(-2, 0)) == vec2(0.75, 1e-30)",
            "near(vec3(sinh(unit), cosh(unit), tanh(-unit)), vec3(1.1752, 1.5431, -0.7616))",
            "tanh(200.0 * unit) == 1.0",
            "near(vec3(asinh(-unit), acosh(2.0 * unit), atanh(0.5 * unit)), vec3(-0.8814, 1.317, 0.5493))",
            "abs(ivec2(-16777217, 3) * one) == ivec2(16777217, 3) && sign(ivec3(-4, 0, 9) * one) == ivec3(-1, 0, 1)",
            "min(ivec2(1, 5) * one, 3) == ivec2(1, 3) && max(ivec2(1, 5) * one, ivec2(2)) == ivec2(2, 5)",
            "clamp(ivec3(-9, 2, 9) * one, -1, 4) == ivec3(-1, 2, 4)",
            "mix(vec2(1, 2), vec2(huge * huge, 4), bvec2(one == 0, one == 1)) == vec2(1, 4)",
            "mix(ivec2(1, 2), ivec2(3, 4), bvec2(one == 1, one == 0)) == ivec2(3, 2)",
            "isinf(vec2(-huge * huge, huge)) == bvec2(true, false) && !isnan(huge)",
            "17 * one % 5 == 2 && ivec2(9, 14) % (one + 3) == ivec2(1, 2) && 7 % one == 0",
        ],
    );
    hold(&job, &[Essl100, Glsl120, Glsl130, Essl300, Glsl330, Essl310]);
}

#[test]
fn matrices() {
    let job = conditions(
        "300 es",
        "#define undoes(m, v) near(inverse(m) * (m * v), v)",
        "mat2 a = mat2(1, 2, 3, 5) * unit;
        mat3 b = mat3(2, 0, 1, 1, 3, 2, 1, 1, 4) * unit;
        mat4 c = mat4(1, 2, 0, 3, 0, 1, 4, 1, 2, 0, 1, 5, 3, 1, 1, 2) * unit;",
        &[
            "transpose(a) == mat2(1, 3, 2, 5) && transpose(c)[3] == vec4(3, 1, 5, 2)",
            "outerProduct(a[0], a[1]) == mat2(3, 6, 5, 10)",
            "near(vec3(determinant(a), determinant(b), determinant(c)), vec3(-1, 18, -97))",
            "undoes(a, vec2(1, -2)) && undoes(b, vec3(1, -2, 3)) && undoes(c, vec4(1, -2, 3, 7))",
        ],
    );
    hold(&job, &[Essl100, Glsl120, Glsl140, Essl300]);
}

#[test]
fn packing_and_bits() {
    let job = conditions(
        "450",
        "",
        "uint u = uint(one);
        uvec2 carry; uvec2 sum = uaddCarry(uvec2(~0u, 5) * u, uvec2(2), carry);
        uvec2 borrow; uvec2 rest = usubBorrow(uvec2(1, 5) * u, uvec2(2), borrow);
        ivec2 upper, lower; imulExtended(ivec2(-3, -2000000000) * one, ivec2(5, -2000000000), upper, lower);",
        &[
            "fma(vec2(2, 3) * unit, vec2(4), vec2(1)) == vec2(9, 13)",
            "packUnorm2x16(vec2(2, 0.2) * unit) == 0x3333ffffu && packSnorm2x16(vec2(-1, 1) * unit) == 0x7fff8001u",
            "packUnorm4x8(vec4(0, 0.2, 1, -1) * unit) == 0x00ff3300u",
            "packSnorm4x8(vec4(-1, 0, 1, -2) * unit) == 0x817f0081u",
            "packHalf2x16(vec2(-2.5, 65504) * unit) == 0x7bffc100u",
            "packHalf2x16(vec2(0, 1e9) * unit) == 0x7c000000u",
            "near(unpackUnorm2x16(0x3333ffffu * u), vec2(1, 0.2))",
            "near(unpackSnorm2x16(0x7fff8000u * u), vec2(-1, 1))",
            "near(unpackUnorm4x8(0x00ff3300u * u), vec4(0, 0.2, 1, 0))",
            "near(unpackSnorm4x8(0x817f0080u * u), vec4(-1, 0, 1, -1))",
            "unpackHalf2x16(0x7bffc100u * u) == vec2(-2.5, 65504) && unpackHalf2x16(0xfc00u * u).x < -1e38",
            "bitfieldExtract(ivec2(0xf0, 0x70) * one, 4, 4) == ivec2(-1, 7) && bitfieldExtract(~u, 0, 32) == ~1u",
            "bitfieldExtract(one, 0, 0) == 0 && bitfieldInsert(0xffffu * u, 0x12u, 4, 4) == 0xff2fu",
            "bitfieldInsert(one, -7, 0, 32) == -7 && bitfieldReverse(uvec2(1, 0xa0000000u) * u) == uvec2(1u << 31, 5)",
            "bitCount(ivec3(-1, 0, 0x1234) * one) == ivec3(32, 0, 5)",
            "findLSB(ivec3(0, 40, 1 << 31) * one) == ivec3(-1, 3, 31)",
            "findMSB(ivec4(0, -1, 40, -41) * one) == ivec4(-1, -1, 5, 5) && findMSB(~u) == 31",
            "sum == uvec2(1, 7) && carry == uvec2(1, 0) && rest == uvec2(~0u, 3) && borrow == uvec2(1, 0)",
            "upper == ivec2(-1, 931322574) && lower == ivec2(-15, -1651507200)",
        ],
    );
    hold(&job, &[Glsl130, Essl300, Glsl330, Glsl400, Glsl450]);

    // Mesa's own `umulExtended` gives a wrong upper half for these.
    let product = "uint high, low; umulExtended(0xfedcba98u * uint(one), 0x87654321u, high, low);";
    hold(&conditions("450", "", product, &["high == 0x86cb3650u && low == 0x6541d598u"]), &[Glsl130, Essl300]);
}

#[test]
fn a_helper_is_written_once_and_only_where_code_that_runs_needs_it() {
    let unused = "float unused(float x) { return sinh(x); }";
    let job = conditions("300 es", unused, "", &["trunc(unit) == 1.0", "trunc(2.5 * unit) == 2.0"]);
    let old = &texts(&job, Essl100)[1];
    assert_eq!(old.matches("float emulated_").collect::<Vec<_>>().len(), 1, "{old}");
    assert!(!texts(&job, Essl300)[1].contains("emulated_"));
}
