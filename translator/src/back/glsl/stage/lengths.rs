//! Keeps the members of a block where Vulkan has them, whatever its specialization constants are set to.
//!
//! An array that such a constant sizes keeps its default length in the block, unless nothing lies after it. Where the
//! code takes or stores it whole, a loop copies the elements that both lengths have.
//!
//! ```text
//! buffer B { int a[N]; int after; };      buffer B { int a[2]; int after; };
//! int copy[N] = a;                        int copy[N] = resized(a);
//! ```

use std::collections::HashMap;

use crate::base::source::Span;
use crate::ir::*;

pub fn freeze_lengths(module: &mut Module) {
    if !module.arrays.as_slice().iter().any(|array| matches!(array.length, Length::Specialized(..))) {
        return;
    }
    let mut pass = Pass::default();
    let mut has_changed = false;
    for var in module.globals.clone() {
        let Some(id) = module.block(var).filter(|_| module[var].qualifiers.packing.is_some()) else { continue };
        let members = pass.members(module, id, Position::Last);
        has_changed |= differ(&members, &module[id].members);
        module[id].members = members;
    }
    if has_changed {
        build::expand_stmts(module, &mut |module, stmt, block| pass.stmt(module, stmt, block));
    }
}

/// Whether anything lies after a value in its block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Inner,
    Last,
}

#[derive(Default)]
struct Pass {
    /// The struct that stands for another in a block.
    structs: HashMap<(StructId, Position), StructId>,
    /// The function that takes the first type and gives the second.
    readers: HashMap<(Type, Type), FuncId>,
}

fn differ(ours: &[Member], theirs: &[Member]) -> bool {
    ours.iter().zip(theirs).any(|(our, their)| our.ty != their.ty)
}

impl Pass {
    fn members(&mut self, module: &mut Module, id: StructId, position: Position) -> Vec<Member> {
        let mut members = module[id].members.clone();
        let count = members.len();
        for (at, member) in members.iter_mut().enumerate() {
            member.ty = self.stored(module, member.ty, if at + 1 == count { position } else { Position::Inner });
        }
        members
    }

    /// The type that `ty` has in a block.
    fn stored(&mut self, module: &mut Module, ty: Type, position: Position) -> Type {
        match ty {
            Type::Array(array) => {
                let element = self.stored(module, module[array].element, Position::Inner);
                match (module[array].length, position) {
                    (Length::Specialized(_, default), Position::Inner) => module.array(element, Length::Fixed(default)),
                    (length, _) => module.array(element, length),
                }
            }
            Type::Struct(id) if let Some(&known) = self.structs.get(&(id, position)) => Type::Struct(known),
            Type::Struct(id) => {
                let members = self.members(module, id, position);
                let stored = match differ(&members, &module[id].members) {
                    true => module.add_struct(StructType { members, ..module[id] }),
                    false => id,
                };
                self.structs.insert((id, position), stored);
                Type::Struct(stored)
            }
            _ => ty,
        }
    }

    fn stmt(&mut self, module: &mut Module, mut stmt: Stmt, block: &mut Block) {
        let StmtKind::Store(place, value) = stmt.kind else {
            stmt.map_exprs(&mut |expr| self.value(module, expr));
            return block.push(stmt);
        };
        let place = self.place(module, place);
        let mut value = self.value(module, value);
        if module[place].ty != module[value].ty {
            value = build::declare(module, "", value, Some(value), block);
        }
        copy(module, place, value, block);
    }

    /// `expr` with the type that it had.
    fn value(&mut self, module: &mut Module, expr: ExprId) -> ExprId {
        let Expr { ty, precision, span, .. } = module[expr];
        let stored = self.place(module, expr);
        let key = (module[stored].ty, ty);
        if key.0 == ty {
            return stored;
        }
        let function = *self.readers.entry(key).or_insert_with(|| add_reader(module, stored, expr));
        let call = ExprKind::Call(function, module.add_operands(&[stored]));
        module.add_expr(call, ty, precision, span)
    }

    /// `expr`, with its stored type if it lies in a block.
    fn place(&mut self, module: &mut Module, expr: ExprId) -> ExprId {
        let node = module[expr];
        let (kind, ty) = match node.kind {
            ExprKind::Var(_) | ExprKind::Const(_) => return expr,
            ExprKind::Field(base, member) => {
                let base = self.place(module, base);
                let part = build::part(module, base, member);
                (module[part].kind, module[part].ty)
            }
            ExprKind::Index(base, index) => {
                let base = self.place(module, base);
                (ExprKind::Index(base, self.value(module, index)), module.element(module[base].ty).unwrap_or(node.ty))
            }
            ExprKind::ArrayLength(array) => (ExprKind::ArrayLength(self.place(module, array)), node.ty),
            kind => (module.map_operands(kind, &mut |module, operand| self.value(module, operand)), node.ty),
        };
        module.add_expr(kind, ty, node.precision, node.span)
    }
}

/// Adds a function that takes a value like `stored`, and gives it as one like `wanted`.
fn add_reader(module: &mut Module, stored: ExprId, wanted: ExprId) -> FuncId {
    let span = module[wanted].span;
    let name = module.names.intern("stored");
    let storage = Storage::Parameter(Direction::In);
    let parameter = module.add_variable(Variable::new(name, module[stored].ty, Precision::None, storage, span));
    let from = module.add_var_expr(parameter, span);
    let like = module.add_expr(module[wanted].kind, module[wanted].ty, Precision::None, span);
    let mut body = Vec::new();
    let result = build::declare(module, "result", like, None, &mut body);
    copy(module, result, from, &mut body);
    body.push(Stmt { kind: StmtKind::Return(Some(result)), span });
    let name = module.names.intern("resized");
    module.add_function(Function {
        name,
        parameters: vec![parameter],
        result: module[wanted].ty,
        precision: Precision::None,
        precise: false,
        pure: true,
        body,
        span,
    })
}

/// Stores `from` in `to`, whose types differ at most in the lengths of arrays.
fn copy(module: &mut Module, to: ExprId, from: ExprId, block: &mut Block) {
    let span = module[to].span;
    match (module[to].ty, module[from].ty) {
        (ours, theirs) if ours == theirs => block.push(build::store(module, to, from)),
        (Type::Array(ours), Type::Array(theirs)) => {
            let lengths = [ours, theirs].map(|array| length(module, module[array].length, span));
            let count = build::builtin(module, Builtin::Min, &lengths);
            let (mut repeat, index) = counted_loop(module, "i", count);
            let [to, from] = [to, from].map(|array| build::index(module, array, index));
            copy(module, to, from, &mut repeat.body);
            block.push(Stmt { kind: StmtKind::Loop(repeat), span });
        }
        (ty, _) => {
            for position in 0..build::part_count(module, ty) {
                let [to, from] = [to, from].map(|whole| build::part(module, whole, position));
                copy(module, to, from, block);
            }
        }
    }
}

/// `for (int name = 0; name < count; name++) {}`, as Appendix A of ES 1.00 wants it, and its index.
fn counted_loop(module: &mut Module, name: &str, count: ExprId) -> (Box<Loop>, ExprId) {
    let span = module[count].span;
    let (mut repeat, zero, one) = (Box::<Loop>::default(), build::int(module, 0, span), build::int(module, 1, span));
    module[zero].precision = Precision::Medium;
    let counter = build::declare(module, name, zero, Some(zero), &mut repeat.start);
    repeat.condition = Some(build::binary(module, BinaryOp::Less, counter, count));
    let next = build::binary(module, BinaryOp::Add, counter, one);
    repeat.step.push(build::store(module, counter, next));
    (repeat, counter)
}

/// The length of an array, as an `int`.
fn length(module: &mut Module, length: Length, span: Span) -> ExprId {
    let count = match length {
        Length::Specialized(constant, _) => module.add_var_expr(constant, span),
        length => build::int(module, length.count().unwrap_or(0), span),
    };
    build::to_int(module, count)
}
