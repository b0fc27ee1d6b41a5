//! Drops what is not needed.

pub mod prune;
pub mod unused;
pub mod unreached;
