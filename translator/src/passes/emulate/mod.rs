//! Builds what a target lacks out of what it has.

pub mod builtins;
pub mod columns;
pub mod cull_distance;
pub mod draw_parameters;
pub mod framebuffer;
pub mod instanced_views;
pub mod operators;
#[cfg(any(feature = "hlsl", feature = "wgsl-out"))]
pub mod subgroups;
pub mod texture_sizes;
