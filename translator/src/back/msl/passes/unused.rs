//! Drops the declarations of locals that no code names, where they would do harm: an array, such as one that only gives
//! its `length()`, since a GPU has little stack, and a `double` constant whose uses were folded, since Metal has none.

use crate::analysis::Usage;
use crate::ir::*;

pub fn drop_unused_locals(module: &mut Module, usage: &Usage) {
    if module.arrays.as_slice().is_empty() && !module.variables.as_slice().iter().any(is_double) {
        return;
    }
    for &function in &usage.functions {
        let mut body = std::mem::take(&mut module[function].body);
        drop_in(module, usage, &mut body);
        module[function].body = body;
    }
}

fn is_double(variable: &Variable) -> bool {
    matches!(variable.ty.scalar(), Some(Scalar::F64))
}

fn drop_in(module: &Module, usage: &Usage, block: &mut Block) {
    block.retain_mut(|stmt| {
        stmt.each_block_mut(&mut |inner| drop_in(module, usage, inner));
        let StmtKind::Declare(var, init) = stmt.kind else { return true };
        let variable = &module[var];
        let is_harmful = matches!(variable.ty, Type::Array(_)) || is_double(variable);
        usage.uses(var) || !is_harmful || (init.is_some() && variable.storage != Storage::Const)
    });
}
