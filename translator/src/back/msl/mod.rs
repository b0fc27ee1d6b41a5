//! Writes the Metal Shading Language.
//!
//! [`passes`] rewrite the IR where it can say what Metal needs. [`lower`] then turns it into [`cpp`], a small tree of
//! C++, and [`print`] writes that out.

mod cpp;
mod lower;
mod passes;
mod print;
mod using;

use shadebake_types::{MetalVersion, Stage};

use self::cpp::Unit;
use self::lower::Library;
use crate::analysis::validate::validate;
use crate::analysis::{Usage, precise};
use crate::base::diagnostic::{Code, Report};
use crate::ir::Module;
use crate::options::{Options, Preset};
use crate::passes::legalize::loops::simplify_loops;
use crate::passes::legalize::returns::{Returns, add_returns};
use crate::passes::legalize::specialize::specialize;

pub struct Output {
    /// One for each module.
    pub stages: Vec<StageOutput>,
    /// All stages in one text.
    pub library: String,
}

pub struct StageOutput {
    pub text: String,
    /// The name of the entry point, here and in the library.
    pub entry: String,
    /// The lowest version of MSL that takes the text.
    pub version: MetalVersion,
    /// Whether the stage reads the buffer of sizes: an array of `uint` that holds, at the index of each buffer slot,
    /// the size in bytes of the buffer bound there.
    pub reads_sizes: bool,
    /// The ids of the specialization constants that are macros and not function constants, with the macros' names.
    pub macros: Vec<(u32, String)>,
    /// How the other specialization constants are set.
    pub constants: Constants,
}

/// What becomes of a specialization constant that is no macro.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constants {
    /// It is a function constant.
    Settable,
    /// It keeps its default. SDL3 and miniquad make a function without values for its constants, and Metal makes no
    /// pipeline of such a function if it has any.
    Frozen,
}

/// `sizes_slot` is the buffer slot of the buffer of sizes.
pub fn write(modules: Vec<Module>, sizes_slot: u32, options: &Options, report: &mut Report) -> Output {
    let mut refused = false;
    for module in &modules {
        if !matches!(module.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
            let message = format!("a {} shader cannot be translated to MSL", module.stage);
            report.error(Code::Unsupported, module.span, message).help("MSL output has vertex, fragment and compute");
            refused = true;
        }
    }
    if refused {
        return Output { stages: Vec::new(), library: String::new() };
    }

    let constants = match options.preset {
        Some(Preset::Sdl3 | Preset::Miniquad) => Constants::Frozen,
        _ => Constants::Settable,
    };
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
    let stage = |(unit, text): (Unit, String)| {
        let Unit { entry, version, reads_sizes, macros, .. } = unit;
        StageOutput { text, entry: entry.name, version, reads_sizes, macros, constants }
    };
    Output { stages: units.into_iter().zip(texts).map(stage).collect(), library }
}

fn translate(mut module: Module, library: &mut Library, report: &mut Report) -> Unit {
    // A texture's type states its access and whether it holds depth, which only its uses tell.
    specialize(&mut module, &|module, ty| module.innermost(ty).is_opaque(), report);
    // Reaching the end gives an undefined value in GLSL, but is undefined behaviour in C++.
    add_returns(&mut module, Returns::OnEveryPath);
    let mut usage = Usage::of(&module);
    passes::drop_unused_locals(&mut module, &usage);
    passes::guard_demoted_writes(&mut module, &mut usage);
    passes::defer_constants(&mut module, &mut usage);
    passes::gather_globals(&mut module, &mut usage);
    let fences = passes::merge_fences(&mut module, &usage);
    validate(&module, "the passes for MSL", report);
    passes::unwind_discards(&mut module, &mut usage);
    simplify_loops(&mut module);
    let constants = passes::plan_constants(&module, &usage);
    let samplers = passes::choose_names(&mut module, &usage, &constants);
    let textures = passes::survey_textures(&module, &usage);
    // Metal has no invariance but the position's, and that only if the host asks. Operations that are done as they
    // are written give the same value in every shader.
    let precise = precise::expressions(&module, &|own| own.precise || own.invariant);
    lower::lower(module, &usage, lower::Plan { fences, constants, samplers, textures, precise }, library, report)
}
