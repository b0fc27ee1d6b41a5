//! Builds expressions and helper functions, and walks the code that runs.

use std::mem::take;

use crate::analysis::Usage;
use crate::base::source::Span;
use crate::ir::*;

/// Builds nodes of full precision at one place in the source.
pub struct Builder<'m> {
    pub module: &'m mut Module,
    pub span: Span,
}

impl Builder<'_> {
    pub fn ty(&self, value: ExprId) -> Type {
        self.module[value].ty
    }

    pub fn expr(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.module.add_expr(kind, ty, Precision::None, self.span)
    }

    pub fn construct(&mut self, ty: Type, parts: &[ExprId]) -> ExprId {
        let kind = ExprKind::Construct(self.module.add_operands(parts));
        self.expr(kind, ty)
    }

    pub fn variable(&mut self, name: &str, ty: Type, storage: Storage) -> VarId {
        let variable = Variable::new(self.module.names.intern(name), ty, Precision::None, storage, self.span);
        let variable = Variable { referenced: true, ..variable };
        match storage {
            Storage::Local | Storage::Parameter(_) => self.module.add_variable(variable),
            _ => self.module.add_global(variable),
        }
    }

    pub fn name(&mut self, var: VarId) -> ExprId {
        self.module.add_var_expr(var, self.span)
    }
}

/// Runs `rewrite` on each block of each function that runs, inner blocks first.
pub fn each_block(module: &mut Module, rewrite: &mut dyn FnMut(&mut Module, &mut Block)) {
    fn walk(module: &mut Module, block: &mut Block, rewrite: &mut dyn FnMut(&mut Module, &mut Block)) {
        block.iter_mut().for_each(|stmt| stmt.each_block_mut(&mut |inner| walk(module, inner, rewrite)));
        rewrite(module, block);
    }
    for function in Usage::of(module).functions {
        let mut body = take(&mut module[function].body);
        walk(module, &mut body, rewrite);
        module[function].body = body;
    }
}
