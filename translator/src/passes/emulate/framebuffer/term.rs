//! Lets a formula in Rust add its nodes to a module.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Sub};

use crate::base::source::Span;
use crate::ir::*;

/// Writes a block of statements.
pub struct Writer<'m> {
    pub module: RefCell<&'m mut Module>,
    block: RefCell<Block>,
    span: Span,
}

/// An expression. An operation on a scalar and a vector gives a vector.
#[derive(Clone, Copy)]
pub struct Term<'w, 'm> {
    pub id: ExprId,
    pub ty: Type,
    writer: &'w Writer<'m>,
}

impl<'m> Writer<'m> {
    pub fn new(module: &'m mut Module, span: Span) -> Self {
        Self { module: RefCell::new(module), block: RefCell::default(), span }
    }

    pub fn of(&self, id: ExprId) -> Term<'_, 'm> {
        Term { id, ty: self.module.borrow()[id].ty, writer: self }
    }

    pub fn node(&self, kind: ExprKind, ty: Type) -> Term<'_, 'm> {
        let id = self.module.borrow_mut().add_expr(kind, ty, Precision::None, self.span);
        self.of(id)
    }

    pub fn var(&self, var: VarId) -> Term<'_, 'm> {
        let id = self.module.borrow_mut().add_var_expr(var, self.span);
        self.of(id)
    }

    /// A scalar or a vector with these components, or with one in all of them.
    pub fn constant(&self, ty: Type, components: &[f64]) -> Term<'_, 'm> {
        let scalar = ty.scalar().unwrap_or(Scalar::F32);
        let bits = |&value: &f64| {
            if scalar.is_float() { scalar.float_bits(value) } else { scalar.integer_bits(value as i128) }
        };
        let values: Vec<Bits> = components.iter().map(bits).cycle().take(ty.components().into()).collect();
        let id = self.module.borrow_mut().add_constant(ty, &values, self.span);
        self.of(id)
    }

    pub fn operands(&self, terms: &[Term<'_, 'm>]) -> Operands {
        self.module.borrow_mut().add_operands(&terms.iter().map(|term| term.id).collect::<Vec<_>>())
    }

    pub fn call(&self, builtin: Builtin, arguments: &[Term<'_, 'm>], ty: Type) -> Term<'_, 'm> {
        self.node(ExprKind::Builtin(builtin, self.operands(arguments)), ty)
    }

    pub fn push(&self, kind: StmtKind) {
        self.block.borrow_mut().push(Stmt { kind, span: self.span });
    }

    /// The statements that `write` makes, apart from the others.
    pub fn block(&self, write: impl FnOnce()) -> Block {
        let outer = self.block.take();
        write();
        self.block.replace(outer)
    }
}

impl Term<'_, '_> {
    /// The value, in a new local variable.
    pub fn keep(self, name: &str) -> Self {
        let name = self.writer.module.borrow_mut().names.intern(name);
        let variable = Variable::new(name, self.ty, Precision::None, Storage::Local, self.writer.span);
        let var = self.writer.module.borrow_mut().add_variable(variable);
        self.writer.push(StmtKind::Declare(var, Some(self.id)));
        self.writer.var(var)
    }

    pub fn store(self, value: Self) {
        self.writer.push(StmtKind::Store(self.id, value.id));
    }

    /// A constant of this type.
    pub fn like(self, value: f64) -> Self {
        self.writer.constant(self.ty, &[value])
    }

    /// `count` components from `first` on.
    pub fn part(self, first: u8, count: u8) -> Self {
        match self.ty {
            Type::Vector(scalar, size) if count < size => {
                self.writer.node(ExprKind::Swizzle(self.id, Swizzle::run(first, count)), Type::vector(scalar, count))
            }
            _ => self,
        }
    }

    /// The element of an array, or the value itself if it is none.
    pub fn element(self, index: u32) -> Self {
        let Type::Array(array) = self.ty else { return self };
        let (index, ty) =
            (self.writer.constant(Type::INT, &[index.into()]), self.writer.module.borrow()[array].element);
        self.writer.node(ExprKind::Index(self.id, index.id), ty)
    }

    /// A function whose result has this type, with `others` after this argument.
    pub fn apply(self, builtin: Builtin, others: &[Self]) -> Self {
        self.writer.call(builtin, &[&[self], others].concat(), self.ty)
    }

    pub fn dot(self, other: &[f64]) -> Self {
        self.writer.call(Builtin::Dot, &[self, self.writer.constant(self.ty, other)], Type::FLOAT)
    }

    pub fn compare(self, op: BinaryOp, bound: f64) -> Self {
        self.writer.node(ExprKind::Binary(op, self.id, self.like(bound).id), Type::BOOL)
    }

    /// `self ? accept : reject`
    pub fn choose(self, accept: Self, reject: Self) -> Self {
        self.writer.node(ExprKind::Select(self.id, accept.id, reject.id), accept.ty)
    }

    /// In each component, `accept` where `comparison` holds for this vector and `bound`, and `reject` elsewhere.
    pub fn choose_each(self, comparison: Builtin, bound: f64, accept: Self, reject: Self) -> Self {
        let holds = self.writer.call(comparison, &[self, self.like(bound)], self.ty.with_scalar(Scalar::Bool));
        reject.apply(Builtin::MixSelect, &[accept, holds])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident;)*) => {$(
        impl $operator for Term<'_, '_> {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                let ty = if matches!(self.ty, Type::Scalar(_)) { right.ty } else { self.ty };
                self.writer.node(ExprKind::Binary(BinaryOp::$op, self.id, right.id), ty)
            }
        }

        impl<'w, 'm> $operator<Term<'w, 'm>> for f64 {
            type Output = Term<'w, 'm>;

            fn $method(self, right: Term<'w, 'm>) -> Term<'w, 'm> {
                right.writer.constant(Type::FLOAT, &[self]).$method(right)
            }
        }
    )*};
}

operators! {
    Add add Add;
    Sub sub Subtract;
    Mul mul Multiply;
    Div div Divide;
}
