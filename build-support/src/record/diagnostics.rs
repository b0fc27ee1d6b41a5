//! Diagnostics as a record. Each source is kept once, however many labels point into it.

use shadebake_translator::{Code, Diagnostic, Label, Severity, Source};

use super::{Record, record};

/// The name and the text of each source.
type Sources = Vec<(String, String)>;

struct KeptDiagnostic {
    severity: String,
    code: String,
    message: String,
    place: Option<KeptLabel>,
    labels: Vec<KeptLabel>,
    help: Option<String>,
}
record!(KeptDiagnostic { severity, code, message, place, labels, help });

struct KeptLabel {
    /// An index in the [`Sources`].
    source: usize,
    start: usize,
    end: usize,
    text: String,
}
record!(KeptLabel { source, start, end, text });

impl Record for Vec<Diagnostic> {
    fn write(&self, file: &mut Vec<u8>) {
        let mut sources = Sources::new();
        let kept: Vec<_> = self.iter().map(|diagnostic| KeptDiagnostic::new(diagnostic, &mut sources)).collect();
        sources.write(file);
        kept.write(file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        let sources: Vec<_> = Sources::read(file)?.into_iter().map(|(name, text)| Source::new(name, text)).collect();
        Vec::<KeptDiagnostic>::read(file)?.into_iter().map(|kept| kept.restore(&sources)).collect()
    }
}

impl KeptDiagnostic {
    fn new(diagnostic: &Diagnostic, sources: &mut Sources) -> Self {
        Self {
            severity: diagnostic.severity().to_string(),
            code: diagnostic.code().into(),
            message: diagnostic.message().into(),
            place: diagnostic.place().map(|label| KeptLabel::new(label, sources)),
            labels: diagnostic.labels().iter().map(|label| KeptLabel::new(label, sources)).collect(),
            help: diagnostic.help().map(String::from),
        }
    }

    fn restore(self, sources: &[Source]) -> Option<Diagnostic> {
        let severity = [Severity::Error, Severity::Warning].into_iter().find(|own| own.to_string() == self.severity)?;
        let code = *Code::ALL.iter().find(|code| code.name() == self.code)?;
        let place = self.place.and_then(|label| label.restore(sources));
        let labels = self.labels.into_iter().map(|label| label.restore(sources)).collect::<Option<_>>()?;
        Some(Diagnostic::new(severity, code, self.message).at(place, labels).with_help(self.help))
    }
}

impl KeptLabel {
    fn new(label: &Label, sources: &mut Sources) -> Self {
        let source = sources.iter().position(|(name, _)| name == label.source().name()).unwrap_or_else(|| {
            sources.push((label.source().name().into(), label.source().text().into()));
            sources.len() - 1
        });
        Self { source, start: label.range().start, end: label.range().end, text: label.text().into() }
    }

    fn restore(self, sources: &[Source]) -> Option<Label> {
        Some(Label::new(sources.get(self.source)?.clone(), self.start..self.end, self.text))
    }
}
