//! Operators, constructors and types whose meaning differs between the target languages.

use shadebake_tests::{ALL, ALL_BUT_WGSL, Job};

use crate::table::{check, check_folded_too, check_in};

#[test]
fn mod_has_the_sign_of_its_divisor() {
    check_folded_too(
        "",
        "put(mod(z - 9.0, 4.0)); put(mod(z + 9.0, -4.0)); put(mod(z - 9.0, -4.0)); => 3.0 -3.0 -1.0
        put(mod(z - 8.0, 4.0)); put(mod(z - 0.25, 1.0));                       => 0.0 0.75
        put(ivec3(mod(vec3(z - 5, 5, -1), 4.0)));                              => 3 1 3
        put(ivec2(mod(vec2(z - 5, 5), vec2(2, -8))));                          => 1 -3
        put(fract(z - 0.25)); put(trunc(z - 1.5)); put(roundEven(z + 2.5)); put(sign(z + 0.0)); => 0.75 -1.0 2.0 0.0",
    );
}

#[test]
fn integers_wrap_and_convert() {
    check_folded_too(
        "",
        "put(z + 2147483647 + 1); put((z + 65536) * 65537); put(-(z - 2147483647 - 1)); => 0x80000000 65536 0x80000000
        int n = z + 2147483647; n++; put(n); put(--n); put(abs(n + 1));        => 0x80000000 0x7fffffff 0x80000000
        put(ivec2(z + 2147483647, 1) + 1); put(-uint(z + 1));                  => 0x80000000 2 0xffffffff
        put((z - 7) / 2); put(uint(z - 8) / 2u); put((z + 7) % 4);             => -3 0x7ffffffc 3
        put(z - 8 >> 1); put(uint(z - 8) >> 1); put(z - 8 >> 1u); put(z - 1 << 31); => -4 0x7ffffffc -4 0x80000000
        put(ivec2(z + 1, -8) << 2u); put(ivec2(z + 16, -8) >> uvec2(4, 1));    => 4 -32 1 -4
        put(z - 1 < 1u); put(z - 1 < 1); put(z - 1 == 0xFFFFFFFFu);            => false true true
        put(z + 0xFFFFFFFF); put(z + 017); put(z + 3000000000u > 0u); put(~z); => -1 15 true -1
        put(int(z - 1.75)); put(uint(z + 3e9)); put(float(uint(z - 256)));     => -1 0xb2d05e00 4294967000.0
        put(bool(z + 0.25)); put(bool(z + 256)); put(float(z == 0)); put(ivec2(bvec2(z, -0.5))); => true true 1.0 0 1
        put((z + 1) / 2 * 2.0); put((z + 1) * 2.0 / 4); put(z + 16777217 == 16777216.0); => 0.0 0.5 true
        put(z + 1 - (2 - 3)); put(- -(z + 2)); put((z + 24) / (2 * 3)); put(z + 6 & 3 | 8 ^ 1); => 2 2 4 11",
    );
}

#[test]
fn matrix_operators_work_on_every_shape() {
    check_folded_too(
        "void put(mat2 m) { put(ivec4(m)); }
        void put(mat2x3 m) { put(ivec3(m[0])); put(ivec3(m[1])); }",
        "put(-mat2(z + 1, 2, 3, 4)); put(+mat2(z + 5));                        => -1 -2 -3 -4 5 0 0 5
        put(-mat2x3(z + 1, 2, 3, 4, 5, 6));                                    => -1 -2 -3 -4 -5 -6
        put(mat2(z + 1) + 2.0); put(10.0 - mat2(z + 1));                       => 3 2 2 3 9 10 10 9
        put(mat2(z + 8, 4, 2, 16) / 2.0); put(16.0 / mat2(z + 8, 4, 2, 1));    => 4 2 1 8 2 4 8 16
        put(mat2(z + 8, 4, 6, 9) / mat2(2, 4, 2, 1));                          => 4 1 3 9
        mat2 m = mat2(z + 1); put(m++); put(m); put(--m);                      => 1 0 0 1 2 1 1 2 1 0 0 1
        put(mat3x2(z + 1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 1, 0, 2, 0));          => 6 8 6 8
        put(ivec2(vec3(z + 1, 2, 3) * mat2x3(1, 0, 1, 0, 2, 0)));              => 4 4
        put(ivec3(mat2x3(1, 0, 1, 0, 2, 0) * vec2(z + 3, 4)));                 => 3 8 3
        put(matrixCompMult(mat2(z + 1, 2, 3, 4), mat2(2))); put(outerProduct(vec3(z + 1, 2, 3), vec2(1, 10)));
                                                                               => 2 0 0 8 1 2 3 10 20 30
        put(mat2(z + 1) == mat2(1)); put(mat2(z + 1) != mat2(1, 0, 1, 1));     => true true",
    );
}

#[test]
fn constructors_deal_out_their_components() {
    check_folded_too(
        "void put(mat2x3 m) { put(ivec3(m[0])); put(ivec3(m[1])); }",
        "put(mat2x3(z + 7)); put(mat2x3(mat2(z + 1, 2, 3, 4)));                => 7 0 0 0 7 0 1 2 0 3 4 0
        put(ivec3(mat3(mat2(z + 5))[2])); put(ivec4(mat2(mat3(z + 1, 2, 3, 4, 5, 6, 7, 8, 9)))); => 0 0 1 1 2 4 5
        put(mat2x3(vec2(z + 1, 2), ivec2(3, 4), true, uvec3(6, 7, 8)));        => 1 2 3 4 1 6
        put(ivec3(mat2(z + 1, 2, 3, 4))); put(int(vec3(z + 2.5, 0, 0))); put(ivec4(9, mat2(z + 1, 2, 3, 4)));
                                                                               => 1 2 3 2 9 1 2 3
        put(ivec4(z == 0, vec2(-1.5, 2.5), 7u)); put(ivec3(bvec3(z + 2)));     => 1 -1 2 7 1 1 1
        put(ivec3(z + 1, 2, 3).zzx.yz); put(ivec3(z + 1, 2, 3).zyx[z + 2]);    => 3 1 1",
    );
}

#[test]
fn aggregates_compare_as_wholes() {
    check_folded_too(
        "struct Inner { vec2 v; bool b; }; struct Outer { Inner list[2]; mat2 m; };
        #define OUTER(y, b) Outer(Inner[](Inner(vec2(0), true), Inner(vec2(1, y), b)), mat2(1))",
        "put(ivec2(z, 1) == ivec2(0, 2)); put(ivec2(z, 1) != ivec2(0, 2)); put(bvec2(z, 1) == bvec2(0, 1));
                                                                               => false true true
        put(int[](z, 1) == int[](0, 1)); put(int[](z, 1) != int[](0, 2));      => true true
        put(OUTER(z, true) == OUTER(0, true)); put(OUTER(z, true) == OUTER(1, true)); => true false
        put(OUTER(z, true) != OUTER(0, false)); put(OUTER(z, true) == OUTER(-0.0, true)); => true true",
    );
}

#[test]
fn arrays_take_their_sizes_from_initializers() {
    check(
        "const float[] WEIGHTS = float[](0.5, 0.25, 0.125, 0.0625);
        const int GRID[][] = { { 1, 2, 3 }, { 4, 5, 6 } };
        const struct Entry { int key; int values[2]; } ENTRIES[] = { { 1, { 2, 3 } }, { 4, { 5, 6 } } };
        int open[];
        int sized[WEIGHTS.length() + GRID[1][0]];",
        "put(WEIGHTS.length()); put(WEIGHTS[z + 2]); put(sized.length());      => 4 0.125 8
        put(GRID.length()); put(GRID[z].length()); put(GRID[z + 1][z + 2]);    => 2 3 6
        put(ENTRIES.length()); put(ENTRIES[z + 1].values[z]);                  => 2 5
        int[] a = int[](z, 1), b = int[3](4, 5, 6); put(a.length()); put(b.length()); => 2 3
        float copy[] = WEIGHTS; copy[z] = 2.0; put(copy[0] + WEIGHTS[z]);      => 2.5
        int[2] rows[] = int[][](int[](1, z), int[](3, 4), int[](5, 6)); put(rows.length()); put(rows[2][z]); => 3 5
        open[2] = z + 4; put(open[2]); put(vec3(z).length()); put(mat4x2(z).length()); => 4 3 4",
    );
}

#[test]
fn atomics_work_on_plain_integers() {
    check(
        "layout(std430, binding = 1) buffer Cells { int a; uint b; int rest[]; };
        shared int counter;",
        "a = 6; put(atomicAdd(a, -8)); put(atomicMin(a, 1)); put(atomicMax(a, 3)); put(a); => 6 -2 -2 3
        b = 0x80000000u; atomicMax(b, 1u); put(b); atomicMin(b, 12u); atomicXor(b, 5u); put(b); => 0x80000000 9
        rest[1] = 4; put(atomicCompSwap(rest[z + 1], 3, 9)); put(atomicCompSwap(rest[1], 4, 7)); put(rest[1]); => 4 4 7
        counter = 5; counter += 1; put(atomicAdd(counter, 1)); put(counter++); => 6 7",
    );
}

#[test]
fn atomics_work_on_members_and_components() {
    check_in(
        ALL,
        "struct Tally { int low; uint bits[2]; };
        layout(std430, binding = 1) buffer Cells { Tally tally; ivec2 pair; };
        shared Tally local;",
        "pair = ivec2(1, 2); put(atomicExchange(pair.y, 8)); atomicOr(pair[z], 2); put(pair); => 2 3 8
        tally = Tally(1, uint[](2, 12)); atomicAnd(tally.bits[z + 1], 6u); Tally t = tally; put(t.bits[1]); => 4
        local = Tally(1, uint[](2, 3)); atomicAdd(local.low, 4); put(local == Tally(5, uint[](2, 3))); => true",
    );
}

#[test]
fn names_that_a_target_reserves_are_free() {
    check(
        "struct metal { int device; int thread; int float2; };
        const int constant = 2;
        int threadgroup = 3;
        int kernel(int vertex, int fragment) { return vertex * 10 + fragment; }
        int operator(int new, int delete) { return new - delete; }
        float saturate(float f) { return f + 1.0; }
        float rsqrt(float f) { return f * 2.0; }
        int main0() { return 4; }
        layout(std430, binding = 1) buffer array { int private; int auto; } texture2d;",
        "metal m = metal(z + 1, 2, 3); put(kernel(m.device, m.thread + m.float2)); => 15
        put(operator(threadgroup, constant)); put(main0());                    => 1 4
        put(saturate(z + 4.0)); put(rsqrt(z + 4.0)); put(inversesqrt(z + 4.0) < 1.0); => 5.0 8.0 true
        texture2d.private = 2; texture2d.auto = 3; put(texture2d.private * texture2d.auto); => 6
        int and = z + 1, or = 2, xor = 3, char = 4, signed = 5, nullptr = 6;
        put(and + or + xor + char + signed + nullptr);                         => 21
        int float4 = z + 1, int2 = 2, as_type = 3; put(ivec2(vec4(float4, int2, as_type, 0).yz)); => 2 3
        int NAN = z + 1, M_PI_F = 2, INT_MAX = 3, assert = 4; put(NAN + M_PI_F + INT_MAX + assert); => 10
        int select = z + 1, fmod = 2, _1 = 3, _t = 4; put(mix(select, fmod, z == 0) + _1++ * _t++); => 14",
    );
}

#[test]
fn an_array_may_be_sized_by_a_specialization_constant() {
    let shader = "#version 450
        layout(local_size_x = 1) in;
        layout(constant_id = 7) const int COUNT = 3;
        const int DOUBLED = COUNT * 2;
        struct Window { int samples[COUNT]; };
        layout(std430, binding = 0) buffer Out { int v[]; };
        layout(std430, binding = 1) readonly buffer Spare { Window spare; };
        shared int tile[DOUBLED + 1];
        int last(Window w) { return w.samples[COUNT - 1]; }
        void main() {
            Window w;
            for (int i = 0; i < w.samples.length(); i++) w.samples[i] = i * 7;
            tile[DOUBLED] = last(w);
            v[0] = w.samples.length(); v[1] = tile.length(); v[2] = tile[DOUBLED];
        }";
    Job::compute(shader).expect_ints(ALL, &[3, 7, 14]);
    Job::compute(shader).constant("COUNT", 5).expect_ints(ALL_BUT_WGSL, &[5, 11, 28]);
}

#[test]
fn the_remainder_of_specialization_constants_has_the_sign_of_the_dividend() {
    let shader = "#version 450
        layout(local_size_x = 1) in;
        layout(constant_id = 0) const int N = -7;
        const int REST = (N * 3 - 2) % 4;
        layout(std430, binding = 0) buffer Out { int v[]; };
        void main() {
            const int STEP = 3;
            const int STEPS[2] = int[](STEP, 5);
            v[0] = REST; v[1] = (N * STEP + 2) % 4; v[2] = N % STEP; v[3] = (N * STEPS[N & 1]) % 6;
        }";
    Job::compute(shader).expect_ints(ALL, &[-3, -3, -1, -5]);
    Job::compute(shader).constant("N", 4).expect_ints(ALL, &[2, 2, 1, 0]);
}

#[test]
fn a_constant_index_may_be_out_of_range_by_default() {
    let shader = "#version 450
        layout(local_size_x = 1) in;
        layout(constant_id = 0) const int COUNT = 2;
        layout(std430, binding = 0) buffer Out { int v[]; };
        void main() {
            int open[COUNT];
            for (int i = 0; i < COUNT; i++) open[i] = 10 + i;
            int three[3] = int[](1, 2, 3);
            if (COUNT > 4) { v[0] = open[4];  v[1] = three[COUNT - 3];  v[2] = ivec3(5, 6, 7)[7 - COUNT]; }
            v[3] = open[1];
        }";
    Job::compute(shader).expect_ints(ALL, &[0, 0, 0, 11]);
    Job::compute(shader).constant("COUNT", 5).expect_ints(ALL_BUT_WGSL, &[14, 3, 7, 11]);
}

#[test]
fn operators_keep_their_precedence() {
    check_folded_too(
        "",
        "put(z + 1 << 2 + 1); put(z + 5 & 6 ^ 3); put(z + 1 < 2 == 3 < 2); put(-z - 3 * -2); => 8 7 false 6
        put(z == 0 || z == 1 && z == 2); put(z == 0 ^^ z == 0 && z == 1); put(z == 0 || z == 0 ^^ z == 0);
                                                                               => true true true
        put(z + 64 / 8 / 2); put(z + 64 / (8 / 2)); put((z + 7) * 3 % 4); put(z + 7 * (3 % 4)); => 4 16 1 21
        int a = z + 9, b = 4, c = 2; put(a - (b - c)); put(a / (b / c)); put(a >> (b >> c)); put(a * (b / 3)); => 7 4 4 9
        float a = z + 2.0; put(a - -a); put(-(-a)); put(- -1.5); put(a + +a); put(-(a - 3.0)); => 4.0 2.0 1.5 4.0 1.0
        int a = z + 1, b = 2; put(a+++b); put(a - --b); put(-a++); put(a);     => 3 1 -2 3
        bool t = z == 0, f = !t; put(!(t && f)); put((t || f) && f); put(!t == f); put((t ? f : t) ? 1 : 2);
                                                                               => true false true 2
        int a = z + 8; a /= 2 + 2; put(a); a *= 1 + 2; put(a); a -= 5 - 3; put(a); a <<= 1 | 2; put(a); => 2 6 4 32
        int a = z + 12; a = 20 - a; put(a); a = 24 / a; put(a); a = a - 1 - 1; put(a); => 8 3 1
        mat2 a = mat2(z + 1, 2, 3, 4), b = mat2(0, 1, 1, 0); a = b * a; put(ivec4(a)); => 2 1 4 3",
    );
}

#[test]
fn floats_keep_every_bit() {
    check_folded_too(
        "",
        "put(z + 0.1); put(z + 16777215.0); put(z + 1.0000001);                => 0.1 16777215.0 1.0000001
        put(z + 3.4028235e38); put(z + 1.1754944e-38);                         => 3.4028235e38 1.1754944e-38
        put(z + 0.33333334); put(z + 1.5e-10); put(z + .5e1); put(z + 5.F);    => 0.33333334 1.5e-10 5.0 5.0
        put(floatBitsToInt(z + 1e39)); put(floatBitsToInt(z - 1.0 / 0.0));     => 0x7f800000 0xff800000
        put(isnan(intBitsToFloat(z + 0x7fc00000))); put(isinf(z + 1e39));      => true true",
    );
}

/// WGSL lets a compiler assume that there are no NaNs.
#[test]
fn a_nan_is_equal_to_nothing() {
    let case = "float nan = intBitsToFloat(z + 0x7fc00000); put(nan != nan); put(vec2(nan, 0) == vec2(nan, 0));";
    check_in(ALL_BUT_WGSL, "", &format!("{case} => true false\nconst int z = 0; {case} => true false"));
}

#[test]
fn a_work_group_shares_its_memory() {
    let shader = "#version 450
        layout(local_size_x = 2, local_size_y = 2) in;
        layout(std430, binding = 0) buffer Out { int v[]; };
        shared int tile[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
        int own = 100;
        int publish(int value) { barrier(); tile[gl_LocalInvocationIndex] = value; barrier(); return 0; }
        void main() {
            uint i = gl_LocalInvocationIndex;
            own += int(gl_GlobalInvocationID.x + 10 * gl_GlobalInvocationID.y);
            publish(own);
            v[gl_WorkGroupID.x * 4 + i] = tile[3 - i] + publish(1000 * int(i)) + tile[i ^ 1];
        }";
    Job::compute(shader).groups([2, 1, 1]).expect_ints(ALL, &[1111, 110, 3101, 2100, 1113, 112, 3103, 2102]);
}

#[test]
fn an_array_without_a_size_has_the_length_that_it_ends_up_with() {
    check("int list[];", "put(list.length()); list[6] = z; put(list[2] = list.length());  => 7 7")
}

#[test]
fn integers_wrap_in_constant_expressions_too() {
    check_folded_too("", "put(z + 2147483647 + 1); put(-uint(z + 1)); put((z - 7) % 3); => 0x80000000 -1 -1");
}
