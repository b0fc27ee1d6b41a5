//! Takes whole arrays apart for ES 1.00, which can only index them and pass them to functions. The same holds for
//! structs with arrays inside.
//!
//! ```text
//! float a[2] = float[2](x, y);      float a[2];  a[0] = x;  a[1] = y;
//! b = a;                            b[0] = a[0];  b[1] = a[1];  or a loop, for a long array
//! float[2] f();                     void f(out float result[2]);
//! ```
//!
//! In every version of ES it turns `?:` on arrays and structs into `if`, since WebGL forbids that.

use std::mem::take;

use crate::analysis::Usage;
use crate::back::glsl::build;
use crate::back::glsl::edition::Edition;
use crate::ir::*;

pub fn whole_arrays(module: &mut Module, target: Edition) {
    let splits = target.is_essl100() && module.arrays.len() > 0;
    if !(splits || (target.es && has_aggregate_choice(module))) {
        return;
    }
    if splits {
        initialize_globals(module);
    }
    build::each_body(module, &mut |module, function, body| {
        let mut splitter = Splitter { module, splits, result: None };
        let Function { result, precision, span, .. } = splitter.module[function];
        if splitter.is_split(result) {
            let (module, storage) = (&mut *splitter.module, Storage::Parameter(Direction::Out));
            let name = module.names.intern("result");
            let parameter = module.add_variable(Variable::new(name, result, precision, storage, span));
            module[function].parameters.push(parameter);
            module[function].result = Type::Void;
            splitter.result = Some(module.add_var_expr(parameter, span));
        }
        splitter.block(body);
    });
}

fn is_aggregate_choice(node: &Expr) -> bool {
    matches!(node, Expr { kind: ExprKind::Select(..), ty: Type::Array(_) | Type::Struct(_), .. })
}

fn has_aggregate_choice(module: &Module) -> bool {
    let (nodes, mut at) = (module.exprs.as_slice(), 0);
    while at < nodes.len() && !is_aggregate_choice(&nodes[at]) {
        at += 1;
    }
    at < nodes.len()
}

fn has_array(module: &Module, ty: Type) -> bool {
    matches!(ty, Type::Array(_) | Type::Struct(_)) && module.contains(ty, &|ty| matches!(ty, Type::Array(_)))
}

/// Makes a variable of a constant, and gives the value that it must be set to.
fn take_initializer(module: &mut Module, var: VarId, storage: Storage) -> Option<ExprId> {
    let Variable { ty, init, value, span, .. } = module[var];
    let value = match module[var].storage {
        Storage::Const => value,
        _ => init.and_then(|init| module.constant(init)),
    };
    (module[var].storage, module[var].init) = (storage, None);
    value.map(|value| module.add_expr(ExprKind::Const(value), ty, Precision::None, span)).or(init)
}

fn initialize_globals(module: &mut Module) {
    let (usage, mut prologue) = (Usage::of(module), Vec::new());
    for at in 0..module.globals.len() {
        let var = module.globals[at];
        let Variable { ty, storage, span, .. } = module[var];
        if matches!(storage, Storage::Const | Storage::SpecConstant | Storage::Private)
            && usage.uses(var)
            && has_array(module, ty)
            && let Some(value) = take_initializer(module, var, Storage::Private)
        {
            let place = module.add_var_expr(var, span);
            prologue.push(build::store(module, place, value));
        }
    }
    build::run_first(module, prologue);
}

struct Splitter<'a> {
    module: &'a mut Module,
    /// Whether arrays are taken apart.
    splits: bool,
    /// The parameter that takes the function's result.
    result: Option<ExprId>,
}

impl Splitter<'_> {
    fn is_split(&self, ty: Type) -> bool {
        self.splits && has_array(self.module, ty)
    }

    /// Whether a loop walks the array. NVIDIA's driver refuses some ES 1.00 shaders in which a loop writes an array that
    /// is also an `out` argument, so short ones are written out.
    fn is_long(&self, ty: Type) -> bool {
        let is_specialized =
            |ty| matches!(ty, Type::Array(array) if matches!(self.module[array].length, Length::Specialized(..)));
        self.module.contains(ty, &is_specialized) || self.module.scalar_count(ty) > 16
    }

    /// Whether statements must compute this node's value.
    fn is_hoisted(&self, node: &Expr) -> bool {
        match node.kind {
            ExprKind::Const(_) | ExprKind::Construct(_) | ExprKind::Call(..) => self.is_split(node.ty),
            ExprKind::Binary(_, left, _) => self.is_split(self.module[left].ty),
            _ => is_aggregate_choice(node),
        }
    }

    fn block(&mut self, block: &mut Block) {
        for mut stmt in take(block) {
            stmt.each_block_mut(&mut |inner| self.block(inner));
            let span = stmt.span;
            match stmt.kind {
                StmtKind::Declare(var, value) if self.is_split(self.module[var].ty) => {
                    let value = take_initializer(self.module, var, Storage::Local).or(value);
                    block.push(Stmt { kind: StmtKind::Declare(var, None), span });
                    if let Some(value) = value {
                        let place = self.module.add_var_expr(var, span);
                        self.assign(place, value, block);
                    }
                }
                StmtKind::Store(place, mut value) if self.is_split(self.module[place].ty) => {
                    // The parts are stored one by one. `copy_indices` has saved the indices that depend on them.
                    if !matches!(self.module[value].kind, ExprKind::Const(_)) {
                        value = self.expr(value, block);
                    }
                    let place = self.expr(place, block);
                    self.assign(place, value, block);
                }
                StmtKind::Return(Some(value)) if self.result.is_some() => {
                    self.assign(self.result.unwrap_or(value), value, block);
                    block.push(Stmt { kind: StmtKind::Return(None), span });
                }
                StmtKind::Evaluate(call) if self.is_split(self.module[call].ty) => _ = self.expr(call, block),
                StmtKind::Loop(ref mut repeat) => {
                    repeat.condition = repeat.condition.map(|condition| self.expr(condition, &mut repeat.test));
                    block.push(stmt);
                }
                _ => {
                    stmt.map_exprs(&mut |expr| self.expr(expr, block));
                    block.push(stmt);
                }
            }
        }
    }

    /// `expr` with no node left that must be hoisted. Expressions are pure, so it does no harm to compute too much.
    fn expr(&mut self, expr: ExprId, block: &mut Block) -> ExprId {
        let node = self.module[expr];
        if !build::any_node(self.module, expr, &|node| self.is_hoisted(node)) {
            return expr;
        }
        if !self.is_hoisted(&node) {
            let kind = self.operands(node.kind, block);
            return self.module.add_expr(kind, node.ty, node.precision, node.span);
        }
        if let ExprKind::Binary(op, left, right) = node.kind {
            let (left, right) = (self.expr(left, block), self.expr(right, block));
            let if_same = build::boolean(self.module, op == BinaryOp::Equal, node.span);
            let otherwise = build::boolean(self.module, op != BinaryOp::Equal, node.span);
            let name = if op == BinaryOp::Equal { "same" } else { "differs" };
            let flag = build::declare(self.module, name, if_same, Some(if_same), block);
            self.each_leaf(left, right, block, &|module, left, right| {
                let differs = build::binary(module, BinaryOp::NotEqual, left, right);
                build::when(differs, vec![build::store(module, flag, otherwise)], Vec::new(), node.span)
            });
            return flag;
        }
        let temporary = build::declare(self.module, "", expr, None, block);
        self.assign(temporary, expr, block);
        temporary
    }

    fn operands(&mut self, kind: ExprKind, block: &mut Block) -> ExprKind {
        let (splits, result) = (self.splits, self.result);
        self.module.map_operands(kind, &mut |module, operand| Splitter { module, splits, result }.expr(operand, block))
    }

    /// Stores `value`, which does not read `place` unless it is a place itself.
    fn assign(&mut self, place: ExprId, value: ExprId, block: &mut Block) {
        let node @ Expr { kind, ty, span, .. } = self.module[value];
        match kind {
            _ if !self.is_hoisted(&node) || matches!(kind, ExprKind::Binary(..)) => {
                let value = self.expr(value, block);
                self.each_leaf(place, value, block, &|module, place, value| build::store(module, place, value));
            }
            ExprKind::Const(Scalars { mut start, .. }) => {
                for position in 0..build::part_count(self.module, ty) {
                    let part = build::part(self.module, place, position);
                    let ty = self.module[part].ty;
                    let len = self.module.scalar_count(ty) as u32;
                    let value =
                        self.module.add_expr(ExprKind::Const(Scalars { start, len }), ty, Precision::None, span);
                    self.assign(part, value, block);
                    start += len;
                }
            }
            ExprKind::Construct(parts) => {
                for position in 0..parts.len {
                    let part = build::part(self.module, place, position);
                    self.assign(part, self.module.operands[parts.start + position], block);
                }
            }
            ExprKind::Select(condition, accept, reject) => {
                let (condition, mut accepted, mut rejected) = (self.expr(condition, block), Vec::new(), Vec::new());
                self.assign(place, accept, &mut accepted);
                self.assign(place, reject, &mut rejected);
                block.push(build::when(condition, accepted, rejected, span));
            }
            _ => {
                let ExprKind::Call(function, arguments) = self.operands(kind, block) else { return };
                let arguments = self.module.add_operands(&[&self.module[arguments], &[place][..]].concat());
                let call = self.module.add_expr(ExprKind::Call(function, arguments), Type::Void, Precision::None, span);
                block.push(Stmt { kind: StmtKind::Evaluate(call), span });
            }
        }
    }

    /// Adds the statement that `make` gives for each pair of parts that have no arrays inside.
    fn each_leaf(
        &mut self,
        left: ExprId,
        right: ExprId,
        block: &mut Block,
        make: &dyn Fn(&mut Module, ExprId, ExprId) -> Stmt,
    ) {
        let Expr { ty, span, .. } = self.module[left];
        match ty {
            _ if !self.is_split(ty) => block.push(make(self.module, left, right)),
            Type::Array(array) if self.is_long(ty) => {
                let count = build::length(self.module, self.module[array].length, span);
                let (mut repeat, index) = build::counted_loop(self.module, "i", count);
                let (left, right) = (build::index(self.module, left, index), build::index(self.module, right, index));
                self.each_leaf(left, right, &mut repeat.body, make);
                block.push(Stmt { kind: StmtKind::Loop(repeat), span });
            }
            _ => {
                for position in 0..build::part_count(self.module, ty) {
                    let (left, right) =
                        (build::part(self.module, left, position), build::part(self.module, right, position));
                    self.each_leaf(left, right, block, make);
                }
            }
        }
    }
}
