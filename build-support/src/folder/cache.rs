//! Keeps what each unit gave, so that the next build translates only what changed.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use shadebake_translator::Diagnostic;

use crate::disk;
use crate::reader::{Reading, is_current};
use crate::record::{self, Record, record};
use crate::rust::{Items, Named};
use crate::unit::Unit;
use crate::unmet::Found;

/// All that a unit gives.
pub struct Baked {
    /// The whole unit, as text.
    key: String,
    pub readings: Vec<Reading>,
    pub items: Items,
    pub files: Vec<(String, Vec<u8>)>,
    pub diagnostics: Vec<Diagnostic>,
    pub found: Found,
}
record!(Baked { key, readings, items, files, diagnostics, found });
record!(Found { slots, defines });
record!(Items { stages, program, named });
record!(Named { stage, name, key, code });

impl Baked {
    pub fn new(unit: &Unit) -> Self {
        let outcome = unit.translate();
        let program = outcome.value.as_ref();
        Self {
            key: key(unit),
            items: Items::new(unit, program),
            files: program.map_or(Vec::new(), |program| unit.files(program)),
            found: Found::new(unit, &outcome),
            readings: outcome.readings,
            diagnostics: outcome.diagnostics,
        }
    }
}

/// What the units of the last build gave, by their keys.
///
/// An entry is found by its whole unit, and holds the bytes of each file that was read. So no time stamp or hash
/// decides that it is fresh.
pub struct Cache(HashMap<String, Baked>);

impl Cache {
    /// A cache that is missing, damaged or from another shadebake is empty.
    pub fn load(path: &Path) -> Self {
        let entries = read_entries(path).unwrap_or_default();
        Self(entries.into_iter().map(|baked| (baked.key.clone(), baked)).collect())
    }

    pub fn save(path: &Path, entries: Vec<Baked>) -> io::Result<()> {
        disk::write(path, &record::encode(&(writer_identity().unwrap_or_default(), entries)))
    }

    /// What `unit` gave last time, if it would give the same again.
    pub fn take(&mut self, unit: &Unit) -> Option<Baked> {
        self.0.remove(&key(unit)).filter(|baked| is_current(&unit.job.root, &baked.readings))
    }
}

fn read_entries(path: &Path) -> Option<Vec<Baked>> {
    let file = fs::read(path).ok()?;
    let mut content = record::content(&file)?;
    // The writer comes first: another shadebake may give the rest another format.
    if String::read(&mut content)? == writer_identity()? { Vec::read(&mut content) } else { None }
}

fn key(unit: &Unit) -> String {
    format!("{unit:?}")
}

/// Tells this shadebake from any other, by the folders of its source and their last change. The version would not do:
/// a git or path dependency changes without it. With other features or dependencies, Cargo gives another `OUT_DIR`.
fn writer_identity() -> Option<String> {
    let mut identity = String::new();
    for package in [shadebake_types::PACKAGE, shadebake_translator::PACKAGE, env!("CARGO_MANIFEST_DIR")] {
        let source = Path::new(package).join("src");
        let files = disk::walk(&source).ok()?;
        let changed = files.iter().filter_map(|file| source.join(file).metadata().ok()?.modified().ok()).max()?;
        identity += &format!("{package} {changed:?}\n");
    }
    Some(identity)
}
