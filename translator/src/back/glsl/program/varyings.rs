//! Makes each output and the input that reads it agree as OpenGL demands: in type, in qualifiers, and in name where
//! the version cannot state their location.
//!
//! Such a varying is named after its location, as `varying_2`, so that stages that were translated apart still link.

use std::collections::BTreeMap;

use shadebake_types::Stage;

use super::{flatten, pair, patches, types};
use crate::back::glsl::edition::*;
use crate::back::glsl::{Unit, build};
use crate::base::diagnostic::{Code, Report};
use crate::base::names::Name;
use crate::ir::*;
use crate::passes::legalize::flatten::Largest;

pub fn match_varyings(units: &mut [Unit], target: Edition, report: &mut Report) {
    let mut order: Vec<usize> = (0..units.len()).filter(|&at| units[at].module.stage != Stage::Compute).collect();
    order.sort_by_key(|&at| units[at].module.stage);
    if order.iter().all(|&at| matches!(units[at].module.stage, Stage::Vertex | Stage::Fragment)) {
        let shapes_differ = match order[..] {
            [first, second] => shapes_differ(&units[first].module, &units[second].module),
            _ => false,
        };
        for &at in &order {
            let module = &mut units[at].module;
            for var in varyings(module, if module.stage == Stage::Vertex { Storage::Output } else { Storage::Input }) {
                let is_struct = matches!(module.innermost(module[var].ty), Type::Struct(_));
                if (shapes_differ && is_struct) || flatten::is_needed(module, var, target) {
                    flatten::split(module, var, Largest::Array);
                }
            }
        }
    }
    if target.es || !target.can_have(ARRAYS_OF_ARRAYS) {
        units.iter_mut().for_each(|unit| patches::enclose_arrays(&mut unit.module));
    }
    for neighbours in order.windows(2) {
        let [before, after] = [0, 1].map(|side| &units[neighbours[side]].module);
        if target.es && (before.stage, after.stage) == (Stage::Vertex, Stage::TessEval) {
            let message = format!("`{}` needs a tessellation control shader before this one", target.version.name());
            report.error(Code::Unsupported, after.span, message);
        }
        connect(units, neighbours[0], neighbours[1], target, report);
    }
    let mut producer = Stage::Vertex;
    for &at in &order {
        let module = &mut units[at].module;
        name_by_location(module, Storage::Input, producer, target);
        producer = module.stage;
        if name_by_location(module, Storage::Output, producer, target)
            && producer != Stage::Vertex
            && order.last() == Some(&at)
        {
            let message =
                format!("in `{}`, the outputs of this stage only link within a program", target.version.name());
            let help = "translate it together with the stages around it";
            report.warning(Code::UnlinkedVarying, module.span, message).help(help);
        }
    }
}

fn varyings(module: &Module, storage: Storage) -> Vec<VarId> {
    let is_wanted = |&var: &VarId| module[var].storage == storage && build::is_varying(module, var);
    module.globals.iter().copied().filter(is_wanted).collect()
}

/// The first location of a varying, and its first component there.
fn position(module: &Module, var: VarId) -> (Option<u32>, u32) {
    let first = module.block(var).and_then(|id| module[id].members.first()?.qualifiers.location);
    (first.or(module[var].qualifiers.location), module[var].qualifiers.component.unwrap_or(0))
}

/// Each input of `consumer`, with the output of `producer` that starts where it does.
fn connections(producer: &Module, consumer: &Module) -> Vec<(Option<VarId>, VarId)> {
    let outputs: BTreeMap<_, _> =
        varyings(producer, Storage::Output).into_iter().map(|var| (position(producer, var), var)).collect();
    let connect = |input| (outputs.get(&position(consumer, input)).copied(), input);
    varyings(consumer, Storage::Input).into_iter().map(connect).collect()
}

/// Whether the stages group their locations into blocks and structs in different ways.
fn shapes_differ(producer: &Module, consumer: &Module) -> bool {
    let has_struct = |module: &Module| {
        module
            .globals
            .iter()
            .any(|&var| build::is_varying(module, var) && matches!(module.innermost(module[var].ty), Type::Struct(_)))
    };
    (has_struct(producer) || has_struct(consumer))
        && connections(producer, consumer).into_iter().any(|(output, input)| {
            !output
                .is_some_and(|output| types::same(consumer, consumer[input].ty, producer, producer[output].ty, false))
        })
}

fn connect(units: &mut [Unit], from: usize, to: usize, target: Edition, report: &mut Report) {
    for (output, input) in connections(&units[from].module, &units[to].module) {
        let (Unit { module: consumer, .. }, Unit { module: producer, .. }) = pair(units, to, from);
        let Some(output) = output.filter(|&output| fits(consumer, input, producer, output)) else {
            if consumer[input].referenced {
                let name = consumer.interface_name(input);
                let message = format!("OpenGL needs an output of the same type as `{name}` at its location");
                report.error(Code::Unsupported, consumer[input].span, message);
            }
            (consumer[input].storage, consumer[input].qualifiers) = (Storage::Private, Qualifiers::NONE);
            continue;
        };
        if types::adopt_names(consumer, consumer[input].ty, producer, producer[output].ty) {
            build::name_instance(consumer, input);
        }
        let automatic = consumer[input].qualifiers.automatic && producer[output].qualifiers.automatic;
        if automatic {
            build::set_outer_name(consumer, input, producer.interface_name(output));
        }
        // Before GLSL 4.20 and ES 3.00, both sides say `invariant` or neither does.
        let is_mirrored = !target.has(since(420, 300));
        each_qualifiers(consumer, input, producer, output, &|ours, theirs| {
            (ours.automatic, ours.invariant) = (automatic, is_mirrored && (ours.invariant || theirs.invariant));
        });

        // Mesa matches no block that has an instance name to one that lacks it by their locations.
        let is_located = !automatic && target.has(BLOCK_LOCATIONS);
        if is_located && producer[output].name != Name::NONE {
            build::name_instance(consumer, input);
        }
        let (Unit { module: producer, .. }, Unit { module: consumer, .. }) = pair(units, from, to);
        if is_located && consumer[input].name != Name::NONE {
            build::name_instance(producer, output);
        }
        each_qualifiers(producer, output, consumer, input, &|ours, theirs| {
            (ours.automatic, ours.invariant) = (automatic, ours.invariant || theirs.invariant);
            (ours.interpolation, ours.centroid, ours.sample) = (theirs.interpolation, theirs.centroid, theirs.sample);
        });
    }
}

fn fits(consumer: &Module, input: VarId, producer: &Module, output: VarId) -> bool {
    types::same(consumer, build::vertex_type(consumer, input), producer, build::vertex_type(producer, output), false)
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
    if let (Some(our), Some(their)) = (ours.block(our), theirs.block(their)) {
        for (our, their) in ours[our].members.iter_mut().zip(&theirs[their].members) {
            visit(&mut our.qualifiers, &their.qualifiers);
        }
    }
}

/// Drops the locations that the source did not give or the target cannot state, and says whether any gave a name.
fn name_by_location(module: &mut Module, storage: Storage, producer: Stage, target: Edition) -> bool {
    let mut named = false;
    for var in varyings(module, storage) {
        let (block, (location, component)) = (module.block(var), position(module, var));
        let Qualifiers { automatic, patch, .. } = module[var].qualifiers;
        let is_stated = !automatic
            && target.has(if block.is_some() { BLOCK_LOCATIONS } else { VARYING_LOCATIONS })
            && (component == 0 || target.has(ENHANCED_LAYOUTS));
        let drop = |qualifiers: &mut Qualifiers| {
            qualifiers.location = qualifiers.location.filter(|_| is_stated);
            qualifiers.component = qualifiers.component.filter(|_| is_stated && target.has(ENHANCED_LAYOUTS));
        };
        drop(&mut module[var].qualifiers);
        if let Some(id) = block {
            module[id].members.iter_mut().for_each(|member| drop(&mut member.qualifiers));
        }
        if let (false, Some(location)) = (is_stated || automatic, location) {
            let prefix = if patch {
                "patch"
            } else if producer == Stage::Vertex {
                "varying"
            } else {
                producer.name()
            };
            let suffix = ["", "y", "z", "w"][component as usize % 4];
            build::set_outer_name(module, var, &format!("{prefix}_{location}{suffix}"));
            named = true;
        }
    }
    named
}
