//! One run of the translator on files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use shadebake_translator::__private::{Outline, outline, stage_in_name};
use shadebake_translator::{
    self as translator, Code, Diagnostic, Diagnostics, Include, Language, Program, Source, Stage,
};

use crate::options::Options;
use crate::reader::{Reader, Reading};
use crate::rust::is_path;
use crate::{disk, paths};

/// One stage of a job.
#[derive(Clone, Debug)]
pub struct Input {
    /// The file's name.
    pub name: String,
    /// The text, if it is not the file's.
    pub text: Option<String>,
    /// The entry point or the section, where a file gives several stages.
    pub entry: Option<String>,
    /// Where the stage and the defines come from, if not from the job's options.
    pub own: Option<Options>,
}

impl Input {
    /// A file that has no options of its own.
    pub fn file(name: String) -> Self {
        Self { name, text: None, entry: None, own: None }
    }

    fn source(&self, reader: &mut Reader<'_>) -> Result<Source, Box<Diagnostic>> {
        let source = match &self.text {
            Some(text) => Source::new(&self.name, text),
            None => reader.shader(&self.name)?,
        };
        Ok(source.with_entry(self.entry.as_deref()))
    }
}

/// The stages of one program, with their options.
#[derive(Clone, Debug)]
pub struct Job {
    /// The folder that names start at.
    pub root: PathBuf,
    /// The stages.
    pub inputs: Vec<Input>,
    /// The options. A job ignores `variants`: a `Unit` is made for each.
    pub options: Options,
}

/// What a job gave.
pub struct Outcome<T> {
    /// Nothing, if there is an error.
    pub value: Option<T>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// All that the outcome depends on, besides the job.
    pub readings: Vec<Reading>,
}

type Includer<'a> = &'a mut dyn FnMut(Include<'_>) -> Result<Source, String>;
type Step<T> = fn(&[Source], &translator::Options, Includer<'_>) -> Result<(T, Diagnostics), Diagnostics>;

impl Job {
    pub(crate) fn translate(&self) -> Outcome<Program> {
        self.run(|sources, options, include| {
            let program = translator::translate(sources, options, include)?;
            let warnings = program.warnings().clone();
            Ok((program, warnings))
        })
    }

    pub(crate) fn check(&self) -> Outcome<()> {
        self.run(|sources, options, include| Ok(((), translator::check(sources, options, include)?)))
    }

    /// The stage that the options or the file's name state.
    pub(crate) fn stated_stage(&self, input: &Input) -> Option<Stage> {
        let options = &input.own.as_ref().unwrap_or(&self.options).translator;
        let in_name = stage_in_name(&input.name).filter(|_| options.has_stage_in_name()).map(|(stage, _)| stage);
        let section = input.entry.as_deref().and_then(Stage::from_name);
        options.chosen_stage().or(paths::named_stage(&input.name)).or(in_name).or(section)
    }

    /// The entry points that the options leave in a WGSL or SPIR-V file. Translating it reports what is wrong with it.
    pub(crate) fn entry_points(&self, input: &Input) -> Vec<String> {
        let options = &input.own.as_ref().unwrap_or(&self.options).translator;
        let list = |bytes| catch_unwind(|| translator::entry_points(&Source::new(&input.name, bytes), options)).ok();
        let file = Some(self.root.join(&input.name)).filter(|_| Language::of(&input.name) != Language::Glsl);
        file.and_then(|file| disk::read(&file).ok()).and_then(list).unwrap_or_default()
    }

    /// The sections of a GLSL file.
    pub(crate) fn outline(&self, input: &Input) -> Outline {
        let options = &input.own.as_ref().unwrap_or(&self.options).translator;
        if Language::of(&input.name) != Language::Glsl || paths::named_stage(&input.name).is_some() {
            return Outline::default();
        }
        let mut reader = self.reader();
        let Ok(source) = input.source(&mut reader) else { return Outline::default() };
        catch_unwind(AssertUnwindSafe(|| outline(&source, options, &mut |line| reader.include(line))))
            .unwrap_or_default()
    }

    fn reader(&self) -> Reader<'_> {
        Reader { root: &self.root, include_dirs: &self.options.include_dirs, readings: Vec::new() }
    }

    fn run<T>(&self, step: Step<T>) -> Outcome<T> {
        let mut reader = self.reader();
        let mut options = self.options.translator.clone();
        let mut sources = Vec::new();
        let mut diagnostics = Vec::new();
        for text in self.options.derives.iter().filter(|text| !is_path(text)) {
            let message = format!("`derives` has {text:?}, which is not the path of a derive macro");
            diagnostics.push(Diagnostic::error(Code::InvalidOption, message));
        }
        for input in &self.inputs {
            if let Some(own) = &input.own {
                options = options.with_source(&input.name, &own.translator);
            }
            match input.source(&mut reader) {
                Ok(source) => sources.push(source),
                Err(error) => diagnostics.push(*error),
            }
        }
        let mut value = None;
        if diagnostics.is_empty() {
            match catch_unwind(AssertUnwindSafe(|| step(&sources, &options, &mut |line| reader.include(line)))) {
                Ok(Ok((given, warnings))) => {
                    value = Some(given);
                    diagnostics = warnings.to_vec();
                }
                Ok(Err(errors)) => diagnostics = errors.to_vec(),
                Err(_) => diagnostics.push(self.internal_error()),
            }
        }
        Outcome { value, diagnostics, readings: reader.readings }
    }

    /// "`a.vert`, `a.geom` and `a.frag`"
    pub(crate) fn listed(&self) -> String {
        let mut names: Vec<String> = self.inputs.iter().map(|input| format!("`{}`", input.name)).collect();
        names.dedup();
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }

    fn internal_error(&self) -> Diagnostic {
        Diagnostic::error(Code::Internal, format!("internal error while translating {}", self.listed()))
            .with_help(Some("this is a bug in shadebake; please report it with the shader"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_the_translator_is_a_diagnostic() {
        let input = Input { text: Some(String::new()), ..Input::file("a.frag".into()) };
        let job = Job { root: PathBuf::new(), inputs: vec![input], options: Options::default() };
        let outcome: Outcome<()> = job.run(|_, _, _| panic!("a bug"));
        let [error] = &outcome.diagnostics[..] else { panic!("{:?}", outcome.diagnostics) };
        assert_eq!((error.code(), error.message()), ("internal", "internal error while translating `a.frag`"));
    }
}
