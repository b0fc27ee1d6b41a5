//! Splits combined samplers, and does for texture functions what naga leaves out.
//!
//! ```text
//! layout(binding = 1) uniform sampler2D t;     layout(binding = 1) uniform texture2D t;
//!                                              layout(binding = 501) uniform sampler t_sampler;
//! texture(t, uv)                               texture(sampler2D(t, t_sampler), uv)
//! texture(layers, p)                           texture(..., nearest_layer(p))
//! texelFetchOffset(t, p, 0, offset)            texelFetch(t, p + offset, 0)
//! ```

use std::collections::HashMap;

use super::code::{Builder, Helpers, map_exprs};
use super::refuse::refuse;
use crate::base::diagnostic::{Code, Report};
use crate::ir::*;
use crate::options::target::SAMPLER_OFFSET;

pub fn samplers(module: &mut Module, report: &mut Report) {
    let mut halves = HashMap::new();
    for var in module.globals.clone() {
        if let Type::Image(image @ ImageType { kind: ImageKind::Combined, .. }) = module.innermost(module[var].ty) {
            halves.insert(var, split(module, var, image, report));
        }
    }
    module.globals.retain(|var| !halves.contains_key(var));

    let mut helpers = Helpers::default();
    let mut compares = HashMap::new();
    map_exprs(module, &mut |b, call| {
        let ExprKind::Builtin(mut builtin, arguments) = b.module[call].kind else { return None };
        let mut arguments = b.module[arguments].to_vec();
        let Type::Image(image) = b.ty(*arguments.first()?) else { return None };
        if let (ExprKind::Construct(parts), Builtin::Texture(_)) = (b.module[arguments[0]].kind, builtin)
            && compares.insert(b.module.root(b.module[parts][0]), image.shadow) == Some(!image.shadow)
        {
            refuse(report, b.span, "texture for both a `sampler` and a `samplerShadow`");
        }
        if let Some(&[texture, sampler]) = b.module.root(arguments[0]).and_then(|root| halves.get(&root)) {
            let parts = [rooted_at(b, arguments[0], texture), rooted_at(b, arguments[0], sampler)];
            arguments[0] = b.construct(Type::Image(image), &parts);
        }
        if let Builtin::Texture(function @ TextureFunction { access: TextureAccess::Fetch, .. }) = &mut builtin
            && function.offset == TextureOffset::One
        {
            let mut offset = arguments.pop()?;
            if image.arrayed {
                let zero = build::int(b.module, 0, b.span);
                offset = b.construct(b.ty(arguments[1]), &[offset, zero]);
            }
            (arguments[1], function.offset) = (b.binary(arguments[1], BinaryOp::Add, offset), TextureOffset::None);
        }
        if image.arrayed && matches!(builtin, Builtin::Texture(_) | Builtin::ImageLoad | Builtin::ImageStore) {
            arguments[1] = layered(b, &mut helpers, image, arguments[1]);
        }
        let kind = ExprKind::Builtin(builtin, b.module.add_operands(&arguments));
        Some(b.expr(kind, b.ty(call)))
    });
}

/// Declares the texture and the sampler of a combined sampler.
fn split(module: &mut Module, var: VarId, image: ImageType, report: &mut Report) -> [VarId; 2] {
    let combined = module[var];
    let ty = with_element(module, combined.ty, Type::Image(ImageType { kind: ImageKind::Texture, ..image }));
    let texture = module.add_global(Variable { ty, ..combined });

    let binding = combined.qualifiers.binding.map(|binding| binding.saturating_add(SAMPLER_OFFSET));
    let is_there = |other: &&VarId| {
        (module[**other].qualifiers.set, module[**other].qualifiers.binding) == (combined.qualifiers.set, binding)
    };
    if let (Some(&other), Some(binding)) = (module.globals.iter().find(is_there), binding) {
        let message = format!("wgpu needs binding {binding} for the sampler of `{}`", &module[combined.name]);
        report.error(Code::BindingClash, combined.span, message).label(module[other].span, "this has that binding");
    }
    let name = format!("{}_sampler", &module[combined.name]);
    let ty = with_element(module, combined.ty, Type::Sampler { shadow: image.shadow });
    let (name, qualifiers) = (module.names.intern(&name), Qualifiers { binding, ..combined.qualifiers });
    [texture, module.add_global(Variable { name, ty, qualifiers, ..combined })]
}

/// `ty` with its array levels, and with `element` inside them.
fn with_element(module: &mut Module, ty: Type, element: Type) -> Type {
    let Type::Array(array) = ty else { return element };
    let inner = with_element(module, module[array].element, element);
    module.array(inner, module[array].length)
}

/// The same element of another variable.
fn rooted_at(b: &mut Builder<'_>, place: ExprId, root: VarId) -> ExprId {
    let ExprKind::Index(base, index) = b.module[place].kind else { return b.name(root) };
    let base = rooted_at(b, base, root);
    build::index(b.module, base, index)
}

/// A coordinate with a layer, as naga needs it.
fn layered(b: &mut Builder<'_>, helpers: &mut Helpers, image: ImageType, coordinate: ExprId) -> ExprId {
    match (b.ty(coordinate), image.dim) {
        // It panics unless the module has the type of the coordinate without its layer.
        (Type::Vector(Scalar::I32, 3), _) => helpers.call(b, "texel_in_layer", &[coordinate], 1, |b, x, _| {
            let parts = [b.run(x[0], 0, 2), b.run(x[0], 2, 1)];
            Some(b.construct(b.ty(x[0]), &parts))
        }),
        (Type::Vector(Scalar::F32, _), Dim::D2) => helpers.call(b, "nearest_layer", &[coordinate], 1, nearest::<2>),
        (Type::Vector(Scalar::F32, _), Dim::Cube) => helpers.call(b, "nearest_cube", &[coordinate], 1, nearest::<3>),
        _ => coordinate,
    }
}

/// naga truncates the layer, and GLSL takes the nearest.
fn nearest<const LAYER: u8>(b: &mut Builder<'_>, x: &[ExprId], block: &mut Block) -> Option<ExprId> {
    let layer = b.run(x[0], LAYER, 1);
    let raised = b.with(layer, BinaryOp::Add, Scalar::F32.float_bits(0.5));
    block.push(build::store(b.module, layer, raised));
    Some(x[0])
}
