//! Conversions between component types, and between shapes of matrices.

use spirv::Op;

use super::words::Id;
use super::writer::Writer;
use crate::ir::{ExprId, Scalar, Swizzle, Type};

/// The first step from one kind of number to another, and the kind that it gives.
pub fn conversion_op(source: Scalar, target: Scalar) -> (Op, Scalar) {
    let op = match (source.is_float(), target.is_float()) {
        (true, true) => Op::FConvert,
        (true, false) if target.is_signed() => Op::ConvertFToS,
        (true, false) => Op::ConvertFToU,
        (false, true) if source.is_signed() => Op::ConvertSToF,
        (false, true) => Op::ConvertUToF,
        _ if source.bytes() == target.bytes() => Op::Bitcast,
        _ if source.is_signed() || source.bytes() > target.bytes() => Op::SConvert,
        // Its result must be unsigned.
        _ => return (Op::UConvert, [Scalar::U16, Scalar::U32, Scalar::U64][target.bytes() as usize / 4]),
    };
    (op, target)
}

impl Writer<'_> {
    pub fn conversion(&mut self, operand: ExprId, to: Type) -> Id {
        let value = self.stored_value(operand);
        self.convert(value, self.module[operand].ty, to)
    }

    /// Converts a scalar, vector or matrix to one of the same shape.
    pub fn convert(&mut self, value: Id, from: Type, to: Type) -> Id {
        let (Some(source), Some(target)) = (from.scalar(), to.scalar()) else { return value };
        if source == target {
            return value;
        }
        let ty = self.type_id(to);
        let size = to.components();
        let only_resizes = source.bytes() != target.bytes()
            && (source.is_float(), source.is_integer()) == (target.is_float(), target.is_integer());
        if !only_resizes || matches!(to, Type::Matrix(..)) {
            self.need_arithmetic(from);
            self.need_arithmetic(to);
        }
        if let Type::Matrix(_, _, rows) = to {
            let column = Type::Vector(source, rows);
            return self.by_column(to, &mut |writer, position| {
                let value = writer.extract(value, position, column);
                writer.convert(value, column, Type::Vector(target, rows))
            });
        }
        let (op, result) = match (source, target) {
            (Scalar::Bool, _) => {
                let one = self.uniform_constant(target, size, target.one());
                let zero = self.uniform_constant(target, size, 0);
                return self.op(Op::Select, ty, &[value, one, zero]);
            }
            (_, Scalar::Bool) => {
                let zero = self.uniform_constant(source, size, 0);
                return self.op(if source.is_float() { Op::FUnordNotEqual } else { Op::INotEqual }, ty, &[value, zero]);
            }
            _ => conversion_op(source, target),
        };
        match op {
            // A specialization constant can take neither of these two.
            Op::Bitcast if self.body.in_constant => {
                let zero = self.uniform_constant(target, size, 0);
                self.op(Op::IAdd, ty, &[value, zero])
            }
            Op::UConvert if self.body.in_constant => {
                let mask = self.uniform_constant(target, size, source.integer_bits(-1));
                let extended = self.op(Op::SConvert, ty, &[value]);
                self.op(Op::BitwiseAnd, ty, &[extended, mask])
            }
            _ => {
                let between = to.with_scalar(result);
                let value = self.apply(op, between, &[value]);
                self.convert(value, between, to)
            }
        }
    }

    /// Makes a matrix of the columns that `column` gives.
    pub fn by_column(&mut self, matrix: Type, column: &mut dyn FnMut(&mut Self, u32) -> Id) -> Id {
        let mark = self.stack.len;
        for position in 0..shape(matrix).1 as u32 {
            let value = column(self, position);
            self.stack.push(value);
        }
        self.operation(Op::CompositeConstruct, matrix, mark)
    }

    pub fn diagonal(&mut self, operand: ExprId, ty: Type) -> Id {
        let (scalar, _, rows) = shape(ty);
        let value = self.value(operand);
        let zero = self.scalar_constant(scalar, 0);

        self.by_column(ty, &mut |writer, position| {
            let mut components = [zero; 4];
            components[position as usize] = value;
            writer.apply(Op::CompositeConstruct, Type::Vector(scalar, rows), &components[..rows as usize])
        })
    }

    pub fn resize(&mut self, operand: ExprId, ty: Type) -> Id {
        let (scalar, _, rows) = shape(ty);
        let (_, old_columns, old_rows) = shape(self.module[operand].ty);
        let matrix = self.value(operand);
        let column = Type::Vector(scalar, rows);
        self.by_column(ty, &mut |writer, position| {
            let identity = |writer: &mut Self| {
                let mut components = [writer.scalar_constant(scalar, 0); 4];
                components[position as usize] = writer.scalar_constant(scalar, scalar.one());
                let ty = writer.type_id(column);
                writer.intern(Op::ConstantComposite, ty, &components[..rows as usize])
            };
            if position >= old_columns as u32 {
                return identity(writer);
            }
            let old = writer.extract(matrix, position, Type::Vector(scalar, old_rows));
            if rows == old_rows {
                return old;
            }
            if rows < old_rows {
                return writer.shuffle(old, Swizzle::run(0, rows), column);
            }
            let mut operands = vec![old, identity(writer)];
            operands.extend((0..rows).map(|row| if row < old_rows { row } else { old_rows + row } as u32));
            writer.apply(Op::VectorShuffle, column, &operands)
        })
    }
}

/// The component type, the columns and the rows of a number.
pub fn shape(ty: Type) -> (Scalar, u8, u8) {
    match ty {
        Type::Scalar(scalar) => (scalar, 1, 1),
        Type::Vector(scalar, size) => (scalar, 1, size),
        Type::Matrix(scalar, columns, rows) => (scalar, columns, rows),
        _ => (Scalar::Bool, 0, 0),
    }
}
