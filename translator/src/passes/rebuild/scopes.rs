//! Declares each local as late and as far inside as it can be.
//!
//! ```text
//! int i;  float x;  i = 0;  for (; i < 4; i++) { x = a[i];  ... }      for (int i = 0; i < 4; i++) { float x = a[i];  ... }
//! ```

use std::collections::BTreeMap;
use std::mem::take;

use crate::base::names::Name;
use crate::ir::*;

/// Statements have positions, in the order of the text.
#[derive(Clone, Copy)]
struct Scope {
    /// The block around this one, and the statement there that holds it.
    outer: usize,
    owner: u32,
    last: u32,
    is_in_loop: bool,
    /// Whether it is the test or the step of a loop.
    is_header: bool,
}

/// Where a local is named.
#[derive(Clone, Copy)]
struct Extent {
    scope: usize,
    first: u32,
    /// The next statement after the first that names it.
    second: u32,
    last: u32,
    /// Whether the first stores all of it, without reading it.
    starts_stored: bool,
}

struct Pass<'m> {
    module: &'m mut Module,
    scopes: Vec<Scope>,
    extents: BTreeMap<VarId, Extent>,
    position: u32,
    /// What goes before the statement at a position, last first. `None` makes the statement itself the declaration.
    pending: Vec<(u32, Option<Stmt>)>,
}

/// `locals` are the declarations that were taken from the start of `body`.
pub fn declare(module: &mut Module, body: &mut Block, locals: Vec<Stmt>) {
    let mut pass = Pass { module, scopes: Vec::new(), extents: BTreeMap::new(), position: 0, pending: Vec::new() };
    pass.measure(body, Scope { outer: 0, owner: 0, last: 0, is_in_loop: false, is_header: false });
    for local in locals {
        pass.place(local);
    }
    pass.pending.sort_by_key(|(position, declaration)| (*position, declaration.is_none()));
    pass.pending.reverse();
    pass.position = 0;
    pass.insert(body);
}

impl Pass<'_> {
    fn measure(&mut self, block: &Block, scope: Scope) {
        let id = self.scopes.len();
        self.scopes.push(scope);
        for stmt in block {
            self.position += 1;
            let inner = Scope { outer: id, owner: self.position, is_header: false, ..scope };
            match &stmt.kind {
                &StmtKind::Store(place, value) => {
                    self.note(value, id, false);
                    self.note(place, id, matches!(self.module[place].kind, ExprKind::Var(_)));
                }
                StmtKind::Loop(repeat) => {
                    stmt.each_expr(&mut |expr| self.note(expr, id, false));
                    // A `continue` may pass over the stores in the body, so the header shares nothing with it.
                    for (part, is_header) in [(&repeat.test, true), (&repeat.body, false), (&repeat.step, true)] {
                        self.measure(part, Scope { is_in_loop: true, is_header, ..inner });
                    }
                }
                _ => {
                    stmt.each_expr(&mut |expr| self.note(expr, id, false));
                    stmt.each_block(&mut |own| self.measure(own, inner));
                }
            }
        }
        self.scopes[id].last = self.position;
    }

    fn note(&mut self, expr: ExprId, scope: usize, starts_stored: bool) {
        let Self { ref module, ref mut extents, position, .. } = *self;
        build::each_node(module, expr, &mut |expr| {
            if let ExprKind::Var(var) = module[expr].kind
                && module[var].storage == Storage::Local
            {
                let first = Extent { scope, first: position, second: u32::MAX, last: position, starts_stored };
                let extent = extents.entry(var).or_insert(first);
                extent.last = position;
                if position > extent.first {
                    extent.second = extent.second.min(position);
                }
            }
        });
    }

    fn place(&mut self, local: Stmt) {
        let StmtKind::Declare(var, value) = local.kind else { return };
        let Some(&Extent { scope, mut first, last, starts_stored, .. }) = self.extents.get(&var) else { return };
        let mut scope = self.scopes[scope];
        if starts_stored && last <= scope.last {
            return self.pending.push((first, None));
        }
        // A variable of the source may carry a value from one turn of a loop to the next.
        while last > scope.last || scope.is_header || (scope.is_in_loop && self.module[var].assigned) {
            first = scope.owner;
            scope = self.scopes[scope.outer];
        }
        // Only a variable with a name is zeroed by `robust`.
        if value.is_none() && self.module[var].assigned && self.module[var].name == Name::NONE {
            self.module[var].name = self.module.names.intern("local");
        }
        self.pending.push((first, Some(local)));
    }

    fn insert(&mut self, block: &mut Block) {
        for mut stmt in take(block) {
            self.position += 1;
            let position = self.position;
            while let Some((_, declaration)) = self.pending.pop_if(|(own, _)| *own == position) {
                match (declaration, &stmt.kind) {
                    (None, &StmtKind::Store(place, value)) if let ExprKind::Var(var) = self.module[place].kind => {
                        stmt.kind = StmtKind::Declare(var, Some(value));
                    }
                    (declaration, _) => block.extend(declaration),
                }
            }
            stmt.each_block_mut(&mut |inner| self.insert(inner));
            if let StmtKind::Loop(repeat) = &mut stmt.kind
                && let Some(at) = self.counter(repeat, block, position)
            {
                repeat.start.push(block.remove(at));
            }
            block.push(stmt);
        }
    }

    /// Where `before` declares the counter of the loop that starts at `position`, if only that loop needs it.
    fn counter(&self, repeat: &Loop, before: &Block, position: u32) -> Option<usize> {
        repeat.step.iter().find_map(|stmt| {
            let StmtKind::Store(place, _) = stmt.kind else { return None };
            let ExprKind::Var(var) = self.module[place].kind else { return None };
            let extent = self.extents.get(&var)?;
            let is_alone = extent.first >= position || (extent.starts_stored && extent.second >= position);
            let at = before.iter().rposition(|own| matches!(own.kind, StmtKind::Declare(own, _) if own == var))?;
            let StmtKind::Declare(_, Some(first)) = before[at].kind else { return None };
            let may_move = at + 1 == before.len() || self.module.constant(first).is_some();
            (is_alone && may_move && extent.last <= self.position).then_some(at)
        })
    }
}
