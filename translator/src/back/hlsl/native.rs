//! Makes the calls of HLSL's own functions and methods, which the IR holds as patterns of text.
//!
//! In a pattern, `$0` to `$9` are the arguments, `$*` is all of them, and `$T` is the type of the result.

use crate::ir::build::{Builder, Term};
use crate::ir::*;

/// A call that only gives a value.
pub fn value<'b>(b: Builder<'b>, pattern: &str, arguments: &[Term<'b>], ty: Type) -> Term<'b> {
    let pattern = b.module_mut().names.intern(pattern);
    b.builtin(Builtin::Optional(Optional::Native(pattern)), arguments, ty)
}

/// A call that has effects, or must keep its place.
pub fn action<'b>(b: Builder<'b>, pattern: &str, arguments: &[Term<'b>], ty: Type) -> Term<'b> {
    let pattern = b.module_mut().names.intern(pattern);
    b.builtin(Builtin::Optional(Optional::NativeAction(pattern)), arguments, ty)
}

/// Writes a call as a statement.
pub fn run<'b>(b: Builder<'b>, pattern: &str, arguments: &[Term<'b>]) {
    action(b, pattern, arguments, Type::Void).run();
}

/// Zero of any type.
pub fn zero(b: Builder<'_>, ty: Type) -> Term<'_> {
    b.builtin(Builtin::Optional(Optional::Null), &[], ty)
}

/// The bits of `value` as another type of the same size.
pub fn bitcast(value: Term<'_>, ty: Type) -> Term<'_> {
    if value.ty == ty { value } else { value.b.builtin(Builtin::Bitcast, &[value], ty) }
}

/// Gives the value of a call from the statements that it writes, or `None` for a call without a result.
pub type Lower<'l> = dyn for<'b> FnMut(Term<'b>, Builtin) -> Option<Term<'b>> + 'l;

/// Replaces each call that `is_wanted` with the statements that `lower` writes. The functions must have effects, so
/// that each call is the whole value of a statement.
pub fn lower_calls(module: &mut Module, is_wanted: &dyn Fn(Builtin) -> bool, lower: &mut Lower<'_>) {
    if !build::has_node(module, &|node| matches!(node.kind, ExprKind::Builtin(builtin, _) if is_wanted(builtin))) {
        return;
    }
    build::expand_stmts(module, &mut |module, mut stmt, block| {
        let is_evaluated = matches!(stmt.kind, StmtKind::Evaluate(_));
        if let StmtKind::Declare(_, Some(call))
        | StmtKind::Store(_, call)
        | StmtKind::Return(Some(call))
        | StmtKind::Evaluate(call) = &mut stmt.kind
            && let ExprKind::Builtin(builtin, _) = module[*call].kind
            && is_wanted(builtin)
        {
            let result = build::append(module, module[*call].span, block, |b| Some(lower(b.of(*call), builtin)?.id));
            match result {
                Some(result) if !is_evaluated || module.has_effects(result) => *call = result,
                _ => return,
            }
        }
        block.push(stmt);
    });
}

/// The pattern for a method of the first of `count` arguments.
pub fn method(name: &str, count: usize) -> String {
    const REST: &str = "$1, $2, $3, $4, $5, $6, $7, $8, $9";
    let mut pattern = String::with_capacity(64);
    pattern.push_str("$0.");
    pattern.push_str(name);
    pattern.push('(');
    pattern.push_str(&REST[..(4 * count).saturating_sub(6)]);
    pattern.push(')');
    pattern
}
