//! Orders the declarations: globals as in the source, and each struct just before its first use.

use super::Declaration;
use crate::ir::*;

struct Order<'a> {
    module: &'a Module,
    /// By variable and by struct: whether it is still to be declared.
    globals: Box<[bool]>,
    structs: Box<[bool]>,
    declarations: Vec<Declaration>,
}

pub fn declarations(module: &Module, globals: Box<[bool]>, structs: Box<[bool]>) -> Vec<Declaration> {
    let mut order = Order { module, globals, structs, declarations: Vec::new() };
    module.globals.iter().for_each(|&var| order.global(var));
    (0..module.structs.len() as u32).for_each(|id| order.ty(Type::Struct(StructId(id))));
    order.declarations
}

impl Order<'_> {
    fn global(&mut self, var: VarId) {
        if std::mem::take(&mut self.globals[var.0 as usize]) {
            self.ty(self.module[var].ty);
            if let Some(init) = self.module[var].init {
                self.expr(init);
            }
            self.declarations.push(Declaration::Global(var));
        }
    }

    fn ty(&mut self, ty: Type) {
        let module = self.module;
        match ty {
            Type::Array(array) => {
                if let Length::Specialized(constant, _) = module[array].length {
                    self.global(constant);
                }
                self.ty(module[array].element);
            }
            Type::Struct(id) if std::mem::take(&mut self.structs[id.0 as usize]) => {
                module[id].members.iter().for_each(|member| self.ty(member.ty));
                if !module[id].is_block && !module[module[id].name].starts_with("gl_") {
                    self.declarations.push(Declaration::Struct(id));
                }
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: ExprId) {
        let Expr { kind, ty, .. } = self.module[expr];
        self.ty(ty);
        if let ExprKind::Var(var) = kind {
            self.global(var);
        }
        self.module.operands_of(kind).for_each(|operand| self.expr(operand));
    }
}
