//! Functions that can reach their end without returning a value.

use crate::base::diagnostic::{Code, Report};
use crate::ir::{Block, ExprId, Module, StmtKind, Type};

/// The ways in which control can leave a block and stay in the function.
type Exits = u8;
const END: Exits = 1;
const BREAK: Exits = 2;
const CONTINUE: Exits = 4;

pub fn lint(module: &Module, report: &mut Report) {
    for function in &module.functions {
        // A function that is only declared has no statements.
        let Some(last) = function.body.last() else { continue };
        if !matches!(function.result, Type::Void) && !last.is_jump() && exits(module, &function.body) & END != 0 {
            let (name, result) = (&module[function.name], module.type_name(function.result));
            report
                .warning(
                    Code::MissingReturn,
                    function.span,
                    format!("`{name}` can end without returning its `{result}`"),
                )
                .help("the result is then undefined: add a `return` at the end");
        }
    }
}

fn exits(module: &Module, block: &Block) -> Exits {
    let mut all = END;
    for stmt in block {
        if all & END == 0 {
            break;
        }
        all = all & !END | stmt_exits(module, &stmt.kind);
    }
    all
}

fn stmt_exits(module: &Module, stmt: &StmtKind) -> Exits {
    let is = |condition: ExprId, value: bool| module.constant_integer(condition) == Some(value.into());
    match stmt {
        StmtKind::Declare(..) | StmtKind::Store(..) | StmtKind::Evaluate(_) => END,
        StmtKind::Return(_) | StmtKind::Discard => 0,
        StmtKind::Break => BREAK,
        StmtKind::Continue => CONTINUE,
        StmtKind::Block(block) => exits(module, block),
        StmtKind::If(arms, otherwise) => {
            let mut all = 0;
            for arm in arms.iter().filter(|arm| !is(arm.condition, false)) {
                all |= exits(module, &arm.body);
                if is(arm.condition, true) {
                    return all;
                }
            }
            all | exits(module, otherwise)
        }
        StmtKind::Switch(_, cases) => {
            let all = cases.iter().fold(0, |earlier, case| earlier & !END | exits(module, &case.body));
            let ends = all & (END | BREAK) != 0 || !cases.iter().any(|case| case.is_default);
            all & CONTINUE | if ends { END } else { 0 }
        }
        StmtKind::Loop(repeat) => {
            let body = exits(module, &repeat.body);
            let is_tested = !repeat.tests_last || body & (END | CONTINUE) != 0;
            let may_fail = repeat.condition.is_some_and(|condition| !is(condition, true));
            if body & BREAK != 0 || is_tested && may_fail { END } else { 0 }
        }
    }
}
