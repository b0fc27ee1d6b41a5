//! Gives a `return` to each function with a result that has none, as after `discard`. Drivers demand one.

use crate::back::glsl::build;
use crate::base::names::Name;
use crate::ir::*;

pub fn missing_returns(module: &mut Module) {
    for id in (0..module.functions.len() as u32).map(FuncId) {
        let Function { result, precision, span, .. } = module[id];
        if !matches!(result, Type::Void) && !build::returns(&module[id].body) {
            let undefined = module.add_variable(Variable::new(Name::NONE, result, precision, Storage::Local, span));
            let value = module.add_var_expr(undefined, span);
            let kinds = [StmtKind::Declare(undefined, None), StmtKind::Return(Some(value))];
            module[id].body.extend(kinds.map(|kind| Stmt { kind, span }));
        }
    }
}
