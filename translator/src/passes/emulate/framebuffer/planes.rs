//! Makes each plane of `GL_ANGLE_shader_pixel_local_storage` an `inout` output.
//!
//! ```text
//! layout(binding = 0, r32f) uniform pixelLocalANGLE p;      layout(location = 3) inout float p;
//! pixelLocalStoreANGLE(p, pixelLocalLoadANGLE(p) + 1.0);    p = (vec4(p, 0, 0, 1) + 1.0).x;
//! ```
//!
//! Planes count down from the last attachment that every device has, so that programs with different colour outputs
//! agree on where they are.

use shadebake_types::Stage;

use super::term::Writer;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::*;
use crate::passes::legalize::specialize::specialize;

pub(super) const LAST_PLANE: u32 = 3;

fn is_plane(ty: Type) -> bool {
    matches!(ty, Type::Image(ImageType { kind: ImageKind::Plane, .. }))
}

pub fn planes_to_outputs(module: &mut Module, report: &mut Report) {
    let is_named = |ty: Type| is_plane(module.innermost(ty));
    if module.stage != Stage::Fragment
        || !(module.globals.iter().any(|&var| is_named(module[var].ty))
            || module.structs.iter().any(|own| own.members.iter().any(|member| is_named(member.ty))))
    {
        return;
    }
    let holds_plane = |&var: &VarId| module.contains(module[var].ty, &is_plane);
    let (planes, errors): (Vec<VarId>, _) =
        (module.globals.iter().copied().filter(holds_plane).collect(), report.errors);
    planes.iter().for_each(|&plane| check_plane(module, plane, report));
    check_shader(module, report);
    if report.errors > errors {
        return;
    }
    specialize(module, &|_, ty| is_plane(ty), report);
    let is_colour = |&var: &VarId| module[var].storage == Storage::Output && module[var].qualifiers.builtin.is_none();
    if let [only] = module.globals.iter().copied().filter(is_colour).collect::<Vec<_>>()[..] {
        module[only].qualifiers.location.get_or_insert(0);
    }
    for var in planes {
        let Variable { qualifiers: Qualifiers { binding: Some(binding), format: Some(format), .. }, .. } = module[var]
        else {
            continue;
        };
        let (location, plane) = (Some(LAST_PLANE - binding), Some(format));
        let qualifiers = Qualifiers { location, plane, fetched: true, ..Qualifiers::NONE };
        let ty = Type::vector(format.scalar(), if format.is_atomic() { 1 } else { 4 });
        module[var] =
            Variable { ty, storage: Storage::Output, qualifiers, referenced: true, assigned: true, ..module[var] };
    }
    for at in 0..module.functions.len() {
        let mut body = std::mem::take(&mut module.functions[at].body);
        stores(module, &mut body);
        module.functions[at].body = body;
    }
    loads(module);
}

fn check_plane(module: &Module, var: VarId, report: &mut Report) {
    use Format::*;
    let Variable { ty, qualifiers, span, .. } = module[var];
    let message = match (ty, qualifiers.binding, qualifiers.format) {
        (Type::Array(_) | Type::Struct(_), ..) => "a plane cannot be in an array or a struct",
        (_, None, _) => "a plane needs a `binding`",
        (_, Some(binding), _) if binding > LAST_PLANE => "the `binding` of a plane must be from 0 to 3",
        (Type::Image(image), _, Some(format @ (Rgba8 | Rgba8i | Rgba8ui | R32f | R32ui)))
            if format.scalar() == image.scalar =>
        {
            return;
        }
        _ => "a plane needs a format that suits its type: `rgba8` or `r32f`, `rgba8i`, or `rgba8ui` or `r32ui`",
    };
    report.error(Code::InvalidLayout, span, message);
}

/// The extension's limits on the rest of the shader, which let any implementation take it.
fn check_shader(module: &Module, report: &mut Report) {
    fn jumps(block: &Block, is_main: bool, found: &mut Vec<(Span, &str)>) {
        for stmt in block {
            match stmt.kind {
                StmtKind::Discard => found.push((stmt.span, "`discard`")),
                StmtKind::Return(_) if is_main => found.push((stmt.span, "return from `main`")),
                _ => stmt.each_block(&mut |inner| jumps(inner, is_main, found)),
            }
        }
    }
    let mut found = Vec::new();
    for (function, at) in module.functions.iter().zip(0..) {
        jumps(&function.body, module.entry == Some(FuncId(at)), &mut found);
    }
    for variable in module.globals.iter().map(|&var| &module[var]) {
        let what = match (variable.qualifiers.builtin, module.innermost(variable.ty)) {
            (Some(BuiltinVar::FragDepth | BuiltinVar::SampleMask), _) if variable.assigned => "write depth or coverage",
            (_, Type::Image(ImageType { kind: ImageKind::Storage, .. })) => "have images",
            _ if variable.qualifiers.index == Some(1) => "have an output with `index = 1`",
            _ => continue,
        };
        found.push((variable.span, what));
    }
    found.extend((module.modes.blend_support != 0).then_some((module.span, "use advanced blending")));
    for (span, what) in found {
        report.error(Code::InvalidProgram, span, format!("a shader with pixel local storage cannot {what}"));
    }
}

/// The plane that a call names, and the arguments after it. A call in a function that does not run may have none.
fn plane_of(module: &Module, call: ExprId, function: Builtin) -> Option<(VarId, Format, &[ExprId])> {
    let ExprKind::Builtin(builtin, list) = module[call].kind else { return None };
    let (&first, rest) = module[list].split_first().filter(|_| builtin == function)?;
    let var = module.root(first)?;
    Some((var, module[var].qualifiers.plane?, rest))
}

/// A value is clamped to the format's range, which an integer attachment does not do itself.
fn stores(module: &mut Module, block: &mut Block) {
    for stmt in block {
        stmt.each_block_mut(&mut |inner| stores(module, inner));
        let StmtKind::Evaluate(call) = stmt.kind else { continue };
        let Some((var, format, &[value])) = plane_of(module, call, Builtin::PlaneStore) else { continue };
        let precision = module[value].precision;
        let writer = Writer::new(module, stmt.span);
        let (place, value) = (writer.var(var).id, writer.of(value));
        let clamped = |low: f64, high: f64| value.apply(Builtin::Clamp, &[value.like(low), value.like(high)]);
        let value = match format {
            Format::Rgba8 => clamped(0.0, 1.0).id,
            Format::Rgba8i => clamped(-128.0, 127.0).id,
            Format::Rgba8ui => clamped(0.0, 255.0).id,
            _ => value.part(0, 1).id,
        };
        module[value].precision = precision;
        stmt.kind = StmtKind::Store(place, value);
    }
}

fn loads(module: &mut Module) {
    let (nodes, nothing) = (0..module.exprs.len(), module.add_constant(Type::BOOL, &[0], module.span));
    // An operand may come after its call, so all loads are read before any node is cleared.
    for id in nodes.clone().map(ExprId) {
        let Some((var, format, _)) = plane_of(module, id, Builtin::PlaneLoad) else { continue };
        let writer = Writer::new(module, module[id].span);
        let plane = writer.var(var);
        let kind = match format.is_atomic() {
            true => ExprKind::Construct(writer.operands(&[plane, plane.like(0.0), plane.like(0.0), plane.like(1.0)])),
            false => ExprKind::Var(var),
        };
        module[id].kind = kind;
    }
    for id in nodes.map(ExprId) {
        let is_call = matches!(module[id].kind, ExprKind::Builtin(Builtin::PlaneLoad | Builtin::PlaneStore, _));
        if is_call || is_plane(module[id].ty) {
            module[id] = module[nothing];
        }
    }
}
