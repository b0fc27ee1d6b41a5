//! Writes SPIR-V that naga reads correctly, for the `wgsl` target and for `preset = wgpu`.
//!
//! What naga would misread or refuse is rewritten or refused here, without naga's help.

mod access;
mod blocks;
mod code;
mod constants;
mod emulate;
mod refuse;
mod returns;
mod samplers;
mod switches;
mod system;
mod varyings;

use shadebake_types::reflection::ResourceKind;

pub use self::constants::frozen;
pub use self::samplers::SAMPLER_OFFSET;
use super::spirv;
use crate::diagnostic::Report;
use crate::ir::validate::validate;
use crate::ir::{Memory, Module, Storage, Usage};
use crate::link::Layout;
use crate::options::Options;
use crate::passes::specialize::specialize;
use crate::source::Files;

type Pass = fn(&mut Module, &mut Report);

/// Writes the stages of a program, with line information if `options` has `debug`.
pub fn write(
    mut modules: Vec<Module>,
    layout: &Layout,
    options: &Options,
    files: &Files,
    report: &mut Report,
) -> Option<Vec<spirv::Output>> {
    let errors = report.errors;
    for module in &mut modules {
        refuse::features(module, report);
        (report.errors == errors).then_some(())?;
        specialize(module, &|_, ty| ty.is_opaque(), report);
        trim_resources(module, layout);
        let passes: [(&str, Pass); 8] = [
            ("constants", |module, _| constants::constants(module)),
            ("samplers", samplers::samplers),
            ("blocks", blocks::blocks),
            ("emulate", |module, _| emulate::emulate(module)),
            ("switches", |module, _| switches::switches(module)),
            ("returns", |module, _| returns::returns(module)),
            ("system", system::system),
            ("varyings", |module, _| varyings::flatten(module)),
        ];
        for (name, pass) in passes {
            (report.errors == errors).then_some(())?;
            pass(module, report);
            validate(module, name, report);
        }
    }
    varyings::agree(&mut modules);
    let mut outputs = Vec::new();
    for module in modules {
        (report.errors == errors).then_some(())?;
        let span = module.span;
        let output = spirv::write(module, options, files, report);
        refuse::capabilities(&output, span, report);
        outputs.push(output);
    }
    (report.errors == errors).then_some(outputs)
}

/// Drops the inputs and resources that no code uses, since wgpu checks those too.
fn trim_resources(module: &mut Module, layout: &Layout) {
    let usage = Usage::of(module);
    for var in std::mem::take(&mut module.globals) {
        let variable = &mut module[var];
        let is_bound = matches!(variable.storage, Storage::Uniform | Storage::Buffer | Storage::PushConstant);
        if !usage.uses(var) && (is_bound || variable.storage == Storage::Input) {
            continue;
        }
        // A storage texture cannot be without all access.
        variable.qualifiers.memory.readonly &= !variable.qualifiers.memory.writeonly;
        // Atomic counters need no `@coherent`, which only native wgpu has.
        let place = (variable.qualifiers.set, variable.qualifiers.binding);
        let mut counters = layout.resources.iter().filter(|resource| resource.kind == ResourceKind::AtomicCounters);
        if counters.any(|buffer| (Some(buffer.set), buffer.binding) == place) {
            variable.qualifiers.memory = Memory::NONE;
        }
        module.globals.push(var);
    }
}
