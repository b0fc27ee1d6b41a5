//! Gives each block a type that keeps its bytes under WGSL's one layout, which is std430 without `row_major`.

use crate::base::diagnostic::{Code, Report};
use crate::base::names::Name;
use crate::ir::*;
use crate::passes::legalize::stored::{Forms, Gaps, Native};

const WGSL: Native = Native {
    packing: Packing::Std430,
    // Push constants take no arrays.
    gaps: Gaps::Filled { most_words: 64 },
    has_bool: false,
    has_matrices: true,
    has_packed_vectors: false,
    stores_gaps: false,
    keeps_paths: false,
};

pub fn blocks(module: &mut Module, report: &mut Report) {
    let mut forms = Forms::default();
    for var in module.globals.clone() {
        let Variable { name, storage, ty, span, .. } = module[var];
        let (Storage::Uniform | Storage::Buffer | Storage::PushConstant, Type::Struct(id)) = (storage, ty) else {
            continue;
        };
        // wgpu has no buffers that are only written, and naga takes one as writable if any member is.
        let readonly =
            storage == Storage::Buffer && module[id].members.iter().all(|own| own.qualifiers.memory.readonly);
        if forms.add_block(module, var, id, WGSL).is_err() {
            let message = format!("WGSL cannot place the members of `{}` at their offsets", module.interface_name(var));
            report.error(Code::Unsupported, span, message).help("lay it out as `std140`, or a buffer as `std430`");
        }
        let restate = |memory: &mut Memory| *memory = Memory { readonly, writeonly: false, ..*memory };
        restate(&mut module[var].qualifiers.memory);
        module[id].members.iter_mut().for_each(|member| restate(&mut member.qualifiers.memory));
        if name == Name::NONE {
            let name = format!("{}_members", module.interface_name(var).trim_end_matches('_'));
            module[var].name = module.names.intern(&name);
        }
    }
    forms.rewrite_accesses(module);
}
