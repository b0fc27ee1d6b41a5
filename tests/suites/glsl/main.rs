//! The GLSL output, run on OpenGL and OpenGL ES.

mod arrays;
mod declarations;
mod emulation;
mod extensions;
mod lowering;
mod modern;
mod names;
mod overloads;
mod refusals;
mod stages;
mod text;
mod vulkan;

use shadebake_tests::Target::{Essl100, Essl300, Essl310, Glsl120, Glsl140, Glsl330, Glsl450};
use shadebake_tests::{Dialect, Job, Options, Target, tools};
use shadebake_translator::{Source, check};

/// The versions with `attribute` and `varying`.
const OLD: &[Target] = &[Essl100, Glsl120];
/// A version from each generation.
const SPREAD: &[Target] = &[Essl100, Glsl120, Glsl140, Essl300, Glsl330, Essl310, Glsl450];

/// The text of each stage. Our front end must take it under OpenGL's rules.
#[track_caller]
fn texts(job: &Job, target: Target) -> Vec<String> {
    let program = job.translate(target).unwrap_or_else(|errors| panic!("{target}: {errors}"));
    let version = target.glsl_version().expect("a GLSL target");
    let source = |shader: &shadebake_translator::Shader| {
        Source::new(format!("output.{}", tools::extension(shader.stage())), shader.glsl(version).expect("the text"))
    };
    let sources: Vec<Source> = program.shaders().iter().map(source).collect();
    if let Err(errors) = check(&sources, &Options::new().dialect(Dialect::Opengl), &mut |_| Err(String::new())) {
        panic!("{target}: {errors}\n{}", job.listing(target));
    }
    sources.iter().map(|source| source.text().to_owned()).collect()
}

/// Asserts that our front end and the validators take the output, and gives the last stage's `#extension` names.
#[track_caller]
fn validates(job: &Job, target: Target) -> Vec<String> {
    let text = texts(job, target).pop().expect("a stage");
    if let Err(failure) = job.validate(target) {
        panic!("{target}: {failure}\n{text}");
    }
    text.lines().filter_map(|line| line.strip_prefix("#extension ")?.split(' ').next()).map(String::from).collect()
}

/// Asserts that the job fills the picture with `color` in each target.
#[track_caller]
fn draws(job: &Job, targets: &[Target], color: [u8; 4]) {
    targets.iter().for_each(|&target| drop(texts(job, target)));
    job.expect_color(targets, color);
}

/// A fragment shader that runs `statements` and then tries each condition. Red is the number of the last that failed,
/// from 1. It has the uniforms `one` and `unit`, which hold 1, and `near`, which compares floats or vectors.
fn conditions(version: &str, declarations: &str, statements: &str, conditions: &[&str]) -> Job {
    let tries =
        conditions.iter().zip(1..).map(|(condition, number)| format!("if (!({condition})) failed = {number}.0;\n"));
    let text = format!(
        "#version {version}
        precision highp float;
        precision highp int;
        #define near(a, b) (distance(a, b) < 1e-3)
        uniform int one;
        uniform float unit;
        layout(location = 0) out vec4 verdict;
        {declarations}
        void main() {{
            float failed = 0.0;
            {statements}
            {}
            verdict = vec4(failed / 255.0, 1.0, 0.0, 1.0);
        }}",
        tries.collect::<String>()
    );
    Job::fragment(&text).uniform("one", [1]).uniform("unit", [1])
}

/// Asserts that all of a job's [`conditions`] hold in each target.
#[track_caller]
fn hold(job: &Job, targets: &[Target]) {
    draws(job, targets, [0, 255, 0, 255]);
}
