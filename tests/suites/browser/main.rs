//! What Chromium takes and draws, with WebGPU, WebGL 1 and WebGL 2.

mod appendix;
mod extensions;
mod judge;
mod types;

use shadebake_tests::{Job, Options, Runner, Target};

const WEBGPU: Runner = Runner::Browser(Target::Webgpu);
const WEBGL1: Runner = Runner::Browser(Target::Essl100);
const WEBGL2: Runner = Runner::Browser(Target::Essl300);

/// Chromium, and Mesa's OpenGL ES 2.0.
const ESSL100: &[Runner] = &[WEBGL1, Runner::Translated(Target::Essl100)];

/// A fragment shader whose colour is the `ivec4` that `code` leaves in `result`. Its uniform `two` holds 2.
fn computing(declarations: &str, code: &str) -> Job {
    let text = format!(
        "#version 450\nuniform int two; layout(location = 0) out vec4 color; {declarations}
        void main() {{ ivec4 result = ivec4(0);\n{code}\ncolor = vec4(result) / 255.0; }}"
    );
    Job::fragment(&text).uniform("two", [2])
}

/// The line and the message of each error in a translation to `essl100`.
fn errors(job: Job, options: Options) -> Vec<(usize, String)> {
    let Err(diagnostics) = job.options(options).translate(Target::Essl100) else { return Vec::new() };
    let errors = diagnostics.iter().filter(|found| found.severity() == shadebake_translator::Severity::Error);
    errors.map(|error| (error.place().expect("a place").line(), error.message().to_owned())).collect()
}
