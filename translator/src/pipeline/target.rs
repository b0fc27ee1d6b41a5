//! The passes that a target's row asks for.

use shadebake_types::reflection::raw::TARGET_HEIGHT;

use super::{Linked, Run};
use crate::back;
use crate::check::features;
use crate::ir::Module;
use crate::options::Robust;
use crate::options::target::{Feature, Form, Row};
use crate::passes::emulate::cull_distance::cull_distance;
use crate::passes::emulate::draw_parameters::draw_parameters;
use crate::passes::emulate::framebuffer::address_planes;
use crate::passes::emulate::intrinsics::emulate_intrinsics;
#[cfg(feature = "glsl-out")]
use crate::passes::emulate::texture_sizes;
use crate::passes::legalize::clip_space::Conversion;
use crate::passes::legalize::frag_color::broadcast_color;
use crate::passes::legalize::match_inputs::match_inputs;
#[cfg(feature = "_text-out")]
use crate::passes::legalize::specialized_indices::guard_specialized_indices;
use crate::passes::legalize::struct_samplers::struct_samplers;
use crate::passes::legalize::{counters::counters, default_block::default_block};
use crate::passes::robust::{Counts, bound_loops, clamp_texels, is_guarded};
use crate::passes::runner::Runner;
use crate::passes::shrink::dead_code::drop_dead_code;
use crate::passes::shrink::liveness::Kept;
use crate::passes::shrink::settled::{Settled, settle_globals};
use crate::written::WrittenProgram;

impl Run<'_> {
    /// Refuses or emulates what a target's row lacks, and then writes it.
    pub(super) fn write(&mut self, modules: Vec<Module>, linked: &Linked, row: &Row) -> Option<WrittenProgram> {
        let Linked { layout, supplied, views, framebuffer } = linked;
        let mut runner = Runner::new(modules, &mut self.report);
        if !row.has(Feature::Subroutines) {
            runner.stages.iter_mut().for_each(|module| module.subroutines = None);
        }
        if !row.has(Feature::Intrinsics) {
            runner.each(&mut |module, _| emulate_intrinsics(module));
        }
        for module in &runner.stages {
            features::check(module, row, runner.report);
            runner.is_sound().then_some(())?;
        }
        if let Some(emulation) = framebuffer.as_ref().filter(|_| row.has(Feature::ReadableOutputs)) {
            runner.all(&mut |modules, _| modules.last_mut().into_iter().for_each(|last| emulation.undo(last)));
        }
        runner.all(&mut match_inputs);
        let conversion = Conversion::new(self.options.clip_space, row);
        let height = supplied.iter().find(|uniform| uniform.name == TARGET_HEIGHT).map(|own| own.declaration.var);
        runner.all(&mut |modules, report| conversion.apply(modules, height, report));
        runner.all(&mut |modules, _| draw_parameters(&mut modules[0], supplied, row));
        #[cfg(feature = "glsl-out")]
        if !row.has(Feature::SizesAsUniforms) {
            texture_sizes::drop_uniforms(&mut runner.stages, supplied);
        }
        if let Some(views) = views {
            runner.all(&mut |modules, report| views.apply(modules, row.target, report));
        }
        if !row.has(Feature::CullDistances) {
            runner.all(&mut cull_distance);
        }
        runner.each(&mut |module, _| address_planes(module));
        if !row.has(Feature::EndlessLoops)
            && runner.stages.iter().any(|own| is_guarded(own, Robust::Loops, self.options))
        {
            runner.each(&mut |module, _| bound_loops(module));
        }
        if runner.stages.iter().any(|module| module.facts.checks_texels) {
            let counts = if row.has(Feature::HiddenImageCounts) { Counts::Unknown } else { Counts::Known };
            runner.each(&mut |module, _| clamp_texels(module, counts));
        }
        if !row.has(Feature::ColorBroadcast) {
            runner.each(&mut |module, _| broadcast_color(module));
        }
        if !row.has(Feature::LooseUniforms) && layout.has_loose_parts() {
            runner.each_at(&mut |module, stage, report| struct_samplers(module, stage, layout, report));
            runner.each_at(&mut |module, stage, report| counters(module, stage, layout, report));
            runner.each_at(&mut |module, stage, _| default_block(module, stage, layout));
        }
        #[cfg(any(feature = "msl", feature = "hlsl"))]
        if !row.has(Feature::LearningTypes) && row.has(Feature::BFloats) {
            runner.each(&mut crate::passes::emulate::bfloats::bfloats);
        }
        if !self.options.debug {
            let settled = if row.form == Form::Words { Settled::FlagsAndFloats } else { Settled::Flags };
            let kept = if row.form == Form::Words { Kept::VariablesAndTypes } else { Kept::Variables };
            runner.each(&mut |module, _| settle_globals(module, settled));
            runner.each(&mut |module, _| drop_dead_code(module, kept));
        }
        #[cfg(feature = "_text-out")]
        if row.form == Form::Text {
            runner.each(&mut |module, _| guard_specialized_indices(module));
        }
        let modules = runner.finish()?;
        self.with_library(modules, (row, layout.sizes_slot), |run, modules| {
            back::write(modules, row, layout, run.options, &run.files, &mut run.report)
        })
    }
}
