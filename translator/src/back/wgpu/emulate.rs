//! Replaces the operators and built-in functions that WGSL lacks, or that naga gives the wrong type.
//!
//! ```text
//! -u              0u - u
//! isnan(x)        emulated_isnan(x)
//! reflect(i, n)   reflect(vec2(i, 0), vec2(n, 0)).x
//! ```

use super::code::{Body, Builder, Helpers, map_exprs};
use crate::back::glsl::build;
use crate::ir::BinaryOp::{Add, BitAnd, BitOr, Multiply, ShiftLeft, ShiftRight, Subtract};
use crate::ir::Scalar::{F32, I32, U32};
use crate::ir::{Bits, Block, Builtin, ExprId, ExprKind, Module, Type, UnaryOp};

const INFINITY: Bits = 0x7f80_0000;

pub fn emulate(module: &mut Module) {
    let mut helpers = Helpers::default();
    map_exprs(module, &mut |b, expr| match b.module[expr].kind {
        ExprKind::Unary(UnaryOp::Negate, value)
            if b.ty(value).scalar().is_some_and(|scalar| scalar.is_integer() && !scalar.is_signed()) =>
        {
            let zero = b.filled(value, 0);
            Some(b.binary(zero, Subtract, value))
        }
        ExprKind::Binary(op @ (ShiftLeft | ShiftRight), value, count)
            if b.ty(count).scalar().is_some_and(|scalar| scalar.bytes() == 8) =>
        {
            let count = b.convert(count, U32);
            Some(b.binary(value, op, count))
        }
        ExprKind::Builtin(builtin, arguments) => {
            let arguments = b.module[arguments].to_vec();
            call(b, &mut helpers, builtin, arguments)
        }
        ExprKind::Construct(parts) if matches!(b.ty(expr), Type::Vector(..)) => {
            let parts = b.module[parts].to_vec();
            split_constants(b, b.ty(expr), &parts)
        }
        _ => None,
    });
}

/// From a vector that is made of a constant vector and other constants, naga writes invalid SPIR-V.
fn split_constants(b: &mut Builder<'_>, ty: Type, parts: &[ExprId]) -> Option<ExprId> {
    let mut split = Vec::new();
    for &part in parts {
        let (Type::Vector(scalar, _), Some(value)) = (b.ty(part), b.module.constant(part)) else {
            split.push(part);
            continue;
        };
        let components = b.module[value].to_vec();
        split.extend(components.into_iter().map(|bits| b.module.add_constant(Type::Scalar(scalar), &[bits], b.span)));
    }
    (split.len() > parts.len()).then(|| b.construct(ty, &split))
}

fn call(b: &mut Builder<'_>, helpers: &mut Helpers, builtin: Builtin, mut arguments: Vec<ExprId>) -> Option<ExprId> {
    use Builtin::*;
    let ty = b.ty(*arguments.first()?);
    let scalar = ty.scalar()?;
    let body: Body = match (builtin, scalar) {
        (BitCount | FindLsb, U32) => {
            let signed = b.convert(arguments[0], I32);
            return Some(b.call(builtin, &[signed], I32));
        }
        (Normalize | FaceForward | Reflect | Refract, _) if ty.components() == 1 => {
            let vectors = if builtin == Refract { 2 } else { arguments.len() };
            for argument in &mut arguments[..vectors] {
                let zero = b.filled(*argument, 0);
                *argument = b.construct(Type::Vector(scalar, 2), &[*argument, zero]);
            }
            let result = b.call(builtin, &arguments, scalar);
            return Some(b.run(result, 0, 1));
        }
        (IsNan, F32) => |b, x, _| {
            let magnitude = magnitude(b, x[0]);
            let infinity = b.filled(magnitude, INFINITY);
            Some(b.less(infinity, magnitude))
        },
        (IsInf, F32) => |b, x, _| {
            let magnitude = magnitude(b, x[0]);
            let (distance, one) = (b.with(magnitude, Subtract, INFINITY), b.filled(magnitude, 1));
            Some(b.less(distance, one))
        },
        (FindMsb, U32) => |b, x, _| {
            let signed = b.convert(x[0], I32);
            let (low, top, zero) = (b.call(FindMsb, &[signed], I32), b.filled(signed, 31), b.filled(signed, 0));
            let has_top = b.less(signed, zero);
            Some(b.call(MixSelect, &[low, top, has_top], I32))
        },
        (OuterProduct, _) => outer_product,
        (Modf, _) => |b, x, block| {
            let whole = b.call(Trunc, &x[..1], b.ty(x[0]).scalar()?);
            block.push(build::store(b.module, x[1], whole));
            Some(b.binary(x[0], Subtract, x[1]))
        },
        (Frexp, F32) => frexp,
        (UaddCarry, _) => |b, x, block| {
            let sum = b.binary(x[0], Add, x[1]);
            store_less(b, x[2], sum, x[0], block);
            Some(sum)
        },
        (UsubBorrow, _) => |b, x, block| {
            store_less(b, x[2], x[0], x[1], block);
            Some(b.binary(x[0], Subtract, x[1]))
        },
        (UmulExtended | ImulExtended, _) => multiply_extended,
        _ => return None,
    };
    let inputs = (0..arguments.len()).take_while(|&at| !builtin.is_output(at as u32)).count();
    Some(helpers.call(b, &format!("emulated_{}", builtin.name()), &arguments, inputs, body))
}

/// The bits of a float without its sign.
fn magnitude(b: &mut Builder<'_>, value: ExprId) -> ExprId {
    let bits = b.call(Builtin::FloatBitsToUint, &[value], U32);
    b.with(bits, BitAnd, 0x7fff_ffff)
}

/// `place = uint(left < right);`
fn store_less(b: &mut Builder<'_>, place: ExprId, left: ExprId, right: ExprId, block: &mut Block) {
    let less = b.less(left, right);
    let flag = b.convert(less, U32);
    block.push(build::store(b.module, place, flag));
}

fn outer_product(b: &mut Builder<'_>, x: &[ExprId], _: &mut Block) -> Option<ExprId> {
    let (Type::Vector(scalar, rows), count) = (b.ty(x[0]), b.ty(x[1]).components()) else { return None };
    let column = |at| {
        let factor = b.run(x[1], at, 1);
        b.binary(x[0], Multiply, factor)
    };
    let columns: Vec<ExprId> = (0..count).map(column).collect();
    Some(b.construct(Type::Matrix(scalar, count, rows), &columns))
}

/// A denormal counts as zero, as GLSL allows.
fn frexp(b: &mut Builder<'_>, x: &[ExprId], block: &mut Block) -> Option<ExprId> {
    let (bits, magnitude) = (b.call(Builtin::FloatBitsToUint, &x[..1], U32), magnitude(b, x[0]));
    let (field, zero) = (b.with(magnitude, ShiftRight, 23), b.filled(bits, 0));
    let (is_normal, exponent) = (b.less(zero, field), b.with(field, Subtract, 126));
    let exponent = b.call(Builtin::MixSelect, &[zero, exponent, is_normal], U32);
    let exponent = b.convert(exponent, b.ty(x[1]).scalar()?);
    block.push(build::store(b.module, x[1], exponent));
    let (sign, fraction) = (b.with(bits, BitAnd, 0x8000_0000), b.with(bits, BitAnd, 0x807f_ffff));
    let significand = b.with(fraction, BitOr, F32.float_bits(0.5));
    let significand = b.call(Builtin::MixSelect, &[sign, significand, is_normal], U32);
    Some(b.call(Builtin::UintBitsToFloat, &[significand], F32))
}

/// Long multiplication in halves of 16 bits. The high halves keep the sign.
fn multiply_extended(b: &mut Builder<'_>, x: &[ExprId], block: &mut Block) -> Option<ExprId> {
    let halves = |b: &mut Builder<'_>, value| (b.with(value, BitAnd, 0xffff), b.with(value, ShiftRight, 16));
    let multiply_add = |b: &mut Builder<'_>, left, right, addend| {
        let product = b.binary(left, Multiply, right);
        b.binary(product, Add, addend)
    };
    let ((left_low, left_high), (right_low, right_high)) = (halves(b, x[0]), halves(b, x[1]));
    let lowest = b.binary(left_low, Multiply, right_low);
    let carry = b.with(lowest, ShiftRight, 16);
    let carry = b.with(carry, BitAnd, 0xffff);
    let first = multiply_add(b, left_high, right_low, carry);
    let first = build::declare(b.module, "middle", first, Some(first), block);
    let (first_low, first_high) = halves(b, first);
    let second = multiply_add(b, left_low, right_high, first_low);
    let second_high = b.with(second, ShiftRight, 16);
    let carries = b.binary(first_high, Add, second_high);
    let (high, low) = (multiply_add(b, left_high, right_high, carries), b.binary(x[0], Multiply, x[1]));
    block.extend([build::store(b.module, x[2], high), build::store(b.module, x[3], low)]);
    None
}
