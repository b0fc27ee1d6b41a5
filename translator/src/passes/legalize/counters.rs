//! Makes the atomic counters of each binding a storage block.
//!
//! ```text
//! layout(binding = 1, offset = 4) uniform atomic_uint hits;      buffer AtomicCounters1 { layout(offset = 4) uint hits; };
//! uint left = atomicCounterDecrement(hits);                      uint t = atomicAdd(hits, ~0u);  uint left = t - 1u;
//! ```

use std::mem;

use super::default_block::gather;
use super::specialize::specialize;
use crate::base::diagnostic::Report;
use crate::base::names::Name;
use crate::ir::*;
use crate::link::{Layout, Origin};

pub fn counters(module: &mut Module, stage: usize, layout: &Layout, report: &mut Report) {
    let buffers = layout.resources.iter().filter(|resource| matches!(resource.origin, Origin::Counters(_)));
    if buffers.clone().all(|buffer| buffer.declared_in(stage).next().is_none()) {
        return;
    }
    specialize(module, &|_, ty| ty == Type::AtomicCounter, report);
    for at in 0..module.functions.len() {
        let mut body = mem::take(&mut module.functions[at].body);
        split_decrements(module, &mut body);
        module.functions[at].body = body;
    }
    for expr in (0..module.exprs.len()).map(ExprId) {
        module[expr].ty = plain(module, module[expr].ty);
    }
    for expr in (0..module.exprs.len()).map(ExprId) {
        rewrite_call(module, expr);
    }
    for buffer in buffers {
        let mut members: Vec<(VarId, u32)> =
            buffer.declared_in(stage).map(|var| (var, module[var].qualifiers.offset.unwrap_or(0))).collect();
        members.sort_by_key(|&(_, offset)| offset);
        for &(var, _) in &members {
            module[var].ty = plain(module, module[var].ty);
        }
        let memory = Memory { coherent: true, ..Memory::NONE };
        let qualifiers = Qualifiers { packing: Some(Packing::Std430), memory, ..Qualifiers::NONE };
        gather(module, buffer, Storage::Buffer, qualifiers, &members);
    }
}

/// `ty` with `uint` in place of `atomic_uint`.
fn plain(module: &mut Module, ty: Type) -> Type {
    match ty {
        Type::AtomicCounter => Type::UINT,
        Type::Array(array) if module.innermost(ty) == Type::AtomicCounter => {
            let element = plain(module, module[array].element);
            module.array(element, module[array].length)
        }
        _ => ty,
    }
}

/// `atomicCounterDecrement` gives the value after the change, and `atomicAdd` the one before.
fn split_decrements(module: &mut Module, block: &mut Block) {
    for mut stmt in mem::take(block) {
        stmt.each_block_mut(&mut |inner| split_decrements(module, inner));
        if let StmtKind::Declare(_, Some(value)) | StmtKind::Store(_, value) | StmtKind::Return(Some(value)) =
            &mut stmt.kind
            && let Expr { kind: ExprKind::Builtin(Builtin::AtomicCounterDecrement, _), precision, span, .. } =
                module[*value]
        {
            let before = module.add_variable(Variable::new(Name::NONE, Type::UINT, precision, Storage::Local, span));
            block.push(Stmt { kind: StmtKind::Declare(before, Some(*value)), span });
            let (before, one) = (module.add_var_expr(before, span), module.add_constant(Type::UINT, &[1], span));
            *value = module.add_expr(ExprKind::Binary(BinaryOp::Subtract, before, one), Type::UINT, precision, span);
        }
        block.push(stmt);
    }
}

fn rewrite_call(module: &mut Module, expr: ExprId) {
    let Expr { kind: ExprKind::Builtin(builtin, arguments), precision, span, .. } = module[expr] else { return };
    let addend = match builtin {
        Builtin::AtomicCounter => return module[expr].kind = module[module[arguments][0]].kind,
        Builtin::AtomicCounterIncrement => module.add_constant(Type::UINT, &[1], span),
        Builtin::AtomicCounterDecrement => module.add_constant(Type::UINT, &[u32::MAX.into()], span),
        Builtin::CounterAtomic(AtomicOp::Subtract) => {
            module.add_expr(ExprKind::Unary(UnaryOp::Negate, module[arguments][1]), Type::UINT, precision, span)
        }
        Builtin::CounterAtomic(op) => return module[expr].kind = ExprKind::Builtin(Builtin::Atomic(op), arguments),
        _ => return,
    };
    let arguments = module.add_operands(&[module[arguments][0], addend]);
    module[expr].kind = ExprKind::Builtin(Builtin::Atomic(AtomicOp::Add), arguments);
}
