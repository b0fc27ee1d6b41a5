//! The writers. Each is an ordered list of passes, then a printer that decides nothing.
//!
//! A writer takes modules that are linked and already converted to its clip space. Those for SPIR-V and MSL also
//! have no loose uniforms, no atomic counters and no opaque types inside structs. A writer reports what its target
//! cannot express, and its output is then not used.

pub mod glsl;

pub mod msl;

pub mod spirv;

pub mod wgpu;
pub mod wgsl;

mod text;
