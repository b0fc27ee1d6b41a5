//! Gives blocks types that keep their bytes, and gives `atomic<T>` to what atomic functions work on.

use super::spread::{Space, spread_members};
use crate::back::wgsl::unit::Unit;
use crate::base::diagnostic::Report;
use crate::ir::layout::Rules;
use crate::ir::*;
use crate::passes::legalize::stored::{Forms, Gaps, Native, cannot_place};

pub fn lay_out_blocks(unit: &mut Unit, report: &mut Report) {
    let atomic = mark_atomics(unit);
    let Unit { module, forms, .. } = unit;
    let mut done = Vec::new();
    for var in module.globals.clone() {
        let Variable { storage, ty, .. } = module[var];
        let id = module.block(var);
        // The elements of an array that was taken apart have one struct.
        let has_atomics = atomic.iter().any(|&own| own == var || module[own].ty == ty && id.is_some());
        let native = Native { has_atomic_types: has_atomics, ..Native::WGSL };
        let id = match (storage, id) {
            (Storage::Uniform | Storage::Buffer | Storage::PushConstant, Some(id)) if !done.contains(&id) => id,
            (Storage::Shared, _) if has_atomics => {
                forms.add_variable(module, var, Native { has_bool: true, ..native });
                continue;
            }
            _ => continue,
        };
        done.push(id);
        if !place(module, forms, var, id, native) {
            cannot_place(module, var, report);
        }
    }
    forms.rewrite_accesses(module);
}

/// Immediates have no arrays, so each word of a gap is a member. This bounds their number.
const IMMEDIATE_BYTES: u32 = 4096;

/// Says whether the block `id` of `var` now has its bytes.
fn place(module: &mut Module, forms: &mut Forms, var: VarId, id: StructId, native: Native) -> bool {
    // WGSL rounds the size of a struct up to its alignment, and a `scalar` block should fit in a buffer of its own size.
    let most_align = match module[var].qualifiers.packing {
        Some(Packing::Scalar) => {
            1 << Rules::of_block(Packing::Scalar).extent(module, module[var].ty).size.trailing_zeros().min(5)
        }
        _ => 32,
    };
    let mut add = |module: &mut Module, native| forms.add_block(module, var, id, native).is_ok();
    match module[var].storage {
        Storage::Buffer => {
            (most_align >= 16 && add(module, native))
                || add(module, Native { has_vectors: false, has_matrices: false, ..native })
        }
        storage => {
            let has_arrays = storage == Storage::Uniform;
            let gaps = if has_arrays { native.gaps } else { Gaps::Filled { most_words: IMMEDIATE_BYTES / 4 } };
            let rules = Rules::of_block(module[var].qualifiers.packing.unwrap_or(Packing::Std430));
            (has_arrays || rules.extent(module, module[var].ty).size <= IMMEDIATE_BYTES)
                && [most_align, 32]
                    .into_iter()
                    .any(|most_align| spread_members(module, var, id, Space { has_arrays, most_align }))
                && add(module, Native { gaps, ..native })
        }
    }
}

/// Tells the forms the members and variables that atomic functions work on, and gives the variables that hold them.
fn mark_atomics(Unit { module, forms, .. }: &mut Unit) -> Vec<VarId> {
    let mut holders = Vec::new();
    let may_hold = |&var: &VarId| match module[var].storage {
        Storage::Shared => true,
        storage => storage == Storage::Buffer && !module[var].qualifiers.memory.readonly,
    };
    if !module.globals.iter().any(may_hold) {
        return holders;
    }
    for node in module.exprs.as_slice() {
        let ExprKind::Builtin(Builtin::Atomic(_), arguments) = node.kind else { continue };
        let mut place = module[arguments][0];
        let Some(var) = module.root(place).filter(may_hold) else { continue };
        holders.extend(Some(var).filter(|var| !holders.contains(var)));
        while let ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) = module[place].kind {
            place = base;
        }
        match module[place].kind {
            ExprKind::Field(base, member) if let Type::Struct(id) = module[base].ty => {
                _ = forms.atomic_members.insert((id, member))
            }
            _ => _ = forms.atomic_variables.insert(var),
        }
    }
    holders
}
