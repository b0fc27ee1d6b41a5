//! Questions about a module, which change nothing.

pub mod precise;
mod usage;
pub mod validate;

pub use usage::*;
