//! Writes WGSL through naga, which is behind a Cargo feature, since users pay for it in their first build.

#[cfg(feature = "wgsl")]
mod lines;
#[cfg(feature = "wgsl")]
mod naga;

#[cfg(feature = "wgsl")]
pub use self::naga::{cause, wgsl};

/// Reports that the feature is off.
#[cfg(not(feature = "wgsl"))]
pub fn wgsl(
    _words: &[u32],
    _span: crate::base::source::Span,
    _files: &crate::base::source::Files,
    report: &mut crate::base::diagnostic::Report,
) -> Option<String> {
    report.missing_feature("the target `wgsl`", "wgsl");
    None
}
