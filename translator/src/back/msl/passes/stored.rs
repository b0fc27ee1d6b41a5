//! Says which forms Metal can store in each address space.
//!
//! In memory that can be written nothing but the members is ever stored, so there a `vec3` is always packed. A matrix
//! has a constructor, which neither a `threadgroup` variable before MSL 3.0 nor a `constant` can run, so it is an array
//! of its columns. Some compilers crash on a `threadgroup bool`, so that is a `uint`.

use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::ir::*;
use crate::passes::legalize::stored::{Forms, Gaps, Native};

const CONSTANT: Native = Native {
    packing: Packing::Std430,
    gaps: Gaps::Stated,
    has_bool: false,
    has_matrices: true,
    has_vectors: true,
    has_atomic_types: false,
    has_packed_vectors: true,
    stores_gaps: false,
    keeps_paths: false,
};
const DEVICE: Native = Native { stores_gaps: true, ..CONSTANT };
const THREADGROUP: Native = Native { has_matrices: false, ..DEVICE };
const PROGRAM_SCOPE: Native = Native { has_bool: true, has_matrices: false, ..CONSTANT };

/// No GPU has room for a larger `shared` variable, so no code is spent on converting one.
const SHARED_SCALARS: u64 = 1 << 16;

pub fn choose_forms(module: &mut Module, usage: &mut Usage, report: &mut Report) -> Forms {
    let mut forms = Forms::default();
    for var in module.globals.clone() {
        let Variable { storage, ty, .. } = module[var];
        let native = match storage {
            _ if !usage.uses(var) => continue,
            Storage::Uniform | Storage::PushConstant => CONSTANT,
            Storage::Buffer => DEVICE,
            Storage::Shared => THREADGROUP,
            Storage::Const if !matches!(ty, Type::Scalar(_) | Type::Vector(..)) => PROGRAM_SCOPE,
            _ => continue,
        };
        if let Some(id) = module.block(var) {
            if let Err(at) = forms.add_block(module, var, id, native) {
                let Member { name, span, .. } = module[id].members[at];
                report.error(Code::Unsupported, span, format!("Metal cannot place `{}` at its offset", &module[name]));
            }
        } else if storage == Storage::Const || (storage == Storage::Shared && module.scalar_count(ty) <= SHARED_SCALARS)
        {
            forms.add_variable(module, var, native);
        }
    }
    if forms.rewrite_accesses(module) {
        *usage = Usage::of(module);
    }
    forms
}
