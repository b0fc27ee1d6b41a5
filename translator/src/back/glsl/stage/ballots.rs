//! Gives ballots the 64-bit masks of `GL_ARB_shader_ballot`, where the source used that extension. The IR holds them as
//! the `uvec4` of `GL_KHR_shader_subgroup_ballot`, which many OpenGL drivers lack.
//!
//! ```text
//! packUint2x32(subgroupBallot(b).xy)      ballotARB(b)
//! ```

use crate::back::glsl::build;
use crate::back::glsl::edition::Edition;
use crate::ir::*;

const MASK: Type = Type::Scalar(Scalar::U64);

pub fn narrow_ballots(module: &mut Module, target: Edition) {
    if !target.has_arb_ballot {
        return;
    }
    // A ballot keeps its place among the statements, so its value is in a temporary.
    let mut masks: Vec<VarId> = module.globals.clone();
    masks.retain(|&var| module[var].qualifiers.builtin.is_some_and(is_mask));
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
    for id in (0..module.exprs.len()).map(ExprId) {
        let ExprKind::Builtin(Builtin::Bitcast, only) = module[id].kind else { continue };
        let ExprKind::Swizzle(mask, _) = module[module[only][0]].kind else { continue };
        if matches!(module[mask].kind, ExprKind::Var(var) if masks.contains(&var)) {
            module[id].kind = module[mask].kind;
        }
    }
}

fn is_mask(builtin: BuiltinVar) -> bool {
    use BuiltinVar::*;
    matches!(builtin, SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask)
}
