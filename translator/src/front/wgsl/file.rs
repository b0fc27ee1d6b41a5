//! Parses and validates one file, and turns naga's errors into diagnostics.

use std::error::Error;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use shadebake_types::Stage;

use crate::base::diagnostic::{Code, Report};
use crate::base::source::{Files, Source, Span};
use crate::front::original::EntryPoint;

/// What the reflection cannot describe.
const REFUSED: Capabilities =
    Capabilities::TEXTURE_EXTERNAL.union(Capabilities::MESH_SHADER).union(Capabilities::RAY_TRACING_PIPELINE);

pub struct File<'s> {
    /// Without a byte-order mark.
    pub text: &'s str,
    pub module: Module,
    pub info: ModuleInfo,
    /// The position of `text`.
    start: u32,
}

fn text_of(source: &Source) -> &str {
    source.text().strip_prefix('\u{feff}').unwrap_or(source.text())
}

pub fn listed(module: &Module) -> Vec<EntryPoint> {
    let stage = |stage: ShaderStage| match stage {
        ShaderStage::Vertex => Stage::Vertex,
        ShaderStage::Fragment => Stage::Fragment,
        _ => Stage::Compute,
    };
    module.entry_points.iter().map(|entry| (entry.name.clone(), stage(entry.stage))).collect()
}

/// A file with errors has none.
pub fn entry_points(source: &Source) -> Vec<EntryPoint> {
    naga::front::wgsl::parse_str(text_of(source)).map_or(Vec::new(), |module| listed(&module))
}

fn span_in(start: u32, span: naga::Span) -> Option<Span> {
    span.to_range().map(|range| Span { start: start + range.start as u32, end: start + range.end as u32 })
}

/// naga's sentences start in upper case.
fn in_our_tone(message: &str) -> String {
    let mut characters = message.trim_end_matches('.').chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}

impl<'s> File<'s> {
    pub fn read(source: &'s Source, files: &mut Files, report: &mut Report) -> Option<Self> {
        let text = text_of(source);
        // The entry points of one file share its positions, so that a mistake is reported once.
        let known =
            files.files.iter().find(|file| file.source.name() == source.name() && file.source.text() == source.text());
        let start = known.map(|file| file.start).unwrap_or_else(|| files.add(source.clone(), None));
        let start = start + (source.text().len() - text.len()) as u32;
        let mut fail = |message: &str, labels: Vec<(naga::Span, &str)>, notes: Vec<String>| {
            let mut labels = labels.into_iter().filter_map(|(span, text)| Some((span_in(start, span)?, text)));
            let place = labels.next().map_or(Span { start, end: start }, |(span, _)| span);
            let finding = report.error(Code::InvalidWgsl, place, in_our_tone(message));
            labels.for_each(|(span, text)| _ = finding.label(span, text));
            finding.help = (!notes.is_empty()).then(|| notes.join("\n"));
            None
        };
        let module = match naga::front::wgsl::parse_str(text) {
            Ok(module) => module,
            Err(_) if text.contains('\0') => {
                return fail("the file is not UTF-8; save it as UTF-8", Vec::new(), Vec::new());
            }
            Err(error) => {
                return fail(error.message(), error.labels().collect(), error.notes().map(Into::into).collect());
            }
        };
        match Validator::new(ValidationFlags::all(), Capabilities::all() - REFUSED).validate(&module) {
            Ok(info) => Some(Self { text, module, info, start }),
            Err(error) => {
                // The innermost cause and place say the most. The outer ones name the function.
                let outermost: &dyn Error = error.as_inner();
                let chain = std::iter::successors(Some(outermost), |error: &&dyn Error| (*error).source());
                let mut causes: Vec<String> = chain.map(|error| in_our_tone(&error.to_string())).collect();
                let innermost = error.spans().last().map(|(span, _)| (*span, ""));
                fail(&causes.pop().unwrap_or_default(), Vec::from_iter(innermost), causes)
            }
        }
    }

    pub fn span(&self, span: naga::Span) -> Option<Span> {
        span_in(self.start, span)
    }

    /// The name of an entry point, whose place naga does not keep.
    pub fn entry_span(&self, name: &str) -> Span {
        let is_declared = |&(at, _): &(usize, &str)| {
            self.text[..at].trim_end().ends_with("fn") && self.text[at + name.len()..].trim_start().starts_with('(')
        };
        let found = self.text.match_indices(name).find(is_declared);
        found
            .and_then(|(at, _)| self.span((at..at + name.len()).into()))
            .unwrap_or(Span { start: self.start, end: self.start })
    }
}
