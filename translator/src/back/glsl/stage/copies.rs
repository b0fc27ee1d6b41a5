//! Makes it safe to copy an array or a struct part by part, as NVIDIA's driver does and as ES 1.00 must.
//!
//! ```text
//! nodes[nodes[0].next] = node;      int t = nodes[0].next;  nodes[t] = node;
//! ```

use crate::ir::build::Term;
use crate::ir::*;

pub fn copy_indices(module: &mut Module) {
    let picks_an_aggregate = |node: &Expr| {
        matches!(*node, Expr { kind: ExprKind::Index(_, index), ty: Type::Array(_) | Type::Struct(_), .. }
            if !matches!(module[index].kind, ExprKind::Const(_)))
    };
    if module.arrays.len() == 0 || !build::has_node(module, &picks_an_aggregate) {
        return;
    }
    build::expand_stmts(module, &mut |module, mut stmt, block| {
        if matches!(stmt.kind, StmtKind::Store(place, _) if matches!(module[place].ty, Type::Array(_) | Type::Struct(_)))
        {
            build::append(module, stmt.span, block, |b| stmt.map_exprs(&mut |side| save_indices(b.of(side)).id));
        }
        block.push(stmt);
    });
}

/// `place`, with each index saved that the copy may change.
fn save_indices(place: Term<'_>) -> Term<'_> {
    let b = place.b;
    match place.kind {
        ExprKind::Index(base, index) if build::any_node(&b.module(), index, &|node| may_change(&b.module(), node)) => {
            save_indices(b.of(base)).index(b.of(index).keep(""))
        }
        ExprKind::Field(base, _) | ExprKind::Index(base, _) => place.with_base(save_indices(b.of(base))),
        _ => place,
    }
}

/// Whether a copy may change what `node` gives. The driver reads an aggregate from the one that it was copied from, so
/// any that can be written counts.
fn may_change(module: &Module, node: &Expr) -> bool {
    match node.kind {
        ExprKind::Var(var) => matches!(node.ty, Type::Array(_) | Type::Struct(_)) && module[var].storage.is_writable(),
        kind => matches!(kind, ExprKind::Call(..)),
    }
}
