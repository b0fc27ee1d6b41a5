//! Compares and copies types between modules.

use crate::base::names::Name;
use crate::base::vectors::ToVec;
use crate::ir::layout::Rules;
use crate::ir::*;
use crate::link::{Comparer, SameNames};
use crate::written::Adopted;

/// Whether two types have the same shape and the same member names.
pub fn same(ours: &Module, our: Type, theirs: &Module, their: Type) -> bool {
    alike([ours, theirs], [our, their], SameNames::Members)
}

fn alike(modules: [&Module; 2], types: [Type; 2], names: SameNames) -> bool {
    Comparer { modules, names, precision: false }.types(types).is_ok()
}

/// Whether the members of the block `our` are the first ones of `their`.
pub fn starts(ours: &Module, our: VarId, theirs: &Module, their: VarId, names: SameNames) -> bool {
    let Some((our_id, their_id)) = ours.block(our).zip(theirs.block(their)) else { return false };
    let layouts = |module: &Module, var: VarId, id: StructId| {
        Rules::of_block(module[var].qualifiers.packing.unwrap_or(Packing::Std140)).members(module, id)
    };
    layouts(theirs, their, their_id).starts_with(&layouts(ours, our, our_id))
        && ours[our_id].members.iter().zip(&theirs[their_id].members).all(|(our, their)| {
            (names == SameNames::None || ours[our.name] == theirs[their.name])
                && alike([ours, theirs], [our.ty, their.ty], names)
        })
}

/// Calls `visit` for each pair of structs at the same place in two types of one shape, outer ones first.
pub fn each_struct(
    ours: &mut Module,
    our: Type,
    theirs: &Module,
    their: Type,
    visit: &mut dyn FnMut(&mut Module, StructId, &StructType),
) {
    if let (Type::Struct(our), Type::Struct(their)) = (ours.innermost(our), theirs.innermost(their)) {
        visit(ours, our, &theirs[their]);
        for (position, member) in theirs[their].members.iter().enumerate().take(ours[our].members.len()) {
            each_struct(ours, ours[our].members[position].ty, theirs, member.ty, visit);
        }
    }
}

/// Gives the structs and members in `our` the names that they have in `their`. Lists the members that change.
pub fn adopt_names(ours: &mut Module, our: Type, theirs: &Module, their: Type) -> Vec<Adopted> {
    let mut changed = Vec::new();
    each_struct(ours, our, theirs, their, &mut |ours, id, model| {
        ours[id].name = ours.names.intern(&theirs[model.name]);
        for (position, member) in model.members.iter().enumerate().take(ours[id].members.len()) {
            let name = ours.names.intern(&theirs[member.name]);
            if std::mem::replace(&mut ours[id].members[position].name, name) != name {
                changed.push(Adopted { id, position, name: ours[name].to_owned() });
            }
        }
    });
    changed
}

/// A member of a struct of `theirs`, as a member for `ours`.
pub fn import_member(ours: &mut Module, theirs: &Module, member: &Member) -> Member {
    Member { name: ours.names.intern(&theirs[member.name]), ty: import(ours, theirs, member.ty), ..*member }
}

fn import(ours: &mut Module, theirs: &Module, ty: Type) -> Type {
    match ty {
        Type::Array(array) => {
            let element = import(ours, theirs, theirs[array].element);
            ours.array(element, theirs[array].length.count().map_or(Length::Runtime, Length::Fixed))
        }
        Type::Struct(id) => {
            let name = ours.names.intern(&theirs[theirs[id].name]);
            let mut known = (0..ours.structs.len() as u32).map(StructId);
            let known = known
                .find(|&our| name != Name::NONE && ours[our].name == name && same(ours, Type::Struct(our), theirs, ty));
            Type::Struct(known.unwrap_or_else(|| {
                let members = theirs[id].members.iter().map(|member| import_member(ours, theirs, member)).to_vec();
                ours.add_struct(StructType { name, members, is_block: false, span: theirs[id].span })
            }))
        }
        _ => ty,
    }
}
