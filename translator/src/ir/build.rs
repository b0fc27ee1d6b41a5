//! Shorthand for the nodes that passes make, and for the walks that several of them take.

use crate::ir::*;

use crate::base::source::Span;

pub fn int(module: &mut Module, value: u32, span: Span) -> ExprId {
    module.add_constant(Type::INT, &[value as Bits], span)
}

pub fn boolean(module: &mut Module, value: bool, span: Span) -> ExprId {
    module.add_constant(Type::BOOL, &[value as Bits], span)
}

/// An operation on two values of one type.
pub fn binary(module: &mut Module, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
    let Expr { ty, precision, span, .. } = module[left];
    let (ty, precision) = match op as u8 > BinaryOp::Product as u8 {
        true => (Type::BOOL, Precision::None),
        false => (ty, precision.max(module[right].precision)),
    };
    module.add_expr(ExprKind::Binary(op, left, right), ty, precision, span)
}

/// An integer scalar as an `int`.
pub fn to_int(module: &mut Module, value: ExprId) -> ExprId {
    let Expr { ty, precision, span, .. } = module[value];
    match module.constant_integer(value) {
        _ if ty == Type::INT => value,
        Some(constant) => int(module, constant as u32, span),
        None => module.add_expr(ExprKind::Convert(value), Type::INT, precision, span),
    }
}

pub fn index(module: &mut Module, base: ExprId, index: ExprId) -> ExprId {
    let Expr { ty, precision, span, .. } = module[base];
    let element = module.element(ty).unwrap_or(ty);
    module.add_expr(ExprKind::Index(base, index), element, precision, span)
}

/// The member or the element at `position`.
pub fn part(module: &mut Module, base: ExprId, position: u32) -> ExprId {
    let Expr { ty, span, .. } = module[base];
    if let Type::Struct(id) = ty {
        let Member { ty, precision, .. } = module[id].members[position as usize];
        return module.add_expr(ExprKind::Field(base, position), ty, precision, span);
    }
    let position = int(module, position, span);
    index(module, base, position)
}

/// How many members or elements a struct or an array has.
pub fn part_count(module: &Module, ty: Type) -> u32 {
    match ty {
        Type::Struct(id) => module[id].members.len() as u32,
        Type::Array(array) => module[array].length.count().unwrap_or(0),
        _ => 0,
    }
}

pub fn store(module: &Module, place: ExprId, value: ExprId) -> Stmt {
    Stmt { kind: StmtKind::Store(place, value), span: module[value].span }
}

pub fn when(condition: ExprId, body: Block, otherwise: Block, span: Span) -> Stmt {
    Stmt { kind: StmtKind::If(vec![Arm { condition, body }], otherwise), span }
}

/// Declares a local with the type and the precision of `like` at the end of `block`, and names it.
pub fn declare(module: &mut Module, name: &str, like: ExprId, value: Option<ExprId>, block: &mut Block) -> ExprId {
    let (Expr { ty, precision, span, .. }, name) = (module[like], module.names.intern(name));
    let var = module.add_variable(Variable::new(name, ty, precision, Storage::Local, span));
    block.push(Stmt { kind: StmtKind::Declare(var, value), span });
    module.add_var_expr(var, span)
}

/// The built-in input `builtin`, which is added if the module lacks it.
pub fn builtin_input(module: &mut Module, builtin: BuiltinVar, name: &str, ty: Type, span: Span) -> ExprId {
    let known = module.globals.iter().copied().find(|&var| module[var].qualifiers.builtin == Some(builtin));
    let var = known.unwrap_or_else(|| {
        let mut variable = Variable::new(module.names.intern(name), ty, Precision::High, Storage::Input, span);
        variable.qualifiers.builtin = Some(builtin);
        module.add_global(variable)
    });
    module.add_var_expr(var, span)
}

/// Runs `rewrite` on the body of every function.
pub fn each_body(module: &mut Module, rewrite: &mut dyn FnMut(&mut Module, FuncId, &mut Block)) {
    for at in 0..module.functions.len() {
        let mut body = std::mem::take(&mut module.functions[at].body);
        rewrite(module, FuncId(at as u32), &mut body);
        module.functions[at].body = body;
    }
}

/// Whether `test` holds for `expr` or for any node under it.
pub fn any_node(module: &Module, expr: ExprId, test: &dyn Fn(&Expr) -> bool) -> bool {
    let (node, mut position) = (&module[expr], 0);
    if test(node) {
        return true;
    }
    while let Some(operand) = module.operand(node.kind, position) {
        if any_node(module, operand, test) {
            return true;
        }
        position += 1;
    }
    false
}

/// Takes the statements out of `main`, in a form that always runs to its end.
pub fn take_main(module: &mut Module, entry: FuncId) -> Block {
    let (mut body, span) = (std::mem::take(&mut module[entry].body), module[entry].span);
    body.pop_if(|last| matches!(last.kind, StmtKind::Return(_)));
    if !returns(&body) {
        return body;
    }
    let inner = Function { name: module.names.intern("main_body"), body, pure: false, ..module[entry].clone() };
    let call = ExprKind::Call(module.add_function(inner), module.add_operands(&[]));
    vec![Stmt { kind: StmtKind::Evaluate(module.add_expr(call, Type::Void, Precision::None, span)), span }]
}

/// Makes `epilogue` the last thing that the shader does, wherever `main` returns.
pub fn run_last(module: &mut Module, mut epilogue: Block) {
    let Some(entry) = module.entry else { return };
    module[entry].body = take_main(module, entry);
    if !module[entry].body.last().is_some_and(Stmt::is_jump) {
        module[entry].body.append(&mut epilogue);
    }
}

pub fn run_first(module: &mut Module, prologue: Block) {
    if let Some(entry) = module.entry {
        module[entry].body.splice(0..0, prologue);
    }
}

/// Whether a block holds a `return`.
pub fn returns(block: &Block) -> bool {
    block.iter().rev().any(|stmt| {
        let mut found = matches!(stmt.kind, StmtKind::Return(_));
        stmt.each_block(&mut |inner| found = found || returns(inner));
        found
    })
}

/// Visits every statement of a block, at any depth, each before those inside it.
pub fn each_stmt(block: &Block, visit: &mut dyn FnMut(&Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.each_block(&mut |inner| each_stmt(inner, visit));
    }
}

/// Visits `expr` and every node under it.
pub fn each_node(module: &Module, expr: ExprId, visit: &mut dyn FnMut(ExprId)) {
    visit(expr);
    (0..).map_while(|at| module.operand(module[expr].kind, at)).for_each(|operand| each_node(module, operand, visit));
}

/// Hands every statement of every function to `expand`, which appends what takes its place. Inner ones come first.
pub fn expand_stmts(module: &mut Module, expand: &mut dyn FnMut(&mut Module, Stmt, &mut Block)) {
    fn walk(module: &mut Module, block: &mut Block, expand: &mut dyn FnMut(&mut Module, Stmt, &mut Block)) {
        for mut stmt in std::mem::take(block) {
            stmt.each_block_mut(&mut |inner| walk(module, inner, expand));
            expand(module, stmt, block);
        }
    }
    each_body(module, &mut |module, _, body| walk(module, body, expand));
}

/// A call of a built-in whose result has the type and the precision of its first argument.
pub fn builtin(module: &mut Module, builtin: Builtin, arguments: &[ExprId]) -> ExprId {
    let (Expr { ty, precision, span, .. }, operands) = (module[arguments[0]], module.add_operands(arguments));
    module.add_expr(ExprKind::Builtin(builtin, operands), ty, precision, span)
}

/// A scalar with the type and the place of `like`.
pub fn number(module: &mut Module, value: i64, like: ExprId) -> ExprId {
    let Expr { ty, span, .. } = module[like];
    let scalar = ty.scalar().unwrap_or(Scalar::I32);
    let bits = if scalar.is_float() { scalar.float_bits(value as f64) } else { scalar.integer_bits(value.into()) };
    module.add_constant(Type::Scalar(scalar), &[bits], span)
}

pub fn convert(module: &mut Module, value: ExprId, ty: Type) -> ExprId {
    let Expr { ty: own, precision, span, .. } = module[value];
    if own == ty { value } else { module.add_expr(ExprKind::Convert(value), ty, precision, span) }
}

/// The built-in variable `builtin`, if the module has it with this storage.
pub fn find_builtin(module: &Module, builtin: BuiltinVar, storage: Storage) -> Option<VarId> {
    let is_it = |variable: &Variable| variable.qualifiers.builtin == Some(builtin) && variable.storage == storage;
    module.globals.iter().copied().find(|&var| is_it(&module[var]))
}

/// The `constant_id` after the highest of a program.
pub fn free_constant_id(modules: &[Module]) -> u32 {
    let ids = modules.iter().flat_map(|module| module.globals.iter().map(|&var| module[var].qualifiers.constant_id));
    ids.flatten().max().map_or(0, |highest| highest + 1)
}

/// Adds a scalar specialization constant for the host to set.
pub fn spec_constant(module: &mut Module, name: &str, ty: Type, default: Bits, id: u32) -> VarId {
    let (name, span) = (module.names.intern(name), module.span);
    let init = module.add_constant(ty, &[default], span);
    let mut constant = Variable::new(name, ty, Precision::None, Storage::SpecConstant, span);
    (constant.init, constant.value, constant.qualifiers.constant_id) = (Some(init), module.constant(init), Some(id));
    module.add_global(Variable { referenced: true, ..constant })
}

/// Makes each node that names `var` into `new`.
pub fn replace_uses(module: &mut Module, var: VarId, new: ExprKind) {
    let mut at = 0;
    while at < module.exprs.len() {
        if matches!(module.exprs[at].kind, ExprKind::Var(used) if used.0 == var.0) {
            module.exprs[at].kind = new;
        }
        at += 1;
    }
}

/// Makes the code use a new private variable in place of a built-in one.
pub fn private_copy(module: &mut Module, var: VarId, name: &str) -> VarId {
    let (name, Variable { ty, precision, qualifiers, span, .. }) = (module.names.intern(name), module[var]);
    let mut copy =
        Variable { referenced: true, assigned: true, ..Variable::new(name, ty, precision, Storage::Private, span) };
    copy.qualifiers.precise = qualifiers.precise;
    let copy = module.add_global(copy);
    replace_uses(module, var, ExprKind::Var(copy));
    copy
}
