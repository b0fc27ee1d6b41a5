//! Runs GLSL on OpenGL and OpenGL ES: translated text through its reflection, and source text by its own names.

mod bind;

use shadebake_translator::reflection::{Scalar, Varying};
use shadebake_translator::{GlslVersion, Program, Shader, Source, Stage};

use crate::driver::{Driver, Task, shader_stage};
use crate::expect::Failure;
use crate::job::{Job, Origin, Outcome, version_of};
use crate::native::opengl::{self, Api, Block, Image, Location, Plan, Unit};
use crate::native::run_opengl;
use crate::tools::{glslang_check, glslang_check_each};

/// The context that a version of GLSL needs. ES 1.00 gets one that has nothing newer.
pub struct Opengl(pub GlslVersion);

fn api(version: GlslVersion, program: &opengl::Program) -> Api {
    let compatible = |line: &str| line.contains("version") && line.trim_end().ends_with("compatibility");
    match version {
        GlslVersion::Essl100 => Api::Es2,
        _ if version.is_es() => Api::Es3,
        _ if version.number() <= 140 => Api::Compatibility,
        _ if program.stages.iter().any(|(_, text)| text.lines().any(compatible)) => Api::Compatibility,
        _ => Api::Core,
    }
}

fn with_work(plan: Plan, job: &Job) -> Plan {
    Plan { work: Some(job.work.clone()), spare_bytes: Job::SPARE_BYTES as u32, ..plan }
}

/// A plan that only links a job's shaders as they are written.
fn link_source(job: &Job) -> Result<Plan, String> {
    let stage = |source: &Source| {
        let stage =
            Stage::from_file_name(source.name()).ok_or_else(|| format!("`{}` names no stage", source.name()))?;
        Ok((shader_stage(stage), source.text().to_owned()))
    };
    let stages = job.sources.iter().map(stage).collect::<Result<_, String>>()?;
    let program = opengl::Program { stages, ..opengl::Program::default() };
    Ok(Plan::new(api(version_of(&job.sources), &program), program))
}

impl Job {
    /// Gives the shaders to Mesa as they are written, without running them. A lone stage is only compiled.
    pub fn compile_source(&self) -> Result<(), Failure> {
        link_source(self).and_then(run_opengl).map(drop).map_err(Failure::Driver)
    }
}

/// Runs a job's shaders as they are written.
pub fn run_source(job: &Job) -> Result<Outcome, String> {
    let plan = Plan {
        attributes: Vec::from_iter(job.attributes.clone()),
        uniforms: Vec::from_iter(job.uniforms.clone()),
        counters: Vec::from_iter(job.counters.clone()),
        blocks: job.buffers.clone().into_iter().map(|(name, bytes)| Block { name, unit: Unit::Any, bytes }).collect(),
        images: Vec::from_iter(job.textures.clone().into_iter().map(|(name, texture)| Image {
            name,
            unit: Unit::Any,
            texture,
        })),
        ..link_source(job)?
    };
    run_opengl(with_work(plan, job)).map(|readback| Outcome::new(readback, Origin::Bottom))
}

fn literal(scalar: Scalar, value: f64) -> String {
    match scalar {
        Scalar::Bool => (value != 0.0).to_string(),
        Scalar::F16 | Scalar::F32 => format!("{value:?}"),
        Scalar::F64 => format!("{value:?}lf"),
        Scalar::U32 if value > i32::MAX.into() => format!("{value}u"),
        _ => value.to_string(),
    }
}

impl Opengl {
    fn text<'a>(&self, shader: &'a Shader) -> &'a str {
        shader.glsl(self.0).expect("the program was translated to this version")
    }

    fn texts<'a>(&self, program: &'a Program) -> Vec<(Stage, &'a str)> {
        program.shaders().iter().map(|shader| (shader.stage(), self.text(shader))).collect()
    }

    /// A plan that only links the program.
    pub fn link(&self, program: &Program) -> Plan {
        let locate = |varying: &Varying| Location {
            name: varying.glsl_name(self.0).to_owned(),
            location: varying.location(),
            index: varying.index(),
        };
        let mut linked = opengl::Program::default();
        for shader in program.shaders() {
            let reflection = shader.reflection();
            linked.stages.push((shader_stage(shader.stage()), self.text(shader).to_owned()));
            if shader.stage() == Stage::Vertex {
                let attributes = reflection.inputs().iter().flat_map(|input| input.glsl_attributes(self.0));
                linked.attributes.extend(attributes.map(|(name, location)| Location {
                    name: name.into(),
                    location,
                    index: 0,
                }));
            } else if shader.stage() == Stage::Fragment && (130..=150).contains(&self.0.number()) {
                let outputs = reflection.outputs().iter().map(locate);
                linked.outputs.extend(outputs.filter(|output| !output.name.starts_with("gl_")));
            }
        }
        Plan::new(api(self.0, &linked), linked)
    }

    /// A task's plan, and the job's names for those in it.
    pub fn plan(&self, task: &Task<'_>) -> Result<(Plan, bind::Names), String> {
        let mut plan = with_work(self.link(task.program), task.job);
        for (shader, (_, text)) in task.program.shaders().iter().zip(&mut plan.program.stages) {
            for (constant, value) in task.constants(shader.reflection()) {
                let Some(name) = constant.glsl_macro(self.0) else { continue };
                let after_version = text.find('\n').map_or(0, |end| end + 1);
                text.insert_str(after_version, &format!("#define {name} {}\n", literal(constant.scalar(), value)));
            }
        }
        let names = bind::bind(task, self.0, &mut plan)?;
        Ok((plan, names))
    }

    fn run(&self, task: &Task<'_>) -> Result<Outcome, String> {
        let (plan, names) = self.plan(task)?;
        run_opengl(plan).map(|readback| Outcome::new(names.restore(readback), Origin::Bottom))
    }
}

/// Whether Mesa or glslang stopped at an extension that it does not have.
fn lacks_extension(message: &str) -> bool {
    message.contains("extension not supported")
        || (message.contains("extension `") && message.contains("' unsupported"))
}

impl Driver for Opengl {
    fn run_all(&self, tasks: &[Task<'_>]) -> Vec<Result<Outcome, String>> {
        tasks.iter().map(|task| self.run(task)).collect()
    }

    /// glslang must compile each stage, and Mesa must link them. If one of the two lacks an extension, the other does
    /// both.
    fn validate_all(&self, programs: &[&Program]) -> Vec<Result<(), String>> {
        let stages: Vec<(Stage, &str)> = programs.iter().flat_map(|program| self.texts(program)).collect();
        let mut compiled = glslang_check_each(&stages).into_iter();
        let validate = |program: &&Program| {
            let glslang = compiled.by_ref().take(program.shaders().len()).fold(Ok(()), Result::and);
            match (glslang, run_opengl(self.link(program)).map(drop)) {
                (Ok(()), Err(message)) if lacks_extension(&message) => glslang_check(&self.texts(program)),
                (Err(message), Ok(())) if lacks_extension(&message) => Ok(()),
                (glslang, mesa) => glslang.and(mesa),
            }
        };
        programs.iter().map(validate).collect()
    }
}
