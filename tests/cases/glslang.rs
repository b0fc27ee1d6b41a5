//! Asks glslang and `spirv-val`, from the folder that `SHADEBAKE_TOOLS` names or else from `PATH`.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use crate::case::{Candidate, Case};
use crate::{Fallible, scope};

fn run(tool: &str, folder: &Path, arguments: &str) -> Fallible<Output> {
    let path = PathBuf::from(env::var_os("SHADEBAKE_TOOLS").unwrap_or_default()).join(tool);
    let output = Command::new(&path).current_dir(folder).args(arguments.split_whitespace()).output();
    Ok(output.map_err(|error| format!("{}: {error}", path.display()))?)
}

/// Keeps a lone shader that glslang compiles to valid SPIR-V. glslang assigns the locations and bindings left out.
pub fn confirm_vulkan(case: Case) -> Fallible<Candidate> {
    let folder = tempfile::tempdir()?;
    let (stage, text) = &case.stages[0];
    fs::write(folder.path().join(format!("case.{stage}")), text)?;
    let target = if scope::is_newest(&case) { "--target-env vulkan1.4" } else { "--target-env vulkan1.3" };
    let takes =
        |tool, rest: &str| run(tool, folder.path(), &format!("{target} {rest}")).map(|run| run.status.success());
    Ok(if !takes("glslangValidator", &format!("-V --amb --aml -o case.spv case.{stage}"))? {
        Err("glslang rejects it")
    } else if !takes("spirv-val", "--scalar-block-layout case.spv")? {
        Err("spirv-val rejects glslang's module")
    } else {
        Ok(case)
    })
}

/// The line in the first `ERROR: 0:7: ...` under a file's name.
fn error_line(printed: &str, file: &str) -> Option<usize> {
    let lines = printed.lines().skip_while(|line| *line != file).skip(1);
    let mut messages = lines.take_while(|line| !line.starts_with("case-"));
    messages.find_map(|line| line.strip_prefix("ERROR: "))?.split(':').nth(1)?.parse().ok()
}

/// Forgets the place of each first error that glslang does not give too.
pub fn confirm_lines(cases: &mut [Case]) -> Fallible<()> {
    let mut located: Vec<&mut Case> = cases.iter_mut().filter(|case| case.first_error.is_some()).collect();
    // glslang is slow to start, so one process takes many files.
    for batch in located.chunks_mut(100) {
        let folder = tempfile::tempdir()?;
        let mut files = Vec::new();
        for (index, case) in batch.iter().enumerate() {
            let is_faulty = |stage| case.first_error.is_some_and(|(faulty, _)| faulty == stage);
            let (stage, text) = case.stages.iter().find(|(stage, _)| is_faulty(*stage)).ok_or("no such stage")?;
            files.push(format!("case-{index}.{stage}"));
            fs::write(folder.path().join(&files[index]), text)?;
        }
        let printed = run("glslangValidator", folder.path(), &files.join(" "))?.stdout;
        let printed = String::from_utf8_lossy(&printed);
        for (case, file) in batch.iter_mut().zip(&files) {
            // After `#line`, a compiler's numbers are not those of the text.
            let is_renumbered = case.stages.iter().any(|(_, text)| text.contains("#line"));
            case.first_error.take_if(|(_, line)| is_renumbered || error_line(&printed, file) != Some(*line));
        }
    }
    Ok(())
}
