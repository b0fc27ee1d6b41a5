//! One stage on its way through the passes, and who will read it.

use std::collections::HashMap;

use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::source::Span;
use crate::ir::{ExprId, ExprKind, ImageType, Module, Type, VarId};
use crate::passes::legalize::stored::Forms;

/// Who compiles the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// naga, in native wgpu: the target `wgsl`.
    Wgpu,
    /// Any implementation of the standard: the target `webgpu`.
    Browser,
}

impl Reader {
    /// What messages call the API.
    pub fn api(self) -> &'static str {
        match self {
            Self::Wgpu => "wgpu",
            Self::Browser => "WebGPU",
        }
    }

    pub fn refuse<'r>(self, report: &'r mut Report, span: Span, feature: &str) -> &'r mut Finding {
        report.error(Code::Unsupported, span, format!("{} and WGSL have no {feature}", self.api()))
    }
}

pub struct Unit {
    pub module: Module,
    pub reader: Reader,
    /// Whether a separate texture holds depths, or a separate sampler compares them, where only its uses tell.
    pub compared: HashMap<VarId, bool>,
    /// The 1D textures that become 2D ones.
    pub widened: Vec<VarId>,
    /// It knows the structs that stand for `atomic<T>`.
    pub forms: Forms,
    /// Whether the code has a barrier.
    pub waits: bool,
    /// The `shared` variable that is read with `workgroupUniformLoad`.
    pub uniform_slot: Option<VarId>,
}

impl Unit {
    pub fn new(module: Module, reader: Reader) -> Self {
        let forms = Forms::default();
        Self { module, reader, compared: HashMap::new(), widened: Vec::new(), forms, waits: false, uniform_slot: None }
    }

    /// Whether a texture holds depths, or a sampler compares them.
    pub fn compares(&self, var: VarId) -> bool {
        let ty = self.module.innermost(self.module[var].ty);
        let is_declared = matches!(ty, Type::Image(ImageType { shadow: true, .. }) | Type::Sampler { shadow: true });
        self.compared.get(&var).copied().unwrap_or(is_declared)
    }

    /// The texture that an image function's first argument names, and the sampler that it is combined with.
    pub fn halves(&self, first: ExprId) -> (ExprId, Option<ExprId>) {
        match self.module[first].kind {
            ExprKind::Construct(parts) => (self.module[parts][0], Some(self.module[parts][1])),
            _ => (first, None),
        }
    }

    /// The `atomic<T>` whose value `place` is.
    #[inline]
    pub fn atomic(&self, place: ExprId) -> Option<ExprId> {
        match self.module[place].kind {
            ExprKind::Field(base, 0) if self.forms.is_atomic(self.module[base].ty) => Some(base),
            _ => None,
        }
    }
}

impl AsRef<Module> for Unit {
    fn as_ref(&self) -> &Module {
        &self.module
    }
}
