//! Diagnostics as miette reports.

use std::fmt::{self, Display};

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{Diagnostic, Diagnostics, Label, Severity, label};
use crate::base::source::Source;

impl SourceCode for Source {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let found = self.text().read_span(span, lines_before, lines_after)?;
        // miette counts a column in bytes.
        let column = label::column(self.text(), self.text().floor_char_boundary(found.span().offset())) - 1;
        let lines = found.line_count();
        let name = self.name().to_owned();
        Ok(Box::new(MietteSpanContents::new_named(name, found.data(), *found.span(), found.line(), column, lines)))
    }
}

impl Diagnostic {
    /// A miette report has one source, so a label in any other file is a related report.
    fn is_beside(&self, label: &Label) -> bool {
        self.place().is_some_and(|place| place.source().name() == label.source().name())
    }
}

impl miette::Diagnostic for Diagnostic {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.code()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.severity() == Severity::Error { miette::Severity::Error } else { miette::Severity::Warning })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.help()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.place()?.source())
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let place = LabeledSpan::new_primary_with_span(None, self.place()?.range());
        let beside = self.labels().iter().filter(|label| self.is_beside(label));
        Some(Box::new(std::iter::once(place).chain(beside.map(|label| LabeledSpan::at(label.range(), label.text())))))
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn miette::Diagnostic> + 'a>> {
        Some(Box::new(self.labels().iter().filter(|label| !self.is_beside(label)).map(|label| label as _)))
    }
}

impl miette::Diagnostic for Diagnostics {
    fn severity(&self) -> Option<miette::Severity> {
        self.iter().filter_map(miette::Diagnostic::severity).max()
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn miette::Diagnostic> + 'a>> {
        Some(Box::new(self.iter().map(|diagnostic| diagnostic as _)))
    }
}

impl Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text())
    }
}

impl std::error::Error for Label {}

impl miette::Diagnostic for Label {
    fn severity(&self) -> Option<miette::Severity> {
        Some(miette::Severity::Advice)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.source())
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::new_primary_with_span(None, self.range()))))
    }
}
