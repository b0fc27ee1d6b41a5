//! Shaders mean on wgpu what they mean elsewhere: as WGSL, and as SPIR-V under `preset = wgpu`. So they do
//! in a browser.

mod barriers;
mod blocks;
mod constants;
mod images;
mod interface;
mod language;
mod needs;
mod refusals;
mod resources;
mod subgroups;
mod text;
mod wgsl_input;

use std::fmt::Debug;

use shadebake_tests::{Job, Outcome, Preset, Runner, Target, Task, driver};

/// Both targets of the writer, each where it is meant to run.
const WRITTEN: &[Runner] = &[Runner::Translated(Target::Wgsl), Runner::Browser(Target::Webgpu)];

/// What `runners` give, and the job's SPIR-V under the preset.
#[track_caller]
fn outcomes(job: &Job, runners: &[Runner]) -> Vec<Outcome> {
    let fitted = job.clone().options(job.options.clone().preset(Preset::Wgpu));
    let program = fitted.validate(Target::Spirv).unwrap_or_else(|failure| panic!("{failure}"));
    let from_spirv = driver(Target::Wgsl).run_all(&[Task { job, program: &program }]).remove(0);
    runners
        .iter()
        .map(|&runner| job.run(runner))
        .chain([from_spirv.unwrap_or_else(|message| panic!("{message}"))])
        .collect()
}

#[track_caller]
fn expect<T: PartialEq + Debug>(job: &Job, read: impl Fn(&Outcome) -> T, expected: T) {
    for outcome in outcomes(job, WRITTEN) {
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

/// For what the preset refuses.
#[track_caller]
fn expect_written(job: &Job, expected: &[f32]) {
    job.expect(WRITTEN, |outcome| outcome.buffer::<f32>("Out")[..expected.len()].to_vec(), expected.to_vec());
}

/// The line and the message of the first refusal.
#[track_caller]
fn refusal(job: &Job, target: Target) -> (usize, String) {
    let errors = job.translate(target).unwrap_err();
    let first = errors.iter().find(|own| own.code() == "unsupported").unwrap_or_else(|| panic!("{errors}"));
    (first.place().expect("a place").line(), first.message().to_owned())
}

fn text(job: &Job, target: Target) -> String {
    let program = job.translate(target).unwrap_or_else(|errors| panic!("{errors}"));
    program.shaders().iter().filter_map(|shader| shader.wgsl().or(shader.webgpu())).collect()
}
