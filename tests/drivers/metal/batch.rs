//! Gives many sources to one call of clang, each in a namespace, and tells whose mistakes come back.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

use super::clang::Clang;
use super::lint::{link, lint, needs};
use super::outline::Outline;
use super::rewrite::rewrite;
use super::token::Mistake;
use super::{Build, Source, apple};

/// Starting clang and instantiating the library's templates is paid once for this many sources.
const BATCH: usize = 1000;

/// A source that has passed the lint, as clang is to see it.
pub struct Unit<'a> {
    /// Its place among the caller's sources, which also numbers its entry point.
    number: usize,
    source: Source<'a>,
    code: String,
    /// Whether it could mean something else beside other sources, or in a namespace.
    alone: bool,
}

impl<'a> Unit<'a> {
    /// `caller` is added at the end.
    pub fn new(number: usize, source: Source<'a>, outline: &Outline<'_>, caller: &str) -> Result<Self, String> {
        lint(outline, source.version_number()).map_err(|mistake| source.describe(&mistake))?;
        if source.build != Build::Object {
            link(outline).map_err(|mistake| source.describe(&mistake))?;
        }
        let clang = Clang::get()?;
        let tokens = &outline.tokens;

        // In a namespace, a declaration would hide the library's name that it ought to clash with.
        let opens_library = tokens.code.windows(2).any(|pair| pair[0].text == "namespace" && pair[1].text == "metal");
        let functions = outline.functions.iter().map(|function| &function.head);
        let names = functions.chain(&outline.variables).map(|declaration| declaration.name);
        let mut names = names.chain(outline.structs.iter().map(|found| found.name));
        let global = |name: &str| name.ends_with(['2', '3', '4']) || name.ends_with("_t") || name.starts_with('u');
        let clashes = names.any(|name| (opens_library || global(name) || name == "metal") && clang.may_declare(name));
        // Initializers that read function constants run when the program starts, for all its sources.
        let specialized = outline.variables.iter().any(|variable| variable.has("function_constant"));
        let count = |start: &str| tokens.each_directive().filter(|(_, name, _)| name.starts_with(start)).count();
        let alone = source.build == Build::FastMath
            || clashes
            || specialized && !caller.is_empty()
            || count("if") != count("endif");

        let macros = |action: &str| -> String {
            tokens.macros().map(|(name, _)| format!("#pragma {action}_macro(\"{name}\")\n")).collect()
        };
        let (open, close) = if alone { (String::new(), "") } else { (format!("namespace __source{number} {{"), "}") };
        let code = format!(
            "#undef __METAL_VERSION__\n#define __METAL_VERSION__ {}\n{}{open}\n#line 1 \"source{number}\"\n{}\n\
             namespace __caller{number} {{ {caller} }}\n{close}\n{}",
            source.version_number(),
            macros("push"),
            rewrite(source, outline),
            macros("pop"),
        );
        Ok(Self { number, source, code, alone })
    }

    /// The first of clang's messages that is a mistake in this source.
    fn first_mistake(&self, messages: &[Message<'_>]) -> Option<Mistake> {
        messages.iter().filter(|message| message.source == Some(self.number)).find_map(|message| {
            if message.is_error {
                return Some(Mistake { line: message.line, message: message.text.to_owned() });
            }
            let (before, version) = message.text.split_once("needs MSL ")?;
            let needed = version.get(..3)?.replace('.', "").parse::<u32>().ok()? * 10;
            let what = before.split('\'').nth(1).map_or_else(|| "this".to_owned(), |name| format!("`{name}`"));
            needs(self.source.version_number(), needed, &what, message.line).err()
        })
    }
}

/// An error or a warning. One in the library belongs to the first source that its notes mention.
struct Message<'a> {
    source: Option<usize>,
    line: usize,
    is_error: bool,
    text: &'a str,
}

fn messages(printed: &str) -> Vec<Message<'_>> {
    let mut messages = Vec::new();
    for line in printed.lines() {
        if let Some((_, text)) = line.split_once("error: ") {
            messages.push(Message { source: None, line: 0, is_error: true, text });
        } else if let Some((_, text)) = line.split_once("warning: ") {
            messages.push(Message { source: None, line: 0, is_error: false, text });
        }
        let mut numbers = line.strip_prefix("source").unwrap_or("").split(':').map(|number| number.parse().ok());
        if let Some(last) = messages.last_mut().filter(|last| last.source.is_none()) {
            last.source = numbers.next().flatten();
            last.line = numbers.next().flatten().unwrap_or(0);
        }
    }
    messages
}

/// The folder that clang worked in. It holds the program, if one was asked for.
pub struct Built(TempDir);

impl Built {
    pub fn program(&self) -> PathBuf {
        self.0.path().join("program")
    }
}

/// What is wrong with a batch.
enum Refusal {
    /// The mistake of each unit that has one.
    Blamed(Vec<Option<Mistake>>),
    Unexplained(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Unexplained(error.to_string())
    }
}

/// How far clang takes a batch.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Check,
    Program,
}

fn attempt(units: &[&Unit<'_>], goal: Goal) -> Result<Built, Refusal> {
    let link = goal == Goal::Program;
    let clang = Clang::get().map_err(Refusal::Unexplained)?;
    let built = Built(tempfile::tempdir()?);
    let mut code: String = units.iter().map(|unit| unit.code.as_str()).collect();
    if link {
        code.push_str("#line 1 \"switch\"\nvoid __runtime::call_entry(unsigned __entry) { switch (__entry / 4) {\n");
        for &&Unit { number, alone, .. } in units {
            let scope = if alone { String::new() } else { format!("__source{number}") };
            let _ = writeln!(code, "case {number}: return {scope}::__caller{number}::__call(__entry % 4);");
        }
        code.push_str("} }\n");
    }
    let source = built.0.path().join("batch.clcpp");
    let object = built.0.path().join("batch.o");
    fs::write(&source, code)?;
    let output = match units {
        [only] if link && only.source.build == Build::FastMath => clang.optimise(&source, &object)?,
        _ => clang.compile(&source, link.then_some(&object))?,
    };
    let printed = String::from_utf8_lossy(&output.stderr);
    let messages = messages(&printed);
    let mistakes: Vec<Option<Mistake>> = units.iter().map(|unit| unit.first_mistake(&messages)).collect();
    if mistakes.iter().any(Option::is_some) {
        return Err(Refusal::Blamed(mistakes));
    }
    if !output.status.success() {
        return Err(Refusal::Unexplained(format!("clang ended with {}: {printed}", output.status)));
    }
    if link {
        clang.link(&object, &built.program())?;
    }
    Ok(built)
}

/// Builds the units, and gives each one's number and result.
///
/// A unit passes only in a call of clang that has no error at all, because clang reports a mistake in a template's
/// instance only for the first source that makes it.
pub fn build(units: &[Unit<'_>], goal: Goal) -> Vec<(usize, Result<Arc<Built>, String>)> {
    let (alone, together): (Vec<&Unit<'_>>, Vec<&Unit<'_>>) = units.iter().partition(|unit| unit.alone);
    let mut batches: Vec<Vec<&Unit<'_>>> = alone.chunks(1).chain(together.chunks(BATCH)).map(<[_]>::to_vec).collect();
    let mut results = Vec::new();
    while let Some(mut batch) = batches.pop() {
        match attempt(&batch, goal).map(Arc::new) {
            Ok(built) => {
                let checked = |unit: &&Unit<'_>| (unit.number, apple::check(unit.source).map(|()| Arc::clone(&built)));
                results.extend(batch.iter().map(checked));
            }
            Err(Refusal::Blamed(mistakes)) => {
                let mut rest = Vec::new();
                for (unit, mistake) in batch.into_iter().zip(mistakes) {
                    match mistake {
                        Some(mistake) => results.push((unit.number, Err(unit.source.describe(&mistake)))),
                        None => rest.push(unit),
                    }
                }
                batches.extend(Some(rest).filter(|rest| !rest.is_empty()));
            }
            Err(Refusal::Unexplained(message)) if batch.len() == 1 => results.push((batch[0].number, Err(message))),
            Err(Refusal::Unexplained(_)) => {
                batches.push(batch.split_off(batch.len() / 2));
                batches.push(batch);
            }
        }
    }
    results
}
