//! Writes the Metal Shading Language.
//!
//! [`passes`] rewrite the IR where it can say what Metal needs. [`lower`] then turns it into [`cpp`], a small tree of
//! C++, and [`print`] writes that out.

mod cpp;
mod lower;
mod passes;
mod print;
mod using;

use self::cpp::Unit;
use self::lower::Library;
use crate::analysis::Usage;
use crate::analysis::validate::validate;
use crate::base::diagnostic::{Code, Report};
use crate::ir::Module;
use crate::options::target::{Feature, Row};
use crate::options::{Options, Preset};
use crate::passes::legalize::loops::simplify_loops;
use crate::passes::legalize::returns::{Returns, add_returns};
use crate::passes::legalize::specialize::specialize;
use crate::written::{Names, Needs, Output, Written, WrittenProgram};

/// What becomes of a specialization constant that is no macro.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constants {
    /// It is a function constant.
    Settable,
    /// It keeps its default.
    Frozen,
}

/// `sizes_slot` is the buffer slot of the buffer of sizes.
pub fn write(
    modules: Vec<Module>,
    row: &Row,
    sizes_slot: u32,
    options: &Options,
    report: &mut Report,
) -> WrittenProgram {
    let constants = if row.has(Feature::SettableConstants) { Constants::Settable } else { Constants::Frozen };
    let mut library = Library::new(sizes_slot, options.metal, constants);
    let mut units: Vec<Unit> = Vec::new();
    for module in modules {
        let (stage, span) = (module.stage, module.span);
        let mut unit = translate(module, &mut library, report);
        match options.preset {
            Some(Preset::Miniquad) => unit.entry.name = format!("{stage}Shader"),
            Some(Preset::Sdl3) if unit.reads_sizes => {
                let message = "on Metal, SDL3 does not tell a shader the `length()` of a runtime array";
                report.error(Code::Unsupported, span, message).help("pass the length in a uniform");
            }
            _ => {}
        }
        units.push(unit);
    }

    let (texts, library) = print::print(&units);
    let stage = |(unit, text): (Unit, String)| Written {
        output: Output::Text(text),
        names: Names { entry: Some(unit.entry.name), macros: unit.macros, ..Names::default() },
        needs: Needs { metal: Some(unit.version), buffer_sizes: unit.reads_sizes, ..Needs::default() },
    };
    WrittenProgram { stages: units.into_iter().zip(texts).map(stage).collect(), library: Some(library) }
}

fn translate(mut module: Module, library: &mut Library, report: &mut Report) -> Unit {
    // A texture's type states its access and whether it holds depth, which only its uses tell.
    specialize(&mut module, &|module, ty| module.innermost(ty).is_opaque(), report);
    // Reaching the end gives an undefined value in GLSL, but is undefined behaviour in C++.
    add_returns(&mut module, Returns::OnEveryPath);
    passes::emulate(&mut module);
    let mut usage = Usage::of(&module);
    passes::drop_unused_locals(&mut module, &usage);
    passes::guard_demoted_writes(&mut module, &mut usage);
    passes::defer_constants(&mut module, &mut usage);
    passes::gather_globals(&mut module, &mut usage);
    let fences = passes::merge_fences(&mut module, &usage);
    let forms = passes::choose_forms(&mut module, &mut usage, report);
    validate(&module, "the passes for MSL", report);
    passes::unwind_discards(&mut module, &mut usage);
    simplify_loops(&mut module);
    let constants = passes::plan_constants(&module, &usage);
    let samplers = passes::choose_names(&mut module, &usage, &constants);
    let textures = passes::survey_textures(&module, &usage);
    let precise = passes::exact_expressions(&module);
    lower::lower(module, &usage, lower::Plan { fences, forms, constants, samplers, textures, precise }, library, report)
}
