//! Checks and runs MSL with clang and the stand-in library in `library/`. See `docs/metal-stand-in.md`.

mod apple;
mod batch;
mod caller;
mod clang;
mod dispatch;
mod draw;
mod driver;
mod framebuffer;
mod host;
mod lint;
mod meshes;
mod outline;
mod patches;
mod plan;
mod process;
mod raster;
mod rewrite;
mod run;
mod scene;
mod tessellator;
mod token;

pub use dispatch::Grid;
pub use driver::StandIn;
pub use meshes::Meshes;
pub use patches::Patches;
pub use plan::run_plan;
pub use process::{Link, Linked, Resources};
pub use run::{Finished, Geometry, Run, run_all};
pub use scene::scene;
pub use shadebake_translator::MetalVersion;

use batch::{Goal, Unit};
use outline::Outline;
use token::Mistake;

/// MSL text, and the version of the language that it has to keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source<'a> {
    /// The text.
    pub text: &'a str,
    /// The version. What is newer on macOS is a mistake.
    pub version: MetalVersion,
    /// How far it is built.
    pub build: Build,
}

/// What is made of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Build {
    /// It is compiled and not linked.
    Object,
    /// It is linked too. A run does each operation as it is written.
    Library,
    /// It is linked, and its operations on scalars are optimised with fast math, where the text does not forbid that.
    /// This takes a call of clang for itself, and cannot run barriers or SIMD-group functions.
    FastMath,
}

impl<'a> Source<'a> {
    /// Text that may use the newest version.
    pub fn new(text: &'a str) -> Self {
        Self { text, version: MetalVersion::V4_0, build: Build::Library }
    }

    /// The version as `__METAL_VERSION__` has it.
    fn version_number(self) -> u32 {
        self.version.name().replace('.', "").parse::<u32>().expect("a version is two digits") * 10
    }

    fn outline(self) -> Result<Outline<'a>, String> {
        Outline::new(self.text).map_err(|mistake| self.describe(&mistake))
    }

    fn describe(self, mistake: &Mistake) -> String {
        let quoted = self.text.lines().nth(mistake.line.wrapping_sub(1)).unwrap_or("").trim();
        format!("MSL line {}: {}\n    {quoted}", mistake.line, mistake.message)
    }
}

/// Checks MSL of any version, and gives its first mistake. [`check_all`] is much quicker for many texts.
pub fn check(msl: &str) -> Result<(), String> {
    check_all(&[Source::new(msl)]).remove(0)
}

/// Gives each source's first mistake.
pub fn check_all(sources: &[Source<'_>]) -> Vec<Result<(), String>> {
    let mut units = Vec::new();
    let mut results = Vec::new();
    for (number, &source) in sources.iter().enumerate() {
        let unit = source.outline().and_then(|outline| Unit::new(number, source, &outline, ""));
        results.push(unit.map(|unit| units.push(unit)));
    }
    for (number, result) in batch::build(&units, Goal::Check) {
        results[number] = result.map(drop);
    }
    results
}
