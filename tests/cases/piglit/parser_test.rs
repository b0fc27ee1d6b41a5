//! piglit's parser tests: single shaders, each with a `[config]` comment that says whether it compiles.

use std::path::Path;

use crate::case::{Candidate, Case, Expect, version};
use crate::{Fallible, files};

fn candidate(path: &str, text: &str) -> Option<Candidate> {
    let (config, _) = text.split_once("[config]")?.1.split_once("[end config]")?;
    let setting = |key| config.lines().find_map(|line| line.split_once(key)).map_or("", |(_, value)| value.trim());
    let required: Vec<String> = setting("require_extensions:").split_whitespace().map(str::to_owned).collect();
    let expect = match (setting("expect_result:"), setting("check_link:")) {
        _ if required.iter().any(|name| name.starts_with('!')) => {
            return Some(Err("it needs an extension to be absent"));
        }
        ("pass", _) => Expect::Accept,
        (_, "true") => return Some(Err("its error may wait for a link")),
        _ => Expect::CompileError,
    };
    // Without a version a case is ES 1.00, but desktop OpenGL reads such a test as 1.10.
    let is_es = ["1.00", "3.00", "3.10", "3.20"].iter().any(|number| setting("glsl_version:").starts_with(number));
    let text = if is_es || version(text).is_some() { text.to_owned() } else { format!("#version 110\n{text}") };
    let case = Case::new(path.replacen("tests", "piglit", 1), expect, vec![(files::stage(path)?, text)]);
    Some(Ok(Case { required, ..case }))
}

pub fn read(root: &Path) -> Fallible<Vec<Candidate>> {
    let found = files::read_all(root, "tests", &|path| files::stage(path).is_some())?;
    Ok(found.iter().filter_map(|(path, text)| candidate(path, text)).collect())
}
