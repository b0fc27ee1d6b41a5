//! Shaders that are not GLSL: WGSL, which naga translates, and SPIR-V, which is embedded as it is.
//!
//! Neither becomes IR. Each reader fills in the reflection itself, and `program` links the stages by that alone.

#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
mod packing;
#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
mod records;

#[cfg(feature = "spirv-in")]
mod spirv;
#[cfg(feature = "wgsl")]
mod wgsl;

#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
mod entry;
#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
mod program;

#[cfg(feature = "spirv-in")]
pub use self::spirv::disassemble;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::{Files, Language, Source, Span};
use crate::options::device::Device;
use crate::options::{Options, Preset, Robust};
use crate::output::Program;

/// The names of the entry points that `options` leave in a WGSL or SPIR-V file. A file with errors has none.
#[cfg_attr(not(any(feature = "spirv-in", feature = "wgsl")), allow(unused_variables, reason = "nothing reads them"))]
pub fn entry_points(source: &Source, options: &Options) -> Vec<String> {
    match source.language() {
        #[cfg(feature = "spirv-in")]
        Language::Spirv => entry::names(spirv::entry_points(source), options),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => entry::names(wgsl::entry_points(source), options),
        _ => Vec::new(),
    }
}

/// Translates a program, of which `first` is a source that is not GLSL.
#[cfg_attr(not(feature = "wgsl"), allow(unused_variables, reason = "only WGSL has text to point into"))]
pub fn translate(
    sources: &[Source],
    first: &Source,
    options: &Options,
    files: &mut Files,
    report: &mut Report,
) -> Option<Program> {
    let (language, name) = (first.language(), first.name());
    if let Some(other) = sources.iter().find(|other| other.language() != language) {
        let message = format!("`{name}` and `{}` are in different languages, and cannot be linked", other.name());
        report.error(Code::InvalidProgram, Span::NONE, message);
        return None;
    }
    if let Some(option) = unmet_option(language, options) {
        report.error(Code::InvalidOption, Span::NONE, format!("`{option}` works only on GLSL, which `{name}` is not"));
        return None;
    }
    match language {
        #[cfg(feature = "spirv-in")]
        Language::Spirv => program::link(spirv::read(sources, options, report)?, None, report),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => {
            let (stages, library) = wgsl::translate(sources, options, files, report)?;
            program::link(stages, library, report)
        }
        _ => {
            let feature = if language == Language::Wgsl { "wgsl" } else { "spirv-in" };
            report.missing_feature(&format!("`{name}`"), feature);
            None
        }
    }
}

/// An option that the user counts on, and that only passes on the IR can give.
fn unmet_option(language: Language, options: &Options) -> Option<&'static str> {
    let is_wgsl = language == Language::Wgsl;
    // WGSL is robust by its own rules, but naga's GLSL clamps no index.
    let has_glsl = options.targets.iter().any(|target| target.glsl_version().is_some());
    let set = [
        ("clip_space", options.clip_space.is_some()),
        ("preset", options.preset.is_some_and(|preset| !is_wgsl || preset != Preset::Wgpu)),
        ("limits", options.device.preset.is_some()),
        ("max", options.device != Device::default()),
        ("robust", (!is_wgsl || has_glsl) && Robust::ALL.iter().any(|&part| options.guards(part))),
    ];
    set.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
}
