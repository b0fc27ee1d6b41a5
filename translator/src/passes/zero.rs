//! The statements that set a variable of any type to zero.

use crate::ir::*;

/// An array with more scalars is zeroed in a loop.
const MOST_SCALARS: u64 = 32;

pub fn declare(module: &mut Module, var: VarId, block: &mut Block) {
    let place = module.add_var_expr(var, module[var].span);
    let value = whole_zero(module, place);
    block.push(Stmt { kind: StmtKind::Declare(var, value), span: module[var].span });
    if value.is_none() {
        zero(module, place, block);
    }
}

/// Zero as one expression, for a type that has no members or elements.
fn whole_zero(module: &mut Module, like: ExprId) -> Option<ExprId> {
    let Expr { ty, span, .. } = module[like];
    match ty {
        Type::Reference(_) | Type::Cooperative(_) => {
            let null = ExprKind::Builtin(Builtin::Optional(Optional::Null), module.add_operands(&[]));
            Some(module.add_expr(null, ty, Precision::None, span))
        }
        _ => ty.scalar().map(|_| module.add_constant(ty, &vec![0; ty.components().into()], span)),
    }
}

pub fn zero(module: &mut Module, place: ExprId, block: &mut Block) {
    let Expr { ty, span, .. } = module[place];
    if let Some(value) = whole_zero(module, place) {
        return block.push(build::store(module, place, value));
    }
    // Some outputs take only constant indices.
    let is_output = module.root(place).is_some_and(|var| module[var].storage == Storage::Output);
    let is_long = module.scalar_count(ty) > MOST_SCALARS && !is_output;
    if matches!(ty, Type::Array(id) if is_long || matches!(module[id].length, Length::Specialized(..))) {
        let [first, step] = [0, 1].map(|value| build::int(module, value, span));
        return each_element(module, place, first, step, block);
    }
    for position in 0..build::part_count(module, ty) {
        let part = build::part(module, place, position);
        zero(module, part, block);
    }
}

/// `for (int i = first; i < length; i += step)` over the elements of an array.
pub fn each_element(module: &mut Module, array: ExprId, first: ExprId, step: ExprId, block: &mut Block) {
    let Expr { ty: Type::Array(id), span, .. } = module[array] else { return };
    let length = match module[id].length {
        Length::Specialized(var, _) => module.add_var_expr(var, span),
        length => build::int(module, length.count().unwrap_or(0), span),
    };
    let (mut repeat, length) = (Box::<Loop>::default(), build::to_int(module, length));
    let precision = if module.facts.may_lack_highp { Precision::Medium } else { Precision::High };
    let like = module.add_expr(module[first].kind, Type::INT, precision, span);
    let index = build::declare(module, "i", like, Some(first), &mut repeat.start);
    repeat.condition = Some(build::binary(module, BinaryOp::Less, index, length));
    let next = build::binary(module, BinaryOp::Add, index, step);
    repeat.step.push(build::store(module, index, next));
    let element = build::index(module, array, index);
    zero(module, element, &mut repeat.body);
    block.push(Stmt { kind: StmtKind::Loop(repeat), span });
}
