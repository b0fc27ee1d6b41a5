//! The built-in functions that work on each component by itself.

use super::operator::compare;
use super::value::{Value, width};
use crate::ir::{BinaryOp, Builtin, Scalar, Type};

pub fn call(builtin: Builtin, arguments: &[Value], ty: Type) -> Option<Value> {
    match arguments {
        [x] if x.scalar.is_float() => of_float(builtin, x, ty),
        [x] => of_integer(builtin, x, ty),
        [x, y] => of_two(builtin, x, y, ty),
        [x, y, z] => of_three(builtin, x, y, z, ty),
        [base, insert, offset, bits] if builtin == Builtin::BitfieldInsert => Value::from_integers(ty, &|at| {
            let Some((offset, bits)) = bitfield(base, offset, bits) else { return 0 };
            let mask = ((1 << bits) - 1) << offset;
            base.integer(at) & !mask | insert.integer(at) << offset & mask
        }),
        _ => None,
    }
}

fn of_float(builtin: Builtin, x: &Value, ty: Type) -> Option<Value> {
    use Builtin::*;
    let function: fn(f64) -> f64 = match builtin {
        Radians => f64::to_radians,
        Degrees => f64::to_degrees,
        Sin => f64::sin,
        Cos => f64::cos,
        Tan => f64::tan,
        Asin => f64::asin,
        Acos => f64::acos,
        Atan => f64::atan,
        Sinh => f64::sinh,
        Cosh => f64::cosh,
        Tanh => f64::tanh,
        Asinh => f64::asinh,
        Acosh => f64::acosh,
        Atanh => f64::atanh,
        Exp => f64::exp,
        Log => f64::ln,
        Exp2 => f64::exp2,
        Log2 => f64::log2,
        Sqrt => f64::sqrt,
        InverseSqrt => |x| 1.0 / x.sqrt(),
        Abs => f64::abs,
        Sign => |x| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Floor => f64::floor,
        Trunc => f64::trunc,
        Round | RoundEven => f64::round_ties_even,
        Ceil => f64::ceil,
        Fract => |x| x - x.floor(),
        Dfdx | Dfdy | Fwidth | DfdxFine | DfdyFine | FwidthFine | DfdxCoarse | DfdyCoarse | FwidthCoarse => |_| 0.0,
        IsNan => return Value::build(ty, &mut |at| x.float(at).is_nan() as u64),
        IsInf => return Value::build(ty, &mut |at| x.float(at).is_infinite() as u64),
        _ => return None,
    };
    Value::from_floats(ty, &|at| function(x.float(at)))
}

fn of_integer(builtin: Builtin, x: &Value, ty: Type) -> Option<Value> {
    let component: &dyn Fn(usize) -> i128 = match builtin {
        Builtin::Abs => &|at| x.integer(at).abs(),
        Builtin::Sign => &|at| x.integer(at).signum(),
        Builtin::Not => &|at| x.integer(at) ^ 1,
        Builtin::Any => &|_| x.as_slice().contains(&1).into(),
        Builtin::All => &|_| (!x.as_slice().contains(&0)).into(),
        Builtin::BitCount => &|at| x.bits(at).count_ones().into(),
        Builtin::BitfieldReverse => &|at| (x.bits(at).reverse_bits() >> (64 - width(x.scalar))).into(),
        Builtin::FindLsb => &|at| if x.bits(at) == 0 { -1 } else { x.bits(at).trailing_zeros().into() },
        // Of a negative number, it is the highest bit that is 0.
        Builtin::FindMsb => &|at| 127 - i128::from(x.integer(at).max(!x.integer(at)).leading_zeros()),
        _ => return None,
    };
    Value::from_integers(ty, component)
}

fn of_two(builtin: Builtin, x: &Value, y: &Value, ty: Type) -> Option<Value> {
    let relation = |op: BinaryOp| Value::build(ty, &mut |at| compare(op, x.scalar, x.bits(at), y.bits(at)) as u64);
    let function: &dyn Fn(f64, f64) -> f64 = match builtin {
        Builtin::Atan2 => &f64::atan2,
        Builtin::Pow => &f64::powf,
        Builtin::Mod => &|a, b| a - x.round(b * x.round(a / b).floor()),
        Builtin::Step => &|edge, value| if value < edge { 0.0 } else { 1.0 },
        Builtin::MatrixCompMult => &|a, b| a * b,
        Builtin::Ldexp => return Value::from_floats(ty, &|at| flushed(ldexp(x.float(at), y.integer(at)), x.scalar)),
        Builtin::Min => return extreme(BinaryOp::Less, x, y, ty),
        Builtin::Max => return extreme(BinaryOp::Greater, x, y, ty),
        Builtin::LessThan => return relation(BinaryOp::Less),
        Builtin::LessThanEqual => return relation(BinaryOp::LessEqual),
        Builtin::GreaterThan => return relation(BinaryOp::Greater),
        Builtin::GreaterThanEqual => return relation(BinaryOp::GreaterEqual),
        Builtin::Equal => return relation(BinaryOp::Equal),
        Builtin::NotEqual => return relation(BinaryOp::NotEqual),
        _ => return None,
    };
    Value::from_floats(ty, &|at| function(x.float(at), y.float(at)))
}

fn of_three(builtin: Builtin, x: &Value, y: &Value, z: &Value, ty: Type) -> Option<Value> {
    let function: &dyn Fn(f64, f64, f64) -> f64 = match builtin {
        Builtin::Fma => &f64::mul_add,
        Builtin::Mix => &|from, to, share| from * (1.0 - share) + to * share,
        Builtin::SmoothStep => &|low, high, value| {
            let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
            if t.is_nan() { 0.0 } else { t * t * (3.0 - 2.0 * t) }
        },
        Builtin::Clamp => return extreme(BinaryOp::Less, &extreme(BinaryOp::Greater, x, y, ty)?, z, ty),
        Builtin::MixSelect => return Value::build(ty, &mut |at| if z.bits(at) == 0 { x.bits(at) } else { y.bits(at) }),
        Builtin::BitfieldExtract => {
            return Value::from_integers(ty, &|at| match bitfield(x, y, z) {
                None | Some((_, 0)) => 0,
                Some((offset, bits)) if x.scalar.is_signed() => x.integer(at) << (128 - offset - bits) >> (128 - bits),
                Some((offset, bits)) => x.integer(at) >> offset & ((1 << bits) - 1),
            });
        }
        _ => return None,
    };
    Value::from_floats(ty, &|at| function(x.float(at), y.float(at), z.float(at)))
}

/// `y` wherever `y op x` holds or `x` is a NaN, and `x` elsewhere.
fn extreme(op: BinaryOp, x: &Value, y: &Value, ty: Type) -> Option<Value> {
    let holds = |op, left: &Value, at| compare(op, x.scalar, left.bits(at), x.bits(at));
    Value::build(ty, &mut |at| {
        if holds(op, y, at) || holds(BinaryOp::NotEqual, x, at) { y.bits(at) } else { x.bits(at) }
    })
}

/// The offset and the size of a field, if it lies inside the components of `value`.
fn bitfield(value: &Value, offset: &Value, bits: &Value) -> Option<(u32, u32)> {
    let offset = offset.integer(0);
    let bits = bits.integer(0);
    (offset >= 0 && bits >= 0 && offset + bits <= width(value.scalar).into()).then_some((offset as u32, bits as u32))
}

/// A `float` below the normal range as zero, which GLSL allows for `ldexp` and drivers give.
fn flushed(value: f64, scalar: Scalar) -> f64 {
    if scalar == Scalar::F32 && value.abs() < f32::MIN_POSITIVE.into() { 0_f64.copysign(value) } else { value }
}

/// The power of two may be beyond `f64` where the result is not, so it is applied in three steps.
fn ldexp(value: f64, exponent: i128) -> f64 {
    let exponent = exponent.clamp(-2400, 2400) as i32;
    let third = exponent / 3;
    value * 2f64.powi(third) * 2f64.powi(third) * 2f64.powi(exponent - 2 * third)
}
