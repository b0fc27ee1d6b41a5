//! Gives the arguments of the sparse texture functions the order that they have in GLSL: the sampler first, and the
//! lowest level and the texel before the optional argument.

use crate::ir::*;

pub fn sparse_arguments(module: &mut Module) {
    let mut at = 0;
    while at < module.exprs.len() {
        if let ExprKind::Builtin(builtin @ Builtin::Optional(function), arguments) = module.exprs[at].kind
            && let Some(ordered) = ordered(module, function, &module[arguments])
        {
            module.exprs[at].kind = ExprKind::Builtin(builtin, module.add_operands(&ordered));
        }
        at += 1;
    }
}

fn ordered(module: &Module, function: Optional, arguments: &[ExprId]) -> Option<Vec<ExprId>> {
    let (leading, texture) = match function {
        Optional::SparseImageLoad => (1, None),
        Optional::Clamped(texture) => (1, Some(texture)),
        Optional::Sparse { function, clamps } => (1 + clamps as usize, Some(function)),
        _ => return None,
    };
    let (added, own) = arguments.split_at(leading);
    let Type::Image(image) = module[own[0]].ty else { return None };
    let optional =
        texture.map(|texture| texture.arguments(image, own)).and_then(|roles| roles.bias.or(roles.component));
    let required = &own[..own.len() - optional.is_some() as usize];
    Some(required.iter().chain(added.iter().rev()).copied().chain(optional).collect())
}
