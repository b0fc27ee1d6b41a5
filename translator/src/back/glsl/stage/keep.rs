//! The option `keep_blocks`: names every uniform block in `main`. OpenGL must keep a `std140` block active even if
//! nothing uses it, but some drivers drop it.
//!
//! ```text
//! uniform Fog { vec4 tint; };      uniform Fog { vec4 tint; };  void main() { vec4 kept = tint; … }
//! ```

use crate::analysis::Usage;
use crate::ir::build::Term;
use crate::ir::*;

/// No device has this many blocks, so a longer array never links.
const ELEMENTS: u32 = 1024;

pub fn keep_blocks(module: &mut Module) {
    let usage = Usage::of(module);
    let mut prologue = Vec::new();
    for var in module.globals.clone() {
        let Variable { storage, ty, qualifiers, span, .. } = module[var];
        // Each element of an array is a block of its own.
        let is_kept = usage.uses(var) && !matches!(ty, Type::Array(_));
        if storage == Storage::Uniform
            && qualifiers.packing.is_some()
            && !is_kept
            && module.element_count(ty) <= ELEMENTS
        {
            build::append(module, span, &mut prologue, |b| read_each(b.var(var)));
        }
    }
    build::run_first(module, prologue);
}

/// Reads the first scalar, vector or matrix of each block.
fn read_each(mut place: Term<'_>) {
    if matches!(place.ty, Type::Array(_)) {
        return place.parts().for_each(read_each);
    }
    while let Some(first) = place.parts().next() {
        place = first;
    }
    place.keep("kept");
}
