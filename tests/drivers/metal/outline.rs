//! The declarations of an MSL text, as far as the lint and the generated callers need them.

use std::ops::Range;

use super::token::{Mistake, Token, Tokens};

pub const ADDRESS_SPACES: [&str; 5] = ["device", "constant", "thread", "threadgroup", "object_data"];
pub const SCALARS: [&str; 11] =
    ["float", "half", "int", "uint", "short", "ushort", "char", "uchar", "long", "ulong", "bool"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Fragment,
    Kernel,
    Object,
    Mesh,
}

impl Stage {
    pub fn from_keyword(word: &str) -> Option<Self> {
        match word {
            "vertex" => Some(Self::Vertex),
            "fragment" => Some(Self::Fragment),
            "kernel" => Some(Self::Kernel),
            _ => None,
        }
    }

    fn from_attribute(name: &str) -> Option<Self> {
        match name {
            "object" => Some(Self::Object),
            "mesh" => Some(Self::Mesh),
            _ => Self::from_keyword(name),
        }
    }

    pub fn has_threadgroups(self) -> bool {
        matches!(self, Self::Kernel | Self::Object | Self::Mesh)
    }
}

/// `name` or `name(argument)`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Attribute<'a> {
    pub name: &'a str,
    pub argument: &'a str,
}

pub fn attributes<'a>(token: &Token<'a>) -> impl Iterator<Item = Attribute<'a>> + use<'a> {
    let mut depth = 0;
    let separates = move |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    token.text.trim_matches(['[', ']']).split(separates).map(|text| {
        let (name, argument) = text.split_once('(').unwrap_or((text, ""));
        Attribute { name: name.trim(), argument: argument.trim().trim_end_matches(')') }
    })
}

/// A variable, a member or a parameter; or the head of a function, with its result as the type.
#[derive(Clone, Default)]
pub struct Declaration<'a> {
    /// The tokens of the type, with its qualifiers.
    pub ty: Vec<&'a str>,
    /// The last word of the type that is no qualifier and no template argument.
    pub type_name: &'a str,
    pub name: &'a str,
    /// The first token of each array length.
    pub lengths: Vec<&'a str>,
    pub attributes: Vec<Attribute<'a>>,
    /// Whether it is a pointer or a reference.
    pub indirect: bool,
    /// The tokens up to any initializer.
    pub span: Range<usize>,
    pub line: usize,
}

impl<'a> Declaration<'a> {
    pub fn new(tokens: &Tokens<'a>, span: Range<usize>) -> Self {
        let end = tokens.siblings(span.start, span.end).find(|&index| matches!(tokens.text(index), "=" | "{"));
        let span = span.start..end.unwrap_or(span.end);
        let line = tokens.code.get(span.start).map_or(0, |token| token.line);
        let mut declaration = Self { span: span.clone(), line, ..Self::default() };
        let mut words = Vec::new();
        for index in tokens.siblings(span.start, span.end) {
            let token = &tokens.code[index];
            match token.text {
                "[" => declaration.lengths.push(tokens.text(index + 1)),
                "*" | "&" | "&&" => declaration.indirect = true,
                // As in `float (&name)[2]`.
                "(" if matches!(tokens.text(index + 1), "*" | "&") => {
                    declaration.indirect = true;
                    words.push(token.partner - 1);
                }
                "const" | "volatile" | "static" | "inline" | "constexpr" | "coherent" => {}
                "__attribute__" | "__restrict" => {}
                word if ADDRESS_SPACES.contains(&word) || Stage::from_keyword(word).is_some() => {}
                _ if token.is_attribute() => declaration.attributes.extend(attributes(token)),
                _ if token.is_word() && tokens.text(index + 1) != "::" => words.push(index),
                _ => {}
            }
        }
        let name = if words.len() > 1 { words.pop() } else { None };
        declaration.name = name.map_or("", |index| tokens.text(index));
        declaration.type_name = words.last().map_or("", |&index| tokens.text(index));
        let ty = tokens.code[span.start..name.unwrap_or(span.end)].iter().filter(|token| !token.is_attribute());
        declaration.ty = ty.map(|token| token.text).collect();
        declaration
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.argument(attribute).is_some()
    }

    pub fn argument(&self, attribute: &str) -> Option<&'a str> {
        self.attributes.iter().find(|found| found.name == attribute).map(|found| found.argument)
    }

    /// The argument of an attribute such as `buffer(2)`.
    pub fn index(&self, attribute: &str) -> Option<u32> {
        self.argument(attribute)?.parse().ok()
    }

    /// The type's name, or for `array` and the other wrappers that of its first argument.
    pub fn element_name(&self) -> &'a str {
        let argument = self
            .ty
            .iter()
            .skip_while(|&&word| word != "<")
            .find(|word| !["<", "metal", "raytracing", "::"].contains(word));
        let wraps = matches!(self.type_name, "array" | "interpolant" | "vertex_value" | "patch_control_point");
        argument.filter(|_| wraps).unwrap_or(&self.type_name)
    }

    /// The last word of each template argument.
    pub fn template_arguments(&self) -> Vec<&'a str> {
        let open = self.ty.iter().position(|&word| word == "<").map_or(0, |at| at + 1);
        let close = self.ty.iter().rposition(|&word| word == ">").unwrap_or(open);
        self.ty[open..close].split(|&word| word == ",").filter_map(|words| words.last().copied()).collect()
    }

    /// The attribute that binds the element, if that is a texture, a sampler or an acceleration structure.
    pub fn resource_kind(&self) -> Option<&'static str> {
        match self.element_name() {
            "sampler" => Some("sampler"),
            name if name.ends_with("acceleration_structure") => Some("buffer"),
            name => {
                let shape = name.strip_prefix("texture").or(name.strip_prefix("depth"))?.trim_end_matches("_array");
                matches!(shape, "1d" | "2d" | "2d_ms" | "3d" | "cube" | "_buffer").then_some("texture")
            }
        }
    }

    /// The scalar type and the number of lanes, if the element is a scalar or a vector that is not packed.
    pub fn shape(&self) -> Option<(&'a str, usize)> {
        let name = self.element_name();
        let scalar = name.strip_suffix(['2', '3', '4']).unwrap_or(name);
        (SCALARS.contains(&scalar) && !self.indirect).then(|| (scalar, name[scalar.len()..].parse().unwrap_or(1)))
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake { line: self.line, message: message.into() }
    }
}

pub struct Struct<'a> {
    pub name: &'a str,
    pub members: Vec<Declaration<'a>>,
    pub is_union: bool,
}

pub struct Function<'a> {
    pub stage: Option<Stage>,
    /// The innermost one around it.
    pub namespace: Option<&'a str>,
    pub head: Declaration<'a>,
    pub parameters: Vec<Declaration<'a>>,
    /// The tokens between the parameters and the body.
    pub qualifiers: Range<usize>,
    /// The tokens between the braces.
    pub body: Range<usize>,
}

/// Namespaces are flattened, and member functions are listed with the others.
pub struct Outline<'a> {
    pub tokens: Tokens<'a>,
    pub structs: Vec<Struct<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Those at program scope.
    pub variables: Vec<Declaration<'a>>,
    /// What `using` and `typedef` declare.
    aliases: Vec<Declaration<'a>>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Result<Self, Mistake> {
        let tokens = Tokens::new(text)?;
        let mut outline =
            Self { tokens, structs: Vec::new(), functions: Vec::new(), variables: Vec::new(), aliases: Vec::new() };
        outline.variables = outline.scope(0..outline.tokens.code.len());
        Ok(outline)
    }

    /// Reads the items of a namespace or a struct, and returns those that are variables.
    fn scope(&mut self, span: Range<usize>) -> Vec<Declaration<'a>> {
        let mut variables = Vec::new();
        let mut start = span.start;
        while start < span.end {
            if self.tokens.text(start) == "template" && start + 1 < span.end {
                start = self.tokens.code[start + 1].partner + 1;
                continue;
            }
            let tokens = &self.tokens;
            let stop = tokens.siblings(start, span.end).find(|&index| self.ends_head(index)).unwrap_or(span.end);
            let braces = (tokens.text(stop) == "{").then(|| stop + 1..tokens.code[stop].partner);
            let semicolon = tokens.siblings(stop, span.end).find(|&index| tokens.text(index) == ";");
            let mut end = semicolon.unwrap_or(span.end);
            match (tokens.text(start), braces) {
                ("namespace", Some(body)) => {
                    end = body.end;
                    let name = tokens.text(start + 1);
                    let first = self.functions.len();
                    variables.extend(self.scope(body));
                    self.functions[first..].iter_mut().for_each(|inner| _ = inner.namespace.get_or_insert(name));
                }
                ("struct" | "class" | "union", Some(body)) => {
                    let words = tokens.siblings(start + 1, stop).map(|index| tokens.code[index]);
                    let name = words
                        .filter(Token::is_word)
                        .map(|token| token.text)
                        .find(|&word| !matches!(word, "alignas" | "__attribute__"));
                    let is_union = tokens.text(start) == "union";
                    let members = self.scope(body);
                    self.structs.push(Struct { name: name.unwrap_or(""), members, is_union });
                }
                ("typedef", None) => self.aliases.push(Declaration::new(tokens, start + 1..end)),
                ("using", None) if tokens.text(start + 2) == "=" => {
                    let name = tokens.text(start + 1);
                    self.aliases.push(Declaration { name, ..Declaration::new(tokens, start + 3..end) });
                }
                ("struct" | "class" | "enum" | "using" | "typedef" | "static_assert" | ";", _) => {}
                _ if tokens.text(stop) == "(" => end = self.function(start, stop, span.end),
                _ => variables.push(Declaration::new(tokens, start..end)),
            }
            start = end + 1;
        }
        variables
    }

    /// Whether this token shows what kind of item it is in.
    fn ends_head(&self, index: usize) -> bool {
        let before = self.tokens.text(index.wrapping_sub(1));
        match self.tokens.text(index) {
            "(" => !matches!(before, "__attribute__" | "alignas" | "decltype" | "coherent"),
            "=" => before != "operator" && self.tokens.text(index.wrapping_sub(2)) != "operator",
            other => other == ";" || other == "{",
        }
    }

    /// Reads the function whose parameters open at `open`, and returns the index of its last token.
    fn function(&mut self, start: usize, open: usize, limit: usize) -> usize {
        let tokens = &self.tokens;
        let close = tokens.code[open].partner;
        let mut parameters = Vec::new();
        let mut from = open + 1;
        for end in tokens.siblings(open + 1, close).filter(|&index| tokens.text(index) == ",").chain([close]) {
            if from < end {
                parameters.push(Declaration::new(tokens, from..end));
            }
            from = end + 1;
        }
        let stop = tokens.siblings(close + 1, limit).find(|&index| matches!(tokens.text(index), ";" | "{"));
        let Some(stop) = stop else { return limit };
        let end = tokens.code[stop].partner;
        let head = Declaration::new(tokens, start..open);
        let stage = head.ty.iter().find_map(|word| Stage::from_keyword(word));
        let stage =
            stage.or_else(|| head.attributes.iter().find_map(|attribute| Stage::from_attribute(attribute.name)));
        let qualifiers = close + 1..stop;
        let body = stop + 1..end;
        self.functions.push(Function { stage, namespace: None, head, parameters, qualifiers, body });
        end
    }

    pub fn find_struct(&self, name: &str) -> Option<&Struct<'a>> {
        self.structs.iter().find(|found| found.name == name)
    }

    /// The alias that `declaration` has for its type, or else itself.
    pub fn resolved<'s>(&'s self, declaration: &'s Declaration<'a>) -> &'s Declaration<'a> {
        self.aliases.iter().find(|alias| alias.name == declaration.type_name).unwrap_or(declaration)
    }

    /// The name of the type at the end of a chain of aliases.
    pub fn resolve<'s>(&'s self, name: &'s str) -> &'s str {
        self.aliases.iter().rev().fold(name, |name, alias| if alias.name == name { alias.type_name } else { name })
    }

    pub fn entry_points(&self) -> impl Iterator<Item = (Stage, &Function<'a>)> {
        self.functions.iter().filter_map(|function| Some((function.stage?, function)))
    }

    /// The value of a literal, or of a macro that is defined as one.
    pub fn number(&self, word: &str) -> Option<u32> {
        let defined = self.tokens.macros().find(|&(name, _)| name == word);
        defined.map_or(word, |(_, value)| value.trim()).trim_end_matches('u').parse().ok()
    }

    /// The number of slots that a texture or sampler parameter takes.
    pub fn slot_count(&self, parameter: &Declaration<'_>) -> u32 {
        let length = parameter.ty.iter().rev().skip_while(|&&word| word != ">").nth(1);
        length.filter(|_| parameter.type_name == "array").and_then(|word| self.number(word)).unwrap_or(1)
    }

    /// The variables, not pointers or references, that a function's body declares in `space`.
    pub fn locals_in(&self, function: &Function<'_>, space: &str) -> Vec<Declaration<'a>> {
        let tokens = &self.tokens;
        let starts = function.body.clone().filter(|&index| tokens.text(index) == space).filter_map(|index| {
            let start = index - usize::from(tokens.text(index - 1) == "volatile");
            matches!(tokens.text(start - 1), ";" | "{" | "}").then_some(start)
        });
        let declarations = starts.filter_map(|start| {
            let end = tokens.siblings(start, function.body.end).find(|&index| tokens.text(index) == ";")?;
            Some(Declaration::new(tokens, start..end))
        });
        declarations.filter(|declaration| !declaration.indirect).collect()
    }
}
