//! The conformance runner, as a command, on cases of our own.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

const VERTEX: &str = "#version 300 es
in vec4 position_in; in float given; out float passed;
void main() { gl_Position = position_in; passed = given; }";

const FRAGMENT: &str = "#version 300 es
precision highp float;
in float passed; uniform float ref_doubled; out vec4 color;
void main() { color = vec4(abs(passed * 2.0 - ref_doubled) < 0.01); }";

/// Gives the exit status and what is printed, for a folder that holds `files`.
fn run(files: &[(&str, String)], arguments: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_conformance")).args(arguments).arg(folder.path()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn run_cases(cases: &[Value], arguments: &[&str]) -> (i32, String) {
    run(&[("cases.jsonl", cases.iter().map(|case| format!("{case}\n")).collect())], arguments)
}

/// A case that doubles 1 and then 2.
fn doubling(name: &str, references: [f32; 2]) -> Value {
    let draw = |given: f32, reference: f32| {
        json!({
            "attributes": { "given": { "type": "float", "value": [given] } },
            "uniforms": { "ref_doubled": { "type": "float", "value": [reference] } },
        })
    };
    let draws = [draw(1.0, references[0]), draw(2.0, references[1])];
    json!({ "name": name, "expect": "draw", "stages": { "vert": VERTEX, "frag": FRAGMENT }, "draws": draws })
}

#[test]
fn a_wrong_reference_value_fails_its_case() {
    let cases = [doubling("first", [2.0, 4.0]), doubling("wrong", [2.0, 5.0]), doubling("last", [2.0, 4.0])];
    for target in ["spirv", "own", "essl100", "msl", "source"] {
        let (status, printed) = run_cases(&cases, &["--target", target]);
        assert!(printed.starts_with("FAIL wrong: draw 1 gives [0.0, 0.0, 0.0, 0.0], not white"), "{target}: {printed}");
        assert!(printed.ends_with("\n2 passed, 1 failed, 0 skipped\n") && status == 1, "{target}: {printed}");
    }
}

#[test]
fn cases_are_selected_and_dumped() {
    let cases = [doubling("right", [2.0, 4.0]), doubling("wrong", [0.0, 0.0])];
    let (status, printed) = run_cases(&cases, &["--filter", "rig"]);
    assert!(printed.ends_with("\n1 passed, 0 failed, 0 skipped\n") && status == 0, "{printed}");
    let (_, printed) = run_cases(&cases, &["--dump", "right"]);
    assert!(printed.contains("   2 precision highp float;") && printed.contains("OpEntryPoint Fragment"), "{printed}");
    assert_eq!(run_cases(&cases, &["--filter", "neither"]), (2, "error: no case is selected\n".to_owned()));
}

#[test]
fn verdicts_and_lines_are_checked() {
    let case = |name: &str, expect: &str, fragment: String| {
        let stages = json!({ "vert": VERTEX, "frag": fragment });
        json!({ "name": name, "expect": expect, "stages": stages, "stage": "frag", "line": 4 })
    };
    let undeclared = FRAGMENT.replace("abs", "sba");
    let unlinked = FRAGMENT.replace("passed", "lost");
    let cases = [
        case("on_its_line", "compile_error", undeclared.clone()),
        case("on_another_line", "compile_error", FRAGMENT.replace("highp", "high")),
        case("valid", "compile_error", FRAGMENT.to_owned()),
        case("only_unlinked", "compile_error", unlinked),
        case("not_only_unlinked", "link_error", undeclared.clone()),
        case("invalid", "accept", undeclared),
    ];
    let (_, printed) = run_cases(&cases, &["--lines"]);
    let heads: Vec<&str> = printed.lines().filter_map(|line| Some(line.split_once(':')?.0)).take(5).collect();
    let expected =
        ["LINE on_another_line", "FAIL valid", "FAIL only_unlinked", "FAIL not_only_unlinked", "FAIL invalid"];
    assert_eq!(heads, expected, "{printed}");
}

/// The lines that start with `FAIL`, for `cases` under the lists that were recorded for `known`.
fn failures_since(known: &[Value], cases: &[Value]) -> Vec<String> {
    let lists = tempfile::tempdir().unwrap();
    let lists = lists.path().to_str().unwrap();
    assert_eq!(run_cases(known, &["--no-run", "--target", "essl100", "--record", lists]).0, 0);
    let (status, printed) = run_cases(cases, &["--no-run", "--target", "essl100", "--lists", lists]);
    let failures = printed.lines().filter(|line| line.starts_with("FAIL"));
    let failures: Vec<String> = failures.map(|line| line.split(lists).next().unwrap().to_owned()).collect();
    assert_eq!(status, i32::from(!failures.is_empty()), "{printed}");
    failures
}

#[test]
fn a_refusal_passes_only_as_it_is_listed() {
    let case = |name: &str, color: &str| {
        let fragment = FRAGMENT.replace("ref_doubled) <", &format!("{color}) <"));
        json!({ "name": name, "expect": "accept", "stages": { "vert": VERTEX, "frag": fragment } })
    };
    let bits = "float(int(passed) & 5)";
    let known = [case("bits.first", bits), case("bits.second", bits), case("plain", "2.0")];
    assert_eq!(failures_since(&known, &known), [""; 0]);
    assert_eq!(failures_since(&known, &[case("plain", bits)]), ["FAIL plain: "]);
    assert_eq!(failures_since(&known, &[case("bits.first", "2.0")]), ["FAIL bits.first: it passes, but "]);
    let other_reason = failures_since(&known, &[case("bits.second", "float(floatBitsToInt(passed))")]);
    assert!(other_reason[0].contains("floatBitsToInt"), "{other_reason:?}");
}

#[test]
fn an_invalid_case_passes_only_with_its_listed_error() {
    let case = |from: &str, to: &str| {
        let stages = json!({ "vert": VERTEX, "frag": FRAGMENT.replace(from, to) });
        [json!({ "name": "typo", "expect": "compile_error", "stages": stages, "stage": "frag", "line": 4 })]
    };
    let known = case("abs", "sba");
    assert_eq!(failures_since(&known, &known), [""; 0]);
    assert_eq!(failures_since(&known, &case("abs(", "abs((")), ["FAIL typo: syntax; but "]);
    assert!(failures_since(&known, &case("out vec4", "out vex4"))[0].starts_with("FAIL typo: not case.frag:4 but"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(env!("CARGO_BIN_EXE_conformance")).arg("--help").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &[][..]));
}

#[test]
fn in_a_folder_of_shaders_a_refusal_is_no_pass() {
    let compute = "#version 310 es\nlayout(local_size_x = 1) in; void main() {}";
    let files = [("a.vert", VERTEX.to_owned()), ("a.frag", FRAGMENT.to_owned()), ("a.comp", compute.to_owned())];
    let (status, printed) = run(&files, &["--target", "essl300"]);
    assert!(printed.trim_start().starts_with("1 refused: ") && printed.contains("compute"), "{printed}");
    assert!(printed.ends_with("\n1 passed, 0 failed, 1 skipped\n") && status == 0, "{printed}");
    assert_eq!(run(&files, &["--target", "essl300", "--deny-refusals"]).0, 1);
}

#[test]
fn the_browser_judges_draws_and_counts_apart_what_it_lacks() {
    let cases = [doubling("first", [2.0, 4.0]), doubling("wrong", [2.0, 5.0]), doubling("last", [2.0, 4.0])];
    let (status, printed) = run_cases(&cases, &["--browser", "--target", "essl100"]);
    assert!(printed.starts_with("FAIL wrong: draw 1 gives [0.0, 0.0, 0.0, 0.0], not white"), "{printed}");
    assert!(printed.ends_with("\n2 passed, 1 failed, 0 skipped\n") && status == 1, "{printed}");

    let volume = "#version 330\nuniform sampler3D map; out vec4 color; void main() { color = texture(map, vec3(0)); }";
    let (status, printed) = run(&[("volume.frag", volume.to_owned())], &["--browser", "--target", "essl100"]);
    assert!(printed.starts_with("     1 need what the browser lacks: GL_OES_texture_3D\n"), "{printed}");
    assert!(printed.ends_with("\n0 passed, 0 failed, 1 skipped\n") && status == 0, "{printed}");
    assert_eq!(run_cases(&cases, &["--browser", "--target", "msl"]).0, 2);
}
