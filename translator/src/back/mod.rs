//! The writers. Each is an ordered list of passes, then a printer that decides nothing.
//!
//! A writer takes modules that are linked, and that use only what its target's row has. It reports what else its
//! target cannot express, and its output is then not used.

pub mod glsl;
#[cfg(feature = "hlsl")]
mod hlsl;
mod msl;
mod spirv;
mod text;
mod wgpu;
#[cfg(feature = "wgsl-out")]
mod wgsl;

use crate::base::diagnostic::Report;
use crate::base::source::Files;
use crate::ir::Module;
use crate::link::Layout;
use crate::options::Options;
use crate::options::target::{Feature, Row, Writer};
use crate::written::WrittenProgram;

/// Writes the stages of a program, which are in order.
pub fn write(
    modules: Vec<Module>,
    row: &Row,
    layout: &Layout,
    options: &Options,
    files: &Files,
    report: &mut Report,
) -> Option<WrittenProgram> {
    let errors = report.errors;
    let written = match row.writer {
        Writer::Spirv => spirv::write_program(modules, options.into(), files, report),
        Writer::Msl => {
            let settings = msl::Settings {
                newest: options.metal,
                sizes_slot: layout.sizes_slot,
                has_function_constants: row.has(Feature::SettableConstants),
                preset: options.preset,
                half: options.half,
                converts_clip_space: options.clip_space.is_some(),
            };
            msl::write(modules, settings, report)?
        }
        Writer::Glsl(version) => glsl::write(modules, glsl::Settings::new(version, options), report)?,
        #[cfg(feature = "hlsl")]
        Writer::Hlsl(model) => hlsl::write(modules, model, layout, report)?,
        #[cfg(not(feature = "hlsl"))]
        Writer::Hlsl(model) => {
            report.missing_feature(&format!("the target `{model}`"), "hlsl");
            return None;
        }
        Writer::WgpuSpirv => {
            // naga cannot read debug information, and tells some types apart only by their names.
            spirv_for_naga(
                modules,
                layout,
                spirv::Settings { debug: false, strip: false, ..options.into() },
                files,
                report,
            )?
        }
        #[cfg(feature = "wgsl-out")]
        Writer::Wgsl => wgsl::write(modules, row.target, layout, report)?,
        #[cfg(not(feature = "wgsl-out"))]
        Writer::Wgsl => {
            report.missing_feature(&format!("the target `{}`", row.target), "wgsl-out");
            return None;
        }
    };
    (report.errors == errors).then_some(written)
}

fn spirv_for_naga(
    modules: Vec<Module>,
    layout: &Layout,
    settings: spirv::Settings,
    files: &Files,
    report: &mut Report,
) -> Option<WrittenProgram> {
    let errors = report.errors;
    let stages = wgpu::legalize(modules, layout, report)?.into_iter().map(|module| {
        let span = module.span;
        let written = spirv::write(module, settings, files, report);
        wgpu::check_capabilities(&written.needs, span, report);
        (report.errors == errors).then_some(written)
    });
    stages.collect()
}
