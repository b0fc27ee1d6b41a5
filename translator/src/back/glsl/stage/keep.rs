//! The option `keep_blocks`: names every uniform block in `main`. OpenGL must keep a `std140` block active even if
//! nothing uses it, but some drivers drop it.
//!
//! ```text
//! uniform Fog { vec4 tint; };      uniform Fog { vec4 tint; };  void main() { vec4 kept = tint; … }
//! ```

use crate::analysis::Usage;
use crate::back::glsl::build;
use crate::ir::*;

/// No device has this many blocks, so a longer array never links.
const ELEMENTS: u32 = 1024;

pub fn keep_blocks(module: &mut Module) {
    let (usage, mut prologue) = (Usage::of(module), Vec::new());
    for var in module.globals.clone() {
        let Variable { storage, ty, qualifiers, span, .. } = module[var];
        // Each element of an array is a block of its own.
        let is_kept = usage.uses(var) && !matches!(ty, Type::Array(_));
        if storage == Storage::Uniform && qualifiers.packing.is_some() && !is_kept {
            let whole = module.add_var_expr(var, span);
            read_each(module, whole, &mut prologue);
        }
    }
    build::run_first(module, prologue);
}

fn read_each(module: &mut Module, mut place: ExprId, prologue: &mut Block) {
    if let ty @ Type::Array(_) = module[place].ty {
        for position in 0..build::part_count(module, ty) {
            if prologue.len() as u32 >= ELEMENTS {
                break;
            }
            let element = build::part(module, place, position);
            read_each(module, element, prologue);
        }
        return;
    }
    while matches!(module[place].ty, Type::Array(_) | Type::Struct(_)) {
        place = build::part(module, place, 0);
    }
    build::declare(module, "kept", place, Some(place), prologue);
}
