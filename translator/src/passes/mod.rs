//! Transforms that several targets share, one a file.

pub mod clip_space;
pub mod counters;
pub mod cull_distance;
pub mod default_block;
pub mod draw_parameters;
pub mod frag_color;
pub mod frag_data;
pub mod framebuffer;
pub mod instanced_views;
pub mod match_inputs;
pub mod prune;
pub mod robust;
pub mod specialize;
pub mod spirv_only;
pub mod struct_samplers;
