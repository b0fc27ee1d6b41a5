//! The GLSL front end: preprocess, parse, then check and lower to the IR.

pub mod extension;
mod feature;
pub mod gate;
mod language;
mod token;

mod preprocess;

mod ast;
pub mod keyword;
mod parse;
mod qualifier;
mod stage;
mod type_name;

mod check;
pub mod library;

use shadebake_types::Stage;

use self::extension::{ExtensionSet, Extensions};
use self::gate::Context;
pub use self::language::Language;
pub use self::preprocess::Outline;
use self::preprocess::Preprocessed;
#[cfg(fuzzing)]
use crate::base::diagnostic::Diagnostics;
use crate::base::diagnostic::{Code, Report, Severity};
use crate::base::source::{Files, Includer, Source};
use crate::ir::Module;
use crate::options::device::Device;
use crate::options::{Dialect, Options};

/// What a shader is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The rules of compiling one shader hold, so it may lack `main`, a function's body or a stage's layout.
    Check,
    /// The shader is a whole stage.
    Translate,
}

/// The options that decide how a shader is read.
pub struct Settings<'a> {
    stage: Option<Stage>,
    dialect: Option<Dialect>,
    defines: &'a [(String, String)],
    /// The only extensions that a shader may enable.
    extensions: Option<&'a [String]>,
    /// It gives the values of `gl_MaxDrawBuffers` and its kin.
    device: &'a Device,
}

impl<'a> From<&'a Options> for Settings<'a> {
    fn from(Options { stage, dialect, defines, extensions, device, .. }: &'a Options) -> Self {
        Self { stage: *stage, dialect: *dialect, defines, extensions: extensions.as_deref(), device }
    }
}

/// Gives the shader's module, or `None` after reporting errors.
pub fn read(
    source: &Source,
    settings: &Settings<'_>,
    purpose: Purpose,
    includer: &mut Includer<'_>,
    files: &mut Files,
    report: &mut Report,
) -> Option<Module> {
    let errors = report.errors;
    let findings = report.findings.len();
    let text = preprocess::preprocess(source, settings, includer, files, report)?;
    let stage = find_stage(source, settings, &text, report)?;
    let context = Context { language: text.language, stage, extensions: Extensions::initial(text.language) };
    let ast = parse::parse(&text, context, report);
    let mut module = check::check(&ast, &text, context, purpose, settings, report);
    module.facts = text.language.facts(settings.dialect, purpose);
    module.extensions =
        text.directives.extensions.iter().fold(ExtensionSet::EMPTY, |all, (_, state)| all.with(state.enabled));
    if report.errors == errors {
        return Some(module);
    }
    blame_extensions(&text, findings, report);
    blame_missing_version(&text, findings, report);
    None
}

/// The sections of a GLSL file that the options leave. A file whose name or options state its stage is just that stage.
pub fn outline(source: &Source, options: &Options, includer: &mut Includer<'_>) -> Outline {
    let is_one_stage = options.stage.is_some() || Stage::from_file_name(source.name()).is_some();
    if is_one_stage { Outline::default() } else { preprocess::outline(source, &options.into(), includer) }
}

/// Runs only the preprocessor, for its target in `fuzz/`.
#[cfg(fuzzing)]
pub fn preprocess_alone(source: &Source, includer: &mut Includer<'_>) -> Result<Diagnostics, Diagnostics> {
    let mut files = Files::default();
    let mut report = Report::default();
    preprocess::preprocess(source, &Settings::from(&Options::new()), includer, &mut files, &mut report);
    report.finish(&files)
}

fn find_stage(source: &Source, settings: &Settings<'_>, text: &Preprocessed, report: &mut Report) -> Option<Stage> {
    let named = settings
        .stage
        .or(text.directives.stage.map(|(stage, _)| stage))
        .or_else(|| Stage::from_file_name(source.name()));
    let stage = named.or_else(|| stage::infer(text));
    if stage.is_none() {
        report.error(Code::UnknownStage, text.span, "cannot tell which stage this shader is for").help(
            "end the file's name in `.vert`, `.frag`, `.comp` or the like, \
             add a line such as `#pragma shader_stage(fragment)`, or set the `stage` option",
        );
    }
    stage
}

/// We cannot know the features of an extension that we lack, so the first unknown thing after its line is put down to
/// it. The errors after that one are likely to follow from it, and are dropped.
fn blame_extensions(text: &Preprocessed, first_finding: usize, report: &mut Report) {
    let Some(&(_, line)) = text.directives.unsupported.first() else { return };
    let is_unknown = |code| {
        matches!(code, Code::Undeclared | Code::Syntax | Code::InvalidLayout | Code::InvalidCall | Code::InvalidToken)
    };
    let mut findings = report.findings.split_off(first_finding);
    let suspects = findings.iter_mut().filter(|finding| {
        finding.severity == Severity::Error && finding.span.start > line.start && is_unknown(finding.code)
    });
    if let Some(finding) = suspects.min_by_key(|finding| finding.span.start) {
        let names: Vec<String> =
            text.directives.unsupported.iter().map(|&(name, _)| format!("`{}`", text.names.text(name))).collect();
        finding.message += &format!("; it may belong to {}, which is not supported", names.join(" or "));
        finding.code = Code::Unsupported;
        text.directives.unsupported.iter().for_each(|&(_, span)| _ = finding.label(span, "enabled here"));
        let start = finding.span.start;
        findings.retain(|other| other.severity != Severity::Error || other.span.start <= start);
    }
    report.findings.append(&mut findings);
}

/// Whoever left out the `#version` line hardly meant the old version that the shader is then read as.
fn blame_missing_version(text: &Preprocessed, first_finding: usize, report: &mut Report) {
    let mut refusals = report.findings[first_finding..].iter_mut().filter(|finding| finding.code == Code::Unavailable);
    if let Some(finding) = refusals.next().filter(|_| text.span.start == text.span.end) {
        let cause = "the shader has no `#version` line, such as `#version 450`, so it is read as the oldest version";
        finding.help = Some(finding.help.take().map_or(cause.into(), |help| format!("{cause}\n{help}")));
    }
}
