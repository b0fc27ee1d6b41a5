//! Errors and warnings: how they are collected, and how callers see them.

mod code;
mod label;
mod miette;
mod render;
mod report;
mod resolve;
mod resolved;

pub use code::{Code, Warning};
pub use label::Label;
pub(crate) use report::{Finding, Report};
pub use resolved::{Diagnostic, Diagnostics, Severity};
