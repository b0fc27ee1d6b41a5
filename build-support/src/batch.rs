//! Checks that span all the units of a folder, a macro or a command.

use std::collections::{HashMap, HashSet};

use shadebake_translator::{Code, Diagnostic, Label};

use crate::unit::Unit;

/// An error for each two shaders that would write one file.
pub fn output_clashes(units: &[Unit]) -> Vec<Diagnostic> {
    let mut writers = HashMap::new();
    let mut errors = Vec::new();
    for unit in units {
        let Some(row) = unit.job.options.translator.rows().next() else { continue };
        let stages = unit.outputs.iter().zip(&unit.job.inputs);
        let files = stages.map(|(output, input)| (unit.file(output, &row), &input.name));
        let libraries = unit.libraries().map(|(_, file)| (file, &unit.job.inputs[0].name));
        for (file, input) in files.chain(libraries) {
            if let Some(other) = writers.insert(file.clone(), input) {
                let message = format!("`{other}` and `{input}` would both be written to `{file}`");
                errors.push(Diagnostic::error(Code::NameClash, message).with_help(Some("rename one of them")));
            }
        }
    }
    errors
}

/// Drops repeats, which come from a file that serves several programs, variants or targets.
pub fn distinct(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    diagnostics.into_iter().filter(|diagnostic| seen.insert(identity(diagnostic))).collect()
}

/// What the reports of one mistake have in common. Their messages may name different stages, targets or types.
pub fn identity(diagnostic: &Diagnostic) -> String {
    let severity = diagnostic.severity();
    let Some(place) = diagnostic.place() else { return format!("{severity} {diagnostic}") };
    // What is missing at the end of an include is noticed in each file that includes it, with a label where it belongs.
    let is_cause = |label: &&Label| {
        diagnostic.code() == Code::Syntax.name()
            && label.source().name() != place.source().name()
            && !label.text().starts_with("included here")
    };
    let cause = diagnostic.labels().iter().find(is_cause).unwrap_or(place);
    format!("{severity} {} {} {:?}", diagnostic.code(), cause.source().name(), cause.range())
}
