//! Gives resources the forms in which HLSL declares them.

use shadebake_types::ShaderModel;

use super::{bytes, constant_buffers};
use crate::analysis::{ResourceUses, Usage, Uses};
use crate::back::hlsl::plan::Unit;
use crate::base::diagnostic::{Code, Fix, Report};
use crate::base::vectors::ToVec;
use crate::ir::*;
use crate::link::Layout;
use crate::passes::legalize::indices::spell_out_indices;
use crate::passes::legalize::resource_arrays::flatten_levels;
use crate::passes::legalize::specialize::specialize;
use crate::passes::legalize::split_samplers::split_samplers;
use crate::passes::robust::zero_shared;
use crate::passes::shrink::unused::drop_unused_locals;

/// The most bytes in a constant buffer.
const CONSTANT_BYTES: u32 = 65536;

/// Whether a node picks one of an array of resources at run time, which model 5.0 cannot.
pub fn picks_resource(module: &Module, node: &Expr) -> bool {
    let ExprKind::Index(base, index) = node.kind else { return false };
    (module.innermost(node.ty).is_opaque() || module.is_block(node.ty))
        && module.constant(index).is_none()
        && module.root(base).is_some_and(|var| module[var].storage.is_buffer())
}

/// Leaves no resource a parameter, since its type depends on its declaration and its uses, and no sampler combined.
pub fn separate(Unit { module, plan }: &mut Unit, model: ShaderModel, report: &mut Report) {
    let is_resource = |module: &Module, ty| module.innermost(ty).is_opaque() && module.innermost(ty) != Type::RayQuery;
    let mut has_combined = false;
    for var in module.globals.clone() {
        has_combined |=
            matches!(module.innermost(module[var].ty), Type::Image(image) if image.kind == ImageKind::Combined);
        // Only registers count here.
        module[var].qualifiers.binding = None;
    }
    specialize(module, &is_resource, report);
    if model == ShaderModel::Hlsl50 && module.arrays.len() > 0 {
        spell_out_indices(module, &picks_resource);
    } else {
        let has_levels = |&var: &VarId| match module[var].ty {
            Type::Array(outer) if let Type::Array(_) = module[outer].element => {
                module[var].storage.is_buffer() && module[outer].length != Length::Runtime
            }
            _ => false,
        };
        // DXC mishandles an array of arrays of resources.
        module
            .globals
            .iter()
            .copied()
            .filter(has_levels)
            .to_vec()
            .into_iter()
            .for_each(|var| _ = flatten_levels(module, var));
    }
    if has_combined {
        split_samplers(module, "HLSL", report);
    }
    if plan.has.shadows {
        plan.comparing = comparing_samplers(module, report);
    }
}

/// Makes a `shared` block a struct, and fills with zeros the `shared` variables that ask for it. FXC refuses to read
/// one that nothing writes, so that asks too.
pub fn plain_shared(module: &mut Module, report: &mut Report) {
    let shared = module.globals.iter().copied().filter(|&var| module[var].storage == Storage::Shared).to_vec();
    if shared.is_empty() {
        return;
    }
    let uses = ResourceUses::of(module, &Usage::of(module));
    let mut is_zeroed = shared.iter().any(|&var| uses.get(var) == Uses::READ);
    let mut blocks = 0;
    for var in shared {
        is_zeroed |= module[var].init.take().is_some();
        let Some(id) = module.block(var) else { continue };
        module[id].is_block = false;
        module[id].members.iter_mut().for_each(|member| member.qualifiers = Qualifiers::NONE);
        blocks += usize::from(module[var].referenced);
        if blocks == 2 && module[var].referenced {
            report.error(
                Code::Unsupported,
                module[var].span,
                "in HLSL, two `shared` blocks cannot have the same memory",
            );
        }
    }
    if is_zeroed {
        zero_shared(module);
    }
}

fn comparing_samplers(module: &Module, report: &mut Report) -> Vec<VarId> {
    let uses = ResourceUses::of(module, &Usage::of(module));
    let compares = |&var: &VarId| match module.innermost(module[var].ty) {
        Type::Sampler { shadow } => uses.get(var).has(Uses::COMPARED) || (shadow && !uses.get(var).has(Uses::SAMPLED)),
        _ => false,
    };
    let comparing = module.globals.iter().copied().filter(compares).to_vec();
    for &var in comparing.iter().filter(|&&var| uses.get(var).has(Uses::SAMPLED)) {
        let message =
            format!("in HLSL, `{}` either compares depths in all its lookups or in none", module.interface_name(var));
        report.error(Code::Unsupported, module[var].span, message).help("declare a second sampler");
    }
    comparing
}

/// Makes each block a constant buffer or a buffer of bytes.
pub fn lower_blocks(Unit { module, plan }: &mut Unit, layout: &Layout, model: ShaderModel, report: &mut Report) {
    let usage = Usage::of(module);
    drop_unused_locals(module, &usage);
    let uniforms = constant_buffers::blocks(module, &usage);
    for &(var, id) in &uniforms {
        if constant_buffers::rules(module, var).extent(module, Type::Struct(id)).size > CONSTANT_BYTES {
            let message = format!(
                "`{}` is larger than a constant buffer, which has {CONSTANT_BYTES} bytes",
                module.interface_name(var)
            );
            report
                .error(Code::Unsupported, module[var].span, message)
                .help("make it a `readonly buffer`")
                .fix(Fix::word(module[var].span, &["uniform"], "readonly buffer"));
        }
    }
    let mut declared = Vec::new();
    let mut words = Vec::new();
    for &(var, id) in &uniforms {
        let list = if constant_buffers::is_declarable(module, var, id, model) { &mut declared } else { &mut words };
        list.push((var, id));
    }
    let is_buffer = |&var: &VarId| module[var].storage == Storage::Buffer && usage.uses(var);
    let buffers = module.globals.iter().copied().filter(is_buffer).to_vec();
    if !buffers.is_empty() || !words.is_empty() {
        declared.extend(bytes::lower_accesses(module, &words));
    }
    // These are the helpers that take a block, or an image whose type depends on its format.
    let is_bound = |module: &Module, ty| {
        module.is_block(ty) || matches!(ty, Type::Image(image) if image.kind == ImageKind::Storage)
    };
    if !module.helpers.is_empty() {
        specialize(module, &is_bound, report);
    }
    plan.aliases = merge_aliases(module, &buffers, layout, model);
    plan.usage = Some(usage);
    if !declared.is_empty() {
        constant_buffers::place_members(module, &declared);
        constant_buffers::declare(module, &declared, layout, model, plan);
    }
}

/// Gives each storage block that has the registers of an earlier one, with that. A buffer is coherent if any member is.
fn merge_aliases(module: &mut Module, buffers: &[VarId], layout: &Layout, model: ShaderModel) -> Vec<(VarId, VarId)> {
    let mut aliases = Vec::new();
    for &var in buffers {
        let registers = |var: VarId| layout.registers(module[var].slots, model);
        let first = buffers.iter().copied().find(|&first| registers(first) == registers(var)).unwrap_or(var);
        let members = module.block(var).map_or(&[][..], |id| &module[id].members);
        let is_coherent = members.iter().any(|own| own.qualifiers.memory.coherent || own.qualifiers.memory.volatile);
        module[first].qualifiers.memory.coherent |= is_coherent;
        aliases.extend((first != var).then_some((var, first)));
    }
    aliases
}
