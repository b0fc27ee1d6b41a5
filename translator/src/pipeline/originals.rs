//! Reads the sources that are not GLSL, and gives each as it is to the target of its own language.

use shadebake_types::Target;

use super::{Linked, Run};
use crate::analysis::validate::validate;
use crate::base::diagnostic::Code;
use crate::base::source::{Source, Span};
use crate::front::{self, Form, Original};
use crate::ir::{Module, Qualifiers};
use crate::options::Options;
use crate::options::target::Row;
use crate::passes::legalize::clip_space::Conversion;
use crate::passes::legalize::specialize::pass_by_reference;
use crate::passes::rebuild::rebuild;
use crate::written::{Names, Needs, Output, Written, WrittenProgram};

/// The file that the module with this span was read from.
pub struct Kept {
    span: Span,
    original: Original,
    /// The numbers that the file gives its globals, in their order.
    numbers: Vec<[Option<u32>; 3]>,
}

fn numbers(module: &Module) -> impl Iterator<Item = [Option<u32>; 3]> {
    module.globals.iter().map(|&var| {
        let Qualifiers { set, binding, location, .. } = module[var].qualifiers;
        [set, binding, location]
    })
}

impl Run<'_> {
    pub(super) fn read_other(&mut self, source: &Source, options: &Options) -> Option<Module> {
        let front::Draft { mut module, by_reference, original } =
            front::read(source, options, &mut self.files, &mut self.report)?;
        let errors = self.report.errors;
        pass_by_reference(&mut module, &by_reference, &mut self.report);
        (self.report.errors == errors).then_some(())?;
        validate(&module, "the reader", &mut self.report);
        rebuild(&mut module);
        #[cfg(feature = "wgsl")]
        if module.facts.defers_discards {
            crate::passes::legalize::demote::defer_discards(&mut module);
        }
        self.kept.push(Kept { span: module.span, original, numbers: numbers(&module).collect() });
        Some(module)
    }

    /// Whether every stage is WGSL that the target `wgsl` keeps, in which every override can be set.
    pub(super) fn keeps_all(&self, modules: &[Module], row: &Row) -> bool {
        !self.kept.is_empty() && modules.iter().all(|module| self.unchanged(modules, module, row).is_some())
    }

    /// The file of `module`, if `row` is of its language and no option changes it.
    fn unchanged(&self, modules: &[Module], module: &Module, row: &Row) -> Option<&Original> {
        let options = self.options;
        let kept = self.kept.iter().rfind(|kept| kept.span == module.span)?;
        let is_own = match kept.original.form {
            #[cfg(feature = "spirv-in")]
            Form::Spirv { .. } => {
                row.target == Target::Spirv && !crate::options::Robust::ALL.iter().any(|&part| options.guards(part))
            }
            #[cfg(feature = "wgsl")]
            Form::Wgsl(_) => row.target == Target::Wgsl,
        };
        let is_changed = row.preset.is_some()
            || (module.stage.is_graphics() && Conversion::new(options.clip_space, row).changes(module.stage))
            || (options.prune && modules.len() > 1)
            || !numbers(module).zip(&kept.numbers).all(|(now, before)| now == *before);
        (is_own && !is_changed).then_some(&kept.original)
    }

    /// Writes a target, but for the stages that it takes as they are.
    pub(super) fn write_or_keep(&mut self, modules: Vec<Module>, linked: &Linked, row: &Row) -> Option<WrittenProgram> {
        if self.kept.is_empty() {
            return self.write(modules, linked, row);
        }
        let mut stages = Vec::with_capacity(modules.len());
        let mut refusals = Vec::new();
        for module in &modules {
            let kept = self.unchanged(&modules, module, row).map(|original| self.as_written(original, module));
            let mut all = self.kept.iter().filter(|own| own.span == module.span && kept.is_none());
            refusals.extend(all.next_back().and_then(|own| own.original.refusal.clone()));
            stages.push(kept.transpose().map_err(|refusal| refusals.push(refusal)).ok().flatten());
        }
        if let Some((code, span, message)) = refusals.into_iter().next() {
            self.report
                .error(code, span, message)
                .help("only the target of the file's own language takes it, as it is");
            return None;
        }
        if stages.iter().all(Option::is_some) {
            return stages.into_iter().collect();
        }
        let written = self.write(modules, linked, row)?;
        let stages = stages.into_iter().zip(written.stages).map(|(kept, own)| kept.unwrap_or(own)).collect();
        Some(WrittenProgram { stages, ..written })
    }

    fn as_written(&self, original: &Original, module: &Module) -> Result<Written, (Code, Span, String)> {
        let (output, needs) = match original.form {
            #[cfg(feature = "spirv-in")]
            Form::Spirv { ref words, vulkan, ref capabilities } => {
                let capabilities = capabilities.iter().map(|name| name.as_str().into()).collect();
                (Output::Words(words.clone()), Needs { vulkan: Some(vulkan), capabilities, ..Needs::default() })
            }
            #[cfg(feature = "wgsl")]
            Form::Wgsl(ref text) => (Output::Text(text.clone()), Needs::default()),
        };
        if let Some((needed, newest)) = needs.vulkan.zip(self.options.vulkan).filter(|(needed, newest)| newest < needed)
        {
            let message = format!("the module needs Vulkan {needed}, but the `vulkan` option is {newest}");
            return Err((Code::Unsupported, module.span, message));
        }
        Ok(Written { output, names: Names::default(), needs })
    }

    /// Settles what the stages of tessellation leave to each other.
    #[cfg(feature = "spirv-in")]
    pub(super) fn share_modes(&mut self, modules: &mut [Module]) {
        if !self.kept.is_empty() {
            front::spirv::share_tessellation(modules.iter_mut());
            for module in modules {
                let kept = self.kept.iter_mut().rfind(|kept| kept.span == module.span);
                kept.into_iter().for_each(|kept| front::spirv::require_modes(module, &mut kept.original));
            }
        }
    }
}
