//! The overloads of the functions that read texels through a sampler (GLSL 4.60, 8.9), by rule from the sampler's type.

use shadebake_types::Stage;

use super::signature::{Callee, Mode, Parameter, Signature};
use crate::front::glsl::extension::Extension as X;
use crate::front::glsl::extension::NEVER;
use crate::front::glsl::feature::{ALWAYS, GPU_SHADER5, GPU_SHADER5_ES31, GROUP_DERIVATIVES};
use crate::front::glsl::gate::{Context, Gate, since, with};
use crate::ir::{
    Builtin, Dim, ImageKind, ImageType, Length, Module, Optional, Scalar, TextureAccess, TextureFunction,
    TextureOffset, Type,
};

/// The one type of sampler that an old name such as `shadow2DProj` takes.
#[derive(Clone, Copy)]
pub struct OldName {
    pub dim: Dim,
    pub arrayed: bool,
    pub shadow: bool,
}

/// What the functions for sparse textures add to the one that they are named after.
#[derive(Clone, Copy)]
pub struct Residency {
    /// The texel is an `out` parameter, and the result says whether it was in memory.
    pub sparse: bool,
    /// There is a lowest level.
    pub clamps: bool,
}

const SHADOW_LOD: Gate = with(&[X::ShadowLod]);

impl OldName {
    pub fn takes(self, image: ImageType) -> bool {
        let dim = if image.dim == Dim::External { Dim::D2 } else { image.dim };
        (dim, image.arrayed, image.shadow, image.scalar) == (self.dim, self.arrayed, self.shadow, Scalar::F32)
    }
}

/// Adds the overloads of `function` for a first argument of type `image`.
pub fn overloads(
    function: TextureFunction,
    Residency { sparse, clamps }: Residency,
    image: ImageType,
    gate: Gate,
    context: &Context,
    module: &mut Module,
    overloads: &mut Vec<Signature>,
) {
    if !takes(function, image) || (sparse && matches!(image.dim, Dim::D1 | Dim::Buffer)) {
        return;
    }
    let compares = image.shadow && function.access != TextureAccess::Gather;
    let result = if compares { Type::FLOAT } else { Type::Vector(image.scalar, 4) };
    let reference = function.reference_component(image).filter(|_| image.shadow);
    let natural = reference.map_or(image.dim.coordinates() + image.arrayed as u8, |component| component + 1);
    let size = natural + function.projective as u8;
    let sizes: &[u8] = if function.projective && size < 4 { &[size, 4] } else { &[size] };
    for &size in sizes {
        let mut signature = Signature::new(Callee::Builtin(Builtin::Texture(function)), result, gate);
        signature.take(Type::Image(image));
        let fetches = function.access == TextureAccess::Fetch;
        signature.take(Type::vector(if fetches { Scalar::I32 } else { Scalar::F32 }, size));
        if image.shadow && reference.is_none() {
            signature.take(Type::FLOAT);
        }
        take_level(&mut signature, function, image, context);
        take_offset(&mut signature, function, image, context, module);
        if clamps {
            signature.take(Type::FLOAT);
            signature.callee = Callee::Builtin(Builtin::Optional(Optional::Clamped(function)));
        }
        if sparse {
            signature.parameters.push(Parameter { ty: result, mode: Mode::Out });
            signature.callee = Callee::Builtin(Builtin::Optional(Optional::Sparse { function, clamps }));
            signature.result = Type::INT;
        }
        overloads.extend(with_optional(&signature, function, image, context));
        overloads.push(signature);
    }
}

fn takes(function: TextureFunction, image: ImageType) -> bool {
    let TextureFunction { access, projective, offset } = function;
    let (cube, has_offset) = (image.dim == Dim::Cube, offset != TextureOffset::None);
    let kind_fits = match image.kind {
        ImageKind::Combined => true,
        ImageKind::Texture => access == TextureAccess::Fetch,
        _ => false,
    };
    let access_fits = match access {
        _ if image.multisampled || image.dim == Dim::Buffer => access == TextureAccess::Fetch && !has_offset,
        _ if image.dim == Dim::External => {
            matches!(access, TextureAccess::Sample | TextureAccess::Fetch) && !has_offset
        }
        TextureAccess::Sample => true,
        TextureAccess::Lod => image.dim != Dim::Rect,
        TextureAccess::Grad => !(cube && image.arrayed && image.shadow),
        TextureAccess::Fetch => !cube && !image.shadow,
        TextureAccess::Gather => matches!(image.dim, Dim::D2 | Dim::Cube | Dim::Rect),
    };
    kind_fits && access_fits && !(cube && has_offset) && !(projective && (cube || image.arrayed))
}

/// Whether the reference leaves the coordinate no component for a level or a bias, which then need an extension.
fn is_crowded(image: ImageType) -> bool {
    image.shadow && image.dim.coordinates() + image.arrayed as u8 >= 3
}

fn take_level(signature: &mut Signature, function: TextureFunction, image: ImageType, context: &Context) {
    match function.access {
        TextureAccess::Sample => {
            if is_crowded(image) && function.offset != TextureOffset::None {
                signature.need(since(NEVER, 130).or(&[X::ShadowLod]), context);
            }
        }
        TextureAccess::Lod => {
            signature.take(Type::FLOAT);
            if is_crowded(image) {
                signature.need(SHADOW_LOD, context);
            }
        }
        TextureAccess::Grad => {
            let gradient = Type::vector(Scalar::F32, image.dim.coordinates());
            signature.take(gradient);
            signature.take(gradient);
        }
        TextureAccess::Fetch => {
            if !matches!(image.dim, Dim::Rect | Dim::Buffer) {
                signature.take(Type::INT);
            }
            if image.kind == ImageKind::Texture && image.dim != Dim::Buffer {
                signature.need(with(&[X::Samplerless]), context);
            }
        }
        TextureAccess::Gather => {
            if image.shadow || image.dim == Dim::Rect {
                signature.need(GPU_SHADER5_ES31, context);
            }
        }
    }
}

fn take_offset(
    signature: &mut Signature,
    function: TextureFunction,
    image: ImageType,
    context: &Context,
    module: &mut Module,
) {
    let offset = Type::vector(Scalar::I32, image.dim.coordinates());
    match function.offset {
        TextureOffset::None => {}
        TextureOffset::One if function.access == TextureAccess::Gather && context.allows(&GPU_SHADER5) => {
            signature.take(offset);
        }
        TextureOffset::One => signature.take_constant(offset),
        TextureOffset::Four => signature.take_constant(module.array(offset, Length::Fixed(4))),
    }
}

/// The overload that also takes a bias, or the component of a gather.
fn with_optional(
    signature: &Signature,
    function: TextureFunction,
    image: ImageType,
    context: &Context,
) -> Option<Signature> {
    match function.access {
        TextureAccess::Sample if image.dim != Dim::Rect => {
            let mut biased = signature.clone();
            biased.take(Type::FLOAT);
            if !context.allows(&GROUP_DERIVATIVES) {
                biased.need(ALWAYS.only_in(&[Stage::Fragment]), context);
            }
            if is_crowded(image) && image.arrayed {
                biased.need(SHADOW_LOD, context);
            }
            Some(biased)
        }
        TextureAccess::Gather if !image.shadow => {
            let mut chosen = signature.clone();
            chosen.take_constant(Type::INT);
            chosen.need(GPU_SHADER5_ES31, context);
            Some(chosen)
        }
        _ => None,
    }
}
