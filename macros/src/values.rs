//! Parses the values of options.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use shadebake_build::internal::{Kind, Setting};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Lit, LitBool, LitInt, LitStr, Result, Token, braced, bracketed, token};

/// Names in tables, with their tokens.
pub type Keys = Vec<(String, Span)>;
type Defines = Vec<(String, String)>;

/// How a value of this option is written.
pub fn example(setting: &Setting) -> String {
    match setting.kind {
        Kind::Switch(_) => "true".into(),
        Kind::One(names, _) => spelled(names()[0]),
        Kind::Many(names, _) => format!("[{}]", names()[..2].join(", ")),
        Kind::Defines(_) => DEFINES.into(),
        Kind::Slots(_) => SLOTS.into(),
        Kind::Numbers(..) => NUMBERS.into(),
        Kind::Word(_) if setting.name == "default_version" => r#""330 core""#.into(),
        Kind::Word(_) => r#""fs_main""#.into(),
        Kind::Words(_) => r#"["GL_EXT_frag_depth"]"#.into(),
        Kind::Folders(_) => r#"["shaders/include"]"#.into(),
        Kind::Files(_) => r#"["common.glsl"]"#.into(),
        Kind::Variants(_) => VARIANTS.into(),
        Kind::Paths(_) => "[Hash, serde::Serialize]".into(),
    }
}

const DEFINES: &str = "{ STEPS = 8, FOG }";
const NUMBERS: &str = "{ attributes = 8, call_depth = 16 }";
const SLOTS: &str = "{ Camera = 1, albedo = 0 }";
const VARIANTS: &str = "{ low = { STEPS = 4 }, high = { STEPS = 16 } }";

/// A version is written as a string.
fn spelled(name: &str) -> String {
    if name.contains('.') { format!("\"{name}\"") } else { name.into() }
}

/// The index of `name` in `names`, or an error that lists them.
pub fn position(name: &str, span: Span, what: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|known| *known == name).ok_or_else(|| {
        let mut message = format!("`{name}` is not a valid {what}\nthe choices are");
        for choice in names {
            let is_full = message.lines().last().map_or(0, str::len) + choice.len() > 90;
            message += &format!("{}{},", if is_full { '\n' } else { ' ' }, spelled(choice));
        }
        Error::new(span, message.trim_end_matches(','))
    })
}

pub fn choice(input: ParseStream<'_>, option: &str, names: &[&str]) -> Result<usize> {
    let span = input.span();
    let name = if input.peek(LitStr) {
        input.parse::<LitStr>()?.value()
    } else if input.peek(Ident::peek_any) && !input.peek2(Token![::]) {
        Ident::parse_any(input)?.to_string()
    } else {
        until_comma(input)?.to_string()
    };
    position(&name, span, &format!("value for `{option}`"), names)
}

pub fn switch(input: ParseStream<'_>) -> Result<bool> {
    Ok(input.parse::<LitBool>().map_err(|error| Error::new(error.span(), "expected `true` or `false`"))?.value)
}

pub fn path(input: ParseStream<'_>) -> Result<LitStr> {
    let message = "expected a path as a string literal; a macro cannot evaluate constants or other macros";
    input.parse().map_err(|error| Error::new(error.span(), message))
}

pub fn rust_path(input: ParseStream<'_>) -> Result<String> {
    if input.peek(LitStr) {
        return Ok(input.parse::<LitStr>()?.value());
    }
    Ok(until_comma(input)?.to_string().replace(" ::", "::").replace(":: ", "::"))
}

/// `[a, b]`, or one item alone.
pub fn list<T>(input: ParseStream<'_>, item: impl Fn(ParseStream<'_>) -> Result<T>) -> Result<Vec<T>> {
    if !input.peek(token::Bracket) {
        return Ok(vec![item(input)?]);
    }
    let content;
    bracketed!(content in input);
    separated(&content, item)
}

/// A value is the text of a string literal, or else its tokens. A name alone is 1, as on a compiler's command line.
pub fn defines(input: ParseStream<'_>, keys: &mut Keys) -> Result<Defines> {
    table(input, keys, DEFINES, |input, _| {
        if input.parse::<Option<Token![=]>>()?.is_none() {
            return Ok("1".into());
        }
        let span = input.span();
        let tokens = until_comma(input)?;
        match syn::parse2(tokens.clone()) {
            Ok(Lit::Str(text)) => Ok(text.value()),
            _ if tokens.is_empty() => Err(Error::new(span, r#"expected a value; write `""` for an empty one"#)),
            _ => Ok(tokens.to_string()),
        }
    })
}

pub fn slots(input: ParseStream<'_>, keys: &mut Keys) -> Result<Vec<(String, u32)>> {
    table(input, keys, SLOTS, |input, _| number(input, "a slot: a whole number from 0"))
}

pub fn numbers(input: ParseStream<'_>, option: &str, names: &[&str]) -> Result<Vec<(usize, u32)>> {
    let mut keys = Keys::new();
    let entries = table(input, &mut keys, NUMBERS, |input, _| number(input, "a whole number from 0"))?;
    let index = |(name, span): &(String, Span)| position(name, *span, &format!("name in `{option}`"), names);
    keys.iter().zip(entries).map(|(key, (_, number))| Ok((index(key)?, number))).collect()
}

/// `= 3`
fn number(input: ParseStream<'_>, expected: &str) -> Result<u32> {
    input.parse::<Token![=]>()?;
    let span = input.span();
    let number = syn::parse2::<LitInt>(until_comma(input)?).and_then(|number| number.base10_parse());
    number.map_err(|_| Error::new(span, format!("expected {expected}")))
}

/// A name or a version, with or without quotes.
pub fn word(input: ParseStream<'_>) -> Result<String> {
    match input.parse::<Option<LitStr>>()? {
        Some(word) => Ok(word.value()),
        None if input.peek(LitInt) => Ok(until_comma(input)?.to_string()),
        None => Ok(Ident::parse_any(input)?.to_string()),
    }
}

pub fn variants(input: ParseStream<'_>, keys: &mut Keys) -> Result<Vec<(String, Defines)>> {
    table(input, keys, VARIANTS, |input, keys| match input.parse::<Option<Token![=]>>()? {
        Some(_) => defines(input, keys),
        None => Ok(Vec::new()),
    })
}

/// `{ name ..., "name" ... }`, where `value` parses what follows each name.
fn table<T>(
    input: ParseStream<'_>,
    keys: &mut Keys,
    example: &str,
    value: fn(ParseStream<'_>, &mut Keys) -> Result<T>,
) -> Result<Vec<(String, T)>> {
    if !input.peek(token::Brace) {
        return Err(input.error(format!("expected braces, as in `{example}`")));
    }
    let mut names = Vec::new();
    let entries;
    braced!(entries in input);
    separated(&entries, |input| {
        let span = input.span();
        let name = match input.parse::<Option<LitStr>>()? {
            Some(name) => name.value(),
            None => Ident::parse_any(input).map_err(|_| Error::new(span, "expected a name"))?.unraw().to_string(),
        };
        if names.contains(&name) {
            return Err(Error::new(span, format!("`{name}` is given twice")));
        }
        if input.peek(Token![:]) {
            return Err(input.error(format!("expected `=`, as in `{example}`")));
        }
        names.push(name.clone());
        keys.push((name.clone(), span));
        Ok((name, value(input, keys)?))
    })
}

fn separated<T>(input: ParseStream<'_>, mut item: impl FnMut(ParseStream<'_>) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}

fn until_comma(input: ParseStream<'_>) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}
