//! Transforms that any target can ask for, one a file.

pub mod emulate;
pub mod epilogue;
pub mod hoist;
pub mod legalize;
#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
pub mod rebuild;
pub mod robust;
pub mod runner;
pub mod shrink;
pub mod zero;
