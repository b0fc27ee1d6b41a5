//! Evaluates the integer expressions of `#if`, `#elif` and `#line`, in 64 bits as C++ does.

use super::Preprocessor;
use super::lexer::Lexeme;
use crate::base::bounds;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::glsl::token::{Token, TokenKind};

/// What is left of a line whose macros were replaced.
pub struct Line<'l> {
    pub rest: &'l [Lexeme],
    /// The last token taken, or the directive.
    pub last: Span,
}

impl Line<'_> {
    pub fn take(&mut self) -> Option<Lexeme> {
        let [first, rest @ ..] = self.rest else { return None };
        self.rest = rest;
        self.last = first.token.span;
        Some(*first)
    }
}

/// Where `&&` or `||` has no need of a value, only its syntax is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Value,
    Syntax,
}

impl Preprocessor<'_, '_> {
    /// Reads one expression. It gives `None` after an error.
    pub(super) fn expression(&mut self, line: &mut Line<'_>) -> Option<i64> {
        self.binary(line, 1, Need::Value, 0)
    }

    fn binary(&mut self, line: &mut Line<'_>, lowest: u8, need: Need, depth: u32) -> Option<i64> {
        use TokenKind::*;
        let mut left = self.unary(line, need, depth)?;
        while let [Lexeme { token: Token { kind, span, .. }, .. }, ..] = *line.rest
            && let Some(op) = kind.binary_op()
            && kind != XorXor
            && op.precedence() >= lowest
        {
            line.take();
            let is_decided = (kind == AndAnd && left == 0) || (kind == OrOr && left != 0);
            let right =
                self.binary(line, op.precedence() + 1, if is_decided { Need::Syntax } else { need }, depth + 1)?;
            left = match kind {
                Slash | Percent if right == 0 && need == Need::Value => {
                    self.spoil(Code::InvalidDirective, span, "division by zero");
                    return None;
                }
                Slash => left.checked_div(right).unwrap_or(left),
                Percent => left.checked_rem(right).unwrap_or(0),
                Star => left.wrapping_mul(right),
                Plus => left.wrapping_add(right),
                Minus => left.wrapping_sub(right),
                ShiftLeft => left.wrapping_shl(right as u32),
                ShiftRight => left.wrapping_shr(right as u32),
                Less => (left < right) as i64,
                Greater => (left > right) as i64,
                LessEqual => (left <= right) as i64,
                GreaterEqual => (left >= right) as i64,
                EqualEqual => (left == right) as i64,
                BangEqual => (left != right) as i64,
                Ampersand => left & right,
                Caret => left ^ right,
                Bar => left | right,
                AndAnd => (left != 0 && right != 0) as i64,
                _ => (left != 0 || right != 0) as i64,
            };
        }
        Some(left)
    }

    fn unary(&mut self, line: &mut Line<'_>, need: Need, depth: u32) -> Option<i64> {
        if depth > bounds::NESTING {
            self.stop(Code::Limit, line.last, format!("the expression is nested more than {} deep", bounds::NESTING));
            return None;
        }
        let Some(lexeme) = line.take() else { return self.expected("an integer expression", None, line.last) };
        match lexeme.token.kind {
            TokenKind::Number => self.integer(lexeme.token),
            TokenKind::Word => self.undefined_word(lexeme.token, need),
            TokenKind::Plus => self.unary(line, need, depth + 1),
            TokenKind::Minus => Some(self.unary(line, need, depth + 1)?.wrapping_neg()),
            TokenKind::Tilde => Some(!self.unary(line, need, depth + 1)?),
            TokenKind::Bang => Some((self.unary(line, need, depth + 1)? == 0) as i64),
            TokenKind::LeftParen => {
                let value = self.binary(line, 1, need, depth + 1)?;
                match line.take() {
                    Some(close) if close.token.kind == TokenKind::RightParen => Some(value),
                    found => self.expected("`)`", found, line.last),
                }
            }
            _ => self.expected("an integer expression", Some(lexeme), line.last),
        }
    }

    fn integer(&mut self, number: Token) -> Option<i64> {
        let text = self.names.text(number.text);
        let digits = text.strip_suffix(['u', 'U']).unwrap_or(text);
        let value = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
            [b'0', ..] => u64::from_str_radix(digits, 8),
            _ => digits.parse(),
        };
        if value.is_err() {
            let message = format!("`{text}` is not an integer that the preprocessor can compute with");
            self.spoil(Code::InvalidDirective, number.span, message);
        }
        value.ok().map(|value| value as i64)
    }

    /// A word that is no macro is 0, but an error in GLSL ES.
    fn undefined_word(&mut self, word: Token, need: Need) -> Option<i64> {
        let may_be_desktop = self.version.is_none() && self.settings.dialect.is_none();
        if need == Need::Syntax || !self.language.es || may_be_desktop {
            return Some(0);
        }
        let name = self.names.text(word.text).to_owned();
        self.spoil(Code::InvalidDirective, word.span, format!("the macro `{name}` is not defined"))
            .help(format!("GLSL ES does not take an undefined name for 0: test `defined({name})` first"));
        None
    }
}
