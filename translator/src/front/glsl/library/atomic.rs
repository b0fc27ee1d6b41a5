//! The overloads of the atomic functions, on memory and on images, with and without a scope.

use super::image;
use super::signature::{Callee, Mode, Parameter, Signature};
use crate::front::glsl::extension::Extension as X;
use crate::front::glsl::feature::{ALWAYS, MEMORY_SCOPES};
use crate::front::glsl::gate::{Context, Gate, with};
use crate::ir::{Access, AtomicOp, Builtin, ImageKind, Optional, Scalar, Type};

/// Adds the overloads for a first argument of type `first`.
pub fn overloads(access: Access, first: Type, gate: Gate, context: &Context, found: &mut Vec<Signature>) -> Option<()> {
    let (scalar, scoped, on_image) = match first {
        Type::Scalar(scalar) => (scalar, Optional::Atomic(access), false),
        Type::Image(image) if image.kind == ImageKind::Storage => (image.scalar, Optional::ImageAtomic(access), true),
        _ => return None,
    };
    let value = Type::Scalar(scalar);
    let result = if access == Access::Store { Type::Void } else { value };
    let mut signature = Signature::new(Callee::Builtin(Builtin::Optional(scoped)), result, gate);
    signature.need(type_gate(access, scalar, on_image)?, context);
    signature.parameters.push(Parameter { ty: first, mode: if on_image { Mode::In } else { Mode::Memory } });
    if let Type::Image(image) = first {
        image::take_position(&mut signature, image);
    }
    let swaps = access == Access::Modify(AtomicOp::CompSwap);
    (0..usize::from(access != Access::Load) + usize::from(swaps)).for_each(|_| signature.take(value));
    if let Access::Modify(op) = access {
        let callee = Callee::Builtin(if on_image { Builtin::ImageAtomic(op) } else { Builtin::Atomic(op) });
        found.push(Signature { callee, ..signature.clone() });
    }
    (0..if swaps { 5 } else { 3 }).for_each(|_| signature.take_constant(Type::INT));
    signature.need(MEMORY_SCOPES, context);
    found.push(signature);
    Some(())
}

fn type_gate(access: Access, scalar: Scalar, on_image: bool) -> Option<Gate> {
    use AtomicOp::{Add, Exchange, Max, Min};
    Some(match (scalar, access) {
        (Scalar::I32 | Scalar::U32, _) => ALWAYS,
        (Scalar::I64 | Scalar::U64, _) if on_image => ALWAYS,
        (Scalar::I64 | Scalar::U64, _) => with(&[X::AtomicInt64, X::MemoryScopes]),
        (Scalar::F32, Access::Modify(Exchange)) if on_image => ALWAYS,
        (Scalar::F32 | Scalar::F64, Access::Load | Access::Store | Access::Modify(Add | Exchange)) => {
            with(&[X::AtomicFloat])
        }
        (_, Access::Load | Access::Store | Access::Modify(Add | Exchange | Min | Max)) if scalar.is_float() => {
            with(&[X::AtomicFloat2])
        }
        _ => return None,
    })
}
