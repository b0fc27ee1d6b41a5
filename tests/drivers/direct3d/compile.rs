//! Gives HLSL to FXC or DXC. A text that was compiled lately is not compiled again.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use nanoserde::DeBin;
use shadebake_translator::{Shader, ShaderModel};

use super::reflected::Reflected;
use super::worker::{Service, ask};

/// The results that are remembered, at most.
const REMEMBERED: usize = 2048;

/// The warnings that judge the author's own code, which would draw them however it was translated.
const AUTHORS_WARNINGS: &[&str] = &[
    // Invocations that all write one place of shared memory.
    "warning X3584",
    // `pow` of what may be negative.
    "warning X3571",
    // A division by a value that folds to zero.
    "warning X4008",
    "no case matching constant switch condition",
    // A derivative under control flow that depends on a subgroup function.
    "Gradient operations are not affected by wave-sensitive data",
];

type Known = HashMap<Compilation, Result<Arc<Compiled>, String>>;

static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

/// A text, and what the compiler is told about it. The entry point is `main`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Compilation {
    /// The HLSL.
    pub text: String,
    /// Such as `ps_5_0`. FXC gets the models 5.x, and DXC the others.
    pub profile: String,
    /// Further arguments, as the compiler's command takes them.
    pub arguments: Vec<String>,
    /// The names and values of macros.
    pub defines: Vec<(String, String)>,
}

/// What a compiler made.
#[derive(Debug, DeBin)]
pub struct Compiled {
    /// Its warnings.
    pub messages: String,
    /// DXBC, validated DXIL, or SPIR-V.
    pub code: Vec<u8>,
    /// Empty for SPIR-V.
    reflected: Vec<Reflected>,
}

impl Compiled {
    /// What the compiler says of its DXBC or DXIL.
    pub fn reflected(&self) -> &Reflected {
        &self.reflected[0]
    }
}

/// The flag of `D3DCompile` for an argument of `fxc`.
fn flag(argument: &str) -> Result<u32, String> {
    match argument {
        "/Od" => Ok(1 << 2),
        "/Ges" => Ok(1 << 11),
        "/Gis" => Ok(1 << 13),
        "/enable_unbounded_descriptor_tables" => Ok(1 << 20),
        _ => Err(format!("the driver knows no flag for `{argument}`")),
    }
}

impl Compilation {
    /// A text with nothing but its profile.
    pub fn new(text: &str, profile: &str) -> Self {
        Self { text: text.into(), profile: profile.into(), arguments: Vec::new(), defines: Vec::new() }
    }

    /// A translated stage, as its reflection says to compile it.
    pub fn of(shader: &Shader, model: ShaderModel) -> Self {
        let reflection = shader.reflection();
        let text = shader.hlsl(model).expect("the program was translated to this model");
        let profile = reflection.hlsl_profile(model).expect("each output has a profile");
        Self::new(text, profile).with(reflection.hlsl_arguments(model))
    }

    /// Adds arguments.
    #[must_use]
    pub fn with<'a>(mut self, arguments: impl IntoIterator<Item = &'a str>) -> Self {
        self.arguments.extend(arguments.into_iter().map(String::from));
        self
    }

    /// Gives the code, or the compiler's errors.
    pub fn compile(&self) -> Result<Arc<Compiled>, String> {
        let known = || KNOWN.lock().expect("no panic while it is held");
        if let Some(result) = known().get(self) {
            return result.clone();
        }
        let result = if self.profile.contains("_5_") { self.with_fxc() } else { self.with_dxc() };
        let result = result.map(Arc::new).map_err(|message| format!("as {}: {message}", self.profile));
        let mut known = known();
        if known.len() == REMEMBERED {
            known.clear();
        }
        known.insert(self.clone(), result.clone());
        result
    }

    /// [`compile`](Self::compile), where a warning of the translation's making fails too.
    pub fn compile_cleanly(&self) -> Result<Arc<Compiled>, String> {
        let compiled = self.compile()?;
        let is_ours =
            |line: &&str| line.contains("warning") && AUTHORS_WARNINGS.iter().all(|code| !line.contains(code));
        match compiled.messages.lines().find(is_ours) {
            Some(warning) => Err(format!("as {}: {warning}", self.profile)),
            None => Ok(compiled),
        }
    }

    fn with_fxc(&self) -> Result<Compiled, String> {
        let flags = self.arguments.iter().try_fold(0, |flags, argument| flag(argument).map(|own| flags | own))?;
        ask(Service::Fxc, &(self.text.clone(), self.profile.clone(), flags, self.defines.clone()))
    }

    fn with_dxc(&self) -> Result<Compiled, String> {
        let mut arguments = Vec::from(["-E", "main", "-T", &self.profile].map(String::from));
        arguments.extend(self.arguments.iter().cloned());
        arguments.extend(self.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
        ask(Service::Dxc, &(self.text.clone(), arguments))
    }
}
