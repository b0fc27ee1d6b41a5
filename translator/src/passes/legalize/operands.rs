//! Gives operations the operands that a target takes.
//!
//! ```text
//! -u                 0u - u
//! wide << 3ul        wide << uint(3ul)
//! bitCount(u)        bitCount(int(u))
//! ```

use crate::ir::BinaryOp::{ShiftLeft, ShiftRight};
use crate::ir::*;

/// Leaves no negation of an unsigned number.
pub fn subtract_from_zero(module: &mut Module) {
    let is_wanted = |node: &Expr| {
        matches!(node.kind, ExprKind::Unary(UnaryOp::Negate, _))
            && node.ty.scalar().is_some_and(|scalar| scalar.is_integer() && !scalar.is_signed())
    };
    build::replace_nodes(module, &is_wanted, &mut |old| Some(old.like(0) - old.operands()[0]));
}

/// Makes each 64-bit count of a shift a `scalar`.
pub fn narrow_shift_counts(module: &mut Module, scalar: Scalar) {
    let is_shift = |node: &Expr| matches!(node.kind, ExprKind::Binary(ShiftLeft | ShiftRight, ..));
    build::replace_nodes(module, &is_shift, &mut |old| {
        let ExprKind::Binary(op, value, count) = old.kind else { return None };
        let count = old.b.of(count);
        (count.ty.scalar()?.bytes() == 8).then(|| old.b.of(value).binary(op, count.to(scalar)))
    });
}

/// Counts and finds the bits of an `int` in place of a `uint`, for a target whose result has the type of its operand.
pub fn count_signed_bits(module: &mut Module) {
    let is_count = |node: &Expr| matches!(node.kind, ExprKind::Builtin(Builtin::BitCount | Builtin::FindLsb, _));
    build::replace_nodes(module, &is_count, &mut |old| {
        let ExprKind::Builtin(builtin, _) = old.kind else { return None };
        let value = old.operands()[0];
        (value.ty.scalar()? == Scalar::U32).then(|| value.to(Scalar::I32).apply(builtin, &[]))
    });
}

/// Leaves no constant vector among the parts of a vector.
pub fn split_constant_parts(module: &mut Module) {
    let is_wanted = |node: &Expr| match (node.kind, node.ty) {
        (ExprKind::Construct(parts), Type::Vector(_, size)) => parts.len < size.into(),
        _ => false,
    };
    build::replace_nodes(module, &is_wanted, &mut |old| {
        let mut parts = Vec::new();
        for part in old.operands() {
            let Some(value) = old.b.module().constant(part.id) else {
                parts.push(part);
                continue;
            };
            let components = old.b.module()[value].to_vec();
            parts.extend(components.into_iter().map(|bits| old.b.bits(part.component_type(), &[bits])));
        }
        Some(old.b.vector(&parts))
    });
}
