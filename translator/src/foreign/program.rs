//! Links stages by their reflections, under Vulkan's rules: varyings match by location, and resources by binding.

use shadebake_types::reflection::raw::{CombinedSampler, List, ProgramReflectionFields, Resource, Varying};
use shadebake_types::{Stage, Target};

use crate::base::diagnostic::{Code, Diagnostics, Report};
use crate::base::source::Span;
use crate::output::{Program, Shader};

/// Each stage comes with the place of its entry point, if that is in a text.
pub fn link(stages: Vec<(Shader, Span)>, msl: Option<String>, report: &mut Report) -> Option<Program> {
    let mut order: Vec<&(Shader, Span)> = stages.iter().collect();
    order.sort_by_key(|(shader, _)| shader.stage());
    // With two of one stage, the program is a library, and nothing says which feeds which.
    let raster: Vec<_> = order.iter().filter(|(shader, _)| shader.stage() <= Stage::Fragment).collect();
    if raster.windows(2).all(|pair| pair[0].0.stage() != pair[1].0.stage()) {
        raster.windows(2).for_each(|pair| check_varyings(pair[0], pair[1], report));
    }
    let (mut resources, mut combined) = (Vec::new(), Vec::<CombinedSampler>::new());
    for (shader, span) in order {
        shader.reflection.resources().iter().for_each(|resource| merge(&mut resources, resource, *span, report));
        for sampler in shader.reflection.combined_samplers() {
            combined.extend((!combined.contains(sampler)).then(|| sampler.clone()));
        }
    }
    let reflection = ProgramReflectionFields {
        resources: List::Owned(resources),
        uniforms: List::EMPTY,
        combined_samplers: List::Owned(combined),
        supplied: List::EMPTY,
        instanced_views_in: List::EMPTY,
    };
    let shaders = stages.into_iter().map(|(shader, _)| shader).collect();
    (report.errors == 0).then(|| Program {
        shaders,
        libraries: Vec::from_iter(msl.map(|text| (Target::Msl, text))),
        reflection: reflection.finish(),
        warnings: Diagnostics::default(),
    })
}

fn check_varyings((producer, written): &(Shader, Span), (consumer, read): &(Shader, Span), report: &mut Report) {
    let covers = |output: &&Varying, input: &Varying| {
        input.location().checked_sub(output.location()).is_some_and(|at| at < output.location_count())
    };
    for input in consumer.reflection.inputs().iter().filter(|input| input.is_used()) {
        let outputs = Vec::from_iter(producer.reflection.outputs().iter().filter(|output| covers(output, input)));
        let (name, location, stage) = (input.name(), input.location(), producer.stage());
        let fault = match outputs.iter().find(|output| output.component() == input.component()) {
            None if outputs.is_empty() => "writes nothing there".to_owned(),
            Some(output)
                if input.ty().scalar().is_some()
                    && output.ty().scalar().is_some()
                    && (output.ty().scalar() != input.ty().scalar() || output.ty().rows() < input.ty().rows()) =>
            {
                format!("writes a `{}` there", output.ty().name())
            }
            _ => continue,
        };
        let ty = input.ty().name();
        let message = format!("`{name}` reads a `{ty}` at location {location}, but the {stage} stage {fault}");
        report.error(Code::StageMismatch, *read, message).label(*written, format!("the {stage} stage is here"));
    }
}

fn merge(all: &mut Vec<Resource>, resource: &Resource, span: Span, report: &mut Report) {
    let place = |own: &Resource| (own.set(), own.binding(), own.kind());
    let Some(known) = all.iter_mut().find(|known| (place(known), known.name()) == (place(resource), resource.name()))
    else {
        return all.push(resource.clone());
    };
    let mut stages = [known.stages(), resource.stages()].concat();
    stages.sort_unstable();
    stages.dedup();
    if known.is_used() && resource.is_used() && known.ty().image() != resource.ty().image() {
        let (name, types) = (known.name(), [known.ty().name(), resource.ty().name()]);
        let message = format!("`{name}` is a `{}` in one stage and a `{}` in another", types[0], types[1]);
        report.error(Code::StageMismatch, span, message);
    }
    if resource.ty().size() > known.ty().size() {
        *known = resource.clone();
    }
    known.__fields().stages = List::Owned(stages);
}
