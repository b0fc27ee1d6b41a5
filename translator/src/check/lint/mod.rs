//! Warnings about shaders that are valid but likely hold a mistake.
//!
//! Each speaks only where the text leaves no doubt, so that a good shader draws none.

mod locals;
mod missing_return;

use crate::base::diagnostic::Report;
use crate::ir::Module;

/// Looks at a module as the front end left it.
pub fn lint(module: &Module, report: &mut Report) {
    locals::lint(module, report);
    missing_return::lint(module, report);
}
