//! The graph of what each value and each point of control flow depends on, after WGSL's uniformity analysis (15.2).
//!
//! It may have more edges than WGSL's own, and never fewer. A call's results depend on all its arguments, and a local
//! that a loop writes depends on that write before the loop too.

use super::Usage;
use crate::base::source::Span;
use crate::ir::*;

pub type Node = u32;

/// What differs between the invocations of a work group.
pub const VARYING: Node = 0;
/// What WGSL takes to differ, although all invocations that load it from one place get one value.
pub const LOADED: Node = 1;

/// What a target's compiler takes to differ, and what it checks.
pub struct Rules<'a> {
    /// What the value of a global comes from, besides the writes to it.
    pub source_of: &'a dyn Fn(&Module, VarId) -> Option<Node>,
    pub barrier_of: &'a dyn Fn(&Module, &Stmt) -> Option<Builtin>,
    /// The calls of built-in functions, and the places of stores, that get a node among the graph's `watched`.
    pub is_watched: &'a dyn Fn(&Module, ExprId) -> bool,
}

/// A barrier.
pub struct Wait {
    pub flow: Node,
    pub span: Span,
    /// Whether the source has a `barrier()` in the same block, and so promises that all invocations come there.
    #[cfg_attr(not(feature = "wgsl-out"), expect(dead_code, reason = "only WGSL asks"))]
    pub is_promised: bool,
}

#[derive(Default)]
pub struct Graph {
    /// By node: those that depend on it.
    pub dependents: Vec<Vec<Node>>,
    /// By node of control flow: the control flow and the conditions that lead to it.
    pub causes: Vec<Vec<Node>>,
    /// The conditions and selectors, each with its node.
    pub conditions: Vec<(Node, ExprId)>,
    pub waits: Vec<Wait>,
    /// Each with a node that depends on its control flow and on its operands, but for a value that is stored.
    pub watched: Vec<(Node, ExprId)>,
}

/// The jumps that leave a statement.
type Exits = u8;
const BREAK: Exits = 1;
const CONTINUE: Exits = 2;
const RETURN: Exits = 4;

/// The nodes of a function.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// The control flow of all its calls.
    entry: Node,
    /// All that it reads but its arguments.
    sources: Node,
}

struct Walk<'m> {
    module: &'m Module,
    rules: &'m Rules<'m>,
    graph: Graph,
    /// By variable: its value here. A global has one node for good.
    values: Vec<Node>,
    /// The writes to locals, each with the node before it and its own.
    writes: Vec<(VarId, Node, Node)>,
    /// By function.
    summaries: Vec<Summary>,
    current: Summary,
    flow: Node,
}

impl Graph {
    pub fn of(module: &Module, usage: &Usage, rules: &Rules<'_>) -> Self {
        let values = vec![VARYING; module.variables.len() as usize];
        let summaries = vec![Summary::default(); module.functions.len()];
        let current = Summary::default();
        let mut walk =
            Walk { module, rules, graph: Self::default(), values, writes: Vec::new(), summaries, current, flow: 0 };
        _ = [VARYING, LOADED].map(|_| walk.node(&[]));
        for &var in &module.globals {
            walk.values[var.0 as usize] = walk.node((rules.source_of)(module, var).as_slice());
        }
        usage.functions.iter().for_each(|&function| walk.function(function));
        walk.graph
    }
}

/// By node: whether edges lead to it from one of `pending`, through nodes that `passes`.
pub fn reached(edges: &[Vec<Node>], mut pending: Vec<Node>, passes: &dyn Fn(Node) -> bool) -> Vec<bool> {
    let mut is_reached = vec![false; edges.len()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node as usize], true) && passes(node) {
            pending.extend(&edges[node as usize]);
        }
    }
    is_reached
}

impl Walk<'_> {
    fn node(&mut self, inputs: &[Node]) -> Node {
        let node = self.graph.dependents.len() as Node;
        self.graph.dependents.push(Vec::new());
        self.graph.causes.push(Vec::new());
        inputs.iter().for_each(|&input| self.edge(input, node));
        node
    }

    fn edge(&mut self, from: Node, to: Node) {
        self.graph.dependents[from as usize].push(to);
    }

    /// Lets control come to `flow` from `cause`.
    fn lead(&mut self, cause: Node, flow: Node) {
        self.edge(cause, flow);
        self.graph.causes[flow as usize].push(cause);
    }

    fn flow_from(&mut self, causes: &[Node]) -> Node {
        let flow = self.node(&[]);
        causes.iter().for_each(|&cause| self.lead(cause, flow));
        flow
    }

    /// The functions that it calls have been walked.
    fn function(&mut self, id: FuncId) {
        let [entry, sources] = [(); 2].map(|()| self.node(&[]));
        self.current = Summary { entry, sources };
        self.summaries[id.0 as usize] = self.current;
        self.flow = entry;
        for &parameter in &self.module[id].parameters {
            // What a pointer points at is loaded.
            let is_value = self.module[parameter].storage == Storage::Parameter(Direction::In);
            self.values[parameter.0 as usize] = self.node(if is_value { &[] } else { &[LOADED] });
        }
        self.statements(&self.module[id].body);
        // The calls feed the nodes that the parameters start with.
        self.undo(0);
    }

    /// Makes `to` depend on `expr`.
    fn feed(&mut self, expr: ExprId, to: Node) {
        let module = self.module;
        let kind = module[expr].kind;
        let source = match kind {
            ExprKind::Var(var) if module[var].storage == Storage::Const => return,
            ExprKind::Var(var) if matches!(module[var].storage, Storage::Local | Storage::Parameter(_)) => {
                return self.edge(self.values[var.0 as usize], to);
            }
            ExprKind::Var(var) => Some(self.values[var.0 as usize]),
            ExprKind::Swizzle(base, swizzle) if self.is_flat_axis(base, swizzle) => {
                [to, self.current.sources].into_iter().for_each(|node| self.edge(LOADED, node));
                return;
            }
            ExprKind::Call(callee, arguments) => return self.call(callee, &module[arguments], to),
            ExprKind::Builtin(Builtin::Atomic(_) | Builtin::Subgroup(_), _) => Some(VARYING),
            _ => None,
        };
        if let Some(source) = source {
            self.edge(source, to);
            self.edge(source, self.current.sources);
        }
        let operands = if matches!(kind, ExprKind::Builtin(..)) { self.watch(expr) } else { None };
        operands.into_iter().for_each(|operands| self.edge(operands, to));
        let texel = if let ExprKind::Builtin(Builtin::ImageStore, list) = kind { module[list].last() } else { None };
        for operand in module.operands_of(kind) {
            self.feed(operand, operands.filter(|_| texel != Some(&operand)).unwrap_or(to));
        }
    }

    /// A node for the operands of `expr`, if the rules ask for one.
    fn watch(&mut self, expr: ExprId) -> Option<Node> {
        let node = (self.rules.is_watched)(self.module, expr).then(|| self.node(&[self.flow]))?;
        self.graph.watched.push((node, expr));
        Some(node)
    }

    /// Whether this is an invocation's position along axes on which the work group has the size 1.
    fn is_flat_axis(&self, base: ExprId, swizzle: Swizzle) -> bool {
        let ExprKind::Var(var) = self.module[base].kind else { return false };
        let size = self.module.modes.local_size.unwrap_or([1; 3]);
        matches!(
            self.module[var].qualifiers.builtin,
            Some(BuiltinVar::GlobalInvocationId | BuiltinVar::LocalInvocationId)
        ) && swizzle.as_slice().iter().all(|&axis| size[usize::from(axis)] == 1)
    }

    fn call(&mut self, callee: FuncId, arguments: &[ExprId], to: Node) {
        let Summary { entry, sources } = self.summaries[callee.0 as usize];
        let result = self.node(&[sources, self.flow]);
        self.lead(self.flow, entry);
        self.edge(sources, self.current.sources);
        self.edge(result, to);
        for (&argument, &parameter) in arguments.iter().zip(&self.module[callee].parameters) {
            let value = self.node(&[]);
            self.feed(argument, value);
            self.edge(value, result);
            self.edge(value, self.values[parameter.0 as usize]);
        }
        for (&argument, &parameter) in arguments.iter().zip(&self.module[callee].parameters) {
            if self.module[parameter].storage != Storage::Parameter(Direction::In) {
                let value = self.node(&[result, LOADED]);
                self.write(argument, value);
            }
        }
    }

    /// The node of an expression that is evaluated here.
    fn value(&mut self, expr: ExprId) -> Node {
        let value = self.node(&[self.flow]);
        self.feed(expr, value);
        value
    }

    /// `value` is a node for this write alone.
    fn write(&mut self, place: ExprId, value: Node) {
        let Some(var) = self.module.root(place) else { return };
        if self.module[place].kind != ExprKind::Var(var) {
            self.feed(place, value);
        }
        let old = self.values[var.0 as usize];
        match self.module[var].storage {
            Storage::Private => self.edge(value, old),
            Storage::Local | Storage::Parameter(_) => {
                self.writes.push((var, old, value));
                self.values[var.0 as usize] = value;
            }
            _ => {}
        }
    }

    /// Goes on under a condition.
    fn branch(&mut self, condition: ExprId) {
        let node = self.value(condition);
        self.graph.conditions.push((node, condition));
        self.flow = self.flow_from(&[self.flow, node]);
    }

    /// Gives the variables the values that they had before the writes from `mark` on, and gives those writes.
    fn undo(&mut self, mark: usize) -> Vec<(VarId, Node, Node)> {
        let writes = self.writes.split_off(mark);
        writes.iter().rev().for_each(|&(var, old, _)| self.values[var.0 as usize] = old);
        writes
    }

    /// Walks statements that may not run, or not to their end.
    fn optional(&mut self, block: &Block) -> Exits {
        let mark = self.writes.len();
        let exits = self.statements(block);
        for (var, _, new) in self.undo(mark) {
            let old = self.values[var.0 as usize];
            let either = self.node(&[old, new]);
            self.writes.push((var, old, either));
            self.values[var.0 as usize] = either;
        }
        exits
    }

    fn statements(&mut self, block: &Block) -> Exits {
        let is_promised = block.iter().any(|stmt| (self.rules.barrier_of)(self.module, stmt) == Some(Builtin::Barrier));
        let mut exits = 0;
        for stmt in block {
            if (self.rules.barrier_of)(self.module, stmt).is_some() {
                self.graph.waits.push(Wait { flow: self.flow, span: stmt.span, is_promised });
            }
            exits |= self.stmt(stmt);
        }
        exits
    }

    fn stmt(&mut self, stmt: &Stmt) -> Exits {
        let before = self.flow;
        let mut ends = Vec::new();
        let exits = match &stmt.kind {
            &StmtKind::Declare(var, value) => {
                self.values[var.0 as usize] = match value {
                    Some(value) => self.value(value),
                    None => self.node(&[before]),
                };
                0
            }
            &StmtKind::Store(place, value) => {
                self.watch(place).into_iter().for_each(|indices| self.feed(place, indices));
                let value = self.value(value);
                self.write(place, value);
                0
            }
            StmtKind::Block(block) => return self.statements(block),
            StmtKind::If(arms, otherwise) => {
                let mut exits = 0;
                for arm in arms {
                    self.branch(arm.condition);
                    exits |= self.alternative(&arm.body, &mut ends);
                }
                exits | self.alternative(otherwise, &mut ends)
            }
            StmtKind::Switch(selector, cases) => {
                self.branch(*selector);
                cases.iter().fold(0, |exits, case| exits | self.alternative(&case.body, &mut ends)) & !BREAK
            }
            StmtKind::Loop(repeat) => self.repeat(repeat, &mut ends) & RETURN,
            kind => {
                stmt.each_expr(&mut |expr| _ = self.value(expr));
                return match kind {
                    StmtKind::Break => BREAK,
                    StmtKind::Continue => CONTINUE,
                    StmtKind::Return(_) => RETURN,
                    _ => 0,
                };
            }
        };
        // The invocations come together again after a statement that no jump leaves.
        self.flow = if exits == 0 { before } else { self.flow_from(&ends) };
        exits
    }

    /// Walks one of several blocks that start from this control flow, and adds where it ends to `ends`.
    fn alternative(&mut self, block: &Block, ends: &mut Vec<Node>) -> Exits {
        let start = self.flow;
        let exits = self.optional(block);
        ends.push(std::mem::replace(&mut self.flow, start));
        exits
    }

    fn repeat(&mut self, repeat: &Loop, ends: &mut Vec<Node>) -> Exits {
        self.statements(&repeat.start);
        let head = self.flow_from(&[self.flow]);
        self.flow = head;
        let mark = self.writes.len();
        let mut exits = if repeat.tests_last { self.optional(&repeat.body) } else { 0 };
        self.statements(&repeat.test);
        repeat.condition.into_iter().for_each(|condition| self.branch(condition));
        if !repeat.tests_last {
            exits = self.optional(&repeat.body) | self.statements(&repeat.step);
        }
        self.lead(self.flow, head);
        ends.push(head);
        for (var, _, new) in self.undo(mark) {
            self.edge(new, self.values[var.0 as usize]);
        }
        exits
    }
}
