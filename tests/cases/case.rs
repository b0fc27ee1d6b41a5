//! A case, and its line of JSON. `docs/conformance-cases.md` describes the format.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// A case, or why a test is left out.
pub type Candidate = Result<Case, &'static str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Accept,
    Draw,
    CompileError,
    LinkError,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub ty: String,
    pub components: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Draw {
    pub attributes: BTreeMap<String, Input>,
    pub uniforms: BTreeMap<String, Input>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub expect: Expect,
    /// Each stage's file extension and text, in the order of the pipeline.
    pub stages: Vec<(&'static str, String)>,
    pub draws: Vec<Draw>,
    /// The stage and the line of the first error.
    pub first_error: Option<(&'static str, usize)>,
    /// The extensions that the upstream test needs of a driver.
    pub required: Vec<String>,
}

/// The identifiers and numbers in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What follows the name on a line that holds the preprocessor directive `name`.
pub fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(name)
}

/// What follows `#version`.
pub fn version(text: &str) -> Option<&str> {
    let rests = text.lines().filter_map(|line| directive(line, "version"));
    rests.map(str::trim).find(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Inserts whole lines after the last line that holds the directive `#version` or `#extension`, or else at the start.
pub fn insert_after_header(text: &str, lines: &str) -> String {
    let mut all: Vec<&str> = text.split_inclusive('\n').collect();
    let last = all.iter().rposition(|line| directive(line, "version").or(directive(line, "extension")).is_some());
    all.insert(last.map_or(0, |index| index + 1), lines);
    all.concat()
}

fn inputs_json(inputs: &BTreeMap<String, Input>) -> Value {
    inputs.iter().map(|(name, input)| (name, json!({ "type": input.ty, "value": input.components }))).collect()
}

impl Case {
    pub fn new(name: String, expect: Expect, stages: Vec<(&'static str, String)>) -> Self {
        Self { name, expect, stages, draws: Vec::new(), first_error: None, required: Vec::new() }
    }

    /// The extensions that the stages name in directives.
    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        let lines = self.stages.iter().flat_map(|(_, text)| text.lines());
        lines.filter_map(|line| words(directive(line, "extension")?).next()).filter(|name| name.starts_with("GL_"))
    }

    /// The runner finds `name` and `expect` without parsing the line, so they come before any uniform of that name.
    pub fn to_json(&self) -> String {
        let expect = match self.expect {
            Expect::Accept => "accept",
            Expect::Draw => "draw",
            Expect::CompileError => "compile_error",
            Expect::LinkError => "link_error",
            Expect::Error => "error",
        };
        let mut fields = vec![("name", json!(self.name)), ("expect", json!(expect))];
        if let Some((stage, line)) = self.first_error {
            fields.extend([("stage", json!(stage)), ("line", json!(line))]);
        }
        if self.stages.len() == 1 {
            fields.push(("extensions", self.extensions().collect()));
        }
        fields.push(("stages", self.stages.iter().cloned().collect()));
        if self.expect == Expect::Draw {
            let draw = |Draw { attributes, uniforms }: &Draw| {
                let [attributes, uniforms] = [attributes, uniforms].map(inputs_json);
                json!({ "attributes": attributes, "uniforms": uniforms })
            };
            fields.push(("draws", self.draws.iter().map(draw).collect()));
        }
        let fields: Vec<String> = fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        format!("{{{}}}", fields.join(","))
    }
}
