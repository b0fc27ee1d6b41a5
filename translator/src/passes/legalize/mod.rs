//! Says the same in the forms that a target has.

pub mod arrays;
pub mod clip_space;
pub mod combine;
pub mod constants;
pub mod coordinates;
pub mod counters;
pub mod default_block;
pub mod demote;
pub mod discard;
pub mod flatten;
pub mod frag_color;
pub mod frag_data;
pub mod indices;
pub mod interpolation;
pub mod loops;
pub mod match_inputs;
pub mod operands;
pub mod point_size;
pub mod resources;
pub mod returns;
pub mod specialize;
pub mod split_samplers;
pub mod stored;
pub mod struct_samplers;
pub mod switches;
