//! Gives each block a type that keeps its bytes under WGSL's one layout, which is std430 without `row_major`.

use crate::base::diagnostic::Report;
use crate::base::names::Name;
use crate::ir::*;
use crate::passes::legalize::stored::{Forms, Native, cannot_place};

pub fn blocks(module: &mut Module, report: &mut Report) {
    let mut forms = Forms::default();
    for var in module.globals.clone() {
        let Variable { name, storage, ty, .. } = module[var];
        let (Storage::Uniform | Storage::Buffer | Storage::PushConstant, Type::Struct(id)) = (storage, ty) else {
            continue;
        };
        if forms.add_block(module, var, id, Native::WGSL).is_err() {
            cannot_place(module, var, report);
        }
        if name == Name::NONE {
            let name = format!("{}_members", module.interface_name(var).trim_end_matches('_'));
            module[var].name = module.names.intern(&name);
        }
    }
    forms.rewrite_accesses(module);
}
