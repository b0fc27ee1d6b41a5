//! Which elements of a global array the code may reach.

use crate::ir::{ExprId, ExprKind, Module, VarId};

/// The constant indices into `var`, in order. With any other use of it, all its indices. Dead code counts too.
pub fn named_elements(module: &Module, var: VarId) -> Vec<u32> {
    let is_array = |expr: ExprId| module[expr].kind == ExprKind::Var(var);
    let mut is_indexed = vec![false; module.exprs.len() as usize];
    let mut elements = Vec::new();
    for node in module.exprs.as_slice() {
        if let ExprKind::Index(base, index) = node.kind
            && is_array(base)
        {
            is_indexed[base.0 as usize] = true;
            elements.push(module.constant_integer(index).map(|index| index as u32));
        }
    }
    let is_used_whole = (0..).map(ExprId).zip(is_indexed).any(|(expr, is_indexed)| !is_indexed && is_array(expr));
    elements.sort_unstable();
    elements.dedup();
    let named: Option<Vec<u32>> = elements.into_iter().collect();
    named.filter(|_| !is_used_whole).unwrap_or_else(|| (0..module.element_count(module[var].ty)).collect())
}
