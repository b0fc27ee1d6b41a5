//! Splits MSL into tokens and pairs its brackets. Macros are not expanded.

/// A mistake, and the line that it is on.
pub struct Mistake {
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// A whole `[[...]]` or a whole directive is one token.
    pub text: &'a str,
    pub start: usize,
    pub line: usize,
    /// The index of the other end of a bracket or a template's angle bracket; for any other token, its own.
    pub partner: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    pub fn is_attribute(&self) -> bool {
        self.text.starts_with("[[")
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake { line: self.line, message: message.into() }
    }
}

pub struct Tokens<'a> {
    pub code: Vec<Token<'a>>,
    pub directives: Vec<Token<'a>>,
}

const PAIRS: [&str; 11] = ["::", "->", "&&", "||", "==", "!=", "<=", ">=", "<<", "*=", "&="];

/// The length of the token or comment that `rest` starts with.
fn length(rest: &str) -> usize {
    let through = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    let bytes = rest.as_bytes();
    match bytes {
        [b'/', b'/', ..] => through("\n", 2),
        [b'/', b'*', ..] => through("*/", 2),
        [b'[', b'[', ..] => through("]]", 2),
        [b'"', ..] => through("\"", 1),
        [b'#', ..] => {
            let mut ends = rest.match_indices('\n').map(|(at, _)| at);
            ends.find(|&at| bytes[at - 1] != b'\\').unwrap_or(rest.len())
        }
        [first, ..] if first.is_ascii_alphanumeric() || *first == b'_' => {
            let goes_on = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.' && *first <= b'9';
            bytes.iter().position(|&byte| !goes_on(byte)).unwrap_or(rest.len())
        }
        _ if rest.get(..2).is_some_and(|two| PAIRS.contains(&two)) => 2,
        _ => rest.ceil_char_boundary(1),
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Result<Self, Mistake> {
        let mut tokens = Self { code: Vec::new(), directives: Vec::new() };
        let mut start = 0;
        let mut line = 1;
        while let Some(&first) = text.as_bytes().get(start) {
            if first.is_ascii_whitespace() {
                line += usize::from(first == b'\n');
                start += 1;
                continue;
            }
            let piece = &text[start..start + length(&text[start..])];
            let token = Token { text: piece, start, line, partner: tokens.code.len() };
            match piece.as_bytes() {
                [b'/', b'*', ..] if !piece[2..].ends_with("*/") => return Err(token.mistake("the comment has no end")),
                [b'/', _, ..] => {}
                [b'#', ..] => tokens.directives.push(token),
                _ => tokens.code.push(token),
            }
            if matches!(first, b'/' | b'#' | b'[') {
                line += piece.matches('\n').count();
            }
            start += piece.len();
        }
        tokens.pair_brackets()?;
        tokens.pair_angles();
        Ok(tokens)
    }

    fn pair(&mut self, open: usize, close: usize) {
        self.code[open].partner = close;
        self.code[close].partner = open;
    }

    fn pair_brackets(&mut self) -> Result<(), Mistake> {
        let unpaired = |token: &Token<'_>| token.mistake(format!("`{}` has no partner", token.text));
        let mut open = Vec::new();
        for index in 0..self.code.len() {
            let wanted = match self.code[index].text.as_bytes() {
                [b'(' | b'[' | b'{'] => {
                    open.push(index);
                    continue;
                }
                [b')'] => "(",
                [b']'] => "[",
                [b'}'] => "{",
                _ => continue,
            };
            let partner = open.pop().filter(|&partner| self.code[partner].text == wanted);
            self.pair(partner.ok_or_else(|| unpaired(&self.code[index]))?, index);
        }
        open.last().map_or(Ok(()), |&index| Err(unpaired(&self.code[index])))
    }

    /// A `<` opens template arguments when it touches a name, or follows `template`, and a `>` closes it before the
    /// expression ends. Going backwards pairs the inner ones first.
    fn pair_angles(&mut self) {
        for open in (1..self.code.len()).rev() {
            let before = self.code[open - 1];
            let token = self.code[open];
            if token.text != "<" || !(before.text == "template" || before.is_word() && before.end() == token.start) {
                continue;
            }
            let stops = |&index: &usize| matches!(self.text(index), ">" | ")" | "]" | "{" | "}" | ";" | "?" | "||");
            let close = self.siblings(open + 1, self.code.len()).find(stops);
            if let Some(close) = close.filter(|&close| self.text(close) == ">") {
                self.pair(open, close);
            }
        }
    }

    /// The text of a token, or nothing for an index that is out of range.
    pub fn text(&self, index: usize) -> &'a str {
        if index < self.code.len() { self.code[index].text } else { "" }
    }

    /// The indices from `start` up to `end`, stepping over whatever a bracket encloses.
    pub fn siblings(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        let next = move |&index: &usize| Some(self.code[index].partner.max(index) + 1).filter(|&next| next < end);
        std::iter::successors(Some(start).filter(|&start| start < end), next)
    }

    /// The name and the rest of each directive.
    pub fn each_directive(&self) -> impl Iterator<Item = (&Token<'a>, &'a str, &'a str)> {
        self.directives.iter().map(|token| {
            let (name, rest) = split_word(token.text[1..].trim_start());
            (token, name, rest.trim())
        })
    }

    /// The name and the rest of each `#define`.
    pub fn macros(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.each_directive().filter(|&(_, name, _)| name == "define").map(|(_, _, rest)| split_word(rest))
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}
