//! Constants, and specialization constants with the operations on them.

use spirv::{Decoration, Op};

use super::fault::{Read, damaged, past_limit, unsupported};
use super::parse::Instruction;
use super::reader::{Reader, Value};
use crate::analysis::{is_constant, validate};
use crate::base::bounds;
use crate::ir::build::Term;
use crate::ir::*;

impl<'b> Reader<'_, 'b> {
    pub fn declare_constant(&mut self, own: &Instruction<'_>) -> Read<()> {
        let b = self.b;
        let ty = self.plain_type(own.ty)?;
        let value = match (own.op, ty) {
            _ if self.b.module().contains(ty, &Type::is_long_vector) => return unsupported("a long vector"),
            (Op::ConstantTrue | Op::SpecConstantTrue, Type::BOOL) => b.bits(ty, &[1]),
            (Op::ConstantFalse | Op::SpecConstantFalse, Type::BOOL) => b.bits(ty, &[0]),
            (Op::Constant | Op::SpecConstant, Type::Scalar(scalar)) => {
                b.bits(ty, &[scalar.integer_bits((u64::from(own.word(1)) << 32 | u64::from(own.word(0))).into())])
            }
            (Op::ConstantNull | Op::Undef, _) => self.zero(ty)?,
            (Op::ConstantComposite | Op::SpecConstantComposite, _) => {
                let parts = self.values(own.operands)?;
                let whole = self.construct(ty, &parts)?;
                return self.derive_constant(own, whole);
            }
            (Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT, _) => {
                let whole = self.replicate(ty, own.word(0))?;
                return self.derive_constant(own, whole);
            }
            (Op::SpecConstantOp, _) => {
                let Some(op) = Op::from_u32(own.word(0)) else { return damaged("an operation is unknown") };
                let mut inner = *own;
                inner.op = op;
                inner.operands = &own.operands[1..];
                return self.compute(&inner);
            }
            (Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse, _) => {
                return damaged("a constant has the wrong type");
            }
            (op, _) => return unsupported(format!("`Op{op:?}`")),
        };
        let is_settable = matches!(own.op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
        match self.notes.number((own.id, None), Decoration::SpecId).filter(|_| is_settable) {
            Some(id) => self.specialization_constant(own, value, Some(id)),
            None => self.set(own.id, Value::Expr(value.id)),
        }
    }

    /// Zero, which also stands for a value that is undefined.
    pub fn zero(&mut self, ty: Type) -> Read<Term<'b>> {
        let module = self.b.module();
        let is_special = |ty: Type| match ty {
            Type::Array(id) => matches!(module[id].length, Length::Specialized(..)),
            _ => matches!(ty, Type::Reference(_) | Type::RayQuery),
        };
        if matches!(ty, Type::Reference(_)) {
            drop(module);
            return Ok(self.b.builtin(Builtin::Bitcast, &[self.b.bits(Type::Vector(Scalar::U32, 2), &[0])], ty));
        } else if !fold::has_room(&module, module.scalar_count(ty) as usize) {
            return past_limit(bounds::CONSTANT_SCALARS, "scalars in its constants");
        } else if module.contains(ty, &is_special) {
            return unsupported("a null constant that holds a pointer or has a specialized length");
        }
        drop(module);
        Ok(self.b.bits(ty, &[0]))
    }

    /// Makes an expression of constants the result of `own`.
    pub fn derive_constant(&mut self, own: &Instruction<'_>, value: Term<'b>) -> Read<()> {
        let mut module = self.b.module_mut();
        let mut misfit = None;
        build::each_node(&module, value.id, &mut |node| misfit = misfit.take().or(validate::node(&module, node).err()));
        if let Some(what) = misfit {
            return damaged(what);
        } else if !is_constant(&module, value.id) {
            return unsupported("this operation on specialization constants");
        } else if build::any_node(&module, value.id, &|node| matches!(node.kind, ExprKind::Var(_))) {
            drop(module);
            return self.specialization_constant(own, value, None);
        }
        let Some(scalars) = fold::default_value(&mut module, value.id) else {
            return past_limit(bounds::CONSTANT_SCALARS, "scalars in its constants");
        };
        drop(module);
        self.set(own.id, Value::Expr(self.b.node(ExprKind::Const(scalars), value.ty, Precision::None).id))
    }

    fn specialization_constant(&mut self, own: &Instruction<'_>, init: Term<'b>, id: Option<u32>) -> Read<()> {
        let Some(value) = fold::default_value(&mut self.b.module_mut(), init.id) else {
            return past_limit(bounds::CONSTANT_SCALARS, "scalars in its constants");
        };
        if id.is_some_and(|id| !self.constant_ids.insert(id)) {
            self.defer(unsupported("a second specialization constant with one id"))?;
        }
        let name = self.notes.name((own.id, None)).filter(|name| !name.starts_with("gl_")).unwrap_or_default();
        let var = self.b.variable(&name, init.ty, self.precision((own.id, None), init.ty), Storage::SpecConstant);
        let mut module = self.b.module_mut();
        module[var].init = Some(init.id);
        module[var].value = Some(value);
        module[var].qualifiers.constant_id = id;
        drop(module);
        self.set(own.id, Value::Expr(self.b.var(var).id))
    }
}
