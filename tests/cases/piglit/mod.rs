//! piglit's tests.

pub mod parser_test;
pub mod shader_test;
