//! The integer functions (GLSL 4.60, 8.8).

use super::Formula::{self, Void, Whole};
use crate::ir::Builtin::{self, *};
use crate::ir::Scalar::{self, I32, U32};
use crate::ir::build::Term;
use crate::ir::{StmtKind, Type};

/// `has` tells whether the target has a function for other components.
pub(super) fn formula(builtin: Builtin, scalar: Scalar, has: &dyn Fn(Builtin, Scalar) -> bool) -> Option<Formula> {
    Some(match builtin {
        FindLsb => Whole("value", |x| unsigned(x[0] & (!x[0] + 1)).apply(FindMsb, &[])),
        FindMsb if scalar.is_signed() => {
            Whole("value", |x| unsigned(x[0] ^ x[0] >> (width(x[0]) - 1)).apply(FindMsb, &[]))
        }
        FindMsb if scalar == U32 && has(FindMsb, I32) => {
            Whole("value", |x| (x[0] >> 1).to(I32).apply(FindMsb, &[]) + x[0].not_equal(0).to(I32))
        }
        FindMsb => Whole("value", |x| {
            (0..width(x[0]).ilog2()).for_each(|step| x[0].store(x[0] | x[0] >> (1u32 << step)));
            x[0].apply(BitCount, &[]) - 1
        }),
        _ if scalar.bytes() != 4 => return None,
        BitCount => Whole("value", bit_count),
        BitfieldExtract => Whole("value, offset, bits", |x| {
            x[2].equal(0).choose(x[0].like(0), x[0] << (32.0 - x[1] - x[2]) >> (32.0 - x[2]))
        }),
        BitfieldInsert => Whole("base, insert, offset, bits", insert),
        BitfieldReverse => Whole("value", reverse),
        UaddCarry => Whole("x, y, out carry", |x| {
            let sum = (x[0] + x[1]).keep("sum");
            x[2].store(sum.less(x[0]).to(U32));
            sum
        }),
        UsubBorrow => Whole("x, y, out borrow", |x| {
            x[2].store(x[0].less(x[1]).to(U32));
            x[0] - x[1]
        }),
        UmulExtended | ImulExtended => Void("x, y, out msb, out lsb", multiply_extended),
        _ => return None,
    })
}

fn width(value: Term<'_>) -> u32 {
    value.ty.scalar().map_or(32, |scalar| 8 * scalar.bytes())
}

fn unsigned(value: Term<'_>) -> Term<'_> {
    value.to(value.ty.scalar().map_or(U32, Scalar::unsigned))
}

/// Adds up the bits in ever wider fields.
fn bit_count<'b>(x: &[Term<'b>]) -> Term<'b> {
    let v = x[0].to(U32).keep("v");
    v.store(v - (v >> 1 & 0x5555_5555));
    v.store((v & 0x3333_3333) + (v >> 2 & 0x3333_3333));
    ((((v + (v >> 4)) & 0x0f0f_0f0f) * 0x0101_0101) >> 24).to(I32)
}

fn insert<'b>(x: &[Term<'b>]) -> Term<'b> {
    let b = x[0].b;
    b.when(x[3].equal(0), || b.push(StmtKind::Return(Some(x[0].id))));
    let mask = (!b.bits(Type::UINT, &[0]) >> (32.0 - x[3]) << x[2]).keep("mask");
    (x[0].to(U32) & !mask | x[1].to(U32) << x[2] & mask).cast_like(x[0])
}

/// Swaps ever wider neighbours.
fn reverse<'b>(x: &[Term<'b>]) -> Term<'b> {
    let v = x[0].to(U32).keep("v");
    for (width, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff_u32)] {
        v.store(v >> width & mask | (v & mask) << width);
    }
    (v >> 16 | v << 16).cast_like(x[0])
}

/// Long multiplication in halves of 16 bits. A negative factor was taken as 2³² too large.
fn multiply_extended(x: &[Term<'_>]) {
    let [x0, y0] = [(x[0], "x0"), (x[1], "y0")].map(|(factor, name)| (factor.to(U32) & 0xffff).keep(name));
    let [x1, y1] = [(x[0], "x1"), (x[1], "y1")].map(|(factor, name)| (factor.to(U32) >> 16).keep(name));
    let middle = (x1 * y0 + ((x0 * y0) >> 16)).keep("middle");
    let high = (x1 * y1 + (middle >> 16) + ((x0 * y1 + (middle & 0xffff)) >> 16)).cast_like(x[0]);
    let is_signed = high.ty.scalar() == Some(I32);
    x[2].store(if is_signed { high - (x[0] >> 31 & x[1]) - (x[1] >> 31 & x[0]) } else { high });
    x[3].store(x[0] * x[1]);
}
