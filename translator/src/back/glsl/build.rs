//! The IR's shorthand, and the nodes and questions that only these passes share.

use crate::base::names::Name;
use crate::base::source::Span;
pub use crate::ir::build::*;
use crate::ir::*;

/// `for (int name = 0; name < count; name++) {}`, as Appendix A of ES 1.00 wants it, and its index.
pub fn counted_loop(module: &mut Module, name: &str, count: ExprId) -> (Box<Loop>, ExprId) {
    let span = module[count].span;
    let (mut repeat, zero, one) = (Box::<Loop>::default(), int(module, 0, span), int(module, 1, span));
    module[zero].precision = Precision::Medium;
    let counter = declare(module, name, zero, Some(zero), &mut repeat.start);
    repeat.condition = Some(binary(module, BinaryOp::Less, counter, count));
    let next = binary(module, BinaryOp::Add, counter, one);
    repeat.step.push(store(module, counter, next));
    (repeat, counter)
}

/// The length of an array, as an `int`.
pub fn length(module: &mut Module, length: Length, span: Span) -> ExprId {
    let count = match length {
        Length::Specialized(constant, _) => module.add_var_expr(constant, span),
        length => int(module, length.count().unwrap_or(0), span),
    };
    to_int(module, count)
}

/// Whether the output may use `expr` as a constant expression. Specialization constants are constants there.
pub fn is_constant(module: &Module, expr: ExprId) -> bool {
    !any_node(module, expr, &|node| match node.kind {
        ExprKind::Var(var) => !matches!(module[var].storage, Storage::Const | Storage::SpecConstant),
        ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::ArrayLength(_) => true,
        _ => false,
    })
}

/// Whether a global is a block that has become plain uniforms, one for each member.
pub fn is_loose_block(module: &Module, var: VarId) -> bool {
    let Variable { storage, qualifiers, .. } = &module[var];
    matches!(storage, Storage::Uniform) && qualifiers.packing.is_none() && module.block(var).is_some()
}

/// [`Module::interface_name`], interned.
pub fn outer_name(module: &Module, var: VarId) -> Name {
    match module.block(var) {
        Some(id) => module[id].name,
        None => module[var].name,
    }
}

pub fn set_outer_name(module: &mut Module, var: VarId, name: &str) {
    let name = module.names.intern(name);
    match module.block(var) {
        Some(id) => module[id].name = name,
        None => module[var].name = name,
    }
}

/// Gives a block an instance name, if it has none, so that its members leave the global scope.
pub fn name_instance(module: &mut Module, var: VarId) {
    if module[var].name == Name::NONE {
        let name = format!("{}_members", module.interface_name(var).trim_end_matches('_'));
        module[var].name = module.names.intern(&name);
    }
}

/// Whether a global passes from one stage to the next.
pub fn is_varying(module: &Module, var: VarId) -> bool {
    let passes = match module[var].storage {
        Storage::Input => !matches!(module.stage, shadebake_types::Stage::Vertex),
        Storage::Output => !matches!(module.stage, shadebake_types::Stage::Fragment),
        _ => false,
    };
    passes && module[var].qualifiers.builtin.is_none()
}

/// The type of an input or output for one vertex.
pub fn vertex_type(module: &Module, var: VarId) -> Type {
    match module[var].ty {
        Type::Array(array) if module.is_per_vertex(var) => module[array].element,
        ty => ty,
    }
}

/// Whether a type is one that takes a precision qualifier.
pub fn has_precision(module: &Module, ty: Type) -> bool {
    match module.innermost(ty) {
        Type::Image(_) | Type::AtomicCounter => true,
        ty => matches!(ty.scalar(), Some(Scalar::F32 | Scalar::I32 | Scalar::U32)),
    }
}

/// Whether the API or another stage sees a global.
pub fn is_interface(module: &Module, var: VarId) -> bool {
    matches!(module[var].storage, Storage::Input | Storage::Output | Storage::Uniform | Storage::Buffer)
}

/// Whether a global is a member of the output block `gl_PerVertex`.
pub fn is_vertex_output(module: &Module, var: VarId) -> bool {
    use BuiltinVar::{ClipDistance, CullDistance, PointSize, Position};
    matches!(module[var].qualifiers.builtin, Some(Position | PointSize | ClipDistance | CullDistance))
        && module[var].storage == Storage::Output
}

/// The built-in variables, with those that a redeclared block lists and no code names, which are not among the globals.
pub fn stated_builtins(module: &Module) -> impl Iterator<Item = VarId> {
    let all = (0..if module.redeclared.is_empty() { 0 } else { module.variables.len() }).map(VarId);
    let globals = module.globals.iter().copied().filter(|_| module.redeclared.is_empty());
    all.chain(globals).filter(|&var| module[var].qualifiers.builtin.is_some())
}
