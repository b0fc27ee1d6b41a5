//! `half`, and integers of 8, 16 and 64 bits.

use shadebake_tests::Job;

use crate::case::{Case, check, kernel};

fn sized(text: &str) -> Job {
    kernel(&format!(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_shader_atomic_int64 : require
        {text}"
    ))
}

#[test]
fn sized_types() {
    check([
        Case::ints(
            "narrow integers wrap at their own width",
            sized(
                "void main() {
                    int8_t a = int8_t(127 + zero); uint16_t b = uint16_t(65535 + zero); i16vec2 c = i16vec2(zero - 300);
                    a++;
                    v[0] = a; v[1] = int(b * b); v[2] = int(~b); v[3] = (c * c).y; v[4] = a >> 2; v[5] = (c % c).x;
                    v[6] = int(-a < int8_t(0)); v[7] = sign(c).x + clamp(a, int8_t(-5), int8_t(5));
                }",
            ),
            &[-128, 1, 0, 24464, -32, 0, 1, -6],
        ),
        Case::ints(
            "64 bits",
            sized(
                "layout(std430, binding = 1) buffer In { int pad; uint64_t most; };
                void main() {
                    int64_t a = 0x7fffffffffffffffl + zero;
                    u64vec2 b = u64vec2(1 + zero) << 40;
                    atomicMax(most, b.y);
                    v[0] = int((a + 1l) >> 62); v[1] = int(b.x / 0x100000000ul); v[2] = unpack32(a).y;
                    v[3] = int(findMSB(b).x); v[4] = int(bitCount(a)); v[5] = int(most >> 39);
                }",
            ),
            &[-2, 256, i32::MAX, 40, 63, 2],
        ),
        Case::ints(
            "half",
            sized(
                "void main() {
                    float16_t h = float16_t(2048 + zero);
                    f16mat2 m = f16mat2(mat2(2 + zero, 0, 0, 4));
                    int exponent;
                    v[0] = int(h + 1.0hf); v[1] = int((inverse(m) * f16vec2(h)).y); v[2] = int(mod(h, 3.0hf));
                    v[3] = int(frexp(h, exponent) * 4.0hf); v[4] = exponent; v[5] = float16BitsToInt16(h);
                    v[6] = int(packFloat2x16(f16vec2(0, h)) >> 16); v[7] = int(mix(h, 0.0hf, 0.75hf));
                }",
            ),
            &[2048, 512, 2, 2, 12, 0x6800, 0x6800, 512],
        ),
        Case::ints(
            "in a buffer",
            sized(
                "layout(scalar, binding = 1) buffer In { uint8_t a; u8vec3 b; uint8_t c; u16vec3 d; i8vec2 list[2]; };
                void main() {
                    b.zy = u8vec2(40, 50);
                    v[0] = b.x; v[1] = b.y; v[2] = c; v[3] = d.y; v[4] = list[zero + 1].y;
                    v[5] = int(pack32(u8vec4(b, a)));
                }",
            )
            .buffer("In", 0..16u8),
            &[1, 50, 4, 0x0908, 15, 0x0028_3201],
        ),
    ]);
}
