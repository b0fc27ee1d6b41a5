//! What the code that shadebake generates is made of: [`Shader`], the [`reflection`], the [`layout`] of blocks, and
//! helpers for each [`runtime`].
//!
//! The crate `shadebake` has all of it under the same paths. Depend on this one alone to use a file that
//! `shadebake build --rust` wrote: it has no macro to build, and without features no dependencies.
#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "vulkano-0-35")]
extern crate std;

#[doc(hidden)]
pub mod __private;
mod choice;
#[allow(unsafe_code)]
pub mod layout;
pub mod reflection;
pub mod runtime;
#[allow(unsafe_code)]
mod shader;
mod stage;
mod target;

pub use reflection::{ProgramReflection, Reflection};
pub use shader::Shader;
pub use stage::Stage;
pub use target::{GlslVersion, MetalVersion, ShaderModel, Target, VulkanVersion};

/// This package's folder, by which a build's cache knows the code that wrote it.
#[doc(hidden)]
pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
