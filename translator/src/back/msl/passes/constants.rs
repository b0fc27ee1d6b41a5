//! Finds the specialization constants that are needed, and those that must be known while Metal compiles.
//!
//! A function constant cannot size an array, so whatever an array's length depends on becomes a macro.

use crate::analysis::Usage;
use crate::ir::*;

/// The most nodes that are copied for one part of a constant, so that a chain of them cannot grow without bound.
const PART_NODES: u32 = 64;

#[derive(Clone, Copy)]
pub struct Constant {
    pub var: VarId,
    pub sizes_array: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    None,
    Value,
    Length,
}

/// Gives the needed constants, each after those that it names.
pub fn plan_constants(module: &Module, usage: &Usage) -> Vec<Constant> {
    let is_specialized = |&var: &VarId| matches!(module[var].storage, Storage::SpecConstant);
    let all: Vec<VarId> = module.globals.iter().copied().filter(is_specialized).collect();
    if all.is_empty() {
        return Vec::new();
    }
    let mut needs = vec![Need::None; module.variables.len() as usize];
    for array in module.arrays.as_slice() {
        if let Length::Specialized(var, _) = array.length {
            needs[var.0 as usize] = Need::Length;
        }
    }
    let mut roots = Vec::new();
    for &var in module.globals.iter().filter(|&&var| usage.uses(var)) {
        match module[var] {
            Variable { storage: Storage::SpecConstant, .. } => roots.push(var),
            Variable { storage: Storage::Private, init: Some(init), .. } => named(module, init, &mut roots),
            _ => {}
        }
    }
    for var in roots {
        needs[var.0 as usize] = needs[var.0 as usize].max(Need::Value);
    }

    let order = in_order(module, &all);
    for &var in order.iter().rev() {
        for operand in operands(module, var) {
            needs[operand.0 as usize] = needs[operand.0 as usize].max(needs[var.0 as usize]);
        }
    }
    // The host sets an id in one way, and a function constant has one type.
    for size in module.modes.local_size_constants.into_iter().flatten() {
        let sharers: Vec<VarId> = module.constants_with_id_of(size).chain([size]).collect();
        if sharers.iter().any(|&var| needs[var.0 as usize] == Need::Length || module[var].ty != module[size].ty) {
            for var in sharers {
                if needs[var.0 as usize] == Need::Value {
                    needs[var.0 as usize] = Need::Length;
                }
            }
        }
    }
    let needed = order.into_iter().filter(|var| needs[var.0 as usize] != Need::None);
    needed.map(|var| Constant { var, sizes_array: needs[var.0 as usize] == Need::Length }).collect()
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
    let mut operands = (0..).map_while(|position| module.operand(module[expr].kind, position));
    *budget > 0 && operands.all(|operand| spend(module, operand, budget))
}

/// Whether C++ can compute `expr` while it compiles, which it cannot do with Metal's vectors.
pub fn is_of_scalars(module: &Module, expr: ExprId) -> bool {
    let mut operands = (0..).map_while(|position| module.operand(module[expr].kind, position));
    matches!(module[expr].ty, Type::Scalar(_)) && operands.all(|operand| is_of_scalars(module, operand))
}

/// Adds the specialization constants that `expr` names.
pub(super) fn named(module: &Module, expr: ExprId, found: &mut Vec<VarId>) {
    let kind = module[expr].kind;
    if let ExprKind::Var(var) = kind
        && module[var].storage == Storage::SpecConstant
    {
        found.push(var);
    }
    (0..).map_while(|position| module.operand(kind, position)).for_each(|operand| named(module, operand, found));
}

fn operands(module: &Module, var: VarId) -> Vec<VarId> {
    let mut found = Vec::new();
    module[var].init.into_iter().for_each(|init| named(module, init, &mut found));
    found
}

/// `all`, with each constant after those that it names.
pub(super) fn in_order(module: &Module, all: &[VarId]) -> Vec<VarId> {
    let mut entered = vec![false; module.variables.len() as usize];
    let mut stack: Vec<(VarId, bool)> = all.iter().rev().map(|&var| (var, false)).collect();
    let mut order = Vec::new();
    while let Some((var, operands_done)) = stack.pop() {
        if operands_done {
            order.push(var);
        } else if !std::mem::replace(&mut entered[var.0 as usize], true) {
            stack.push((var, true));
            stack.extend(operands(module, var).into_iter().map(|operand| (operand, false)));
        }
    }
    order
}
