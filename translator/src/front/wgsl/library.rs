//! The built-in functions of numbers.

use naga::{DerivativeAxis, DerivativeControl, Expression, MathFunction as Math, RelationalFunction};

use super::reader::{Read, Reader};
use crate::front::draft::formulas;
use crate::ir::build::Term;
use crate::ir::*;

/// The function of GLSL that takes the same arguments, and means the same.
fn same_function(function: Math) -> Option<Builtin> {
    macro_rules! table {
        ($($theirs:ident $(= $ours:ident)?)*) => {
            match function {
                $(Math::$theirs => Some(table!(@first $($ours)? $theirs)),)*
                _ => None,
            }
        };
        (@first $name:ident $($unused:ident)?) => { Builtin::$name };
    }
    table! {
        Abs Min Max Clamp Cos Cosh Sin Sinh Tan Tanh Acos Asin Atan Atan2 Asinh Acosh Atanh Radians Degrees Ceil Floor
        Round=RoundEven Fract Trunc Ldexp Exp Exp2 Log Log2 Pow Dot Outer=OuterProduct Cross Distance Length Normalize
        FaceForward Reflect Refract Sign Fma Mix Step SmoothStep Sqrt InverseSqrt Inverse Transpose Determinant
        ReverseBits=BitfieldReverse Pack4x8snorm=PackSnorm4x8 Pack4x8unorm=PackUnorm4x8 Pack2x16snorm=PackSnorm2x16
        Pack2x16unorm=PackUnorm2x16 Pack2x16float=PackHalf2x16 Unpack4x8snorm=UnpackSnorm4x8
        Unpack4x8unorm=UnpackUnorm4x8 Unpack2x16snorm=UnpackSnorm2x16 Unpack2x16unorm=UnpackUnorm2x16
        Unpack2x16float=UnpackHalf2x16
    }
}

impl<'b> Reader<'_, 'b> {
    /// An expression that calls a built-in function, and gives a `ty`.
    pub fn library(&mut self, expression: &Expression, ty: Type) -> Read<Term<'b>> {
        use Builtin::*;
        Ok(match *expression {
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments = self.values(&Vec::from_iter([Some(arg), arg1, arg2, arg3].into_iter().flatten()))?;
                self.math(fun, &arguments, ty)?
            }
            Expression::Relational { fun, argument } => match (fun, self.value(argument)?) {
                (RelationalFunction::IsNan, value) => value.apply(IsNan, &[]),
                (RelationalFunction::IsInf, value) => value.apply(IsInf, &[]),
                (_, value) if value.ty == Type::BOOL => value,
                (RelationalFunction::All, value) => value.apply(All, &[]),
                (RelationalFunction::Any, value) => value.apply(Any, &[]),
            },
            Expression::Derivative { axis, ctrl, expr } => {
                let [coarse, fine, either] = match axis {
                    DerivativeAxis::X => [DfdxCoarse, DfdxFine, Dfdx],
                    DerivativeAxis::Y => [DfdyCoarse, DfdyFine, Dfdy],
                    DerivativeAxis::Width => [FwidthCoarse, FwidthFine, Fwidth],
                };
                let builtin = match ctrl {
                    DerivativeControl::Coarse => coarse,
                    DerivativeControl::Fine => fine,
                    DerivativeControl::None => either,
                };
                self.value(expr)?.apply(builtin, &[])
            }
            _ => self.native_expression(expression, ty)?,
        })
    }

    fn math(&mut self, function: Math, arguments: &[Term<'b>], ty: Type) -> Read<Term<'b>> {
        let b = self.b;
        let [x, rest @ ..] = arguments else { return self.refuse("this call") };
        let x = *x;
        let scalar = x.ty.scalar().unwrap_or(Scalar::F32);
        let width = 8 * scalar.bytes();
        let unsigned = || x.to(scalar.with_sign(false));
        let is_constant = |own: &Term<'b>| b.module().constant(own.id).is_some();
        Ok(match function {
            Math::Abs if scalar.is_integer() && !scalar.is_signed() => x,
            // GLSL leaves it undefined where the bounds cross.
            Math::Clamp if !rest.iter().all(is_constant) => x.max(rest[0]).min(rest[1]),
            Math::Saturate => x.clamp(0, 1),
            Math::Dot if scalar.is_integer() => formulas::integer_dot(x, rest[0]),
            Math::Dot4I8Packed | Math::Dot4U8Packed => {
                let scalar = ty.scalar().unwrap_or(Scalar::U32);
                let [left, right] = [x, rest[0]].map(|own| self.keep(formulas::unpack_bytes(own.to(scalar))));
                formulas::integer_dot(left, right)
            }
            Math::Unpack4xI8 => formulas::unpack_bytes(x.to(Scalar::I32)),
            Math::Unpack4xU8 => formulas::unpack_bytes(x),
            Math::Pack4xI8 | Math::Pack4xU8 => self.pack_bytes(x),
            Math::Pack4xI8Clamp => self.pack_bytes(x.clamp(-128.0, 127)),
            Math::Pack4xU8Clamp => self.pack_bytes(x.min(255)),
            Math::QuantizeToF16 => formulas::quantize(x),
            Math::CountOneBits => x.apply(Builtin::BitCount, &[]).to(scalar),
            Math::FirstTrailingBit => x.apply(Builtin::FindLsb, &[]).to(scalar),
            Math::FirstLeadingBit => x.apply(Builtin::FindMsb, &[]).to(scalar),
            Math::CountLeadingZeros => (f64::from(width - 1) - unsigned().apply(Builtin::FindMsb, &[])).to(scalar),
            Math::CountTrailingZeros => x.apply(Builtin::FindLsb, &[]).to(Scalar::U32).min(width).to(scalar),
            Math::ExtractBits | Math::InsertBits => {
                let [inserted @ .., offset, count] = rest else { return self.refuse("this call") };
                let offset = self.keep(offset.min(width));
                let field = [offset, count.min(f64::from(width) - offset)].map(|own| own.to(Scalar::I32));
                let builtin = if inserted.is_empty() { Builtin::BitfieldExtract } else { Builtin::BitfieldInsert };
                x.apply(builtin, &[inserted, &field].concat())
            }
            Math::Modf => {
                let whole = self.keep(x.apply(Builtin::Trunc, &[]));
                b.construct(ty, &[x - whole, whole])
            }
            Math::Frexp if self.scope.function.is_some() => {
                let exponent = self.scope.locals.value(b, "", x.ty.with_scalar(Scalar::I32), Precision::None);
                let fraction = self.keep(x.apply(Builtin::Frexp, &[exponent]));
                let wanted = build::part_types(&b.module(), ty)[1];
                b.construct(ty, &[fraction, exponent.to(wanted.scalar().unwrap_or(Scalar::I32))])
            }
            Math::Ldexp => x.apply(Builtin::Ldexp, &[rest[0].to(Scalar::I32)]),
            _ if let Some(builtin) = same_function(function) => b.builtin(builtin, arguments, ty),
            _ => return self.refuse("this call"),
        })
    }

    fn pack_bytes(&mut self, bytes: Term<'b>) -> Term<'b> {
        let shifts = self.b.constant(Type::Vector(Scalar::U32, 4), &[0.0, 8.0, 16.0, 24.0]);
        let placed = self.keep((bytes.to(Scalar::U32) & 0xff) << shifts);
        (1..4).fold(placed.at(0), |all, at| all | placed.at(at))
    }
}
