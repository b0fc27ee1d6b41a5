//! The reflection of one entry point.

use naga::{AddressSpace, Binding, Block, BuiltIn, Expression, Function, Handle, Module, SampleLevel, Sampling};
use naga::{Statement, TypeInner};
use shadebake_types::Stage;
use shadebake_types::reflection::raw::{Interpolation, List, ReflectionFields, SharedVariableFields, VaryingFields};

use super::file::{File, stage_of};
use super::slots::Numbers;
use super::types;
use crate::base::bounds;
use crate::base::diagnostic::{Code, Report};
use crate::foreign::records;
use crate::reflect;

pub fn describe(file: &File, chosen: usize, numbers: &Numbers, report: &mut Report) -> Option<ReflectionFields> {
    let (module, entry, info) = (&file.module, &file.module.entry_points[chosen], file.info.get_entry_point(chosen));
    let (stage, mut resources, mut shared) = (stage_of(entry.stage), Vec::new(), Vec::new());
    for (handle, global) in module.global_variables.iter() {
        let is_used = !info[handle].is_empty();
        if global.space == AddressSpace::WorkGroup {
            let (name, ty) = (global.name.as_deref().unwrap_or_default().into(), types::ty(module, global.ty, false));
            shared.push(SharedVariableFields { name, ty: ty.finish(), is_used }.finish());
        }
        resources
            .extend(types::resource(module, global, is_used.then_some(stage)).map(|own| numbers.number(own).finish()));
    }
    let mut fields =
        ReflectionFields { resources: List::Owned(resources), ..records::stage(stage, &entry.name, shared) };
    for argument in &entry.function.arguments {
        add_varying(module, argument.name.as_deref(), argument.ty, argument.binding.as_ref(), true, &mut fields);
    }
    if let Some(result) = &entry.function.result {
        add_varying(module, None, result.ty, result.binding.as_ref(), false, &mut fields);
    }
    if fields.inputs.as_slice().iter().chain(fields.outputs.as_slice()).any(|own| own.location() >= bounds::LOCATIONS) {
        report.error(Code::Limit, file.entry_span(chosen), format!("a location must be below {}", bounds::LOCATIONS));
        return None;
    }
    for (_, constant) in module.overrides.iter() {
        if let (Some(name), Some(id), Some(scalar)) =
            (&constant.name, constant.id, module.types[constant.ty].inner.scalar())
        {
            let scalar = types::scalar(scalar);
            let default =
                constant.init.and_then(|init| types::value(module, init)).unwrap_or(reflect::number(scalar, 0));
            let constant = records::constant(name, id.into(), reflect::scalar(scalar), default);
            fields.specialization_constants.to_mut().push(constant.finish());
        }
    }
    if stage == Stage::Compute {
        let overrides = entry.workgroup_size_overrides.unwrap_or_default();
        let length = |axis: usize| overrides[axis].and_then(|own| types::count(module, own));
        fields.workgroup_size = Some([0, 1, 2].map(|axis| length(axis).unwrap_or(entry.workgroup_size[axis])));
        fields.workgroup_size_ids = overrides.map(|own| match module.global_expressions[own?] {
            Expression::Override(constant) => module.overrides[constant].id.map(u32::from),
            _ => None,
        });
    }
    fields.early_fragment_tests = entry.early_depth_test == Some(naga::EarlyDepthTest::Force);
    add_behaviour(module, &entry.function, &mut fields);
    Some(fields)
}

fn add_varying(
    module: &Module,
    name: Option<&str>,
    ty: Handle<naga::Type>,
    binding: Option<&Binding>,
    is_input: bool,
    fields: &mut ReflectionFields,
) {
    match (binding, &module.types[ty].inner) {
        (Some(&Binding::Location { location, interpolation, sampling, blend_src, .. }), _) => {
            let interpolation = match interpolation {
                _ if fields.stage == if is_input { Stage::Vertex } else { Stage::Fragment } => None,
                Some(naga::Interpolation::Flat) => Some(Interpolation::Flat),
                Some(naga::Interpolation::Linear) => Some(Interpolation::NoPerspective),
                _ => Some(Interpolation::Smooth),
            };
            let (unnamed, ty) = (format!("location{location}"), types::ty(module, ty, false).finish());
            let varying = VaryingFields {
                index: blend_src.unwrap_or(0),
                is_centroid: sampling == Some(Sampling::Centroid),
                is_sample: sampling == Some(Sampling::Sample),
                ..records::varying(name.unwrap_or(&unnamed), ty, location, interpolation)
            };
            (if is_input { &mut fields.inputs } else { &mut fields.outputs }).to_mut().push(varying.finish());
        }
        (Some(Binding::BuiltIn(BuiltIn::ClipDistances)), _) => {
            fields.clip_distances = types::ty(module, ty, false).finish().count().unwrap_or(0);
        }
        (None, TypeInner::Struct { members, .. }) => {
            for member in members {
                add_varying(module, member.name.as_deref(), member.ty, member.binding.as_ref(), is_input, fields);
            }
        }
        _ => {}
    }
}

/// Looks at `main` and at all that it calls.
fn add_behaviour(module: &Module, main: &Function, fields: &mut ReflectionFields) {
    let (mut functions, mut is_seen) = (vec![main], vec![false; module.functions.len()]);
    while let Some(function) = functions.pop() {
        fields.uses_derivatives |= function.expressions.iter().any(|(_, expression)| {
            matches!(
                expression,
                Expression::Derivative { .. }
                    | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
            )
        });
        let mut blocks: Vec<&Block> = vec![&function.body];
        while let Some(block) = blocks.pop() {
            for statement in block.iter() {
                match statement {
                    Statement::Kill => fields.uses_discard = true,
                    Statement::Block(inner) => blocks.push(inner),
                    Statement::If { accept: first, reject: second, .. }
                    | Statement::Loop { body: first, continuing: second, .. } => blocks.extend([first, second]),
                    Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|case| &case.body)),
                    Statement::Call { function, .. } if !std::mem::replace(&mut is_seen[function.index()], true) => {
                        functions.push(&module.functions[*function]);
                    }
                    _ => {}
                }
            }
        }
    }
}
