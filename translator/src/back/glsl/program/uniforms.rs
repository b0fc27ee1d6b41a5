//! Turns the blocks that OpenGL cannot bind into plain uniforms, and makes the stages agree on all uniforms.
//!
//! Vulkan knows a resource by its binding, and OpenGL by its name, under which every stage must declare exactly the
//! same thing. So the declarations of one resource take the name and the members of the longest, and different
//! resources with one name get the names of their stages: `Params_vertex` and `Params_fragment`.

use std::collections::HashMap;

use super::{members, pair, types};
use crate::back::glsl::Unit;
use crate::back::glsl::edition::{BINDINGS, Edition, INSTANCE_NAMES, UNIFORM_BLOCKS};
use crate::back::glsl::interface::{is_loose_block, name_instance, set_outer_name};
use crate::base::names::{Name, joined};
use crate::base::vectors::ToVec;
use crate::ir::*;
use crate::link::{SameNames, follows_opengl};

/// A global, and the position of its unit.
type Declaration = (usize, VarId);

/// The declarations of one resource, at most one for each stage. The longest is first.
type Resource = Vec<Declaration>;

/// How the host gives a uniform block its bytes, in a version that has uniform buffers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    Buffers,
    /// With `glUniform`, as sokol_gfx does.
    Members,
}

pub fn match_uniforms(units: &mut [Unit], edition: Edition, blocks: Blocks) {
    if !edition.es && edition.has(BINDINGS) && blocks == Blocks::Buffers && units.len() > 1 {
        members::join_members(units);
    }
    let lacks_instances = edition.has(UNIFORM_BLOCKS) && !edition.has(INSTANCE_NAMES);
    let resources = if units.len() > 1 || lacks_instances { resources(units) } else { Vec::new() };
    for resource in resources.iter().filter(|resource| resource.len() > 1) {
        unify(units, resource);
    }
    for unit in units.iter_mut() {
        make_plain(unit, edition, blocks);
    }
    if lacks_instances {
        units.iter_mut().for_each(|unit| _ = drop_instances(&mut unit.module));
    }
    separate_names(units, &resources);
    if lacks_instances {
        units.iter_mut().for_each(|unit| prefix_members(&mut unit.module));
    }
}

/// Moves the members of uniform blocks to the global scope, and gives the blocks that had an instance name.
fn drop_instances(module: &mut Module) -> Vec<StructId> {
    let globals = module.globals.clone();
    let dropped = |var: VarId| {
        let id = module.block(var).filter(|_| module[var].storage == Storage::Uniform)?;
        (std::mem::replace(&mut module[var].name, Name::NONE) != Name::NONE).then_some(id)
    };
    globals.into_iter().filter_map(dropped).to_vec()
}

/// Keeps the members of a block apart by its name, in place of the instance name that it was given for that.
fn prefix_members(module: &mut Module) {
    for id in drop_instances(module) {
        let Module { names, structs, .. } = module;
        let StructType { name: block, members, .. } = &mut structs[id.0 as usize];
        members.iter_mut().for_each(|own| own.name = names.intern(&joined(names.text(*block), names.text(own.name))));
    }
}

fn resources(units: &[Unit]) -> Vec<Resource> {
    let mut resources: Vec<Resource> = Vec::new();
    let mut known: HashMap<_, Vec<usize>> = HashMap::new();
    let names = names_that_count(units);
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
                let (longest, other) = resource[0];
                let first = &units[longest].module;
                resource.iter().all(|&(unit, _)| unit != at)
                    && (is_prefix(module, var, first, other, names) || is_prefix(first, other, module, var, names))
            };
            match candidates.iter().find(|&&candidate| joins(&resources[candidate])) {
                Some(&found) => {
                    let (unit, first) = resources[found][0];
                    let is_longest = !is_prefix(module, var, &units[unit].module, first, names);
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

/// Under Vulkan's rules, the members of one block may have other names in each stage. They cannot take the longest
/// block's if a loose uniform may share their struct, since the host finds that by its path.
fn names_that_count(units: &[Unit]) -> SameNames {
    let has_loose_struct = |Unit { module, .. }: &Unit| {
        module.globals.iter().any(|&var| {
            matches!(module.innermost(module[var].ty), Type::Struct(id) if !module[id].is_block)
                && module[var].storage == Storage::Uniform
        })
    };
    if follows_opengl(units) || units.iter().any(has_loose_struct) { SameNames::Members } else { SameNames::None }
}

/// Whether `our` declares the same as `their`, or the start of that block.
fn is_prefix(ours: &Module, our: VarId, theirs: &Module, their: VarId, names: SameNames) -> bool {
    let kind = |Variable { storage, qualifiers, .. }: &Variable| (*storage, qualifiers.packing, qualifiers.format);
    let [our_type, their_type] = [ours[our].ty, theirs[their].ty];
    kind(&ours[our]) == kind(&theirs[their])
        && match (ours.block(our), theirs.block(their)) {
            (Some(_), Some(_)) => {
                matches!(our_type, Type::Array(_)) == matches!(their_type, Type::Array(_))
                    && ours.element_count(our_type) == theirs.element_count(their_type)
                    && types::starts(ours, our, theirs, their, names)
            }
            _ => types::same(ours, our_type, theirs, their_type),
        }
}

fn unify(units: &mut [Unit], resource: &Resource) {
    let (longest, model) = resource[0];
    for &(at, var) in &resource[1..] {
        let [module, other] = pair(units, longest, at);
        widen(module, model, other, var);
        // Either every stage gives a block an instance name, or none does.
        if module[model].name == Name::NONE {
            module[model].name = module.names.intern(&other[other[var].name]);
        }
    }
    for &(at, var) in &resource[1..] {
        let [module, theirs] = pair(units, at, longest);
        widen(module, var, theirs, model);
        let adopted = types::adopt_names(module, module[var].ty, theirs, theirs[model].ty);
        module[var].name = module.names.intern(&theirs[theirs[model].name]);
        if let (Some(our), Some(their)) = (module.block(var), theirs.block(model)) {
            for member in &theirs[their].members[module[our].members.len()..] {
                let member = types::import_member(module, theirs, member);
                module[our].members.push(member);
            }
        }
        units[at].names.adopted.extend(adopted);
    }
}

/// Loosens the precision and the memory qualifiers of `our` until they also serve `their`.
fn widen(ours: &mut Module, our: VarId, theirs: &Module, their: VarId) {
    fn precision(our: &mut Precision, their: Precision) {
        *our = if *our == Precision::None || their == Precision::None { Precision::None } else { their.max(*our) };
    }
    fn memory(our: &mut Memory, their: Memory) {
        our.coherent |= their.coherent;
        our.volatile |= their.volatile;
        our.readonly &= their.readonly;
        our.writeonly &= their.writeonly;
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
fn make_plain(Unit { module, names, .. }: &mut Unit, edition: Edition, blocks: Blocks) {
    for var in module.globals.clone() {
        let is_plain = match module[var].storage {
            Storage::PushConstant => true,
            Storage::Uniform if blocks == Blocks::Members => true,
            Storage::Uniform if matches!(module[var].ty, Type::Array(_)) => !edition.has(INSTANCE_NAMES),
            Storage::Uniform => !edition.has(UNIFORM_BLOCKS),
            _ => false,
        };
        if is_plain && let Some(id) = module.block(var) {
            names.plain_blocks.push(var);
            module[var] = Variable { storage: Storage::Uniform, qualifiers: Qualifiers::NONE, ..module[var] };
            module[id].is_block = module[var].name == Name::NONE;
            module[id].members.iter_mut().for_each(|member| member.qualifiers = Qualifiers::NONE);
        }
    }
}

/// Renames the resources that OpenGL would take for one.
fn separate_names(units: &mut [Unit], resources: &[Resource]) {
    let mut owners: HashMap<&str, usize> = HashMap::new();
    // By resource: whether its name is also another's, and whether a member in the global scope has such a name.
    let mut named_alike = vec![false; resources.len()];
    let mut members_alike = named_alike.clone();
    let mut members = Vec::new();
    for (position, resource) in resources.iter().enumerate() {
        let (longest, var) = resource[0];
        let module = &units[longest].module;
        if !is_loose_block(module, var)
            && let Some(other) = owners.insert(module.interface_name(var), position)
        {
            named_alike[position] = true;
            named_alike[other] = true;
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
        members_alike[position] |= owners.insert(name, position).is_some();
    }
    for (position, resource) in resources.iter().enumerate().filter(|&(at, _)| named_alike[at] || members_alike[at]) {
        let stage = resource.iter().map(|&(at, _)| units[at].module.stage).min().map_or("", |stage| stage.name());
        for &(at, var) in resource {
            let module = &mut units[at].module;
            if named_alike[position] {
                let name = joined(module.interface_name(var), stage);
                set_outer_name(module, var, &name);
            }
            if members_alike[position] {
                name_instance(module, var);
                if let Some(id) = module.block(var).filter(|_| is_loose_block(module, var)) {
                    module[var].name = module.names.intern(&joined(module.interface_name(var), stage));
                    module[id].is_block = false;
                }
            }
        }
    }
}
