//! The conformance runner: verdicts, error lines, validators and draws.

mod case;
mod excuses;
mod guard;
mod judge;
mod lists;
mod report;
mod settings;
mod through;

use std::io::{IsTerminal, Write, stderr, stdout};
use std::process::{self, ExitCode};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use shadebake_translator::{disassemble, translate};

use case::Case;
use report::Report;
pub use settings::{Settings, USAGE};

/// The cases that a driver is given at once.
const BATCH: usize = 64;

/// Prints a line. If nobody reads it, as under `| head`, the run ends without having succeeded.
fn say(line: &str) {
    if writeln!(stdout(), "{line}").is_err() {
        process::exit(1);
    }
}

fn dump(case: &Case, settings: &Settings) {
    for source in &case.sources {
        say(&format!("==== {}", source.name()));
        let text = disassemble(source).unwrap_or_else(|_| source.text().to_owned());
        text.lines().zip(1..).for_each(|(line, number)| say(&format!("{number:4} {line}")));
    }
    for (index, draw) in case.draws.iter().enumerate() {
        let attributes: Vec<_> = draw.attributes.iter().filter(|(name, _)| *name != "position_in").collect();
        say(&format!("draw {index}: attributes {attributes:?}, uniforms {:?}", draw.uniforms));
    }
    let after =
        settings.route.as_ref().and_then(|route| through::travelled(std::slice::from_ref(case), route, settings).pop());
    let case = after.as_ref().and_then(|after| after.as_ref().ok()).unwrap_or(case);
    let target = judge::target(case, settings.aim);
    say(&format!("==== expects {:?}; translated to {target}", case.expect));
    match translate(&case.sources, &case.options.clone().targets([target]), &mut judge::include) {
        Ok(program) => say(&format!("{}{}", program.warnings(), crate::tools::listing(&program, target))),
        Err(diagnostics) => say(&diagnostics.to_string()),
    }
}

/// Runs the selected cases, prints the report, and says whether the run succeeded.
pub fn run(settings: &Settings) -> Result<bool, String> {
    let mut suites = Vec::new();
    for path in &settings.paths {
        suites.extend(case::load(path, settings)?);
    }
    let total: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    if total == 0 {
        return Err("no case is selected".to_owned());
    }
    if settings.dump {
        suites.iter().flat_map(|suite| &suite.cases).for_each(|case| dump(case, settings));
    }
    let mut report = Report::new(settings, &suites)?;
    let batches =
        suites.iter().enumerate().flat_map(|(at, suite)| suite.cases.chunks(BATCH).map(move |cases| (at, cases)));
    let batches = Mutex::new(batches);
    let next = || batches.lock().expect("no panic while it is held").next();
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; settings.jobs] {
            scope.spawn(move || {
                while let Some((suite, cases)) = next() {
                    let verdicts = through::verdicts(cases, settings);
                    if sender.send((suite, cases, verdicts)).is_err() {
                        return;
                    }
                }
            });
        }
        let mut done = 0;
        let mut shown = Instant::now();
        let pause = Duration::from_secs(if stderr().is_terminal() { 2 } else { 30 });
        for (suite, cases, verdicts) in receiver {
            cases.iter().zip(verdicts).try_for_each(|(case, verdict)| report.add(suite, case, verdict))?;
            done += cases.len();
            if shown.elapsed() > pause {
                _ = writeln!(stderr(), "... {done} of {total} cases, {} failed", report.failed.len());
                shown = Instant::now();
            }
        }
        Ok::<(), String>(())
    })?;
    if let Some(path) = &settings.failed {
        fs::write(path, report.failed.join("\n")).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    report.finish()
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.iter().any(|argument| argument == "--help") {
        say(USAGE);
        return ExitCode::SUCCESS;
    }
    match Settings::parse(arguments).and_then(|settings| run(&settings)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}
