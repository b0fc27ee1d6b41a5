//! Runs WGSL on Chromium's WebGPU, and GLSL ES on its WebGL 1 and WebGL 2.
//!
//! A task becomes a plan in the API's own terms, which a script of the same name as its module carries out. One page
//! serves all the plans of a process.

mod groups;
mod page;
mod webgl;
mod webgpu;

use std::slice;
use std::sync::{LazyLock, Mutex};

use serde_json::{Value, json};
use shadebake_translator::__private::Row;
use shadebake_translator::reflection::Capability;
use shadebake_translator::{GlslVersion, Program, Stage, Target};

use crate::driver::{Driver, Task};
use crate::job::Outcome;
pub use page::{Canvases, Page};

const HTML: &str = concat!(
    "<!doctype html><script>",
    include_str!("run.js"),
    include_str!("webgl.js"),
    include_str!("webgpu.js"),
    "</script>"
);

/// Chromium, with the API that takes this target. A program gets only the features, limits and extensions that its
/// reflection declares.
pub struct Browser(pub Target);

/// Evaluates an expression in the drivers' page. After a failure, the next call has a new browser.
fn evaluate(expression: &str, input: &Value) -> Result<Value, String> {
    static PAGE: Mutex<Option<Page>> = Mutex::new(None);
    let mut kept = PAGE.lock().expect("no panic while it is held");
    let page = kept.take().map_or_else(|| Page::open(HTML, Canvases::Webgl), Ok)?;
    let output = page.evaluate(expression, input)?;
    *kept = Some(page);
    Ok(output)
}

/// Carries out each plan. If they crash or hang the browser together, each is tried alone.
fn carry_out(plans: &[&Value]) -> Vec<Result<Value, String>> {
    let result = |reply: &Value| reply["error"].as_str().map_or_else(|| Ok(reply.clone()), |error| Err(error.into()));
    let run = || evaluate("runAll(input)", &json!(plans));
    // A page hears of a crash late, so the plan before this one may have caused it. The second try has a new browser.
    match run().or_else(|message| if plans.len() == 1 { run() } else { Err(message) }) {
        Ok(replies) => list(&replies).iter().map(result).collect(),
        Err(message) if plans.len() == 1 => vec![Err(message)],
        Err(_) => plans.iter().flat_map(|plan| carry_out(slice::from_ref(plan))).collect(),
    }
}

/// Gives the reply to each plan that could be made.
fn replies(plans: &[Result<Value, String>]) -> impl Iterator<Item = Result<Value, String>> {
    let made: Vec<&Value> = plans.iter().flatten().collect();
    let mut replies = made.chunks(256).flat_map(carry_out).collect::<Vec<_>>().into_iter();
    plans.iter().map(move |plan| match plan {
        Ok(_) => replies.next().expect("a reply to each plan"),
        Err(message) => Err(message.clone()),
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn bytes(value: &Value) -> Vec<u8> {
    list(value).iter().map(|byte| byte.as_u64().expect("a byte") as u8).collect()
}

/// The capabilities that a program's output for `target` needs.
fn capabilities(program: &Program, target: Target) -> impl Iterator<Item = &Capability> {
    let all = program.shaders().iter().flat_map(|shader| shader.reflection().capabilities());
    all.filter(move |capability| capability.target() == target)
}

impl Browser {
    /// Whether a browser has an API for `target`.
    pub fn takes(target: Target) -> bool {
        matches!(target, Target::Essl100 | Target::Essl300) || Row::of(target, None).language == "WGSL"
    }

    /// The version of GLSL ES, or `None` for WGSL.
    fn version(&self) -> Option<GlslVersion> {
        assert!(Self::takes(self.0), "no browser takes `{}`", self.0);
        self.0.glsl_version()
    }

    /// The first feature, limit or extension that the program's reflection declares and the browser lacks.
    pub fn lacks(&self, program: &Program) -> Result<Option<String>, String> {
        static OFFER: LazyLock<Result<Value, String>> = LazyLock::new(|| evaluate("offer()", &Value::Null));
        let offer = OFFER.as_ref()?;
        Ok(match self.version() {
            Some(version) => webgl::lacks(program, version, offer),
            None => webgpu::lacks(program, self.0, &offer["webgpu"]),
        })
    }

    /// Compiles any text as one stage, with no features or extensions.
    pub fn compile(&self, stage: Stage, text: &str) -> Result<(), String> {
        let plan = match self.version() {
            Some(version) => webgl::text_plan(version, stage, text),
            None => webgpu::text_plan(text),
        };
        carry_out(&[&plan]).remove(0).map(drop)
    }
}

impl Driver for Browser {
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>> {
        let plan = |task| match self.version() {
            Some(version) => webgl::plan(task, version),
            None => webgpu::plan(task, self.0),
        };
        let outcome = |(task, reply): (&Task<'_>, Result<Value, String>)| match self.version() {
            Some(_) => Ok(webgl::outcome(task, &reply?)),
            None => webgpu::outcome(task, self.0, &reply?),
        };
        tasks.iter().zip(replies(&Vec::from_iter(tasks.iter().map(plan)))).map(outcome).collect()
    }

    /// WebGL compiles the stages, and links them if there are two. WebGPU makes a pipeline.
    fn validate_all(&self, programs: &[&Program]) -> Vec<Result<(), String>> {
        let plan = |program: &&Program| match self.version() {
            Some(version) => Ok(webgl::link_plan(program, version)),
            None => webgpu::pipeline_plan(program, self.0),
        };
        replies(&Vec::from_iter(programs.iter().map(plan))).map(|reply| reply.map(drop)).collect()
    }
}
