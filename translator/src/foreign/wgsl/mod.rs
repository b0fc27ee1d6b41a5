//! Reads WGSL with naga, which also writes the targets.

mod file;

mod slots;
mod types;

mod stage;

mod glsl;
mod msl;
mod spirv;

use std::borrow::Cow;
use std::error::Error;

use naga::back::pipeline_constants::process_overrides;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use shadebake_types::Target;

use self::file::File;
pub use self::file::entry_points;
use self::slots::Numbers;
use super::entry::choose;
use super::records;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::{Files, Source, Span};
use crate::options::Options;
use crate::output::Shader;
use crate::written::Output;

/// WGSL defines what an index out of range does, so the outputs clamp.
const CLAMPED: BoundsCheckPolicies = {
    let policy = BoundsCheckPolicy::Restrict;
    BoundsCheckPolicies { index: policy, buffer: policy, image_load: policy, binding_array: policy }
};

/// What a writer is given.
struct Job<'a> {
    /// The file's module, with its overrides at their defaults.
    module: Cow<'a, naga::Module>,
    info: Cow<'a, naga::valid::ModuleInfo>,
    entry: (naga::ShaderStage, String),
    options: &'a Options,
}

/// The stages with the places of their entry points, and the Metal library.
pub type Translated = (Vec<(Shader, Span)>, Option<String>);

pub fn translate(sources: &[Source], options: &Options, texts: &mut Files, report: &mut Report) -> Option<Translated> {
    // A file may give several stages.
    let mut names: Vec<&Source> = Vec::new();
    for source in sources {
        names.extend(names.iter().all(|known| known.name() != source.name()).then_some(source));
    }
    let files: Vec<Option<File>> = names.iter().map(|source| File::read(source, texts, report)).collect();
    let files: Vec<File> = files.into_iter().collect::<Option<_>>()?;
    if files.len() > 1 && options.targets.contains(&Target::Msl) {
        let message = "for `msl`, the stages of a WGSL program must be in one file, which becomes the library";
        report.error(Code::Unsupported, Span::NONE, message);
        return None;
    }
    let (numbers, mut stages) = (Numbers::assign(&files, options, report), Vec::new());
    for source in sources {
        let file = &files[names.iter().position(|known| known.name() == source.name())?];
        let chosen = choose(&file.entry_points(), source, options, report)?;
        let (mut shader, span) =
            (records::shader(stage::describe(file, chosen, &numbers, report)?), file.entry_span(chosen));
        for &target in &options.targets {
            if is_wgsl(target) {
                if target == Target::Webgpu {
                    check_for_browsers(file, span, report);
                }
                shader.outputs.push((target, Output::Text(file.text.replace("\r\n", "\n"))));
            } else if let Err(reason) = write(file, chosen, target, options, &numbers, &mut shader) {
                let message = format!("this entry point cannot be translated to `{target}`");
                report.error(Code::Unsupported, span, message).help(reason);
            }
        }
        stages.push((shader, span));
    }
    if let Some(target) = options.targets.iter().find(|&&target| !is_wgsl(target)) {
        files.iter().for_each(|file| file.warn_of_overrides(*target, report));
    }
    let library = stages.first().and_then(|(shader, _)| shader.msl().map(String::from));
    (report.errors == 0).then_some((stages, library))
}

fn write(
    file: &File,
    chosen: usize,
    target: Target,
    options: &Options,
    numbers: &Numbers,
    shader: &mut Shader,
) -> Result<(), String> {
    let entry = (file.module.entry_points[chosen].stage, file.module.entry_points[chosen].name.clone());
    // The MSL has every entry point of the file.
    let only = Some((entry.0, entry.1.as_str())).filter(|_| target != Target::Msl);
    let (module, info) = process_overrides(&file.module, &file.info, only, &Default::default()).map_err(refused)?;
    let job = Job { module, info, entry, options };
    match target.glsl_version() {
        Some(version) => glsl::write(&job, version, shader),
        None if target == Target::Msl => msl::write(&job, numbers.sizes_slot, shader),
        None if target.shader_model().is_some() => Err("only GLSL is translated to HLSL".into()),
        None => spirv::write(&job, file, shader),
    }
}

fn is_wgsl(target: Target) -> bool {
    matches!(target, Target::Wgsl | Target::Webgpu)
}

/// The text is embedded as it is, so it must keep to what browsers have.
fn check_for_browsers(file: &File, span: Span, report: &mut Report) {
    use naga::valid::{Capabilities as Has, ValidationFlags, Validator};
    let optional = Has::SHADER_FLOAT16 | Has::CLIP_DISTANCES | Has::DUAL_SOURCE_BLENDING | Has::PRIMITIVE_INDEX;
    let standard = Has::default() | optional | Has::TEXTURE_EXTERNAL | Has::STORAGE_TEXTURE_16BIT_NORM_FORMATS;
    if let Err(error) = Validator::new(ValidationFlags::all(), standard).validate(&file.module) {
        let message = "this file uses what only native wgpu has, and cannot be embedded as `webgpu`";
        report.error(Code::Unsupported, span, message).help(cause(&error));
    }
}

fn refused(error: impl Error) -> String {
    format!("naga refuses it: {}", cause(&error))
}

/// The innermost cause. The outer ones only name handles in naga's arenas.
fn cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
