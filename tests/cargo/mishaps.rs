//! A build that is killed, two builds at once and a damaged cache all end in the right output.

use std::path::Path;
use std::{fs, thread};

use crate::project::{INCLUDE_SHADERS, Project, compute, files};

const SHADERS: usize = 30;
const BUILD: &str = "Folder::new(\"shaders\").targets([shadebake_build::Target::Msl]).build();";

/// Ends the build script once it has replaced its first output, if the file `kill` is there.
const KILLER: &str = r#"
    let first = std::env::var("OUT_DIR").unwrap() + "/shadebake/shaders/s0.comp.metal";
    let old = std::fs::read(&first).ok();
    let killer = std::fs::remove_file("kill").is_ok().then(|| std::thread::spawn(move || {
        while std::fs::read(&first).ok() == old {}
        std::process::abort();
    }));"#;

fn project(name: &str, script: &str) -> Project {
    let project = Project::new(name);
    let main = format!("{INCLUDE_SHADERS}fn main() {{ print!(\"{{}}\", shaders::s9::MSL); }}");
    project.script(script).write("src/main.rs", main).write("shaders/value.glsl", "#define VALUE 1001");
    for number in 0..SHADERS {
        project.write(&format!("shaders/s{number}.comp"), compute("#include \"value.glsl\"", "VALUE"));
    }
    project
}

#[track_caller]
fn all_hold(outputs: &Path, value: &str) {
    let texts: Vec<String> =
        files(outputs).iter().map(|file| fs::read_to_string(outputs.join(file)).unwrap()).collect();
    assert_eq!(texts.iter().map(|text| text.contains(value)).collect::<Vec<_>>(), [true; SHADERS]);
}

#[test]
fn a_killed_build_is_made_good() {
    let project = project("killed", &format!("{KILLER}\n{BUILD}\nkiller.map(std::thread::JoinHandle::join);"));
    let outputs = project.cargo("run").passes().outputs("shaders");
    // The second time, the sources go back to what the cache has, while some outputs are newer.
    for (killed, value) in [("1002", "1002"), ("1003", "1002")] {
        project.write("kill", "").write("shaders/value.glsl", format!("#define VALUE {killed}"));
        assert!(project.cargo("run").stderr.contains("failed to run custom build command"));
        let left = outputs.with_extension("cache.1.tmp");
        fs::write(&left, "half").unwrap();
        project.write("shaders/value.glsl", format!("#define VALUE {value}"));
        assert!(project.cargo("run").passes().printed.contains(value));
        all_hold(&outputs, value);
        assert!(!left.exists());
    }
}

#[test]
fn two_builds_at_once_agree() {
    let project = project("twice", BUILD);
    let runs = thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| project.cargo("run"))).map(|run| run.join()));
    for run in runs.map(|run| run.unwrap().passes()) {
        assert!(run.printed.contains("1001"));
        all_hold(&run.outputs("shaders"), "1001");
    }
}

#[test]
fn damage_to_the_cache_or_an_output_is_not_passed_on() {
    let project = project("damaged", BUILD);
    let outputs = project.cargo("run").passes().outputs("shaders");
    let mut cache = fs::read(outputs.with_extension("cache")).unwrap();
    let digit = cache.windows(6).rposition(|bytes| bytes == b"= 1001").unwrap() + 2;
    cache[digit] = b'7';
    fs::write(outputs.with_extension("cache"), cache).unwrap();
    fs::write(outputs.join("s1.comp.metal"), "").unwrap();
    project.write("shaders/value.glsl", "#define VALUE 1001");
    assert_eq!(project.cargo("run -vv").passes().translated().len(), SHADERS);
    all_hold(&outputs, "1001");
}
