//! The rules that concern several variables or several stages, and the numbers that the source leaves out.
//!
//! [`check_stage`] looks at one shader. [`link`] takes the stages of a program in the order in which they run, writes
//! locations, bindings and slots into their variables, and gives the [`Layout`] that passes and reflection read.

mod agreement;
mod attributes;
mod bindings;
mod compare;
mod crossed;
mod feedback;
mod layout;
mod locations;
mod matching;
mod opaque;
mod overlaps;
mod presets;
mod resources;
mod slots;
mod stage;
mod stages;
mod uniforms;
mod varyings;

pub use layout::{Declaration, Layout, Loose, Origin, Resource, Supplied};
pub use locations::{Interface, Part, faces_the_host, location_count, locations_of, vertex_type};
pub use opaque::{DataTypes, holds_data, holds_opaque, member_type};
pub use slots::assign as assign_slots;

use crate::base::diagnostic::{Code, Report};
use crate::front::glsl::Purpose;
use crate::ir::Module;
use crate::options::{Options, Preset};

/// Checks the variables of one shader against each other.
pub fn check_stage(module: &mut Module, purpose: Purpose, options: &Options, report: &mut Report) {
    attributes::count_as_opengl(module, options);
    if stage::check(module, purpose, options, report) && purpose == Purpose::Check {
        let modules = std::slice::from_ref(&*module);
        overlaps::check(modules, &uniforms::gather(modules, report), report);
    }
}

/// Links stages that each passed [`check_stage`], or gives `None` after reporting errors.
pub fn link(modules: &mut [Module], supplied: &[Supplied], options: &Options, report: &mut Report) -> Option<Layout> {
    let errors = report.errors;
    stages::check(modules, report);
    reserve_names(modules, supplied, report);
    if report.errors > errors {
        return None;
    }
    if options.has_buffer_target() {
        attributes::count_as_vulkan(&mut modules[0], options, report);
    }
    varyings::link(modules, options, report);
    let uniforms = uniforms::gather(modules, report);
    overlaps::check(modules, &uniforms, report);
    if report.errors > errors {
        return None;
    }
    let mut layout = resources::list(modules, uniforms, supplied, report);
    bindings::assign(&mut layout.resources);
    assign_slots(modules, &mut layout, options, report);
    match options.preset {
        Some(Preset::Sdl3) => presets::sdl3(modules, &mut layout, options, report),
        Some(Preset::Miniquad) => presets::miniquad(modules, &mut layout, options, report),
        _ => bindings::separate(modules, &mut layout.resources, options, report),
    }
    layout.apply(modules);
    (report.errors == errors).then_some(layout)
}

fn reserve_names(modules: &[Module], supplied: &[Supplied], report: &mut Report) {
    for &Supplied { name, declaration, .. } in supplied {
        for (stage, module) in modules.iter().enumerate() {
            for &var in &module.globals {
                if module.interface_name(var) == name && (Declaration { stage, var }) != declaration {
                    let message = format!("`{name}` is the name of a uniform that the translation adds");
                    report.error(Code::ReservedName, module[var].span, message);
                }
            }
        }
    }
}

/// Whether OpenGL's rules hold for everything in the program, even for what has a location or a binding.
fn follows_opengl(modules: &[Module]) -> bool {
    modules.iter().any(|module| !module.language.vulkan)
}
