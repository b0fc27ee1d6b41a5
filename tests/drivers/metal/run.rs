//! Runs MSL that is bound by slot, as a Metal host would.

use std::collections::{BTreeMap, HashMap};

use super::Source;
use super::batch::{Goal, Unit, build};
use super::caller::Entry;
use super::dispatch::dispatch;
use super::draw::Pipeline;
use super::outline::Stage;
use super::process::{Caller, Process, Resources, Slot};
use crate::{Texture, Work};

/// A dispatch of the text's only kernel, or a draw with its only vertex and fragment functions.
#[derive(Clone, Debug)]
pub struct Run<'a> {
    /// The text.
    pub source: Source<'a>,
    /// The dispatch or the draw.
    pub work: Work,
    /// The threads in a threadgroup.
    pub group_size: [u32; 3],
    /// The names that the entry points must have, if any are given.
    pub entry_names: Vec<&'a str>,
    /// The buffers, textures and samplers.
    pub resources: Resources,
    /// For each `[[attribute(n)]]`, the bits of four components for each vertex.
    pub attributes: BTreeMap<u32, Vec<Slot>>,
    /// What an input with `[[color(n)]]` reads in place of target `n`.
    pub attachments: BTreeMap<u32, Texture>,
    /// The bits of each function constant that is set.
    pub constants: BTreeMap<u32, u64>,
}

/// What a run leaves behind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finished {
    /// The buffers and textures, with what was written to them.
    pub resources: Resources,
    /// The colour targets. Row 0 is the top.
    pub targets: Vec<Texture>,
    /// The depth target.
    pub depth: Option<Texture>,
}

impl<'a> Run<'a> {
    /// A run with nothing bound, and one thread in a threadgroup.
    pub fn new(source: Source<'a>, work: Work) -> Self {
        Self {
            source,
            work,
            group_size: [1; 3],
            entry_names: Vec::new(),
            resources: Resources::default(),
            attributes: BTreeMap::new(),
            attachments: BTreeMap::new(),
            constants: BTreeMap::new(),
        }
    }

    fn stages(&self) -> &'static [Stage] {
        match self.work {
            Work::Dispatch(_) => &[Stage::Kernel],
            Work::Draw(_) => &[Stage::Vertex, Stage::Fragment],
        }
    }

    fn prepare(&self, number: usize) -> Result<(Unit<'a>, Vec<Entry<'a>>), String> {
        let outline = self.source.outline()?;
        let entries: Vec<_> =
            self.stages().iter().map(|&stage| Entry::new(&outline, stage)).collect::<Result<_, _>>()?;
        let first = &entries[0].code;
        let second = entries.get(1).map_or("", |entry| &entry.code);
        let caller = format!("void __call(bool __second) {{ if (__second) {{ {second} }} else {{ {first} }} }}");
        Ok((Unit::new(number, self.source, &outline, &caller)?, entries))
    }

    fn execute(&self, process: &mut Process, source: usize, entries: &[Entry<'_>]) -> Result<Finished, String> {
        if let Some(name) = self.entry_names.iter().find(|&&name| entries.iter().all(|entry| entry.name != name)) {
            return Err(format!("there is no entry point `{name}`"));
        }
        let mut finished = Finished { resources: self.resources.clone(), ..Finished::default() };
        let mut caller = Caller { process, source, resources: &mut finished.resources, target_samples: 1 };
        match &self.work {
            Work::Dispatch(groups) => dispatch(&mut caller, &entries[0], *groups, self.group_size)?,
            Work::Draw(draw) => {
                caller.target_samples = draw.samples;
                let attributes = &self.attributes;
                let attachments = &self.attachments;
                let pipeline = Pipeline { draw, vertex: &entries[0], fragment: &entries[1], attributes, attachments };
                (finished.targets, finished.depth) = pipeline.run(&mut caller)?;
            }
        }
        Ok(finished)
    }
}

/// Checks and runs each. Equal texts are compiled once, and different ones together, so one call for many is quick.
pub fn run_all(runs: &[Run<'_>]) -> Vec<Result<Finished, String>> {
    let mut units = Vec::new();
    let mut entries = Vec::new();
    let mut known = HashMap::new();
    let mut numbers = Vec::new();
    for run in runs {
        numbers.push(*known.entry((run.source, run.stages().len())).or_insert_with(|| {
            let prepared = run.prepare(entries.len()).map(|(unit, entries)| {
                units.push(unit);
                entries
            });
            entries.push(prepared);
            entries.len() - 1
        }));
    }
    let programs: HashMap<usize, _> = build(&units, Goal::Program).into_iter().collect();

    // A process serves one run after another, until one stops it or needs other function constants.
    let mut running: Option<(_, Process)> = None;
    let mut results = Vec::new();
    for (run, number) in runs.iter().zip(numbers) {
        let mut execute = || {
            let entries = entries[number].as_ref().map_err(String::clone)?;
            let wanted = (programs[&number].as_ref().map_err(String::clone)?.program(), &run.constants);
            running.take_if(|(started, process)| *started != wanted || process.has_ended());
            let (_, process) = match &mut running {
                Some(running) => running,
                none => none.insert((wanted.clone(), Process::start(&wanted.0, wanted.1)?)),
            };
            run.execute(process, number, entries)
        };
        results.push(execute());
    }
    results
}
