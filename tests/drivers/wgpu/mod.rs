//! Runs WGSL, and SPIR-V under `preset = wgpu`, on wgpu over lavapipe.

mod bind;
mod gpu;
mod run;

use crate::{Driver, Outcome, Task};
use shadebake_translator::Program;

pub(crate) use self::bind::{entries_of, layout_entries, overlay, viewed_as};
pub use self::gpu::texture_format;
use self::gpu::with_gpu;
pub use self::run::vertices;

/// wgpu. It is given a shader's WGSL, or else its SPIR-V.
pub struct Wgpu;

impl Driver for Wgpu {
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>> {
        let is_alike = |left: &Task<'_>, right: &Task<'_>| {
            std::ptr::eq(left.program, right.program)
                && (&left.job.work, &left.job.constants) == (&right.job.work, &right.job.constants)
                && left.job.attributes.keys().eq(right.job.attributes.keys())
        };
        let mut outcomes = Vec::new();
        for group in tasks.chunk_by(is_alike) {
            let pipeline = with_gpu(|gpu| run::Pipeline::new(gpu, &group[0]));
            let run = |task| with_gpu(|gpu| pipeline.as_ref().map_err(String::clone)?.run(gpu, task));
            outcomes.extend(group.iter().map(run));
        }
        outcomes
    }

    /// Asks naga, with all capabilities, since wgpu on lavapipe lacks some.
    fn validate_all(&self, programs: &[&Program]) -> Vec<Result<(), String>> {
        use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
        let validate = |text: &str| {
            let module = wgpu::naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
            validator.validate(&module).map(drop).map_err(|error| error.emit_to_string(text))
        };
        let check =
            |program: &&Program| program.shaders().iter().try_for_each(|own| validate(own.wgsl().ok_or("no WGSL")?));
        programs.iter().map(check).collect()
    }
}
