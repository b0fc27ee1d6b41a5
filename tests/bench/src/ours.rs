//! shadebake, at whatever opt-level this program was built with.

use shadebake_translator::{Include, Options, Source, Target, translate};

use crate::corpus::{Pass, Shader};

/// No contender is given includes.
pub fn pass(shaders: &[Shader], target: Target) -> Pass {
    pass_with(shaders, target, |_| None)
}

/// `included` gives the text at a path.
pub fn pass_with(shaders: &[Shader], target: Target, included: fn(&str) -> Option<String>) -> Pass {
    let mut include = |line: Include<'_>| Ok(Source::new(line.path, included(line.path).ok_or("there is no file")?));
    let options = Options::new().targets([target]);
    Pass::of(shaders, |shader| {
        let source = Source::new(&shader.name, &shader.text);
        let program = translate(&[source], &options, &mut include).ok()?;
        let shader = program.shaders().first()?;
        match target.glsl_version() {
            Some(version) => shader.glsl(version).map(str::len),
            None => shader.spirv().map(size_of_val).or(shader.msl().or(shader.wgsl()).map(str::len)),
        }
    })
}
