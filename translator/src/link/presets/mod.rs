//! The sets, bindings and slots of the runtimes that fix them. Resources keep the order of the source's bindings.

mod miniquad;
mod sdl3;

pub use self::miniquad::miniquad;
pub use self::sdl3::sdl3;
use super::{Origin, Resource, Settings};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::Module;

/// The default block comes last.
fn source_order(resource: &Resource) -> (bool, u32, Option<u32>) {
    (resource.origin == Origin::DefaultBlock, resource.set, resource.binding)
}

fn refuse(report: &mut Report, span: Span, message: String) {
    report.error(Code::Unsupported, span, message);
}

fn refuse_resource(report: &mut Report, modules: &[Module], resource: &Resource, runtime: &str, reason: &str) {
    let span = resource.span(modules);
    report.error(Code::Unsupported, span, format!("{runtime} cannot bind `{}`", resource.name)).help(reason);
}

fn refuse_slots(settings: &Settings<'_>, report: &mut Report) {
    if let (Some(preset), [_, ..]) = (settings.preset, settings.slots) {
        report.error(Code::InvalidOption, Span::NONE, format!("`preset = {preset}` sets the slots, so `slots` cannot"));
    }
}
