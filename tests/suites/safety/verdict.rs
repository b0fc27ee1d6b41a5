//! Asserts where the one error of a shader stands.

use shadebake_translator::{Options, Severity, Source, check};

/// Checks `text`, where `$` marks the start of the only error, if there is one.
#[track_caller]
pub fn expect(stage: &str, text: &str, options: &Options) {
    let source = Source::new(format!("test.{stage}"), text.replace('$', ""));
    let (Ok(found) | Err(found)) = check(&[source], options, &mut |_| Err("no includes".into()));
    let errors = found.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
    let places: Vec<usize> = errors.map(|error| error.place().unwrap().range().start).collect();
    assert_eq!(places, Vec::from_iter(text.find('$')), "{text}\n{found}");
}
