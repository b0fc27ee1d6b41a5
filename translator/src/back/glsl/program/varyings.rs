//! Makes each output and the input that reads it agree as OpenGL demands: in type, in qualifiers, and in name where
//! the version cannot state their location.
//!
//! Such a varying is named after its location, as `varying_2`, so that stages that were translated apart still link.

use std::collections::HashMap;

use shadebake_types::Stage;

use super::{flatten, pair, patches, types};
use crate::back::glsl::Unit;
use crate::back::glsl::edition::*;
use crate::back::glsl::interface::{name_instance, set_outer_name};
use crate::base::diagnostic::{Code, Report};
use crate::base::names::Name;
use crate::base::vectors::ToVec;
use crate::ir::*;
use crate::link::{Comparer, SameNames, declared, faces_the_host, vertex_type};
use crate::passes::legalize::flatten::Largest;

pub fn match_varyings(units: &mut [Unit], edition: Edition, report: &mut Report) {
    if units.iter().all(|unit| matches!(unit.module.stage, Stage::Vertex | Stage::Fragment)) {
        let shapes_differ = matches!(units, [first, second] if shapes_differ(&first.module, &second.module));
        for Unit { module, .. } in units.iter_mut() {
            for var in varyings(module, if module.stage == Stage::Vertex { Storage::Output } else { Storage::Input }) {
                if (shapes_differ && is_struct(module, var)) || flatten::is_needed(module, var, edition) {
                    flatten::split(module, var, Largest::Array);
                }
            }
        }
    }
    if edition.es || !edition.can_have(ARRAYS_OF_ARRAYS) {
        units.iter_mut().for_each(|unit| patches::enclose_arrays(&mut unit.module));
    }
    for at in 1..units.len() {
        let [before, after] = pair(units, at - 1, at);
        if edition.es && (before.stage, after.stage) == (Stage::Vertex, Stage::TessEval) {
            let message = format!("`{}` needs a tessellation control shader before this one", edition.version.name());
            report.error(Code::Unsupported, after.span, message);
        }
        connect(before, after, edition, report);
    }
    let mut producer = Stage::Vertex;
    let last = units.last().map(|unit| unit.module.stage);
    for Unit { module, .. } in units {
        name_by_location(module, Storage::Input, producer, edition);
        producer = module.stage;
        if name_by_location(module, Storage::Output, producer, edition)
            && producer != Stage::Vertex
            && last == Some(producer)
        {
            let message =
                format!("in `{}`, the outputs of this stage only link within a program", edition.version.name());
            let help = "translate it together with the stages around it";
            report.warning(Code::UnlinkedVarying, module.span, message).help(help);
        }
    }
}

fn varyings(module: &Module, storage: Storage) -> Vec<VarId> {
    if faces_the_host(module, storage) { Vec::new() } else { declared(module, storage) }
}

fn is_struct(module: &Module, var: VarId) -> bool {
    matches!(module.innermost(module[var].ty), Type::Struct(_))
}

/// The first location of a varying, and its first component there.
fn position(module: &Module, var: VarId) -> (Option<u32>, u32) {
    let first = module.block(var).and_then(|id| module[id].members.first()?.qualifiers.location);
    (first.or(module[var].qualifiers.location), module[var].qualifiers.component.unwrap_or(0))
}

/// Each input of `consumer`, with the output of `producer` that starts where it does.
fn connections(producer: &Module, consumer: &Module) -> Vec<(Option<VarId>, VarId)> {
    let outputs: HashMap<_, _> =
        varyings(producer, Storage::Output).into_iter().map(|var| (position(producer, var), var)).collect();
    let connect = |input| (outputs.get(&position(consumer, input)).copied(), input);
    varyings(consumer, Storage::Input).into_iter().map(connect).to_vec()
}

/// Whether the stages group their locations into blocks and structs in different ways.
fn shapes_differ(producer: &Module, consumer: &Module) -> bool {
    let has_struct = |module: &Module, storage| varyings(module, storage).into_iter().any(|var| is_struct(module, var));
    (has_struct(producer, Storage::Output) || has_struct(consumer, Storage::Input))
        && connections(producer, consumer)
            .into_iter()
            .any(|(output, input)| !output.is_some_and(|output| fits(consumer, input, producer, output)))
}

fn connect(producer: &mut Module, consumer: &mut Module, edition: Edition, report: &mut Report) {
    for (output, input) in connections(producer, consumer) {
        let Some(output) = output.filter(|&output| fits(consumer, input, producer, output)) else {
            if consumer[input].referenced {
                let name = consumer.interface_name(input);
                let message = format!("OpenGL needs an output of the same type as `{name}` at its location");
                report.error(Code::Unsupported, consumer[input].span, message);
            }
            build::make_private(consumer, input);
            continue;
        };
        if !types::adopt_names(consumer, consumer[input].ty, producer, producer[output].ty).is_empty() {
            name_instance(consumer, input);
        }
        // Mesa refuses a location on an array of blocks that a later stage than the vertex shader gives.
        let is_refused = matches!(producer.stage, Stage::TessEval | Stage::Geometry)
            && matches!(producer[output].ty, Type::Array(_))
            && producer.block(output).is_some();
        let automatic = is_refused || (consumer[input].qualifiers.automatic && producer[output].qualifiers.automatic);
        if automatic {
            set_outer_name(consumer, input, producer.interface_name(output));
        }
        // Before GLSL 4.20 and ES 3.00, both sides say `invariant` or neither does.
        let is_mirrored = !edition.has(since(420, 300));
        each_qualifiers(consumer, input, producer, output, &|ours, theirs| {
            *ours = Qualifiers { automatic, invariant: is_mirrored && (ours.invariant || theirs.invariant), ..*ours };
        });

        // Mesa matches no block that has an instance name to one that lacks it by their locations.
        let is_located = !automatic && edition.has(BLOCK_LOCATIONS);
        if is_located && producer[output].name != Name::NONE {
            name_instance(consumer, input);
        }
        if is_located && consumer[input].name != Name::NONE {
            name_instance(producer, output);
        }
        each_qualifiers(
            producer,
            output,
            consumer,
            input,
            &|ours, &Qualifiers { invariant, interpolation, centroid, sample, .. }| {
                *ours = Qualifiers {
                    automatic,
                    invariant: invariant || ours.invariant,
                    interpolation,
                    centroid,
                    sample,
                    ..*ours
                };
            },
        );
    }
}

fn fits(consumer: &Module, input: VarId, producer: &Module, output: VarId) -> bool {
    let comparer = Comparer { modules: [consumer, producer], names: SameNames::None, precision: false };
    comparer.types([vertex_type(consumer, input), vertex_type(producer, output)]).is_ok()
}

/// Visits the qualifiers of two varyings of one type, and those of their members.
fn each_qualifiers(
    ours: &mut Module,
    our: VarId,
    theirs: &Module,
    their: VarId,
    visit: &dyn Fn(&mut Qualifiers, &Qualifiers),
) {
    visit(&mut ours[our].qualifiers, &theirs[their].qualifiers);
    if let Some((our, their)) = ours.block(our).zip(theirs.block(their)) {
        for (our, their) in ours[our].members.iter_mut().zip(&theirs[their].members) {
            visit(&mut our.qualifiers, &their.qualifiers);
        }
    }
}

/// Drops the locations that the source did not give or the target cannot state, and says whether any gave a name.
fn name_by_location(module: &mut Module, storage: Storage, producer: Stage, edition: Edition) -> bool {
    let mut named = false;
    for var in varyings(module, storage) {
        let block = module.block(var);
        let (location, component) = position(module, var);
        let Qualifiers { automatic, patch, .. } = module[var].qualifiers;
        let is_stated = !automatic
            && edition.has(if block.is_some() { BLOCK_LOCATIONS } else { VARYING_LOCATIONS })
            && (component == 0 || edition.has(ENHANCED_LAYOUTS));
        let drop = |qualifiers: &mut Qualifiers| {
            qualifiers.location = qualifiers.location.filter(|_| is_stated);
            qualifiers.component = qualifiers.component.filter(|_| is_stated && edition.has(ENHANCED_LAYOUTS));
        };
        drop(&mut module[var].qualifiers);
        if let Some(id) = block {
            module[id].members.iter_mut().for_each(|member| drop(&mut member.qualifiers));
        }
        if let Some(location) = location.filter(|_| !is_stated && !automatic) {
            let prefix = match producer {
                _ if patch => "patch",
                Stage::Vertex => "varying",
                _ => producer.name(),
            };
            let suffix = ["", "y", "z", "w"][component as usize % 4];
            set_outer_name(module, var, &format!("{prefix}_{location}{suffix}"));
            named = true;
        }
    }
    named
}
