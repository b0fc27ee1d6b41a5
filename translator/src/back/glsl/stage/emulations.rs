//! The GLSL of the built-ins that older versions lack.
//!
//! In a body, `$R` is the result's type and `$T` the first parameter's. `$F`, `$I` and `$U` have the shape of `$T`,
//! with `float`, `int` and `uint` components.

use crate::back::glsl::edition::Edition;
use crate::ir::{Builtin, Scalar, Type};

pub struct Emulation {
    pub parameters: &'static [&'static str],
    pub body: String,
    /// Whether the body is for scalars alone.
    pub is_scalar: bool,
}

fn generic(parameters: &'static [&'static str], body: impl Into<String>) -> Option<Emulation> {
    Some(Emulation { parameters, body: body.into(), is_scalar: false })
}

fn scalar(parameters: &'static [&'static str], body: &str) -> Option<Emulation> {
    Some(Emulation { parameters, body: body.into(), is_scalar: true })
}

/// The emulation of `builtin` for a first argument of type `first`. `Mod` stands for `%`.
pub fn emulation(builtin: Builtin, first: Type, result: Type, target: Edition) -> Option<Emulation> {
    let with_integers = || {
        if target.legacy || first.scalar().is_some_and(|scalar| scalar.bytes() != 4) {
            None
        } else {
            packing(builtin).or_else(|| bits(builtin))
        }
    };
    common(builtin).or_else(|| matrix(builtin, first, result)).or_else(with_integers)
}

/// A wrapper for a function whose result has less than full precision in ES, which would spread to what is computed
/// from it.
pub fn widened(builtin: Builtin) -> Option<Emulation> {
    use Builtin::*;
    match builtin {
        UnpackHalf2x16 | UnpackUnorm4x8 | UnpackSnorm4x8 | BitCount | FindLsb | FindMsb => {
            generic(&["value"], format!("return {}(value);", builtin.name()))
        }
        _ => None,
    }
}

fn common(builtin: Builtin) -> Option<Emulation> {
    use Builtin::*;
    match builtin {
        Sinh => generic(&["x"], "return 0.5 * (exp(x) - exp(-x));"),
        Cosh => generic(&["x"], "return 0.5 * (exp(x) + exp(-x));"),
        Tanh => generic(&["x"], "$T e = exp(-2.0 * abs(x));\nreturn sign(x) * (1.0 - e) / (1.0 + e);"),
        Asinh => generic(&["x"], "return sign(x) * log(abs(x) + sqrt(x * x + 1.0));"),
        Acosh => generic(&["x"], "return log(x + sqrt(x * x - 1.0));"),
        Atanh => generic(&["x"], "return 0.5 * log((1.0 + x) / (1.0 - x));"),
        Trunc => generic(&["x"], "return sign(x) * floor(abs(x));"),
        Round | RoundEven => scalar(
            &["x"],
            "float low = floor(x);
            float rest = x - low;
            return rest > 0.5 || rest == 0.5 && mod(low, 2.0) != 0.0 ? low + 1.0 : low;",
        ),
        Modf => generic(&["x", "whole"], "whole = sign(x) * floor(abs(x));\nreturn x - whole;"),
        Mod => generic(&["x", "y"], "return x - x / y * y;"),
        Abs => scalar(&["x"], "return x < 0 ? -x : x;"),
        Sign => generic(&["x"], "return $T(sign($F(x)));"),
        Min => scalar(&["x", "y"], "return y < x ? y : x;"),
        Max => scalar(&["x", "y"], "return x < y ? y : x;"),
        Clamp => scalar(&["x", "low", "high"], "return x < low ? low : x > high ? high : x;"),
        MixSelect => scalar(&["x", "y", "a"], "return a ? y : x;"),
        IsNan => scalar(&["x"], "return !(x < 1.0 || x > 0.0);"),
        IsInf => scalar(&["x"], "return abs(x) > 3.4028234e38;"),
        Fma => generic(&["a", "b", "c"], "return a * b + c;"),
        // A power of two may be out of range where the result is not, so it is applied in two halves.
        Ldexp => generic(&["x", "e"], "$I low = e / 2;\nreturn x * exp2($F(low)) * exp2($F(e - low));"),
        Frexp => scalar(
            &["x", "e"],
            "e = 0;
            if (x == 0.0) return x;
            float power = clamp(floor(log2(abs(x))), -125.0, 126.0);
            float fraction = x * exp2(-power);
            float excess = floor(log2(abs(fraction)) + 0.5);
            fraction *= exp2(-excess);
            bool is_large = abs(fraction) >= 1.0;
            e = int(power + excess) + int(is_large);
            return is_large ? 0.5 * fraction : fraction;",
        ),
        _ => None,
    }
}

fn matrix(builtin: Builtin, first: Type, result: Type) -> Option<Emulation> {
    let list = |count: u8, item: &dyn Fn(u8) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    match (builtin, first, result) {
        (Builtin::OuterProduct, _, Type::Matrix(_, columns, _)) => {
            generic(&["c", "r"], format!("return $R({});", list(columns, &|column| format!("c * r[{column}]"))))
        }
        (Builtin::Transpose, Type::Matrix(_, columns, rows), _) => {
            let row = |row: u8| list(columns, &|column| format!("m[{column}][{row}]"));
            generic(&["m"], format!("return $R({});", list(rows, &row)))
        }
        (Builtin::Determinant, Type::Matrix(Scalar::F32, size, _), _) => generic(
            &["m"],
            match size {
                2 => "return m[0].x * m[1].y - m[1].x * m[0].y;".into(),
                3 => "return dot(m[0], cross(m[1], m[2]));".into(),
                _ => format!("{MINORS}return dot(s, v) + dot(t, u);"),
            },
        ),
        (Builtin::Inverse, Type::Matrix(Scalar::F32, size, _), _) => generic(
            &["m"],
            match size {
                2 => "return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / (m[0].x * m[1].y - m[1].x * m[0].y);".into(),
                3 => "vec3 a = cross(m[1], m[2]), b = cross(m[2], m[0]), c = cross(m[0], m[1]);
                    return mat3(a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z) / dot(m[0], a);"
                    .into(),
                _ => format!("{MINORS}{INVERSE_FROM_MINORS}"),
            },
        ),
        _ => None,
    }
}

/// The 2 by 2 minors of the first two and of the last two columns of a `mat4`.
const MINORS: &str = "vec3 s = cross(m[0].xyz, m[1].xyz), u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    vec3 t = cross(m[2].xyz, m[3].xyz), v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;\n";

const INVERSE_FROM_MINORS: &str = "vec4 a = vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t));
    vec4 b = vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t));
    vec4 c = vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s));
    vec4 d = vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s));
    mat4 adjugate = mat4(a.x, b.x, c.x, d.x, a.y, b.y, c.y, d.y, a.z, b.z, c.z, d.z, a.w, b.w, c.w, d.w);
    return adjugate / (dot(s, v) + dot(t, u));";

fn packing(builtin: Builtin) -> Option<Emulation> {
    use Builtin::*;
    let two = |halves: &str| generic(&["v"], format!("{halves}\nreturn parts.x | parts.y << 16;"));
    let four = |bytes: &str| {
        generic(&["v"], format!("{bytes}\nreturn parts.x | parts.y << 8 | parts.z << 16 | parts.w << 24;"))
    };
    match builtin {
        PackUnorm2x16 => two("uvec2 parts = uvec2(round(clamp(v, 0.0, 1.0) * 65535.0));"),
        PackSnorm2x16 => two("uvec2 parts = uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0))) & 0xffffu;"),
        PackUnorm4x8 => four("uvec4 parts = uvec4(round(clamp(v, 0.0, 1.0) * 255.0));"),
        PackSnorm4x8 => four("uvec4 parts = uvec4(ivec4(round(clamp(v, -1.0, 1.0) * 127.0))) & 0xffu;"),
        // The leading one, or a carry out of the fraction, adds itself to the exponent's field.
        PackHalf2x16 => two("vec2 size = min(abs(v), 65536.0);
            vec2 power = max(floor(log2(max(size, 1e-9))), -14.0);
            vec2 code = (power + 14.0) * 1024.0 + roundEven(size * exp2(10.0 - power));
            uvec2 is_negative = uvec2(lessThan(mix(v, 1.0 / v, equal(v, vec2(0.0))), vec2(0.0)));
            uvec2 parts = uvec2(mix(code, vec2(32256.0), isnan(v))) | is_negative << 15;"),
        UnpackUnorm2x16 => generic(&["p"], "return vec2(p & 0xffffu, p >> 16) / 65535.0;"),
        UnpackSnorm2x16 => generic(&["p"], "return max(vec2(ivec2(p << 16, p) >> 16) / 32767.0, -1.0);"),
        UnpackUnorm4x8 => generic(&["p"], "return vec4(uvec4(p, p >> 8, p >> 16, p >> 24) & 0xffu) / 255.0;"),
        UnpackSnorm4x8 => generic(&["p"], "return max(vec4(ivec4(p << 24, p << 16, p << 8, p) >> 24) / 127.0, -1.0);"),
        UnpackHalf2x16 => generic(
            &["p"],
            "uvec2 parts = uvec2(p, p >> 16);
            vec2 power = vec2(parts >> 10 & 31u), fraction = vec2(parts & 1023u);
            vec2 size = (fraction + 1024.0 * min(power, 1.0)) * exp2(max(power, 1.0) - 25.0);
            vec2 special = vec2(equal(fraction, vec2(0.0))) / (power - 31.0);
            size = mix(size, special, equal(power, vec2(31.0)));
            return mix(size, -size, bvec2(parts & 0x8000u));",
        ),
        _ => None,
    }
}

/// Leaves the upper half of the unsigned product of `x` and `y` in `high`.
const WIDE_PRODUCT: &str = "$U x0 = $U(x) & 0xffffu, x1 = $U(x) >> 16, y0 = $U(y) & 0xffffu, y1 = $U(y) >> 16;
    $U middle = x1 * y0 + (x0 * y0 >> 16);
    $U high = x1 * y1 + (middle >> 16) + (x0 * y1 + (middle & 0xffffu) >> 16);
    lsb = x * y;\n";

fn bits(builtin: Builtin) -> Option<Emulation> {
    use Builtin::*;
    match builtin {
        BitfieldExtract => generic(
            &["value", "offset", "bits"],
            "return bits == 0 ? $T(0) : value << (32 - offset - bits) >> (32 - bits);",
        ),
        BitfieldInsert => generic(
            &["base", "insert", "offset", "bits"],
            "if (bits == 0) return base;
            uint mask = ~0u >> (32 - bits) << offset;
            return $T($U(base) & ~mask | $U(insert) << offset & mask);",
        ),
        BitfieldReverse => generic(
            &["value"],
            "$U v = $U(value);
            v = v >> 1 & 0x55555555u | (v & 0x55555555u) << 1;
            v = v >> 2 & 0x33333333u | (v & 0x33333333u) << 2;
            v = v >> 4 & 0x0f0f0f0fu | (v & 0x0f0f0f0fu) << 4;
            v = v >> 8 & 0x00ff00ffu | (v & 0x00ff00ffu) << 8;
            return $T(v >> 16 | v << 16);",
        ),
        BitCount => generic(
            &["value"],
            "$U v = $U(value);
            v -= v >> 1 & 0x55555555u;
            v = (v & 0x33333333u) + (v >> 2 & 0x33333333u);
            return $I((v + (v >> 4) & 0x0f0f0f0fu) * 0x01010101u >> 24);",
        ),
        FindLsb => scalar(
            &["value"],
            "int at = -1;
            for (uint v = uint(value & -value); v != 0u; v >>= 1) at++;
            return at;",
        ),
        FindMsb => scalar(
            &["value"],
            "int at = -1;
            for (uint v = uint(value < $T(0) ? ~value : value); v != 0u; v >>= 1) at++;
            return at;",
        ),
        UaddCarry => {
            generic(&["x", "y", "carry"], "$T sum = x + y;\ncarry = (x & y | (x | y) & ~sum) >> 31;\nreturn sum;")
        }
        UsubBorrow => {
            generic(&["x", "y", "borrow"], "$T rest = x - y;\nborrow = (~x & y | ~(x ^ y) & rest) >> 31;\nreturn rest;")
        }
        UmulExtended => generic(&["x", "y", "msb", "lsb"], format!("{WIDE_PRODUCT}msb = high;")),
        ImulExtended => {
            generic(&["x", "y", "msb", "lsb"], format!("{WIDE_PRODUCT}msb = $T(high) - (x >> 31 & y) - (y >> 31 & x);"))
        }
        _ => None,
    }
}
