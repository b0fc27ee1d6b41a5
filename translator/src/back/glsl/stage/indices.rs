//! Spells out an index on an array of samplers or uniform blocks, where the version wants it to be constant.
//!
//! ```text
//! texture(maps[i], at)      i == 0 ? texture(maps[0], at) : texture(maps[1], at)
//! ```

use crate::back::glsl::build;
use crate::back::glsl::edition::{Edition, takes_sampler_indices};
use crate::base::diagnostic::Report;
use crate::ir::*;
use crate::passes::legalize::specialize::specialize;

/// The most choices that one use may have. No driver has more texture units for a stage.
const MOST_CHOICES: u32 = 32;

pub fn constant_indices(module: &mut Module, target: Edition, report: &mut Report) {
    if takes_sampler_indices(module, target)
        || module.arrays.len() == 0
        || !(0..module.exprs.len()).any(|id| is_dynamic(module, ExprId(id)))
    {
        return;
    }
    specialize(module, &|module, ty| module.contains(ty, &is_sampler), report);
    for id in (0..module.exprs.len()).map(ExprId) {
        let place = match module[id].kind {
            ExprKind::Builtin(_, list) if list.len > 0 && is_sampler(module[module[list][0]].ty) => module[list][0],
            ExprKind::Field(base, _) if is_block(module, module[base].ty) => base,
            _ => continue,
        };
        if choices(module, place) <= MOST_CHOICES {
            let chosen = choose(module, id, place);
            module[id].kind = module[chosen].kind;
        }
    }
}

fn is_sampler(ty: Type) -> bool {
    matches!(ty, Type::Image(ImageType { kind: ImageKind::Combined, .. }))
}

fn is_block(module: &Module, ty: Type) -> bool {
    matches!(ty, Type::Struct(id) if module[id].is_block)
}

fn is_dynamic(module: &Module, expr: ExprId) -> bool {
    let Expr { kind: ExprKind::Index(base, index), ty, .. } = module[expr] else { return false };
    let is_uniform = || module.root(base).is_some_and(|var| module[var].storage == Storage::Uniform);
    (module.contains(ty, &is_sampler) || (is_block(module, module.innermost(ty)) && is_uniform()))
        && !build::is_constant(module, index)
}

/// The outermost node of `place` that has a dynamic index, with its base and that index.
fn dynamic_part(module: &Module, mut place: ExprId) -> Option<(ExprId, ExprId, ExprId)> {
    loop {
        match module[place].kind {
            ExprKind::Index(base, index) if is_dynamic(module, place) => return Some((place, base, index)),
            ExprKind::Index(base, _) | ExprKind::Field(base, _) => place = base,
            _ => return None,
        }
    }
}

fn choices(module: &Module, place: ExprId) -> u32 {
    let Some((_, base, _)) = dynamic_part(module, place) else { return 1 };
    match module[base].ty {
        Type::Array(array) if matches!(module[array].length, Length::Fixed(_)) => {
            build::part_count(module, module[base].ty).saturating_mul(choices(module, base))
        }
        _ => u32::MAX,
    }
}

/// `user`, whose first operand is `place`, with only constant indices there.
fn choose(module: &mut Module, user: ExprId, place: ExprId) -> ExprId {
    let Some((dynamic, base, index)) = dynamic_part(module, place) else { return user };
    let Expr { ty, precision, span, .. } = module[user];
    let mut chain = None;
    for position in (0..build::part_count(module, module[base].ty)).rev() {
        let element = build::part(module, base, position);
        let copy = replace(module, user, dynamic, element);
        let place = module.operand(module[copy].kind, 0).unwrap_or(element);
        let value = choose(module, copy, place);
        chain = Some(chain.map_or(value, |rest| {
            let position = module.add_constant(module[index].ty, &[position as Bits], span);
            let condition = build::binary(module, BinaryOp::Equal, index, position);
            module.add_expr(ExprKind::Select(condition, value, rest), ty, precision, span)
        }));
    }
    chain.unwrap_or(user)
}

/// A copy of `expr` with `new` for `old`, which is reached through first operands.
fn replace(module: &mut Module, expr: ExprId, old: ExprId, new: ExprId) -> ExprId {
    if expr == old {
        return new;
    }
    let (Expr { kind, ty, precision, span }, mut is_first) = (module[expr], true);
    let kind = module.map_operands(kind, &mut |module, operand| match std::mem::take(&mut is_first) {
        true => replace(module, operand, old, new),
        false => operand,
    });
    module.add_expr(kind, ty, precision, span)
}
