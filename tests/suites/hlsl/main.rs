//! What is particular to HLSL, as FXC and DXC judge it.

mod host;
mod judges;
mod models;
mod registers;
mod sdl3;
mod stages;
mod traps;

use shadebake_tests::Target::{self, Hlsl50, Hlsl51, Hlsl60};
use shadebake_tests::{Format, Job, ShaderModel, Shape, Texture};

/// One model for each compiler and each way to bind.
const MODELS: &[Target] = &[Hlsl50, Hlsl51, Hlsl60];

/// A compute shader of one invocation.
fn kernel(declarations: &str, body: &str) -> Job {
    Job::compute(&format!("#version 460\n{declarations}\nlayout(local_size_x = 1) in;\nvoid main() {{ {body} }}"))
}

/// A texture of one texel, which has this value in each component.
fn texel(value: f32) -> Texture {
    Texture::new(Shape::D2, Format::Rgba32f, [1; 3], [value; 4])
}

/// Each resource as `name b0`, or with spaces as `name t1.0 s1.0`. The compilers agree with it.
#[track_caller]
fn registers(job: &Job, model: ShaderModel) -> Vec<String> {
    let program = job.validate(model.target()).unwrap_or_else(|failure| panic!("{failure}"));
    let line = |resource: &shadebake_translator::reflection::Resource| {
        let own = [resource.hlsl_register(model), resource.hlsl_sampler_register(model)].into_iter().flatten();
        let spelled = own.map(|own| match model.has_spaces() {
            true => format!(" {}{}.{}", own.class(), own.index(), own.space()),
            false => format!(" {}{}", own.class(), own.index()),
        });
        resource.name().to_owned() + &String::from_iter(spelled)
    };
    program.reflection().resources().iter().map(line).collect()
}

/// The code, the message and the line of the first error, where 0 is no line.
#[track_caller]
fn error(job: &Job, target: Target) -> (String, String, usize) {
    let errors = job.translate(target).expect_err("an error");
    (errors[0].code().into(), errors[0].message().into(), errors[0].place().map_or(0, |place| place.line()))
}
