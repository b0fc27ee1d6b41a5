//! The forms of loops and indices that every device of OpenGL ES 2.0 takes, which are all that WebGL 1 takes
//! (GLSL ES 1.00, appendix A, sections 4 and 5).

use crate::base::source::Span;
use crate::ir::*;

/// The variable that a loop's start declares, with its first value.
pub fn loop_index(repeat: &Loop) -> Option<(VarId, ExprId)> {
    let [Stmt { kind: StmtKind::Declare(index, Some(first)), .. }] = repeat.start[..] else { return None };
    Some((index, first))
}

/// The operator and the operand, if a loop's whole step is `index op= operand`.
pub fn loop_step(module: &Module, repeat: &Loop, index: VarId) -> Option<(BinaryOp, ExprId)> {
    let [Stmt { kind: StmtKind::Store(place, value), .. }] = repeat.step[..] else { return None };
    let ExprKind::Binary(op, left, right) = module[value].kind else { return None };
    (left == place && module[place].kind == ExprKind::Var(index)).then_some((op, right))
}

/// The index of a loop whose header has the form, or else the rule that the header breaks.
pub fn check_header(module: &Module, repeat: &Loop) -> Result<VarId, &'static str> {
    use BinaryOp::*;
    let (index, first) = loop_index(repeat).ok_or("a loop must be a `for` that declares one index")?;
    let is_constant = |expr: ExprId| is_made_of(module, expr, &|_| false);
    if !matches!(module[index].ty, Type::INT | Type::FLOAT) || !is_constant(first) {
        return Err("the index of a loop must be an `int` or a `float` that starts at a constant");
    }
    let compares = |condition: ExprId| {
        matches!(module[condition].kind, ExprKind::Binary(Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual, left, right)
            if module[left].kind == ExprKind::Var(index) && is_constant(right))
    };
    if !repeat.test.is_empty() || !repeat.condition.is_some_and(compares) {
        return Err("the condition of a loop must compare its index with a constant");
    }
    match loop_step(module, repeat, index) {
        Some((Add | Subtract, step)) if is_constant(step) => Ok(index),
        _ => Err("a loop must step its index with `++`, `--`, or `+=` or `-=` and a constant"),
    }
}

/// Where `block` first writes a local scalar.
pub fn first_write(module: &Module, block: &Block, var: VarId) -> Option<Span> {
    let mut found = None;
    let mut note = |place: ExprId| {
        if module[place].kind == ExprKind::Var(var) {
            found.get_or_insert(module[place].span);
        }
    };
    build::each_stmt(block, &mut |stmt| {
        if let StmtKind::Store(place, _) = stmt.kind {
            note(place);
        }
        stmt.each_expr(&mut |whole| match module[whole].kind {
            ExprKind::Call(callee, arguments) => {
                let pairs = module[callee].parameters.iter().zip(&module[arguments]);
                let outputs = pairs.filter(|&(&own, _)| module[own].storage != Storage::Parameter(Direction::In));
                outputs.for_each(|(_, &argument)| note(argument));
            }
            // The outputs of a built-in follow its first argument.
            ExprKind::Builtin(builtin, arguments) if builtin.has_effects() => {
                module[arguments].iter().skip(1).for_each(|&argument| note(argument));
            }
            _ => {}
        });
    });
    found
}

/// Whether `expr` calls no function of the shader, and names only constants and variables that `is_index` takes.
pub fn is_made_of(module: &Module, expr: ExprId, is_index: &dyn Fn(VarId) -> bool) -> bool {
    !build::any_node(module, expr, &|node| match node.kind {
        ExprKind::Var(var) => !matches!(module[var].storage, Storage::Const | Storage::SpecConstant) && !is_index(var),
        kind => matches!(kind, ExprKind::Call(..)),
    })
}
