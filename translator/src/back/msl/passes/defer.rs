//! Computes in `main` the specialization constants that Metal could only make by running code before it.
//!
//! A library cannot have global constructors, and a matrix at program scope needs one.
//!
//! ```text
//! const mat2 M = mat2(SCALE);      mat2 M;  void main() { M = mat2(SCALE); … }
//! ```

use super::constants::{in_order, needed};
use crate::analysis::{Usage, with_their_inputs};
use crate::ir::*;
use crate::passes::legalize::constant_parts::simplify;

pub fn defer_constants(module: &mut Module, usage: &mut Usage) {
    let mut order = in_order(module);
    if order.is_empty() {
        return;
    }
    for &var in &order {
        module[var].init = module[var].init.map(|init| simplify(module, init));
    }
    let is_length = with_their_inputs(module, Vec::new());
    let is_needed = needed(module, usage);
    order.extend(module.globals.iter().filter(|&&var| module[var].storage == Storage::Private));

    let mut is_deferred = vec![false; is_needed.len()];
    let mut prologue = Vec::new();
    for var in order {
        let at = var.0 as usize;
        let Variable { storage, init: Some(init), span, .. } = module[var] else { continue };
        let must_wait = |node: &Expr| match node.kind {
            ExprKind::Var(other) if is_deferred[other.0 as usize] => true,
            _ => storage == Storage::SpecConstant && module.contains(node.ty, &|ty| matches!(ty, Type::Matrix(..))),
        };
        if !is_length[at] && build::any_node(module, init, &must_wait) {
            is_deferred[at] = true;
            module[var] = Variable { storage: Storage::Private, init: None, value: None, ..module[var] };
            if is_needed[at] {
                let place = module.add_var_expr(var, span);
                prologue.push(build::store(module, place, init));
            }
        }
    }
    if !prologue.is_empty() {
        build::run_first(module, prologue);
        *usage = Usage::of(module);
    }
}
