//! What the passes that rearrange a stage's inputs and outputs have in common.

use crate::ir::build::{Builder, Term};
use crate::ir::*;
use crate::passes::legalize::flatten::{Largest, Leaf, leaves};

/// Makes a built-in input a plain global that gets `value`, if the shader has that input.
pub fn supply<'b>(b: Builder<'b>, builtin: BuiltinVar, value: &mut dyn FnMut() -> Term<'b>) {
    let Some(var) = build::find_builtin(&b.module(), builtin, Storage::Input) else { return };
    build::make_private(&mut b.module_mut(), var);
    b.var(var).store(value().cast_like(b.var(var)));
}

/// Whether any code names the member `builtin` of a built-in block.
pub fn names_member(module: &Module, builtin: BuiltinVar) -> bool {
    build::has_node(module, &|node| {
        matches!(node.kind, ExprKind::Field(base, member) if matches!(module[base].ty, Type::Struct(id)
            if module[id].members[member as usize].qualifiers.builtin == Some(builtin)))
    })
}

/// The scalars and vectors in one element of an array of vertices or primitives.
pub fn leaves_of_element(module: &mut Module, array: VarId) -> Vec<Leaf> {
    let ty = module.element(module[array].ty).unwrap_or(module[array].ty);
    let element = module.add_variable(Variable { ty, ..module[array] });
    leaves(module, element, Largest::Vector)
}

/// The part of `whole` that the path of a leaf leads to.
pub fn follow<'b>(whole: Term<'b>, path: &[u32]) -> Term<'b> {
    path.iter().fold(whole, |part, &position| part.at(position))
}

/// The `uint`s of the work group's size.
pub fn workgroup_size(b: Builder<'_>) -> [Term<'_>; 3] {
    let Modes { local_size, local_size_constants, .. } = b.module().modes;
    let stated = |axis: usize| b.bits(Type::UINT, &[local_size.map_or(1, |size| size[axis].into())]);
    [0, 1, 2].map(|axis| local_size_constants[axis].map_or_else(|| stated(axis), |constant| b.var(constant)))
}
