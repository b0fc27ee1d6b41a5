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
/// Behind an address that may be less aligned than a vector is.
const UNALIGNED: Native = Native { packing: Packing::Scalar, ..DEVICE };
const THREADGROUP: Native = Native { has_matrices: false, ..DEVICE };
const PROGRAM_SCOPE: Native = Native { has_bool: true, has_matrices: false, ..CONSTANT };

/// No GPU has room for a larger `shared` variable.
const SHARED_SCALARS: u64 = 1 << 16;

/// The variables that stand for what the code reaches through buffer references.
pub fn pointees(module: &Module) -> Vec<VarId> {
    let mut found = Vec::new();
    let mut variables = module.variables.as_slice();
    while let [variable, rest @ ..] = variables
        && !matches!(variable.storage, Storage::Buffer)
    {
        variables = rest;
    }
    // Such a variable is a buffer, and most shaders have none.
    let mut nodes = if variables.is_empty() { &[] } else { module.exprs.as_slice() };
    while let [node, rest @ ..] = nodes {
        if let ExprKind::Deref(address) = node.kind
            && let Type::Reference(var) = module[address].ty
            && !found.contains(&var)
        {
            found.push(var);
        }
        nodes = rest;
    }
    found
}

pub fn choose_forms(module: &mut Module, usage: &mut Usage, pointees: &[VarId], report: &mut Report) -> Forms {
    let mut forms = Forms::default();
    for &var in pointees {
        let is_aligned = module[var].qualifiers.align.is_none_or(|align| align >= 16);
        add_block(&mut forms, module, var, if is_aligned { DEVICE } else { UNALIGNED }, report);
    }
    for var in module.globals.clone() {
        let Variable { storage, ty, span, .. } = module[var];
        let native = match storage {
            _ if !usage.uses(var) => continue,
            Storage::Uniform | Storage::PushConstant => CONSTANT,
            Storage::Buffer => DEVICE,
            Storage::Shared if module.scalar_count(ty) > SHARED_SCALARS => {
                let message =
                    format!("`{}` does not fit in the threadgroup memory of any GPU", module.interface_name(var));
                report.error(Code::Unsupported, span, message).help("Metal has 32 KiB of it on most");
                continue;
            }
            Storage::Shared | Storage::TaskPayload => THREADGROUP,
            Storage::Const if !matches!(ty, Type::Scalar(_) | Type::Vector(..)) => PROGRAM_SCOPE,
            _ => continue,
        };
        if module.block(var).is_some() {
            add_block(&mut forms, module, var, native, report);
        } else if !storage.is_buffer() {
            forms.add_variable(module, var, native);
        }
    }
    if forms.rewrite_accesses(module) {
        *usage = Usage::of(module);
    }
    forms
}

fn add_block(forms: &mut Forms, module: &mut Module, var: VarId, native: Native, report: &mut Report) {
    // A `buffer_reference` block may have an instance too.
    if let Some(id) = module.block(var).filter(|&id| forms.placement(id).is_none())
        && let Err(at) = forms.add_block(module, var, id, native)
    {
        let Member { name, span, .. } = module[id].members[at];
        report.error(Code::Unsupported, span, format!("Metal cannot place `{}` at its offset", &module[name]));
    }
}
