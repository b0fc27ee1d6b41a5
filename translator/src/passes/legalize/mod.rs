//! Says the same in the forms that a target has.

pub mod arrays;
pub mod clip_space;
pub mod combine;
pub mod constant_parts;
pub mod constants;
pub mod coordinates;
pub mod counters;
pub mod default_block;
pub mod demote;
pub mod discard;
#[cfg(feature = "hlsl")]
pub mod dynamic_stores;
pub mod flatten;
pub mod frag_color;
pub mod frag_data;
pub mod indices;
pub mod interpolation;
#[cfg(any(feature = "hlsl", feature = "wgsl-out"))]
pub mod lookups;
pub mod loops;
pub mod match_inputs;
pub mod operands;
pub mod point_size;
#[cfg(any(feature = "hlsl", feature = "wgsl-out"))]
pub mod resource_arrays;
pub mod resources;
pub mod returns;
pub mod specialize;
pub mod split_samplers;
pub mod stored;
pub mod struct_samplers;
pub mod switches;
pub mod unsigned;
#[cfg(feature = "hlsl")]
pub mod wrapping;
