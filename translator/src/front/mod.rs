//! The readers. Each gives IR, and nothing after them knows which ran.

pub mod glsl;

#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
mod draft;
mod original;
#[cfg(feature = "spirv-in")]
pub mod spirv;
#[cfg(feature = "wgsl")]
mod wgsl;

use shadebake_types::Stage;

pub use self::original::{Draft, Form, Original};
use self::original::{EntryPoint, fits};
use crate::base::diagnostic::Report;
use crate::base::source::{Files, Language, Source};
use crate::options::Options;

/// Reads a source that is not GLSL.
#[cfg_attr(not(any(feature = "spirv-in", feature = "wgsl")), expect(unused_variables, reason = "no reader is on"))]
pub fn read(source: &Source, options: &Options, files: &mut Files, report: &mut Report) -> Option<Draft> {
    match options.language_of(source.name()) {
        #[cfg(feature = "spirv-in")]
        Language::Spirv => spirv::read(source, options, files, report),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => wgsl::read(source, options, files, report),
        language => {
            let feature = if language == Language::Wgsl { "wgsl" } else { "spirv-in" };
            report.missing_feature(&format!("`{}`", source.name()), feature);
            None
        }
    }
}

fn listed(source: &Source, options: &Options) -> Vec<EntryPoint> {
    match options.language_of(source.name()) {
        #[cfg(feature = "spirv-in")]
        Language::Spirv => spirv::entry_points(source),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => wgsl::entry_points(source),
        _ => Vec::new(),
    }
}

/// The names of the entry points that `options` leave in a WGSL or SPIR-V file. A file with errors has none.
pub fn entry_points(source: &Source, options: &Options) -> Vec<String> {
    listed(source, options).into_iter().filter(|entry| fits(entry, source, options)).map(|(name, _)| name).collect()
}

/// The stage that each source stands for, unless one has no such entry point.
pub fn stages(sources: &[Source], options: &Options) -> Option<Vec<Stage>> {
    let mut stages = Vec::new();
    for file in sources.chunk_by(|one, other| one.name() == other.name()) {
        let all = listed(&file[0], options);
        for source in file {
            stages.push(all.iter().find(|entry| fits(entry, source, &options.of(source)))?.1);
        }
    }
    Some(stages)
}
