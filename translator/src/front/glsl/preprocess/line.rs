//! `#line`, `__LINE__` and `__FILE__`. Spans take no notice of them.

use super::Preprocessor;
use super::expression::Line;
use super::lexer::Lexer;
use crate::base::diagnostic::Code;
use crate::base::source::{Source, Span};
use crate::front::glsl::extension::Extension;
use crate::front::glsl::token::TokenKind;

/// The numbering of one file's lines. They are counted only when a number is asked for.
pub struct Lines {
    source: Source,
    start: u32,
    /// An offset in the text, and the number of its line.
    known: (usize, i64),
    pub file_number: i64,
}

impl Lines {
    pub fn new(source: Source, start: u32) -> Self {
        Self { source, start, known: (0, 1), file_number: 0 }
    }

    pub fn number_at(&mut self, position: u32) -> i64 {
        let bytes = self.source.text().as_bytes();
        let offset = (position - self.start) as usize;
        let (mut at, end, step) =
            if offset < self.known.0 { (offset, self.known.0, -1) } else { (self.known.0, offset, 1) };
        while at < end {
            if bytes[at] == b'\r' || (bytes[at] == b'\n' && (at == 0 || bytes[at - 1] != b'\r')) {
                self.known.1 += step;
            }
            at += 1;
        }
        self.known.0 = offset;
        self.known.1.max(0)
    }

    /// How many bytes [`Self::number_at`] would go back over.
    pub fn way_back(&self, position: u32) -> usize {
        self.known.0.saturating_sub((position - self.start) as usize)
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn line(&mut self, span: Span, lexer: &mut Lexer<'_>) -> Option<()> {
        let expanded = self.expand_line(lexer, None)?;
        let mut line = Line { rest: &expanded, last: span };
        let number = self.line_operand(&mut line)?;
        match line.rest {
            [] => {}
            [name, ..] if name.token.kind == TokenKind::String => {
                line.take();
                let what = "a file's name in `#line`";
                self.require(Extension::LineDirective, what, name.token.span);
            }
            _ => self.lines.file_number = self.line_operand(&mut line)?,
        }
        if let Some(extra) = line.take() {
            return self.expected("the end of the line", Some(extra), span);
        }
        // Before GLSL 3.30, the number is that of the directive's own line.
        let names_next_line = self.language.es || self.language.version >= 330;
        self.lines.number_at(lexer.line_end());
        self.lines.known.1 = number - i64::from(names_next_line);
        Some(())
    }

    fn line_operand(&mut self, line: &mut Line<'_>) -> Option<i64> {
        if let [word, ..] = line.rest
            && word.token.kind == TokenKind::Word
        {
            return self.expected("an integer", Some(*word), line.last);
        }
        let value = self.expression(line)?;
        if !(0..=i64::from(i32::MAX)).contains(&value) {
            self.error(Code::InvalidDirective, line.last, format!("`#line` cannot take the number {value}"));
            return None;
        }
        Some(value)
    }
}
