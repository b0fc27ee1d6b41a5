//! The stages, targets and reflection that the shadebake crates share.
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod choice;
pub mod reflection;
pub mod runtime;
mod stage;
mod target;

pub use reflection::{ProgramReflection, Reflection};
pub use stage::Stage;
pub use target::{GlslVersion, MetalVersion, ShaderModel, Target, VulkanVersion};

/// This package's folder, by which a build's cache knows the code that wrote it.
#[doc(hidden)]
pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
