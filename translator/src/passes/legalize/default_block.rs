//! Moves the loose uniforms into the default block.
//!
//! ```text
//! uniform vec3 tint;      layout(std140) uniform DefaultBlock { layout(offset = 64) vec3 tint; };
//! ```
//!
//! A stage's block has only the members that the stage declares, at the offsets that they have in the whole program.

use crate::base::names::Name;
use crate::ir::*;
use crate::link::{Layout, Origin, Resource};

/// The loose uniforms hold nothing opaque any more.
pub fn default_block(module: &mut Module, stage: usize, layout: &Layout) {
    let mut blocks = layout.resources.iter().rev().take_while(|last| last.origin == Origin::DefaultBlock);
    let Some(block) = blocks.find(|block| block.declared_in(stage).next().is_some()) else { return };
    let mut members = Vec::new();
    for loose in &layout.loose {
        let declaration = loose.declarations.iter().find(|declaration| declaration.stage == stage);
        members.extend(declaration.zip(loose.placed).map(|(declaration, (offset, _))| (declaration.var, offset)));
    }
    let qualifiers = Qualifiers { packing: Some(Packing::Std140), ..Qualifiers::NONE };
    gather(module, block, Storage::Uniform, qualifiers, &members);
}

/// Makes globals the members, at these offsets, of a new block without an instance name.
pub(super) fn gather(
    module: &mut Module,
    resource: &Resource,
    storage: Storage,
    qualifiers: Qualifiers,
    globals: &[(VarId, u32)],
) {
    let Some(&(first, _)) = globals.first() else { return };
    let mut members = Vec::new();
    let mut positions = vec![None; module.variables.len() as usize];
    for &(var, offset) in globals {
        let Variable { name, ty, precision, span, .. } = module[var];
        positions[var.0 as usize] = Some(members.len() as u32);
        let qualifiers = Qualifiers { offset: Some(offset), memory: qualifiers.memory, ..Qualifiers::NONE };
        members.push(Member { name, ty, precision, qualifiers, span });
    }
    module.globals.retain(|var| positions[var.0 as usize].is_none());

    let name = module.names.intern(&resource.name);
    let span = module[first].span;
    let ty = Type::Struct(module.add_struct(StructType { name, members, is_block: true, span }));
    let referenced = globals.iter().any(|&(var, _)| module[var].referenced);
    let mut block =
        Variable { qualifiers, referenced, ..Variable::new(Name::NONE, ty, Precision::None, storage, span) };
    resource.number(&mut block);
    let block = module.add_global(block);
    for expr in (0..module.exprs.len()).map(ExprId) {
        if let ExprKind::Var(var) = module[expr].kind
            && let Some(position) = positions[var.0 as usize]
        {
            module[expr].kind = ExprKind::Field(module.add_var_expr(block, module[expr].span), position);
        }
    }
}
