//! A job as bytes in the executable, and running it from there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shadebake_translator::{Code, Diagnostic, Diagnostics, Program};

use super::interface::{self, Fact};
use crate::job::{Input, Job};
use crate::options::Options;
use crate::reader::{Reading, is_current};
use crate::record::{self, Record, checksum, record};
use crate::settings::{Kind, SETTINGS};

/// How a program was translated, and what came of it.
pub struct Recipe {
    job: Job,
    facts: Vec<Fact>,
    /// The [`Reloaded::fingerprint`] of the program in the executable.
    pub fingerprint: [u8; 8],
}

/// A recipe as the executable holds it, without the package's path.
struct Kept {
    options: Options,
    inputs: Vec<Input>,
    facts: Vec<Fact>,
    fingerprint: Vec<u8>,
}
record!(Kept { options, inputs, facts, fingerprint });
record!(Input { name, text, entry, own });
record!(Fact { subject, state });

/// One more translation.
pub struct Reloaded {
    /// The program, or why it cannot replace the one in the executable.
    pub result: Result<Program, Diagnostics>,
    root: PathBuf,
    readings: Vec<Reading>,
}

impl Recipe {
    /// The recipe for `program`, which `job` gave. It holds no absolute path of the package.
    pub(crate) fn encode(job: &Job, program: &Program) -> Vec<u8> {
        record::encode(&Kept {
            options: job.options.clone(),
            inputs: job.inputs.clone(),
            facts: interface::facts(program, job.options.translator.chosen_targets()),
            fingerprint: fingerprint(program).into(),
        })
    }

    /// The recipe in `bytes`, for a package at `root`.
    pub fn decode(bytes: &[u8], root: &Path) -> Option<Self> {
        let Kept { mut options, inputs, facts, fingerprint } = record::decode(bytes)?;
        // A resource that `slots` names and the program lacks is one of a folder's other programs, or else a change.
        options.translator = options.translator.with_optional_slots();
        Some(Self { job: Job { root: root.into(), inputs, options }, facts, fingerprint: fingerprint.try_into().ok()? })
    }

    /// Translates the files as they are now.
    pub fn translate(&self) -> Reloaded {
        let outcome = self.job.translate();
        let result = match outcome.value {
            Some(program) => self.refusal(&program).map_or(Ok(program), |error| Err(Diagnostics::from_iter([error]))),
            None => Err(outcome.diagnostics.into_iter().collect()),
        };
        Reloaded { result, root: self.job.root.clone(), readings: outcome.readings }
    }

    fn refusal(&self, program: &Program) -> Option<Diagnostic> {
        let facts = interface::facts(program, self.job.options.translator.chosen_targets());
        let changes = interface::changes(&self.facts, &facts);
        let message = format!("the interface of {} has changed: {}", self.job.listed(), changes.first()?);
        let error = Diagnostic::error(Code::InterfaceChanged, message);
        let error = changes[1..].iter().fold(error, |error, change| error.with_help(Some(format!("also, {change}"))));
        Some(error.with_help(Some("this program was compiled for the old one: undo the edit, or build it again")))
    }
}

impl Reloaded {
    /// Results that differ have different ones.
    pub fn fingerprint(&self) -> [u8; 8] {
        self.result.as_ref().map_or_else(|errors| checksum(format!("{errors:?}").as_bytes()), fingerprint)
    }

    /// Whether every file is still as it was read, and every missing one is still missing.
    pub fn is_current(&self) -> bool {
        is_current(&self.root, &self.readings)
    }

    /// The folders in which a file can change, appear or be replaced. Behind a link, that is the target's folder too.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let named = self.readings.iter().map(|(name, _)| self.root.join(name));
        let files = named.flat_map(|path| path.canonicalize().into_iter().chain([path]));
        files.filter_map(|path| path.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok())).collect()
    }
}

fn fingerprint(program: &Program) -> [u8; 8] {
    checksum(format!("{:?}", program.shaders()).as_bytes())
}

/// Only what a job needs: the folders, and the calls that set the translator's options.
impl Record for Options {
    fn write(&self, file: &mut Vec<u8>) {
        Vec::from_iter(self.include_dirs.iter().map(|folder| folder.to_string_lossy().into_owned())).write(file);
        self.calls.write(file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        let options = Self::default().include_dirs(Vec::<String>::read(file)?);
        let calls: Vec<(String, Vec<String>)> = Vec::read(file)?;
        calls.iter().try_fold(options, |options, (name, words)| call(options, name, words))
    }
}

fn call(options: Options, name: &str, words: &[String]) -> Option<Options> {
    let indices = |names: Vec<&str>| -> Option<Vec<usize>> {
        words.iter().map(|word| names.iter().position(|name| name == word)).collect()
    };
    let pairs = words.as_chunks().0.iter().cloned().map(|[name, value]| (name, value));
    Some(match SETTINGS.iter().find(|setting| setting.name == name)?.kind {
        Kind::Switch(set) => set(options, words.first()?.parse().ok()?),
        Kind::One(names, set) => set(options, indices(names())?.pop()?),
        Kind::Many(names, set) => set(options, indices(names())?),
        Kind::Defines(set) => set(options, pairs.collect()),
        Kind::Slots(set) => {
            set(options, pairs.map(|(name, slot)| Some((name, slot.parse().ok()?))).collect::<Option<_>>()?)
        }
        Kind::Numbers(names, set) => {
            let pair = |(name, number): (String, String)| {
                Some((names().iter().position(|&own| own == name)?, number.parse().ok()?))
            };
            set(options, pairs.map(pair).collect::<Option<_>>()?)
        }
        Kind::Word(set) => set(options, words.first()?.clone()),
        Kind::Words(set) => set(options, words.to_vec()),
        Kind::Folders(_) | Kind::Variants(_) | Kind::Paths(_) => return None,
    })
}
