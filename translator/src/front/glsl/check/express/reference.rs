//! Buffer references (`GL_EXT_buffer_reference` and its two additions). Arithmetic is done on the 64-bit address.

use crate::front::glsl::check::*;
use crate::ir::layout::{MemberLayout, Rules};
use crate::ir::{BinaryOp, Builtin, ExprKind, Precision, Scalar, Type, VarId, Variable};

pub const ADDRESS: Type = Type::Scalar(Scalar::U64);
pub const HALVES: Type = Type::Vector(Scalar::U32, 2);

impl Checker<'_> {
    /// The block that `reference` points at.
    pub(super) fn dereference(&mut self, reference: Value, pointee: VarId) -> Option<Value> {
        let reference = self.read(reference)?;
        let ty = self.module[pointee].ty;
        let block = self.node_with(ExprKind::Deref(reference.id), ty, Precision::None, &[reference], reference.span);
        Some(Value { class: Class::Place, ..block })
    }

    pub fn bitcast(&mut self, value: Value, ty: Type, span: Span) -> Value {
        // An address that was a constant stays one.
        let value = match self.module[value.id].kind {
            ExprKind::Builtin(Builtin::Bitcast, only) if self.module.constant(self.module[only][0]).is_some() => {
                Value { class: Class::Constant, ..self.rebuilt(self.module[only][0]) }
            }
            _ => value,
        };
        if value.ty == ty { value } else { self.builtin_node(Builtin::Bitcast, ty, &[value], span) }
    }

    /// A constructor that makes a reference, or takes one apart.
    pub(super) fn cast_reference(&mut self, ty: Type, values: &[Value], span: Span) -> Option<Value> {
        let is_address = |ty: Type| matches!(ty, Type::Reference(_) | ADDRESS | HALVES);
        match *values {
            [only] if is_address(only.ty) && is_address(ty) => {
                if only.ty == HALVES || ty == HALVES {
                    let feature = "converting between a reference and a `uvec2`";
                    self.require(&with(&[X::BufferReferenceUvec2]), span, feature);
                }
                Some(self.bitcast(only, ty, span))
            }
            _ => self.fail(
                Code::InvalidConstructor,
                span,
                "a reference converts only to and from another, a `uint64_t` or a `uvec2`",
            ),
        }
    }

    /// An operator with a reference on either side. Gives `None`, without an error, where there is no such operator.
    pub(super) fn reference_operator(&mut self, op: BinaryOp, left: Value, right: Value, span: Span) -> Option<Value> {
        let (pointee, count) = match (op, left.ty, right.ty) {
            (BinaryOp::Equal | BinaryOp::NotEqual, ..) if left.ty == right.ty => {
                let [left, right] = [left, right].map(|side| self.bitcast(side, HALVES, span));
                return self.binary(op, left, right, span);
            }
            (BinaryOp::Subtract, Type::Reference(pointee), _) if left.ty == right.ty => (pointee, None),
            (BinaryOp::Add | BinaryOp::Subtract, Type::Reference(pointee), ty) if ty.is_integer_scalar() => {
                (pointee, Some(right))
            }
            (BinaryOp::Add, ty, Type::Reference(_)) if ty.is_integer_scalar() => {
                return self.reference_operator(op, right, left, span);
            }
            _ => return None,
        };
        self.require(&with(&[X::BufferReference2]), span, "arithmetic on a reference");
        let size = self.stride_of(pointee, span);
        let start = self.bitcast(left, ADDRESS, span);
        let Some(count) = count else {
            let end = self.bitcast(right, ADDRESS, span);
            let distance = self.binary(op, start, end, span)?;
            let [distance, size] = [distance, size].map(|value| self.convert_scalar(value, Scalar::I64));
            return self.binary(BinaryOp::Divide, distance, size, span);
        };
        let count = self.convert(count, ADDRESS);
        let distance = self.binary(BinaryOp::Multiply, count, size, span)?;
        let address = self.binary(op, start, distance, span)?;
        Some(self.bitcast(address, left.ty, span))
    }

    /// The size of the block, rounded up to the alignment of its addresses.
    fn stride_of(&mut self, pointee: VarId, span: Span) -> Value {
        let Variable { ty, qualifiers, .. } = self.module[pointee];
        if self.traits(ty).has(UNSIZED) {
            let message = format!("{} has no size, since it ends in an array without one", self.quoted_type(ty));
            self.error(Code::InvalidOperand, span, message);
        }
        let block = self.module.block(pointee).zip(qualifiers.packing);
        let end = block.and_then(|(id, packing)| {
            Rules::of_block(packing).members(&self.module, id).iter().map(MemberLayout::end).max()
        });
        self.constant(
            ADDRESS,
            &[u64::from(end.unwrap_or(1)).next_multiple_of(qualifiers.align.unwrap_or(1).into())],
            span,
        )
    }
}
