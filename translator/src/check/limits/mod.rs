//! Checks that a shader fits a device, if an option describes one.

mod functions;
mod packing;
mod resources;

use shadebake_types::Target;

use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::Module;
use crate::options::device::{Device, Limit};

pub fn check(module: &Module, device: &Device, targets: &[Target], report: &mut Report) {
    if !device.is_unbounded() {
        let mut bounds = Bounds { module, usage: Usage::of(module), device, targets, report, exceeded: Vec::new() };
        bounds.resources();
        bounds.functions();
    }
}

struct Bounds<'a> {
    module: &'a Module,
    usage: Usage,
    device: &'a Device,
    targets: &'a [Target],
    report: &'a mut Report,
    /// Each limit is reported once, where the shader first passes it.
    exceeded: Vec<Limit>,
}

impl Bounds<'_> {
    /// Reports `amount` if it is above the limit. `what` says, around a `#`, what has that amount.
    fn hold(&mut self, limit: Limit, amount: u64, span: Span, what: &str) {
        let Some(most) = self.device.get(limit).filter(|&most| amount > most.into()) else { return };
        if !self.exceeded.contains(&limit) {
            self.exceeded.push(limit);
            let message = format!("{}, but the limit is {most}", what.replace('#', &amount.to_string()));
            let help = format!("if the device has more, raise `{limit}` in the option `max`");
            self.report.error(Code::Limit, span, message).help(help);
        }
    }
}
