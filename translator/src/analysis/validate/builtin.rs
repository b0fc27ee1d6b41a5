//! The signatures of the built-in functions, stated apart from the front end's table so that each checks the other.

use super::optional;
use crate::ir::{
    AtomicOp, Builtin, Dim, ImageKind, ImageType, Length, Module, Scalar, TextureAccess, TextureFunction,
    TextureOffset, Type,
};

const VEC2: Type = Type::Vector(Scalar::F32, 2);
const VEC4: Type = Type::Vector(Scalar::F32, 4);

pub fn takes_a_place(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(builtin, Atomic(_) | InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset)
        || matches!(builtin, Optional(function) if optional::takes_a_place(function))
}

pub fn fits(module: &Module, builtin: Builtin, arguments: &[Type], ty: Type) -> bool {
    match (builtin, arguments) {
        (Builtin::Subgroup(function), _) => optional::subgroup_result(function, arguments) == Some(ty),
        (Builtin::Optional(function), _) => optional::fits(module, function, arguments, ty),
        (Builtin::Bitcast, &[from]) => optional::bytes(from).is_some() && optional::bytes(from) == optional::bytes(ty),
        (Builtin::Texture(function), [Type::Image(image), rest @ ..]) => texture(module, function, *image, rest, ty),
        (_, [Type::Image(image), rest @ ..]) => image_result(builtin, *image, rest) == Some(ty),
        (_, [Type::AtomicCounter, rest @ ..]) => {
            counter_operands(builtin).is_some_and(|count| rest == vec![ty; count]) && ty == Type::UINT
        }
        (_, []) => plain_result(builtin) == Some(ty),
        (_, [Type::Matrix(..), ..]) => matrix_result(builtin, arguments) == Some(ty),
        (_, [first, rest @ ..]) => first.scalar().and_then(|scalar| result(builtin, *first, scalar, rest)) == Some(ty),
    }
}

/// Of a function without arguments.
fn plain_result(builtin: Builtin) -> Option<Type> {
    use Builtin::*;
    match builtin {
        Ftransform => Some(VEC4),
        HelperInvocation => Some(Type::BOOL),
        Barrier
        | MemoryBarrier
        | MemoryBarrierAtomicCounter
        | MemoryBarrierBuffer
        | MemoryBarrierShared
        | MemoryBarrierImage
        | GroupMemoryBarrier
        | EmitVertex
        | EndPrimitive
        | BeginInterlock
        | EndInterlock
        | Demote => Some(Type::Void),
        _ => None,
    }
}

/// Of a function whose first argument `x` is a scalar or a vector.
fn result(builtin: Builtin, x: Type, scalar: Scalar, rest: &[Type]) -> Option<Type> {
    use Builtin::*;
    let (one, float, integer) = (Type::Scalar(scalar), scalar.is_float(), scalar.is_integer());
    let (number, is_vector) = (float || integer, x != one);
    let (ints, bools) = (x.with_scalar(Scalar::I32), x.with_scalar(Scalar::Bool));
    let last = rest.last().copied().unwrap_or(x);
    let resized = |to: [Scalar; 3]| x.with_scalar(to[(scalar.bytes() as usize / 4).min(2)]);
    let unpacks = |from: Type, to: Type| (x == from && rest.is_empty(), to);
    let (holds, result) = match builtin {
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Exp
        | Log | Exp2 | Log2 | Dfdx | Dfdy | Fwidth | DfdxFine | DfdyFine | FwidthFine | DfdxCoarse | DfdyCoarse
        | FwidthCoarse => (float && scalar != Scalar::F64 && rest.is_empty(), x),
        Sqrt | InverseSqrt | Floor | Trunc | Round | RoundEven | Ceil | Fract | Normalize | InterpolateAtCentroid => {
            (float && rest.is_empty(), x)
        }
        Atan2 | Pow => (float && scalar != Scalar::F64 && rest == [x], x),
        Abs | Sign => ((float || scalar.is_signed()) && rest.is_empty(), x),
        Mod => (float && (rest == [x] || rest == [one]), x),
        Min | Max => (number && (rest == [x] || rest == [one]), x),
        Clamp => (number && (rest == [x, x] || rest == [one, one]), x),
        Mix => (float && (rest == [x, x] || rest == [x, one]), x),
        MixSelect => (rest == [x, bools], x),
        Step | SmoothStep => {
            let edges = if builtin == Step { rest == [last] } else { rest == [x, last] };
            (float && edges && (last == x || !is_vector && matches!(last, Type::Vector(own, _) if own == scalar)), last)
        }
        IsNan | IsInf => (float && rest.is_empty(), bools),
        Fma | FaceForward => (float && rest == [x, x], x),
        Modf | Reflect => (float && rest == [x], x),
        Ldexp | Frexp => {
            (float && (rest == [ints] || scalar == Scalar::F16 && rest == [x.with_scalar(Scalar::I16)]), x)
        }
        FloatBitsToInt => (float && rest.is_empty(), resized([Scalar::I16, Scalar::I32, Scalar::I64])),
        FloatBitsToUint => (float && rest.is_empty(), resized([Scalar::U16, Scalar::U32, Scalar::U64])),
        IntBitsToFloat | UintBitsToFloat => (
            integer && scalar.is_signed() == (builtin == IntBitsToFloat) && rest.is_empty(),
            resized([Scalar::F16, Scalar::F32, Scalar::F64]),
        ),
        PackUnorm2x16 | PackSnorm2x16 | PackHalf2x16 => unpacks(VEC2, Type::UINT),
        PackUnorm4x8 | PackSnorm4x8 => unpacks(VEC4, Type::UINT),
        PackDouble2x32 => unpacks(Type::Vector(Scalar::U32, 2), Type::Scalar(Scalar::F64)),
        UnpackUnorm2x16 | UnpackSnorm2x16 | UnpackHalf2x16 => unpacks(Type::UINT, VEC2),
        UnpackUnorm4x8 | UnpackSnorm4x8 => unpacks(Type::UINT, VEC4),
        UnpackDouble2x32 => unpacks(Type::Scalar(Scalar::F64), Type::Vector(Scalar::U32, 2)),
        Length => (float && rest.is_empty(), one),
        Distance | Dot => (float && rest == [x], one),
        Cross => (float && x.components() == 3 && rest == [x], x),
        Refract => (float && (rest == [x, one] || rest == [x, Type::FLOAT]), x),
        OuterProduct => (
            float && is_vector && matches!(rest, [Type::Vector(own, _)] if *own == scalar),
            Type::Matrix(scalar, last.components(), x.components()),
        ),
        LessThan | LessThanEqual | GreaterThan | GreaterThanEqual => (number && is_vector && rest == [x], bools),
        Equal | NotEqual => (is_vector && rest == [x], bools),
        Any | All => (!number && is_vector && rest.is_empty(), Type::BOOL),
        Not => (!number && is_vector && rest.is_empty(), x),
        BitfieldExtract => (integer && rest == [Type::INT, Type::INT], x),
        BitfieldInsert => (integer && rest == [x, Type::INT, Type::INT], x),
        BitfieldReverse => (integer && rest.is_empty(), x),
        BitCount | FindLsb | FindMsb => (integer && rest.is_empty(), ints),
        UaddCarry | UsubBorrow => (scalar == Scalar::U32 && rest == [x, x], x),
        UmulExtended => (scalar == Scalar::U32 && rest == [x, x, x], Type::Void),
        ImulExtended => (scalar == Scalar::I32 && rest == [x, x, x], Type::Void),
        InterpolateAtSample => (float && rest == [Type::INT], x),
        InterpolateAtOffset => (float && (rest == [VEC2] || rest == [Type::Vector(scalar, 2)]), x),
        EmitStreamVertex | EndStreamPrimitive => (x == Type::INT && rest.is_empty(), Type::Void),
        AnyInvocation | AllInvocations | AllInvocationsEqual => (x == Type::BOOL && rest.is_empty(), x),
        Atomic(op) => (number && !is_vector && rest == vec![x; atomic_operands(op)], x),
        _ => return None,
    };
    holds.then_some(result)
}

fn matrix_result(builtin: Builtin, arguments: &[Type]) -> Option<Type> {
    match (builtin, arguments) {
        (Builtin::MatrixCompMult, &[left, right]) if left == right => Some(left),
        (Builtin::Transpose, &[Type::Matrix(scalar, columns, rows)]) => Some(Type::Matrix(scalar, rows, columns)),
        (Builtin::Determinant, &[Type::Matrix(scalar, columns, rows)]) if columns == rows => Some(Type::Scalar(scalar)),
        (Builtin::Inverse, &[only @ Type::Matrix(_, columns, rows)]) if columns == rows => Some(only),
        _ => None,
    }
}

fn atomic_operands(op: AtomicOp) -> usize {
    if op == AtomicOp::CompSwap { 2 } else { 1 }
}

fn counter_operands(builtin: Builtin) -> Option<usize> {
    match builtin {
        Builtin::AtomicCounter | Builtin::AtomicCounterIncrement | Builtin::AtomicCounterDecrement => Some(0),
        Builtin::CounterAtomic(op) => Some(atomic_operands(op)),
        _ => None,
    }
}

fn has_levels(image: ImageType) -> bool {
    !image.multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer)
}

/// Of a query, or of a function of a storage image or a subpass input.
fn image_result(builtin: Builtin, image: ImageType, rest: &[Type]) -> Option<Type> {
    let (is_storage, is_cube) = (image.kind == ImageKind::Storage, image.dim == Dim::Cube);
    let is_sampled = matches!(image.kind, ImageKind::Combined | ImageKind::Texture);
    let size = Type::vector(Scalar::I32, image.dim.coordinates() - u8::from(is_cube) + u8::from(image.arrayed));
    let (texel, one) = (Type::Vector(image.scalar, 4), Type::Scalar(image.scalar));
    let sample: &[Type] = if image.multisampled { &[Type::INT] } else { &[] };
    let position = Type::vector(Scalar::I32, image.dim.coordinates() + u8::from(image.arrayed && !is_cube));
    let addresses = |data: &[Type]| is_storage && rest == [&[position], sample, data].concat();
    let (holds, result) = match builtin {
        Builtin::TextureSize => (is_sampled && rest == vec![Type::INT; has_levels(image).into()], size),
        Builtin::TextureQueryLod => {
            (image.kind == ImageKind::Combined && rest == [Type::vector(Scalar::F32, image.dim.coordinates())], VEC2)
        }
        Builtin::TextureQueryLevels => (is_sampled && has_levels(image) && rest.is_empty(), Type::INT),
        Builtin::TextureSamples => (is_sampled && image.multisampled && rest.is_empty(), Type::INT),
        Builtin::ImageSize => (is_storage && rest.is_empty(), size),
        Builtin::ImageSamples => (is_storage && image.multisampled && rest.is_empty(), Type::INT),
        Builtin::ImageLoad => (addresses(&[]), texel),
        Builtin::ImageStore => (addresses(&[texel]), Type::Void),
        Builtin::ImageAtomic(op) => (addresses(&vec![one; atomic_operands(op)]), one),
        Builtin::PlaneLoad => (image.kind == ImageKind::Plane && rest.is_empty(), texel),
        Builtin::PlaneStore => (image.kind == ImageKind::Plane && rest == [texel], Type::Void),
        Builtin::SubpassLoad => (image.kind == ImageKind::Subpass && rest == sample, texel),
        _ => return None,
    };
    holds.then_some(result)
}

fn texture(module: &Module, function: TextureFunction, image: ImageType, rest: &[Type], ty: Type) -> bool {
    let [coordinate, rest @ ..] = rest else { return false };
    let (fetch, gather) = (function.access == TextureAccess::Fetch, function.access == TextureAccess::Gather);
    let (axes, reference) = (image.dim.coordinates(), function.reference_component(image).filter(|_| image.shadow));
    let size = reference.map_or(axes + u8::from(image.arrayed), |at| at + 1) + u8::from(function.projective);
    let wanted = Type::vector(if fetch { Scalar::I32 } else { Scalar::F32 }, size);
    let mut required = vec![Type::FLOAT; (image.shadow && reference.is_none()).into()];
    match function.access {
        TextureAccess::Lod => required.push(Type::FLOAT),
        TextureAccess::Grad => required.extend([Type::vector(Scalar::F32, axes); 2]),
        TextureAccess::Fetch if has_levels(image) || image.multisampled => required.push(Type::INT),
        _ => {}
    }
    let offset = Type::vector(Scalar::I32, axes);
    match (function.offset, rest.get(required.len())) {
        (TextureOffset::None, _) => {}
        (TextureOffset::One, _) => required.push(offset),
        (TextureOffset::Four, Some(&Type::Array(id)))
            if module[id].element == offset && module[id].length == Length::Fixed(4) =>
        {
            required.push(Type::Array(id));
        }
        (TextureOffset::Four, _) => return false,
    }
    let optional_fits = match rest.strip_prefix(&required[..]) {
        Some([]) => true,
        Some([Type::FLOAT]) => function.access == TextureAccess::Sample,
        Some([Type::INT]) => gather && !image.shadow,
        _ => false,
    };
    (image.kind == ImageKind::Combined || fetch && image.kind == ImageKind::Texture)
        && (*coordinate == wanted || function.projective && *coordinate == VEC4)
        && optional_fits
        && ty == if image.shadow && !gather { Type::FLOAT } else { Type::Vector(image.scalar, 4) }
}
