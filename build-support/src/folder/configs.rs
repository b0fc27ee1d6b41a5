//! The `shadebake.toml` files that hold in a folder.

use std::path::Path;
use std::sync::Arc;

use shadebake_translator::Diagnostic;

use crate::config::Config;

#[derive(Default)]
pub struct Configs {
    /// The folder's own, or one above it, and then those of subfolders. The outer ones come first.
    pub loaded: Vec<Arc<Config>>,
    /// The names of all, those with mistakes too.
    pub names: Vec<String>,
    pub errors: Vec<Diagnostic>,
    /// Whether the first was named, and so holds wherever the shaders lie.
    pub is_named: bool,
}

impl Configs {
    pub fn load(&mut self, root: &Path, name: String) {
        match Config::load(root, &name) {
            Ok(config) => self.loaded.push(Arc::new(config)),
            Err(errors) => self.errors.extend(errors),
        }
        self.names.push(name);
    }

    /// The one that holds for the file called `name`.
    pub fn of(&self, name: &str) -> Option<&Arc<Config>> {
        self.loaded.iter().rfind(|config| self.is_named || config.holds(name))
    }
}
