//! `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`.

use super::Preprocessor;
use super::expression::Line;
use super::lexer::Lexer;
use crate::base::diagnostic::Code;
use crate::base::source::Span;

#[derive(Clone, Copy)]
pub enum Branch {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
}

impl Branch {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.as_bytes() {
            b"if" => Self::If,
            b"ifdef" => Self::Ifdef,
            b"ifndef" => Self::Ifndef,
            b"elif" => Self::Elif,
            b"else" => Self::Else,
            b"endif" => Self::Endif,
            _ => return None,
        })
    }
}

/// What stands before a directive.
enum Text {
    Live,
    Skipped,
}

/// An `#if` that has not met its `#endif`.
#[derive(Clone, Copy)]
pub struct Conditional {
    span: Span,
    else_span: Option<Span>,
    /// Whether it stands in skipped text.
    is_buried: bool,
    /// Whether no later group may be taken.
    is_settled: bool,
}

impl Preprocessor<'_, '_> {
    /// Follows a conditional directive, and passes over the text that it leaves out.
    pub(super) fn branch(&mut self, branch: Branch, span: Span, lexer: &mut Lexer<'_>) {
        self.is_live = self.follow(branch, span, Text::Live, lexer);
        self.skip_dead_text(lexer);
    }

    /// The text may end first, since a conditional can span the pieces that sokol's tags put together.
    pub(super) fn skip_dead_text(&mut self, lexer: &mut Lexer<'_>) {
        while !self.is_live && !self.stopped {
            lexer.skip_to_directive();
            if lexer.peek() == 0 {
                return;
            }
            let hash = lexer.next(&mut self.names).token.span;
            self.spend(4, hash);
            if let Some(word) = lexer.next_in_line(&mut self.names)
                && let Some(branch) = Branch::from_name(self.names.text(word.token.text))
            {
                self.is_live = self.follow(branch, hash.to(word.token.span), Text::Skipped, lexer);
            }
        }
    }

    pub(super) fn refuse_open_conditionals(&mut self) {
        if let Some(open) = self.conditionals.pop() {
            self.stop(Code::InvalidDirective, open.span, "this conditional has no `#endif`");
        }
    }

    /// Gives whether the text after the directive is live.
    fn follow(&mut self, branch: Branch, span: Span, before: Text, lexer: &mut Lexer<'_>) -> bool {
        let name = match branch {
            Branch::Elif => "elif",
            Branch::Else => "else",
            Branch::Endif => "endif",
            Branch::If | Branch::Ifdef | Branch::Ifndef => {
                let was_live = matches!(before, Text::Live);
                let value = if was_live { self.condition(branch, span, lexer) } else { None };
                let is_settled = !matches!(value, Some(false));
                self.conditionals.push(Conditional { span, else_span: None, is_buried: !was_live, is_settled });
                return matches!(value, Some(true));
            }
        };
        let Some(mut open) = self.conditionals.pop() else {
            self.stop(Code::InvalidDirective, span, format!("`#{name}` without `#if`"));
            return true;
        };
        // Some drivers take a remark after `#else` or `#endif`.
        if !matches!(branch, Branch::Elif) && !open.is_buried && self.settings.dialect.is_some() {
            self.end_directive(name, lexer);
        }
        if matches!(branch, Branch::Endif) {
            return !open.is_buried;
        }
        if let Some(earlier) = open.else_span {
            self.spoil(Code::InvalidDirective, span, format!("`#{name}` after `#else`")).label(earlier, "the `#else`");
        }
        let value = match branch {
            _ if open.is_settled => None,
            Branch::Elif => self.condition(branch, span, lexer),
            _ => Some(true),
        };
        open.is_settled = !matches!(value, Some(false));
        if matches!(branch, Branch::Else) {
            open.else_span = Some(span);
        }
        self.conditionals.push(open);
        matches!(value, Some(true))
    }

    /// Gives `None` after an error, and then no group is taken.
    fn condition(&mut self, branch: Branch, span: Span, lexer: &mut Lexer<'_>) -> Option<bool> {
        if let Branch::Ifdef | Branch::Ifndef = branch {
            let (directive, wanted) = if matches!(branch, Branch::Ifdef) { ("ifdef", true) } else { ("ifndef", false) };
            let name = self.macro_name(directive, span, lexer)?;
            self.end_directive(directive, lexer);
            return Some((self.definition(name.text) != 0) == wanted);
        }
        let defined = self.names.intern("defined");
        let expanded = self.expand_line(lexer, Some(defined))?;
        let mut line = Line { rest: &expanded, last: span };
        let value = self.expression(&mut line)?;
        match line.take() {
            None => Some(value != 0),
            extra => self.expected("an operator or the end of the line", extra, span),
        }
    }
}
