//! Operators and conversions. SPIR-V has the sign of an integer in the instruction, and the IR in its type.

use spirv::Op;

use super::fault::{Read, damaged};
use super::parse::Instruction;
use super::reader::Reader;
use crate::ir::build::Term;
use crate::ir::*;

/// The signed integers as wide as the components of `like`.
pub fn signed(like: Term<'_>) -> Scalar {
    like.ty.scalar().map_or(Scalar::I32, |scalar| scalar.with_sign(true))
}

pub fn unsigned(like: Term<'_>) -> Scalar {
    signed(like).with_sign(false)
}

impl<'b> Reader<'_, 'b> {
    /// An operand of `op`, which is one of the instructions for floats, signed and unsigned integers.
    /// Where the last two are one, it gets the sign of `like`.
    pub fn of_kind<T: PartialEq + Copy>(&mut self, id: u32, op: T, kinds: [T; 3], like: Type) -> Read<Term<'b>> {
        if op == kinds[0] {
            return self.numbers(id, if op == kinds[1] { |own| own != Scalar::Bool } else { Scalar::is_float });
        }
        let value = self.numbers(id, Scalar::is_integer)?;
        let is_signed =
            if kinds[1] == kinds[2] { like.scalar().is_some_and(Scalar::is_signed) } else { op == kinds[1] };
        Ok(value.to(signed(value).with_sign(is_signed)))
    }

    /// The result of an instruction, if it is one of these.
    pub fn arithmetic(&mut self, own: &Instruction<'_>, ty: Type) -> Read<Option<Term<'b>>> {
        let [first, second] = [own.word(0), own.word(1)];
        if let Some((op, kinds)) = spirv_names::from_operator(own.op) {
            let like = if op.gives_bool() { self.value(first)?.ty } else { ty };
            let left = self.of_kind(first, own.op, kinds, like)?;
            let right = match op {
                BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.numbers(second, Scalar::is_integer)?,
                _ => self.of_kind(second, own.op, kinds, like)?,
            };
            return self.binary(op, left, right).map(Some);
        }
        if let Some(op) = spirv_names::from_logical(own.op) {
            let [left, right] = [self.numbers(first, is_bool)?, self.numbers(second, is_bool)?];
            return self.binary(op, left, right).map(Some);
        }
        if let Some(opposite) = opposite(own.op) {
            let [left, right] = [self.numbers(first, Scalar::is_float)?, self.numbers(second, Scalar::is_float)?];
            return Ok(Some(!self.binary(opposite, left, right)?));
        }
        let to = ty.scalar().unwrap_or(Scalar::Bool);
        Ok(Some(match own.op {
            Op::FNegate => -self.numbers(first, Scalar::is_float)?,
            Op::SNegate => -self.numbers(first, Scalar::is_integer)?,
            Op::Not => !self.numbers(first, Scalar::is_integer)?,
            Op::LogicalNot => {
                let value = self.numbers(first, is_bool)?;
                self.each_component(value.ty, &[value], &|own| !own[0])
            }
            Op::FOrdNotEqual | Op::FUnordEqual => {
                let [left, right] = [self.numbers(first, Scalar::is_float)?, self.numbers(second, Scalar::is_float)?];
                let sides = [self.binary(BinaryOp::Less, left, right)?, self.binary(BinaryOp::Greater, left, right)?];
                let sides = sides.map(|side| self.keep(side));
                let differs = self.binary(BinaryOp::Or, sides[0], sides[1])?;
                if own.op == Op::FOrdNotEqual { differs } else { !differs }
            }
            Op::SMod => {
                let [left, right] = [first, second].map(|id| self.numbers(id, Scalar::is_integer));
                let [left, right] = [left?, right?].map(|side| side.to(signed(side)));
                self.same_shape(left, right)?;
                self.modulo(left, right)
            }
            Op::FMod => self.numbers(first, Scalar::is_float)?.apply(Builtin::Mod, &[self.value(second)?]),
            Op::VectorTimesScalar | Op::MatrixTimesScalar => self.b.node(
                ExprKind::Binary(BinaryOp::Multiply, self.value(first)?.id, self.value(second)?.id),
                ty,
                Precision::None,
            ),
            Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => self.b.node(
                ExprKind::Binary(BinaryOp::Product, self.value(first)?.id, self.value(second)?.id),
                ty,
                Precision::None,
            ),
            Op::Select => {
                let condition = self.numbers(first, is_bool)?;
                let [accept, reject] = [self.value(second)?, self.value(own.word(2))?];
                if condition.ty != Type::BOOL {
                    self.same_shape(condition, accept)?;
                    self.same_shape(condition, reject)?;
                }
                self.each_component(ty, &[condition, accept, reject], &|own| own[0].choose(own[1], own[2]))
            }
            Op::ConvertFToS if to.is_integer() => self.numbers(first, Scalar::is_float)?.to(to.with_sign(true)),
            Op::ConvertFToU if to.is_integer() => self.numbers(first, Scalar::is_float)?.to(to.with_sign(false)),
            Op::FConvert if to.is_float() => self.numbers(first, Scalar::is_float)?.to(to),
            Op::ConvertSToF | Op::SConvert | Op::ConvertUToF | Op::UConvert if to != Scalar::Bool => {
                let value = self.numbers(first, Scalar::is_integer)?;
                value.to(signed(value).with_sign(matches!(own.op, Op::ConvertSToF | Op::SConvert))).to(to)
            }
            Op::QuantizeToF16 => {
                crate::front::draft::formulas::quantize(self.numbers(first, |own| own == Scalar::F32)?)
            }
            Op::Bitcast | Op::ConvertUToPtr | Op::ConvertPtrToU => {
                let value = self.value(first)?;
                self.bitcast(value, ty)?
            }
            _ => return Ok(None),
        }))
    }

    fn same_shape(&self, left: Term<'b>, right: Term<'b>) -> Read<()> {
        let is_same = left.ty.with_scalar(Scalar::Bool) == right.ty.with_scalar(Scalar::Bool);
        if is_same { Ok(()) } else { damaged("the operands have different sizes") }
    }

    /// Applies `each` to whole vectors, but in a specialization constant, which can call no function.
    fn each_component(&self, ty: Type, operands: &[Term<'b>], each: &dyn Fn(&[Term<'b>]) -> Term<'b>) -> Term<'b> {
        let is_vector = matches!((ty, operands[0].ty), (Type::Vector(_, size), Type::Vector(_, own)) if size == own);
        if is_vector && self.locals.is_none() { self.b.by_component(ty, operands, each) } else { each(operands) }
    }

    fn binary(&mut self, op: BinaryOp, left: Term<'b>, right: Term<'b>) -> Read<Term<'b>> {
        use BinaryOp::*;
        self.same_shape(left, right)?;
        let bools = left.ty.with_scalar(Scalar::Bool);
        let compare = match op {
            Remainder if left.ty.scalar().is_some_and(Scalar::is_float) => {
                return Ok(crate::front::draft::formulas::float_remainder(left, right));
            }
            And | Or if left.ty != Type::BOOL => {
                return Ok(self.b.by_component(bools, &[left, right], &|own| own[0].binary(op, own[1])));
            }
            Less => Term::less,
            LessEqual => Term::at_most,
            Greater => Term::greater,
            GreaterEqual => Term::at_least,
            Equal => Term::equal,
            NotEqual => Term::not_equal,
            _ => return Ok(left.binary(op, right)),
        };
        Ok(self.each_component(bools, &[left, right], &|own| compare(own[0], own[1])))
    }

    /// The remainder that has the sign of the divisor.
    fn modulo(&self, left: Term<'b>, right: Term<'b>) -> Term<'b> {
        let formula = |x: &[Term<'b>]| {
            let rest = x[0] % x[1];
            (rest.not_equal(0) & rest.less(0).not_equal(x[1].less(0))).choose(rest + x[1], rest)
        };
        let of_scalars = |x: &[Term<'b>]| match self.locals {
            Some(_) if x[0].ty == x[1].ty => self.b.helper("modulo", "a, b", x, &|x| Some(formula(x))),
            _ => formula(x),
        };
        let both = [left, right];
        if left.ty.components() == 1 { of_scalars(&both) } else { self.b.by_component(left.ty, &both, &of_scalars) }
    }

    pub fn bitcast(&mut self, value: Term<'b>, ty: Type) -> Read<Term<'b>> {
        if overload::bytes(value.ty).is_none() || overload::bytes(value.ty) != overload::bytes(ty) {
            return damaged("a bit cast changes the size");
        }
        Ok(crate::front::draft::formulas::bitcast(value, ty))
    }
}

fn is_bool(scalar: Scalar) -> bool {
    scalar == Scalar::Bool
}

/// The ordered comparison that is false where an unordered one is true.
fn opposite(op: Op) -> Option<BinaryOp> {
    match op {
        Op::FUnordLessThan => Some(BinaryOp::GreaterEqual),
        Op::FUnordLessThanEqual => Some(BinaryOp::Greater),
        Op::FUnordGreaterThan => Some(BinaryOp::LessEqual),
        Op::FUnordGreaterThanEqual => Some(BinaryOp::Less),
        _ => None,
    }
}
