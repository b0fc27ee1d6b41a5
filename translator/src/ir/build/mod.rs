//! Builds IR, and walks and rewrites it.
//!
//! A formula in Rust adds its own nodes, with their types, precisions and spans:
//!
//! ```text
//! let statements = build::block(module, span, |b| {
//!     let position = b.var(position);
//!     position.at(2).store((position.at(2) + position.at(3)) * 0.5);
//! });
//! ```

mod builder;
mod globals;
mod nodes;
mod term;
mod walk;

pub use builder::*;
pub use globals::*;
pub use nodes::*;
pub use term::*;
pub use walk::*;
