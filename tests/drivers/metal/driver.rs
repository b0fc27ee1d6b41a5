//! The driver of the job API for MSL. It binds a job's inputs to the slots that the reflection gives.

use std::borrow::Cow;
use std::collections::BTreeMap;

use shadebake_translator::reflection::{ResourceKind, Scalar};
use shadebake_translator::{Program, Shader, Stage, Target};

use super::process::{Resources, Slot};
use super::{Finished, MetalVersion, Run, Source, check_all, run_all};
use crate::inputs::{Attribute, Binding, Content, encode};
use crate::{Driver, Outcome, Plain, Task, bytes};

/// Runs a program's Metal library with the stand-in.
pub struct StandIn;

fn version(shaders: &[Shader]) -> MetalVersion {
    let versions = shaders.iter().filter_map(|shader| shader.reflection().metal_version());
    versions.max().unwrap_or(MetalVersion::V2_0)
}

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

fn bind(binding: &Binding<'_>, run: &mut Run<'_>) {
    let resource = binding.resource;
    let [slot, sampler_slot] =
        [resource.metal_slot(), resource.metal_sampler_slot()].map(|first| Some(first? + binding.element));
    let Resources { buffers, textures, samplers } = &mut run.resources;
    match &binding.content {
        Content::Bytes(bytes) => buffers.extend(slot.map(|slot| (slot, bytes.clone()))),
        Content::Sampler(sampler) => samplers.extend(sampler_slot.map(|slot| (slot, *sampler))),
        &Content::Texture(texture) => {
            textures.extend(slot.map(|slot| (slot, texture.clone())));
            samplers.extend(sampler_slot.map(|slot| (slot, texture.sampler)));
            run.attachments.extend(resource.input_attachment().map(|first| (first + binding.element, texture.clone())));
        }
    }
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

fn plan<'a>(task: &Task<'a>, text: &'a str, bindings: &[Binding<'_>]) -> Result<Run<'a>, String> {
    let shaders = task.program.shaders();
    let mut run = Run::new(Source { version: version(shaders), ..Source::new(text) }, task.job.work.clone());
    bindings.iter().for_each(|binding| bind(binding, &mut run));
    task.attributes()?.iter().for_each(|attribute| add_attribute(attribute, &mut run.attributes));
    for stage in shaders.iter().map(Shader::reflection) {
        run.entry_names.push(stage.metal_entry().ok_or("the reflection has no entry name")?);
        if let Some(slot) = stage.metal_sizes_slot() {
            let buffers = &mut run.resources.buffers;
            let sizes = bytes((0..31).map(|slot| buffers.get(&slot).map_or(0, |buffer| buffer.len() as u32)));
            buffers.insert(slot, sizes);
        }
        for (constant, value) in task.constants(stage) {
            let mut bits = Vec::new();
            encode(constant.scalar(), value, &mut bits);
            bits.resize(8, 0);
            run.constants.insert(constant.id(), u64::read(&bits));
        }
    }
    if let Some(stage) = task.stage(Stage::Compute) {
        let sizes = stage.workgroup_size().unwrap_or([1; 3]).into_iter().zip(stage.workgroup_size_ids());
        for (size, (stated, id)) in run.group_size.iter_mut().zip(sizes) {
            *size = id.and_then(|id| run.constants.get(&id)).map_or(stated, |&bits| bits as u32);
        }
    }
    Ok(run)
}

fn outcome(task: &Task<'_>, bindings: &[Binding<'_>], finished: Finished) -> Outcome {
    let Finished { mut resources, targets, depth } = finished;
    let mut outcome = Outcome { targets, depth, ..Outcome::default() };
    for binding in bindings {
        let Some(slot) = binding.resource.metal_slot().map(|first| first + binding.element) else { continue };
        if matches!(binding.content, Content::Bytes(_)) {
            task.read_back(binding, resources.buffers[&slot].clone(), &mut outcome);
        } else if matches!(binding.resource.kind(), ResourceKind::StorageImage | ResourceKind::StorageTexelBuffer) {
            outcome.images.extend(resources.textures.remove(&slot).map(|image| (binding.name.clone(), image)));
        }
    }
    outcome
}

impl Driver for StandIn {
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>> {
        let texts: Vec<Cow<'_, str>> = tasks.iter().map(text).collect();
        let mut runs = Vec::new();
        let mut planned = Vec::new();
        for (task, text) in tasks.iter().zip(&texts) {
            planned.push(task.bindings(Target::Msl).and_then(|bindings| {
                runs.push(plan(task, text, &bindings)?);
                Ok(bindings)
            }));
        }
        let mut results = run_all(&runs).into_iter();
        let finish = |(task, bindings): (&Task<'_>, Result<Vec<Binding<'_>>, String>)| {
            Ok(outcome(task, &bindings?, results.next().expect("a result for each run")?))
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
