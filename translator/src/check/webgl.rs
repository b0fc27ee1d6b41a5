//! The loops and the indices that every device of OpenGL ES 2.0 takes, which are all that WebGL 1 takes
//! (GLSL ES 1.00, appendix A, sections 4 and 5).

use shadebake_types::Stage;

use crate::base::diagnostic::{Code, Report};
use crate::ir::build::{any_node, each_node};
use crate::ir::{
    BinaryOp, Block, Direction, Expr, ExprId, ExprKind, Loop, Module, Stmt, StmtKind, Storage, Type, VarId,
};

struct Walk<'a> {
    module: &'a Module,
    report: &'a mut Report,
    /// The indices of the loops around this point.
    indices: Vec<VarId>,
}

pub fn check(module: &Module, report: &mut Report) {
    if module.facts.is_for_webgl1 {
        let mut walk = Walk { module, report, indices: Vec::new() };
        module.functions.iter().for_each(|function| walk.block(&function.body));
    }
}

impl Walk<'_> {
    fn block(&mut self, block: &Block) {
        for stmt in block {
            let StmtKind::Loop(repeat) = &stmt.kind else {
                self.statement(stmt);
                continue;
            };
            let outer = self.indices.len();
            if let Err(fault) = self.header(repeat) {
                let help =
                    "write it as `for (int i = 0; i < N; i++)` with a constant `N`, and leave early with `break`";
                self.report.error(Code::InvalidStatement, stmt.span, format!("in WebGL 1, {fault}")).help(help);
            }
            self.block(&repeat.body);
            self.indices.truncate(outer);
        }
    }

    fn header(&mut self, repeat: &Loop) -> Result<(), &'static str> {
        use BinaryOp::*;
        let module = self.module;
        let [Stmt { kind: StmtKind::Declare(index, Some(first)), .. }] = repeat.start[..] else {
            return Err("a loop must be a `for` that declares one index");
        };
        self.indices.push(index);
        let is_constant = |expr: ExprId| module.constant(expr).is_some();
        let is_index = |expr: ExprId| module[expr].kind == ExprKind::Var(index);
        if !matches!(module[index].ty, Type::INT | Type::FLOAT) || !is_constant(first) {
            return Err("the index of a loop must be an `int` or a `float` that starts at a constant");
        }
        let compares = |condition: ExprId| {
            matches!(module[condition].kind, ExprKind::Binary(Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual, left, right)
                if is_index(left) && is_constant(right))
        };
        if !repeat.test.is_empty() || !repeat.condition.is_some_and(compares) {
            return Err("the condition of a loop must compare its index with a constant");
        }
        match repeat.step[..] {
            [Stmt { kind: StmtKind::Store(place, value), .. }]
                if is_index(place)
                    && matches!(module[value].kind, ExprKind::Binary(Add | Subtract, left, right) if left == place && is_constant(right)) =>
            {
                Ok(())
            }
            _ => Err("a loop must step its index with `++`, `--`, or `+=` or `-=` and a constant"),
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        let module = self.module;
        if let StmtKind::Store(place, _) = stmt.kind {
            self.written(place);
        }
        stmt.each_expr(&mut |whole| {
            each_node(module, whole, &mut |expr| match module[expr].kind {
                ExprKind::Index(base, index) => self.index(base, index),
                ExprKind::Call(callee, arguments) => {
                    for (&parameter, &argument) in module[callee].parameters.iter().zip(&module[arguments]) {
                        if module[parameter].storage != Storage::Parameter(Direction::In) {
                            self.written(argument);
                        }
                    }
                }
                _ => {}
            });
        });
        stmt.each_block(&mut |inner| self.block(inner));
    }

    fn written(&mut self, place: ExprId) {
        if self.module.root(place).is_some_and(|var| self.indices.contains(&var)) {
            let message = "in WebGL 1, the body of a loop cannot write its index";
            self.report.error(Code::InvalidAccess, self.module[place].span, message);
        }
    }

    fn index(&mut self, base: ExprId, index: ExprId) {
        let module = self.module;
        let is_uniform = module.root(base).is_some_and(|var| module[var].storage == Storage::Uniform);
        let is_free =
            module.stage == Stage::Vertex && is_uniform && !module.contains(module[base].ty, &Type::is_opaque);
        let varies = |node: &Expr| match node.kind {
            ExprKind::Var(var) => module[var].storage != Storage::Const && !self.indices.contains(&var),
            kind => matches!(kind, ExprKind::Call(..)),
        };
        if !is_free && any_node(module, index, &varies) {
            let message = "in WebGL 1, this index must be made of constants and the indices of loops";
            self.report.error(Code::InvalidIndex, module[index].span, message);
        }
    }
}
