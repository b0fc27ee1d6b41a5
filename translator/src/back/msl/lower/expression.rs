//! Expressions, and the constructors that MSL lacks.

use super::Lowering;
use super::place::Written;
use crate::back::msl::cpp::{Math, Node, NodeId};
use crate::ir::*;

impl Lowering<'_> {
    /// The value of `expr`, as a node that depends on no pending assignment.
    pub(super) fn value(&mut self, expr: ExprId) -> NodeId {
        let Expr { kind, ty, span, .. } = self.module[expr];
        let outer = self.span;
        let mark = self.pending.len();
        self.span = span;
        let node = match kind {
            ExprKind::Const(value) => self.constant(ty, value.start),
            ExprKind::Var(var) => self.variable(var),
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) | ExprKind::Deref(_) => {
                let place = self.place(expr, Written::Once);
                self.load(place)
            }
            ExprKind::Unary(op, operand) => self.unary(op, operand, expr),
            ExprKind::Binary(op, left, right) => self.binary(op, left, right, expr),
            ExprKind::Select(condition, accept, reject) => {
                let select = Node::Select(self.value(condition), self.choice(accept), self.choice(reject));
                self.code.add(select)
            }
            ExprKind::Convert(only) | ExprKind::Resize(only) | ExprKind::Splat(only) | ExprKind::Diagonal(only) => {
                let operand = self.value(only);
                self.construct(ty, &[operand])
            }
            ExprKind::Construct(list) => {
                let parts = self.values(list);
                self.compose(ty, parts)
            }
            ExprKind::Call(callee, list) => self.call(callee, list),
            ExprKind::Builtin(builtin, list) => self.builtin(builtin, list, ty),
            ExprKind::ArrayLength(array) => self.array_length(array),
        };
        self.span = outer;
        let node = self.settle(mark, node);
        match kind {
            ExprKind::Const(_) | ExprKind::Var(_) if self.function.is_some() && self.is_not_finite(expr) => {
                self.exact(node)
            }
            // A column of a named matrix. Declaring one that is not finite has ended fast math.
            ExprKind::Index(base, _)
                if !matches!(self.math, Math::Fast) && self.function.is_some() && self.is_not_finite(base) =>
            {
                self.exact(node)
            }
            ExprKind::Binary(..) | ExprKind::Builtin(..) if self.is_precise(expr) => {
                self.math = Math::Unfused;
                self.exact(node)
            }
            _ => node,
        }
    }

    pub(super) fn values(&mut self, list: Operands) -> Vec<NodeId> {
        let mut nodes = Vec::with_capacity(list.len as usize + 1);
        let mut at = 0;
        while at < list.len {
            nodes.push(self.value(self.module.operands[list.start + at]));
            at += 1;
        }
        nodes
    }

    /// The value of `expr`, with `scalar` for its component type.
    pub(super) fn value_as(&mut self, expr: ExprId, scalar: Scalar) -> NodeId {
        let Expr { kind, ty, .. } = self.module[expr];
        match (kind, ty) {
            (_, Type::Scalar(own) | Type::Vector(own, _)) if own as u8 == scalar as u8 => self.value(expr),
            (ExprKind::Const(value), Type::Scalar(own)) if own.is_integer() && scalar.is_integer() => {
                self.literal(scalar, scalar.integer_bits(own.integer(self.module.scalars[value.start])))
            }
            _ => {
                let value = self.value(expr);
                self.construct(ty.with_scalar(scalar), &[value])
            }
        }
    }

    pub(super) fn variable(&mut self, var: VarId) -> NodeId {
        let Variable { name, storage, value, .. } = &self.module[var];
        match (storage, value) {
            (Storage::Local | Storage::Parameter(_) | Storage::SpecConstant, _) => self.name(*name),
            (Storage::Const, Some(value)) => self.named_constant(var, *value),
            _ => self.global(var),
        }
    }

    /// An operand of `?:`. Objects in different address spaces have no common type, but their copies do.
    fn choice(&mut self, expr: ExprId) -> NodeId {
        let node = self.value(expr);
        let ty = self.module[expr].ty;
        let is_elsewhere = |var: VarId| !matches!(self.module[var].storage, Storage::Local | Storage::Parameter(_));
        match ty {
            Type::Matrix(..) | Type::Array(_) | Type::Struct(_) if self.module.root(expr).is_some_and(is_elsewhere) => {
                self.construct(ty, &[node])
            }
            _ => node,
        }
    }
}
