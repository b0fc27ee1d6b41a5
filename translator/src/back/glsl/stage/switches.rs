//! Turns `switch` into `if`, for ES 1.00 and GLSL 1.20. In other versions it does so only where a `continue` would
//! leave two switches, which Mesa compiles wrongly.
//!
//! Where each case just ends in a jump, the result is a chain of `else if`. Otherwise a flag carries control from one
//! case into the next, and a loop that runs once gives `break` something to leave:
//!
//! ```text
//! bool entered = false;
//! for (int once = 0; once < 1; once++) {
//!     if (entered || n == 1) { entered = true; ... }
//!     if (entered || n == 2) { ... }
//! }
//! ```

use std::mem::take;

use crate::back::glsl::build;
use crate::back::glsl::edition::Edition;
use crate::back::text::{continues, negate};
use crate::base::source::Span;
use crate::ir::*;

pub fn switches(module: &mut Module, target: Edition) {
    build::each_body(module, &mut |module, _, body| block(module, body, target, false));
}

/// `in_switch` says whether a `continue` here would leave a switch.
fn block(module: &mut Module, stmts: &mut Block, target: Edition, in_switch: bool) {
    for stmt in stmts {
        let inner_is_in_switch = match stmt.kind {
            StmtKind::Switch(..) => true,
            StmtKind::Loop(_) => false,
            StmtKind::If(..) | StmtKind::Block(_) => in_switch,
            _ => continue,
        };
        stmt.each_block_mut(&mut |inner| block(module, inner, target, inner_is_in_switch));
        if let StmtKind::Switch(_, cases) = &mut stmt.kind {
            cases.iter_mut().flat_map(|case| &mut case.labels).for_each(|label| *label = literal(module, *label));
        }
        if let StmtKind::Switch(selector, cases) = &mut stmt.kind
            && (target.legacy || (in_switch && cases.iter().any(|case| continues(&case.body))))
        {
            let mut lowered = lower(module, *selector, take(cases), stmt.span);
            stmt.kind = if lowered.len() == 1 { lowered.remove(0).kind } else { StmtKind::Block(lowered) };
        }
    }
}

/// The value of a label. No walk of expressions reaches labels, so a name in one would be neither declared nor renamed.
fn literal(module: &mut Module, label: ExprId) -> ExprId {
    let Expr { ty, span, .. } = module[label];
    module.constant(label).map_or(label, |value| module.add_expr(ExprKind::Const(value), ty, Precision::None, span))
}

/// The statements that do what a `switch` does.
pub fn lower(module: &mut Module, mut selector: ExprId, mut cases: Vec<Case>, span: Span) -> Block {
    let mut lowered = Vec::new();
    let last = cases.len().saturating_sub(1);
    let is_chain = cases.iter().enumerate().all(|(position, case)| {
        (position == last || ends_in_jump(&case.body)) && breaks(&case.body) == ends_in_break(&case.body) as usize
    });
    if !is_chain || !matches!(module[selector].kind, ExprKind::Var(_)) {
        selector = build::declare(module, "selector", selector, Some(selector), &mut lowered);
    }
    if is_chain {
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for Case { labels, is_default, mut body } in cases {
            drop_last_break(&mut body);
            match any_of(module, selector, &labels) {
                Some(condition) if !is_default => arms.push(Arm { condition, body }),
                _ => otherwise = body,
            }
        }
        let kind = if arms.is_empty() { StmtKind::Block(otherwise) } else { StmtKind::If(arms, otherwise) };
        lowered.push(Stmt { kind, span });
        return lowered;
    }

    let (yes, no, one) =
        (build::boolean(module, true, span), build::boolean(module, false, span), build::int(module, 1, span));
    let entered = build::declare(module, "entered", no, Some(no), &mut lowered);
    let mut continued = None;
    for case in &mut cases {
        leave_to_continue(&mut case.body, &mut || {
            let flag =
                *continued.get_or_insert_with(|| build::declare(module, "continued", no, Some(no), &mut lowered));
            build::store(module, flag, yes)
        });
    }
    let (mut once, _) = build::counted_loop(module, "once", one);
    for position in 0..cases.len() {
        let matches = if cases[position].is_default {
            // The cases before it have been tried, and have either left or set the flag.
            let later: Vec<ExprId> = cases[position + 1..].iter().flat_map(|case| case.labels.clone()).collect();
            any_of(module, selector, &later).map(|any| negate(module, any))
        } else {
            any_of(module, selector, &cases[position].labels)
        };
        let mut body = take(&mut cases[position].body);
        if position != last && !ends_in_jump(&body) {
            body.push(build::store(module, entered, yes));
        }
        once.body.push(match matches {
            Some(matches) if position == 0 => build::when(matches, body, Vec::new(), span),
            Some(matches) => build::when(build::binary(module, BinaryOp::Or, entered, matches), body, Vec::new(), span),
            None => Stmt { kind: StmtKind::Block(body), span },
        });
    }
    lowered.push(Stmt { kind: StmtKind::Loop(once), span });
    if let Some(flag) = continued {
        lowered.push(build::when(flag, vec![Stmt { kind: StmtKind::Continue, span }], Vec::new(), span));
    }
    lowered
}

/// `selector == a || selector == b`. A long list is halved, so that the tree stays shallow.
fn any_of(module: &mut Module, selector: ExprId, labels: &[ExprId]) -> Option<ExprId> {
    if let [] | [_] = labels {
        return labels.first().map(|&label| build::binary(module, BinaryOp::Equal, selector, label));
    }
    let (left, right) = labels.split_at(if labels.len() > 16 { labels.len() / 2 } else { labels.len() - 1 });
    let (left, right) = (any_of(module, selector, left)?, any_of(module, selector, right)?);
    Some(build::binary(module, BinaryOp::Or, left, right))
}

/// The last statement of a block, inside any braces.
fn last_statement(body: &Block) -> Option<&Stmt> {
    match body.last()? {
        Stmt { kind: StmtKind::Block(inner), .. } => last_statement(inner),
        last => Some(last),
    }
}

pub fn ends_in_jump(body: &Block) -> bool {
    last_statement(body).is_some_and(Stmt::is_jump)
}

fn ends_in_break(body: &Block) -> bool {
    matches!(last_statement(body), Some(Stmt { kind: StmtKind::Break, .. }))
}

fn drop_last_break(body: &mut Block) {
    match body.last_mut().map(|last| &mut last.kind) {
        Some(StmtKind::Block(inner)) => drop_last_break(inner),
        Some(StmtKind::Break) => body.truncate(body.len() - 1),
        _ => {}
    }
}

/// How many statements in a case leave its switch.
fn breaks(body: &Block) -> usize {
    let mut count = 0;
    for stmt in body {
        match stmt.kind {
            StmtKind::Break => count += 1,
            StmtKind::Loop(_) | StmtKind::Switch(..) => {}
            _ => stmt.each_block(&mut |inner| count += breaks(inner)),
        }
    }
    count
}

/// Turns each `continue` of the loop around the switch into what `note` gives and a `break`.
fn leave_to_continue(body: &mut Block, note: &mut dyn FnMut() -> Stmt) {
    for stmt in body.iter_mut().filter(|stmt| !matches!(stmt.kind, StmtKind::Loop(_))) {
        stmt.each_block_mut(&mut |inner| leave_to_continue(inner, note));
    }
    if let Some(last @ Stmt { kind: StmtKind::Continue, .. }) = body.last_mut() {
        let span = std::mem::replace(last, note()).span;
        body.push(Stmt { kind: StmtKind::Break, span });
    }
}
