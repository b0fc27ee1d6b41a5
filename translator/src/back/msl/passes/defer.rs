//! Computes in `main` the specialization constants that Metal could only make by running code before it.
//!
//! A library cannot have global constructors, and a matrix at program scope needs one.
//!
//! ```text
//! const mat2 M = mat2(SCALE);      mat2 M;  void main() { M = mat2(SCALE); … }
//! ```

use super::constants::{in_order, named, simplify};
use crate::analysis::Usage;
use crate::ir::*;

pub fn defer_constants(module: &mut Module, usage: &mut Usage) {
    let is_specialized = |&var: &VarId| matches!(module[var].storage, Storage::SpecConstant);
    let all: Vec<VarId> = module.globals.iter().copied().filter(is_specialized).collect();
    if all.is_empty() {
        return;
    }
    for &var in &all {
        module[var].init = module[var].init.map(|init| simplify(module, init));
    }
    let mut is_length = vec![false; module.variables.len() as usize];
    for array in module.arrays.as_slice() {
        if let Length::Specialized(var, _) = array.length {
            is_length[var.0 as usize] = true;
        }
    }
    let mut order = in_order(module, &all);
    spread(module, &order, &mut is_length);
    order.extend(module.globals.iter().filter(|&&var| module[var].storage == Storage::Private));
    let mut is_needed: Vec<bool> = (0..module.variables.len()).map(|var| usage.uses(VarId(var))).collect();
    spread(module, &order, &mut is_needed);

    let mut is_deferred = vec![false; is_needed.len()];
    let mut prologue = Vec::new();
    for var in order {
        let at = var.0 as usize;
        let Variable { storage, init: Some(init), span, .. } = module[var] else { continue };
        let must_wait = |node: &Expr| match node.kind {
            ExprKind::Var(other) if is_deferred[other.0 as usize] => true,
            _ => storage == Storage::SpecConstant && module.contains(node.ty, &|ty| matches!(ty, Type::Matrix(..))),
        };
        if is_needed[at] && !is_length[at] && build::any_node(module, init, &must_wait) {
            is_deferred[at] = true;
            module[var] = Variable { storage: Storage::Private, init: None, value: None, ..module[var] };
            let place = module.add_var_expr(var, span);
            prologue.push(build::store(module, place, init));
        }
    }
    if !prologue.is_empty() {
        build::run_first(module, prologue);
        *usage = Usage::of(module);
    }
}

/// Marks the specialization constants that the marked globals name. In `order`, each comes after those that it names.
fn spread(module: &Module, order: &[VarId], marks: &mut [bool]) {
    for &var in order.iter().rev() {
        if let Some(init) = module[var].init.filter(|_| marks[var.0 as usize]) {
            let mut operands = Vec::new();
            named(module, init, &mut operands);
            operands.into_iter().for_each(|operand| marks[operand.0 as usize] = true);
        }
    }
}
