//! The option `texture_sizes`: builds the lookups that count in texels from a size that the host gives.
//!
//! ```text
//! textureSize(map, 0)         ivec2(size)
//! texelFetch(map, at, 0)      textureLod(map, (vec2(at) + 0.5) / size, 0.0), in a function
//! ```
//!
//! Only the first level is read, since the sampler's filter decides what another gives. Any other lookup stays as it is.

use crate::base::diagnostic::Report;
use crate::ir::build::Term;
use crate::ir::*;
use crate::passes::legalize::specialize::specialize;

const VEC2: Type = Type::Vector(Scalar::F32, 2);

/// Gives each `sampler2D` whose size is read, with the new uniform that holds it.
pub fn texture_sizes(module: &mut Module, report: &mut Report) -> Vec<(VarId, VarId)> {
    let mut sizes: Vec<(VarId, VarId)> = Vec::new();
    if !build::has_node(module, &counts_texels) {
        return sizes;
    }
    specialize(module, &|_, ty| is_plain(ty), report);
    build::replace_nodes(module, &counts_texels, &mut |call| {
        let b = call.b;
        let ExprKind::Var(map) = call.operands()[0].kind else { return None };
        let Variable { ty, storage, .. } = b.module()[map];
        (is_plain(ty) && storage == Storage::Uniform).then_some(())?;
        let known = sizes.iter().find(|own| own.0 == map).map(|own| own.1);
        let size = known.unwrap_or_else(|| b.variable("size", VEC2, Precision::High, Storage::Uniform));
        sizes.extend(known.is_none().then_some((map, size)));
        lookup(call, b.var(size))
    });
    sizes
}

fn is_plain(ty: Type) -> bool {
    use {Dim::D2, Scalar::F32};
    matches!(
        ty,
        Type::Image(ImageType { dim: D2, scalar: F32, arrayed: false, multisampled: false, shadow: false, .. })
    )
}

fn counts_texels(node: &Expr) -> bool {
    match node.kind {
        ExprKind::Builtin(Builtin::Texture(TextureFunction { access, projective: false, offset }), _) => match access {
            TextureAccess::Fetch => true,
            TextureAccess::Gather => offset != TextureOffset::Four,
            TextureAccess::Lod => offset == TextureOffset::One,
            TextureAccess::Sample | TextureAccess::Grad => false,
        },
        kind => matches!(kind, ExprKind::Builtin(Builtin::TextureSize, _)),
    }
}

fn is_zero(value: Term<'_>) -> bool {
    let module = value.b.module();
    module.constant(value.id).is_some_and(|scalars| module[scalars] == [0])
}

fn first_level<'b>(map: Term<'b>, at: Term<'b>) -> Term<'b> {
    let function = TextureFunction { access: TextureAccess::Lod, projective: false, offset: TextureOffset::None };
    let level = map.b.constant(Type::FLOAT, &[0.0]);
    let texel = map.b.builtin(Builtin::Texture(function), &[map, at, level], Type::Vector(Scalar::F32, 4));
    texel.with_precision(map.precision)
}

fn lookup<'b>(call: Term<'b>, size: Term<'b>) -> Option<Term<'b>> {
    let b = call.b;
    let operands = call.operands();
    let [map, second, ..] = operands[..] else { return None };
    let (ExprKind::Builtin(Builtin::Texture(function), list), Type::Image(image)) = (call.kind, map.ty) else {
        // The half keeps an `exp2` that is a little low from losing a texel.
        let halved = || ((size + 0.5) * (-second.to(Scalar::F32)).exp2()).max(1);
        return Some(if is_zero(second) { size } else { halved() }.to(Scalar::I32));
    };
    let TextureArguments { lod, offset, component, .. } = function.arguments(image, &b.module()[list]);
    lod.is_none_or(|lod| is_zero(b.of(lod))).then_some(())?;
    let offset = offset.map(|offset| b.of(offset));
    let moved = |at: Term<'b>| offset.map_or(at, |offset| at + offset.cast_like(at));
    Some(match function.access {
        // A `mediump` coordinate has too few bits for the half.
        TextureAccess::Fetch => b.helper("fetch", "map, size, at", &[map, size, moved(second)], &|x| {
            Some(first_level(x[0], (x[2].to(Scalar::F32) + 0.5) / x[1]))
        }),
        TextureAccess::Gather => {
            let component = component.map_or(Some(0), |own| b.module().constant_integer(own))? as u32;
            let corner = moved((second * size - 0.5).floor());
            b.helper(&format!("gather_{component}"), "map, size, corner", &[map, size, corner], &|x| {
                let texel =
                    |centre: [f64; 2]| first_level(x[0], (x[2] + b.constant(VEC2, &centre)) / x[1]).at(component);
                Some(b.vector(&[[0.5, 1.5], [1.5, 1.5], [1.5, 0.5], [0.5, 0.5]].map(texel)))
            })
        }
        _ => first_level(map, second + offset?.to(Scalar::F32) / size),
    })
}
