//! Drops the declarations of locals that no code names, where they would do harm: an array, such as one that only gives
//! its `length()`, since a GPU has little stack, and a `double` constant whose uses were folded, since Metal has none.

use crate::analysis::Usage;
use crate::ir::*;

pub fn drop_unused_locals(module: &mut Module, usage: &Usage) {
    if module.arrays.as_slice().is_empty() && !module.variables.as_slice().iter().any(|own| own.ty.is_double()) {
        return;
    }
    build::each_block(module, &usage.functions, &mut |module, block| {
        block.retain(|stmt| {
            let StmtKind::Declare(var, init) = stmt.kind else { return true };
            let Variable { ty, storage, .. } = module[var];
            let is_harmful = matches!(ty, Type::Array(_)) || ty.is_double();
            usage.uses(var) || !is_harmful || (init.is_some() && storage != Storage::Const)
        });
    });
}
