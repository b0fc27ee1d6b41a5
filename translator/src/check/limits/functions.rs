//! Holds the code that runs to the limits on calls, expressions and variables.

use super::Bounds;
use crate::base::names::Name;
use crate::ir::build::{each_node, each_stmt};
use crate::ir::layout::Rules;
use crate::ir::{ExprId, ExprKind, Packing, StmtKind, Storage, VarId, Variable};
use crate::options::device::Limit;

impl Bounds<'_> {
    pub(super) fn functions(&mut self) {
        let module = self.module;
        for &var in &module.globals {
            if module[var].storage == Storage::Private && self.usage.uses(var) {
                self.variable(var);
            }
        }
        // By function: how many calls lead to it. Callers come first.
        let mut calls = vec![0; module.functions.len()];
        // By temporary: the depth of the expression that it holds a part of.
        let mut saved = vec![0; module.variables.len() as usize];
        for function in self.usage.functions.clone().into_iter().rev() {
            let inner = calls[function.0 as usize] + 1;
            module[function].parameters.iter().for_each(|&var| self.variable(var));
            each_stmt(&module[function].body, &mut |stmt| {
                let declared = if let StmtKind::Declare(var, _) = stmt.kind { Some(var) } else { None };
                stmt.each_expr(&mut |whole| {
                    let depth = self.depth(whole, &saved);
                    self.hold(Limit::ExpressionDepth, depth, module[whole].span, "this nests # operations");
                    if let Some(var) = declared.filter(|&var| module[var].name == Name::NONE) {
                        saved[var.0 as usize] = depth;
                    }
                    each_node(module, whole, &mut |expr| {
                        if let ExprKind::Call(callee, _) = module[expr].kind {
                            calls[callee.0 as usize] = calls[callee.0 as usize].max(inner);
                            self.hold(Limit::CallDepth, inner, module[expr].span, "this call is # deep");
                        }
                    });
                });
                if let Some(var) = declared.filter(|&var| module[var].name != Name::NONE) {
                    self.variable(var);
                }
            });
        }
    }

    fn depth(&self, expr: ExprId, saved: &[u64]) -> u64 {
        match self.module[expr].kind {
            ExprKind::Const(_) => 0,
            ExprKind::Var(var) => saved[var.0 as usize],
            kind => 1 + self.module.operands_of(kind).map(|operand| self.depth(operand, saved)).max().unwrap_or(0),
        }
    }

    fn variable(&mut self, var: VarId) {
        let Variable { name, ty, span, .. } = self.module[var];
        let size = Rules::of_block(Packing::Scalar).extent(self.module, ty).size;
        self.hold(Limit::VariableBytes, size.into(), span, &format!("`{}` takes # bytes", &self.module[name]));
    }
}
