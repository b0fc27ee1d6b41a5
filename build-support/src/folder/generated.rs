//! What `build.rs` leaves in `OUT_DIR` for `include_shaders!`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use shadebake_translator::Diagnostic;

use crate::disk;
use crate::record;
use crate::rust::module_name;

/// The files of one folder.
pub struct Generated {
    key: String,
    outputs: PathBuf,
}

impl Generated {
    /// The name of a folder that was given none.
    pub const DEFAULT_NAME: &str = "shaders";
    /// A build sets a variable for rustc that starts so, for each folder. Files alone may be left from an older build.
    pub const VARIABLE_PREFIX: &str = "SHADEBAKE_FOLDER_";

    /// The files of the folder called `name`.
    pub fn new(out_dir: &Path, name: &str) -> Self {
        let key = module_name(name).trim_start_matches("r#").to_owned();
        Self { outputs: out_dir.join("shadebake").join(&key), key }
    }

    /// The variable that says that this folder was built. Its value is the folder's name.
    pub fn variable(&self) -> String {
        format!("{}{}", Self::VARIABLE_PREFIX, self.key)
    }

    /// The name by which the code expects the `shadebake` crate, in the module that includes it.
    pub fn alias(&self) -> String {
        format!("__shadebake_{}", self.key)
    }

    /// The file of Rust code.
    pub fn code(&self) -> PathBuf {
        self.outputs.with_extension("rs")
    }

    /// The errors and warnings of the last build.
    pub fn diagnostics(&self) -> io::Result<Vec<Diagnostic>> {
        let file = fs::read(self.outputs.with_extension("diagnostics"))?;
        record::decode(&file).ok_or(io::ErrorKind::InvalidData.into())
    }

    pub(super) fn write_diagnostics(&self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        disk::write(&self.outputs.with_extension("diagnostics"), &record::encode(&diagnostics.to_vec()))
    }

    /// The folder of `.spv`, `.metal` and `.glsl` files.
    pub(super) fn outputs(&self) -> &Path {
        &self.outputs
    }

    pub(super) fn cache(&self) -> PathBuf {
        self.outputs.with_extension("cache")
    }
}
