//! Unary and binary operators.

use spirv::Op;

use super::convert::shape;
use super::words::Id;
use super::writer::Writer;
use crate::ir::{BinaryOp, ExprId, Scalar, Type, UnaryOp, spirv_names};

/// The one of three choices that is for floats, for signed integers or for unsigned ones.
#[inline(always)]
pub fn by_kind<T: Copy>(scalar: Scalar, choices: [T; 3]) -> T {
    choices[if scalar.is_float() { 0 } else { 2 - scalar.is_signed() as usize }]
}

/// The instruction that applies `op` to each component of two operands of one shape.
pub fn opcode(op: BinaryOp, scalar: Scalar) -> Op {
    let op = match op {
        BinaryOp::Product => BinaryOp::Multiply,
        BinaryOp::Xor => BinaryOp::NotEqual,
        op => op,
    };
    match spirv_names::logical(op).filter(|_| matches!(scalar, Scalar::Bool)) {
        Some(logical) => logical,
        None => by_kind(scalar, spirv_names::operator(op).expect("numbers have every other operator")),
    }
}

impl Writer<'_> {
    pub fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Id {
        let ty = self.module[operand].ty;
        let value = self.value(operand);
        let (scalar, columns, rows) = shape(ty);
        let op = match op {
            UnaryOp::Negate if scalar.is_float() => Op::FNegate,
            UnaryOp::Negate => Op::SNegate,
            UnaryOp::Not => Op::LogicalNot,
            UnaryOp::Complement => Op::Not,
        };
        let column = Type::vector(scalar, rows);
        if columns == 1 {
            return self.apply(op, column, &[value]);
        }
        self.by_column(ty, &mut |writer, position| {
            let value = writer.extract(value, position, column);
            writer.apply(op, column, &[value])
        })
    }

    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Type) -> Id {
        let left_type = self.module[left].ty;
        let right_type = self.module[right].ty;
        let (scalar, columns, rows) = shape(left_type);
        let whole = match (op, left_type, right_type) {
            (BinaryOp::Equal | BinaryOp::NotEqual, ..) => {
                let operands = [self.value(left), self.value(right)];
                return self.equality(op, left_type, operands);
            }
            (BinaryOp::Product, Type::Vector(..), _) => Op::VectorTimesMatrix,
            (BinaryOp::Product, _, Type::Vector(..)) => Op::MatrixTimesVector,
            (BinaryOp::Product, ..) => Op::MatrixTimesMatrix,
            (BinaryOp::Multiply, Type::Matrix(..), Type::Scalar(_)) => Op::MatrixTimesScalar,
            (BinaryOp::Multiply, Type::Vector(..), Type::Scalar(_)) if scalar.is_float() => Op::VectorTimesScalar,
            (BinaryOp::Multiply, Type::Scalar(_), Type::Vector(..) | Type::Matrix(..)) => {
                return self.binary(op, right, left, ty);
            }
            (_, Type::Matrix(..), _) | (_, _, Type::Matrix(..)) => {
                return self.column_by_column(opcode(op, scalar), left, right, ty);
            }
            _ => {
                let size = if columns * rows > 1 { rows } else { right_type.components() };
                let left = self.widened(left, size);
                let right = self.widened(right, size);
                if matches!(op, BinaryOp::Remainder) && scalar.is_signed() {
                    // Vulkan leaves `OpSRem` undefined for negative operands, and drivers do differ.
                    let quotient = self.apply(Op::SDiv, ty, &[left, right]);
                    let multiple = self.apply(Op::IMul, ty, &[quotient, right]);
                    return self.apply(Op::ISub, ty, &[left, multiple]);
                }
                return self.apply(opcode(op, scalar), ty, &[left, right]);
            }
        };
        let operands = [self.value(left), self.value(right)];
        self.apply(whole, ty, &operands)
    }

    /// Applies `op` to the columns of two matrices of the type `ty`. Either may be a scalar.
    pub fn column_by_column(&mut self, op: Op, left: ExprId, right: ExprId, ty: Type) -> Id {
        let (scalar, _, rows) = shape(ty);
        let operands = [left, right].map(|operand| (self.widened(operand, rows), self.module[operand].ty == ty));
        let column = Type::Vector(scalar, rows);

        self.by_column(ty, &mut |writer, position| {
            let columns = operands
                .map(|(value, is_matrix)| if is_matrix { writer.extract(value, position, column) } else { value });
            writer.apply(op, column, &columns)
        })
    }
}
