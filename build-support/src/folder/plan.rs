//! Finds a folder's shaders and forms its programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadebake_translator::{Code, Diagnostic, Language, Stage};

use super::outputs::Outputs;
use super::{Folder, pattern};
use crate::job::{Input, Job};
use crate::options::Options;
use crate::unit::Unit;
use crate::{disk, paths, reader};

/// What there is to translate in a folder.
#[derive(Default)]
pub struct Plan {
    /// The named programs, and then the stems in order.
    pub units: Vec<Unit>,
    /// What is wrong with the folder, or with what was said about it.
    pub errors: Vec<Diagnostic>,
}

impl Plan {
    /// The plan for `folder`, whose path starts at `root`. `out_dir` is where its outputs go, if that is known.
    pub fn new(folder: &Folder, root: &Path, out_dir: Option<&Path>) -> Self {
        let mut planner = Planner { folder, root, out_dir, plan: Self::default() };
        let excluded = |path: &str| folder.excluded.iter().any(|excluded| pattern::matches(excluded, path));
        match disk::walk_without(&root.join(&folder.path), &excluded) {
            Ok(files) => planner.plan(&files),
            Err(error) => planner.error(Code::File, reader::unreadable(&planner.name(""), &error), None),
        }
        Self {
            units: planner.plan.units.into_iter().map(Unit::by_entry).map(Unit::among_others).collect(),
            ..planner.plan
        }
    }
}

/// Here a file is given by its path from the folder.
struct Planner<'a> {
    folder: &'a Folder,
    root: &'a Path,
    out_dir: Option<&'a Path>,
    plan: Plan,
}

impl Planner<'_> {
    fn plan(&mut self, files: &[String]) {
        let folder = self.folder;
        let mut named = Vec::new();
        for (name, files) in &folder.programs {
            named.extend(self.program(name, files));
        }
        let mut stems: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let shaders: Vec<&str> = files.iter().map(String::as_str).filter(|file| self.is_shader(file)).collect();
        let of_programs = self.plan.units.iter().flat_map(|unit| &unit.outputs).map(String::as_str);
        let outputs = Outputs::new(self.root.join(&folder.path), self.out_dir, of_programs.chain(shaders.clone()));
        for file in shaders.into_iter().filter(|file| !outputs.contains(file)) {
            stems.entry(paths::stem(file)).or_default().push(file);
        }
        // WGSL or SPIR-V beside a source of its stem is taken to be that source's output.
        for files in stems.values_mut() {
            let is_present = |language: &Language| files.iter().any(|file| Language::of(file) == *language);
            let source = [Language::Glsl, Language::Wgsl, Language::Spirv].into_iter().find(is_present);
            files.retain(|file| Some(Language::of(file)) == source);
        }
        for (stem, files) in &stems {
            self.stem(stem, files, &named);
        }
        for rule in &folder.rules {
            let mut shaders = stems.values().flatten().copied().chain(named.iter().map(String::as_str));
            if !shaders.any(|file| pattern::matches(&rule.pattern, file)) {
                let message = format!("the pattern `{}` matches no shader in `{}`", rule.pattern, self.name(""));
                self.error(Code::InvalidOption, message, Some("a pattern starts at the folder, not at the package"));
            }
        }
        if stems.is_empty() && folder.programs.is_empty() {
            let help = "a shader's name ends in a stage, as `a.vert` does, or it is a `.glsl` file with a `main`";
            self.error(Code::File, format!("there are no shaders in `{}`", self.name("")), Some(help));
        }
    }

    /// Plans a named program, and gives its files.
    fn program(&mut self, name: &str, files: &[PathBuf]) -> Vec<String> {
        let parts: Vec<&str> = name.split(['/', '\\', ':']).filter(|part| !part.is_empty()).collect();
        if parts.is_empty() || parts.iter().any(|part| part.starts_with('.')) {
            self.error(Code::InvalidOption, format!("`{name}` cannot be the name of a program"), None);
            return Vec::new();
        }
        if files.is_empty() {
            self.error(Code::InvalidOption, format!("the program `{name}` has no files"), None);
            return Vec::new();
        }
        let folder = paths::normalize(self.root, &self.folder.path);
        let files: Vec<String> = files.iter().map(|file| paths::name_of(&folder, file)).collect();
        let name = parts.join("/");
        let outputs = files.iter().map(|file| format!("{name}.{}", paths::file_name(file))).collect();
        let job = self.job(&files.iter().map(String::as_str).collect::<Vec<_>>());
        self.plan
            .units
            .extend(Unit { job, variant: None, name, outputs, owns_module: true, by_stem: false }.variants());
        files
    }

    fn stem(&mut self, stem: &str, files: &[&str], named: &[String]) {
        let mut linked: Vec<(Stage, &str)> = Vec::new();
        let mut groups: Vec<Vec<&str>> = Vec::new();
        for &file in files {
            let may_link = self.folder.link_by_stem && files.len() > 1;
            match may_link.then(|| self.stage(file)).flatten() {
                Some(stage) if stage.is_graphics() && linked.iter().all(|(known, _)| *known != stage) => {
                    linked.push((stage, file));
                }
                _ => groups.push(vec![file]),
            }
        }
        linked.sort();
        if !linked.is_empty() {
            groups.insert(0, linked.into_iter().map(|(_, file)| file).collect());
        }
        groups.retain(|group| !group.iter().all(|file| named.iter().any(|name| name == file)));
        let is_free = !self.plan.units.iter().any(|unit| unit.name == stem);
        for group in &groups {
            let by_stem = group.len() > 1;
            let owns_module = is_free && (by_stem || groups.len() == 1);
            let outputs = group.iter().map(|file| (*file).to_owned()).collect();
            let unit = Unit { job: self.job(group), variant: None, name: stem.into(), outputs, owns_module, by_stem };
            self.plan.units.extend(unit.variants());
        }
    }

    fn job(&self, files: &[&str]) -> Job {
        let input = |file: &&str| {
            let own = (files.len() > 1 && !self.folder.rules.is_empty()).then(|| self.options(&[file]));
            Input { own, ..Input::file(self.name(file)) }
        };
        Job { root: self.root.into(), inputs: files.iter().map(input).collect(), options: self.options(files) }
    }

    /// The folder's options, changed by each rule that matches one of `files`.
    fn options(&self, files: &[&str]) -> Options {
        let rules = self.folder.rules.iter();
        let matching = rules.filter(|rule| files.iter().any(|file| pattern::matches(&rule.pattern, file)));
        matching.fold(self.folder.options.clone(), |options, rule| (rule.change)(options))
    }

    /// A file whose name does not state its stage has to be read for it.
    fn stage(&self, file: &str) -> Option<Stage> {
        let mut job = self.job(&[file]);
        job.stated_stage(&job.inputs[0]).or_else(|| {
            job.options = job.options.clone().targets([]).deny_warnings(false);
            Some(Unit::all_of(job).first()?.translate().value?.shaders().first()?.stage())
        })
    }

    fn is_shader(&self, file: &str) -> bool {
        let stage = |options: &Options| options.translator.chosen_stage();
        let has_entry = |bytes: Vec<u8>| has_entry(&String::from_utf8_lossy(&bytes));
        if paths::named_stage(file).is_some() {
            true
        } else if Language::of(file) == Language::Spirv {
            // Many folders hold old outputs of another compiler.
            cfg!(feature = "spirv-in")
        } else if paths::is_glsl(file) || Language::of(file) == Language::Wgsl {
            // A file that cannot be read is reported when it is translated.
            disk::read(&self.root.join(self.name(file))).map_or(true, has_entry) || self.has_sections(file)
        } else if paths::has_ending(file, "slang") && self.has_sections(file) {
            // The Slang language has this ending too, and so have some of libretro's includes.
            true
        } else {
            stage(&self.options(&[file])) != stage(&self.folder.options)
        }
    }

    fn has_sections(&self, file: &str) -> bool {
        let job = self.job(&[file]);
        job.outline(&job.inputs[0]).is_program
    }

    fn name(&self, file: &str) -> String {
        Some(paths::name_of(self.root, &self.folder.path.join(file)))
            .filter(|name| !name.is_empty())
            .unwrap_or(".".into())
    }

    fn error(&mut self, code: Code, message: String, help: Option<&str>) {
        self.plan.errors.push(Diagnostic::error(code, message).with_help(help));
    }
}

/// Whether `main`, `#pragma shader_stage` or a stage's attribute in WGSL stands outside the comments of `text`.
fn has_entry(text: &str) -> bool {
    if !text.contains("main") && !text.contains("shader_stage") && !text.contains('@') {
        // UTF-16 hides both, and the translator says what to do about it.
        return text.contains("m\0a\0i\0n");
    }
    let mut rest = text;
    let mut last = "";
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(rest.len());
        let length = if rest.starts_with("//") {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if word == 0 {
            last = if first == '@' { "@" } else { last };
            first.len_utf8()
        } else if matches!(
            (last, &rest[..word]),
            ("void", "main") | ("pragma", "shader_stage") | ("@", "vertex" | "fragment" | "compute")
        ) {
            return true;
        } else {
            last = &rest[..word];
            word
        };
        rest = &rest[length..];
    }
    false
}
