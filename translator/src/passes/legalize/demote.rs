//! Keeps an invocation from writing to memory after `demote`, which some GPUs let it do.
//!
//! ```text
//! demote;                         gl_demoted = true; demote;
//! count = 1;                      if (!gl_demoted) count = 1;
//! b = helperInvocationEXT();      bool t = helperInvocationEXT(); b = t || gl_demoted;
//! ```

use shadebake_types::Stage;

use crate::ir::build::Term;
use crate::ir::*;

#[cfg(feature = "msl")]
pub fn guard_demoted_writes(module: &mut Module, usage: &mut crate::analysis::Usage) {
    if guard_writes(module, "gl_demoted").is_some() {
        *usage = crate::analysis::Usage::of(module);
    }
}

/// Also does without `demote` itself: the invocation runs to the end of `main`, and discards there.
#[cfg(feature = "wgsl")]
pub fn defer_discards(module: &mut Module) {
    let Some(flag) = guard_writes(module, "discarded") else { return };
    build::expand_stmts(module, &mut |module, stmt, block| match stmt.kind {
        // Later passes look for a `demote` among all nodes.
        StmtKind::Evaluate(call) if demotes(&module[call]) => module[call] = module[flag],
        _ => block.push(stmt),
    });
    let epilogue = build::block(module, module.span, |b| b.when(b.of(flag), || b.push(StmtKind::Discard)));
    crate::passes::epilogue::run_last(module, epilogue);
}

fn demotes(node: &Expr) -> bool {
    matches!(node.kind, ExprKind::Builtin(Builtin::Demote, _))
}

/// Gives the new flag, which is called `name`, if there is a `demote` to set it.
fn guard_writes(module: &mut Module, name: &str) -> Option<ExprId> {
    (module.stage == Stage::Fragment && build::has_node(module, &demotes)).then_some(())?;
    let flag = build::flag(module, name);
    build::expand_stmts(module, &mut |module, stmt, block| {
        build::append(module, stmt.span, block, |b| guard(stmt, b.of(flag)));
    });
    Some(flag)
}

fn guard(mut stmt: Stmt, flag: Term<'_>) {
    let b = flag.b;
    let (StmtKind::Declare(_, Some(value)) | StmtKind::Evaluate(value) | StmtKind::Store(_, value)) = stmt.kind else {
        return b.push(stmt.kind);
    };
    let value = b.of(value);
    match value.kind {
        ExprKind::Builtin(Builtin::Demote, _) => flag.store(1),
        ExprKind::Builtin(Builtin::HelperInvocation, _) if !matches!(stmt.kind, StmtKind::Evaluate(_)) => {
            let either = value.keep("") | flag;
            stmt.map_exprs(&mut |expr| if expr == value.id { either.id } else { expr });
        }
        _ => {}
    }
    let is_in_buffer =
        |place: ExprId| b.module().root(place).is_some_and(|var| b.module()[var].storage == Storage::Buffer);
    let write = match stmt.kind {
        StmtKind::Store(place, value) if is_in_buffer(place) || writes(b.of(value)) => {
            StmtKind::Store(hoist_operands(b.of(place)).id, hoist(b.of(value)).id)
        }
        kind if !writes(value) => return b.push(kind),
        StmtKind::Declare(var, _) => {
            let call = hoist(value);
            b.push(StmtKind::Declare(var, None));
            StmtKind::Store(b.var(var).id, call.id)
        }
        _ => StmtKind::Evaluate(hoist(value).id),
    };
    b.when(!flag, || b.push(write));
}

/// Computes before the guard all of `value` but a write, since it may take derivatives or have effects.
fn hoist(value: Term<'_>) -> Term<'_> {
    match value.kind {
        ExprKind::Const(_) | ExprKind::Var(_) => value,
        _ if writes(value) => hoist_operands(value),
        _ => value.keep(""),
    }
}

/// The first operand of a place is a place, and so is that of a function that writes.
fn hoist_operands(whole: Term<'_>) -> Term<'_> {
    let mut is_first = true;
    whole.map_operands(|operand| if std::mem::take(&mut is_first) { hoist_operands(operand) } else { hoist(operand) })
}

fn writes(value: Term<'_>) -> bool {
    let ExprKind::Builtin(builtin, _) = value.kind else { return false };
    match builtin {
        Builtin::Optional(Optional::Atomic(access) | Optional::ImageAtomic(access)) => access != Access::Load,
        _ => matches!(builtin, Builtin::ImageStore | Builtin::Atomic(_) | Builtin::ImageAtomic(_)),
    }
}
