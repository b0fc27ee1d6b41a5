//! Puts the value of a temporary where it is read, if it is still the same there.
//!
//! ```text
//! t0 = light.colour;  t1 = t0 * gain;  sum = t1 + t0;      sum = light.colour * gain + light.colour;
//! t0 = x;  x = 1.0;  y = t0;                               unchanged
//! ```

use std::mem::take;

use super::simplify::{is_same, simplify};
use super::uses::{Uses, is_memory, next};
use crate::base::names::Name;
use crate::ir::*;

/// A larger expression keeps its variable, which also bounds the depth.
const MOST_NODES: u32 = 40;
/// The same for one that is read several times.
const MOST_COPIED_NODES: u32 = 10;

struct Pass<'p> {
    module: &'p mut Module,
    uses: &'p Uses,
    /// The values that have taken their variables' places.
    values: std::collections::BTreeMap<VarId, ExprId>,
    /// As [`Uses`] counts.
    position: u32,
}

/// What decides whether a value may move.
struct Weight {
    nodes: u32,
    /// The first position that may change it.
    expires: u32,
    /// Whether it costs no more than reading a variable.
    is_cheap: bool,
    needs_neighbours: bool,
}

pub fn inline(module: &mut Module, uses: &Uses, body: &mut Block) {
    Pass { module, uses, values: Default::default(), position: 0 }.block(body);
}

impl Pass<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in take(block) {
            self.position += 1;
            if let StmtKind::Loop(repeat) = &mut stmt.kind {
                self.repeat(repeat);
            } else {
                stmt.map_exprs(&mut |expr| self.expr(expr));
                stmt.each_block_mut(&mut |inner| self.block(inner));
            }
            match stmt.kind {
                StmtKind::Store(place, value) if is_same(self.module, place, value) => continue,
                StmtKind::Store(place, value) if self.takes(place, value) => continue,
                StmtKind::Evaluate(call) if !self.module.has_effects(call) => continue,
                _ => {}
            }
            self.join_call(&mut stmt, block);
            self.share_place(&mut stmt);
            block.push(stmt);
        }
    }

    fn repeat(&mut self, repeat: &mut Loop) {
        if repeat.tests_last {
            self.block(&mut repeat.body);
        }
        self.block(&mut repeat.test);
        self.position += 1;
        repeat.condition = repeat.condition.map(|condition| self.expr(condition));
        if !repeat.tests_last {
            self.block(&mut repeat.body);
        }
        self.block(&mut repeat.step);
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, ty, precision, span } = self.module[id];
        let mut operands = [id; 8];
        let count = match kind {
            ExprKind::Const(_) => return id,
            ExprKind::Var(var) => return self.values.get(&var).copied().unwrap_or(id),
            ExprKind::Construct(list) | ExprKind::Call(_, list) | ExprKind::Builtin(_, list) => list.len as usize,
            _ => 3,
        };
        let mut many = if count > operands.len() { vec![id; count] } else { Vec::new() };
        let new = if many.is_empty() { &mut operands[..] } else { &mut many[..] };
        let mut at = 0;
        let mut is_changed = false;
        while let Some(operand) = self.module.operand(kind, at as u32) {
            new[at] = self.expr(operand);
            is_changed |= new[at] != operand;
            at += 1;
        }
        if !is_changed {
            return simplify(self.module, id);
        }
        let mut new = new.iter();
        let kind = self.module.map_operands(kind, &mut |_, old| new.next().copied().unwrap_or(old));
        let id = self.module.add_expr(kind, ty, precision, span);
        simplify(self.module, id)
    }

    /// The variable that `place` is, if it has no name, and every read gets the value of its one store.
    fn temporary(&self, place: ExprId) -> Option<VarId> {
        let ExprKind::Var(var) = self.module[place].kind else { return None };
        let Variable { storage: Storage::Local, name: Name::NONE, assigned, .. } = self.module[var] else {
            return None;
        };
        let own = self.uses.of(var);
        (own.starts_stored && own.writes.len() == 1 && !(own.escapes && assigned)).then_some(var)
    }

    /// Notes the value of a store that can go, and says whether it can.
    fn takes(&mut self, place: ExprId, value: ExprId) -> bool {
        let Some(var) = self.temporary(place).filter(|_| !self.module.has_effects(value)) else { return false };
        let own = self.uses.of(var);
        let mut weight = Weight { nodes: 0, expires: u32::MAX, is_cheap: true, needs_neighbours: false };
        self.weigh(value, &mut weight);
        let is_cheap = (weight.is_cheap || self.is_count(value)) && weight.nodes <= MOST_COPIED_NODES;
        let is_once = own.reads == 1 && !own.is_repeated && weight.nodes <= MOST_NODES;
        // The variable may be what makes the operations on it precise, or exact.
        let widens = self.module[value].precision == Precision::Medium && self.module[var].precision == Precision::High;
        let keeps_precise = !self.module[var].qualifiers.precise || (own.reads == 1 && own.feeds_precise);
        let takes = (is_cheap || is_once)
            && self.uses.last_need(var) <= weight.expires
            && !(weight.needs_neighbours && own.is_guarded)
            && !widens
            && keeps_precise;
        if takes {
            self.values.insert(var, value);
        }
        takes
    }

    /// Whether it is like `i + 1`, which an optimiser may have shared with the step of a loop.
    fn is_count(&self, value: ExprId) -> bool {
        let module = &*self.module;
        matches!(module[value].kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right)
            if matches!(module[left].kind, ExprKind::Var(var) if module[var].storage == Storage::Local)
                && module[value].ty.is_integer_scalar()
                && module.constant(right).is_some())
    }

    fn weigh(&self, expr: ExprId, weight: &mut Weight) {
        let Self { ref module, uses, position, .. } = *self;
        let Expr { kind, ty, .. } = module[expr];
        let mut depends_on = |positions: &[u32]| weight.expires = weight.expires.min(next(positions, position));
        let mut class = Effect::Constant;
        match kind {
            ExprKind::Const(_) => weight.is_cheap &= ty.scalar().is_some(),
            ExprKind::Var(var) if is_memory(module, var) => class = Effect::ReadsMemory,
            ExprKind::Var(var) => {
                depends_on(&uses.of(var).writes);
                if matches!(module[var].storage, Storage::Private | Storage::Output) {
                    depends_on(&uses.effects);
                }
            }
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) | ExprKind::Splat(_) => {}
            ExprKind::Convert(from) => {
                weight.is_cheap &= ty.is_integer_scalar() && module[from].ty.is_integer_scalar();
            }
            ExprKind::Deref(_) => class = Effect::ReadsMemory,
            ExprKind::Builtin(builtin, _) => {
                weight.is_cheap = false;
                class = builtin.effect();
            }
            ExprKind::Call(..) => {
                depends_on(&uses.global_writes);
                class = Effect::NeedsNeighbours;
            }
            _ => weight.is_cheap = false,
        }
        if class != Effect::Constant {
            weight.is_cheap = false;
            depends_on(&uses.effects);
        }
        if class == Effect::NeedsNeighbours && has_neighbours(module) {
            weight.needs_neighbours = true;
            depends_on(&uses.jumps);
        }
        weight.nodes += 1;
        let mut at = 0;
        while weight.nodes <= MOST_NODES
            && let Some(operand) = module.operand(kind, at)
        {
            self.weigh(operand, weight);
            at += 1;
        }
    }

    /// Makes `t = f();  x = t;` into `x = f();`, and likewise for a `return`.
    fn join_call(&self, stmt: &mut Stmt, before: &mut Block) {
        let module = &*self.module;
        let read = match &mut stmt.kind {
            StmtKind::Store(place, value) if matches!(module[*place].kind, ExprKind::Var(_)) => value,
            StmtKind::Return(Some(value)) => value,
            _ => return,
        };
        if let Some(&Stmt { kind: StmtKind::Store(place, call), .. }) = before.last()
            && module[place].kind == module[*read].kind
            && module.has_effects(call)
            && self.temporary(place).is_some_and(|var| self.uses.of(var).reads == 1)
        {
            *read = call;
            before.pop();
        }
    }

    /// Gives `a[i] = a[i] + b` the form of `a[i] += b`.
    fn share_place(&self, stmt: &mut Stmt) {
        if let StmtKind::Store(place, value) = &mut stmt.kind
            && let ExprKind::Binary(_, left, _) = self.module[*value].kind
            && is_same(self.module, *place, left)
        {
            *place = left;
        }
    }
}

fn has_neighbours(module: &Module) -> bool {
    module.stage == shadebake_types::Stage::Fragment || module.modes.derivative_group.is_some()
}
