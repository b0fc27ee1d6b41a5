//! Asks Mesa whether it gives the result that a case expects.

use shadebake_tests::native::opengl::{Api, Plan, Program};
use shadebake_tests::native::{ShaderStage, run_opengl};
use shadebake_tests::{Job, Runner, run_all};

use crate::Fallible;
use crate::case::{Candidate, Case, Draw, Expect, version, words};

const STAGES: [(&str, ShaderStage); 6] = [
    ("vert", ShaderStage::Vertex),
    ("tesc", ShaderStage::TessControl),
    ("tese", ShaderStage::TessEval),
    ("geom", ShaderStage::Geometry),
    ("frag", ShaderStage::Fragment),
    ("comp", ShaderStage::Compute),
];

fn api(case: &Case) -> Api {
    let versions: Vec<&str> = case.stages.iter().filter_map(|(_, text)| version(text)).flat_map(words).collect();
    match versions.iter().filter_map(|word| word.parse().ok()).max().unwrap_or(100) {
        _ if versions.contains(&"es") => Api::Es3,
        100 => Api::Es2,
        number if number <= 140 || versions.contains(&"compatibility") => Api::Compatibility,
        _ => Api::Core,
    }
}

/// Compiles a lone stage, or links several.
fn build(case: &Case) -> Result<(), String> {
    let stage = |(extension, text): &(&str, String)| {
        STAGES.iter().find(|(known, _)| known == extension).map(|&(_, stage)| (stage, text.clone()))
    };
    let stages = case.stages.iter().map(stage).collect::<Option<_>>().ok_or("OpenGL lacks a stage")?;
    run_opengl(Plan::new(api(case), Program { stages, ..Program::default() })).map(drop)
}

fn is_white(case: &Case, draw: &Draw) -> bool {
    let mut job = Job::draw(&Vec::from_iter(case.stages.iter().map(|(stage, text)| (*stage, text.as_str()))));
    job.attributes.extend(draw.attributes.iter().map(|(name, input)| (name.clone(), input.components.clone())));
    job.uniforms.extend(draw.uniforms.iter().map(|(name, input)| (name.clone(), input.components.clone())));
    let outcome = run_all(Runner::Source, &[job]).remove(0);
    outcome.is_ok_and(|outcome| outcome.picture().iter().all(|pixel| pixel[..3] == [255.0; 3]))
}

/// The stage and the line in `the driver rejects the Vertex shader: 0:7(12): error: ...`.
fn first_error(log: &str) -> Option<(&'static str, usize)> {
    let (extension, _) = STAGES.iter().find(|(_, stage)| log.contains(&format!("rejects the {stage:?} shader")))?;
    let (place, _) = log.lines().find(|line| line.contains("error:"))?.split_once('(')?;
    Some((extension, place.rsplit(':').next()?.parse().ok()?))
}

/// Keeps a case that Mesa agrees with. A crash, or the lack of an extension, confirms no error.
pub fn confirm(mut case: Case) -> Candidate {
    let agrees = match case.expect {
        Expect::Draw => case.draws.iter().all(|draw| is_white(&case, draw)),
        Expect::Accept => build(&case).is_ok(),
        expect => {
            let log = build(&case).err().unwrap_or_default();
            if case.required.iter().any(|name| log.contains(&format!("`{name}' unsupported"))) {
                return Err("Mesa lacks an extension");
            }
            case.first_error = first_error(&log).filter(|_| expect == Expect::CompileError);
            (log.contains("the driver rejects") && expect != Expect::LinkError)
                || (log.contains("the driver does not link") && expect != Expect::CompileError)
        }
    };
    if agrees { Ok(case) } else { Err("Mesa gives another result") }
}

/// Fails where Mesa cannot run at all, which would otherwise leave every case out.
pub fn probe() -> Fallible<()> {
    Ok(build(&Case::new(String::new(), Expect::Accept, vec![("vert", "void main() {}".to_owned())]))?)
}
