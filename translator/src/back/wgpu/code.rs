//! Builds expressions and helper functions, and walks the code that runs.

use std::collections::HashMap;
use std::mem::take;

use crate::analysis::Usage;
use crate::base::source::Span;
use crate::ir::*;

/// Builds nodes of full precision at one place in the source.
pub struct Builder<'m> {
    pub module: &'m mut Module,
    pub span: Span,
}

impl Builder<'_> {
    pub fn ty(&self, value: ExprId) -> Type {
        self.module[value].ty
    }

    pub fn expr(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.module.add_expr(kind, ty, Precision::None, self.span)
    }

    /// A constant of the type of `like`, with `bits` in every component.
    pub fn filled(&mut self, like: ExprId, bits: Bits) -> ExprId {
        let ty = self.ty(like);
        self.module.add_constant(ty, &vec![bits; ty.components().into()], self.span)
    }

    /// An operation whose result has the type of `left`.
    pub fn binary(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        self.expr(ExprKind::Binary(op, left, right), self.ty(left))
    }

    /// [`Builder::binary`] with a constant on the right.
    pub fn with(&mut self, left: ExprId, op: BinaryOp, bits: Bits) -> ExprId {
        let right = self.filled(left, bits);
        self.binary(left, op, right)
    }

    /// A built-in function whose result has the shape of its first argument.
    pub fn call(&mut self, builtin: Builtin, arguments: &[ExprId], scalar: Scalar) -> ExprId {
        let kind = ExprKind::Builtin(builtin, self.module.add_operands(arguments));
        self.expr(kind, self.ty(arguments[0]).with_scalar(scalar))
    }

    pub fn construct(&mut self, ty: Type, parts: &[ExprId]) -> ExprId {
        let kind = ExprKind::Construct(self.module.add_operands(parts));
        self.expr(kind, ty)
    }

    /// `len` components of a vector, from `first` on.
    pub fn run(&mut self, vector: ExprId, first: u8, len: u8) -> ExprId {
        let ty = Type::vector(self.ty(vector).scalar().expect("a vector has a scalar type"), len);
        self.expr(ExprKind::Swizzle(vector, Swizzle::run(first, len)), ty)
    }

    pub fn variable(&mut self, name: &str, ty: Type, storage: Storage) -> VarId {
        let variable = Variable::new(self.module.names.intern(name), ty, Precision::None, storage, self.span);
        let variable = Variable { referenced: true, ..variable };
        match storage {
            Storage::Local | Storage::Parameter(_) => self.module.add_variable(variable),
            _ => self.module.add_global(variable),
        }
    }

    pub fn name(&mut self, var: VarId) -> ExprId {
        self.module.add_var_expr(var, self.span)
    }
}

/// Runs `rewrite` on each block of each function that runs, inner blocks first.
pub fn each_block(module: &mut Module, rewrite: &mut dyn FnMut(&mut Module, &mut Block)) {
    fn walk(module: &mut Module, block: &mut Block, rewrite: &mut dyn FnMut(&mut Module, &mut Block)) {
        block.iter_mut().for_each(|stmt| stmt.each_block_mut(&mut |inner| walk(module, inner, rewrite)));
        rewrite(module, block);
    }
    for function in Usage::of(module).functions {
        let mut body = take(&mut module[function].body);
        walk(module, &mut body, rewrite);
        module[function].body = body;
    }
}

type Rewrite<'r> = dyn FnMut(&mut Builder<'_>, ExprId) -> Option<ExprId> + 'r;

/// Replaces each expression that runs with what `rewrite` gives for it, operands first.
pub fn map_exprs(module: &mut Module, rewrite: &mut Rewrite<'_>) {
    fn walk(module: &mut Module, id: ExprId, done: &mut HashMap<ExprId, ExprId>, rewrite: &mut Rewrite<'_>) -> ExprId {
        if let Some(&known) = done.get(&id) {
            return known;
        }
        let (Expr { kind, ty, precision, span }, mut changed) = (module[id], false);
        let kind = module.map_operands(kind, &mut |module, operand| {
            let new = walk(module, operand, done, rewrite);
            changed |= new != operand;
            new
        });
        let new = if changed { module.add_expr(kind, ty, precision, span) } else { id };
        let new = rewrite(&mut Builder { module, span }, new).unwrap_or(new);
        done.insert(id, new);
        new
    }
    let mut done = HashMap::new();
    each_block(module, &mut |module, block| {
        block.iter_mut().for_each(|stmt| stmt.map_exprs(&mut |expr| walk(module, expr, &mut done, rewrite)));
    });
}

/// Gives the result of a helper, from its parameters. It may add statements that come first.
pub type Body = fn(&mut Builder<'_>, &[ExprId], &mut Block) -> Option<ExprId>;

/// The helper functions of one pass, by name and parameter types.
#[derive(Default)]
pub struct Helpers(HashMap<(String, Vec<Type>), FuncId>);

impl Helpers {
    /// Calls the helper `name`, which is added if it is new. Its parameters from `inputs` on are `out`.
    pub fn call(&mut self, b: &mut Builder<'_>, name: &str, arguments: &[ExprId], inputs: usize, body: Body) -> ExprId {
        let types: Vec<Type> = arguments.iter().map(|&argument| b.ty(argument)).collect();
        let function = *self.0.entry((name.to_owned(), types)).or_insert_with_key(|(_, types)| {
            let (mut parameters, mut block, span) = (Vec::new(), Vec::new(), b.span);
            for (at, &ty) in types.iter().enumerate() {
                let direction = if at < inputs { Direction::In } else { Direction::Out };
                parameters.push(b.variable(["x", "y", "z", "w"][at], ty, Storage::Parameter(direction)));
            }
            let names: Vec<ExprId> = parameters.iter().map(|&parameter| b.name(parameter)).collect();
            let value = body(b, &names, &mut block);
            block.push(Stmt { kind: StmtKind::Return(value), span });
            let (name, result) = (b.module.names.intern(name), value.map_or(Type::Void, |value| b.ty(value)));
            let (precision, pure) = (Precision::None, inputs == types.len());
            let function = Function { name, parameters, result, precision, precise: false, pure, body: block, span };
            b.module.add_function(function)
        });
        let kind = ExprKind::Call(function, b.module.add_operands(arguments));
        b.expr(kind, b.module[function].result)
    }
}
