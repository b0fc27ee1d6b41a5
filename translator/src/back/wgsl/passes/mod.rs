//! The passes that only WGSL needs.

pub mod barriers;
pub mod blocks;
pub mod constants;
pub mod entry;
pub mod flow;
pub mod images;
pub mod inputs;
pub mod names;
pub mod operations;
pub mod resources;
mod spread;
pub mod stores;
pub mod tables;
pub mod uniformity;
