//! What is said of valid shaders: warnings, and the limits of a device or a browser.

pub mod limits;
pub mod lint;
pub mod webgl;
