//! Finds the condition and the step of a loop, which WebGL 1 and FXC want in its header.
//!
//! ```text
//! for (;;) { if (!(i < n)) break;  a;  i = i + 1; }      for (; i < n; i++) { a; }
//! for (;;) { a;  if (!c) break; }                        do { a; } while (c);
//! ```

use std::mem::take;

use crate::analysis::Jumps;
use crate::base::source::Span;
use crate::ir::build::negate;
use crate::ir::*;

/// Moves all of a loop into its body, unless it has a `continue`. Values can then move freely.
pub fn open(repeat: &mut Loop, span: Span) {
    if Jumps::of(&repeat.body).continues {
        return;
    }
    let Loop { mut body, mut test, condition, mut step, .. } = take(repeat);
    if let Some(condition) = condition {
        let leave = Stmt { kind: StmtKind::Break, span };
        match test.last_mut() {
            Some(Stmt { kind: StmtKind::If(arms, otherwise), .. }) if arms[0].condition == condition => {
                otherwise.push(leave);
            }
            _ => test.push(build::when(condition, Vec::new(), vec![leave], span)),
        }
    }
    if !body.last().is_some_and(Stmt::is_jump) {
        body.append(&mut test);
        body.append(&mut step);
    }
    repeat.body = body;
}

pub fn runs_once(repeat: &Loop) -> bool {
    repeat.body.last().is_some_and(Stmt::is_jump) && !Jumps::of(&repeat.body).continues
}

/// The condition of an `if` that ends in `break`, and the statements before that.
fn exit(stmt: Option<&Stmt>) -> Option<(ExprId, &[Stmt])> {
    let StmtKind::If(arms, otherwise) = &stmt?.kind else { return None };
    let [before @ .., Stmt { kind: StmtKind::Break, .. }] = &arms[0].body[..] else { return None };
    otherwise.is_empty().then_some((arms[0].condition, before))
}

fn names(module: &Module, expr: ExprId, var: VarId) -> bool {
    build::any_node(module, expr, &|node| node.kind == ExprKind::Var(var))
}

/// Gives a loop its header, and says whether it did. What must run first goes to the end of `before`.
pub fn close(module: &mut Module, repeat: &mut Loop, before: &mut Block) -> bool {
    if repeat.condition.is_some() {
        return false;
    }
    let continues = Jumps::of(&repeat.body).continues;
    // The last `continue` may have gone with a branch that is never taken.
    if !continues && !repeat.step.is_empty() {
        open(repeat, Span::NONE);
    }
    if let Some((leaves, copies)) = exit(repeat.body.first())
        && copies.iter().all(|copy| may_run_early(module, copy, repeat))
    {
        // The phis after the loop get their values before each test, and not only after the last.
        let varies = |copy: &&Stmt| matches!(copy.kind, StmtKind::Store(_, value) if module.constant(value).is_none());
        let mut again = Vec::from_iter(copies.iter().filter(varies).cloned());
        before.extend_from_slice(copies);
        repeat.body.remove(0);
        repeat.condition = Some(build::rewrite(module, leaves, negate));
        if continues {
            repeat.step.append(&mut again);
        } else if !repeat.body.last().is_some_and(Stmt::is_jump) {
            repeat.body.append(&mut again);
            find_step(module, repeat);
        }
        return true;
    }
    if !continues && let Some((leaves, [])) = exit(repeat.body.last()) {
        repeat.body.pop();
        repeat.condition = Some(build::rewrite(module, leaves, negate));
        repeat.tests_last = true;
    }
    false
}

/// Whether `stmt` copies a constant or a local to a phi that the loop never reads.
fn may_run_early(module: &Module, stmt: &Stmt, repeat: &Loop) -> bool {
    let StmtKind::Store(place, value) = stmt.kind else { return false };
    let ExprKind::Var(phi) = module[place].kind else { return false };
    let mut is_named_otherwise = false;
    let mut look = |stmt: &Stmt| match stmt.kind {
        StmtKind::Store(place, value) if module[place].kind == ExprKind::Var(phi) => {
            is_named_otherwise |= names(module, value, phi);
        }
        _ => stmt.each_expr(&mut |expr| is_named_otherwise |= names(module, expr, phi)),
    };
    [&repeat.body, &repeat.step].into_iter().for_each(|block| build::each_stmt(block, &mut look));
    module[phi].storage == Storage::Local
        && !module[phi].assigned
        && !is_named_otherwise
        && matches!(module[value].kind, ExprKind::Var(_) | ExprKind::Const(_))
}

/// Moves the last change of a variable that the condition reads to the step, past the stores that do not mind.
fn find_step(module: &Module, repeat: &mut Loop) {
    for at in (0..repeat.body.len()).rev() {
        let StmtKind::Store(place, value) = repeat.body[at].kind else { return };
        if let (ExprKind::Var(counter), ExprKind::Binary(op, left, right)) = (module[place].kind, module[value].kind)
            && module[counter].storage == Storage::Local
            && (module[place].ty.is_integer_scalar() || matches!(op, BinaryOp::Add | BinaryOp::Subtract))
            && module[left].kind == ExprKind::Var(counter)
            && repeat.condition.is_some_and(|condition| names(module, condition, counter))
        {
            let mut minds = at + 1 < repeat.body.len() && module.constant(right).is_none();
            for later in &repeat.body[at + 1..] {
                later.each_expr(&mut |expr| minds |= names(module, expr, counter));
            }
            repeat.step.extend((!minds).then(|| repeat.body.remove(at)));
            return;
        }
    }
}
