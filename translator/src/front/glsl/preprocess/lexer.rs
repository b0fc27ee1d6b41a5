//! Splits text into tokens. This is the hottest code at opt-level 0, so it is all loops over bytes.

use std::borrow::Cow;

use crate::base::names::{Name, Names, extend_key};
use crate::base::source::{SUBSTITUTE, Span};
use crate::front::glsl::token::{Token, TokenKind};

/// A token, with what only the preprocessor needs to know about it.
#[derive(Clone, Copy)]
pub struct Lexeme {
    pub token: Token,
    /// Whether white space or a comment stands before it.
    pub spaced: bool,
    pub starts_line: bool,
    /// Whether it comes from a macro's body, and so has the span of the macro's use.
    pub from_macro: bool,
    /// Whether it was met inside the macro that it names, after which it is never replaced.
    pub painted: bool,
    /// Its position in a `#define` line, or 0 if it stands in none.
    pub written_at: u32,
}

impl Lexeme {
    #[inline(always)]
    pub const fn new(kind: TokenKind, text: Name, span: Span) -> Self {
        Self {
            token: Token { kind, text, span },
            spaced: false,
            starts_line: false,
            from_macro: false,
            painted: false,
            written_at: 0,
        }
    }

    /// Appends the token as it is written.
    pub fn spell(&self, names: &Names, text: &mut String) {
        let quote = if self.token.kind == TokenKind::String { "\"" } else { "" };
        text.extend([quote, self.token.kind.spelling(), names.text(self.token.text), quote]);
    }

    pub fn spelling(&self, names: &Names) -> String {
        let mut text = String::new();
        self.spell(names, &mut text);
        text
    }
}

/// The tokens as they are written, with one space wherever there was any.
pub fn spell_all(lexemes: &[Lexeme], names: &Names) -> String {
    let mut text = String::new();
    for lexeme in lexemes {
        if lexeme.spaced && !text.is_empty() {
            text.push(' ');
        }
        lexeme.spell(names, &mut text);
    }
    text
}

/// A place in the joined text where a backslash and a line end were taken out.
#[derive(Clone, Copy)]
pub struct Splice {
    at: usize,
    removed: u32,
}

/// Joins each line that ends in a backslash to the next.
pub fn join_lines(text: &str) -> (Cow<'_, str>, Vec<Splice>) {
    let mut joined = String::new();
    let mut splices = Vec::new();
    let mut copied = 0;
    for (at, _) in text.match_indices('\\') {
        let removed = match text.as_bytes()[at + 1..] {
            [b'\r', b'\n', ..] => 3,
            [b'\r' | b'\n', ..] => 2,
            _ => continue,
        };
        joined.push_str(&text[copied..at]);
        splices.push(Splice { at: joined.len(), removed });
        copied = at + removed as usize;
    }
    if splices.is_empty() { (Cow::Borrowed(text), splices) } else { (Cow::Owned(joined + &text[copied..]), splices) }
}

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub struct Lexer<'t> {
    text: &'t str,
    bytes: &'t [u8],
    len: usize,
    at: usize,
    /// What turns an offset in `text` into a position. It grows with each splice that is passed.
    shift: u32,
    splices: &'t [Splice],
    next_splice: usize,
    spaced: bool,
    starts_line: bool,
    /// Where the line of the last token ends, once that has been seen.
    line_end: usize,
    /// The `/*` of a comment that runs to the end of the text.
    pub open_comment: Option<Span>,
}

impl<'t> Lexer<'t> {
    /// `text` and `splices` come from [`join_lines`], and `start` is the position of the first byte.
    pub fn new(text: &'t str, splices: &'t [Splice], start: u32) -> Self {
        let bytes = text.as_bytes();
        Self {
            text,
            bytes,
            len: bytes.len(),
            at: if matches!(bytes, [0xef, 0xbb, 0xbf, ..]) { 3 } else { 0 },
            shift: start,
            splices,
            next_splice: if let [first, ..] = splices { first.at } else { usize::MAX },
            spaced: false,
            starts_line: true,
            line_end: bytes.len(),
            open_comment: None,
        }
    }

    /// The next token, or `End`.
    pub fn next(&mut self, names: &mut Names) -> Lexeme {
        self.skip_blanks();
        let Self { bytes, len, at: start, spaced, starts_line, .. } = *self;
        let mut end = start + 1;
        let mut text = Name::NONE;
        let kind = if start == len {
            end = start;
            TokenKind::End
        } else {
            match bytes[start] {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    let mut key = bytes[start] as u64;
                    while end < len
                        && let byte = bytes[end]
                        && IN_WORD[byte as usize]
                    {
                        key = extend_key!(key, byte);
                        end += 1;
                    }
                    text = names.intern_part(self.text, start, end, key);
                    TokenKind::Word
                }
                b'(' => TokenKind::LeftParen,
                b')' => TokenKind::RightParen,
                b',' => TokenKind::Comma,
                b';' => TokenKind::Semicolon,
                b'[' => TokenKind::LeftBracket,
                b']' => TokenKind::RightBracket,
                b'{' => TokenKind::LeftBrace,
                b'}' => TokenKind::RightBrace,
                b'.' if !self.byte(end).is_ascii_digit() => TokenKind::Dot,
                b'.' | b'0'..=b'9' => {
                    end = self.number_end(start);
                    text = names.intern(&self.text[start..end]);
                    TokenKind::Number
                }
                b'"' => {
                    let closed;
                    (end, closed) = self.string_end(start);
                    text = names.intern(&self.text[start + closed as usize..end - closed as usize]);
                    if closed { TokenKind::String } else { TokenKind::Stray }
                }
                first => {
                    let (kind, length) = operator(first, self.byte(start + 1), self.byte(start + 2));
                    end = start + length;
                    if matches!(kind, TokenKind::Stray) {
                        let is_foreign = |byte: u8| byte >= 0x80 || byte == SUBSTITUTE as u8;
                        while is_foreign(first) && is_foreign(self.byte(end)) {
                            end += 1;
                        }
                        text = names.intern(&self.text[start..end]);
                    }
                    kind
                }
            }
        };
        let span = self.span(start, end);
        self.at = end;
        self.spaced = false;
        self.starts_line = false;
        Lexeme {
            token: Token { kind, text, span },
            spaced,
            starts_line,
            from_macro: false,
            painted: false,
            written_at: 0,
        }
    }

    /// The next token, if it is on the line of the last one.
    pub fn next_in_line(&mut self, names: &mut Names) -> Option<Lexeme> {
        if self.at_line_end() { None } else { Some(self.next(names)) }
    }

    pub fn at_line_end(&mut self) -> bool {
        self.peek() == 0 && self.at == self.len || self.starts_line
    }

    pub fn is_at_end(&mut self) -> bool {
        self.peek() == 0 && self.at == self.len
    }

    /// The first byte of the next token, or 0 at the end.
    pub fn peek(&mut self) -> u8 {
        self.skip_blanks();
        self.byte(self.at)
    }

    /// The position of the line's end. It may be asked for once [`Self::at_line_end`] holds.
    pub fn line_end(&mut self) -> u32 {
        let at = if self.starts_line { self.line_end } else { self.len };
        self.span(at, at).start
    }

    /// Passes over what is left of the last token's line.
    pub fn skip_line(&mut self) {
        let Self { bytes, len, .. } = *self;
        while !self.at_line_end() {
            let mut at = if bytes[self.at] == b'"' { self.string_end(self.at).0 } else { self.at + 1 };
            while at < len && !matches!(bytes[at], b'\n' | b'\r' | b'/' | b'"') {
                at += 1;
            }
            self.at = at;
        }
    }

    /// Passes over lines until one starts with `#`, or the text ends.
    pub fn skip_to_directive(&mut self) {
        self.skip_line();
        while self.at < self.len && self.bytes[self.at] != b'#' {
            self.starts_line = false;
            self.skip_line();
        }
    }

    /// The `"path"` or `<path>` that comes next on the line, with its brackets. A backslash in it escapes nothing.
    pub fn header_name(&mut self) -> Option<(&'t str, Span)> {
        let closer = match self.peek() {
            b'"' if !self.starts_line => '"',
            b'<' if !self.starts_line => '>',
            _ => return None,
        };
        let start = self.at;
        let last = start + 1 + self.text[start + 1..].find([closer, '\n', '\r'])?;
        if self.bytes[last] != closer as u8 {
            return None;
        }
        self.at = last + 1;
        Some((&self.text[start..=last], self.span(start, last + 1)))
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        if at < self.len { self.bytes[at] } else { 0 }
    }

    #[inline(always)]
    fn skip_blanks(&mut self) {
        let Self { bytes, len, .. } = *self;
        let mut at = self.at;
        while at < len {
            match bytes[at] {
                b' ' | b'\t' | 0x0b | 0x0c => at += 1,
                b'\n' | b'\r' => {
                    if !self.starts_line {
                        self.starts_line = true;
                        self.line_end = at;
                    }
                    at += 1;
                }
                b'/' if at + 1 < len && matches!(bytes[at + 1], b'/' | b'*') => at = self.comment_end(at),
                _ => break,
            }
        }
        if at != self.at {
            self.spaced = true;
            self.at = at;
        }
    }

    fn comment_end(&mut self, start: usize) -> usize {
        let Self { bytes, len, .. } = *self;
        let mut at = start + 2;
        if bytes[start + 1] == b'/' {
            while at < len && !matches!(bytes[at], b'\n' | b'\r') {
                at += 1;
            }
            return at;
        }
        while at < len {
            if bytes[at] == b'*' && self.byte(at + 1) == b'/' {
                return at + 2;
            }
            at += 1;
        }
        self.open_comment = Some(self.span(start, start + 2));
        len
    }

    /// A point or a sign belongs to a number only where a float has one, so `1.0.xx` and `0xe+1` are three tokens.
    fn number_end(&self, start: usize) -> usize {
        let Self { bytes, len, .. } = *self;
        let mut at = start;
        let mut has_point = false;
        while at < len {
            match bytes[at] {
                b'0'..=b'9' => {}
                b'.' if !has_point => has_point = true,
                b'e' | b'E' if matches!(self.byte(at + 1), b'+' | b'-') => {
                    at += 2;
                    break;
                }
                _ => break,
            }
            at += 1;
        }
        while at < len && IN_WORD[bytes[at] as usize] {
            at += 1;
        }
        at
    }

    /// The end of a string and whether it is closed. One that is not runs to the end of its line.
    fn string_end(&self, start: usize) -> (usize, bool) {
        let mut at = start + 1;
        while at < self.len {
            match self.bytes[at] {
                b'"' => return (at + 1, true),
                b'\n' | b'\r' => break,
                b'\\' if matches!(self.byte(at + 1), b'"' | b'\\') => at += 2,
                _ => at += 1,
            }
        }
        (at, false)
    }

    #[inline(always)]
    fn span(&mut self, start: usize, end: usize) -> Span {
        if end < self.next_splice {
            return Span { start: start as u32 + self.shift, end: end as u32 + self.shift };
        }
        self.pass_splices_before(start + 1);
        let start = start as u32 + self.shift;
        self.pass_splices_before(end);
        Span { start, end: end as u32 + self.shift }
    }

    fn pass_splices_before(&mut self, at: usize) {
        while self.next_splice < at {
            self.shift += self.splices[0].removed;
            self.splices = &self.splices[1..];
            self.next_splice = if let [next, ..] = self.splices { next.at } else { usize::MAX };
        }
    }
}

/// The longest operator that starts with these bytes, and its length.
fn operator(first: u8, second: u8, third: u8) -> (TokenKind, usize) {
    use TokenKind::*;
    let (alone, with_equal, doubled) = match first {
        b'=' => (Equal, EqualEqual, Stray),
        b'*' => (Star, StarEqual, Stray),
        b'+' => (Plus, PlusEqual, PlusPlus),
        b'-' => (Minus, MinusEqual, MinusMinus),
        b'/' => (Slash, SlashEqual, Stray),
        b'%' => (Percent, PercentEqual, Stray),
        b'!' => (Bang, BangEqual, Stray),
        b'&' => (Ampersand, AmpersandEqual, AndAnd),
        b'|' => (Bar, BarEqual, OrOr),
        b'^' => (Caret, CaretEqual, XorXor),
        b'<' if second == b'<' && third == b'=' => return (ShiftLeftEqual, 3),
        b'>' if second == b'>' && third == b'=' => return (ShiftRightEqual, 3),
        b'<' => (Less, LessEqual, ShiftLeft),
        b'>' => (Greater, GreaterEqual, ShiftRight),
        b'#' => (Hash, Stray, HashHash),
        b'?' => return (Question, 1),
        b':' => return (Colon, 1),
        b'~' => return (Tilde, 1),
        _ => return (Stray, 1),
    };
    if second == b'=' && !matches!(with_equal, Stray) {
        (with_equal, 2)
    } else if second == first && !matches!(doubled, Stray) {
        (doubled, 2)
    } else {
        (alone, 1)
    }
}
