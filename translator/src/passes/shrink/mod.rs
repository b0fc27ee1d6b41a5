//! Drops what is not needed.

pub mod prune;
