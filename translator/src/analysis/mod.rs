//! Questions about a module, which change nothing.

mod constants;
mod effects;
mod elements;
mod exits;
pub mod precise;
mod usage;
pub mod validate;

pub use constants::{sizing_constants, used_constants};
pub use effects::{effect, is_constant};
pub use elements::named_elements;
pub use exits::{Jumps, last_jump, reaches_end};
pub use usage::*;
