//! Makes a `discard` in a called function end the callers too.
//!
//! From MSL 2.3 on, execution goes on after `discard_fragment()`, so a `discard` is lowered to that and a `return`.
//!
//! ```text
//! void clip() { discard; }      void clip() { gl_discarded = true; discard; }
//! void main() { clip(); … }     void main() { clip(); if (gl_discarded) discard; … }
//! ```
//!
//! This may put a jump in the header of a loop. Simplifying the loops moves it out.

use shadebake_types::Stage;

use crate::analysis::{Jumps, Usage};
use crate::base::names::Name;
use crate::ir::*;

pub fn unwind_discards(module: &mut Module, usage: &mut Usage) {
    if module.stage != Stage::Fragment || usage.functions.len() < 2 {
        return;
    }
    let mut pass = Pass { discards: vec![false; module.functions.len()], flag: None, module };
    for &function in &usage.functions {
        let calls_one = usage.calls[function.0 as usize].iter().any(|callee| pass.discards[callee.0 as usize]);
        let is_entry = pass.module.entry == Some(function);
        if calls_one || (!is_entry && Jumps::of(&pass.module[function].body).discards) {
            pass.discards[function.0 as usize] = true;
            let mut body = std::mem::take(&mut pass.module[function].body);
            pass.block(&mut body, is_entry);
            pass.module[function].body = body;
        }
    }
    if pass.flag.is_some() {
        *usage = Usage::of(module);
    }
}

/// Adds a global `bool` that starts as false, and gives an expression that names it.
pub(super) fn add_flag(module: &mut Module, name: &str) -> ExprId {
    let (name, span) = (module.names.intern(name), module.span);
    let mut flag = Variable::new(name, Type::BOOL, Precision::None, Storage::Private, span);
    flag.init = Some(module.add_constant(Type::BOOL, &[0], span));
    let flag = module.add_global(flag);
    module.add_var_expr(flag, span)
}

struct Pass<'a> {
    module: &'a mut Module,
    /// By function.
    discards: Vec<bool>,
    flag: Option<ExprId>,
}

impl Pass<'_> {
    fn flag(&mut self) -> ExprId {
        *self.flag.get_or_insert_with(|| add_flag(self.module, "gl_discarded"))
    }

    fn may_discard(&self, expr: ExprId) -> bool {
        matches!(self.module[expr].kind, ExprKind::Call(callee, _) if self.discards[callee.0 as usize])
    }

    fn block(&mut self, block: &mut Block, is_entry: bool) {
        for mut stmt in std::mem::take(block) {
            stmt.each_block_mut(&mut |inner| self.block(inner, is_entry));
            let span = stmt.span;
            let at = |kind: StmtKind| Stmt { kind, span };
            let check = |flag: ExprId| {
                at(StmtKind::If(vec![Arm { condition: flag, body: vec![at(StmtKind::Discard)] }], Vec::new()))
            };
            match stmt.kind {
                StmtKind::Discard if !is_entry => {
                    let yes = self.module.add_constant(Type::BOOL, &[1], span);
                    block.extend([at(StmtKind::Store(self.flag(), yes)), stmt]);
                }
                StmtKind::Declare(_, Some(call)) | StmtKind::Evaluate(call) if self.may_discard(call) => {
                    block.extend([stmt, check(self.flag())]);
                }
                StmtKind::Store(place, call) if self.may_discard(call) => {
                    let Expr { ty, precision, .. } = self.module[call];
                    let var = self.module.add_variable(Variable::new(Name::NONE, ty, precision, Storage::Local, span));
                    let store = at(StmtKind::Store(place, self.module.add_var_expr(var, span)));
                    block.extend([at(StmtKind::Declare(var, Some(call))), check(self.flag()), store]);
                }
                _ => block.push(stmt),
            }
        }
    }
}
