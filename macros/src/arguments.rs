//! Parses the arguments of `shader!`.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use shadebake_build::Options;
use shadebake_build::internal::{Kind, SETTINGS};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, LitStr, Result, Token};

use crate::values;

pub struct Arguments {
    /// `$crate`
    pub shadebake: TokenTree,
    /// The tokens up to the module's name, as in `#[doc(hidden)] pub mod lit`. The value form has none.
    pub module: Option<TokenStream>,
    /// Paths, or the one inline source. Only a module whose paths are wrong has none.
    pub shaders: Vec<LitStr>,
    pub is_inline: bool,
    /// All options but those with paths.
    pub options: Options,
    pub include_dirs: Vec<LitStr>,
    pub prelude: Vec<LitStr>,
    pub config: Option<LitStr>,
    /// The names in the tables of defines, slots and variants.
    pub keys: values::Keys,
    /// The wrong options, which are left out. The macro still gives its module, so that no other errors follow.
    pub errors: Vec<Error>,
}

const USAGE: &str = r#"expected a path, as in `shader!("a.frag")`, or `source = "..."`, or `mod name = "a.frag"`"#;

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let shadebake = input.parse()?;
        let mut parts = split(input.parse()?).into_iter();
        let first = parts.next().ok_or_else(|| Error::new(Span::call_site(), USAGE))?;
        let mut errors = Vec::new();
        let Head { module, shaders, is_inline } = head.parse2(first.clone()).or_else(|error| {
            let only_header = |input: ParseStream<'_>| Ok((header(input)?, input.parse::<TokenStream>()?));
            let Ok((module @ Some(_), _)) = only_header.parse2(first) else { return Err(error) };
            // What follows a wrong start may be its rest, and not options.
            parts.by_ref().for_each(drop);
            errors.push(error);
            Ok(Head { module, shaders: Vec::new(), is_inline: false })
        })?;
        let mut arguments = Self {
            shadebake,
            module,
            shaders,
            is_inline,
            options: Options::default(),
            include_dirs: Vec::new(),
            prelude: Vec::new(),
            config: None,
            keys: Vec::new(),
            errors,
        };
        let mut given = Vec::new();
        for part in parts {
            if let Err(error) = (|input: ParseStream<'_>| arguments.option(input, &mut given)).parse2(part) {
                arguments.errors.push(error);
            }
        }
        if arguments.is_inline && arguments.shaders.is_empty() && arguments.errors.is_empty() {
            let name = arguments.module.clone().into_iter().flatten().last();
            arguments.errors.push(Error::new(name.map_or(Span::call_site(), |name| name.span()), NO_SHADER));
        }
        Ok(arguments)
    }
}

impl Arguments {
    fn option(&mut self, input: ParseStream<'_>, given: &mut Vec<Ident>) -> Result<()> {
        if input.peek(LitStr) {
            return Err(input.error(format!("expected an option; {SEVERAL}")));
        }
        let name =
            Ident::parse_any(input).map_err(|error| Error::new(error.span(), "expected the name of an option"))?;
        if name == "source" {
            return self.source(&name, input);
        }
        let names: Vec<&str> = SETTINGS.iter().map(|setting| setting.name).chain(["config"]).collect();
        let setting = SETTINGS.get(values::position(&name.to_string(), name.span(), "option", &names)?);
        if given.contains(&name) {
            return Err(Error::new(name.span(), format!("`{name}` is given twice")));
        }
        given.push(name.clone());
        let Some(setting) = setting else {
            input.parse::<Token![=]>()?;
            self.config = Some(values::path(input)?);
            return end(input);
        };

        let is_bare_switch = matches!(setting.kind, Kind::Switch(_)) && input.is_empty();
        if !is_bare_switch && (input.parse::<Token![=]>().is_err() || input.is_empty()) {
            return Err(Error::new(
                name.span(),
                format!("expected `=` and a value, as in `{name} = {}`", values::example(setting)),
            ));
        }
        let options = self.options.clone();
        let keys = &mut self.keys;
        self.options = match setting.kind {
            Kind::Switch(set) => set(options, is_bare_switch || values::switch(input)?),
            Kind::One(names, set) => set(options, values::choice(input, setting.name, &names())?),
            Kind::Many(names, set) => {
                set(options, values::list(input, |input| values::choice(input, setting.name, &names()))?)
            }
            Kind::Defines(set) => set(options, values::defines(input, keys)?),
            Kind::Slots(set) => set(options, values::slots(input, keys)?),
            Kind::Numbers(names, set) => set(options, values::numbers(input, setting.name, &names())?),
            Kind::Word(set) => set(options, values::word(input)?),
            Kind::Words(set) => set(options, values::list(input, values::word)?),
            Kind::Variants(_) if self.module.is_none() => {
                let start = if self.is_inline { r#"mod name, source = "...""# } else { r#"mod name = "a.frag""# };
                let message =
                    format!("variants are submodules, so they need the module form: `shader! {{ {start}, ... }}`");
                return Err(Error::new(name.span(), message));
            }
            Kind::Variants(set) => set(options, values::variants(input, keys)?),
            Kind::Paths(set) => set(options, values::list(input, values::rust_path)?),
            Kind::Files(_) => {
                self.prelude = values::list(input, values::path)?;
                keys.extend(self.prelude.iter().map(|file| (file.value(), file.span())));
                options
            }
            Kind::Folders(_) => {
                self.include_dirs = values::list(input, values::path)?;
                options
            }
        };
        end(input)
    }

    fn source(&mut self, name: &Ident, input: ParseStream<'_>) -> Result<()> {
        let message = match (&self.module, self.is_inline) {
            _ if self.shaders.is_empty() => {
                self.shaders.push(text(input)?);
                return end(input);
            }
            (_, true) => "`source` is given twice; one text holds several stages under `#pragma stage`",
            (Some(_), false) => r#"`source` stands in place of the paths: `shader! { mod name, source = "..." }`"#,
            (None, false) => "`source` comes first, in place of a path",
        };
        Err(Error::new(name.span(), message))
    }
}

fn end(input: ParseStream<'_>) -> Result<()> {
    if input.is_empty() { Ok(()) } else { Err(input.error("expected `,`")) }
}

/// What follows `source`.
fn text(input: ParseStream<'_>) -> Result<LitStr> {
    input.parse::<Token![=]>()?;
    let message = "expected the shader as a string literal; a macro cannot evaluate constants or other macros";
    input.parse().map_err(|error| Error::new(error.span(), message))
}

const NO_SHADER: &str = r#"the module has no shader: write `mod name = "a.frag"`, or `mod name, source = "..."`"#;

const SEVERAL: &str =
    r#"several files are a program, which is a module: `shader! { mod name = ["a.vert", "a.frag"] }`"#;

/// The tokens between commas. Each part is parsed by itself, so one wrong option does not hide the next.
fn split(tokens: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let parts = tokens.split(|token| matches!(token, TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | ';')));
    parts.filter(|part| !part.is_empty()).map(|part| part.iter().cloned().collect()).collect()
}

/// What the first argument gives of the [`Arguments`].
struct Head {
    module: Option<TokenStream>,
    shaders: Vec<LitStr>,
    is_inline: bool,
}

fn head(input: ParseStream<'_>) -> Result<Head> {
    let module = header(input)?;
    if module.is_some() {
        if input.is_empty() {
            // `source` is among the options.
            return Ok(Head { module, shaders: Vec::new(), is_inline: true });
        }
        input.parse::<Token![=]>()?;
    }
    let is_inline = input.cursor().ident().is_some_and(|(name, _)| name == "source");
    let start = input.span();
    let shaders = if is_inline && module.is_some() {
        return Err(input.error(r#"a comma stands before `source`: `shader! { mod name, source = "..." }`"#));
    } else if is_inline {
        input.parse::<Ident>()?;
        vec![text(input)?]
    } else if module.is_some() {
        values::list(input, values::path)?
    } else if input.cursor().group(Delimiter::Bracket).is_some() {
        return Err(input.error(SEVERAL));
    } else if input.peek(LitStr) || input.peek2(Token![!]) {
        vec![values::path(input)?]
    } else {
        return Err(input.error(USAGE));
    };
    if shaders.is_empty() {
        return Err(Error::new(start, "a program needs at least one file"));
    }
    end(input).map(|()| Head { module, shaders, is_inline })
}

/// Attributes and visibility are passed on as they are, for rustc to check.
fn header(input: ParseStream<'_>) -> Result<Option<TokenStream>> {
    let ahead = input.fork();
    let mut header = Vec::<TokenTree>::new();
    while !ahead.peek(Token![mod]) {
        if ahead.parse::<TokenTree>().is_err() {
            return Ok(None);
        }
    }
    while !input.peek(Token![mod]) {
        header.push(input.parse()?);
    }
    header.extend([Ident::parse_any(input)?, input.parse()?].map(TokenTree::Ident));
    Ok(Some(header.into_iter().collect()))
}
