//! Arithmetic and storage in 8, 16 and 64 bits.

use shadebake_tests::bytes;

use crate::setup::Setup;

const TYPES: &str = "EXT_shader_explicit_arithmetic_types";

/// Each row is an expression over `a` and `b`, which have the type `ty`, and its value as an `int64_t`.
#[track_caller]
fn check(ty: &str, inputs: [i64; 2], rows: &[(&str, i64)]) {
    let store = |(row, (expression, _))| format!("v[{row}] = int64_t({expression});\n");
    let statements: String = rows.iter().copied().enumerate().map(store).collect();
    let text = format!(
        "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Out {{ int64_t v[]; }};
        layout(binding = 1) buffer In {{ int64_t inputs[]; }};
        void main() {{
            {ty} a = {ty}(inputs[0]), b = {ty}(inputs[1]);
            {statements}
        }}"
    );
    let expected: Vec<i64> = rows.iter().map(|row| row.1).collect();
    Setup::compute(TYPES, &text).buffer("In", inputs).expect_values(&expected);
}

#[test]
fn eight_bits() {
    let signed =
        [("a + a", 56), ("a / b", -14), ("a >> 2", -25), ("abs(a)", 100), ("a + 200", 100), ("uint8_t(a)", 156)];
    check("int8_t", [-100, 7], &signed);
    let unsigned = [("a + b", 44), ("b - a", 156), ("a * b", 32), ("~a", 55), ("a > b", 1), ("int8_t(a)", -56)];
    check("uint8_t", [200, 100], &unsigned);
    check("uint8_t", [1, 2], &[("pack32(u8vec4(a, b, 3, 4))", 0x0403_0201), ("unpack8(0x0a0b0c0du).z * b", 22)]);
}

#[test]
fn sixteen_bits() {
    let signed = [("a * b", -24464), ("a - 3000s", 32536), ("min(a, b)", -30000), ("uint(a)", 4_294_937_296)];
    check("int16_t", [-30000, 3], &signed);
    check("uint16_t", [65535, 2], &[("a + b", 1), ("a % 1000us", 535), ("a << b", 65532), ("a + 1", 65536)]);
}

#[test]
fn half_floats() {
    let rows = [
        ("a + b", 2048),
        ("float(a) + b", 2049),
        ("isinf(a * a)", 1),
        ("float16BitsToUint16(b * 1.5hf)", 0x3e00),
        ("packFloat2x16(f16vec2(b, -b))", 0xbc00_3c00),
        ("dot(f16vec2(b, 2), f16vec2(3, 4))", 11),
        ("(f16mat2(b, 2, 3, 4) * f16vec2(5, 6)).y", 34),
    ];
    check("float16_t", [2048, 1], &rows);
}

#[test]
fn sixty_four_bits() {
    let signed = [
        ("a * b", -15_000_000_000),
        ("a / b", -1_666_666_666),
        ("a >> 32", -2),
        ("b << 40", 3 << 40),
        ("abs(a) + 0x100000000l", 9_294_967_296),
        ("int(a)", -705_032_704),
        ("double(a) / 2.0", -2_500_000_000),
    ];
    check("int64_t", [-5_000_000_000, 3], &signed);
    let unsigned = [("a >> 60", 15), ("a > b", 1), ("a % b", 5), ("a + 2ul", 1), ("unpack32(b << 33).y", 20)];
    check("uint64_t", [-1, 10], &unsigned);
}

#[test]
fn narrow_members_have_their_own_bytes() {
    let text = "layout(local_size_x = 1) in;
        struct Item { uint8_t tag; i16vec3 at; float16_t weight; };
        layout(binding = 1, scalar) buffer Items { uint8_t first; Item items[2]; int64_t sum; };
        void main() {
            items[1] = items[0];
            items[1].tag += first;
            items[1].at.zx = items[0].at.xy;
            items[1].weight *= 2.0hf;
            sum = items[0].at.z;
        }";
    let before = [bytes([5_u16, 1, 10, 20, 0xffff, 0x3c00]), vec![0; 20]].concat();
    let extensions = format!("{TYPES} EXT_scalar_block_layout");
    let after = [5_u16, 1, 10, 20, 0xffff, 0x3c00, 6, 20, 20, 10, 0x4000, 0, 0xffff, 0xffff, 0xffff, 0xffff];
    Setup::compute(&extensions, text).buffer("Items", before).expect(|outcome| outcome.buffer("Items"), after.to_vec());
}

#[test]
fn storage_without_arithmetic() {
    let text = "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Out { uint16_t v[]; };
        layout(binding = 1) buffer In { i8vec2 pair; float16_t half_; };
        void main() {
            v[0] = uint16_t(uint(ivec2(pair).y + 1000));
            v[1] = uint16_t(uint(float(half_) * 100.0));
        }";
    let setup = Setup::compute("EXT_shader_8bit_storage EXT_shader_16bit_storage", text);
    setup.buffer("In", [0xfe01_u16, 0x3e00]).expect_values(&[998_u16, 150]);
}

#[test]
fn wide_and_float_atomics() {
    let text = "layout(local_size_x = 4) in;
        layout(binding = 0) buffer Out { uint64_t sum; int64_t least; float total; };
        void main() {
            atomicAdd(sum, 0xffffffffUL);
            atomicMin(least, -(int64_t(gl_LocalInvocationIndex) << 32));
            atomicAdd(total, 0.25);
        }";
    let setup = Setup::compute(&format!("{TYPES} EXT_shader_atomic_int64 EXT_shader_atomic_float"), text);
    setup.expect_values(&[4 * 0xffff_ffff_i64, -3 << 32, 1.0_f32.to_bits().into()]);
}

#[test]
fn integer_dot_products() {
    let text = "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Out { int v[]; };
        layout(binding = 1) buffer In { int word; };
        void main() {
            v[0] = dotPacked4x8EXT(word, 0x01010101);
            v[1] = int(dotPacked4x8EXT(uint(word), 0x01010101u));
            v[2] = dotPacked4x8EXT(0xff000000u, word);
            v[3] = dotEXT(unpack8(word), i8vec4(100, 100, 0, 0));
            v[4] = dotAccSatEXT(ivec2(word & 255, 1), ivec2(2), 0x7ffffffd);
        }";
    let setup = Setup::compute(&format!("{TYPES} EXT_integer_dot_product"), text);
    setup.buffer("In", [0xff03_0201_u32]).expect_values(&[5, 261, -255, 300, i32::MAX]);
}
