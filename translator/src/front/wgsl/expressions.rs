//! Expressions. A pointer is the place that it points at.

use naga::{BinaryOperator, Expression, Handle, Literal, TypeInner, UnaryOperator};

use super::reader::{Read, Reader};
use super::types::scalar;
use crate::base::bounds;
use crate::front::draft::formulas;
use crate::ir::build::Term;
use crate::ir::*;

pub type Id = Handle<Expression>;

impl<'r, 'b> Reader<'r, 'b> {
    fn arena(&self) -> &'r naga::Arena<Expression> {
        self.scope.function.map_or(&self.file.module.global_expressions, |(function, _)| &function.expressions)
    }

    pub fn inner_of(&self, id: Id) -> &'r TypeInner {
        let resolution = self.scope.function.map_or_else(|| &self.file.info[id], |(_, info)| &info[id].ty);
        resolution.inner_with(&self.file.module.types)
    }

    pub fn type_of(&mut self, id: Id) -> Read<Type> {
        match self.scope.function.map_or_else(|| &self.file.info[id], |(_, info)| &info[id].ty) {
            &naga::proc::TypeResolution::Handle(handle) => self.ty(handle),
            naga::proc::TypeResolution::Value(inner) => self.inner_type(inner),
        }
    }

    /// The value of an expression that has been evaluated, or that is constant.
    pub fn value(&mut self, id: Id) -> Read<Term<'b>> {
        if let Some(known) = self.scope.values[id.index()] {
            return Ok(self.b.of(known));
        }
        let outer = self.b.span;
        self.enter(self.arena().get_span(id));
        let limit =
            if self.scope.function.is_some() { 2 * bounds::NESTING } else { u32::from(MAX_EXPRESSION_DEPTH / 4) };
        let value = self.deeper(limit, |reader| reader.evaluate(id))?;
        let folded = fold::fold(&mut self.b.module_mut(), value.kind, value.ty)
            .filter(|_| !matches!(value.kind, ExprKind::Var(_)));
        let value = folded.map_or(value, |scalars| self.b.node(ExprKind::Const(scalars), value.ty, Precision::None));
        self.b.span = outer;
        Ok(value)
    }

    pub fn values(&mut self, ids: &[Id]) -> Read<Vec<Term<'b>>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    pub fn optional(&mut self, id: Option<Id>) -> Read<Option<Term<'b>>> {
        id.map(|id| self.value(id)).transpose()
    }

    /// Evaluates an expression here.
    pub fn emit(&mut self, id: Id) -> Read<()> {
        self.enter(self.arena().get_span(id));
        let value = self.value(id)?;
        let is_place = self.inner_of(id).pointer_space().is_some() || self.b.module().innermost(value.ty).is_opaque();
        if is_place {
            self.scope.values[id.index()] = Some(value.id);
        } else {
            self.define(id, value);
        }
        Ok(())
    }

    /// Holds the value of `id` in a local, which has the name of its `let`.
    pub fn define(&mut self, id: Id, value: Term<'b>) {
        let name = self.scope.function.and_then(|(function, _)| function.named_expressions.get(&id));
        let kept = match name.filter(|name| *name != "phony") {
            _ if matches!(value.kind, ExprKind::Const(_)) => value,
            None => self.keep(value),
            Some(name) => {
                let named = self.scope.locals.value(self.b, name, value.ty, Precision::None);
                named.store(value);
                named
            }
        };
        self.scope.values[id.index()] = Some(kept.id);
    }

    /// A member of a struct, straight from what it was made of where that is known.
    pub fn member(&mut self, whole: Id, position: u32) -> Read<Term<'b>> {
        let value = self.value(whole)?;
        match (&self.arena()[whole], value.kind) {
            (Expression::Compose { components, .. }, _) => self.value(components[position as usize]),
            (Expression::FunctionArgument(_), ExprKind::Construct(_)) => Ok(value.operands()[position as usize]),
            _ => Ok(value.at(position)),
        }
    }

    fn literal(&self, literal: Literal) -> Term<'b> {
        let bits = match literal {
            Literal::Bool(value) => value.into(),
            Literal::F16(value) => value.to_bits().into(),
            Literal::F32(value) => value.to_bits().into(),
            Literal::F64(value) | Literal::AbstractFloat(value) => value.to_bits(),
            Literal::I16(value) => value.cast_unsigned().into(),
            Literal::I32(value) => value.cast_unsigned().into(),
            Literal::I64(value) | Literal::AbstractInt(value) => value.cast_unsigned(),
            Literal::U16(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::U64(value) => value,
        };
        self.b.bits(Type::Scalar(scalar(literal.scalar())), &[bits])
    }

    pub fn zero(&self, ty: Type) -> Read<Term<'b>> {
        if matches!(ty, Type::Cooperative(_)) {
            return Ok(self.b.builtin(Builtin::Optional(Optional::Null), &[], ty));
        } else if !fold::has_room(&self.b.module(), self.b.module().scalar_count(ty) as usize) {
            return self.past_limit(bounds::CONSTANT_SCALARS, "scalars in its constants");
        }
        Ok(self.b.bits(ty, &[0]))
    }

    fn evaluate(&mut self, id: Id) -> Read<Term<'b>> {
        let b = self.b;
        Ok(match self.arena()[id] {
            Expression::Literal(literal) => self.literal(literal),
            Expression::Constant(constant) => self.constant(constant)?,
            Expression::Override(constant) => self.overridden(constant)?,
            Expression::ZeroValue(ty) => self.ty(ty).and_then(|ty| self.zero(ty))?,
            Expression::FunctionArgument(at) => b.of(self.scope.arguments[at as usize]),
            Expression::LocalVariable(local) => b.of(self.scope.variables[local.index()]).copy(),
            Expression::GlobalVariable(global) => b.of(self.globals[global.index()].expect("all are declared")).copy(),
            Expression::Compose { ty, ref components } => match (self.ty(ty)?, &self.values(components)?[..]) {
                (Type::Vector(..), [only]) => *only,
                (ty, parts) => b.construct(ty, parts),
            },
            Expression::Splat { size, value } => self.value(value)?.splat(size as u8),
            Expression::Swizzle { size, vector, pattern } => {
                self.value(vector)?.swizzle(&pattern.map(|component| component as u8)[..size as usize])
            }
            Expression::AccessIndex { base, index } if matches!(self.inner_of(base), TypeInner::Struct { .. }) => {
                self.member(base, index)?
            }
            Expression::AccessIndex { base, index } => self.value(base)?.at(index),
            Expression::Access { base, index } => self.value(base)?.index(self.index(base, index)?),
            Expression::Load { pointer } => self.load(pointer, id)?,
            Expression::ArrayLength(array) => {
                b.node(ExprKind::ArrayLength(self.value(array)?.id), Type::INT, Precision::None).to(Scalar::U32)
            }
            Expression::Unary { op: UnaryOperator::Negate, expr } => -self.value(expr)?,
            Expression::Unary { expr, .. } => !self.value(expr)?,
            Expression::Binary { op, left, right } => {
                let ty = self.type_of(id)?;
                binary(op, self.value(left)?, self.value(right)?, ty)
            }
            Expression::Select { condition, accept, reject } => {
                self.value(condition)?.choose(self.value(accept)?, self.value(reject)?)
            }
            Expression::As { expr, target } => convert(self.value(expr)?, scalar(target)),
            Expression::Bitcast { expr, ty } => formulas::bitcast(self.value(expr)?, self.ty(ty)?),
            Expression::ImageSample { .. } | Expression::ImageLoad { .. } | Expression::ImageQuery { .. } => {
                self.image_expression(&self.arena()[id])?
            }
            ref other => {
                let ty = self.type_of(id)?;
                self.library(other, ty)?
            }
        })
    }

    fn index(&mut self, base: Id, index: Id) -> Read<Term<'b>> {
        let value = self.value(index)?;
        let array = self.value(base)?.ty;
        let chooses_descriptor = self.b.module().innermost(array).is_opaque() || self.b.module().is_block(array);
        let varies = self.scope.function.is_some_and(|(_, info)| info[index].uniformity.non_uniform_result.is_some());
        Ok(if chooses_descriptor && varies { value.apply(Builtin::Optional(Optional::NonUniform), &[]) } else { value })
    }

    pub fn is_atomic(&self, pointer: Id) -> bool {
        matches!(*self.inner_of(pointer), TypeInner::Pointer { base, .. }
            if matches!(self.file.module.types[base].inner, TypeInner::Atomic(_)))
    }

    /// Reads through a pointer, for the expression `result`. A block is read member by member.
    pub fn load(&mut self, pointer: Id, result: Id) -> Read<Term<'b>> {
        let place = self.value(pointer)?;
        if self.is_atomic(pointer) {
            // Not every target has an atomic load.
            return Ok(place.apply(Builtin::Atomic(AtomicOp::Add), &[place.like(0)]));
        }
        let ty = self.type_of(result)?;
        Ok(if place.ty == ty { place } else { self.b.construct(ty, &Vec::from_iter(place.parts())) })
    }
}

fn binary<'b>(op: BinaryOperator, left: Term<'b>, right: Term<'b>, ty: Type) -> Term<'b> {
    use BinaryOperator::*;
    let b = left.b;
    let node = |op: BinaryOp| b.node(ExprKind::Binary(op, left.id, right.id), ty, Precision::None);
    let is_matrix = |side: Term<'b>| matches!(side.ty, Type::Matrix(..));
    match op {
        Add => node(BinaryOp::Add),
        Subtract => node(BinaryOp::Subtract),
        Multiply if (is_matrix(left) || is_matrix(right)) && left.ty.components().min(right.ty.components()) > 1 => {
            node(BinaryOp::Product)
        }
        Multiply if matches!(right.ty, Type::Cooperative(_)) => {
            b.node(ExprKind::Binary(BinaryOp::Multiply, right.id, left.id), ty, Precision::None)
        }
        Multiply => node(BinaryOp::Multiply),
        Divide => node(BinaryOp::Divide),
        Modulo if ty.scalar().is_some_and(Scalar::is_float) => formulas::float_remainder(left, right),
        Modulo => node(BinaryOp::Remainder),
        Equal => left.equal(right),
        NotEqual => left.not_equal(right),
        Less => left.less(right),
        LessEqual => left.at_most(right),
        Greater => left.greater(right),
        GreaterEqual => left.at_least(right),
        And | InclusiveOr | LogicalAnd | LogicalOr if matches!(ty, Type::Vector(Scalar::Bool, _)) => {
            b.by_component(ty, &[left, right], &|own| binary(op, own[0], own[1], Type::BOOL))
        }
        And | LogicalAnd => left & right,
        InclusiveOr | LogicalOr => left | right,
        ExclusiveOr => left ^ right,
        // The count is taken modulo the width. naga refuses a constant one that is too large.
        ShiftLeft | ShiftRight => {
            let is_constant = b.module().constant(right.id).is_some();
            let count = if is_constant { right } else { right & (8 * ty.scalar().map_or(4, Scalar::bytes) - 1) };
            if op == ShiftLeft { left << count } else { left >> count }
        }
    }
}

/// A float is first clamped to the values that both types hold (WGSL, 15.7.6).
fn convert(value: Term<'_>, to: Scalar) -> Term<'_> {
    let Some(from) = value.ty.scalar().filter(|from| from.is_float() && to.is_integer()) else { return value.to(to) };
    let (digits, largest) = match from {
        Scalar::F16 => (11, 65504.0),
        Scalar::F32 => (f32::MANTISSA_DIGITS, f32::MAX.into()),
        _ => (f64::MANTISSA_DIGITS, f64::MAX),
    };
    let bits = 8 * to.bytes() - u32::from(to.is_signed());
    let end = 2f64.powi(bits as i32);
    let high = (end - 2f64.powi(bits.saturating_sub(digits) as i32)).min(largest);
    value.clamp(if to.is_signed() { -end.min(largest) } else { 0.0 }, high).to(to)
}
