//! The interface of a driver.

use shadebake_translator::{Program, Stage};

use crate::job::{Job, Outcome};
use crate::native::ShaderStage;

/// A job and the translation of its shaders. A driver binds the inputs through the program's reflection alone.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The work and its inputs.
    pub job: &'a Job,
    /// The translation, for the driver's target.
    pub program: &'a Program,
}

/// Runs the output of one target. Tests call it from many threads at once.
pub trait Driver: Sync {
    /// Runs the tasks, and gives a result for each. Neighbours often have the very same `program`, which should then be
    /// compiled once. A task that fails or crashes must not fail the others.
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>>;

    /// Gives the programs to the target's validator without running them, and gives a result for each.
    fn validate_all(&self, programs: &[&Program]) -> Vec<Result<(), String>>;
}

/// A stage, as the Vulkan and OpenGL drivers name it.
pub fn shader_stage(stage: Stage) -> ShaderStage {
    match stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::TessControl => ShaderStage::TessControl,
        Stage::TessEval => ShaderStage::TessEval,
        Stage::Geometry => ShaderStage::Geometry,
        Stage::Task => ShaderStage::Task,
        Stage::Mesh => ShaderStage::Mesh,
        Stage::Fragment => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
        Stage::RayGeneration => ShaderStage::RayGeneration,
        Stage::Intersection => ShaderStage::Intersection,
        Stage::AnyHit => ShaderStage::AnyHit,
        Stage::ClosestHit => ShaderStage::ClosestHit,
        Stage::Miss => ShaderStage::Miss,
        Stage::Callable => ShaderStage::Callable,
        _ => unreachable!("{stage} is a new stage"),
    }
}
