//! Turns MSL into C++ for OpenCL, which means the same with the stand-in library. Every line keeps its number.

use std::ops::Range;

use super::outline::{Declaration, Function, Outline, Stage};
use super::token::{Token, Tokens};
use super::{Build, MetalVersion, Source};

/// Replacements of byte ranges. They do not overlap, and those that start together keep their order.
struct Edits<'a> {
    tokens: &'a Tokens<'a>,
    list: Vec<(Range<usize>, String)>,
}

impl Edits<'_> {
    fn before(&mut self, index: usize, text: impl Into<String>) {
        let at = self.tokens.code[index].start;
        self.list.push((at..at, text.into()));
    }

    fn replace(&mut self, token: &Token<'_>, text: &str) {
        let line_ends = "\n".repeat(token.text.matches('\n').count());
        self.list.push((token.start..token.end(), format!("{text}{line_ends}")));
    }

    fn apply(mut self, text: &str) -> String {
        self.list.sort_by_key(|(range, _)| (range.start, range.end));
        let mut result = String::new();
        let mut done = 0;
        for (range, replacement) in &self.list {
            result.push_str(&text[done..range.start]);
            result.push_str(replacement);
            done = range.end;
        }
        result + &text[done..]
    }

    /// `c ? a : b` becomes `c ? __value((a)) : __value(b)`.
    fn conditional(&mut self, question: usize) {
        let tokens = self.tokens;
        let mut open = 0;
        let mut colon = None;
        let end = tokens.siblings(question + 1, tokens.code.len()).find(|&index| {
            match tokens.text(index) {
                "?" => open += 1,
                ":" if open > 0 => open -= 1,
                ":" if colon.is_none() => colon = Some(index),
                "," if colon.is_none() || open > 0 => {}
                other => return matches!(other, ":" | "," | ";" | ")" | "]" | "}"),
            }
            false
        });
        let (Some(colon), Some(end)) = (colon, end) else { return };
        if (question..end).all(|index| tokens.text(index) != "void") {
            self.before(question + 1, "__value((");
            self.before(colon, "))");
            self.before(colon + 1, "__value(");
            self.before(end, ")");
        }
    }

    /// `threadgroup T name[2];` becomes a reference to memory that the runtime keeps for the threadgroup.
    fn threadgroup_variable(&mut self, variable: &Declaration<'_>) {
        let name = variable.name;
        let number = variable.span.start;
        let Some(position) = variable.span.clone().rev().find(|&index| self.tokens.text(index) == name) else { return };
        self.before(variable.span.start, "typedef ");
        self.replace(&self.tokens.code[position], &format!("__Shared{number}"));
        let memory = format!("__runtime::threadgroup_memory({number}, sizeof(__Shared{number}))");
        self.before(variable.span.end, format!("; __Shared{number}& {name} = *(__Shared{number}*){memory}"));
    }

    fn function_constant(&mut self, variable: &Declaration<'_>, index: u32) {
        let Declaration { name, type_name, .. } = variable;
        let value = format!("__runtime::function_constant_value<{type_name}>({index})");
        let defined = format!("constant bool __defined_{name} = __runtime::has_function_constant({index})");
        self.before(variable.span.end, format!(" = {value}; {defined}"));
    }

    /// A member function that is qualified `thread` is the one for temporaries, which have no address space here. One
    /// that is qualified `threadgroup` becomes the generic overload.
    fn method(&mut self, function: &Function<'_>) {
        let tokens = self.tokens;
        if tokens.text(function.qualifiers.end - 1) == "thread" && !function.head.name.is_empty() {
            self.before(function.qualifiers.end, "__attribute__((enable_if(true, \"\")))");
        }
        let Some(qualifier) = function.qualifiers.clone().find(|&index| tokens.text(index) == "threadgroup") else {
            return;
        };
        self.replace(&tokens.code[qualifier], "__generic");
        if !function.head.ty.contains(&"&") {
            return;
        }
        for index in function.body.clone().filter(|&index| tokens.text(index) == "return") {
            if let Some(end) = tokens.siblings(index, function.body.end).find(|&end| tokens.text(end) == ";") {
                self.before(index + 1, "__in_threadgroup(");
                self.before(end, ")");
            }
        }
    }

    /// Makes the threads of a SIMD group meet at the end of each iteration of the loop that starts at `keyword`.
    fn iteration(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let Some(next) = tokens.code.get(keyword + 1) else { return };
        let brace = if tokens.text(keyword) == "do" { keyword + 1 } else { next.partner + 1 };
        if tokens.text(brace) == "{" {
            self.replace(&tokens.code[brace], "{ __runtime::Iteration __iteration;");
        }
    }
}

pub fn uses_simd_groups(tokens: &Tokens<'_>) -> bool {
    tokens.code.iter().any(|token| token.text.starts_with("simd") || token.text.starts_with("quad_"))
}

/// clang's pragma for one of Metal's, or for the `#include` after which fast math starts. Only the compilers that have
/// MSL 3.2 are known to honour Metal's.
fn math_pragma(source: Source<'_>, name: &str, rest: &str) -> &'static str {
    match (name, rest) {
        _ if source.build != Build::FastMath => "",
        ("include", _) => r#"_Pragma("float_control(precise, off)") _Pragma("clang fp contract(fast)")"#,
        _ if source.version < MetalVersion::V3_2 => "",
        (_, "METAL fp math_mode(safe)") => r#"_Pragma("float_control(precise, on)") _Pragma("clang fp contract(on)")"#,
        (_, "METAL fp contract(off)") => r#"_Pragma("clang fp contract(off)")"#,
        _ => "",
    }
}

pub fn rewrite(source: Source<'_>, outline: &Outline<'_>) -> String {
    let tokens = &outline.tokens;
    let mut edits = Edits { tokens, list: Vec::new() };
    for (token, name, rest) in tokens.each_directive() {
        if matches!(name, "include" | "pragma" | "line") {
            edits.replace(token, math_pragma(source, name, rest));
        }
    }
    let in_lockstep = uses_simd_groups(tokens);
    for (index, token) in tokens.code.iter().enumerate() {
        match token.text {
            "?" => edits.conditional(index),
            "for" | "while" | "do" if in_lockstep => edits.iteration(index),
            "coherent" => {
                let end = if tokens.text(index + 1) == "(" { tokens.code[index + 1].partner } else { index };
                tokens.code[index..=end].iter().for_each(|token| edits.replace(token, ""));
            }
            "[[clang::optnone]]" if source.build == Build::FastMath => {}
            word if token.is_attribute() || Stage::from_keyword(word).is_some() => edits.replace(token, ""),
            _ => {}
        }
    }
    for variable in &outline.variables {
        if let Some(index) = variable.index("function_constant") {
            edits.function_constant(variable, index);
        }
    }
    for function in &outline.functions {
        edits.method(function);
        outline.locals_in(function, "threadgroup").iter().for_each(|variable| edits.threadgroup_variable(variable));
    }
    edits.apply(source.text)
}
