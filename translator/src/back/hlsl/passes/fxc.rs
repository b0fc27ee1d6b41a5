//! Steers clear of what only FXC refuses.

use shadebake_types::Stage;

use crate::base::vectors::ToVec;
use crate::ir::*;

/// FXC cannot store at a dynamic index into an array that is a member of a struct.
///
/// ```text
/// stack.items[n] = x;      float items[8] = stack.items;  items[n] = x;  stack.items = items;
/// ```
pub fn copy_member_arrays(module: &mut Module) {
    let is_dynamic = |module: &Module, node: &Expr| matches!(node.kind, ExprKind::Index(base, index) if matches!(module[base].ty, Type::Array(_)) && module.constant(index).is_none());
    if module.structs.is_empty() || !build::has_node(module, &|node| is_dynamic(module, node)) {
        return;
    }
    build::expand_stmts(module, &mut |module, stmt, block| {
        let StmtKind::Store(place, value) = stmt.kind else { return block.push(stmt) };
        let links = std::iter::successors(Some(place), |&link| module.operand(module[link].kind, 0)).to_vec();
        let Some(first) = links.iter().rposition(|&link| is_dynamic(module, &module[link])) else {
            return block.push(stmt);
        };
        let is_member = links[first..].iter().any(|&link| matches!(module[link].kind, ExprKind::Field(..)));
        if !is_member || module.root(place).is_none_or(|var| !module[var].storage.is_own()) {
            return block.push(stmt);
        }
        build::append(module, stmt.span, block, |b| {
            let array = b.of(links[first + 1]);
            let copy = array.keep("elements");
            links[..=first].iter().rfold(copy, |base, &link| b.of(link).with_base(base)).store(value);
            array.store(copy);
        });
    });
}

/// Whether arrays of `patch` outputs share their registers. FXC's optimiser makes a loop of the copies into those, and then
/// refuses its index.
pub fn interleaves_patch_arrays(module: &Module) -> bool {
    module.stage == Stage::TessControl
        && module.globals.iter().any(|&var| {
            let Variable { ty, qualifiers, .. } = module[var];
            qualifiers.patch && qualifiers.component.is_some() && matches!(ty, Type::Array(_))
        })
}
