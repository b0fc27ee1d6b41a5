//! Runs a table of small cases as one compute shader.

use std::fmt::Write;

use shadebake_tests::{ALL, Job, Target};

/// The words that each case may write. The first is its count of values.
const ROOM: usize = 32;

const PUT: &str = "
    void put(int value) { results[gl_WorkGroupID.x][++results[gl_WorkGroupID.x][0]] = value; }
    void put(uint value) { put(int(value)); }
    void put(bool value) { put(int(value)); }
    void put(float value) { put(floatBitsToInt(value)); }
    void put(ivec2 value) { put(value.x); put(value.y); }
    void put(ivec3 value) { put(value.xy); put(value.z); }
    void put(ivec4 value) { put(value.xy); put(value.zw); }";

/// `word` in the notation of `wanted`.
fn spell(word: i32, wanted: Option<&str>) -> String {
    match (wanted, word) {
        (Some("true" | "false"), 0 | 1) => (word == 1).to_string(),
        (Some(wanted), _) if wanted.contains('.') => format!("{:?}", f32::from_bits(word as u32) + 0.0),
        (Some(wanted), _) if wanted.starts_with("0x") => format!("{word:#x}"),
        _ => word.to_string(),
    }
}

/// The body of each case, and its values.
fn parse(mut table: &str) -> Vec<(String, Vec<&str>)> {
    let mut cases = Vec::new();
    while let Some((body, after)) = table.split_once("=>") {
        let (values, rest) = after.split_once('\n').unwrap_or((after, ""));
        cases.push((body.trim().to_owned(), values.split_whitespace().collect()));
        table = rest;
    }
    assert_eq!(table.trim(), "", "the last case has no values");
    cases
}

/// Asserts that in every target, each case gives `put` the values that follow it after `=>`.
///
/// A case is the body of a function, and has an invocation to itself. It can use `declarations`, and `z`, a zero that
/// is known only at run time.
#[track_caller]
pub fn check(declarations: &str, table: &str) {
    check_in(ALL, declarations, table);
}

#[track_caller]
pub fn check_in(targets: &[Target], declarations: &str, table: &str) {
    run(targets, declarations, &parse(table));
}

/// Checks each case a second time with a constant `z`, so that the translator folds it.
#[track_caller]
pub fn check_folded_too(declarations: &str, table: &str) {
    let folded = parse(table).into_iter().map(|(body, values)| (format!("const int z = 0; {body}"), values));
    run(ALL, declarations, &[parse(table), folded.collect()].concat());
}

#[track_caller]
fn run(targets: &[Target], declarations: &str, cases: &[(String, Vec<&str>)]) {
    let mut functions = String::new();
    let mut calls = String::new();
    for (index, (body, _)) in cases.iter().enumerate() {
        writeln!(functions, "void case{index}() {{ {body}\n}}").unwrap();
        writeln!(calls, "if (gl_WorkGroupID.x == {index}u) case{index}();").unwrap();
    }
    let shader = format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out {{ int results[][{ROOM}]; }};
        uniform int z;{PUT}\n{declarations}\n{functions}void main() {{\n{calls}}}"
    );
    let job = Job::compute(&shader).groups([cases.len() as u32, 1, 1]).buffer("Out", vec![0; cases.len() * ROOM]);

    let mut faults = String::new();
    for &target in targets {
        let words: Vec<i32> = match job.try_run(target) {
            Ok(outcome) => outcome.out(),
            Err(failure) => {
                writeln!(faults, "{target}: {failure}").unwrap();
                continue;
            }
        };
        for ((body, wanted), words) in cases.iter().zip(words.chunks(ROOM)) {
            let values = words[1..].iter().take(words[0] as usize).enumerate();
            let found: Vec<String> = values.map(|(at, &word)| spell(word, wanted.get(at).copied())).collect();
            if found != *wanted {
                writeln!(faults, "{target} gives {}, not {}, for\n    {body}", found.join(" "), wanted.join(" "))
                    .unwrap();
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
#[should_panic(expected = "gives 1 2, not 1, for")]
fn a_value_too_many_fails_its_case() {
    check("", "put(1); put(2); => 1");
}
