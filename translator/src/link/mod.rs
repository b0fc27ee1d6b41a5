//! The rules that concern several variables or several stages, and the numbers that the source leaves out.
//!
//! [`check_stage`] looks at one shader. [`link`] takes the stages of a program in the order in which they run, writes
//! locations, bindings and slots into their variables, and gives the [`Layout`] that passes and reflection read.

mod agreement;
#[cfg(feature = "msl")]
mod arguments;
mod attributes;
mod bind_groups;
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
mod program;
#[cfg(feature = "hlsl")]
mod registers;
mod resources;
mod shader;
mod slots;
mod subroutines;
mod uniforms;
mod varyings;

#[cfg(feature = "glsl-out")]
pub use compare::{Comparer, SameNames};
#[cfg(feature = "hlsl")]
pub use layout::Registers;
pub use layout::{ArgumentBuffer, Bound, Declaration, Layout, Loose, Origin, Resource, Supplied};
#[cfg(feature = "msl")]
pub use locations::stated_location;
pub use locations::{Interface, Part, declared, faces_the_host, location_count, locations_of, vertex_type};
pub use opaque::{DataTypes, holds_data, holds_opaque, member_type};
pub use subroutines::name_subroutine_uniforms;

use shadebake_types::Target;

use crate::base::diagnostic::{Code, Report};
use crate::ir::Module;
use crate::options::target::{Feature, Numbering, Row};
use crate::options::{Options, Preset};

/// The options that linking depends on.
pub struct Settings<'a> {
    targets: &'a [Target],
    /// Whether an output has its uniforms in buffers, and matches varyings by location.
    by_location: bool,
    /// Whether the host of an output finds things by name.
    by_name: bool,
    rows: &'a [Row],
    preset: Option<Preset>,
    has_default_sdl3_device: bool,
    slots: &'a [(String, u32)],
    /// Whether `slots` may name what the program lacks.
    optional_slots: bool,
    #[cfg(feature = "msl")]
    argument_buffers: bool,
}

impl<'a> Settings<'a> {
    /// `rows` are those of the targets.
    pub fn new(options: &'a Options, rows: &'a [Row]) -> Self {
        let Options { ref targets, preset, ref slots, optional_slots, .. } = *options;
        Self {
            targets,
            by_location: rows.iter().any(|row| !row.has(Feature::NamedInterface)),
            by_name: rows.iter().any(|row| row.has(Feature::NamedInterface)),
            rows,
            preset,
            has_default_sdl3_device: options.has_default_sdl3_device(),
            slots,
            optional_slots,
            #[cfg(feature = "msl")]
            argument_buffers: options.argument_buffers,
        }
    }

    fn numbers_by(&self, numbering: Numbering) -> bool {
        self.rows.iter().any(|row| row.numbering == numbering)
    }
}

/// Checks the variables of one shader against each other.
pub fn check_stage(module: &mut Module, settings: &Settings<'_>, report: &mut Report) {
    attributes::count_as_opengl(module, settings);
    if shader::check(module, settings, report) && module.facts.is_unlinked {
        let modules = std::slice::from_ref(&*module);
        overlaps::check(modules, &uniforms::gather(modules, report), report);
    }
}

/// Links stages that each passed [`check_stage`], or gives `None` after reporting errors.
pub fn link(
    modules: &mut [Module],
    supplied: &[Supplied],
    settings: &Settings<'_>,
    report: &mut Report,
) -> Option<Layout> {
    let errors = report.errors;
    program::check(modules, report);
    reserve_names(modules, supplied, report);
    if report.errors > errors {
        return None;
    }
    if settings.by_location {
        attributes::count_as_vulkan(&mut modules[0], settings, report);
    }
    varyings::link(modules, settings, report);
    if settings.preset == Some(Preset::Sokol) {
        modules.iter_mut().for_each(presets::count_samplers_apart);
    }
    let uniforms = uniforms::gather(modules, report);
    overlaps::check(modules, &uniforms, report);
    if report.errors > errors {
        return None;
    }
    let mut layout = resources::list(modules, uniforms, supplied, report);
    bindings::assign(&mut layout.resources);
    slots::assign(modules, &mut layout, settings, report);
    match settings.preset {
        Some(Preset::Sdl3) => presets::sdl3(modules, &mut layout, settings, report),
        Some(Preset::Miniquad) => presets::miniquad(modules, &mut layout, settings, report),
        Some(Preset::Sokol) => presets::sokol(modules, &mut layout, settings, report),
        _ => bindings::separate(modules, &mut layout.resources, settings, report),
    }
    #[cfg(feature = "msl")]
    arguments::assign(modules, &mut layout, settings, report);
    #[cfg(feature = "hlsl")]
    registers::assign(modules, &mut layout, settings, report);
    bind_groups::plan(modules, &mut layout.resources, settings.rows);
    layout.apply(modules);
    (report.errors == errors).then_some(layout)
}

fn reserve_names(modules: &[Module], supplied: &[Supplied], report: &mut Report) {
    let is_supplied = |declaration| supplied.iter().any(|own| own.declaration == declaration);
    for Supplied { name, .. } in supplied {
        for (stage, module) in modules.iter().enumerate() {
            for &var in &module.globals {
                if module.interface_name(var) == name && !is_supplied(Declaration { stage, var }) {
                    let message = format!("`{name}` is the name of a uniform that the translation adds");
                    report.error(Code::ReservedName, module[var].span, message);
                }
            }
        }
    }
}

/// Whether OpenGL's rules hold for everything in the program, even for what has a location or a binding.
pub fn follows_opengl(stages: &[impl AsRef<Module>]) -> bool {
    let facts = || stages.iter().map(|stage| &stage.as_ref().facts);
    facts().any(|own| !own.vulkan) && !facts().any(|own| own.linking.is_by_number)
}
