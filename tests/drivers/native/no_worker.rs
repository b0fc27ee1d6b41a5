//! Stands in for the workers, which need Unix sockets, so that the tests that need no driver build on any system.

use std::io;

use crate::native::{Readback, opengl, vulkan};

const REASON: &str = "the drivers run only on Unix";

/// Fails.
pub fn run_vulkan(_: vulkan::Plan) -> Result<Readback, String> {
    Err(REASON.into())
}

/// Fails.
pub fn run_opengl(_: opengl::Plan) -> Result<Readback, String> {
    Err(REASON.into())
}

/// Fails.
pub fn serve() -> io::Result<()> {
    Err(io::Error::other(REASON))
}
