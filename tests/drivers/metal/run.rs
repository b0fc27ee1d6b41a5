//! Runs MSL that is bound by slot, as a Metal host would.

use std::collections::{BTreeMap, HashMap};

use super::Source;
use super::batch::{Goal, Unit, build};
use super::caller::Entry;
use super::dispatch::{Grid, Region};
use super::draw::Pipeline;
use super::meshes::Meshes;
use super::outline::Stage;
use super::patches::Patches;
use super::process::{Caller, Process, Resources, Slot};
use crate::{Draw, Texture, Work};

/// Where the primitives of a draw come from.
#[derive(Clone, Debug)]
pub enum Geometry<'a> {
    /// From the vertex function.
    Vertices,
    /// From the tessellator, through the vertex function.
    Patches(Patches<'a>),
    /// From the mesh function.
    Meshes(Meshes),
}

/// A dispatch of the text's only kernel, or a draw with its only function of each other kind.
#[derive(Clone, Debug)]
pub struct Run<'a> {
    /// The text.
    pub source: Source<'a>,
    /// The dispatch or the draw.
    pub work: Work,
    /// What a draw is made of.
    pub geometry: Geometry<'a>,
    /// The threads in a threadgroup of a dispatch.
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
            geometry: Geometry::Vertices,
            group_size: [1; 3],
            entry_names: Vec::new(),
            resources: Resources::default(),
            attributes: BTreeMap::new(),
            attachments: BTreeMap::new(),
            constants: BTreeMap::new(),
        }
    }

    /// The kinds of the entry points in the order in which they run, with the names that tell kernels apart.
    fn stages(&self) -> Vec<(Stage, Option<&'a str>)> {
        let unnamed = |stages: &[Stage]| stages.iter().map(|&stage| (stage, None)).collect::<Vec<_>>();
        match (&self.work, &self.geometry) {
            (Work::Dispatch(_), _) => unnamed(&[Stage::Kernel]),
            (_, Geometry::Vertices) => unnamed(&[Stage::Vertex, Stage::Fragment]),
            (_, Geometry::Meshes(Meshes { object: None, .. })) => unnamed(&[Stage::Mesh, Stage::Fragment]),
            (_, Geometry::Meshes(_)) => unnamed(&[Stage::Object, Stage::Mesh, Stage::Fragment]),
            (_, Geometry::Patches(patches)) => {
                let kernels = patches.kernels.iter().map(|&(name, _)| (Stage::Kernel, Some(name)));
                kernels.chain(unnamed(&[Stage::Vertex, Stage::Fragment])).collect()
            }
        }
    }

    fn prepare(&self, number: usize) -> Result<(Unit<'a>, Vec<Entry<'a>>), String> {
        let outline = self.source.outline()?;
        let mut entries = Vec::new();
        for (stage, name) in self.stages() {
            let is_named = |own: &str| name.is_none_or(|name| name == own);
            let mut found = outline.entry_points().filter(|(its, own)| *its == stage && is_named(own.head.name));
            let (Some((_, function)), None) = (found.next(), found.next()) else {
                return Err(format!("the text must have exactly one {stage:?} function"));
            };
            entries.push(Entry::new(&outline, stage, function, entries.len())?);
        }
        let call = |entry: &Entry<'_>| format!("if (__entry == {}) {{ {} }} ", entry.number, entry.code);
        let caller = format!("void __call(uint __entry) {{ {} }}", entries.iter().map(call).collect::<String>());
        Ok((Unit::new(number, self.source, &outline, &caller)?, entries))
    }

    fn execute(&self, process: &mut Process, source: usize, entries: &[Entry<'_>]) -> Result<Finished, String> {
        if let Some(name) = self.entry_names.iter().find(|&&name| entries.iter().all(|entry| entry.head.name != name)) {
            return Err(format!("there is no entry point `{name}`"));
        }
        let mut finished = Finished { resources: self.resources.clone(), ..Finished::default() };
        let mut caller = Caller { process, source, resources: &mut finished.resources, target_samples: 1 };
        match &self.work {
            Work::Dispatch(groups) => {
                Grid::of_groups(*groups, self.group_size).run(&mut caller, &entries[0], &Region::NONE)?;
            }
            Work::Draw(draw) => (finished.targets, finished.depth) = self.draw(&mut caller, draw, entries)?,
        }
        Ok(finished)
    }

    fn draw(
        &self,
        caller: &mut Caller<'_>,
        draw: &Draw,
        entries: &[Entry<'_>],
    ) -> Result<(Vec<Texture>, Option<Texture>), String> {
        let [earlier @ .., vertex, fragment] = entries else { unreachable!("a draw has two stages or more") };
        caller.target_samples = draw.samples;
        let attributes = &self.attributes;
        let pipeline = Pipeline { draw, vertex, fragment, attributes, attachments: &self.attachments };
        let shaded = match &self.geometry {
            Geometry::Vertices => pipeline.shade_vertices(caller)?,
            Geometry::Meshes(meshes) => meshes.shade(caller, earlier.first(), vertex, draw.vertices)?,
            Geometry::Patches(patches) => {
                let region = Region { origin: [draw.first_vertex, draw.first_instance, 0], attributes };
                for ((_, grid), kernel) in patches.kernels.iter().zip(earlier) {
                    grid.run(caller, kernel, &region)?;
                }
                patches.shade(caller, vertex, draw)?
            }
        };
        pipeline.run(caller, &shaded)
    }
}

/// Checks and runs each. Equal texts are compiled once, and different ones together, so one call for many is quick.
pub fn run_all(runs: &[Run<'_>]) -> Vec<Result<Finished, String>> {
    let mut units = Vec::new();
    let mut entries = Vec::new();
    let mut known = HashMap::new();
    let mut numbers = Vec::new();
    for run in runs {
        numbers.push(*known.entry((run.source, run.stages())).or_insert_with(|| {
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
