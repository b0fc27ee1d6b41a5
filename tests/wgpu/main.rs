//! Shaders mean on wgpu what they mean elsewhere: as WGSL, and as SPIR-V under `preset = wgpu`.

mod blocks;
mod interface;
mod language;
mod refusals;
mod resources;
mod spirv_input;
mod wgsl_input;

use std::fmt::Debug;

use shadebake_tests::{Job, Outcome, Preset, Target, Task, driver};

/// What wgpu gives for the job's WGSL, and for its SPIR-V under the preset.
#[track_caller]
fn outcomes(job: &Job) -> [Outcome; 2] {
    let fitted = job.clone().options(job.options.clone().preset(Preset::Wgpu));
    let program = fitted.validate(Target::Spirv).unwrap_or_else(|failure| panic!("{failure}"));
    let from_spirv = driver(Target::Wgsl).run_all(&[Task { job, program: &program }]).remove(0);
    [job.run(Target::Wgsl), from_spirv.unwrap_or_else(|message| panic!("{message}"))]
}

#[track_caller]
fn expect<T: PartialEq + Debug>(job: &Job, read: impl Fn(&Outcome) -> T, expected: T) {
    for outcome in outcomes(job) {
        assert_eq!(read(&outcome), expected, "{}", job.listing(Target::Wgsl));
    }
}

/// One invocation that may write the `float`s of `v`.
fn kernel(declarations: &str, body: &str) -> Job {
    let head = "#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 9) buffer Out { float v[]; };";
    Job::compute(&format!("{head}\n{declarations}\nvoid main() {{\n{body}\n}}"))
}

#[track_caller]
fn expect_floats(job: &Job, expected: &[f32]) {
    expect(job, |outcome| outcome.buffer::<f32>("Out")[..expected.len()].to_vec(), expected.to_vec());
}
