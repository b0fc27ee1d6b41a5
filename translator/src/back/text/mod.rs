//! What the writers of text share: a buffer, names, and the statements that GLSL and C++ spell alike.
//!
//! A writer simplifies the loops, names everything with a [`Namer`], and prints bodies with [`print_block`].

mod buffer;
mod namer;
mod statements;

pub use buffer::Text;
pub use namer::{LONGEST_NAME, Namer, instance_name};
pub use statements::{Assignment, Syntax, print_block};
