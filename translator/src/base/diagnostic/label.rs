//! Places in sources, with lines and columns.

use std::fmt;
use std::ops::Range;

use crate::base::source::Source;

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// A place in a source that a diagnostic points at.
#[derive(Clone)]
pub struct Label {
    source: Source,
    range: Range<usize>,
    text: String,
}

impl Label {
    /// `source` has no line that ends in a lone CR. `range` is cut to whole characters inside it.
    #[doc(hidden)]
    pub fn new(source: Source, range: Range<usize>, text: impl Into<String>) -> Self {
        let start = source.text().floor_char_boundary(range.start).max(line_start(source.text(), 0));
        let end = source.text().ceil_char_boundary(range.end.min(source.text().len())).max(start);
        Self { source, range: start..end, text: text.into() }
    }

    /// The file.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The bytes of the file's text that are pointed at.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The line that the place starts on, from 1.
    pub fn line(&self) -> usize {
        line(self.source.text(), self.range.start)
    }

    /// The column that the place starts at, in characters from 1.
    pub fn column(&self) -> usize {
        column(self.source.text(), self.range.start)
    }

    /// What is said about the place. It may be empty.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The whole lines that the place lies on, without the last line end.
    #[doc(hidden)]
    pub fn lines(&self) -> Range<usize> {
        let text = self.source.text();
        let end = text[self.range.end..].find('\n').map_or(text.len(), |length| self.range.end + length);
        line_start(text, self.range.start)..text[..end].trim_end_matches('\r').len().max(self.range.end)
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}: {}", self.source.name(), self.line(), self.column(), self.text)
    }
}

fn line_start(text: &str, position: usize) -> usize {
    match text[..position].rfind('\n') {
        Some(end) => end + 1,
        None if text.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len_utf8(),
        None => 0,
    }
}

pub(super) fn line(text: &str, position: usize) -> usize {
    1 + text[..position].matches('\n').count()
}

pub(super) fn column(text: &str, position: usize) -> usize {
    1 + text[line_start(text, position).min(position)..position].chars().count()
}
