//! A job with the names of what it gives: its module and its files.

use shadebake_translator::__private::{Feature, Output, Row};
use shadebake_translator::{Code, Diagnostic, Program, Target};

use crate::job::{Input, Job, Outcome};
use crate::paths;

/// One variant of one program, or of one lone shader.
#[derive(Clone, Debug)]
pub struct Unit {
    /// What to translate, with the variant's defines.
    pub job: Job,
    /// The variant's name.
    pub variant: Option<String>,
    /// The program's name, with `/` between modules. It is empty for the module of a `shader!`.
    pub(crate) name: String,
    /// For each input, how the names of its output files start.
    pub(crate) outputs: Vec<String>,
    /// Whether the module stands for this program, and so holds its library and its reflection.
    pub(crate) owns_module: bool,
    /// Whether only their stem made the inputs a program.
    pub(crate) by_stem: bool,
}

impl Unit {
    /// The units of a job that stands alone: one for each variant.
    pub fn all_of(job: Job) -> Vec<Self> {
        let outputs = job.inputs.iter().map(|input| paths::file_name(&input.name).to_owned()).collect();
        Self { job, variant: None, name: String::new(), outputs, owns_module: true, by_stem: false }.variants()
    }

    pub(crate) fn variants(self) -> Vec<Self> {
        if self.job.options.variants.is_empty() {
            return vec![self];
        }
        let variant = |(name, defines): &(String, Vec<(String, String)>)| {
            let mut unit = Self { variant: Some(name.clone()), ..self.clone() }.among_others();
            unit.job.options = unit.job.options.defines(defines.clone());
            for input in &mut unit.job.inputs {
                input.own = input.own.take().map(|own| own.defines(defines.clone()));
            }
            unit
        };
        self.job.options.variants.iter().map(variant).collect()
    }

    /// Makes each file that has several entry points or sections an input for each of them.
    pub fn by_entry(self) -> Self {
        let mut inputs = Vec::new();
        let mut outputs = Vec::new();
        for (input, output) in self.job.inputs.iter().zip(&self.outputs) {
            let mut entries = self.job.entry_points(input);
            entries.extend(self.job.outline(input).sections.into_iter().map(|(name, _)| name));
            if entries.len() < 2 {
                inputs.push(input.clone());
                outputs.push(output.clone());
                continue;
            }
            for entry in entries {
                // The name of an entry point in SPIR-V is any text.
                outputs.push(format!("{output}.{}", entry.replace(|own: char| !own.is_alphanumeric(), "_")));
                inputs.push(Input { entry: Some(entry), ..input.clone() });
            }
        }
        Self { job: Job { inputs, ..self.job }, outputs, ..self }
    }

    /// Whether it comes from a folder, and not from files that were named one by one.
    pub fn is_in_folder(&self) -> bool {
        !self.name.is_empty()
    }

    /// The subfolders of the output folder that its files go to.
    pub fn output_folders(&self) -> impl Iterator<Item = &str> {
        self.outputs.iter().filter_map(|output| Some(output.rsplit_once('/')?.0))
    }

    /// Lets `slots` name resources that only other units have. `unknown_slots` then finds the typos.
    pub fn among_others(mut self) -> Self {
        self.job.options.translator = self.job.options.translator.with_optional_slots();
        self
    }

    /// The names in `slots` that `program`, which this unit gave, has.
    pub fn slots_found(&self, program: &Program) -> Vec<String> {
        let has = |name: &String| {
            let mut stages = program.shaders().iter().map(|shader| shader.reflection());
            stages.any(|stage| stage.resource(name).is_some() || stage.uniform(name).is_some())
        };
        self.job.options.translator.chosen_slots().iter().map(|(name, _)| name.clone()).filter(has).collect()
    }

    /// Translates to the targets.
    pub fn translate(&self) -> Outcome<Program> {
        self.explained(self.job.translate())
    }

    /// Runs only the front end and linking.
    pub fn check(&self) -> Outcome<()> {
        self.explained(self.job.check())
    }

    /// Adds the help that the translator cannot know.
    fn explained<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        let explain = |diagnostic: Diagnostic| {
            let stem = (self.by_stem && self.is_about_linking(&diagnostic)).then(|| {
                let files = self.job.listed();
                format!(
                    "{files} are linked because they share a stem\n\
                     if they are not one program, name theirs with `program`, or turn `link_by_stem` off"
                )
            });
            let variant = self.variant.as_ref().map(|name| format!("this is in the variant `{name}`"));
            diagnostic.with_help(stem).with_help(variant)
        };
        Outcome { diagnostics: outcome.diagnostics.into_iter().map(explain).collect(), ..outcome }
    }

    fn is_about_linking(&self, diagnostic: &Diagnostic) -> bool {
        let places = || diagnostic.place().into_iter().chain(diagnostic.labels());
        let stages = self.job.inputs.iter().filter(|input| places().any(|place| place.source().name() == input.name));
        stages.count() > 1 || [Code::StageMismatch, Code::InvalidProgram].map(Code::name).contains(&diagnostic.code())
    }

    /// The files for `program`, which this unit gave, by their paths in the output folder.
    pub fn files(&self, program: &Program) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        for (shader, output) in program.shaders().iter().zip(&self.outputs) {
            for row in self.job.options.translator.rows() {
                let bytes = shader.output(row.target).map(|output| match output {
                    Output::Words(words) => little_endian(words),
                    Output::Text(text) => text.clone().into_bytes(),
                });
                files.extend(bytes.map(|bytes| (self.file(output, &row), bytes)));
            }
        }
        files.extend(self.libraries().filter_map(|(target, file)| Some((file, program.library(target)?.into()))));
        files
    }

    /// The files that each hold a whole program of several stages.
    pub(crate) fn libraries(&self) -> impl Iterator<Item = (Target, String)> {
        let name = match &self.job.inputs[..] {
            [first, _, ..] if self.name.is_empty() => Some(paths::stem(paths::file_name(&first.name))),
            [_, _, ..] => Some(self.name.as_str()),
            _ => None,
        };
        let rows = self.job.options.translator.rows().filter(|row| row.has(Feature::Library));
        rows.filter_map(move |row| Some((row.target, self.file(name?, &row))))
    }

    pub(crate) fn file(&self, start: &str, row: &Row) -> String {
        // A variant's name is no path.
        let variant =
            self.variant.as_ref().map_or(String::new(), |name| format!(".{}", name.replace(['/', '\\'], "_")));
        format!("{start}{variant}{}", row.file_suffix())
    }
}

pub fn little_endian(words: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(words.len() * 4);
    let mut index = 0;
    while index < words.len() {
        bytes.extend_from_slice(&words[index].to_le_bytes());
        index += 1;
    }
    bytes
}
