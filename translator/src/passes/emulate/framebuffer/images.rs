//! The option `plane_images`: keeps each plane of pixel local storage in a storage image, under an interlock.
//!
//! ```text
//! inout float p;        layout(r32f) coherent uniform image2D p;  float p_value;
//! void main() { … }     void main() { begin; p_value = imageLoad(p, pixel).x; … imageStore(p, pixel, …); end; }
//! ```
//!
//! The extension forbids `discard` and a return from `main`, so every invocation reaches the stores.

use super::planes::LAST_PLANE;
use super::term::Writer;
use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::ir::*;

/// Takes the outputs that [`planes_to_outputs`](super::planes_to_outputs) made.
pub fn planes_to_images(module: &mut Module, report: &mut Report) {
    let plane = |&var: &VarId| Some((var, module[var].qualifiers.plane?));
    let planes: Vec<(VarId, Format)> = module.globals.iter().filter_map(plane).collect();
    let Some(span) = planes.first().map(|&(var, _)| module[var].span) else { return };
    let is_lock = |node: &&Expr| matches!(node.kind, ExprKind::Builtin(Builtin::BeginInterlock, _));
    if let Some(own) = module.exprs.as_slice().iter().find(is_lock) {
        report.error(Code::Unsupported, own.span, "with `plane_images`, a shader cannot have an interlock of its own");
    }
    module.modes.interlock = Some(Interlock { per_sample: false, ordered: true });
    // A fragment that fails the depth test must not reach the images.
    module.modes.early_fragment_tests = true;

    // The initializer keeps `robust` from zeroing what `address_planes` stores.
    let (name, ty) = (module.names.intern("pixel"), Type::Vector(Scalar::I32, 2));
    let init = Some(module.add_constant(ty, &[0, 0], span));
    let pixel =
        module.add_global(Variable { init, ..Variable::new(name, ty, Precision::High, Storage::Private, span) });
    module.modes.plane_pixel = Some(pixel);

    let (usage, stored, mut used) = (Usage::of(module), stored(module), Vec::new());
    for (value, format) in planes {
        let image = split(module, value, format);
        used.extend(usage.uses(value).then_some((value, image)));
    }
    let writer = Writer::new(module, span);
    let run =
        |builtin, arguments: &[_]| writer.push(StmtKind::Evaluate(writer.call(builtin, arguments, Type::Void).id));
    let prologue = writer.block(|| {
        run(Builtin::BeginInterlock, &[]);
        for &(value, image) in &used {
            let (value, address) = (writer.var(value), [writer.var(image), writer.var(pixel)]);
            let texel = Type::Vector(value.ty.scalar().unwrap_or(Scalar::F32), 4);
            value.store(writer.call(Builtin::ImageLoad, &address, texel).part(0, value.ty.components()));
        }
    });
    let epilogue = writer.block(|| {
        for &(value, image) in used.iter().filter(|(value, _)| stored.contains(value)) {
            let mut texel = writer.var(value);
            if let Type::Scalar(scalar) = texel.ty {
                texel = writer.node(ExprKind::Splat(texel.id), Type::Vector(scalar, 4));
            }
            run(Builtin::ImageStore, &[writer.var(image), writer.var(pixel), texel]);
        }
        run(Builtin::EndInterlock, &[]);
    });
    build::run_first(module, prologue);
    build::run_last(module, epilogue);
}

/// Finds the fragment's texel. This follows `clip_space`, so that the images lie as the attachments do.
pub fn address_planes(module: &mut Module) {
    let Some(pixel) = module.modes.plane_pixel else { return };
    let span = module[pixel].span;
    let coord = build::builtin_input(module, BuiltinVar::FragCoord, "gl_FragCoord", Type::Vector(Scalar::F32, 4), span);
    let writer = Writer::new(module, span);
    let (pixel, coord) = (writer.var(pixel), writer.of(coord).part(0, 2));
    let prologue = writer.block(|| pixel.store(writer.node(ExprKind::Convert(coord.id), pixel.ty)));
    build::run_first(module, prologue);
}

/// The planes that the code writes.
fn stored(module: &Module) -> Vec<VarId> {
    let mut planes = Vec::new();
    for function in &module.functions {
        build::each_stmt(&function.body, &mut |stmt| {
            if let StmtKind::Store(place, _) = stmt.kind {
                planes.extend(module.root(place).filter(|&var| module[var].qualifiers.plane.is_some()));
            }
        });
    }
    planes
}

/// Makes a plane a plain global, and gives the image that takes its name and its binding.
fn split(module: &mut Module, plane: VarId, format: Format) -> VarId {
    let (own, kind, scalar) = (module[plane], ImageKind::Storage, format.scalar());
    let ty = Type::Image(ImageType { kind, dim: Dim::D2, scalar, arrayed: false, multisampled: false, shadow: false });
    let qualifiers = Qualifiers {
        binding: own.qualifiers.location.map(|location| LAST_PLANE - location),
        format: Some(format),
        memory: Memory { coherent: true, ..Memory::NONE },
        ..Qualifiers::NONE
    };
    let name = format!("{}_value", module[own.name].trim_end_matches('_'));
    let name = module.names.intern(&name);
    module[plane] = Variable { name, storage: Storage::Private, qualifiers: Qualifiers::NONE, ..own };
    module.add_global(Variable { ty, storage: Storage::Uniform, qualifiers, ..own })
}
