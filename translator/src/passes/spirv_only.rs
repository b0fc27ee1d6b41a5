//! Refuses, for MSL and GLSL output, the features of Vulkan that only SPIR-V carries.

use shadebake_types::{Stage, Target};

use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::{
    Block, Builtin, BuiltinVar, ExprId, ExprKind, Length, Module, Optional, Qualifiers, StmtKind, Storage, Type, VarId,
};

/// A feature, and a place that uses it.
type Use = (String, Span);

/// Reports the first such feature, and says whether there is none.
pub fn refuse_spirv_only(module: &Module, target: Target, report: &mut Report) -> bool {
    let Some((feature, span)) = first_use(module, target) else { return true };
    let message = format!("{feature} cannot be translated to `{}`", target.name());
    report.error(Code::Unsupported, span, message).help("the target `spirv` has it");
    false
}

fn first_use(module: &Module, target: Target) -> Option<Use> {
    use Stage::*;
    if !matches!(module.stage, Vertex | TessControl | TessEval | Geometry | Fragment | Compute) {
        return Some((format!("the {} stage", module.stage), module.span));
    }
    let modes = &module.modes;
    let layouts = [
        (modes.derivative_group.is_some(), "a derivative group"),
        (modes.quad_derivatives || modes.full_quads, "quad control"),
        (modes.maximal_reconvergence || modes.subgroup_uniform_control_flow, "a guarantee of reconvergence"),
    ];
    if let Some((_, feature)) = layouts.into_iter().find(|&(is_stated, _)| is_stated) {
        return Some((feature.into(), module.span));
    }
    let in_global = |&var: &VarId| global(module, var, target).map(|feature| (feature, module[var].span));
    let found = module.globals.iter().find_map(in_global);
    if found.is_some() || !has_suspects(module) {
        return found;
    }
    Usage::of(module).functions.into_iter().find_map(|function| block(module, &module[function].body, target))
}

/// Whether any code, running or not, may hold such a feature. This is much quicker than a walk.
fn has_suspects(module: &Module) -> bool {
    let is_suspect = |ty: Type| matches!(ty, Type::Reference(_) | Type::Cooperative(_) | Type::RayQuery);
    let (exprs, variables, mut at) = (module.exprs.as_slice(), module.variables.as_slice(), 0);
    while at < exprs.len() {
        if matches!(exprs[at].kind, ExprKind::Builtin(Builtin::Optional(_), _)) || is_suspect(exprs[at].ty) {
            return true;
        }
        at += 1;
    }
    variables.iter().any(|variable| is_suspect(variable.ty))
        || module.arrays.as_slice().iter().any(|array| is_suspect(array.element))
        || module.structs.iter().any(|definition| definition.members.iter().any(|member| is_suspect(member.ty)))
}

fn global(module: &Module, var: VarId, target: Target) -> Option<String> {
    use BuiltinVar::*;
    let variable = &module[var];
    let members = module.block(var).map_or(&[][..], |id| &module[id].members);
    let has =
        |test: fn(&Qualifiers) -> bool| test(&variable.qualifiers) || members.iter().any(|own| test(&own.qualifiers));
    let feature = match (variable.storage, variable.qualifiers.builtin) {
        (_, Some(DeviceIndex | ShadingRate | PrimitiveShadingRate))
        | (_, Some(FragSize | FragInvocationCount | BaryCoord | BaryCoordNoPersp)) => {
            return Some(format!("`{}`", &module[variable.name]));
        }
        (Storage::Shared, _) if target == Target::Msl => return of_type(module, variable.ty),
        (Storage::Shared, _) if !members.is_empty() => "a `shared` block",
        (Storage::Shared, _) if variable.init.is_some() => "an initializer of a `shared` variable",
        _ if matches!(variable.ty, Type::Array(id) if module[id].length == Length::Runtime) => {
            "an array of resources without a size"
        }
        _ if has(|own| own.per_primitive) => "`perprimitiveEXT`",
        _ if has(|own| own.per_vertex) => "`pervertexEXT`",
        _ if target != Target::Msl && has(|own| own.memory.nonprivate) => "`nonprivate`",
        _ => return of_type(module, variable.ty),
    };
    Some(feature.into())
}

fn of_type(module: &Module, ty: Type) -> Option<String> {
    match module.innermost(ty) {
        Type::Reference(_) => Some("a buffer reference".into()),
        Type::Cooperative(_) => Some("a cooperative matrix".into()),
        own @ (Type::AccelerationStructure | Type::RayQuery) => Some(format!("`{}`", module.type_name(own))),
        Type::Image(image) if image.scalar.bytes() != 4 => Some(format!("`{}`", image.spelling())),
        Type::Struct(id) => module[id].members.iter().find_map(|member| of_type(module, member.ty)),
        _ => None,
    }
}

fn block(module: &Module, statements: &Block, target: Target) -> Option<Use> {
    let mut found = None;
    for stmt in statements {
        if let StmtKind::Declare(var, _) = stmt.kind {
            found = of_type(module, module[var].ty).map(|feature| (feature, module[var].span));
        }
        stmt.each_expr(&mut |own| found = found.take().or_else(|| expr(module, own, target)));
        stmt.each_block(&mut |inner| found = found.take().or_else(|| block(module, inner, target)));
        if found.is_some() {
            break;
        }
    }
    found
}

fn is_in_msl(function: Optional) -> bool {
    use Optional::*;
    matches!(function, NonUniform | Null | Atomic(_) | ImageAtomic(_) | ControlBarrier | MemoryBarrier)
}

fn is_in_glsl(function: Optional) -> bool {
    use Optional::*;
    matches!(function, Clock | RealtimeClock | Clamped(_) | Sparse { .. } | SparseImageLoad | TexelsResident)
}

fn expr(module: &Module, id: ExprId, target: Target) -> Option<Use> {
    let node = &module[id];
    match node.kind {
        ExprKind::Const(_) | ExprKind::Var(_) => return None,
        ExprKind::Builtin(builtin @ Builtin::Optional(function), _)
            if !(if target == Target::Msl { is_in_msl(function) } else { is_in_glsl(function) }) =>
        {
            return Some((format!("`{}`", builtin.name()), node.span));
        }
        _ if matches!(node.ty, Type::Reference(_) | Type::Cooperative(_)) => {
            return of_type(module, node.ty).map(|feature| (feature, node.span));
        }
        _ => {}
    }
    let mut position = 0;
    while let Some(operand) = module.operand(node.kind, position) {
        if let Some(found) = expr(module, operand, target) {
            return Some(found);
        }
        position += 1;
    }
    None
}
