//! The overloads of texture queries, image functions and subpass loads (GLSL 4.60, 8.9.1 and 8.12).

use super::signature::{Callee, Mode, Parameter, Signature};
use crate::front::glsl::extension::Extension as X;
use crate::front::glsl::gate::{Context, Gate, with};
use crate::ir::{Builtin, Dim, ImageKind, ImageType, Optional, Scalar, Type};

/// The overload of `builtin` for a first argument of type `image`.
pub fn overload(builtin: Builtin, image: ImageType, gate: Gate, context: &Context) -> Option<Signature> {
    let mut signature = Signature::new(Callee::Builtin(builtin), Type::INT, gate);
    signature.take(Type::Image(image));
    signature.result = match image.kind {
        ImageKind::Combined => query(&mut signature, builtin, image)?,
        ImageKind::Texture if builtin != Builtin::TextureQueryLod => {
            signature.need(with(&[X::Samplerless]), context);
            query(&mut signature, builtin, image)?
        }
        ImageKind::Storage => storage(&mut signature, builtin, image)?,
        ImageKind::Plane if builtin == Builtin::PlaneLoad => Type::Vector(image.scalar, 4),
        ImageKind::Plane if builtin == Builtin::PlaneStore => {
            signature.take(Type::Vector(image.scalar, 4));
            Type::Void
        }
        ImageKind::Subpass if builtin == Builtin::SubpassLoad => {
            if image.multisampled {
                signature.take(Type::INT);
            }
            Type::Vector(image.scalar, 4)
        }
        _ => return None,
    };
    Some(signature)
}

fn size(image: ImageType) -> Type {
    let sides = if image.dim == Dim::Cube { 2 } else { image.dim.coordinates() };
    Type::vector(Scalar::I32, sides + image.arrayed as u8)
}

fn query(signature: &mut Signature, builtin: Builtin, image: ImageType) -> Option<Type> {
    let has_levels = !image.multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer);
    match builtin {
        Builtin::TextureSize => {
            if has_levels {
                signature.take(Type::INT);
            }
            Some(size(image))
        }
        Builtin::TextureQueryLod if has_levels => {
            signature.take(Type::vector(Scalar::F32, image.dim.coordinates()));
            Some(Type::Vector(Scalar::F32, 2))
        }
        Builtin::TextureQueryLevels if has_levels => Some(Type::INT),
        Builtin::TextureSamples if image.multisampled => Some(Type::INT),
        _ => None,
    }
}

fn storage(signature: &mut Signature, builtin: Builtin, image: ImageType) -> Option<Type> {
    match builtin {
        Builtin::ImageSize => return Some(size(image)),
        Builtin::ImageSamples => return image.multisampled.then_some(Type::INT),
        _ => {}
    }
    take_position(signature, image);
    let texel = Type::Vector(image.scalar, 4);
    match builtin {
        Builtin::ImageLoad => Some(texel),
        Builtin::ImageStore => {
            signature.take(texel);
            Some(Type::Void)
        }
        Builtin::Optional(Optional::SparseImageLoad) if !matches!(image.dim, Dim::D1 | Dim::Buffer) => {
            signature.parameters.push(Parameter { ty: texel, mode: Mode::Out });
            Some(Type::INT)
        }
        _ => None,
    }
}

/// Adds the coordinate of a texel, and its sample.
pub fn take_position(signature: &mut Signature, image: ImageType) {
    // The faces of a cube array count as layers.
    signature.take(Type::vector(Scalar::I32, (image.dim.coordinates() + image.arrayed as u8).min(3)));
    if image.multisampled {
        signature.take(Type::INT);
    }
}
