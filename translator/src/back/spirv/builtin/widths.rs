//! Functions that Vulkan has only for 32 bits, on numbers of other widths.

use spirv::{GlslStd450Op as Std, Op};

use crate::back::spirv::convert::shape;
use crate::back::spirv::words::Id;
use crate::back::spirv::writer::Writer;
use crate::ir::{Builtin, ExprId, Scalar, Type};

impl Writer<'_> {
    /// A derivative, which is taken of `float`s.
    pub(super) fn derivative(&mut self, op: Op, operand: ExprId, ty: Type) -> Id {
        let floats = ty.with_scalar(Scalar::F32);
        let value = self.value(operand);
        let value = self.convert(value, ty, floats);
        let derivative = self.apply(op, floats, &[value]);
        self.convert(derivative, floats, ty)
    }

    /// `bitCount`, `findLSB`, `findMSB` or `bitfieldReverse`.
    pub(super) fn bits(&mut self, function: Builtin, operand: ExprId, ty: Type) -> Id {
        let given = self.module[operand].ty;
        let mut value = self.value(operand);
        let (scalar, _, size) = shape(given);
        if scalar.bytes() == 4 {
            return self.word_bits(function, value, scalar, ty);
        }
        let words = Type::vector(Scalar::U32, size);
        let width = scalar.bytes() as u64 * 8;
        if function == Builtin::FindMsb && scalar.is_signed() {
            // The highest bit that differs from the sign.
            let signs = self.shift(Op::ShiftRightArithmetic, value, width - 1, given);
            value = self.apply(Op::BitwiseXor, given, &[value, signs]);
        }
        let mut low = self.convert(value, given, words);
        if width < 32 {
            let mask = self.uniform_constant(Scalar::U32, size, (1 << width) - 1);
            low = self.apply(Op::BitwiseAnd, words, &[low, mask]);
        }
        let own = if function == Builtin::BitfieldReverse { words } else { Type::vector(Scalar::I32, size) };
        let mut result = self.word_bits(function, low, Scalar::U32, own);
        if width < 32 {
            if function == Builtin::BitfieldReverse {
                result = self.shift(Op::ShiftRightLogical, result, 32 - width, words);
            }
            return self.convert(result, own, ty);
        }
        let high = self.shift(Op::ShiftRightLogical, value, 32, given);
        let high = self.convert(high, given, words);
        let high = self.word_bits(function, high, Scalar::U32, own);
        self.join_halves(function, [result, high], own, ty)
    }

    /// The result for 64 bits, from those for the low and the high word, which have the type `own`.
    fn join_halves(&mut self, function: Builtin, [low, high]: [Id; 2], own: Type, ty: Type) -> Id {
        let result = match function {
            Builtin::BitCount => self.apply(Op::IAdd, own, &[low, high]),
            Builtin::BitfieldReverse => {
                let [low, high] = [low, high].map(|half| self.convert(half, own, ty));
                let low = self.shift(Op::ShiftLeftLogical, low, 32, ty);
                return self.apply(Op::BitwiseOr, ty, &[low, high]);
            }
            _ => {
                // "No such bit" is -1. It stays that, and is the largest unsigned number and the smallest signed one.
                let offset = self.uniform_constant(Scalar::I32, own.components(), 32);
                let high = self.apply(Op::BitwiseOr, own, &[high, offset]);
                let mark = self.stack.len;
                self.push_std450(if function == Builtin::FindLsb { Std::UMin } else { Std::SMax });
                self.stack.extend(&[low, high]);
                self.operation(Op::ExtInst, own, mark)
            }
        };
        self.convert(result, own, ty)
    }

    fn word_bits(&mut self, function: Builtin, value: Id, scalar: Scalar, ty: Type) -> Id {
        let mark = self.stack.len;
        let op = match function {
            Builtin::BitCount => Op::BitCount,
            Builtin::BitfieldReverse => Op::BitReverse,
            _ => {
                let highest = if scalar.is_signed() { Std::FindSMsb } else { Std::FindUMsb };
                self.push_std450(if function == Builtin::FindLsb { Std::FindILsb } else { highest });
                Op::ExtInst
            }
        };
        self.stack.push(value);
        self.operation(op, ty, mark)
    }

    fn shift(&mut self, op: Op, value: Id, count: u64, ty: Type) -> Id {
        let count = self.uniform_constant(Scalar::U32, ty.components(), count);
        self.apply(op, ty, &[value, count])
    }
}
