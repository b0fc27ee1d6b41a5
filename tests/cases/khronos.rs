//! The test shaders of glslang and SPIRV-Cross, and the MSL that SPIRV-Cross expects.

use std::path::Path;

use serde_json::json;

use crate::case::{Candidate, Case, Expect};
use crate::{Fallible, files};

const CROSS_FOLDERS: [&str; 5] =
    ["shaders", "shaders-msl", "shaders-msl-no-opt", "shaders-no-opt", "shaders-reflection"];

/// Whether a file is GLSL. SPIRV-Cross gives its SPIR-V assembly a stage's extension too.
fn is_glsl(path: &str) -> bool {
    files::stage(path).is_some() && !path.contains(".asm.")
}

fn candidate(name: String, text: String) -> Candidate {
    let stage = files::stage(&name).ok_or("it names no stage")?;
    Ok(Case::new(name, Expect::Accept, vec![(stage, text)]))
}

pub fn glslang(root: &Path) -> Fallible<Vec<Candidate>> {
    let found = files::read_all(root, "Test", &|path| path.starts_with("Test/spv.") && is_glsl(path))?;
    Ok(found.into_iter().map(|(path, text)| candidate(path.replacen("Test", "glslang", 1), text)).collect())
}

pub fn spirv_cross(root: &Path) -> Fallible<Vec<Candidate>> {
    let mut found = Vec::new();
    for folder in CROSS_FOLDERS {
        found.extend(files::read_all(root, folder, &is_glsl)?);
    }
    Ok(found.into_iter().map(|(path, text)| candidate(format!("spirv-cross/{path}"), text)).collect())
}

/// The lines of `msl-known-good.jsonl`. SPIRV-Cross's CI gives Apple's compiler all but the files named `.invalid.`.
pub fn known_good_msl(root: &Path) -> Fallible<Vec<String>> {
    let mut found = Vec::new();
    for folder in ["shaders-msl/comp", "shaders-msl/frag", "shaders-msl/vert"] {
        found.extend(files::read_all(&root.join("reference"), folder, &|path| !path.contains(".invalid."))?);
    }
    Ok(found.iter().map(|(name, source)| json!({ "name": name, "source": source }).to_string()).collect())
}
