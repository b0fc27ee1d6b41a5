//! Walks the code that runs. It finds what must be declared and which extensions are needed, and refuses what the
//! version cannot express.

mod builtins;
mod functions;
mod globals;
mod order;
mod types;

use shadebake_types::GlslVersion;

use super::Unit;
use super::edition::{Edition, Gate, MODERN};
use super::spelling::Call;
use super::stage::emulate::is_emulation;
use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::base::names::Name;
use crate::base::source::Span;
use crate::ir::*;

#[derive(Default)]
pub struct Survey {
    pub extensions: Vec<&'static str>,
    /// Each comes after those that it names. Built-in variables are among them.
    pub declarations: Vec<Declaration>,
    /// The functions that stand for built-ins, each after those that it calls.
    pub helpers: Vec<FuncId>,
    /// Each comes after those that it calls. The helpers are not among them.
    pub functions: Vec<FuncId>,
    /// The built-in functions that are called, each once for its types.
    pub called: Vec<Call>,
    /// The blocks `gl_in` and `gl_out`, where the code needs the length of an array in them.
    pub sized_blocks: Vec<StructId>,
    /// The members of those blocks that the code names.
    pub vertex_members: Vec<(StructId, Name)>,
    /// The members of the input and of the output block `gl_PerVertex`, where it is redeclared.
    pub redeclared: [Vec<Member>; 2],
}

impl Survey {
    /// The globals among the declarations.
    pub fn globals(&self) -> impl Iterator<Item = VarId> {
        self.declarations.iter().filter_map(|&own| if let Declaration::Global(var) = own { Some(var) } else { None })
    }
}

#[derive(Clone, Copy)]
pub enum Declaration {
    Struct(StructId),
    Global(VarId),
}

struct Surveyor<'a> {
    module: &'a Module,
    edition: Edition,
    report: &'a mut Report,
    found: Survey,
    /// By variable: whether it is a global that must be declared.
    needed_globals: Box<[bool]>,
    needed_structs: Box<[bool]>,
    /// The needed globals whose declarations are still to be looked at.
    waiting: Vec<VarId>,
    /// The features that were refused. Each is reported once.
    refused: Vec<String>,
    /// While a declaration that could be left out is tried: what it has been found to cost.
    trial: Option<Cost>,
}

#[derive(Default)]
struct Cost {
    extension: bool,
    refusal: bool,
}

pub fn survey(unit: &Unit, edition: Edition, report: &mut Report) -> Survey {
    let module = &unit.module;
    let mut surveyor = Surveyor {
        module,
        edition,
        report,
        found: Survey::default(),
        needed_globals: vec![false; module.variables.len() as usize].into(),
        needed_structs: vec![false; module.structs.len()].into(),
        waiting: Vec::new(),
        refused: Vec::new(),
        trial: None,
    };
    if !surveyor.stage(unit) {
        return surveyor.found;
    }
    if let Some(span) = unit.needs_unsigned {
        surveyor.need(MODERN, span, types::UNSIGNED);
    }
    let usage = Usage::of(module);
    for &function in &usage.functions {
        match is_emulation(module, function) {
            true => surveyor.found.helpers.push(function),
            false => surveyor.function(function),
        }
    }
    surveyor.interlock(&usage);
    surveyor.globals();
    let Surveyor { mut found, needed_globals, needed_structs, .. } = surveyor;
    // The order of the source is kept where it needs no prototypes.
    let follows_callees = |caller: &FuncId| {
        usage.calls(*caller).iter().all(|callee| callee.0 < caller.0 || is_emulation(module, *callee))
    };
    if found.functions.iter().all(follows_callees) {
        found.functions.sort_unstable_by_key(|function| function.0);
    }
    found.declarations = order::declarations(module, needed_globals, needed_structs);
    found
}

impl Surveyor<'_> {
    /// Notes a use of the feature behind `gate`.
    #[inline(always)]
    fn need(&mut self, gate: Gate, span: Span, feature: &str) {
        if !self.edition.has(gate) {
            self.extend_or_refuse(gate, span, feature);
        }
    }

    #[inline(always)]
    fn need_if(&mut self, is_used: bool, gate: Gate, span: Span, feature: &str) {
        if is_used {
            self.need(gate, span, feature);
        }
    }

    /// [`Surveyor::need`] for a feature that is known by its name in GLSL.
    fn need_named(&mut self, gate: Gate, span: Span, name: &dyn Fn() -> String) {
        if !self.edition.has(gate) {
            self.extend_or_refuse(gate, span, &format!("`{}`", name()));
        }
    }

    fn extend_or_refuse(&mut self, gate: Gate, span: Span, feature: &str) {
        let own = self.edition.family(gate);
        if !self.edition.can_have(gate) {
            let reaches = |version: &GlslVersion| {
                let family = Edition::new(*version).family(gate);
                version.number() >= family.core.min(family.extended)
            };
            let lowest = |es: bool| GlslVersion::ALL.iter().copied().filter(|own| own.is_es() == es).find(reaches);
            self.refuse(span, feature, lowest(self.edition.es).or_else(|| lowest(!self.edition.es)));
        } else if !self.found.extensions.contains(&own.extension) {
            match &mut self.trial {
                Some(cost) => cost.extension = true,
                None => self.found.extensions.push(own.extension),
            }
        }
    }

    fn refuse(&mut self, span: Span, feature: &str, lowest: Option<GlslVersion>) {
        if let Some(cost) = &mut self.trial {
            cost.refusal = true;
        } else if !self.refused.iter().any(|known| known == feature) {
            self.refused.push(feature.to_owned());
            let here = self.edition.version.name();
            let message = match lowest {
                Some(lowest) => {
                    format!("`{here}` lacks {feature}; the lowest version that will do is `{}`", lowest.name())
                }
                None => format!("`{here}` lacks {feature}, as does every version of GLSL for OpenGL"),
            };
            self.report.error(Code::Unsupported, span, message);
        }
    }
}
