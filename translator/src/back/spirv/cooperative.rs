//! Cooperative matrices: their types, operators and functions.

use spirv::{Capability, CooperativeMatrixLayout as Layout, CooperativeMatrixOperands as Flags, Op};

use super::convert::conversion_op;
use super::operator::opcode;
use super::pointer::Transfer;
use super::words::Id;
use super::writer::Writer;
use crate::ir::{BinaryOp, CooperativeId, ExprId, ExprKind, Scalar, Type};

impl Writer<'_> {
    /// The type with the shape of `id`, and these components.
    pub fn cooperative_type(&mut self, id: CooperativeId, scalar: Scalar) -> Id {
        let matrix = self.module[id];
        self.need(Capability::CooperativeMatrixKHR);
        self.need(Capability::VulkanMemoryModel);
        let component = self.type_id(Type::Scalar(scalar));
        self.need_arithmetic(Type::Scalar(scalar));
        let [scope, rows, columns] = [matrix.scope, matrix.rows, matrix.columns].map(|size| self.length(size));
        let usage = self.uint(matrix.usage as u32);
        let operands = [Some(component), scope, rows, columns, Some(usage)];
        self.intern(Op::TypeCooperativeMatrixKHR, 0, &operands.map(|id| id.expect("a `coopmat` has every size")))
    }

    fn component(&self, ty: Type) -> Scalar {
        self.module.element(ty).and_then(Type::scalar).expect("a cooperative matrix has components")
    }

    /// An operator, a conversion or a constructor that gives a matrix of the type `ty`.
    pub fn cooperative_op(&mut self, kind: ExprKind, ty: Type) -> Id {
        let scalar = self.component(ty);
        let ty = self.type_id(ty);
        let (op, operand) = match kind {
            ExprKind::Binary(op, left, right) => {
                let scales = op == BinaryOp::Multiply && matches!(self.module[right].ty, Type::Scalar(_));
                let operands = [self.value(left), self.value(right)];
                return self.op(if scales { Op::MatrixTimesScalar } else { opcode(op, scalar) }, ty, &operands);
            }
            ExprKind::Splat(operand) if self.module.constant(operand).is_some() => {
                let component = self.value(operand);
                return self.intern(Op::ConstantComposite, ty, &[component]);
            }
            ExprKind::Splat(operand) => (Op::CompositeConstruct, operand),
            ExprKind::Convert(operand) => return self.cooperative_conversion(operand, scalar),
            ExprKind::Unary(_, operand) => (if scalar.is_float() { Op::FNegate } else { Op::SNegate }, operand),
            _ => unreachable!("no other operation gives a cooperative matrix"),
        };
        let operand = self.value(operand);
        self.op(op, ty, &[operand])
    }

    fn cooperative_conversion(&mut self, operand: ExprId, target: Scalar) -> Id {
        let Type::Cooperative(id) = self.module[operand].ty else { unreachable!("the operand is a matrix too") };
        let mut value = self.value(operand);
        let mut source = self.module[id].scalar;
        while source != target {
            let (op, result) = conversion_op(source, target);
            let ty = self.cooperative_type(id, result);
            value = self.op(op, ty, &[value]);
            source = result;
        }
        value
    }

    /// `coopMatLoad`, or `coopMatStore`.
    pub fn cooperative_transfer(&mut self, arguments: &[ExprId], transfer: Transfer) -> Id {
        let &[first, matrix, stride, layout] = arguments else { unreachable!("it takes four arguments") };
        let memory = self.pointer(first);
        let mark = self.stack.len;
        self.stack.push(memory.id);
        if transfer == Transfer::Write {
            self.push_values(&[matrix], 1);
        }
        if self.module.constant_integer(layout).is_some_and(|layout| layout > Layout::ColumnMajorKHR as i128) {
            self.need(Capability::CooperativeMatrixLayoutsARM);
        }
        let layout = self.constant_value(layout);
        self.stack.push(layout);
        self.push_values(&[stride], 1);
        self.push_memory_operands(memory, transfer);
        if transfer == Transfer::Write {
            return self.operation(Op::CooperativeMatrixStoreKHR, Type::Void, mark);
        }
        let value = self.operation(Op::CooperativeMatrixLoadKHR, self.module[matrix].ty, mark);
        self.store_output(matrix, value);
        0
    }

    pub fn multiply_add(&mut self, arguments: &[ExprId], ty: Type) -> Id {
        let mark = self.stack.len;
        let mut flags = arguments.get(3).map_or(0, |&flags| self.enumerant(flags));
        let signs = [
            Flags::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Flags::MATRIX_C_SIGNED_COMPONENTS_KHR | Flags::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ];
        for (&matrix, sign) in arguments.iter().zip(signs) {
            if self.component(self.module[matrix].ty).is_signed() {
                flags |= sign.bits();
            }
        }
        self.push_values(&arguments[..3], 1);
        if flags != 0 {
            self.stack.push(flags);
        }
        self.operation(Op::CooperativeMatrixMulAddKHR, ty, mark)
    }

    pub fn cooperative_length(&mut self, matrix: ExprId) -> Id {
        let matrix = self.type_id(self.module[matrix].ty);
        let length = self.apply(Op::CooperativeMatrixLengthKHR, Type::UINT, &[matrix]);
        self.convert(length, Type::UINT, Type::INT)
    }
}
