//! Questions about a module, which change nothing.

pub mod appendix_a;
mod constants;
#[cfg(any(feature = "hlsl", feature = "wgsl-out"))]
pub mod dependences;
mod effects;
mod exits;
pub mod precise;
mod resources;
mod usage;
pub mod validate;

pub use constants::{sizing_constants, used_constants, with_their_inputs, workgroup_size};
pub use effects::{effect, is_constant};
pub use exits::{Jumps, last_jump, reaches_end};
pub use resources::{ResourceUses, Uses};
pub use usage::*;
