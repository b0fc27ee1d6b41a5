//! Leaves the inputs and resources that code uses, since wgpu checks the others too, with the qualifiers that WGSL has.

use shadebake_types::reflection::{Access, ResourceKind};

use crate::analysis::Usage;
use crate::ir::{Memory, Module, Storage};
use crate::link::Layout;

pub fn trim_resources(module: &mut Module, stage: usize, layout: &Layout) {
    let usage = Usage::of(module);
    for var in std::mem::take(&mut module.globals) {
        let variable = &mut module[var];
        let is_bound = matches!(variable.storage, Storage::Uniform | Storage::Buffer | Storage::PushConstant);
        if !usage.uses(var) && (is_bound || variable.storage == Storage::Input) {
            continue;
        }
        // WGSL fills work-group memory with zeros.
        variable.init.take_if(|_| variable.storage == Storage::Shared);
        // Atomic counters need no `@coherent`, which only native wgpu has.
        let place = (variable.qualifiers.set, variable.qualifiers.binding);
        let mut counters = layout.resources.iter().filter(|resource| resource.kind == ResourceKind::AtomicCounters);
        if counters.any(|buffer| (Some(buffer.set), buffer.binding) == place) {
            variable.qualifiers.memory = Memory::NONE;
        }
        module.globals.push(var);
    }
    for (var, bound) in layout.bound_in(module, stage) {
        // A buffer cannot be only written, and neither it nor an image can be without all access.
        let block = module.block(var);
        let Some(access) = bound.access else { continue };
        let readonly = access == Access::ReadOnly || (access == Access::SizeOnly && block.is_some());
        let writeonly = matches!(access, Access::WriteOnly | Access::SizeOnly) && block.is_none();
        let restate = |memory: &mut Memory| *memory = Memory { readonly, writeonly, ..*memory };
        restate(&mut module[var].qualifiers.memory);
        if let Some(id) = block {
            module[id].members.iter_mut().for_each(|member| restate(&mut member.qualifiers.memory));
        }
    }
}
