//! Runs the invocations of a geometry shader in a loop, for the versions before GLSL 4.00.
//!
//! ```text
//! layout(invocations = 3) in;                 for (invocation = 0; invocation < 3; invocation++) {
//! void main() { f(gl_InvocationID); }             f(invocation);  EndPrimitive(); }
//! ```

use shadebake_types::Stage;

use crate::analysis::Usage;
use crate::back::glsl::build;
use crate::back::glsl::edition::{Edition, INVOCATIONS};
use crate::ir::*;

/// The highest `max_vertices` that every driver takes (OpenGL 3.2, table 6.45).
const MOST_VERTICES: u32 = 256;

pub fn invocations(module: &mut Module, target: Edition) {
    let (Stage::Geometry, Some(entry), false) = (module.stage, module.entry, target.has(INVOCATIONS)) else { return };
    let (count, span) = (module.modes.invocations.unwrap_or(1), module[entry].span);
    let vertices = module.modes.vertices.unwrap_or(0).saturating_mul(count);
    let is_id = |&var: &VarId| module[var].qualifiers.builtin == Some(BuiltinVar::InvocationId);
    if vertices > MOST_VERTICES || (count == 1 && !module.globals.iter().any(is_id)) {
        return;
    }
    (module.modes.invocations, module.modes.vertices) = (None, Some(vertices));

    let mut repeat = Box::<Loop>::default();
    let usage = Usage::of(module);
    for var in module.globals.clone() {
        if let (Storage::Private, Some(init), true) = (module[var].storage, module[var].init, usage.uses(var)) {
            let place = module.add_var_expr(var, span);
            repeat.body.push(build::store(module, place, init));
        }
    }
    repeat.body.append(&mut build::take_main(module, entry));
    let end = ExprKind::Builtin(Builtin::EndPrimitive, module.add_operands(&[]));
    let end = module.add_expr(end, Type::Void, Precision::None, span);
    repeat.body.push(Stmt { kind: StmtKind::Evaluate(end), span });

    let id = build::builtin_input(module, BuiltinVar::InvocationId, "", Type::INT, span);
    if let ExprKind::Var(var) = module[id].kind {
        module[var] =
            Variable::new(module.names.intern("invocation"), Type::INT, Precision::None, Storage::Private, span);
    }
    let [zero, one, count] = [0, 1, count].map(|value| build::int(module, value, span));
    let next = build::binary(module, BinaryOp::Add, id, one);
    repeat.start.push(build::store(module, id, zero));
    repeat.condition = Some(build::binary(module, BinaryOp::Less, id, count));
    repeat.step.push(build::store(module, id, next));
    module[entry].body.push(Stmt { kind: StmtKind::Loop(repeat), span });
}
