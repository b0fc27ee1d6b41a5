//! Keeps 8-bit integers in range. HLSL has none, so the text holds each in 32 bits.
//!
//! ```text
//! a + b      (a + b) & 0xffu       or, with a sign,      (a + b) << 24 >> 24
//! ```

use crate::back::hlsl::{library, native};
use crate::ir::*;

pub fn wrap_bytes(module: &mut Module) {
    let is_byte = |ty: Type| matches!(ty.scalar(), Some(Scalar::I8 | Scalar::U8));
    let counts = |node: &Expr| matches!(node.kind, ExprKind::Builtin(Builtin::BitCount, _));
    build::replace_nodes(module, &counts, &mut |call| {
        let value = call.operands()[0];
        is_byte(value.ty).then(|| value.to(Scalar::U8).apply(Builtin::BitCount, &[]))
    });
    build::replace_nodes(module, &|node| is_byte(node.ty) && may_leave_range(node.kind), &mut |old| {
        let wrap = if old.ty.scalar() == Some(Scalar::I8) { "($0 << 24 >> 24)" } else { "($0 & 0xffu)" };
        Some(match old.kind {
            ExprKind::Builtin(Builtin::BitfieldReverse, _) => {
                native::value(old.b, "($T(reversebits($0)) >> 24)", &old.operands(), old.ty)
            }
            ExprKind::Builtin(builtin @ Builtin::Subgroup(_), _) => {
                native::action(old.b, &wrap.replace("$0", library::pattern(builtin, None)?), &old.operands(), old.ty)
            }
            _ => native::value(old.b, wrap, &[old.copy()], old.ty),
        })
    });
}

fn may_leave_range(kind: ExprKind) -> bool {
    use BinaryOp::{Add, Divide, Multiply, ShiftLeft, Subtract};
    match kind {
        ExprKind::Builtin(Builtin::Subgroup(function), _) => matches!(function, Subgroup::Arithmetic(..)),
        ExprKind::Builtin(builtin, _) => matches!(builtin, Builtin::Abs | Builtin::BitfieldReverse),
        ExprKind::Binary(op, ..) => matches!(op, Add | Subtract | Multiply | Divide | ShiftLeft),
        _ => matches!(kind, ExprKind::Unary(..) | ExprKind::Convert(_)),
    }
}
