//! Leaves the subgroup functions that are wave operations, with the operands that those take.

use crate::back::hlsl::{library, native};
use crate::ir::*;
use crate::passes::emulate::subgroups::emulate_subgroups;

pub fn emulate(module: &mut Module) {
    let lacks = |function: Subgroup, first: Type| {
        let takes_bool = !matches!(function, Subgroup::Arithmetic(..) | Subgroup::QuadBroadcast)
            && !matches!(
                function,
                Subgroup::QuadSwapHorizontal | Subgroup::QuadSwapVertical | Subgroup::QuadSwapDiagonal
            );
        library::pattern(Builtin::Subgroup(function), None).is_none()
            || (first.scalar() == Some(Scalar::Bool) && !takes_bool)
    };
    emulate_subgroups(module, &lacks);
    // The operations on bits take only unsigned integers of 32 bits or more.
    let is_other = |node: &Expr| {
        use Reduction::{And, Or, Xor};
        matches!(node.kind, ExprKind::Builtin(Builtin::Subgroup(Subgroup::Arithmetic(And | Or | Xor, _)), _))
            && !matches!(node.ty.scalar(), Some(Scalar::U32 | Scalar::U64))
    };
    build::replace_nodes(module, &is_other, &mut |call| {
        let ExprKind::Builtin(builtin, _) = call.kind else { return None };
        let words = if call.ty.scalar()? == Scalar::I64 { Scalar::U64 } else { Scalar::U32 };
        let pattern = format!("$T({})", library::pattern(builtin, None)?);
        Some(native::action(call.b, &pattern, &[call.operands()[0].to(words)], call.ty))
    });
}
