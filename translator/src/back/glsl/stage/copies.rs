//! Makes it safe to copy an array or a struct part by part, as NVIDIA's driver does and as ES 1.00 must.
//!
//! ```text
//! nodes[nodes[0].next] = node;      int t = nodes[0].next;  nodes[t] = node;
//! ```

use crate::back::glsl::build;
use crate::ir::*;

pub fn copy_indices(module: &mut Module) {
    if !picks_an_aggregate(module) {
        return;
    }
    build::expand_stmts(module, &mut |module, mut stmt, block| {
        if let StmtKind::Store(place, value) = stmt.kind
            && matches!(module[place].ty, Type::Array(_) | Type::Struct(_))
        {
            let place = save_indices(module, place, block);
            stmt.kind = StmtKind::Store(place, save_indices(module, value, block));
        }
        block.push(stmt);
    });
}

/// Whether some index that is not a constant gives an array or a struct.
fn picks_an_aggregate(module: &Module) -> bool {
    let (nodes, mut at) = (module.exprs.as_slice(), 0);
    while at < nodes.len() {
        if let Expr { kind: ExprKind::Index(_, index), ty: Type::Array(_) | Type::Struct(_), .. } = nodes[at]
            && !matches!(module[index].kind, ExprKind::Const(_))
        {
            return true;
        }
        at += 1;
    }
    false
}

/// `place`, with each index saved that the copy may change.
fn save_indices(module: &mut Module, place: ExprId, block: &mut Block) -> ExprId {
    let Expr { kind, ty, precision, span } = module[place];
    let saved = match kind {
        ExprKind::Field(base, member) => ExprKind::Field(save_indices(module, base, block), member),
        ExprKind::Index(base, mut index) => {
            let base = save_indices(module, base, block);
            if build::any_node(module, index, &|node| may_change(module, node)) {
                index = build::declare(module, "", index, Some(index), block);
            }
            ExprKind::Index(base, index)
        }
        _ => kind,
    };
    if saved == kind { place } else { module.add_expr(saved, ty, precision, span) }
}

/// Whether a copy may change what `node` gives. The driver reads an aggregate from the one that it was copied from, so
/// any that can be written counts.
fn may_change(module: &Module, node: &Expr) -> bool {
    match node.kind {
        ExprKind::Var(var) => matches!(node.ty, Type::Array(_) | Type::Struct(_)) && module[var].storage.is_writable(),
        kind => matches!(kind, ExprKind::Call(..)),
    }
}
