//! The build helper: what it is told, the plan that it makes of a folder, and the build.

mod build;
mod cache;
mod configs;
mod generated;
mod outputs;
mod plan;

use std::fmt;
use std::path::PathBuf;

pub use self::generated::Generated;
pub use self::outputs::is_output_name;
pub use self::plan::Plan;
use crate::options::{Options, with_options};

/// A folder of shaders, with its subfolders, that `build.rs` translates.
///
/// Each subfolder is a module, and files that share a stem share a module with a submodule for each stage:
///
/// | File | Module |
/// |---|---|
/// | `blur.comp` | `blur::compute` |
/// | `post/bloom.vert`, `post/bloom.frag` | `post::bloom::vertex`, `post::bloom::fragment`, linked |
/// | `2d-blit.frag`, `type.vert` | `_2d_blit::fragment`, `r#type::vertex` |
///
/// The rasterising stages of a stem are linked; compute and ray stages never are. A `.glsl` file with no stage in its
/// name and no `main` is only an include.
///
/// A shader takes its options from the nearest `shadebake.toml` beside or above it, and those given here win.
///
/// ```no_run
/// use shadebake_build::{Folder, Target};
///
/// Folder::new("shaders")
///     .targets([Target::Spirv, Target::Essl300])
///     .exclude(["experiments"])
///     .program("post/blur", ["fullscreen.vert", "post/blur.frag"])
///     .file("sky.frag", |options| options.defines([("STEPS", 8)]))
///     .build();
/// ```
#[derive(Debug)]
#[must_use = "nothing is translated until `build` is called"]
pub struct Folder {
    path: PathBuf,
    name: String,
    options: Options,
    excluded: Vec<String>,
    programs: Vec<(String, Vec<PathBuf>)>,
    rules: Vec<Rule>,
    link_by_stem: Option<bool>,
    config: Option<PathBuf>,
}

/// Options for the files that a pattern matches.
struct Rule {
    pattern: String,
    change: Box<dyn Fn(Options) -> Options + Send + Sync>,
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.fmt(formatter)
    }
}

impl Folder {
    /// The folder at `path`, from the package root.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            name: Generated::DEFAULT_NAME.into(),
            options: Options::default(),
            excluded: Vec::new(),
            programs: Vec::new(),
            rules: Vec::new(),
            link_by_stem: None,
            config: None,
        }
    }

    /// The name that `include_shaders!("name")` asks for, where a build script has several folders.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Leaves out the files and subfolders that a pattern matches. Shaders can still include them.
    ///
    /// `*` and `?` stay inside a name, and `**` spans folders. A pattern with a `/` starts at this folder; one without
    /// matches a name at any depth.
    pub fn exclude(mut self, patterns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.excluded.extend(patterns.into_iter().map(Into::into));
        self
    }

    /// Links `files`, given from this folder, as the module `name`. A `/` in the name gives submodules.
    ///
    /// A file may serve several programs. A stem whose files are all in named programs gets no module of its own.
    /// Where a program repeats a stage, as ray pipelines do, its submodules are named by stem.
    pub fn program(mut self, name: impl Into<String>, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.programs.push((name.into(), files.into_iter().map(Into::into).collect()));
        self
    }

    /// Changes the options of the shaders that `pattern` matches. Patterns are those of [`exclude`](Self::exclude).
    ///
    /// `change` gets the folder's options, after any earlier changes. `stage` and `defines` hold for the matching file
    /// alone, and the other options for each program that it is in. A pattern that matches no shader is an error.
    pub fn file(
        mut self,
        pattern: impl Into<String>,
        change: impl Fn(Options) -> Options + Send + Sync + 'static,
    ) -> Self {
        self.rules.push(Rule { pattern: pattern.into(), change: Box::new(change) });
        self
    }

    /// Whether the rasterising stages of a stem are linked, as they are by default.
    pub fn link_by_stem(self, link_by_stem: bool) -> Self {
        Self { link_by_stem: Some(link_by_stem), ..self }
    }

    /// Takes options from the file at `path`, from the package root, in place of any `shadebake.toml`.
    pub fn config(self, path: impl Into<PathBuf>) -> Self {
        Self { config: Some(path.into()), ..self }
    }

    #[doc(hidden)]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }
}

macro_rules! methods {
    ($($group:ident {
        $($(#[$doc:meta])* $name:ident($value:ty): $kind:ident $(($choice:ty))? $({ $($how:tt)* })?,)*
    })*) => {
        /// The options, for every shader in the folder. Paths start at the package root.
        impl Folder {
            $($(
                $(#[$doc])*
                pub fn $name(self, $name: $value) -> Self {
                    Self { options: self.options.$name($name), ..self }
                }
            )*)*
        }
    };
}
with_options!(methods);
