//! Rewrites the stores at dynamic indices that drivers get wrong.
//!
//! - After one into a struct or a nested array, NVIDIA's OpenGL driver reuses what the same basic block loaded from
//!   there before. It drops `if` and `do`, but keeps this loop. A plain array of scalars or vectors is not affected.
//! - It loses one into a part of a matrix's column, unless the matrix is in a buffer or in shared memory.
//! - Mesa can miss the component of a tessellation control output, which other invocations write too.
//!
//! ```text
//! bins[i].hits++;      for (;;) { bins[i].hits++; break; }
//! m[i].y = x;          vec4 column = m[i];  column.y = x;  m[i] = column;
//! corner[i] = x;       if (i == 0) corner.x = x; else if (i == 1) corner.y = x;
//! ```

use shadebake_types::Stage;

use crate::back::glsl::build;
use crate::back::glsl::edition::Edition;
use crate::base::names::Name;
use crate::ir::*;

pub fn dynamic_stores(module: &mut Module, target: Edition) {
    build::each_body(module, &mut |module, _, body| block(module, body, target));
}

fn block(module: &mut Module, stmts: &mut Block, target: Edition) {
    for stmt in stmts {
        let StmtKind::Store(place, value) = stmt.kind else {
            stmt.each_block_mut(&mut |inner| block(module, inner, target));
            continue;
        };
        if matches!(module[place].kind, ExprKind::Var(_)) {
            continue;
        }
        let Some(var) = module.root(place) else { continue };
        let rewritten = match module[var].storage {
            Storage::Buffer | Storage::Shared => None,
            Storage::Output if module.stage == Stage::TessControl => by_component(module, place, value),
            _ => by_column(module, place, value),
        };
        // WebGL 1 forbids the loop.
        if picks_in_memory(module, place) && is_nested(module, place) && !target.is_essl100() {
            let mut body = rewritten.unwrap_or_else(|| vec![stmt.clone()]);
            body.push(Stmt { kind: StmtKind::Break, span: stmt.span });
            stmt.kind = StmtKind::Loop(Box::new(Loop { body, ..Loop::default() }));
        } else if let Some(rewritten) = rewritten {
            stmt.kind = StmtKind::Block(rewritten);
        }
    }
}

/// The store as one of the whole column, if `place` is a part of a column that is picked at run time.
fn by_column(module: &mut Module, place: ExprId, value: ExprId) -> Option<Block> {
    let Expr { kind, ty, precision, span } = module[place];
    let (ExprKind::Swizzle(column, _) | ExprKind::Index(column, _)) = kind else { return None };
    let ExprKind::Index(matrix, index) = module[column].kind else { return None };
    if !matches!(module[matrix].ty, Type::Matrix(..)) || build::is_constant(module, index) {
        return None;
    }
    let mut stmts = Vec::new();
    let copy = build::declare(module, "column", column, Some(column), &mut stmts);
    let part = module.map_operands(kind, &mut |_, operand| if operand == column { copy } else { operand });
    let part = module.add_expr(part, ty, precision, span);
    stmts.extend([build::store(module, part, value), build::store(module, column, copy)]);
    Some(stmts)
}

/// The store as a choice of components, if `place` is one that is picked at run time.
fn by_component(module: &mut Module, place: ExprId, value: ExprId) -> Option<Block> {
    let Expr { kind: ExprKind::Index(vector, index), ty, precision, span } = module[place] else { return None };
    let Type::Vector(_, size) = module[vector].ty else { return None };
    if build::is_constant(module, index) {
        return None;
    }
    let mut stmts = Vec::new();
    let index = build::declare(module, "", index, Some(index), &mut stmts);
    let value = build::declare(module, "", value, Some(value), &mut stmts);
    let arm = |position: u8| {
        let number = build::number(module, position.into(), index);
        let component = module.add_expr(ExprKind::Swizzle(vector, Swizzle::run(position, 1)), ty, precision, span);
        let condition = build::binary(module, BinaryOp::Equal, index, number);
        Arm { condition, body: vec![build::store(module, component, value)] }
    };
    stmts.push(Stmt { kind: StmtKind::If((0..size).map(arm).collect(), Vec::new()), span });
    Some(stmts)
}

/// Whether `place` picks an element or a column at run time. The components of a vector are not kept in memory.
fn picks_in_memory(module: &Module, place: ExprId) -> bool {
    match module[place].kind {
        ExprKind::Index(base, index) => {
            (!matches!(module[base].ty, Type::Vector(..)) && !build::is_constant(module, index))
                || picks_in_memory(module, base)
        }
        ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => picks_in_memory(module, base),
        _ => false,
    }
}

/// Whether the members of a block are variables of their own.
fn is_open_block(module: &Module, var: VarId) -> bool {
    module[var].name == Name::NONE && module.block(var).is_some()
}

/// Whether `place` is in a variable that is a struct, a block with an instance name, or an array of aggregates.
fn is_nested(module: &Module, place: ExprId) -> bool {
    match module[place].kind {
        // Its own vertex is the only one that a control shader writes.
        ExprKind::Var(var) if module.is_per_vertex(var) => return false,
        ExprKind::Field(base, _) if matches!(module[base].kind, ExprKind::Var(var) if is_open_block(module, var)) => {}
        ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => {
            return is_nested(module, base);
        }
        _ => {}
    }
    match module[place].ty {
        Type::Array(array) => matches!(module[array].element, Type::Array(_) | Type::Struct(_) | Type::Matrix(..)),
        ty => matches!(ty, Type::Struct(_)),
    }
}
