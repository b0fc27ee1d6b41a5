//! Keeps the digits of plain literals that end up in a `double`, as glslc does.
//!
//! By the specification, `double third = 1.0 / 3.0;` divides two `float`s. Shaders for Vulkan count on 64 bits. So each
//! `float` constant that is made of literals alone is worked out a second time as a `double`, for a conversion to take.

use std::collections::HashMap;

use crate::ir::{ExprId, ExprKind, Module, Scalar, Scalars, Type, fold};

/// For each such constant, its twin of 64 bits.
#[derive(Default)]
pub struct Digits(HashMap<ExprId, ExprId>);

impl Digits {
    /// Notes a `float` literal. One with a suffix asks for its rounding.
    pub fn literal(&mut self, module: &mut Module, literal: ExprId, text: &str) {
        if let Ok(value) = text.parse::<f64>() {
            let twin = module.add_constant(Type::Scalar(Scalar::F64), &[value.to_bits()], module[literal].span);
            self.0.insert(literal, twin);
        }
    }

    /// Notes that `constant` was folded from `kind`, and corrects it if that is the conversion to a `double`.
    pub fn folded(&mut self, module: &mut Module, constant: ExprId, kind: ExprKind) {
        let node = module[constant];
        match (node.ty.scalar(), kind) {
            (Some(Scalar::F64), ExprKind::Convert(operand)) if let Some(&twin) = self.0.get(&operand) => {
                module[constant].kind = module[twin].kind;
            }
            // These make a `float` from its bits.
            (_, ExprKind::Builtin(_, arguments)) if !module[arguments].iter().any(|own| self.0.contains_key(own)) => {}
            (Some(Scalar::F32), _) => {
                let ty = node.ty.with_scalar(Scalar::F64);
                if let Some(value) = self.fold_twins(module, kind, ty) {
                    self.0.insert(constant, module.add_expr(ExprKind::Const(value), ty, node.precision, node.span));
                }
            }
            _ => {}
        }
    }

    fn fold_twins(&self, module: &mut Module, kind: ExprKind, ty: Type) -> Option<Scalars> {
        let mut is_literal = true;
        let kind = module.map_operands(kind, &mut |module, operand| {
            let twin = self.0.get(&operand).copied();
            is_literal &= twin.is_some() || module[operand].ty.scalar().is_some_and(|scalar| !scalar.is_float());
            twin.unwrap_or(operand)
        });
        if is_literal { fold::fold(module, kind, ty) } else { None }
    }
}
