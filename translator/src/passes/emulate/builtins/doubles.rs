//! The functions of doubles that need their bits, for a target that only adds, multiplies, divides and compares them.

use super::Formula::{self, OfScalars};
use crate::ir::Builtin::{self, *};
use crate::ir::Scalar::{F32, F64, I32, U32};
use crate::ir::build::Term;
use crate::ir::{StmtKind, Type};

/// The field of the exponent in the high word, and its value for 1.0.
const EXPONENT: u32 = 0x7ff0_0000;
const BIAS: u32 = 1023;

pub(super) fn formula(builtin: Builtin) -> Option<Formula> {
    Some(match builtin {
        Sign => OfScalars("x", |x| x[0].greater(0).choose(x[0].like(1), x[0].less(0).choose(x[0].like(-1.0), x[0]))),
        Trunc => OfScalars("x", truncate),
        Floor => OfScalars("x", |x| {
            let whole = x[0].apply(Trunc, &[]).keep("whole");
            whole.greater(x[0]).choose(whole - 1, whole)
        }),
        Ceil => OfScalars("x", |x| -(-x[0]).floor()),
        Sqrt => OfScalars("x", square_root),
        IsNan => OfScalars("x", |x| {
            let bits = words(x[0]).keep("bits");
            (bits.at(1) & 0x7fff_ffff | bits.at(0).min(1)).greater(EXPONENT)
        }),
        IsInf => OfScalars("x", |x| {
            let bits = words(x[0]).keep("bits");
            (bits.at(1) & 0x7fff_ffff).equal(EXPONENT) & bits.at(0).equal(0)
        }),
        Ldexp => OfScalars("x, e", |x| {
            let all = x[1].clamp(-2.0 * f64::from(BIAS - 1), 2 * BIAS).keep("exponent");
            x[0] * power_of_two(all >> 1) * power_of_two(all - (all >> 1))
        }),
        // A denormal counts as zero, as GLSL allows.
        Frexp => Formula::Whole("x, out e", |x| {
            let fractions = (0..x[0].ty.components().into()).map(|at| {
                let bits = words(x[0].at(at)).keep("bits");
                let is_zero = (bits.at(1) & EXPONENT).equal(0).keep("is_zero");
                x[1].at(at).store(is_zero.choose(x[0].b.int(0), exponent(bits) + 1));
                is_zero.choose(
                    x[0].at(at) * x[0].at(at).like(0),
                    from_words(bits.at(0), bits.at(1) & !EXPONENT | (BIAS - 1) << 20),
                )
            });
            x[0].b.vector(&Vec::from_iter(fractions))
        }),
        _ => return None,
    })
}

fn words(x: Term<'_>) -> Term<'_> {
    x.b.builtin(UnpackDouble2x32, &[x], Type::Vector(U32, 2))
}

fn from_words<'b>(low: Term<'b>, high: Term<'b>) -> Term<'b> {
    low.b.builtin(PackDouble2x32, &[low.b.vector(&[low, high])], Type::Scalar(F64))
}

fn exponent(bits: Term<'_>) -> Term<'_> {
    ((bits.at(1) & EXPONENT) >> 20).to(I32) - BIAS
}

fn power_of_two(exponent: Term<'_>) -> Term<'_> {
    let high = (exponent + BIAS).to(U32) << 20;
    from_words(high.like(0), high)
}

/// Clears the bits of the fraction.
fn truncate<'b>(x: &[Term<'b>]) -> Term<'b> {
    let bits = words(x[0]).keep("bits");
    let count = (52.0 - exponent(bits)).max(0).keep("count");
    let cleared = |word: Term<'b>, count: Term<'b>| word >> count << count;
    let low = count.less(32).choose(cleared(bits.at(0), count.min(31)), 0);
    from_words(low, count.greater(52).choose(bits.at(1) & 0x8000_0000, cleared(bits.at(1), (count - 32).clamp(0, 20))))
}

/// Scales by a power of 4 into the range of floats, and improves their root with two steps of Newton's method.
fn square_root<'b>(x: &[Term<'b>]) -> Term<'b> {
    let b = x[0].b;
    b.when(x[0].equal(0) | x[0].greater(f64::MAX), || b.push(StmtKind::Return(Some(x[0].id))));
    let half = (exponent(words(x[0])) >> 1).keep("scale");
    let scaled = (x[0] * power_of_two(-half) * power_of_two(-half)).keep("scaled");
    let root = scaled.to(F32).sqrt().to(F64).keep("root");
    (0..2).for_each(|_| root.store(root + (scaled / root - root) * 0.5));
    root * power_of_two(half)
}
