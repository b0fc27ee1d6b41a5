//! Ends each function that has a result with a `return`, since naga refuses the `OpUndef` that it would end in.

use crate::analysis::Usage;
use crate::ir::{Module, Stmt, StmtKind, Type};

pub fn returns(module: &mut Module) {
    for function in Usage::of(module).functions {
        let (result, span) = (module[function].result, module[function].span);
        if result != Type::Void && !module[function].body.last().is_some_and(Stmt::is_jump) {
            let zero = module.add_constant(result, &vec![0; module.scalar_count(result) as usize], span);
            module[function].body.push(Stmt { kind: StmtKind::Return(Some(zero)), span });
        }
    }
}
