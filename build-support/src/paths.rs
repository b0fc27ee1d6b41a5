//! The names of files. A file's name is its path from the package root, with `/`, so it is the same in any checkout.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use shadebake_translator::{Language, Stage};

/// `root.join(path)` without `.`, and without `..` but after a symbolic link, where it does not undo the step before.
pub fn normalize(root: &Path, path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in root.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() && !normal.is_symlink() => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// The same from the top, where an empty root stands for the working folder.
pub fn absolute(root: &Path, path: &Path) -> PathBuf {
    normalize(&std::path::absolute(root.join(".")).unwrap_or(root.into()), path)
}

/// The name of `path`, which is absolute or starts at `root`. With an empty root, a path stays as it was given.
pub fn name_of(root: &Path, path: &Path) -> String {
    let path = normalize(root, path);
    let mut up = PathBuf::new();
    let relative = root.ancestors().find_map(|ancestor| {
        let found = path.strip_prefix(ancestor).ok().map(|rest| up.join(rest));
        up.push("..");
        found
    });
    let name = relative.filter(|relative| normalize(root, relative) == path).unwrap_or(path);
    name.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// `b.frag` of `a/b.frag`.
pub fn file_name(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, file)| file)
}

/// `a/b` of `a/b.frag`, `a/b.frag.glsl`, `a/b.frag.spv` and `a/b.glsl`.
pub fn stem(name: &str) -> &str {
    fn shorter(name: &str) -> &str {
        let extension = Path::new(name).extension().map_or(0, |extension| extension.len() + 1);
        &name[..name.len() - extension]
    }
    let has_language = is_glsl(name) || Language::of(name) != Language::Glsl;
    if has_language && named_stage(shorter(name)).is_some() { shorter(shorter(name)) } else { shorter(name) }
}

pub fn is_glsl(name: &str) -> bool {
    has_ending(name, "glsl")
}

pub fn has_ending(name: &str, ending: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

pub fn named_stage(name: &str) -> Option<Stage> {
    Stage::from_file_name(file_name(name))
}
