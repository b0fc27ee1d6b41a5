//! Drops the memory barriers that stand next to a `barrier()`, which in Metal orders the group's memory itself.
//!
//! A fence of its own needs MSL 3.2, so this keeps the usual `memoryBarrierShared(); barrier();` at 2.0. A fence that
//! publishes a `coherent` resource to other groups stays.

use super::order::{Memories, Order, Scope};
use crate::analysis::Usage;
use crate::ir::*;

/// What the barriers of a shader have to order.
#[derive(Clone, Copy, Default)]
pub struct Fences {
    /// The kinds of resource that the shader may write to.
    pub written: Memories,
    /// Whether it has a fence that other groups can see the effect of.
    pub across_groups: bool,
    has_coherent: bool,
}

pub fn merge_fences(module: &mut Module, usage: &Usage, pointees: &[VarId]) -> Fences {
    let mut fences = Fences::default();
    for &var in &module.globals {
        if usage.uses(var) && Fences::is_writable_resource(module, var) {
            let Variable { storage, qualifiers, .. } = &module[var];
            fences.written.buffers |= *storage == Storage::Buffer && !qualifiers.memory.readonly;
            fences.written.images |= *storage != Storage::Buffer && !qualifiers.memory.readonly;
            fences.has_coherent |= Fences::is_coherent(module, var);
        }
    }
    for &var in pointees {
        fences.written.buffers |= !module[var].qualifiers.memory.readonly;
        fences.has_coherent |= Fences::is_coherent(module, var);
    }
    let may_order = |call: Builtin| matches!(call, Builtin::Optional(_)) || Order::of_fence(call).is_some();
    if build::has_node(module, &|node| matches!(node.kind, ExprKind::Builtin(call, _) if may_order(call))) {
        build::each_block(module, &usage.functions, &mut |module, block| merge(module, block, &mut fences));
    }
    fences
}

impl Fences {
    /// Whether `var` is a storage block or a storage image.
    pub fn is_writable_resource(module: &Module, var: VarId) -> bool {
        matches!(module[var].storage, Storage::Buffer)
            || matches!(module.innermost(module[var].ty), Type::Image(ImageType { kind: ImageKind::Storage, .. }))
    }

    /// Whether a buffer or an image, or a member of the buffer, is `coherent`, `volatile` or `nonprivate`.
    pub fn is_coherent(module: &Module, var: VarId) -> bool {
        let test = |&Qualifiers { memory, .. }: &Qualifiers| memory.coherent || memory.volatile || memory.nonprivate;
        test(&module[var].qualifiers)
            || module.block(var).is_some_and(|id| module[id].members.iter().any(|member| test(&member.qualifiers)))
    }
}

fn merge(module: &Module, block: &mut Block, fences: &mut Fences) {
    let called = |stmt: &Stmt| match stmt.kind {
        StmtKind::Evaluate(call) => match module[call].kind {
            ExprKind::Builtin(builtin, _) => Some(builtin),
            _ => None,
        },
        _ => None,
    };
    let fence = |stmt: &Stmt| called(stmt).and_then(Order::of_fence);
    let waiting = |stmt: &Stmt| called(stmt).and_then(Scope::waiting_at);
    let orders = |stmt: &Stmt| waiting(stmt).is_some() || fence(stmt).is_some();
    let mut kept = Vec::with_capacity(block.len());
    for run in block.chunk_by(|first, second| orders(first) && orders(second)) {
        let widest = run.iter().filter_map(waiting).max();
        for stmt in run {
            let publishes = fences.has_coherent && fence(stmt).is_some_and(Order::reaches_other_groups);
            fences.across_groups |= publishes;
            kept.push(publishes || fence(stmt).is_none_or(|order| Some(order.scope.min(Scope::Workgroup)) > widest));
        }
    }
    let mut kept = kept.into_iter();
    block.retain(|_| kept.next() == Some(true));
    for stmt in block {
        stmt.each_expr(&mut |expr| {
            if let ExprKind::Builtin(builtin, list) = module[expr].kind
                && let Some((order, _)) = Order::of_call(module, builtin, &module[list])
            {
                fences.across_groups |= fences.has_coherent && order.reaches_other_groups();
            }
        });
    }
}
