//! Makes the conformance cases from checkouts of public projects. See `docs/conformance-cases.md`.
//!
//! The expected results are the upstream files'. Mesa and glslang only decide which cases are kept, and the translator
//! has no say.

mod case;
mod cts;
mod files;
mod glslang;
mod khronos;
mod mesa;
mod piglit;
mod scope;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use case::{Candidate, Case};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage: scripts/import-cases [--cts PATH] [--piglit PATH] [--glslang PATH] [--spirv-cross PATH] --out FOLDER

Each PATH is a checkout of that project. Give at least one. See docs/conformance-cases.md.";

/// The first confirmed case of each name. It prints why the other tests are left out.
fn select(title: &str, candidates: Vec<Candidate>, confirm: fn(Case) -> Fallible<Candidate>) -> Fallible<Vec<Case>> {
    println!("{title}:");
    let mut kept = Vec::new();
    let mut names = BTreeSet::new();
    let mut reasons = BTreeMap::<&str, usize>::new();
    let mut candidates = candidates.into_iter().peekable();
    while let Some(candidate) = candidates.next() {
        let name = candidate.as_ref().ok().map(|case| case.name.clone());
        if name.as_ref().is_some_and(|name| names.contains(name)) {
            continue;
        }
        let has_fallback = matches!(candidates.peek(), Some(Ok(next)) if name.as_ref() == Some(&next.name));
        match candidate.and_then(scope::admit).map_or_else(|reason| Ok(Err(reason)), confirm)? {
            Ok(case) => {
                names.extend(name);
                kept.push(case);
            }
            Err(_) if has_fallback => {}
            Err(reason) => *reasons.entry(reason).or_default() += 1,
        }
    }
    reasons.iter().for_each(|(reason, count)| println!("{count:6} left out: {reason}"));
    Ok(kept)
}

fn write(path: &Path, lines: Vec<String>) -> Fallible<()> {
    let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.map_err(|error| format!("{}: {error}", path.display()))?;
    println!("{:6} written to {}", lines.len(), path.display());
    Ok(())
}

fn write_opengl(out: &Path, name: &str, candidates: Vec<Candidate>) -> Fallible<()> {
    mesa::probe()?;
    let mut cases = select(name, candidates, |case| Ok(mesa::confirm(case)))?;
    glslang::confirm_lines(&mut cases)?;
    write(&out.join(name), cases.iter().map(Case::to_json).collect())
}

fn run(arguments: &[String]) -> Fallible<()> {
    let mut paths = BTreeMap::new();
    for pair in arguments.chunks(2) {
        let [option, path] = pair else { return Err(USAGE.into()) };
        paths.insert(option.as_str(), PathBuf::from(path));
    }
    let out = paths.remove("--out").filter(|_| !paths.is_empty()).ok_or(USAGE)?;
    let [cts, piglit, glslang, cross] =
        ["--cts", "--piglit", "--glslang", "--spirv-cross"].map(|key| paths.remove(key));
    if !paths.is_empty() {
        return Err(USAGE.into());
    }
    if let Some(root) = &cts {
        for (suite, folder) in cts::SUITES {
            write_opengl(&out, &format!("programs/{suite}.jsonl"), cts::read(root, suite, folder)?)?;
        }
    }
    if let Some(root) = &piglit {
        write_opengl(&out, "shaders/opengl.jsonl", piglit::parser_test::read(root)?)?;
        write_opengl(&out, "piglit/piglit.jsonl", piglit::shader_test::read(root)?)?;
    }
    let mut vulkan = glslang.as_deref().map_or(Ok(Vec::new()), khronos::glslang)?;
    if let Some(root) = &cross {
        vulkan.extend(khronos::spirv_cross(root)?);
        write(&out.join("msl-known-good.jsonl"), khronos::known_good_msl(root)?)?;
    }
    if glslang.or(cross).is_some() {
        let cases = select("shaders/vulkan*.jsonl", vulkan, glslang::confirm_vulkan)?;
        let (newest, others): (Vec<_>, _) = cases.into_iter().partition(scope::is_newest);
        write(&out.join("shaders/vulkan.jsonl"), others.iter().map(Case::to_json).collect())?;
        write(&out.join("shaders/vulkan-newest.jsonl"), newest.iter().map(Case::to_json).collect())?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(&Vec::from_iter(env::args().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
