//! Spells out an index on an array of samplers or uniform blocks, where a target wants it to be constant.
//!
//! ```text
//! texture(maps[i], at)      i == 0 ? texture(maps[0], at) : texture(maps[1], at)
//! ```
//!
//! The index must be the same in all invocations, so a derivative keeps its neighbours in the arm that is chosen.

use super::specialize::specialize;
use crate::analysis::is_constant;
use crate::base::diagnostic::Report;
use crate::ir::build::Term;
use crate::ir::*;

/// The most choices that one use may have. No driver has more texture units for a stage.
const MOST_CHOICES: u32 = 32;

pub fn constant_indices(module: &mut Module, report: &mut Report) {
    if module.arrays.len() == 0 || !build::has_node(module, &|node| is_dynamic(module, node)) {
        return;
    }
    specialize(module, &|module, ty| module.contains(ty, &is_sampler), report);
    build::replace_nodes(
        module,
        &|node| matches!(node.kind, ExprKind::Builtin(..) | ExprKind::Field(..)),
        &mut |user| {
            let place = *user.operands().first()?;
            let is_resource = is_sampler(place.ty) || user.b.module().is_block(place.ty);
            (is_resource && choices(place) <= MOST_CHOICES).then(|| choose(user))
        },
    );
}

fn is_sampler(ty: Type) -> bool {
    matches!(ty, Type::Image(ImageType { kind: ImageKind::Combined, .. }))
}

fn is_dynamic(module: &Module, node: &Expr) -> bool {
    let ExprKind::Index(base, index) = node.kind else { return false };
    let is_uniform = || module.root(base).is_some_and(|var| module[var].storage == Storage::Uniform);
    (module.contains(node.ty, &is_sampler) || (module.is_block(node.ty) && is_uniform())) && !is_constant(module, index)
}

/// The outermost node of `place` that has a dynamic index.
fn dynamic_part(place: Term<'_>) -> Option<Term<'_>> {
    match place.kind {
        _ if is_dynamic(&place.b.module(), &place.b.module()[place.id]) => Some(place),
        ExprKind::Index(base, _) | ExprKind::Field(base, _) => dynamic_part(place.b.of(base)),
        _ => None,
    }
}

fn choices(place: Term<'_>) -> u32 {
    let Some(array) = dynamic_part(place).map(|part| part.operands()[0]) else { return 1 };
    match array.ty {
        Type::Array(id) if let Length::Fixed(count) = place.b.module()[id].length => {
            count.saturating_mul(choices(array))
        }
        _ => u32::MAX,
    }
}

/// `user`, with only constant indices in its first operand.
fn choose(user: Term<'_>) -> Term<'_> {
    let Some(dynamic) = dynamic_part(user.operands()[0]) else { return user };
    let [array, index] = dynamic.operands()[..] else { return user };
    let mut values: Vec<Term<'_>> = array.parts().map(|element| choose(replace(user, dynamic.id, element))).collect();
    let last = values.pop().unwrap_or(user);
    values
        .into_iter()
        .enumerate()
        .rfold(last, |rest, (position, value)| index.equal(position as u32).choose(value, rest))
}

/// A copy of `expr` with `new` for `old`, which is reached through first operands.
fn replace<'b>(expr: Term<'b>, old: ExprId, new: Term<'b>) -> Term<'b> {
    if expr.id == old { new } else { expr.with_base(replace(expr.operands()[0], old, new)) }
}
