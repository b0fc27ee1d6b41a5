//! How far `check` takes a unit.

use clap::ArgMatches;
use clap::parser::ValueSource;
use shadebake_build::internal::{Code, Outcome, Program, Unit};

/// The options that ask about an output, which only translating can answer.
const ABOUT_OUTPUT: [&str; 5] = ["targets", "preset", "vulkan", "metal", "slots"];

/// Does what `build` does, but takes a file that is named on the command line as a driver compiles it: for no target
/// unless one is asked for, and perhaps as one part of a stage.
pub fn check(unit: &Unit, arguments: &ArgMatches) -> Outcome<Program> {
    let is_given = |flag| arguments.value_source(flag) == Some(ValueSource::CommandLine);
    let is_lone = unit.job.inputs.len() == 1;
    if unit.is_in_folder() || (is_lone && is_given("link")) {
        return unit.translate();
    }
    if ABOUT_OUTPUT.into_iter().any(|option| unit.job.sets(option)) {
        let outcome = unit.translate();
        let is_part = outcome.diagnostics.iter().any(|error| error.code() == Code::MissingDefinition.name());
        if !(is_lone && is_part) {
            return outcome;
        }
    }
    let Outcome { diagnostics, readings, .. } = unit.check();
    Outcome { value: None, diagnostics, readings }
}
