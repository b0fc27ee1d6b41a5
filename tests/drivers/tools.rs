//! Khronos's command-line tools: `spirv-val`, `spirv-dis` and glslang.
//!
//! They are taken from the folder that `SHADEBAKE_TOOLS` names, or else from `PATH`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use shadebake_translator::__private::Output;
use shadebake_translator::{Program, Source, Stage, Target, VulkanVersion};

use crate::job::{bytes, values};

/// The file extension by which glslang knows a stage.
pub fn extension(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tesc",
        Stage::TessEval => "tese",
        Stage::Geometry => "geom",
        Stage::Task => "task",
        Stage::Mesh => "mesh",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
        Stage::RayGeneration => "rgen",
        Stage::Intersection => "rint",
        Stage::AnyHit => "rahit",
        Stage::ClosestHit => "rchit",
        Stage::Miss => "rmiss",
        Stage::Callable => "rcall",
        _ => unreachable!("{stage} has no extension"),
    }
}

/// Runs `tool` on `files` in a scratch folder. Gives what it prints, and the file `out` if it writes one.
fn run(tool: &str, arguments: &[&str], files: &[(String, &[u8])]) -> Result<(String, Vec<u8>), String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).map_err(|error| error.to_string())?;
    }
    let path = env::var_os("SHADEBAKE_TOOLS").map_or_else(|| PathBuf::from(tool), |tools| Path::new(&tools).join(tool));
    let mut command = Command::new(&path);
    command.current_dir(&folder).args(arguments).args(files.iter().map(|(name, _)| name));
    let package = if tool.starts_with("spirv") { "spirv-tools" } else { "glslang-tools" };
    let output =
        command.output().map_err(|error| format!("{}: {error}; install the package {package}", path.display()))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if !output.status.success() {
        return Err(format!("{tool}: {printed}"));
    }
    Ok((printed, fs::read(folder.path().join("out")).unwrap_or_default()))
}

fn on_module(tool: &str, arguments: &[&str], words: &[u32]) -> Result<String, String> {
    run(tool, arguments, &[("module.spv".to_owned(), &bytes(words.iter().copied()))]).map(|(printed, _)| printed)
}

/// How the members of blocks must be aligned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockLayout {
    /// As the version of Vulkan demands without any feature.
    Standard,
    /// Only to their scalars.
    Scalar,
}

/// Validates a module for a version of Vulkan.
pub fn spirv_val(words: &[u32], vulkan: VulkanVersion, layout: BlockLayout) -> Result<(), String> {
    let environment = format!("vulkan{vulkan}");
    let mut arguments = vec!["--target-env", &environment];
    arguments.extend((layout == BlockLayout::Scalar).then_some("--scalar-block-layout"));
    on_module("spirv-val", &arguments, words).map(drop)
}

/// [`spirv_val`] for many modules, each with its version and layout. Equal modules are validated once.
pub(crate) fn spirv_val_all(modules: &[(&[u32], (VulkanVersion, BlockLayout))]) -> Vec<Result<(), String>> {
    let mut known = BTreeMap::new();
    let validate = |module @ &(words, (vulkan, layout))| {
        known.entry(module).or_insert_with(|| spirv_val(words, vulkan, layout)).clone()
    };
    modules.iter().map(validate).collect()
}

/// A module as text.
pub fn spirv_dis(words: &[u32]) -> Result<String, String> {
    on_module("spirv-dis", &[], words)
}

/// The SPIR-V 1.4 module that `text` spells.
pub fn spirv_as(text: &str) -> Result<Vec<u32>, String> {
    let file = ("module.spvasm".to_owned(), text.as_bytes());
    run("spirv-as", &["--target-env", "spv1.4", "-o", "out"], &[file]).map(|(_, module)| values(&module))
}

fn stage_file(stage: Stage, text: &str) -> (String, &[u8]) {
    (format!("shader.{}", extension(stage)), text.as_bytes())
}

/// Compiles the stages under OpenGL's rules, and links them if there are several.
pub fn glslang_check(stages: &[(Stage, &str)]) -> Result<(), String> {
    let files: Vec<(String, &[u8])> = stages.iter().map(|&(stage, text)| stage_file(stage, text)).collect();
    run("glslangValidator", if stages.len() > 1 { &["-l"] } else { &[] }, &files).map(drop)
}

/// Compiles each stage alone under OpenGL's rules. glslang is slow to start, so one process takes all that it can.
pub(crate) fn glslang_check_each(stages: &[(Stage, &str)]) -> Vec<Result<(), String>> {
    let names = stages.iter().enumerate().map(|(index, &(stage, _))| format!("{index}.{}", extension(stage)));
    let files: Vec<(String, &[u8])> = names.zip(stages.iter().map(|(_, text)| text.as_bytes())).collect();
    let Err(printed) = run("glslangValidator", &[], &files) else { return vec![Ok(()); stages.len()] };
    if stages.len() <= 1 {
        return vec![Err(printed); stages.len()];
    }
    let (first, second) = stages.split_at(stages.len() / 2);
    [first, second].into_iter().flat_map(glslang_check_each).collect()
}

/// glslang's SPIR-V for a shader in Vulkan's GLSL.
pub fn glslang_spirv(stage: Stage, text: &str, vulkan: VulkanVersion) -> Result<Vec<u32>, String> {
    let arguments = ["-V", "--target-env", &format!("vulkan{vulkan}"), "-o", "out"];
    run("glslangValidator", &arguments, &[stage_file(stage, text)]).map(|(_, module)| values(&module))
}

/// glslang's SPIR-V for a shader whose includes lie beside it. It assigns the locations and bindings left out.
pub(crate) fn glslang_peer(stage: Stage, source: &Source) -> Result<Vec<u32>, String> {
    let file = std::path::absolute(source.name()).map_err(|error| error.to_string())?;
    let includes = format!("-I{}", file.with_file_name("").display());
    let arguments = ["-V", "--target-env", "vulkan1.3", "-o", "out", &includes, "--amb", "--aml"];
    run("glslangValidator", &arguments, &[stage_file(stage, source.text())]).map(|(_, module)| values(&module))
}

/// A program's output for `target`, as text.
pub fn listing(program: &Program, target: Target) -> String {
    let stages = program.shaders().iter().filter_map(|shader| match shader.output(target)? {
        Output::Text(text) => Some(text.clone()),
        Output::Words(words) => Some(spirv_dis(words).unwrap_or_else(|message| message)),
    });
    program.library(target).map_or_else(|| stages.collect::<Vec<_>>().join("\n"), String::from)
}
