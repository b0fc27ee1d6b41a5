//! The tree of modules that holds the items.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use shadebake_translator::{Code, Diagnostic, Stage};

use super::items::{Items, Named};
use super::names::{module_name, quoted};
use crate::paths;
use crate::unit::Unit;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    /// A folder, a program or a variant, which several units may share.
    #[default]
    Group,
    Stage,
}

/// A module and all that is in it.
#[derive(Default)]
pub struct Modules<'a> {
    /// The name before it was made a Rust name. Two spellings of one Rust name clash.
    spelled: String,
    /// The first file that was put in it.
    origin: &'a str,
    kind: Kind,
    doc: String,
    items: &'a str,
    named: Vec<&'a Named>,
    children: BTreeMap<String, Modules<'a>>,
}

impl<'a> Modules<'a> {
    /// Puts a unit's items in their modules, or says which two files want one module.
    pub fn add(&mut self, unit: &'a Unit, items: &'a Items) -> Result<(), Box<Diagnostic>> {
        let inputs = &unit.job.inputs;
        let origin = inputs.first().map_or("", |input| &input.name);
        let mut module = self;
        let mut path = Vec::new();
        for part in unit
            .name
            .split('/')
            .filter(|part| !part.is_empty())
            .chain(unit.program.as_deref())
            .chain(unit.variant.as_deref())
        {
            module = module.child(part, origin, Kind::Group, &mut path)?;
        }
        if unit.owns_module {
            if !module.items.is_empty() {
                return Err(clash(module.origin, origin, &path));
            }
            let mut files: Vec<String> = inputs.iter().map(|input| quoted(paths::file_name(&input.name))).collect();
            files.dedup();
            module.doc = format!("Translated from {}.", files.join(", "));
            module.items = &items.program;
            module.named = items.named.iter().filter(|named| named.stage.is_none()).collect();
        }
        for (index, name) in stage_names(unit, items) {
            let file = &inputs[index].name;
            let stage = module.child(&name, file, Kind::Stage, &mut path.clone())?;
            stage.doc = format!("The stage in {}.", quoted(paths::file_name(file)));
            stage.items = &items.stages[index].1;
            let is_here = |named: &&Named| named.stage.map_or(!unit.owns_module, |own| own == index);
            stage.named = items.named.iter().filter(is_here).collect();
        }
        Ok(())
    }

    fn child(
        &mut self,
        spelled: &str,
        origin: &'a str,
        kind: Kind,
        path: &mut Vec<String>,
    ) -> Result<&mut Self, Box<Diagnostic>> {
        let name = module_name(spelled);
        path.push(name.clone());
        if let Some(known) = self.children.get(&name)
            && (known.kind == Kind::Stage || kind == Kind::Stage || known.spelled != spelled)
        {
            let is_one_file = known.origin == origin && kind == Kind::Group;
            return Err(if is_one_file {
                clash(&known.spelled, spelled, path)
            } else {
                clash(known.origin, origin, path)
            });
        }
        let doc = format!("The shaders of {}.", quoted(spelled));
        Ok(self.children.entry(name).or_insert(Self { spelled: spelled.into(), origin, kind, doc, ..Self::default() }))
    }

    /// This module's doc comment.
    pub fn doc(&self) -> &str {
        if self.doc.is_empty() { "A submodule for each program or variant." } else { &self.doc }
    }

    /// The code inside this module, where the `shadebake` crate is bound to the name `shadebake`.
    pub fn code(&self, shadebake: &str) -> String {
        let mut code = String::new();
        // Files such as `vert.glsl` make a folder's own module a program.
        if shadebake != "__shadebake" && !self.items.is_empty() {
            _ = writeln!(code, "use {shadebake} as __shadebake;");
        }
        self.write(shadebake, "", &mut HashMap::new(), &mut code);
        code
    }

    /// `path` leads here from the root, as in `post::bloom::`. `defined` has the path of each type so far, by its key.
    fn write(&self, shadebake: &str, path: &str, defined: &mut HashMap<&'a str, String>, code: &mut String) {
        code.push_str(self.items);
        // The module of a shader wins over a module of constants.
        for Named { name, key, code: definition, .. } in &self.named {
            if let Some(first) = defined.get(key.as_str()) {
                let root = "super::".repeat(path.matches("::").count());
                _ = writeln!(code, "pub use {root}{first} as {name};");
            } else if !self.children.contains_key(name) {
                code.push_str(definition);
                defined.extend((!key.is_empty()).then(|| (key.as_str(), format!("{path}{name}"))));
            }
        }
        for (name, child) in &self.children {
            _ = writeln!(code, "#[doc = {:?}]\npub mod {name} {{\nuse super::{shadebake} as __shadebake;", child.doc);
            child.write("__shadebake", &format!("{path}{name}::"), defined, code);
            code.push_str("}\n");
        }
    }
}

/// Each input's index with the name of its module: its stage, or its entry point or stem where a stage is repeated.
fn stage_names(unit: &Unit, items: &Items) -> Vec<(usize, String)> {
    let stages: Vec<Option<Stage>> = items.stages.iter().map(|(stage, _)| *stage).collect();
    let inputs = unit.job.inputs.iter();
    let stems = Vec::from_iter(
        inputs.map(|input| input.entry.as_deref().unwrap_or(paths::stem(paths::file_name(&input.name)))),
    );
    let by_stem = stages.iter().enumerate().any(|(index, stage)| stage.is_some() && stages[..index].contains(stage));
    let mut names = Vec::new();
    for (index, (stage, stem)) in stages.iter().zip(&stems).enumerate() {
        let shared = stems.iter().filter(|other| *other == stem).count() > 1;
        match stage {
            Some(stage) if by_stem && shared => names.push((index, format!("{stem}_{stage}"))),
            _ if by_stem => names.push((index, (*stem).to_owned())),
            Some(stage) => names.push((index, stage.name().to_owned())),
            // A shader that failed before its stage was known stands in for every stage that Rust code may name.
            None if unit.owns_module && !stages[..index].contains(&None) => {
                let free = Stage::ALL.iter().filter(|stage| !stages.contains(&Some(**stage)));
                names.extend(free.map(|stage| (index, stage.name().to_owned())));
            }
            None => {}
        }
    }
    names
}

fn clash(first: &str, second: &str, path: &[String]) -> Box<Diagnostic> {
    let path = path.join("::");
    let message = if first == second {
        format!("`{first}` gives the module `{path}` twice")
    } else {
        format!("`{first}` and `{second}` both give the module `{path}`")
    };
    Box::new(Diagnostic::error(Code::NameClash, message).with_help(Some("rename one of the two")))
}
