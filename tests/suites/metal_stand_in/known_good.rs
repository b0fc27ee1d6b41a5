//! The checker must take what Apple's compiler is known to take.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use shadebake_tests::metal::{Build, Source, check_all};

/// The files that use what the stand-in leaves out: `docs/metal-stand-in.md` lists them.
const MOST_REFUSED: usize = 6;

#[test]
fn takes_known_good_files() {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../shared/conformance/msl-known-good.jsonl");
    let named = env::var_os("SHADEBAKE_KNOWN_GOOD_MSL").map(PathBuf::from);
    let path = named.clone().unwrap_or_else(beside);
    // Writing to the stream itself shows the message for a test that passes, too.
    let say = |message: String| writeln!(io::stderr(), "known-good MSL: {message}").unwrap();
    if named.is_none() && !path.exists() {
        return say(format!("SKIPPED, as there is no {}", path.display()));
    }
    let lines = fs::read_to_string(path).unwrap();
    let files: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // They are known to compile, and not to link.
    let texts = files.iter().map(|file| file["source"].as_str().unwrap());
    let sources: Vec<Source> = texts.map(|text| Source { build: Build::Object, ..Source::new(text) }).collect();
    let results = files.iter().zip(check_all(&sources));
    let refused: Vec<String> =
        results.filter_map(|(file, result)| Some(format!("{}: {}", file["name"], result.err()?))).collect();
    say(format!("{} of {} files taken", files.len() - refused.len(), files.len()));
    println!("{}", refused.join("\n"));
    assert!(refused.len() <= MOST_REFUSED && files.len() > MOST_REFUSED);
}
