//! The passes that only HLSL needs.

pub mod atomics;
pub mod bytes;
pub mod constant_buffers;
pub mod divergence;
pub mod flow;
pub mod fxc;
pub mod images;
pub mod names;
pub mod operators;
pub mod ranges;
mod reserved;
pub mod resources;
pub mod small;
pub mod textures;
pub mod values;
pub mod waves;
