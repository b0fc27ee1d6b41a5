//! The shader library of the Khronos OpenGL ES CTS.

mod fill;
mod parse;

use std::collections::BTreeSet;
use std::path::Path;

use crate::case::Candidate;
use crate::{Fallible, files};

/// Each file of cases, and the folder of the checkout that it is made from.
pub const SUITES: [(&str, &str); 5] = [
    ("es100", "data/gles2/shaders"),
    ("es300", "data/gles3/shaders"),
    ("es310", "data/gles31/shaders/es31"),
    ("es320", "data/gles31/shaders/es32"),
    ("gl450", "data/gles31/shaders/gl45"),
];

pub fn read(root: &Path, suite: &str, folder: &str) -> Fallible<Vec<Candidate>> {
    let mut imported = BTreeSet::new();
    let mut parsed = Vec::new();
    for (path, text) in files::read_all(root, folder, &|path| path.ends_with(".test"))? {
        let prefix = format!("{suite}.{}", path[folder.len() + 1..].trim_end_matches(".test"));
        let mut import = |name: &str| {
            imported.insert(format!("{folder}/{name}"));
            files::read(&root.join(folder).join(name))
        };
        let tests = parse::parse(&prefix, &text, &mut import).map_err(|error| format!("{path}: {error}"))?;
        parsed.push((path, tests));
    }
    let tests = parsed.into_iter().filter(|(path, _)| !imported.contains(path)).flat_map(|(_, tests)| tests);
    let candidates = |test: parse::Test| match test.left_out {
        Some(reason) => vec![Err(reason)],
        None => fill::cases(&test).into_iter().map(Ok).collect(),
    };
    Ok(tests.flat_map(candidates).collect())
}
