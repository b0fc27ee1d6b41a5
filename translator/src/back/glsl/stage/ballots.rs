//! Gives ballots the 64-bit masks of `GL_ARB_shader_ballot`, where the source used that extension. The IR holds them as
//! the `uvec4` of `GL_KHR_shader_subgroup_ballot`, which many OpenGL drivers lack.
//!
//! ```text
//! packUint2x32(subgroupBallot(b).xy)      ballotARB(b)
//! ```

use crate::back::glsl::edition::Edition;
use crate::back::glsl::library::arb_variable;
use crate::ir::*;

const MASK: Type = Type::Scalar(Scalar::U64);

pub fn narrow_ballots(module: &mut Module, edition: Edition) {
    if !edition.has_arb_ballot {
        return;
    }
    // A ballot keeps its place among the statements, so its value is in a temporary.
    let mut masks: Vec<VarId> = module.globals.clone();
    masks.retain(|&var| {
        module[var].ty != Type::UINT
            && module[var].qualifiers.builtin.is_some_and(|builtin| arb_variable(builtin).is_some())
    });
    build::expand_stmts(module, &mut |module, stmt, block| {
        if let StmtKind::Declare(var, Some(value)) = stmt.kind
            && matches!(module[value].kind, ExprKind::Builtin(Builtin::Subgroup(Subgroup::Ballot), _))
        {
            module[value].ty = MASK;
            masks.push(var);
        }
        block.push(stmt);
    });
    masks.iter().for_each(|&var| module[var].ty = MASK);
    build::replace_nodes(module, &|node| matches!(node.kind, ExprKind::Builtin(Builtin::Bitcast, _)), &mut |packed| {
        let ExprKind::Swizzle(mask, _) = packed.operands()[0].kind else { return None };
        let ExprKind::Var(var) = packed.b.of(mask).kind else { return None };
        masks.contains(&var).then(|| packed.b.var(var))
    });
}
