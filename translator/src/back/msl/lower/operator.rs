//! Operators.
//!
//! Signed overflow wraps in GLSL and is undefined in MSL, and C++ computes narrow integers as `int`. So what can
//! overflow is computed in `uint` or `ulong`: `a * b + 1` becomes `int(uint(a) * uint(b) + 1u)`.

use super::Lowering;
use crate::back::msl::cpp::{Node, NodeId};
use crate::ir::*;

/// The unsigned type in which arithmetic on `ty` is done, unless its own arithmetic wraps.
pub(super) fn wrapping_scalar(ty: Type) -> Option<Scalar> {
    match ty.scalar() {
        Some(Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 | Scalar::I32) => Some(Scalar::U32),
        Some(Scalar::I64) => Some(Scalar::U64),
        _ => None,
    }
}

fn may_overflow(kind: ExprKind) -> bool {
    use BinaryOp::*;
    matches!(kind, ExprKind::Binary(Add | Subtract | Multiply | ShiftLeft, ..) | ExprKind::Unary(UnaryOp::Negate, _))
}

impl Lowering<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, expr: ExprId) -> NodeId {
        let ty = self.module[expr].ty;
        if op == UnaryOp::Negate
            && let Some(wide) = wrapping_scalar(ty)
        {
            let node = self.unsigned(expr, wide);
            return self.construct(ty, &[node]);
        }
        let operand = self.value(operand);
        let operator = match (op, ty) {
            (UnaryOp::Negate, Type::Matrix(scalar, ..)) => {
                let factor = self.literal(scalar, scalar.float_bits(-1.0));
                return self.code.binary(BinaryOp::Multiply, operand, factor);
            }
            (UnaryOp::Negate, _) => "-",
            (UnaryOp::Not, _) => "!",
            (UnaryOp::Complement, _) => "~",
        };
        let node = self.code.add(Node::Prefix(operator, operand));
        self.narrowed(node, ty)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, expr: ExprId) -> NodeId {
        use BinaryOp::*;
        let Expr { kind, ty, .. } = self.module[expr];
        if may_overflow(kind)
            && let Some(wide) = wrapping_scalar(ty)
        {
            let node = self.unsigned(expr, wide);
            return self.construct(ty, &[node]);
        }
        let compared = self.module[left].ty;
        let tests_for_nan = matches!(op, Equal | NotEqual) && self.tests_for_nan(left, right);
        let mut left = self.value(left);
        if tests_for_nan {
            left = self.exact(left);
        }
        let right = match (op, ty) {
            (ShiftLeft | ShiftRight, Type::Vector(scalar, _)) => self.value_as(right, scalar),
            _ => self.value(right),
        };
        let op = match op {
            Equal | NotEqual => return self.equality(op, left, right, compared),
            Xor => NotEqual,
            _ => op,
        };
        let node = self.code.binary(op, left, right);
        self.narrowed(node, ty)
    }

    /// `==` or `!=` of two scalars or vectors of type `ty`, as a scalar.
    pub(super) fn equality(&mut self, op: BinaryOp, left: NodeId, right: NodeId, ty: Type) -> NodeId {
        let each = self.code.binary(op, left, right);
        match ty {
            Type::Scalar(_) | Type::Reference(_) => each,
            _ => self.code.call(if op == BinaryOp::Equal { "metal::all" } else { "metal::any" }, &[each]),
        }
    }

    /// Makes a vector of a scalar, where `wanted` is one.
    pub(super) fn widen(&mut self, node: NodeId, ty: Type, wanted: Type) -> NodeId {
        match (ty, wanted) {
            (Type::Scalar(scalar), Type::Vector(_, size)) => self.construct(Type::Vector(scalar, size), &[node]),
            _ => node,
        }
    }

    /// Undoes the promotion of a narrow scalar to `int`.
    fn narrowed(&mut self, node: NodeId, ty: Type) -> NodeId {
        match ty {
            Type::Scalar(Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16) => self.construct(ty, &[node]),
            _ => node,
        }
    }

    /// A value of the unsigned type `wide` whose low bits are those of `expr`.
    fn unsigned(&mut self, expr: ExprId, wide: Scalar) -> NodeId {
        match self.module[expr].kind {
            ExprKind::Convert(operand) if self.module[operand].ty.scalar() == Some(wide) => self.value(operand),
            kind if !may_overflow(kind) => self.value_as(expr, wide),
            ExprKind::Binary(op, left, right) => {
                let left = self.unsigned(left, wide);
                let is_count = matches!(op, BinaryOp::ShiftLeft);
                let right = if is_count { self.value_as(right, wide) } else { self.unsigned(right, wide) };
                self.code.binary(op, left, right)
            }
            ExprKind::Unary(_, operand) => {
                let operand = self.unsigned(operand, wide);
                self.code.add(Node::Prefix("-", operand))
            }
            _ => self.value_as(expr, wide),
        }
    }
}
