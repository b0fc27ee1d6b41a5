//! The reflection in each runtime's own terms.
//!
//! A module that uses a runtime's types is behind a Cargo feature, and both are named for that runtime's version.

#[cfg(any(feature = "ash-0-38", feature = "wgpu-31"))]
mod attributes;

#[cfg(feature = "ash-0-38")]
pub mod ash_0_38;
#[cfg(feature = "miniquad-0-4")]
pub mod miniquad_0_4;
pub mod sdl3;
#[cfg(feature = "wgpu-31")]
pub mod wgpu_31;
