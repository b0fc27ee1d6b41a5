//! Judges HLSL with Microsoft's own compilers, and runs it.
//!
//! Every stage is compiled by FXC or by DXC with its validator, must draw no warning of our making, and must link with
//! the stage before it. FXC's code for model 5.0 then runs on Direct3D 11. Nothing here runs Direct3D 12, so the
//! other models run on Vulkan, as DXC compiles their text to SPIR-V.

mod agreement;
mod compile;
mod eleven;
mod patch;
mod reflected;
mod spirv;
mod worker;

use std::sync::Arc;

use shadebake_translator::reflection::{RegisterClass, ResourceKind, Scalar};
use shadebake_translator::{Program, Shader, ShaderModel, Stage};

pub use self::agreement::{check_links, check_stage};
pub use self::compile::{Compilation, Compiled};
pub use self::reflected::{Binding, Buffer, Element, Field, Order, Reflected};
use crate::driver::{Driver, Task};
use crate::inputs::{self, Content};
use crate::job::Outcome;
use crate::native::{Shape, Texture};

/// The driver of one shader model.
#[derive(Clone, Copy)]
pub struct Direct3d {
    model: ShaderModel,
    route: Route,
}

/// What runs the HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// FXC's code on Direct3D 11, for the jobs that the worker can set up. The others take the route below.
    Direct3d11,
    /// DXC's SPIR-V on Vulkan.
    Spirv,
}

impl Direct3d {
    /// Model 5.0 runs on Direct3D 11, unless `SHADEBAKE_HLSL_SPIRV` is set.
    pub fn new(model: ShaderModel) -> Self {
        let is_direct = !model.has_spaces() && std::env::var_os("SHADEBAKE_HLSL_SPIRV").is_none();
        Self { model, route: if is_direct { Route::Direct3d11 } else { Route::Spirv } }
    }

    /// The same model, run in another way.
    #[must_use]
    pub fn through(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// Compiles the stages, each in the way of its place in `compilations`, and checks them.
    fn judge(self, program: &Program, compilations: &[Compilation]) -> Result<Vec<Arc<Compiled>>, String> {
        let compiled = compilations.iter().map(Compilation::compile_cleanly).collect::<Result<Vec<_>, _>>()?;
        let mut stages: Vec<(Stage, &Reflected)> = Vec::new();
        for (shader, own) in program.shaders().iter().zip(&compiled) {
            check_stage(shader.reflection(), own.reflected(), self.model)?;
            stages.push((shader.stage(), own.reflected()));
        }
        check_links(&stages)?;
        Ok(compiled)
    }

    fn run(self, task: &Task<'_>) -> Result<Outcome, String> {
        let shaders = task.program.shaders().iter();
        let compilations = Vec::from_iter(shaders.map(|shader| specialized(task, shader, self.model)));
        let compiled = self.judge(task.program, &compilations)?;
        let mut bindings = task.bindings(self.model.target())?;
        overlay_push_constants(&mut bindings);
        if self.route == Route::Direct3d11 && eleven::can_run(task, &bindings, &compiled) {
            eleven::run(task, &bindings, &compiled)
        } else {
            spirv::run(task, &bindings, compilations, self.model)
        }
    }
}

impl Driver for Direct3d {
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>> {
        tasks.iter().map(|task| self.run(task)).collect()
    }

    fn validate_all(&self, programs: &[&Program]) -> Vec<Result<(), String>> {
        let validate = |program: &&Program| {
            let compilations = program.shaders().iter().map(|shader| Compilation::of(shader, self.model));
            self.judge(program, &Vec::from_iter(compilations)).map(drop)
        };
        programs.iter().map(validate).collect()
    }
}

/// A stage, with a macro for each specialization constant that the job sets.
fn specialized<'a>(task: &Task<'a>, shader: &'a Shader, model: ShaderModel) -> Compilation {
    let mut compilation = Compilation::of(shader, model);
    for (constant, value) in task.constants(shader.reflection()) {
        let literal = match constant.scalar() {
            Scalar::Bool => (value != 0.0).to_string(),
            Scalar::F16 | Scalar::F32 => format!("{value:?}"),
            Scalar::F64 => format!("{value:?}L"),
            Scalar::U32 => format!("{value}u"),
            _ => value.to_string(),
        };
        compilation.defines.extend(constant.hlsl_macro().map(|name| (name.to_owned(), literal)));
    }
    compilation
}

/// The push constants of all stages are one range of bytes.
fn overlay_push_constants(bindings: &mut [inputs::Binding<'_>]) {
    let pushed = bindings.iter_mut().filter(|binding| binding.resource.kind() == ResourceKind::PushConstant);
    let blocks = Vec::from_iter(pushed.filter_map(|binding| match &mut binding.content {
        Content::Bytes(bytes) => Some(bytes),
        _ => None,
    }));
    let byte = |at: usize| blocks.iter().filter_map(|block| block.get(at)).fold(0, |all, own| all | own);
    let all = Vec::from_iter((0..blocks.iter().map(|block| block.len()).max().unwrap_or(0)).map(byte));
    blocks.into_iter().for_each(|block| block.clone_from(&all));
}

/// The bytes to bind for a block. A constant buffer has whole registers, and a raw view whole words.
fn padded(bytes: &[u8], class: RegisterClass) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.resize(bytes.len().next_multiple_of(if class == RegisterClass::ConstantBuffer { 16 } else { 4 }), 0);
    bytes
}

/// The texture as its register views it. HLSL writes to a cube as to an array of layers, and so reads a cube image.
fn as_viewed(binding: &inputs::Binding<'_>, texture: &Texture) -> Texture {
    let is_image = binding.resource.kind() == ResourceKind::StorageImage;
    let is_cube = matches!(texture.shape, Shape::Cube | Shape::CubeArray);
    Texture { shape: if is_image && is_cube { Shape::D2Array } else { texture.shape }, ..texture.clone() }
}

/// Puts the blocks and images in `outcome`. `written` has the bytes, by name, of those that the run could change.
fn read_back(task: &Task<'_>, bindings: &[inputs::Binding<'_>], written: &[(String, Vec<u8>)], outcome: &mut Outcome) {
    for binding in bindings {
        let found = written.iter().find(|(name, _)| *name == binding.name).map(|(_, bytes)| bytes);
        match (&binding.content, binding.resource.kind()) {
            (Content::Bytes(given), _) => {
                task.read_back(binding, found.unwrap_or(given).iter().take(given.len()).copied().collect(), outcome)
            }
            (&Content::Texture(given), ResourceKind::StorageImage | ResourceKind::StorageTexelBuffer) => {
                let levels = vec![found.unwrap_or(&given.levels[0]).clone()];
                outcome.images.insert(binding.name.clone(), Texture { levels, ..given.clone() });
            }
            _ => {}
        }
    }
}
