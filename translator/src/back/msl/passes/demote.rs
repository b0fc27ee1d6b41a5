//! Keeps an invocation from writing to memory after `demote`, which some GPUs let it do after `discard_fragment()`.
//!
//! ```text
//! demote;                         gl_demoted = true; demote;
//! count = 1;                      if (!gl_demoted) count = 1;
//! b = helperInvocationEXT();      bool t = helperInvocationEXT(); b = t || gl_demoted;
//! ```

use shadebake_types::Stage;

use super::discard::add_flag;
use crate::analysis::Usage;
use crate::base::names::Name;
use crate::ir::*;

pub fn guard_demoted_writes(module: &mut Module, usage: &mut Usage) {
    if module.stage != Stage::Fragment {
        return;
    }
    let mut at = 0;
    while at < module.exprs.len() && !matches!(module.exprs[at].kind, ExprKind::Builtin(Builtin::Demote, _)) {
        at += 1;
    }
    if at == module.exprs.len() {
        return;
    }
    let flag = add_flag(module, "gl_demoted");
    for &function in &usage.functions {
        let mut body = std::mem::take(&mut module[function].body);
        guard(module, &mut body, flag);
        module[function].body = body;
    }
    *usage = Usage::of(module);
}

fn guard(module: &mut Module, block: &mut Block, flag: ExprId) {
    for mut stmt in std::mem::take(block) {
        stmt.each_block_mut(&mut |inner| guard(module, inner, flag));
        let span = stmt.span;
        let at = |kind: StmtKind| Stmt { kind, span };
        let called =
            |expr: ExprId| if let ExprKind::Builtin(builtin, _) = module[expr].kind { Some(builtin) } else { None };
        let (builtin, stores) = match stmt.kind {
            StmtKind::Declare(_, Some(value)) | StmtKind::Evaluate(value) => (called(value), false),
            StmtKind::Store(place, value) => {
                (called(value), module.root(place).is_some_and(|var| module[var].storage == Storage::Buffer))
            }
            _ => (None, false),
        };
        match (builtin, &stmt.kind) {
            (Some(Builtin::Demote), _) => {
                block.push(at(StmtKind::Store(flag, module.add_constant(Type::BOOL, &[1], span))));
            }
            (Some(Builtin::HelperInvocation), &(StmtKind::Declare(_, Some(call)) | StmtKind::Store(_, call))) => {
                let either = ExprKind::Binary(BinaryOp::Or, save(module, call, block), flag);
                let either = module.add_expr(either, Type::BOOL, Precision::None, span);
                stmt.map_exprs(&mut |expr| if expr == call { either } else { expr });
            }
            _ => {}
        }
        if !stores && !builtin.is_some_and(writes) {
            block.push(stmt);
            continue;
        }
        let mut is_place = matches!(stmt.kind, StmtKind::Store(..));
        stmt.map_exprs(&mut |expr| hoist(module, expr, std::mem::take(&mut is_place), block));
        if let StmtKind::Declare(var, Some(call)) = stmt.kind {
            block.push(at(StmtKind::Declare(var, None)));
            stmt.kind = StmtKind::Store(module.add_var_expr(var, span), call);
        }
        let condition = module.add_expr(ExprKind::Unary(UnaryOp::Not, flag), Type::BOOL, Precision::None, span);
        block.push(at(StmtKind::If(vec![Arm { condition, body: vec![stmt] }], Vec::new())));
    }
}

/// Computes before the guard all of `expr` but the write itself, since it may take derivatives or have effects.
fn hoist(module: &mut Module, expr: ExprId, is_place: bool, block: &mut Block) -> ExprId {
    let Expr { kind, ty, precision, span } = module[expr];
    match kind {
        ExprKind::Const(_) | ExprKind::Var(_) => expr,
        // The first operand of a place is a place, and so is that of a function that writes.
        _ if is_place || matches!(kind, ExprKind::Builtin(builtin, _) if writes(builtin)) => {
            let mut is_first = true;
            let kind = module.map_operands(kind, &mut |module, operand| {
                hoist(module, operand, std::mem::take(&mut is_first), block)
            });
            module.add_expr(kind, ty, precision, span)
        }
        _ => save(module, expr, block),
    }
}

fn save(module: &mut Module, expr: ExprId, block: &mut Block) -> ExprId {
    let Expr { ty, precision, span, .. } = module[expr];
    let var = module.add_variable(Variable::new(Name::NONE, ty, precision, Storage::Local, span));
    block.push(Stmt { kind: StmtKind::Declare(var, Some(expr)), span });
    module.add_var_expr(var, span)
}

fn writes(builtin: Builtin) -> bool {
    match builtin {
        Builtin::Optional(Optional::Atomic(access) | Optional::ImageAtomic(access)) => access != Access::Load,
        _ => matches!(builtin, Builtin::ImageStore | Builtin::Atomic(_) | Builtin::ImageAtomic(_)),
    }
}
