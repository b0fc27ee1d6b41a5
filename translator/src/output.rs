//! What a translation gives.

use shadebake_types::{GlslVersion, ProgramReflection, Reflection, Stage};

use crate::base::diagnostic::Diagnostics;
use crate::reflect::Constant;

/// The translated stages of one program.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) shaders: Vec<Shader>,
    pub(crate) msl: Option<String>,
    pub(crate) reflection: ProgramReflection,
    pub(crate) warnings: Diagnostics,
}

impl Program {
    /// One shader for each source, in the order of the sources.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    /// The first shader of a stage.
    pub fn shader(&self, stage: Stage) -> Option<&Shader> {
        self.shaders.iter().find(|shader| shader.stage() == stage)
    }

    /// All stages in one Metal library, with distinct entry names, if MSL was asked for.
    pub fn msl(&self) -> Option<&str> {
        self.msl.as_deref()
    }

    /// The resources and uniforms of all stages together.
    pub fn reflection(&self) -> &ProgramReflection {
        &self.reflection
    }

    /// The warnings.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }
}

/// One translated stage. It has the outputs that were asked for.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) reflection: Reflection,
    pub(crate) constants: Vec<Constant>,
    pub(crate) spirv: Option<Vec<u32>>,
    pub(crate) msl: Option<String>,
    pub(crate) glsl: Vec<(GlslVersion, String)>,
    pub(crate) wgsl: Option<String>,
}

impl Shader {
    /// The stage.
    pub fn stage(&self) -> Stage {
        self.reflection.stage()
    }

    /// The stage's interface.
    pub fn reflection(&self) -> &Reflection {
        &self.reflection
    }

    #[doc(hidden)]
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    /// The SPIR-V module. The reflection has the name of the entry point, which for GLSL is `main`.
    pub fn spirv(&self) -> Option<&[u32]> {
        self.spirv.as_deref()
    }

    /// The MSL text.
    pub fn msl(&self) -> Option<&str> {
        self.msl.as_deref()
    }

    /// The WGSL text, with that same entry point.
    pub fn wgsl(&self) -> Option<&str> {
        self.wgsl.as_deref()
    }

    /// The GLSL text in `version`.
    pub fn glsl(&self, version: GlslVersion) -> Option<&str> {
        self.glsl.iter().find(|(written, _)| *written == version).map(|(_, text)| text.as_str())
    }
}
