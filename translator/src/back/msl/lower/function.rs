//! Functions and their statements.

use std::mem::take;

use shadebake_types::{MetalVersion, Stage};

use super::Lowering;
use crate::back::msl::cpp::{Body, Node, NodeId, concat};
use crate::back::text::Assignment;
use crate::ir::*;

impl Lowering<'_> {
    /// Lowers a body in place. Those that it calls come first.
    pub(super) fn body(&mut self, function: FuncId) -> Body {
        self.function = Some(function);
        let mut body = take(&mut self.module[function].body);
        self.block(&mut body);
        if !self.temporaries.is_empty() {
            body.splice(0..0, take(&mut self.temporaries).into_iter().map(NodeId::statement));
        }
        let facts = &self.facts;
        self.globals[function.0 as usize]
            .sort_unstable_by_key(|&var| (facts[var.0 as usize].leader.unwrap_or(var), var));
        self.function = None;
        body
    }

    pub(super) fn head(&mut self, function: FuncId) -> String {
        let Function { name, result, span, .. } = self.module[function];
        self.span = span;
        let count = self.module[function].parameters.len() + self.globals[function.0 as usize].len();
        let mut parameters = Vec::with_capacity(count);
        for parameter in self.module[function].parameters.clone() {
            let Variable { name, ty, storage, span, .. } = self.module[parameter];
            self.span = span;
            let is_query = matches!(self.module.innermost(ty), Type::RayQuery);
            let ty = self.type_text(ty);
            let name = &self.module[name];
            parameters.push(match storage {
                Storage::Parameter(Direction::In) if !is_query => concat(&[&ty, " ", name]),
                _ => concat(&["thread ", &ty, "& ", name]),
            });
        }
        for at in 0..self.globals[function.0 as usize].len() {
            parameters.push(self.global_parameter(self.globals[function.0 as usize][at]));
        }
        self.span = span;
        let start = concat(&["static ", &self.type_text(result), " ", &self.module[name], "("]);
        let width = parameters.iter().map(|parameter| parameter.len() + 2).sum::<usize>();
        let (first, separator) = if start.len() + width > 120 { ("\n    ", ",\n    ") } else { ("", ", ") };
        concat(&[&start, first, &parameters.join(separator), ")"])
    }

    /// A call of one of the shader's functions.
    pub(super) fn call(&mut self, callee: FuncId, list: Operands) -> NodeId {
        let mut arguments = Vec::with_capacity(list.len as usize + self.globals[callee.0 as usize].len());
        let mut at = 0;
        while at < list.len {
            let argument = self.module.operands[list.start + at];
            let parameter = self.module[callee].parameters[at as usize];
            if !matches!(self.module[parameter].storage, Storage::Parameter(Direction::In)) {
                self.count_store(argument);
            }
            arguments.push(self.value(argument));
            at += 1;
        }
        if self.classifies(callee, list) {
            arguments[0] = self.exact(arguments[0]);
        }
        for at in 0..self.globals[callee.0 as usize].len() {
            let var = self.globals[callee.0 as usize][at];
            arguments.push(self.global(var));
        }
        let name = self.name(self.module[callee].name);
        self.code.apply(name, &arguments)
    }

    pub(super) fn count_store(&mut self, place: ExprId) {
        if let Some(var) = self.module.root(place) {
            self.facts[var.0 as usize].stores += 1;
            if matches!(self.module[var].storage, Storage::Buffer) {
                self.write_resource(MetalVersion::V2_1, "a buffer");
            }
        }
    }

    fn block(&mut self, block: &mut Block) {
        // From MSL 2.3 on, execution goes on after `discard_fragment()`.
        if matches!(block.last(), Some(Stmt { kind: StmtKind::Discard, .. })) {
            block.push(Stmt { kind: StmtKind::Return(None), span: self.span });
        }
        let mut at = 0;
        let mut has_sequence = false;
        let stmts = &mut block[..];
        while at < stmts.len() {
            self.statement(&mut stmts[at]);
            has_sequence |= self.steps(&stmts[at]).is_some();
            at += 1;
        }
        if has_sequence {
            for stmt in take(block) {
                match self.steps(&stmt) {
                    Some(steps) => block.extend(steps.iter().map(|step| step.statement())),
                    None => block.push(stmt),
                }
            }
        }
    }

    /// The operands of a lowered statement that is a comma operator, which read better as statements.
    fn steps(&self, stmt: &Stmt) -> Option<&[NodeId]> {
        let StmtKind::Evaluate(node) = stmt.kind else { return None };
        if let Node::Sequence(steps) = self.code.nodes[node.0] { Some(self.code.operands(steps)) } else { None }
    }

    fn statement(&mut self, stmt: &mut Stmt) {
        self.span = stmt.span;
        let node = match &mut stmt.kind {
            StmtKind::Declare(var, init) => {
                *init = Some(self.declaration(*var, *init).in_body());
                return;
            }
            StmtKind::Store(place, value) => self.store(*place, *value),
            // Raster order groups order the whole function, so the critical section needs no marks.
            StmtKind::Evaluate(call) => match self.module[*call].kind {
                ExprKind::Builtin(Builtin::BeginInterlock | Builtin::EndInterlock, _) => {
                    self.module.modes.interlock.get_or_insert(Interlock { per_sample: false, ordered: true });
                    self.code.sequence(&[])
                }
                _ => self.unread_atomic(*call).unwrap_or_else(|| self.value(*call)),
            },
            StmtKind::Return(Some(value)) => {
                let value = self.value(*value);
                self.code.pattern("return $0", &[value])
            }
            StmtKind::Return(None) => {
                let is_void = self.function.is_none_or(|function| self.module[function].result == Type::Void);
                self.code.word(if is_void { "return" } else { "return {}" })
            }
            // It has launched its meshes, and only returns.
            StmtKind::Discard if self.module.stage == Stage::Task => self.code.sequence(&[]),
            StmtKind::Discard => self.code.word("metal::discard_fragment()"),
            kind => return self.control_flow(kind),
        };
        stmt.kind = StmtKind::Evaluate(node.in_body());
    }

    fn declaration(&mut self, var: VarId, init: Option<ExprId>) -> NodeId {
        let Variable { name, ty, storage, value, .. } = self.module[var];
        let [type_node, name] = self.declarator(ty, name);
        let (pattern, value) = match (storage, value, init) {
            (Storage::Const, Some(value), _) => {
                self.facts[var.0 as usize].declared = true;
                ("const $0 $1 = $2", self.constant(ty, value.start))
            }
            (_, _, Some(init)) => ("$0 $1 = $2", self.value(init)),
            _ => ("$0 $1", name),
        };
        self.code.pattern(pattern, &[type_node, name, value])
    }

    fn control_flow(&mut self, kind: &mut StmtKind) {
        match kind {
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(arms, otherwise) => {
                for arm in arms {
                    arm.condition = self.value(arm.condition).in_body();
                    self.block(&mut arm.body);
                }
                self.block(otherwise);
            }
            StmtKind::Switch(selector, cases) => {
                *selector = self.value(*selector).in_body();
                for case in cases {
                    for label in &mut case.labels {
                        *label = self.at_file_scope(|lowering| lowering.value(*label)).in_body();
                    }
                    self.block(&mut case.body);
                }
            }
            StmtKind::Loop(repeat) => self.repetition(repeat),
            _ => {}
        }
    }

    fn repetition(&mut self, repeat: &mut Loop) {
        let counter = self.counter(repeat);
        repeat.start.iter_mut().for_each(|start| self.statement(start));
        repeat.condition = repeat.condition.map(|condition| self.value(condition).in_body());
        let stores = counter.map(|(var, _)| self.facts[var.0 as usize].stores);
        self.block(&mut repeat.body);
        match counter {
            Some((var, pattern)) if stores == Some(self.facts[var.0 as usize].stores) => {
                self.facts[var.0 as usize].stores += 1;
                let name = self.name(self.module[var].name);
                repeat.step = vec![self.code.pattern(pattern, &[name]).statement()];
            }
            _ => self.block(&mut repeat.step),
        }
    }

    /// The `i` of `for (…; i < n; i++)`, with its step. It cannot overflow unless the body changes it.
    fn counter(&self, repeat: &Loop) -> Option<(VarId, &'static str)> {
        let module = &self.module;
        let [Stmt { kind: StmtKind::Store(place, value), .. }] = repeat.step[..] else { return None };
        let ExprKind::Binary(comparison, left, bound) = module[repeat.condition?].kind else { return None };
        let (ExprKind::Var(var), ExprKind::Var(compared)) = (module[place].kind, module[left].kind) else {
            return None;
        };
        let is_far = || module.constant_integer(bound).is_some_and(|bound| bound.abs() < i32::MAX as i128);
        let pattern = match (Assignment::of(module, place, value), comparison) {
            (Assignment::Step("++"), BinaryOp::Less) => "$0++",
            (Assignment::Step("++"), BinaryOp::LessEqual) if is_far() => "$0++",
            (Assignment::Step("--"), BinaryOp::Greater) => "$0--",
            (Assignment::Step("--"), BinaryOp::GreaterEqual) if is_far() => "$0--",
            _ => return None,
        };
        (var == compared && module[var].storage == Storage::Local && module[var].ty == Type::INT)
            .then_some((var, pattern))
    }
}
