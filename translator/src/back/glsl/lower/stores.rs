//! Gives a basic block of its own to each store at a dynamic index into a nested array or struct.
//!
//! After such a store, NVIDIA's OpenGL driver reuses what the same basic block loaded from the variable before. It
//! drops `if` and `do`, but keeps this loop. A plain array of scalars or vectors is not affected.
//!
//! ```text
//! bins[i].hits++;      for (;;) { bins[i].hits++; break; }
//! ```

use shadebake_types::Stage;

use crate::back::glsl::build;
use crate::back::glsl::target::Target;
use crate::ir::*;

pub fn isolate_stores(module: &mut Module, target: Target) {
    // WebGL 1 forbids the loop.
    if target.is_essl100() || (module.structs.is_empty() && module.arrays.len() == 0) {
        return;
    }
    build::each_body(module, &mut |module, _, body| block(module, body));
}

fn block(module: &Module, stmts: &mut Block) {
    for stmt in stmts {
        match stmt.kind {
            StmtKind::Store(place, _) if has_dynamic_index(module, place) && is_in_nested_variable(module, place) => {
                let body = vec![stmt.clone(), Stmt { kind: StmtKind::Break, span: stmt.span }];
                stmt.kind = StmtKind::Loop(Box::new(Loop { body, ..Loop::default() }));
            }
            _ => stmt.each_block_mut(&mut |inner| block(module, inner)),
        }
    }
}

/// Whether `place` picks an element or a column at run time. The components of a vector are not kept in memory.
fn has_dynamic_index(module: &Module, place: ExprId) -> bool {
    match module[place].kind {
        ExprKind::Index(base, index) => {
            (!matches!(module[base].ty, Type::Vector(..)) && !build::is_constant(module, index))
                || has_dynamic_index(module, base)
        }
        ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => has_dynamic_index(module, base),
        _ => false,
    }
}

fn is_in_nested_variable(module: &Module, place: ExprId) -> bool {
    let Some(var) = module.root(place) else { return false };
    let is_own = match module[var].storage {
        Storage::Local | Storage::Private | Storage::Parameter(_) => true,
        Storage::Output => module.stage != Stage::TessControl,
        _ => false,
    };
    is_own
        && match module[var].ty {
            Type::Array(array) => matches!(module[array].element, Type::Array(_) | Type::Struct(_) | Type::Matrix(..)),
            ty => matches!(ty, Type::Struct(_)),
        }
}
