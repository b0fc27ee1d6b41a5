//! Drops what is not needed.

pub mod prune;
pub mod unreached;
pub mod unused;
