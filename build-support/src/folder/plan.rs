//! Finds a folder's shaders and forms its programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadebake_translator::__private::{Outline, stage_in_name};
use shadebake_translator::{Code, Diagnostic, Language, Stage};

use super::outputs::Outputs;
use super::{Folder, pattern};
use crate::job::{Input, Job};
use crate::options::Options;
use crate::unit::{Origin, Unit};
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
            units: planner.plan.units.into_iter().flat_map(Unit::by_entry).map(Unit::among_others).collect(),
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
        let mut parts = Vec::new();
        let mut shaders =
            Vec::from_iter(files.iter().map(String::as_str).filter(|file| self.is_shader(file, &mut parts)));
        shaders.retain(|file| paths::named_stage(file).is_some() || !parts.contains(&self.name(file)));
        let of_programs = self.plan.units.iter().flat_map(|unit| &unit.outputs).map(String::as_str);
        let outputs = Outputs::new(self.root.join(&folder.path), self.out_dir, of_programs.chain(shaders.clone()));
        for file in shaders.into_iter().filter(|file| !outputs.contains(file)) {
            stems.entry(self.stem_in_name(file).unwrap_or(paths::stem(file))).or_default().push(file);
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
        self.plan.units.extend(Unit::new(job, name, outputs, Origin::Folder).variants());
        files
    }

    /// `stem` ends in `/` where the files' names are only their stages, and then names the folder that they lie in.
    fn stem(&mut self, stem: &str, files: &[&str], named: &[String]) {
        let mut rasterising: Vec<(Stage, &str)> = Vec::new();
        let mut rays: Vec<(Stage, &str)> = Vec::new();
        let mut lone = Vec::new();
        for &file in files {
            let may_link = self.folder.link_by_stem && files.len() > 1;
            let stage = may_link.then(|| self.stage(file)).flatten();
            let linked = match stage {
                Some(stage) if stage.is_graphics() => Some(&mut rasterising),
                Some(stage) if stage.is_ray_tracing() && self.stem_in_name(file).is_some() => Some(&mut rays),
                _ => None,
            };
            match stage.zip(linked).filter(|(stage, linked)| linked.iter().all(|(known, _)| known != stage)) {
                Some((stage, linked)) => linked.push((stage, file)),
                None => lone.push(vec![file]),
            }
        }
        let in_order = |mut linked: Vec<(Stage, _)>| {
            linked.sort();
            Vec::from_iter(linked.into_iter().map(|(_, file)| file))
        };
        let mut groups = Vec::from_iter([rasterising, rays].map(in_order).into_iter().chain(lone));
        groups.retain(|group| !group.iter().all(|file| named.iter().any(|name| name == file)));
        let name = stem.trim_end_matches('/');
        for group in &groups {
            let is_free = !self.plan.units.iter().any(|unit| unit.name == name && unit.owns_module);
            let owns_module = is_free && (group.len() > 1 || groups.len() == 1);
            let origin = if group.len() > 1 { Origin::Stem } else { Origin::Folder };
            let outputs = group.iter().map(|file| (*file).to_owned()).collect();
            let unit = Unit { owns_module, ..Unit::new(self.job(group), name.into(), outputs, origin) };
            self.plan.units.extend(unit.variants());
        }
    }

    /// What stands before the stage in a name that only `stage_in_name` gives one.
    fn stem_in_name<'f>(&self, file: &'f str) -> Option<&'f str> {
        let (_, stem) = stage_in_name(file).filter(|_| paths::named_stage(file).is_none())?;
        self.options(&[file]).translator.has_stage_in_name().then_some(stem)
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

    /// It adds to `parts` the files that are parts of this one.
    fn is_shader(&self, file: &str, parts: &mut Vec<String>) -> bool {
        let stage = |options: &Options| options.translator.chosen_stage();
        let text =
            || disk::read(&self.root.join(self.name(file))).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if paths::named_stage(file).is_some() {
            true
        } else if Language::of(file) == Language::Spirv {
            // Many folders hold old outputs of another compiler.
            cfg!(feature = "spirv-in")
        } else if paths::is_glsl(file) || Language::of(file) == Language::Wgsl {
            let outline = self.outline(file);
            parts.extend(outline.parts);
            // A file that cannot be read is reported when it is translated.
            outline.is_shader || text().map_or(true, |text| has_entry(&text))
        } else {
            // The Slang language has that ending too, and so have some of libretro's includes.
            (paths::has_ending(file, "slang") && self.outline(file).is_shader)
                || (self.stem_in_name(file).is_some() && text().is_ok_and(|text| has_entry(&text)))
                || stage(&self.options(&[file])) != stage(&self.folder.options)
        }
    }

    fn outline(&self, file: &str) -> Outline {
        let job = self.job(&[file]);
        job.outline(&job.inputs[0])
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
