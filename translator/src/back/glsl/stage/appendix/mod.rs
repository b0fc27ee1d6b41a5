//! Gives every loop and index of ES 1.00 one of the [forms](crate::analysis::appendix_a) that WebGL 1 takes. Those that
//! have one stay as they are.

mod indices;
mod loops;

use self::indices::Fixer;
use crate::base::diagnostic::Report;
use crate::ir::{Module, Type, build};
use crate::passes::legalize::arrays::{Arrays, split_aggregates};
use crate::passes::legalize::indices::constant_indices;
use crate::passes::shrink::unreached::empty_unreached;

/// Takes a module that has only what ES 1.00 has. Says whether it may now call other functions.
pub fn keep_to_appendix(module: &mut Module, report: &mut Report) -> bool {
    let mut fixer = Fixer::new(loops::count_loops(module), module);
    if !build::has_node(module, &|node| fixer.is_loose(module, node)) {
        return false;
    }
    if build::has_node(module, &|node| module.contains(node.ty, &Type::is_opaque) && fixer.is_loose(module, node)) {
        // It may copy functions, with their loops.
        constant_indices(module, report);
        fixer = Fixer::new(loops::count_loops(module), module);
    }
    fixer.fix(module);
    empty_unreached(module);
    // An element that a function now gives may hold an array.
    split_aggregates(module, Arrays::ByElement);
    true
}
