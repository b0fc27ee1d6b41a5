//! Says the same in the forms that a target has.

#[cfg(feature = "glsl-out")]
pub mod arrays;
pub mod clip_space;
#[cfg(feature = "glsl-out")]
pub mod combine;
#[cfg(any(feature = "hlsl", feature = "msl"))]
pub mod constant_parts;
pub mod constants;
pub mod coordinates;
pub mod counters;
pub mod default_block;
#[cfg(any(feature = "msl", feature = "wgsl"))]
pub mod demote;
#[cfg(any(feature = "hlsl", feature = "msl"))]
pub mod discard;
#[cfg(feature = "hlsl")]
pub mod dynamic_stores;
pub mod flatten;
pub mod frag_color;
pub mod frag_data;
#[cfg(any(feature = "glsl-out", feature = "hlsl", feature = "wgsl-out"))]
pub mod indices;
pub mod interpolation;
#[cfg(any(feature = "hlsl", feature = "wgsl-out"))]
pub mod lookups;
#[cfg(any(feature = "glsl-out", feature = "hlsl", feature = "msl"))]
pub mod loops;
pub mod match_inputs;
pub mod operands;
pub mod point_size;
#[cfg(any(feature = "hlsl", feature = "wgsl-out"))]
pub mod resource_arrays;
pub mod resources;
pub mod returns;
pub mod specialize;
#[cfg(feature = "_text-out")]
pub mod specialized_indices;
pub mod split_samplers;
pub mod stored;
pub mod struct_samplers;
pub mod switches;
#[cfg(feature = "glsl-out")]
pub mod unsigned;
#[cfg(feature = "hlsl")]
pub mod wrapping;
