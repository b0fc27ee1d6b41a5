//! The readers. Each gives IR, and nothing after them knows which ran.

pub mod glsl;
