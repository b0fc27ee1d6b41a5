//! Tells the outputs of earlier runs from shaders, where a folder holds both.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shadebake_translator::__private::Row;
use shadebake_translator::Target;

use crate::paths;

/// Here a file is given by its path from the folder.
pub struct Outputs<'a> {
    folder: PathBuf,
    /// The real path of this run's output folder, if that is the folder or lies in it.
    out_dir: Option<PathBuf>,
    /// How the paths of the folder's outputs start, as `post/bloom.frag` does.
    starts: HashSet<&'a str>,
}

impl<'a> Outputs<'a> {
    pub fn new(folder: PathBuf, out_dir: Option<&Path>, starts: impl Iterator<Item = &'a str>) -> Self {
        let folder = folder.canonicalize().unwrap_or(folder);
        let out_dir = out_dir.and_then(|out_dir| out_dir.canonicalize().ok());
        let out_dir = out_dir.filter(|out_dir| *out_dir == folder || !folder.starts_with(out_dir));
        Self { folder, out_dir, starts: starts.collect() }
    }

    pub fn contains(&self, file: &str) -> bool {
        is_output_name(file) && (self.has_source(file) || self.is_in_out_dir(file))
    }

    /// Whether it is `post/bloom.frag.spv` or `out/post/bloom.frag.spv`, and there is a `post/bloom.frag`.
    fn has_source(&self, file: &str) -> bool {
        let mut tails = std::iter::successors(Some(file), |tail| Some(tail.split_once('/')?.1));
        tails.any(|tail| before_dots(tail).any(|start| self.starts.contains(start)))
    }

    /// This finds an output whose shader is gone, or is in another folder.
    fn is_in_out_dir(&self, file: &str) -> bool {
        match &self.out_dir {
            // Among the shaders, WGSL and SPIR-V may be sources, and so may `blur.essl300.glsl`.
            Some(out_dir) if *out_dir == self.folder => {
                paths::is_glsl(file) && before_dots(file).any(|start| paths::named_stage(start).is_some())
            }
            Some(out_dir) => self.folder.join(file).canonicalize().is_ok_and(|path| path.starts_with(out_dir)),
            None => false,
        }
    }
}

/// Whether `name` ends as the output for some target does.
pub fn is_output_name(name: &str) -> bool {
    Target::ALL.iter().any(|&target| name.ends_with(&Row::of(target, None).file_suffix()))
}

/// `a` and `a.frag` of `a.frag.spv`.
fn before_dots(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(dot, _)| &name[..dot])
}
