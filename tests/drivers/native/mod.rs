//! Runs SPIR-V on Vulkan and GLSL on OpenGL without a window. It knows nothing of the translator.
//!
//! Each API runs in a worker process, which keeps its context from one plan to the next. So a driver that crashes or
//! hangs costs one plan, and each context can have an environment of its own.

#![cfg_attr(not(unix), allow(dead_code, unused_imports, reason = "only the workers run plans"))]

mod texture;
mod vertices;
mod work;

pub mod opengl;
pub mod vulkan;

#[cfg(not(unix))]
mod no_worker;
#[cfg(unix)]
mod worker;

#[cfg(not(unix))]
pub use no_worker::{run_opengl, run_vulkan, serve};
pub use texture::{Address, Compare, Filter, Format, Sampler, Shape, Texture};
pub use vertices::Locations;
pub use work::{Blend, Draw, Readback, ShaderStage, Topology, Work};
#[cfg(unix)]
pub use worker::{run_opengl, run_vulkan, serve};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Whether `SHADEBAKE_GPU` asks for a real GPU in place of Mesa's software drivers.
fn wants_gpu() -> bool {
    std::env::var_os("SHADEBAKE_GPU").is_some()
}
