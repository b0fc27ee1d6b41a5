//! Gives control flow the shapes that FXC and DXC take, and that mean there what they mean in GLSL.

use shadebake_types::Stage;

use crate::analysis::{Jumps, Usage, last_jump};
use crate::back::hlsl::native;
use crate::base::diagnostic::{Code, Report};
use crate::base::vectors::ToVec;
use crate::ir::*;
use crate::passes::legalize::discard::unwind_discards;
use crate::passes::robust::bound_loops;
use crate::passes::zero;

/// In HLSL a discarded pixel runs on, which keeps the derivatives of its neighbours whole. Where that could keep it in
/// a loop for ever, it also returns.
pub fn lower_discards(module: &mut Module) {
    if module.stage != Stage::Fragment {
        return;
    }
    let mut discards = false;
    let mut may_spin = false;
    for function in &module.functions {
        build::each_stmt(&function.body, &mut |stmt| match &stmt.kind {
            StmtKind::Discard => discards = true,
            StmtKind::Loop(repeat) => may_spin |= !is_counted(module, repeat),
            _ => {}
        });
    }
    if !discards {
        return;
    }
    if may_spin {
        unwind_discards(module, &mut Usage::of(module));
    }
    for function in (0..module.functions.len() as u32).map(FuncId) {
        let result = module[function].result;
        build::each_block(module, &[function], &mut |module, block| {
            let Some(Stmt { span, .. }) = block.pop_if(|last| matches!(last.kind, StmtKind::Discard)) else { return };
            build::append(module, span, block, |b| {
                b.builtin(Builtin::Demote, &[], Type::Void).run();
                if may_spin {
                    let value = (result != Type::Void).then(|| native::zero(b, result).id);
                    b.push(StmtKind::Return(value));
                }
            });
        });
    }
}

/// Drops each `debugPrintfEXT`, as Vulkan does without its validation layer.
pub fn drop_prints(module: &mut Module, report: &mut Report) {
    if !module.extensions.contains(extension::Extension::DebugPrintf) {
        return;
    }
    build::expand_stmts(module, &mut |module, stmt, block| match stmt.kind {
        StmtKind::Evaluate(call)
            if let ExprKind::Builtin(Builtin::Optional(Optional::DebugPrintf(_)), _) = module[call].kind =>
        {
            report.warning(Code::Approximated, stmt.span, "Direct3D prints nothing");
        }
        _ => block.push(stmt),
    });
}

/// Whether a loop steps a counter until it passes a bound.
pub fn is_counted(module: &Module, repeat: &Loop) -> bool {
    use BinaryOp::{Greater, GreaterEqual, Less, LessEqual};
    let Some(condition) = repeat.condition else { return false };
    let ExprKind::Binary(Less | LessEqual | Greater | GreaterEqual, counter, _) = module[condition].kind else {
        return false;
    };
    repeat.step.iter().any(|stmt| match stmt.kind {
        StmtKind::Store(place, value) if let ExprKind::Binary(_, _, step) = module[value].kind => {
            module[place].kind == module[counter].kind && module.constant(step).is_some()
        }
        _ => false,
    })
}

/// Both compilers refuse a loop that they find never ends, so a shader that may have one gets a bound on its loops.
pub fn end_loops(module: &mut Module) {
    let mut is_endless = false;
    for function in &module.functions {
        build::each_stmt(&function.body, &mut |stmt| {
            is_endless |= matches!(&stmt.kind, StmtKind::Loop(repeat) if may_stall(module, repeat));
        });
    }
    if is_endless {
        bound_loops(module);
    }
}

/// Whether a loop has nothing that could end it, or may start a turn anew before it has changed its condition.
fn may_stall(module: &Module, repeat: &Loop) -> bool {
    let condition = repeat.condition.filter(|&condition| module.constant_integer(condition) != Some(1));
    let reads =
        |test: &dyn Fn(&Expr) -> bool| condition.is_some_and(|condition| build::any_node(module, condition, test));
    let is_foreign = |node: &Expr| match node.kind {
        ExprKind::Var(var) => !matches!(module[var].storage, Storage::Local | Storage::Const),
        kind => matches!(kind, ExprKind::Call(..)),
    };
    if !repeat.test.is_empty() || reads(&is_foreign) || condition.is_some_and(|own| module.constant(own).is_some()) {
        return false;
    }
    let is_read = |place| module.root(place).is_some_and(|var| reads(&|node| node.kind == ExprKind::Var(var)));
    let mut has_changed = false;
    let mut skips = false;
    // No `continue` passes over the step.
    for part in [&repeat.step, &repeat.body] {
        build::each_stmt(part, &mut |stmt| {
            skips |= condition.is_some() && !has_changed && matches!(stmt.kind, StmtKind::Continue);
            has_changed |=
                matches!(stmt.kind, StmtKind::Store(place, value) if is_read(place) && !is_idle(module, place, value));
            stmt.each_expr(&mut |call| {
                has_changed |= module.has_effects(call) && module.operands_of(module[call].kind).any(is_read)
            });
        });
        if has_changed && !skips {
            return false;
        }
    }
    let jumps = Jumps::of(&repeat.body);
    skips || !(jumps.returns || jumps.breaks > 0)
}

/// Whether a store is like `i += 0` or `i *= 1`.
fn is_idle(module: &Module, place: ExprId, value: ExprId) -> bool {
    use BinaryOp::{Add, BitOr, BitXor, Divide, Multiply, ShiftLeft, ShiftRight, Subtract};
    let ExprKind::Binary(op, left, right) = module[value].kind else { return false };
    module[left].kind == module[place].kind
        && matches!(
            (op, module.constant_integer(right)),
            (Add | Subtract | BitOr | BitXor | ShiftLeft | ShiftRight, Some(0)) | (Multiply | Divide, Some(1))
        )
}

/// Ends each case with a jump, gives each `switch` a label, and drops the calls that do nothing.
pub fn close_cases(module: &mut Module) {
    fn visit(module: &mut Module, block: &mut Block) {
        block.retain(|stmt| match &stmt.kind {
            StmtKind::Evaluate(call) => module.has_effects(*call),
            StmtKind::Switch(_, cases) => !cases.is_empty(),
            _ => true,
        });
        for stmt in block.iter_mut().filter(|stmt| !matches!(stmt.kind, StmtKind::Declare(..) | StmtKind::Store(..))) {
            stmt.each_block_mut(&mut |inner| visit(module, inner));
            let StmtKind::Switch(selector, cases) = &mut stmt.kind else { continue };
            // FXC loses the body of a `switch` that has only its default.
            if let [only] = &mut cases[..]
                && only.labels.is_empty()
            {
                only.labels.push(module.add_constant(module[*selector].ty, &[0], stmt.span));
            }
            for case in cases.iter_mut().filter(|case| last_jump(&case.body).is_none()) {
                case.body.push(Stmt { kind: StmtKind::Break, span: stmt.span });
            }
        }
    }
    build::each_body(module, &mut |module, _, body| visit(module, body));
}

/// Starts each `out` parameter at zero, unless it is written at once. Both compilers want it written on every path.
pub fn start_outputs(module: &mut Module) {
    build::each_body(module, &mut |module, function, body| {
        let is_out = |&var: &VarId| module[var].storage == Storage::Parameter(Direction::Out);
        for var in module[function].parameters.iter().copied().filter(is_out).to_vec() {
            let is_simple = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Declare(..) | StmtKind::Store(..));
            let names = |expr| build::any_node(module, expr, &|node| node.kind == ExprKind::Var(var));
            let uses = |stmt: &&Stmt| {
                matches!(stmt.kind, StmtKind::Declare(_, Some(value)) if names(value))
                    || matches!(stmt.kind, StmtKind::Store(place, value) if names(place) || names(value))
            };
            let sets = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Store(place, value) if module[place].kind == ExprKind::Var(var) && !names(value));
            if !body.iter().take_while(is_simple).find(uses).is_some_and(sets) {
                body.splice(..0, build::block(module, module[var].span, |b| zero::zero(b.var(var))));
            }
        }
    });
}

/// Puts braces around each `for` whose counter has the name of another variable. Before HLSL 2021, the counter stays in
/// scope after its loop. The variables have their final names.
pub fn enclose_counters(module: &mut Module, usage: &Usage) {
    fn visit(module: &Module, block: &mut Block, is_shared: &[bool]) {
        let declared = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Loop(repeat) if let [Stmt { kind: StmtKind::Declare(var, _), .. }] = repeat.start[..] => {
                Some(var)
            }
            _ => None,
        };
        for stmt in block {
            if matches!(stmt.kind, StmtKind::Declare(..) | StmtKind::Store(..)) {
                continue;
            }
            stmt.each_block_mut(&mut |inner| visit(module, inner, is_shared));
            if let Some(counter) = declared(stmt)
                && is_shared[module[counter].name.0 as usize]
            {
                let kind = std::mem::replace(&mut stmt.kind, StmtKind::Break);
                stmt.kind = StmtKind::Block(vec![Stmt { kind, span: stmt.span }]);
            }
        }
    }
    if !module.functions.iter().any(|function| function.body.iter().any(Stmt::has_blocks)) {
        return;
    }
    let mut is_shared = vec![false; module.names.len() as usize];
    module.globals.iter().for_each(|&var| is_shared[module[var].name.0 as usize] = true);
    // By name: one more than the last function that declared it.
    let mut last_seen = vec![0; is_shared.len()];
    for &function in &usage.functions {
        let mut body = std::mem::take(&mut module[function].body);
        let mut note = |var: VarId| {
            let name = module[var].name.0 as usize;
            is_shared[name] |= std::mem::replace(&mut last_seen[name], function.0 + 1) == function.0 + 1;
        };
        module[function].parameters.iter().copied().for_each(&mut note);
        build::each_stmt(&body, &mut |stmt| {
            if let StmtKind::Declare(var, _) = stmt.kind {
                note(var);
            }
        });
        visit(module, &mut body, &is_shared);
        module[function].body = body;
    }
}
