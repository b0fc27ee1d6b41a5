//! Questions about a module, which change nothing.

mod exits;
pub mod precise;
mod usage;
pub mod validate;

pub use exits::{Jumps, last_jump, reaches_end};
pub use usage::*;
