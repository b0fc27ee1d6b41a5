//! Writes WGSL through naga, which is behind a Cargo feature, since users pay for it in their first build.

#[cfg(feature = "wgsl")]
mod lines;
#[cfg(feature = "wgsl")]
mod naga;

#[cfg(feature = "wgsl")]
pub use self::naga::{cause, write};
#[cfg(not(feature = "wgsl"))]
use crate::base::{diagnostic::Report, source::Files, source::Span};

/// Reports that the feature is off.
#[cfg(not(feature = "wgsl"))]
pub fn write(_: &[u32], _: Span, _: &Files, report: &mut Report) -> Option<crate::written::Written> {
    report.missing_feature("the target `wgsl`", "wgsl");
    None
}
