//! The angle, exponential, common and geometric functions (GLSL 4.60, 8.1 to 8.5).

use std::f64::consts::PI;

use super::Formula::{self, OfScalars, Whole};
use super::Library;
use crate::ir::Builtin::{self, *};
use crate::ir::Scalar::{self, F16, F32, I32, U16, U32};
use crate::ir::build::Term;

pub(super) fn formula(builtin: Builtin, scalar: Scalar, library: &Library<'_>) -> Option<Formula> {
    let has_bits = library.has_float_bits && matches!(scalar, F16 | F32);
    Some(match builtin {
        Radians => Whole("degrees", |x| x[0] * (PI / 180.0)),
        Degrees => Whole("radians", |x| x[0] * (180.0 / PI)),
        Sinh => Whole("x", |x| 0.5 * (x[0].exp() - (-x[0]).exp())),
        Cosh => Whole("x", |x| 0.5 * (x[0].exp() + (-x[0]).exp())),
        Tanh => Whole("x", |x| {
            let e = (-2.0 * x[0].abs()).exp().keep("e");
            x[0].sign() * (1.0 - e) / (1.0 + e)
        }),
        Asinh => Whole("x", |x| x[0].sign() * (x[0].abs() + (x[0] * x[0] + 1).sqrt()).log()),
        Acosh => Whole("x", |x| (x[0] + (x[0] * x[0] - 1).sqrt()).log()),
        Atanh => Whole("x", |x| 0.5 * ((1.0 + x[0]) / (1.0 - x[0])).log()),

        Abs => OfScalars("x", |x| x[0].less(0).choose(-x[0], x[0])),
        Sign if scalar.is_integer() => Whole("x", |x| x[0].to(F32).sign().cast_like(x[0])),
        Trunc => Whole("x", |x| x[0].sign() * x[0].abs().floor()),
        Round | RoundEven => OfScalars("x", round_even),
        Mod if scalar.is_integer() => Whole("x, y", remainder),
        Mod => Whole("x, y", |x| x[0] - x[1] * (x[0] / x[1]).floor()),
        Fract => Whole("x", |x| x[0] - x[0].floor()),
        InverseSqrt => Whole("x", |x| 1.0 / x[0].sqrt()),
        Modf => Whole("x, out whole", |x| {
            x[1].store(x[0].apply(Trunc, &[]));
            x[0] - x[1]
        }),
        Min => OfScalars("x, y", |x| x[1].less(x[0]).choose(x[1], x[0])),
        Max => OfScalars("x, y", |x| x[0].less(x[1]).choose(x[1], x[0])),
        Clamp => OfScalars("x, low, high", |x| x[0].less(x[1]).choose(x[1], x[0].greater(x[2]).choose(x[2], x[0]))),
        Mix => Whole("x, y, a", |x| x[0] * (1.0 - x[2]) + x[1] * x[2]),
        MixSelect => OfScalars("x, y, a", |x| x[2].choose(x[1], x[0])),
        Step => OfScalars("edge, x", |x| x[1].less(x[0]).choose(x[1].like(0), 1)),
        SmoothStep => Whole("low, high, x", |x| {
            let t = ((x[2] - x[0]) / (x[1] - x[0])).clamp(0, 1).keep("t");
            t * t * (3.0 - 2.0 * t)
        }),
        Fma => Whole("a, b, c", |x| x[0] * x[1] + x[2]),
        Ldexp => Whole("x, e", ldexp),

        // A compiler may take every float to be finite, but it cannot misjudge the bits.
        IsNan if has_bits => Whole("x", |x| magnitude(x[0]).greater(infinity(x[0]))),
        IsInf if has_bits => Whole("x", |x| magnitude(x[0]).equal(infinity(x[0]))),
        Frexp if has_bits && scalar == F32 => Whole("x, out e", frexp_by_bits),
        IsNan => OfScalars("x", |x| !(x[0].less(1) | x[0].greater(0))),
        IsInf => Whole("x", |x| x[0].abs().greater(3.402_823_4e38)),
        Frexp => Whole("x, out e", frexp_by_logarithm),

        Length => Whole("x", |x| x[0].dot(x[0]).sqrt()),
        Distance => Whole("p, q", |x| (x[0] - x[1]).apply(Length, &[])),
        Dot => Whole("x, y", |x| {
            let products = (x[0] * x[1]).keep("products");
            (1..products.ty.components().into()).fold(products.at(0), |sum, at| sum + products.at(at))
        }),
        Cross => Whole("x, y", |x| {
            x[0].b.vector(&[[1, 2], [2, 0], [0, 1]].map(|[i, j]| x[0].at(i) * x[1].at(j) - x[0].at(j) * x[1].at(i)))
        }),
        Normalize => Whole("x", |x| x[0] / x[0].apply(Length, &[])),
        FaceForward => Whole("n, i, reference", |x| x[2].dot(x[1]).less(0).choose(x[0], -x[0])),
        Reflect => Whole("i, n", |x| x[0] - 2.0 * x[1].dot(x[0]) * x[1]),
        Refract => Whole("i, n, eta", refract),
        _ => return None,
    })
}

/// It has the sign of the dividend, as the IR's `%` does.
pub(super) fn remainder<'b>(x: &[Term<'b>]) -> Term<'b> {
    x[0] - x[0] / x[1] * x[1]
}

fn round_even<'b>(x: &[Term<'b>]) -> Term<'b> {
    let low = x[0].floor().keep("low");
    let rest = (x[0] - low).keep("rest");
    let is_odd = low.apply(Mod, &[low.like(2)]).not_equal(0);
    (rest.greater(0.5) | rest.equal(0.5) & is_odd).choose(low + 1, low)
}

/// A power of two may be out of range where the result is not, so it is applied in two halves.
fn ldexp<'b>(x: &[Term<'b>]) -> Term<'b> {
    let low = (x[1] / 2).keep("low");
    x[0] * low.cast_like(x[0]).exp2() * (x[1] - low).cast_like(x[0]).exp2()
}

/// The bits of a float without its sign.
fn magnitude(x: Term<'_>) -> Term<'_> {
    match x.ty.scalar() {
        Some(F16) => x.b.builtin(FloatBitsToUint, &[x], x.ty.with_scalar(U16)) & 0x7fff,
        _ => x.apply(FloatBitsToUint, &[]) & 0x7fff_ffff,
    }
}

fn infinity(x: Term<'_>) -> u32 {
    if x.ty.scalar() == Some(F16) { 0x7c00 } else { 0x7f80_0000 }
}

/// A denormal counts as zero, as GLSL allows.
fn frexp_by_bits<'b>(x: &[Term<'b>]) -> Term<'b> {
    let bits = x[0].apply(FloatBitsToUint, &[]).keep("bits");
    let field = (bits >> 23 & 0xff).to(I32).keep("field");
    let is_normal = field.greater(0).keep("is_normal");
    x[1].store((field - 126) * is_normal.to(I32));
    let rest = (bits & 0x7f_ffff | 0.5f32.to_bits()) * is_normal.to(U32);
    (bits & 0x8000_0000 | rest).apply(UintBitsToFloat, &[])
}

/// `log2` is not exact, so its first answer is corrected twice.
fn frexp_by_logarithm<'b>(x: &[Term<'b>]) -> Term<'b> {
    let is_zero = x[0].equal(0).to(F32).keep("is_zero");
    let power = (x[0].abs() + is_zero).log2().floor().clamp(-125.0, 126.0).keep("power");
    let fraction = (x[0] * (-power).exp2()).keep("fraction");
    let excess = ((fraction.abs() + is_zero).log2() + 0.5).floor().keep("excess");
    fraction.store(fraction * (-excess).exp2());
    let is_large = fraction.abs().at_least(1).to(F32).keep("is_large");
    x[1].store(((power + excess + is_large) * (1.0 - is_zero)).to(I32));
    fraction * (1.0 - 0.5 * is_large)
}

fn refract<'b>(x: &[Term<'b>]) -> Term<'b> {
    let eta = x[2].cast_like(x[0]);
    let cosine = x[1].dot(x[0]).keep("cosine");
    let k = (1.0 - eta * eta * (1.0 - cosine * cosine)).keep("k");
    k.less(0).choose(x[0].like(0), eta * x[0] - (eta * cosine + k.sqrt()) * x[1])
}
