//! Rust names and doc comments from any name of a file or in a shader.

use std::collections::HashSet;

/// The module of all that generated code may name besides the public items. It says what must stay as it is.
pub const V1: &str = "__shadebake::__private::v1";

const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// `gauss_blur` for `GaussBlur` and `gauss-blur`, `_2d_blit` for `2d-blit`, `r#type` for `type`, `self_` for `self`.
pub fn module_name(spelled: &str) -> String {
    let mut name = String::new();
    let mut after_lower = false;
    for character in spelled.chars() {
        let kept = character != '_' && unicode_ident::is_xid_continue(character);
        let starts_word = after_lower && character.is_uppercase();
        let cannot_start = name.is_empty() && !unicode_ident::is_xid_start(character);
        if (!kept || starts_word || cannot_start) && !name.ends_with('_') {
            name.push('_');
        }
        if kept {
            name.extend(character.to_lowercase());
        }
        after_lower = character.is_lowercase();
    }
    if matches!(name.as_str(), "" | "_") { "unnamed".into() } else { field_name(&name) }
}

/// A GLSL name as it is, but `r#type` for `type` and `self_` for `self`.
pub fn field_name(name: &str) -> String {
    match name {
        // These cannot be raw identifiers.
        "self" | "Self" | "super" | "crate" | "_" => format!("{name}_"),
        keyword if KEYWORDS.contains(&keyword) => format!("r#{name}"),
        _ => name.into(),
    }
}

/// `PushConsts` for `push_consts` and `pushConsts`, and `UBO` for `UBO`.
pub fn type_name(spelled: &str) -> String {
    let mut name = String::new();
    for word in spelled.split('_').filter(|word| !word.is_empty()) {
        let mut characters = word.chars();
        name.extend(characters.next().into_iter().flat_map(char::to_uppercase).chain(characters));
    }
    if name.starts_with(char::is_alphabetic) { field_name(&name) } else { format!("Unnamed{name}") }
}

/// `SHADOW_MAP` for `shadowMap` and `shadow.map`.
pub fn constant_name(spelled: &str) -> String {
    let is_ready = spelled.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')) && spelled.len() > 1;
    let name = if is_ready { return spelled.into() } else { module_name(spelled) };
    name.trim_start_matches("r#").trim_end_matches('_').to_uppercase()
}

/// Whether `text` is a path such as `serde::Serialize`, and nothing more.
pub fn is_path(text: &str) -> bool {
    text.strip_prefix("::").unwrap_or(text).split("::").all(|segment| {
        let mut characters = segment.strip_prefix("r#").unwrap_or(segment).chars();
        characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
            && characters.all(unicode_ident::is_xid_continue)
    })
}

/// The names that are taken in one namespace. A name that is wanted twice gets `_` at its end the second time.
#[derive(Default)]
pub struct Scope(HashSet<String>);

impl<'a> FromIterator<&'a str> for Scope {
    fn from_iter<I: IntoIterator<Item = &'a str>>(taken: I) -> Self {
        Self(taken.into_iter().map(String::from).collect())
    }
}

impl Scope {
    pub fn claim(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name = format!("{}_", name.trim_start_matches("r#"));
        }
        name
    }

    /// Takes each name as the shader has it and as Rust wants it. Those that are the same in both come first.
    pub fn claim_all(&mut self, names: Vec<(&str, String)>) -> Vec<String> {
        let kept: Vec<bool> =
            names.iter().map(|(written, wanted)| written == wanted && self.0.insert(wanted.clone())).collect();
        names.into_iter().zip(kept).map(|((_, name), is_kept)| if is_kept { name } else { self.claim(name) }).collect()
    }
}

/// A name as Markdown code on one line, which cannot start a doctest or a link.
pub fn quoted(name: &str) -> String {
    format!("`{}`", name.replace(|character: char| character == '`' || character.is_control(), "?"))
}

#[test]
fn only_a_path_can_be_derived() {
    for path in ["Hash", "::serde::Serialize", "crate::r#type::Größe"] {
        assert!(is_path(path), "{path}");
    }
    for text in ["", "serde::", "1st", "Eq, Hash", "Eq)] fn main() {} #[derive(Eq"] {
        assert!(!is_path(text), "{text}");
    }
}
