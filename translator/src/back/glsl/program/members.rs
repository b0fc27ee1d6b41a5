//! Makes one block of those that stages declare at one binding with different members.
//!
//! Desktop GLSL gives a binding to only one block (4.60, 4.4.5). Optimisers of SPIR-V leave each stage just the members
//! that it uses. Blocks whose members overlap stay apart.
//!
//! ```text
//! uniform A { vec4 a; };   uniform B { layout(offset = 16) vec4 b; };      uniform A { vec4 a; vec4 b; };
//! ```

use std::collections::BTreeMap;

use super::{pair, types};
use crate::back::glsl::Unit;
use crate::base::names::joined;
use crate::base::vectors::OrderBy;
use crate::ir::layout::{MemberLayout, Rules};
use crate::ir::*;
use crate::link::SameNames;

/// A block, and the position of its unit.
type View = (usize, VarId);

/// A member, and the position of the unit that declares it.
struct Placed {
    unit: usize,
    member: Member,
    layout: MemberLayout,
}

pub fn join_members(units: &mut [Unit]) {
    let mut bindings: BTreeMap<_, Vec<View>> = BTreeMap::new();
    for (at, Unit { module, .. }) in units.iter().enumerate() {
        for &var in &module.globals {
            if let Variable { storage: storage @ (Storage::Uniform | Storage::Buffer), slots, .. } = module[var]
                && let Some(slot) = slots.gl.filter(|_| module.is_block(module[var].ty))
            {
                bindings.entry((storage == Storage::Buffer, slot)).or_default().push((at, var));
            }
        }
    }
    for views in bindings.values().filter(|views| views.len() > 1) {
        if let Some(all) = all_members(units, views) {
            views.iter().for_each(|&view| take_members(units, view, &all));
        }
    }
}

fn layout(module: &Module, var: VarId) -> Option<(StructId, Vec<MemberLayout>)> {
    let id = module.block(var)?;
    Some((id, Rules::of_block(module[var].qualifiers.packing?).members(module, id)))
}

/// The members of all views by their offsets, if the views differ and one block can have them all.
fn all_members(units: &[Unit], views: &[View]) -> Option<Vec<Placed>> {
    let blocks = || views.iter().map(|&(at, var)| (&units[at].module, var));
    let (module, longest) = blocks().max_by_key(|(own, var)| own.block(*var).map(|id| own[id].members.len()))?;
    let agree = blocks().all(|(own, var)| types::starts(own, var, module, longest, SameNames::Members));
    (!agree && views.is_sorted_by(|first, second| first.0 < second.0)).then_some(())?;
    let mut all = Vec::new();
    for &(unit, var) in views {
        let module = &units[unit].module;
        let (id, layouts) = layout(module, var)?;
        all.extend(module[id].members.iter().zip(layouts).map(|(&member, layout)| Placed { unit, member, layout }));
    }
    all.order_by(|own| own.layout.offset);
    all.dedup_by(|later, earlier| {
        later.layout == earlier.layout
            && types::same(&units[later.unit].module, later.member.ty, &units[earlier.unit].module, earlier.member.ty)
    });
    // A runtime array has no size, and no end.
    let precedes =
        |first: &Placed, second: &Placed| first.layout.extent.size > 0 && first.layout.end() <= second.layout.offset;
    let packing = |&(at, var): &View| units[at].module[var].qualifiers.packing;
    (all.is_sorted_by(precedes) && views.iter().all(|view| packing(view) == packing(&views[0]))).then_some(all)
}

fn take_members(units: &mut [Unit], (at, var): View, all: &[Placed]) {
    let Some((id, own)) = layout(&units[at].module, var) else { return };
    let mut members: Vec<Member> = Vec::new();
    for Placed { unit, member, layout } in all {
        let mut name = units[*unit].module[member.name].to_owned();
        while members.iter().any(|known| units[at].module[known.name] == name) {
            name = joined(&name, &layout.offset.to_string());
        }
        let mut member = match own.iter().position(|known| known.offset == layout.offset) {
            Some(position) => units[at].module[id].members[position],
            None => {
                let [module, theirs] = pair(units, at, *unit);
                types::import_member(module, theirs, member)
            }
        };
        member.name = units[at].module.names.intern(&name);
        member.qualifiers = Qualifiers { offset: Some(layout.offset), align: None, ..member.qualifiers };
        members.push(member);
    }
    let module = &mut units[at].module;
    for node in (0..module.exprs.len()).map(ExprId) {
        if let ExprKind::Field(base, old) = module[node].kind
            && module[base].ty == Type::Struct(id)
        {
            let new = all.partition_point(|placed| placed.layout.offset < own[old as usize].offset);
            module[node].kind = ExprKind::Field(base, new as u32);
        }
    }
    module[id].members = members;
    module.count_scalars(id);
}
