//! Parses a `.test` file of the CTS shader library: nested groups of cases, with values and shader templates.

use std::iter::Peekable;
use std::vec;

use crate::Fallible;
use crate::case::{Expect, Input};

/// Each stage's keyword and file extension, in the order of the pipeline.
pub const STAGES: [(&str, &str); 5] = [
    ("vertex", "vert"),
    ("tessellation_control", "tesc"),
    ("tessellation_evaluation", "tese"),
    ("geometry", "geom"),
    ("fragment", "frag"),
];

/// An input, an output or a uniform, with one value for all draws or one for each.
pub struct Variable {
    pub name: String,
    pub values: Vec<Input>,
}

#[derive(Default)]
pub struct Test {
    pub name: String,
    /// What follows `#version`. `None` is ES 1.00.
    pub version: Option<String>,
    /// `None` for a test that is to be drawn.
    pub expect: Option<Expect>,
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Variable>,
    pub uniforms: Vec<Variable>,
    /// Each extension to enable, with the keyword of a stage that enables it.
    pub extensions: Vec<(String, String)>,
    /// Each template, with its stage's keyword or `both`.
    pub templates: Vec<(String, String)>,
    pub left_out: Option<&'static str>,
}

/// Removes the first line's indentation from each line, and the backslashes that escape.
fn template(quoted: &str) -> String {
    let text = quoted.trim_start_matches(' ');
    let text = text.strip_prefix('\n').unwrap_or(text).replace("\\\\", "\\");
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    text.split_inclusive('\n').map(|line| &line[depth(line).min(depth(&text))..]).collect()
}

/// Words, numbers and the contents of quotes. Of the punctuation, only `;`, `|` and braces tell anything.
fn tokens(mut text: &str) -> Fallible<Vec<String>> {
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text.find(|c: char| !c.is_ascii_alphanumeric() && !"_.+-".contains(c)).unwrap_or(text.len());
        if let Some(rest) = text.strip_prefix("\"\"") {
            let (quoted, rest) = rest.split_once("\"\"").ok_or("a shader has no end")?;
            found.push(template(quoted));
            text = rest;
        } else if let Some(rest) = text.strip_prefix('"') {
            let (quoted, rest) = rest.split_once('"').ok_or("a string has no end")?;
            found.push(quoted.to_owned());
            text = rest;
        } else if first == '#' {
            text = text.split_once('\n').map_or("", |(_, rest)| rest);
        } else {
            let (token, rest) = text.split_at(word.max(first.len_utf8()));
            found.extend((word > 0 || ";|{}".contains(first)).then(|| token.to_owned()));
            text = rest;
        }
    }
    Ok(found)
}

struct Parser(Peekable<vec::IntoIter<String>>);

impl Parser {
    fn next(&mut self) -> Fallible<String> {
        Ok(self.0.next().ok_or("the file ends too soon")?)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.0.next_if_eq(token).is_some()
    }

    /// The tokens before the next `end`, which is passed too.
    fn until(&mut self, end: &str) -> Vec<String> {
        self.0.by_ref().take_while(|token| token != end).collect()
    }

    /// Reads the likes of `vec2 in0 = [ vec2(0.0, 1.0) | vec2(2.0, 3.0) ];`.
    fn variable(&mut self) -> Fallible<Variable> {
        let ty = self.next()?;
        let name = self.next()?;
        let component = |token: &String| match token.as_str() {
            "false" => Ok(0.0),
            "true" => Ok(1.0),
            number => number.parse().map_err(|_| format!("`{number}` is not a number")),
        };
        let mut values = Vec::new();
        for value in self.until(";").split(|token| token == "|") {
            let components = value.iter().filter(|token| **token != ty).map(component).collect::<Result<_, _>>()?;
            values.push(Input { ty: ty.clone(), components });
        }
        Ok(Variable { name, values })
    }

    fn requirement(&mut self, test: &mut Test) -> Fallible<()> {
        match self.next()?.as_str() {
            "extension" => {
                self.eat("{");
                let first_choice = self.next()?;
                self.until("}");
                if self.eat("in") && self.eat("{") {
                    test.extensions.extend(self.until("}").into_iter().map(|stage| (first_choice.clone(), stage)));
                }
            }
            "limit" => _ = self.0.nth(1),
            "exactly_one_draw_buffer" => test.left_out = Some("it depends on a device's limit"),
            _ => {}
        }
        Ok(())
    }

    fn test(&mut self, name: String) -> Fallible<Test> {
        let mut test = Test { name, ..Test::default() };
        while !self.eat("end") {
            match self.next()?.as_str() {
                "desc" => _ = self.next()?,
                "version" => {
                    let number = self.next()?;
                    let suffix = if self.eat("es") { " es" } else { "" };
                    test.version = (number != "100").then(|| number + suffix);
                }
                "expect" => match self.next()?.as_str() {
                    "pass" => {}
                    "build_successful" => test.expect = Some(Expect::Accept),
                    "compile_fail" => test.expect = Some(Expect::CompileError),
                    "link_fail" => test.expect = Some(Expect::LinkError),
                    "compile_or_link_fail" => test.expect = Some(Expect::Error),
                    _ => test.left_out = Some("it tests the OpenGL API"),
                },
                "require" => self.requirement(&mut test)?,
                "values" | "{" | "}" => {}
                "input" => test.inputs.push(self.variable()?),
                "output" => test.outputs.push(self.variable()?),
                "uniform" => test.uniforms.push(self.variable()?),
                "pipeline_program" => {
                    self.until("end");
                    test.left_out = Some("it tests the OpenGL API");
                }
                key if key == "both" || STAGES.iter().any(|(stage, _)| *stage == key) => {
                    test.templates.push((key.to_owned(), self.next()?));
                }
                other => return Err(format!("{}: unexpected `{other}`", test.name).into()),
            }
        }
        Ok(test)
    }
}

/// The tests in `text`, named by `prefix` and their groups. `import` gives the text of another file.
pub fn parse(prefix: &str, text: &str, import: &mut dyn FnMut(&str) -> Fallible<String>) -> Fallible<Vec<Test>> {
    let mut parser = Parser(tokens(text)?.into_iter().peekable());
    let mut groups = vec![prefix.to_owned()];
    let mut tests = Vec::new();
    while let Some(token) = parser.0.next() {
        match token.as_str() {
            "group" => {
                groups.push(parser.next()?);
                let _description = parser.next()?;
            }
            "end" if groups.len() > 1 => _ = groups.pop(),
            "import" => {
                let text = import(&parser.next()?)?;
                tests.extend(parse(&groups.join("."), &text, &mut |_| Err("an imported file imports".into()))?);
            }
            "case" => {
                let name = format!("{}.{}", groups.join("."), parser.next()?);
                tests.push(parser.test(name)?);
            }
            other => return Err(format!("unexpected `{other}`").into()),
        }
    }
    Ok(tests)
}
