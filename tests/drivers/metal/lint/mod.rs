//! The rules of Metal that clang cannot see.

mod arguments;
mod attribute;
mod entry;
mod member;
mod stages;

use super::outline::{ADDRESS_SPACES, Declaration, Outline, SCALARS, Stage};
use super::token::Mistake;

const HEADERS: [&str; 4] = ["<metal_stdlib>", "<metal_atomic>", "<metal_raytracing>", "<simd/simd.h>"];

/// What C++ or OpenCL has and MSL lacks.
const MISSING: [&str; 14] = [
    "double",
    "goto",
    "new",
    "dynamic_cast",
    "typeid",
    "try",
    "catch",
    "throw",
    "virtual",
    "register",
    "thread_local",
    "noexcept",
    "asm",
    "wchar_t",
];

/// A version is written as `__METAL_VERSION__` has it: 210 is 2.1.
pub fn needs(version: u32, needed: u32, what: &str, line: usize) -> Result<(), Mistake> {
    if version >= needed {
        return Ok(());
    }
    Err(Mistake { line, message: format!("{what} needs MSL {}.{}", needed / 100, needed / 10 % 10) })
}

pub fn lint(outline: &Outline<'_>, version: u32) -> Result<(), Mistake> {
    includes(outline)?;
    words(outline, version)?;
    attribute::names(outline)?;
    address_spaces(outline)?;
    program_scope(outline)?;
    locals(outline, version)?;
    arguments::lint(outline)?;
    outline.entry_points().try_for_each(|(stage, function)| entry::lint(outline, stage, function, version))
}

fn includes(outline: &Outline<'_>) -> Result<(), Mistake> {
    let includes = || outline.tokens.each_directive().filter(|&(_, name, _)| name == "include");
    if let Some((token, _, header)) = includes().find(|(_, _, header)| !HEADERS.contains(header)) {
        return Err(token.mistake(format!("the stand-in has no header {header}")));
    }
    if includes().all(|(_, _, header)| header != HEADERS[0]) {
        return Err(Mistake { line: 1, message: "<metal_stdlib> is not included".to_owned() });
    }
    Ok(())
}

fn words(outline: &Outline<'_>, version: u32) -> Result<(), Mistake> {
    let tokens = &outline.tokens;
    for (index, token) in tokens.code.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let word = token.text;
        if MISSING.contains(&word) || word == "long" && tokens.text(index + 1) == "long" {
            return Err(token.mistake(format!("MSL has no `{word}`")));
        }
        if word.starts_with("__") && !["__attribute", "__builtin", "__restrict"].iter().any(|it| word.starts_with(it)) {
            return Err(token.mistake(format!("`{word}` is reserved for the implementation")));
        }
        let starts_entry = || outline.entry_points().any(|(_, function)| function.head.span.contains(&index));
        if Stage::from_keyword(word).is_some() && !starts_entry() {
            return Err(token.mistake(format!("`{word}` is a keyword")));
        }
        let scalar = word.strip_prefix("packed_").unwrap_or(word).trim_end_matches(['2', '3', '4']);
        if matches!(scalar, "long" | "ulong" | "int64_t" | "uint64_t") {
            needs(version, 220, "a 64-bit integer", token.line)?;
        }
        if word == "object_data" {
            needs(version, 300, "`object_data`", token.line)?;
        }
        if word == "coherent" {
            needs(version, 320, "`coherent`", token.line)?;
        }
    }
    Ok(())
}

fn address_spaces(outline: &Outline<'_>) -> Result<(), Mistake> {
    const MESSAGE: &str = "a pointer or a reference must name its address space";
    let names_space =
        |word: &str| ADDRESS_SPACES.contains(&word) || matches!(word, "threadgroup_imageblock" | "ray_data" | "auto");
    let members = outline.structs.iter().flat_map(|found| &found.members);
    let signatures = outline.functions.iter().flat_map(|function| {
        let result = Some(&function.head).filter(|head| !head.ty.contains(&"operator"));
        function.parameters.iter().chain(result)
    });
    for declaration in members.chain(signatures) {
        if declaration.indirect && !declaration.ty.iter().any(|word| names_space(word)) {
            return Err(declaration.mistake(MESSAGE));
        }
    }
    // In a body, a `*` or `&` is part of a type when it ends a cast, or when a statement starts with `T& name =`.
    let tokens = &outline.tokens;
    let bodies = outline.functions.iter().flat_map(|function| function.body.clone());
    for index in bodies.filter(|&index| matches!(tokens.text(index), "*" | "&")) {
        let mut start = index - 1 - usize::from(tokens.text(index - 1) == "(" && tokens.text(index + 1) == ")");
        let mut named = false;
        while tokens.code[start].is_word() || matches!(tokens.text(start), "::" | ">" | "*") {
            named |= names_space(tokens.text(start));
            start = tokens.code[start].partner.min(start) - 1;
        }
        let in_cast = matches!(tokens.text(index + 1), ")" | ">");
        let in_local = matches!(tokens.text(start), ";" | "{" | "}")
            && start + 1 < index
            && !matches!(tokens.text(start + 1), "else" | "return" | "do")
            && tokens.text(index + 2) == "=";
        if !named && (in_cast || in_local) {
            return Err(tokens.code[index].mistake(MESSAGE));
        }
    }
    Ok(())
}

fn program_scope(outline: &Outline<'_>) -> Result<(), Mistake> {
    let mut constants = Vec::new();
    for variable in &outline.variables {
        if !variable.ty.contains(&"constant") && variable.type_name != "sampler" {
            return Err(variable.mistake("a variable at program scope must be in the `constant` address space"));
        }
        let initialized = outline.tokens.text(variable.span.end) != ";";
        if let Some(index) = variable.argument("function_constant") {
            if initialized || variable.shape().is_none() || !variable.lengths.is_empty() {
                return Err(variable.mistake("a function constant is a scalar or a vector with no initializer"));
            }
            if constants.contains(&index) || index.parse::<u16>().is_err() {
                return Err(variable.mistake(format!("function constant {index} is repeated or out of range")));
            }
            constants.push(index);
        }
        initializer(outline, variable)?;
    }
    match outline.functions.iter().find(|function| function.head.name == "main") {
        Some(function) => Err(function.head.mistake("no function can be called `main`")),
        None => Ok(()),
    }
}

/// Metal runs no code before an entry point, so a `constant` is made by constructors and operators alone.
fn initializer(outline: &Outline<'_>, variable: &Declaration<'_>) -> Result<(), Mistake> {
    let tokens = &outline.tokens;
    let end = tokens.siblings(variable.span.end, tokens.code.len()).find(|&index| tokens.text(index) == ";");
    for index in (variable.span.end..end.unwrap_or(0)).filter(|&index| tokens.text(index + 1) == "(") {
        let token = &tokens.code[index];
        let name = tokens.text(index);
        let scalar = name.trim_start_matches("packed_").trim_end_matches(['2', '3', '4', 'x']);
        let is_type = SCALARS.contains(&scalar) || name.ends_with("_t") || outline.find_struct(name).is_some();
        let is_constant = matches!(name, "sizeof" | "alignof" | "is_function_constant_defined")
            || outline.functions.iter().any(|it| it.head.name == name && it.head.ty.contains(&"constexpr"))
            || tokens.macros().any(|(defined, _)| defined == name);
        if token.is_word() && !is_type && !is_constant && !variable.ty.contains(&name) {
            return Err(token.mistake(format!("an initializer at program scope cannot call `{name}`")));
        }
    }
    Ok(())
}

/// The rule of Metal's linker: a library has no global constructors, and a matrix needs one.
pub fn link(outline: &Outline<'_>) -> Result<(), Mistake> {
    let tokens = &outline.tokens;
    for variable in &outline.variables {
        let initializer = (variable.span.end..tokens.code.len()).map(|index| tokens.text(index));
        if holds(outline, variable, is_matrix, 0) || initializer.take_while(|&word| word != ";").any(is_matrix) {
            return Err(variable.mistake("a matrix at program scope needs a global constructor, which does not link"));
        }
    }
    Ok(())
}

fn is_matrix(word: &str) -> bool {
    let size = word.strip_prefix("float").or_else(|| word.strip_prefix("half"));
    size.is_some_and(|size| matches!(size.as_bytes(), [b'2'..=b'4', b'x', b'2'..=b'4']))
}

fn is_bool(word: &str) -> bool {
    matches!(word, "bool" | "bool2" | "bool3" | "bool4")
}

/// Whether the type of `declaration`, or of a member at any depth, has a word that passes `test`.
fn holds(outline: &Outline<'_>, declaration: &Declaration<'_>, test: fn(&str) -> bool, depth: usize) -> bool {
    let members = declaration.ty.iter().filter_map(|word| outline.find_struct(word)).flat_map(|found| &found.members);
    declaration.ty.iter().any(|word| test(word))
        || depth < outline.structs.len()
            && members.filter(|member| !member.indirect).any(|member| holds(outline, member, test, depth + 1))
}

fn locals(outline: &Outline<'_>, version: u32) -> Result<(), Mistake> {
    let tokens = &outline.tokens;
    for function in &outline.functions {
        if let Some(index) = function.body.clone().find(|&index| tokens.text(index) == "static") {
            return Err(tokens.code[index].mistake("a local variable cannot be `static`"));
        }
        for variable in outline.locals_in(function, "threadgroup") {
            if !function.stage.is_some_and(Stage::has_threadgroups) {
                return Err(variable
                    .mistake("only a kernel, an object or a mesh function can declare a `threadgroup` variable"));
            }
            if tokens.text(variable.span.end) != ";" {
                return Err(variable.mistake("a `threadgroup` variable cannot have an initializer"));
            }
            // Earlier matrices have no constructor for this address space.
            if holds(outline, &variable, is_matrix, 0) {
                needs(version, 300, "a matrix in a `threadgroup` variable", variable.line)?;
            }
            if holds(outline, &variable, is_bool, 0) {
                return Err(variable.mistake("a `bool` in a `threadgroup` variable crashes some of Metal's compilers"));
            }
        }
        for space in ["device", "object_data"] {
            if let Some(variable) = outline.locals_in(function, space).first() {
                return Err(variable.mistake(format!("a variable cannot be in the `{space}` address space")));
            }
        }
    }
    Ok(())
}
