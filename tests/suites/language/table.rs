//! Runs tables of one-line shaders through the front end.

use shadebake_translator::{Dialect, Options, Severity, Source, check};

/// Checks a table whose lines are `HEAD | CODE | TEXT`.
///
/// The head is a file extension, a version, and any of `es`, `compatibility`, a dialect and extensions without their
/// `GL_`. The code is `ok`, or that of the one error, which must start where the text has a `$`.
#[track_caller]
pub fn expect(table: &str) {
    let faults: Vec<String> = table.lines().map(str::trim).filter(|line| !line.is_empty()).filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn fault(line: &str) -> Option<String> {
    let [head, code, body] = line.splitn(3, " | ").collect::<Vec<_>>()[..] else { panic!("not a row: {line}") };
    let [stage, version, rest @ ..] = &head.split(' ').collect::<Vec<_>>()[..] else { panic!("not a head: {head}") };
    let mut text = format!("#version {version}");
    let mut options = Options::new();
    for &word in rest {
        match word {
            "es" | "compatibility" => text += &format!(" {word}"),
            "opengl" => options = options.dialect(Dialect::Opengl),
            "vulkan" => options = options.dialect(Dialect::Vulkan),
            extension => text += &format!("\n#extension GL_{extension} : require"),
        }
    }
    text += "\n";
    let expected: Vec<(&str, usize)> = body.find('$').map(|at| (code, text.len() + at)).into_iter().collect();
    assert_eq!(expected.is_empty(), code == "ok", "{line}");
    let source = Source::new(format!("test.{stage}"), text + &body.replace('$', ""));
    let (Ok(found) | Err(found)) = check(&[source], &options, &mut |_| Err("no includes".into()));
    let errors = found.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
    let errors: Vec<(&str, usize)> =
        errors.map(|error| (error.code(), error.place().map_or(0, |label| label.range().start))).collect();
    (errors != expected).then(|| format!("{line}\n{found}"))
}
