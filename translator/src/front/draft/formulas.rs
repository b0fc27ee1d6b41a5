//! The operations that SPIR-V and WGSL have, and GLSL says with several. An operand may be evaluated twice.

use crate::ir::build::Term;
use crate::ir::*;

/// The remainder that has the sign of the dividend.
pub fn float_remainder<'b>(left: Term<'b>, right: Term<'b>) -> Term<'b> {
    left - right * (left / right).apply(Builtin::Trunc, &[])
}

/// The nearest value that a 16-bit float holds.
pub fn quantize(value: Term<'_>) -> Term<'_> {
    let b = value.b;
    if value.ty != Type::FLOAT {
        return b.by_component(value.ty, &[value], &|own| quantize(own[0]));
    }
    let pair = value.splat(2);
    b.builtin(Builtin::UnpackHalf2x16, &[b.builtin(Builtin::PackHalf2x16, &[pair], Type::UINT)], pair.ty).at(0)
}

/// The bits of a value as another type of its size, by the plainest function that gives them.
pub fn bitcast(value: Term<'_>, ty: Type) -> Term<'_> {
    let b = value.b;
    let (Some(from), Some(to)) = (value.ty.scalar(), ty.scalar()) else {
        return if value.ty == ty { value } else { b.builtin(Builtin::Bitcast, &[value], ty) };
    };
    let builtin = match (from.is_float(), to.is_float()) {
        _ if value.ty == ty => return value,
        _ if from.bytes() != to.bytes() => return regroup(value, ty, [from, to]),
        (true, _) if to.is_signed() => Builtin::FloatBitsToInt,
        (true, _) => Builtin::FloatBitsToUint,
        (_, true) if from.is_signed() => Builtin::IntBitsToFloat,
        (_, true) => Builtin::UintBitsToFloat,
        _ => return value.to(to),
    };
    b.builtin(builtin, &[value], ty)
}

/// GLSL packs a vector into one integer that has its sign, and 16-bit floats into a `uint`.
fn regroup(value: Term<'_>, ty: Type, [from, to]: [Scalar; 2]) -> Term<'_> {
    let b = value.b;
    let [had, count] = [value.ty.components(), ty.components()];
    if had > 1 && count > 1 {
        let groups = had.min(count);
        let group =
            |at: u8| bitcast(value.components(at * had / groups, had / groups), Type::vector(to, count / groups));
        return b.vector(&Vec::from_iter((0..groups).map(group)));
    }
    let packed = |scalar: Scalar, count: u8| match (scalar, count) {
        (Scalar::F16, 2) => Type::Vector(scalar, 2),
        _ => Type::vector(scalar.with_sign(false), count),
    };
    let [first, second] = [packed(from, had), packed(to, count)];
    let builtin = match (from, to) {
        (_, Scalar::F64) if had == 2 => return b.builtin(Builtin::PackDouble2x32, &[bitcast(value, first)], ty),
        (Scalar::F64, _) if count == 2 => return bitcast(b.builtin(Builtin::UnpackDouble2x32, &[value], second), ty),
        _ => Builtin::Bitcast,
    };
    bitcast(b.builtin(builtin, &[bitcast(value, first)], second), ty)
}

/// The four bytes of an `int` or a `uint`, lowest first, each widened by that type's sign.
pub fn unpack_bytes(packed: Term<'_>) -> Term<'_> {
    let b = packed.b;
    let raised = packed.splat(4) << b.constant(Type::Vector(Scalar::U32, 4), &[24.0, 16.0, 8.0, 0.0]);
    raised >> 24
}

pub fn integer_dot<'b>(left: Term<'b>, right: Term<'b>) -> Term<'b> {
    let product = |at: u32| left.at(at) * right.at(at);
    (1..left.ty.components().into()).fold(product(0), |sum, at| sum + product(at))
}
