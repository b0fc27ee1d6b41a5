//! Turns the blocks that OpenGL cannot bind into plain uniforms, and makes the stages agree on all uniforms.
//!
//! Vulkan knows a resource by its binding, and OpenGL by its name, under which every stage must declare exactly the
//! same thing. So the declarations of one resource take the name and the members of the longest, and different
//! resources with one name get the names of their stages: `Params_vertex` and `Params_fragment`.

use std::collections::BTreeMap;

use super::{pair, types};
use crate::back::glsl::edition::{Edition, INSTANCE_NAMES, UNIFORM_BLOCKS};
use crate::back::glsl::{Unit, build};
use crate::base::names::Name;
use crate::ir::*;

/// A global, and the position of its unit.
type Declaration = (usize, VarId);

/// The declarations of one resource, at most one for each stage. The longest is first.
type Resource = Vec<Declaration>;

pub fn match_uniforms(units: &mut [Unit], target: Edition) {
    let lacks_instances = target.has(UNIFORM_BLOCKS) && !target.has(INSTANCE_NAMES);
    let resources = if units.len() > 1 || lacks_instances { resources(units) } else { Vec::new() };
    for resource in resources.iter().filter(|resource| resource.len() > 1) {
        unify(units, resource);
    }
    for unit in units.iter_mut() {
        make_plain(unit, target);
    }
    if lacks_instances {
        units.iter_mut().for_each(|unit| drop_instances(&mut unit.module, false));
    }
    separate_names(units, &resources);
    if lacks_instances {
        units.iter_mut().for_each(|unit| drop_instances(&mut unit.module, true));
    }
}

/// Moves the members of uniform blocks to the global scope. With `prefixes`, the block's name keeps them apart.
fn drop_instances(module: &mut Module, prefixes: bool) {
    for var in module.globals.clone() {
        let Some(id) = module.block(var).filter(|_| module[var].storage == Storage::Uniform) else { continue };
        if std::mem::replace(&mut module[var].name, Name::NONE) != Name::NONE && prefixes {
            for at in 0..module[id].members.len() {
                let (block, member) = (&module[module[id].name], &module[module[id].members[at].name]);
                let name = format!("{}_{}", block.trim_end_matches('_'), member.trim_start_matches('_'));
                module[id].members[at].name = module.names.intern(&name);
            }
        }
    }
}

fn resources(units: &[Unit]) -> Vec<Resource> {
    let mut resources: Vec<Resource> = Vec::new();
    let mut known: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, Unit { module, .. }) in units.iter().enumerate() {
        for &var in &module.globals {
            let Variable { storage, qualifiers, name, ty, .. } = &module[var];
            if !matches!(storage, Storage::Uniform | Storage::Buffer | Storage::PushConstant)
                || qualifiers.builtin.is_some()
            {
                continue;
            }
            // Textures that were combined have no binding, and atomic counters share one.
            let by_name = *storage != Storage::PushConstant
                && (qualifiers.binding.is_none() || module.innermost(*ty) == Type::AtomicCounter);
            let key = (qualifiers.set, qualifiers.binding, if by_name { &module[*name] } else { "" });
            let candidates = known.entry(key).or_default();
            let joins = |resource: &Resource| {
                let (first, other) = (&units[resource[0].0].module, resource[0].1);
                resource.iter().all(|&(unit, _)| unit != at)
                    && (is_prefix(module, var, first, other) || is_prefix(first, other, module, var))
            };
            match candidates.iter().find(|&&candidate| joins(&resources[candidate])) {
                Some(&found) => {
                    let (unit, first) = resources[found][0];
                    let is_longest = !is_prefix(module, var, &units[unit].module, first);
                    resources[found].insert(!is_longest as usize, (at, var));
                }
                None => {
                    candidates.push(resources.len());
                    resources.push(vec![(at, var)]);
                }
            }
        }
    }
    resources
}

/// Whether `our` declares the same as `their`, or the start of that block.
fn is_prefix(ours: &Module, our: VarId, theirs: &Module, their: VarId) -> bool {
    let kind = |Variable { storage, qualifiers, .. }: &Variable| (*storage, qualifiers.packing, qualifiers.format);
    let (our_type, their_type) = (ours[our].ty, theirs[their].ty);
    kind(&ours[our]) == kind(&theirs[their])
        && match (ours.block(our), theirs.block(their)) {
            (Some(our), Some(their)) => {
                matches!(our_type, Type::Array(_)) == matches!(their_type, Type::Array(_))
                    && ours.element_count(our_type) == theirs.element_count(their_type)
                    && types::starts(ours, our, theirs, their, true)
            }
            _ => types::same(ours, our_type, theirs, their_type, true),
        }
}

fn unify(units: &mut [Unit], resource: &Resource) {
    let (longest, model) = resource[0];
    for &(at, var) in &resource[1..] {
        let (unit, other) = pair(units, longest, at);
        widen(&mut unit.module, model, &other.module, var);
        // Either every stage gives a block an instance name, or none does.
        if unit.module[model].name == Name::NONE {
            unit.module[model].name = unit.module.names.intern(&other.module[other.module[var].name]);
        }
    }
    for &(at, var) in &resource[1..] {
        let (Unit { module, .. }, Unit { module: theirs, .. }) = pair(units, at, longest);
        widen(module, var, theirs, model);
        types::adopt_names(module, module[var].ty, theirs, theirs[model].ty);
        module[var].name = module.names.intern(&theirs[theirs[model].name]);
        if let (Some(our), Some(their)) = (module.block(var), theirs.block(model)) {
            for member in &theirs[their].members[module[our].members.len()..] {
                let member = types::import_member(module, theirs, member);
                module[our].members.push(member);
            }
        }
    }
}

/// Loosens the precision and the memory qualifiers of `our` until they also serve `their`.
fn widen(ours: &mut Module, our: VarId, theirs: &Module, their: VarId) {
    fn precision(our: &mut Precision, their: Precision) {
        *our = if *our == Precision::None || their == Precision::None { Precision::None } else { their.max(*our) };
    }
    fn memory(our: &mut Memory, their: Memory) {
        (our.coherent, our.volatile) = (our.coherent || their.coherent, our.volatile || their.volatile);
        (our.readonly, our.writeonly) = (our.readonly && their.readonly, our.writeonly && their.writeonly);
        our.restrict &= their.restrict;
    }
    precision(&mut ours[our].precision, theirs[their].precision);
    memory(&mut ours[our].qualifiers.memory, theirs[their].qualifiers.memory);
    types::each_struct(ours, ours[our].ty, theirs, theirs[their].ty, &mut |ours, id, model| {
        for (our, their) in ours[id].members.iter_mut().zip(&model.members) {
            precision(&mut our.precision, their.precision);
            memory(&mut our.qualifiers.memory, their.qualifiers.memory);
        }
    });
}

/// A block with an instance name becomes a struct. One without stays a block with no packing: a list of uniforms.
fn make_plain(Unit { module, output, .. }: &mut Unit, target: Edition) {
    for at in 0..module.globals.len() {
        let var = module.globals[at];
        let is_plain = match module[var].storage {
            Storage::PushConstant => true,
            Storage::Uniform if matches!(module[var].ty, Type::Array(_)) => !target.has(INSTANCE_NAMES),
            Storage::Uniform => !target.has(UNIFORM_BLOCKS),
            _ => false,
        };
        if let (true, Some(id)) = (is_plain, module.block(var)) {
            output.plain_blocks.push(var);
            (module[var].storage, module[var].qualifiers) = (Storage::Uniform, Qualifiers::NONE);
            module[id].is_block = module[var].name == Name::NONE;
            module[id].members.iter_mut().for_each(|member| member.qualifiers = Qualifiers::NONE);
        }
    }
}

/// Renames the resources that OpenGL would take for one.
fn separate_names(units: &mut [Unit], resources: &[Resource]) {
    let mut owners: BTreeMap<&str, usize> = BTreeMap::new();
    // By resource: whether its name, and whether a member in the global scope, is also another's.
    let mut clashes = vec![[false; 2]; resources.len()];
    let mut members = Vec::new();
    for (position, resource) in resources.iter().enumerate() {
        let (module, var) = (&units[resource[0].0].module, resource[0].1);
        if !build::is_loose_block(module, var)
            && let Some(other) = owners.insert(module.interface_name(var), position)
        {
            (clashes[position][0], clashes[other][0]) = (true, true);
        }
        if let (Name::NONE, Some(id)) = (module[var].name, module.block(var)) {
            members.extend(module[id].members.iter().map(|member| (&module[member.name], position)));
        }
    }
    if !members.is_empty() {
        // A member that a stage gained may have the name of one of its inputs or outputs.
        for Unit { module, .. } in units.iter() {
            let passed =
                module.globals.iter().filter(|&&var| matches!(module[var].storage, Storage::Input | Storage::Output));
            owners.extend(passed.map(|&var| (&module[module[var].name], usize::MAX)));
        }
    }
    for (name, position) in members {
        clashes[position][1] |= owners.insert(name, position).is_some();
    }
    for (resource, [name_clashes, member_clashes]) in resources.iter().zip(clashes) {
        if !name_clashes && !member_clashes {
            continue;
        }
        let stage = resource.iter().map(|&(at, _)| units[at].module.stage).min().map_or("", |stage| stage.name());
        for &(at, var) in resource {
            let module = &mut units[at].module;
            if name_clashes {
                let name = format!("{}_{stage}", module.interface_name(var).trim_end_matches('_'));
                build::set_outer_name(module, var, &name);
            }
            if member_clashes {
                build::name_instance(module, var);
                if let (true, Some(id)) = (build::is_loose_block(module, var), module.block(var)) {
                    let name = format!("{}_{stage}", module.interface_name(var).trim_end_matches('_'));
                    (module[var].name, module[id].is_block) = (module.names.intern(&name), false);
                }
            }
        }
    }
}
