//! Finds the specialization constants that are needed, and those that must be known while Metal compiles.
//!
//! A function constant cannot size an array, so whatever an array's length depends on becomes a macro.

use crate::analysis::{Usage, with_their_inputs};
use crate::ir::*;

/// The most nodes that are copied for one part of a constant, so that a chain of them cannot grow without bound.
const PART_NODES: u32 = 64;

#[derive(Clone, Copy)]
pub struct Constant {
    pub var: VarId,
    pub sizes_array: bool,
}

/// Gives the needed constants, each after those that it names.
pub fn plan_constants(module: &Module, usage: &Usage) -> Vec<Constant> {
    let order = in_order(module);
    if order.is_empty() {
        return Vec::new();
    }
    let is_needed = needed(module, usage);
    let mut is_macro = with_their_inputs(module, Vec::new());
    // The host sets an id in one way, and a function constant has one type.
    for size in module.modes.local_size_constants.into_iter().flatten() {
        let sharers: Vec<VarId> = module.constants_with_id_of(size).chain([size]).collect();
        if sharers.iter().any(|&var| is_macro[var.0 as usize] || module[var].ty != module[size].ty) {
            sharers.into_iter().for_each(|var| is_macro[var.0 as usize] = true);
        }
    }
    let needed = order.into_iter().filter(|var| is_needed[var.0 as usize]);
    needed.map(|var| Constant { var, sizes_array: is_macro[var.0 as usize] }).collect()
}

/// By variable: whether it is a global that the code or an array's length depends on.
pub(super) fn needed(module: &Module, usage: &Usage) -> Vec<bool> {
    with_their_inputs(module, module.globals.iter().copied().filter(|&var| usage.uses(var)).collect())
}

/// Computes `(gl_WorkGroupSize * 2u).x` and the like from scalars, so that a length depends on those alone.
pub(super) fn simplify(module: &mut Module, expr: ExprId) -> ExprId {
    let Expr { kind, ty, precision, span } = module[expr];
    if module.operand(kind, 0).is_none() {
        return expr;
    }
    let kind = module.map_operands(kind, &mut simplify);
    let part = match kind {
        ExprKind::Swizzle(base, swizzle) if swizzle.len == 1 => Some((base, swizzle.components[0] as usize)),
        ExprKind::Field(base, member) => Some((base, member as usize)),
        ExprKind::Index(base, index) => module.constant_integer(index).map(|index| (base, index as usize)),
        _ => None,
    };
    let found = part.and_then(|(base, position)| part_of(module, base, position, &mut { PART_NODES }));
    found.unwrap_or_else(|| module.add_expr(kind, ty, precision, span))
}

/// The component, element or member of `whole` at `position`, computed from parts alone. Each node spends `budget`.
fn part_of(module: &mut Module, whole: ExprId, position: usize, budget: &mut u32) -> Option<ExprId> {
    *budget = budget.checked_sub(1)?;
    let Expr { kind, ty, precision, span } = module[whole];
    match (kind, ty) {
        (_, Type::Scalar(_)) => spend(module, whole, budget).then_some(whole),
        (ExprKind::Var(var), _) => part_of(module, module[var].init?, position, budget),
        (ExprKind::Swizzle(base, swizzle), _) => {
            part_of(module, base, *swizzle.as_slice().get(position)? as usize, budget)
        }
        (ExprKind::Splat(scalar), _) => part_of(module, scalar, 0, budget),
        (ExprKind::Const(value), Type::Vector(scalar, _)) => {
            let bits = *module[value].get(position)?;
            Some(module.add_constant(Type::Scalar(scalar), &[bits], span))
        }
        (ExprKind::Construct(list), Type::Vector(..)) => {
            let components = |&operand: &ExprId| (0..module[operand].ty.components()).map(move |at| (operand, at));
            let (operand, at) = module[list].iter().flat_map(components).nth(position)?;
            part_of(module, operand, at as usize, budget)
        }
        (ExprKind::Construct(list), _) => {
            module[list].get(position).copied().filter(|&part| spend(module, part, budget))
        }
        (
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Convert(_) | ExprKind::Select(..),
            Type::Vector(scalar, _),
        ) => {
            let mut is_complete = true;
            let kind = module.map_operands(kind, &mut |module, operand| {
                let part = part_of(module, operand, position, budget);
                is_complete &= part.is_some();
                part.unwrap_or(operand)
            });
            is_complete.then(|| module.add_expr(kind, Type::Scalar(scalar), precision, span))
        }
        _ => None,
    }
}

fn spend(module: &Module, expr: ExprId, budget: &mut u32) -> bool {
    *budget = budget.saturating_sub(1);
    *budget > 0 && module.operands_of(module[expr].kind).all(|operand| spend(module, operand, budget))
}

/// The specialization constants, each after those that it names.
pub(super) fn in_order(module: &Module) -> Vec<VarId> {
    let is_specialized = |var: VarId| matches!(module[var].storage, Storage::SpecConstant);
    let all = module.globals.iter().filter(|&&var| is_specialized(var));
    let mut stack: Vec<(VarId, bool)> = all.rev().map(|&var| (var, false)).collect();
    let mut entered = vec![false; module.variables.len() as usize];
    let mut order = Vec::new();
    while let Some((var, operands_done)) = stack.pop() {
        if operands_done {
            order.push(var);
        } else if !std::mem::replace(&mut entered[var.0 as usize], true)
            && let Some(init) = module[var].init
        {
            stack.push((var, true));
            build::each_node(module, init, &mut |node| match module[node].kind {
                ExprKind::Var(operand) if is_specialized(operand) => stack.push((operand, false)),
                _ => {}
            });
        }
    }
    order
}
