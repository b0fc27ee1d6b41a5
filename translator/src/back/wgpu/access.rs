//! Reads and writes the members of blocks through the types that [`blocks`](super::blocks) gave them.
//!
//! ```text
//! a[i]          a[i].value
//! r * v         transpose(r.value) * v
//! r[1] = v;     t = v;  r.value[0][1] = t[0];  r.value[1][1] = t[1];
//! ```

use std::collections::HashMap;
use std::mem::take;

use super::blocks::Stored;
use super::code::{Builder, each_block};
use crate::base::diagnostic::{Code, Report};
use crate::ir::layout::Rules;
use crate::ir::*;

/// The most scalars in a value that is copied part by part.
const MAX_COPIED_SCALARS: u64 = 16_384;

/// A part of a block.
#[derive(Clone, Copy)]
struct Part {
    /// Its place in the stored type. For a column, it is the matrix's.
    stored: ExprId,
    /// Its declared type.
    ty: Type,
    rules: Rules,
    /// For a column of a matrix that is stored another way: that matrix's declared type, and the index.
    column: Option<(Type, ExprId)>,
}

impl Part {
    fn is_plain(self, module: &Module) -> bool {
        module[self.stored].ty == self.ty
    }

    fn matrix(self, module: &mut Module) -> ExprId {
        if self.rules.row_major { build::part(module, self.stored, 0) } else { self.stored }
    }

    fn count(self, module: &Module) -> u32 {
        match self.ty {
            Type::Matrix(_, count, _) | Type::Vector(_, count) => count.into(),
            ty => build::part_count(module, ty),
        }
    }
}

struct Pass<'a> {
    stored: &'a Stored,
    report: &'a mut Report,
    done: HashMap<ExprId, ExprId>,
}

pub fn rewrite_accesses(module: &mut Module, stored: &Stored, report: &mut Report) {
    let mut pass = Pass { stored, report, done: HashMap::new() };
    each_block(module, &mut |module, block| {
        for mut stmt in take(block) {
            if !matches!(stmt.kind, StmtKind::Store(place, value) if pass.store_by_parts(module, place, value, block)) {
                stmt.map_exprs(&mut |expr| pass.expr(module, expr));
                block.push(stmt);
            }
        }
    });
}

impl Pass<'_> {
    fn expr(&mut self, module: &mut Module, id: ExprId) -> ExprId {
        if let Some(&known) = self.done.get(&id) {
            return known;
        }
        let Expr { kind, ty, precision, span } = module[id];
        let new = if let Some(part) = self.locate(module, id, None) {
            self.load(module, part)
        } else if let ExprKind::ArrayLength(array) = kind
            && let Some(part) = self.locate(module, array, None)
        {
            module.add_expr(ExprKind::ArrayLength(part.stored), ty, precision, span)
        } else {
            let kind = module.map_operands(kind, &mut |module, operand| self.expr(module, operand));
            module.add_expr(kind, ty, precision, span)
        };
        self.done.insert(id, new);
        new
    }

    /// The part that `place` names, if it is in a block. With `saved`, its indices are declared there as variables.
    fn locate(&mut self, module: &mut Module, place: ExprId, mut saved: Option<&mut Block>) -> Option<Part> {
        match module[place].kind {
            ExprKind::Var(var) => {
                let &(ty, rules) = self.stored.blocks.get(&var)?;
                Some(Part { stored: module.add_var_expr(var, module[place].span), ty, rules, column: None })
            }
            ExprKind::Field(base, member) => {
                let base = self.locate(module, base, saved)?;
                Some(self.part(module, base, member))
            }
            ExprKind::Index(base, index) => {
                let base = self.locate(module, base, saved.as_deref_mut())?;
                let mut index = self.expr(module, index);
                if let (Some(block), None) = (saved, module.constant(index)) {
                    index = build::declare(module, "index", index, Some(index), block);
                }
                Some(self.element(module, base, index))
            }
            _ => None,
        }
    }

    /// The member, element, column or component at `position`.
    fn part(&self, module: &mut Module, base: Part, position: u32) -> Part {
        let (Type::Struct(declared), Type::Struct(stored)) = (base.ty, module[base.stored].ty) else {
            let index = build::int(module, position, module[base.stored].span);
            return self.element(module, base, index);
        };
        let Member { ty, qualifiers, .. } = module[declared].members[position as usize];
        let position = self.stored.positions.get(&stored).map_or(position, |all| all[position as usize]);
        let rules = Rules { row_major: base.rules.row_major || qualifiers.row_major, ..base.rules };
        Part { stored: build::part(module, base.stored, position), ty, rules, column: None }
    }

    fn element(&self, module: &mut Module, base: Part, index: ExprId) -> Part {
        let ty = module.element(base.ty).expect("what is indexed has elements");
        let stored = match (base.column, base.ty) {
            (Some((_, column)), _) => {
                let (outer, inner) = if base.rules.row_major { (index, column) } else { (column, index) };
                let matrix = base.matrix(module);
                let vector = build::index(module, matrix, outer);
                build::index(module, vector, inner)
            }
            (None, Type::Matrix(..)) if !base.is_plain(module) => {
                return Part { ty, column: Some((base.ty, index)), ..base };
            }
            _ => build::index(module, base.stored, index),
        };
        let is_padded = matches!(module[stored].ty, Type::Struct(id) if self.stored.padded.contains(&id));
        Part { stored: if is_padded { build::part(module, stored, 0) } else { stored }, ty, column: None, ..base }
    }

    fn can_copy(&mut self, module: &Module, part: Part) -> bool {
        let fits = module.scalar_count(part.ty) <= MAX_COPIED_SCALARS;
        if !fits {
            let message = format!("in WGSL, `{}` is too large to copy whole in this layout", module.type_name(part.ty));
            self.report.error(Code::Unsupported, module[part.stored].span, message).help("copy it in a loop");
        }
        fits
    }

    fn load(&mut self, module: &mut Module, part: Part) -> ExprId {
        let span = module[part.stored].span;
        match (part.column, part.ty) {
            _ if part.is_plain(module) => part.stored,
            (Some((ty, index)), _) => {
                let matrix = self.load(module, Part { ty, column: None, ..part });
                build::index(module, matrix, index)
            }
            (None, Type::Matrix(scalar, columns, rows)) => {
                let (mut value, mut b) = (part.matrix(module), Builder { module, span });
                let lying = if part.rules.row_major { Type::Matrix(scalar, rows, columns) } else { part.ty };
                if b.ty(value) != lying {
                    value = b.expr(ExprKind::Resize(value), lying);
                }
                let transposed = ExprKind::Builtin(Builtin::Transpose, b.module.add_operands(&[value]));
                if part.rules.row_major { b.expr(transposed, part.ty) } else { value }
            }
            _ if !self.can_copy(module, part) => {
                let mut b = Builder { module, span };
                let stand_in = b.variable("copy", part.ty, Storage::Private);
                b.name(stand_in)
            }
            _ => {
                let mut values = Vec::new();
                for position in 0..part.count(module) {
                    let inner = self.part(module, part, position);
                    values.push(self.load(module, inner));
                }
                Builder { module, span }.construct(part.ty, &values)
            }
        }
    }

    /// Adds the statements for a store to a part that is stored another way. For any other place, it gives `false`.
    fn store_by_parts(&mut self, module: &mut Module, place: ExprId, value: ExprId, block: &mut Block) -> bool {
        let (whole, swizzle) = match module[place].kind {
            ExprKind::Swizzle(vector, swizzle) => (vector, Some(swizzle)),
            _ => (place, None),
        };
        if self.locate(module, whole, None).is_none_or(|part| part.is_plain(module)) {
            return false;
        }
        let value = self.expr(module, value);
        let value = build::declare(module, "stored", value, Some(value), block);
        let part = self.locate(module, whole, Some(block)).expect("it was just found");
        let Some(swizzle) = swizzle else {
            self.store(module, part, value, block);
            return true;
        };
        for (position, &component) in (0..).zip(swizzle.as_slice()) {
            let scalar = if swizzle.len == 1 { value } else { build::part(module, value, position) };
            let part = self.part(module, part, component.into());
            self.store(module, part, scalar, block);
        }
        true
    }

    fn store(&mut self, module: &mut Module, part: Part, value: ExprId, block: &mut Block) {
        if part.is_plain(module) {
            block.push(build::store(module, part.stored, value));
        } else if self.can_copy(module, part) {
            for position in 0..part.count(module) {
                let (inner, value) = (self.part(module, part, position), build::part(module, value, position));
                self.store(module, inner, value, block);
            }
        }
    }
}
