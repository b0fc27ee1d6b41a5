//! The driver of the job API for MSL. It binds a job's inputs to the slots that the reflection gives.

use std::borrow::Cow;
use std::collections::BTreeMap;

use shadebake_translator::reflection::{ResourceKind, Scalar};
use shadebake_translator::{Program, Target};

use super::host::{Host, version};
use super::process::Slot;
use super::{Finished, Run, Source, check_all, run_all};
use crate::inputs::{Attribute, Binding, Content, encode};
use crate::{Driver, Outcome, Plain, Task};

/// Runs a program's Metal library with the stand-in.
pub struct StandIn;

/// The library, after the macros that set the job's specialization constants.
fn text<'a>(task: &Task<'a>) -> Cow<'a, str> {
    let constants = task.program.shaders().iter().flat_map(|shader| task.constants(shader.reflection()));
    let definitions: BTreeMap<&str, String> = constants
        .filter_map(|(constant, value)| {
            let literal = match constant.scalar() {
                Scalar::Bool => (value != 0.0).to_string(),
                Scalar::F16 | Scalar::F32 => format!("{value:?}"),
                Scalar::U32 => format!("{value}u"),
                _ => value.to_string(),
            };
            Some((constant.msl_macro()?, literal))
        })
        .collect();
    let head: String = definitions.iter().map(|(name, literal)| format!("#define {name} {literal}\n")).collect();
    let library = task.program.msl().unwrap_or("");
    if head.is_empty() { library.into() } else { (head + library).into() }
}

/// Each column and each element of an array is an attribute of its own.
fn add_attribute(attribute: &Attribute<'_>, attributes: &mut BTreeMap<u32, Vec<Slot>>) {
    let input = attribute.input;
    let ty = input.ty();
    let is_float = matches!(ty.scalar(), Some(Scalar::F16 | Scalar::F32));
    let word = |value: f64| if is_float { (value as f32).to_bits() } else { value as i64 as u32 };
    for (vertex, components) in attribute.vertices.iter().enumerate() {
        for (column, index) in components.chunks(ty.rows() as usize).zip(input.location()..) {
            let values =
                attributes.entry(index).or_insert_with(|| vec![[0, 0, 0, word(1.0)]; attribute.vertices.len()]);
            let lanes = values[vertex].iter_mut().skip(input.component() as usize);
            lanes.zip(column).for_each(|(lane, &value)| *lane = word(value));
        }
    }
}

/// A job's bindings, each with the slot of its buffer or its texture.
type Bound<'a> = Vec<(Binding<'a>, Option<u32>)>;

fn plan<'a, 't: 'a>(task: &Task<'t>, text: &'a str) -> Result<(Run<'a>, Bound<'t>), String> {
    let mut host = Host::new(task.program, text, task.job.work.clone());
    let bind = |binding: Binding<'t>| {
        let slot = host.bind(binding.resource, binding.element, &binding.content);
        (binding, slot)
    };
    let bound = task.bindings(Target::Msl)?.into_iter().map(bind).collect();
    task.attributes()?.iter().for_each(|attribute| add_attribute(attribute, &mut host.run.attributes));
    for (constant, value) in task.program.shaders().iter().flat_map(|shader| task.constants(shader.reflection())) {
        let mut bits = Vec::new();
        encode(constant.scalar(), value, &mut bits);
        bits.resize(8, 0);
        host.run.constants.insert(constant.id(), u64::read(&bits));
    }
    Ok((host.finish()?, bound))
}

fn outcome(task: &Task<'_>, bound: &Bound<'_>, finished: Finished) -> Outcome {
    let Finished { mut resources, targets, depth } = finished;
    let mut outcome = Outcome { targets, depth, ..Outcome::default() };
    for (binding, slot) in bound.iter().filter_map(|(binding, slot)| Some((binding, (*slot)?))) {
        if matches!(binding.content, Content::Bytes(_)) {
            task.read_back(binding, resources.buffers[&slot].clone(), &mut outcome);
        } else if matches!(binding.resource.kind(), ResourceKind::StorageImage | ResourceKind::StorageTexelBuffer) {
            outcome.images.extend(resources.textures.remove(&slot).map(|image| (binding.name.clone(), image)));
        }
    }
    outcome
}

impl StandIn {
    /// The run that the driver would make of a task without macros, for a test to change.
    pub fn plan<'a>(task: &Task<'a>) -> Result<Run<'a>, String> {
        plan(task, task.program.msl().unwrap_or("")).map(|(run, _)| run)
    }
}

impl Driver for StandIn {
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>> {
        let texts: Vec<Cow<'_, str>> = tasks.iter().map(text).collect();
        let mut runs = Vec::new();
        let mut planned = Vec::new();
        for (task, text) in tasks.iter().zip(&texts) {
            planned.push(plan(task, text).map(|(run, bound)| {
                runs.push(run);
                bound
            }));
        }
        let mut results = run_all(&runs).into_iter();
        let finish = |(task, bound): (&Task<'_>, Result<Bound<'_>, String>)| {
            Ok(outcome(task, &bound?, results.next().expect("a result for each run")?))
        };
        tasks.iter().zip(planned).map(finish).collect()
    }

    /// Checks each stage's own text at its own version, and the library of a program that has several.
    fn validate_all(&self, programs: &[&Program]) -> Vec<Result<(), String>> {
        let mut all = Vec::new();
        for program in programs {
            let shaders = program.shaders();
            let own = shaders.chunks(1).map(|alone| (alone[0].msl(), alone));
            let texts = own.chain((shaders.len() > 1).then(|| (program.msl(), shaders)));
            all.extend(
                texts.map(|(text, shaders)| Source { version: version(shaders), ..Source::new(text.unwrap_or("")) }),
            );
        }
        let mut results = check_all(&all).into_iter();
        let first_mistake = |count: usize| {
            let own: Vec<_> = results.by_ref().take(count + usize::from(count > 1)).collect();
            own.into_iter().collect()
        };
        programs.iter().map(|program| program.shaders().len()).map(first_mistake).collect()
    }
}
