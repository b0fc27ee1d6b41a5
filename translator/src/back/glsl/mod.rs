//! Writes GLSL for OpenGL, OpenGL ES and WebGL.
//!
//! The passes of [`program`] make the stages agree as OpenGL demands, and those of [`stage`] rewrite what the version
//! lacks. A pass leaves alone what it cannot rewrite: [`survey`] then walks the code that runs, and refuses whatever
//! it does not know the version to have. [`print`] decides nothing.
//!
//! The passes rewrite expressions in place, dead ones too. What they add is printed only if the survey reaches it.

mod bindings;
pub(super) mod build;
mod edition;
mod library;
mod print;
mod program;
mod spelling;
mod stage;
mod survey;
mod words;

use shadebake_types::GlslVersion;
use shadebake_types::reflection::raw::Text;

use crate::base::diagnostic::Report;
use crate::base::names::Name;
use crate::ir::{Module, Storage, VarId};
use crate::options::Options;
use crate::passes::legalize::loops::simplify_loops;
use crate::passes::legalize::returns::{Returns, add_returns};
use crate::passes::legalize::switches::{Switches, lower_switches};
use crate::written::{Names, Needs, Output, Written, WrittenProgram};
pub use bindings::leave_open_bindings;
use edition::{Edition, keep_names};

/// One stage on its way through the passes.
struct Unit {
    module: Module,
    /// The source's globals that the API sees, with the names that it gives them.
    interface: Vec<(VarId, Name)>,
    /// The variables of `output.combined`.
    combined: Vec<VarId>,
    /// The variables of `output.elements`.
    elements: Vec<VarId>,
    /// Whether this is the vertex shader of a multiview program that does not say how many views there are.
    lacks_view_count: bool,
    output: Names,
}

pub fn write(modules: Vec<Module>, version: GlslVersion, options: &Options, report: &mut Report) -> WrittenProgram {
    let target = Edition::new(version).with_extensions_of(&modules);
    let errors = report.errors;
    let mut units: Vec<Unit> = modules.into_iter().map(Unit::new).collect();

    for Unit { module, .. } in &mut units {
        program::name_structs(module);
        stage::sparse_arguments(module);
        stage::narrow_ballots(module, target);
        stage::external_images(module, target);
    }
    program::match_views(&mut units);
    program::combine_samplers(&mut units, report);
    program::match_uniforms(&mut units, target);
    units.iter_mut().for_each(|unit| program::split_attributes(unit, target));
    program::match_varyings(&mut units, target, report);

    let mut surveys = Vec::new();
    for unit in &mut units {
        let module = &mut unit.module;
        if options.keep_blocks {
            stage::keep_blocks(module);
        }
        stage::operands(module, target);
        stage::pad_blocks(module, report);
        stage::invocations(module, target);
        stage::fragment_outputs(module, target);
        stage::qualifiers(module, target, report);
        stage::unwritten_varyings(module, target);
        stage::constant_indices(module, target, report);
        lower_switches(module, if target.legacy { Switches::All } else { Switches::NestedAndContinuing });
        stage::copy_indices(module);
        stage::freeze_lengths(module);
        stage::wrap_rows(module, target);
        stage::whole_arrays(module, target);
        stage::dynamic_stores(module, target);
        stage::constant_precision(module, target);
        add_returns(module, Returns::Somewhere);
        simplify_loops(module);
        stage::emulate(module, target);
        surveys.push(survey::survey(unit, target, report));
    }

    if report.errors > errors {
        return WrittenProgram::from_iter([]);
    }
    program::match_per_vertex(&mut units, &mut surveys, target);
    units.iter().zip(&mut surveys).for_each(|(unit, survey)| keep_names(&mut survey.extensions, &unit.module));
    program::name(&mut units, &surveys, target, options.minify);
    let stages = units.into_iter().zip(surveys).map(|(mut unit, survey)| {
        let defaults = stage::default_precisions(&mut unit.module, target);
        let text = print::print(&mut unit, &survey, defaults, target);
        Written {
            output: Output::Text(if options.minify { print::squeeze(&text) } else { text }),
            names: unit.output,
            needs: Needs {
                capabilities: survey.extensions.into_iter().map(Text::Static).collect(),
                ..Needs::default()
            },
        }
    });
    stages.collect()
}

impl Unit {
    fn new(module: Module) -> Self {
        let mut interface = Vec::new();
        for &var in &module.globals {
            if !matches!(module[var].storage, Storage::Private | Storage::Const | Storage::Shared) {
                interface.push((var, build::outer_name(&module, var)));
            }
        }
        Self {
            module,
            interface,
            combined: Vec::new(),
            elements: Vec::new(),
            lacks_view_count: false,
            output: Names::default(),
        }
    }
}
