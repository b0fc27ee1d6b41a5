//! Holds the translator to the rules in `docs/architecture.md`.

mod imports;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use imports::ItemPath;
use shadebake_translator::__private::Row;
use shadebake_translator::{Preset, Target};

fn source() -> PathBuf {
    Path::new(shadebake_translator::PACKAGE).join("src")
}

fn parts(path: &ItemPath) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

/// Asserts that no module names a path for which `is_wrong` holds.
#[track_caller]
fn assert_no_import(is_wrong: impl Fn(&[&str], &[&str]) -> bool) {
    let all = imports::of_crate(&source());
    assert!(all.len() > 1000, "the imports were not read");
    let wrong = all.iter().filter(|(from, to)| is_wrong(&parts(from), &parts(to)));
    let wrong = Vec::from_iter(wrong.map(|(from, to)| format!("{} names {}", from.join("::"), to.join("::"))));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn paths_are_read_in_every_form() {
    let text = "use super::{a, b::{self, C as D}};\n// crate::no\nfn f() { crate::e::F::<u8>::g(self.h) }";
    let found = imports::of_text(&["m".into(), "n".into()], text);
    let found = Vec::from_iter(found.iter().map(|path| path[..path.len().min(3)].join("::")));
    assert_eq!(found, ["m::a", "m::b", "m::b::C", "e::F::<"]);
}

#[test]
fn a_layer_imports_only_those_before_it() {
    let root = fs::read_to_string(source().join("lib.rs")).unwrap();
    let layers = Vec::from_iter(root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')));
    // What the root exports is no way round the order.
    let rank = |name: &str| layers.iter().position(|layer| *layer == name).unwrap_or(usize::MAX);
    assert_no_import(|from, to| !from.is_empty() && rank(to[0]) > rank(from[0]));
}

#[test]
fn only_the_pipeline_imports_a_front_end_or_a_back_end() {
    assert_no_import(|from, to| match (from, to) {
        // The writer of GLSL avoids the words that its reader knows.
        ([] | ["pipeline", ..] | ["back", "glsl", "words"], _) => false,
        ([own, ..], [end @ ("front" | "back"), ..]) => own != end,
        _ => false,
    });
}

#[test]
fn no_back_end_imports_another() {
    assert_no_import(
        |from, to| matches!((from, to), (["back", own, ..], ["back", other, ..]) if own != other && *other != "text"),
    );
}

#[test]
fn no_two_modules_import_each_other() {
    let mut siblings = BTreeSet::new();
    for (from, to) in imports::of_crate(&source()) {
        let shared = from.iter().zip(&to).take_while(|(own, other)| own == other).count();
        if shared < from.len().min(to.len()) {
            siblings.insert((from[..=shared].join("::"), to[..=shared].join("::")));
        }
    }
    let mutual = siblings.iter().filter(|(from, to)| from < to && siblings.contains(&(to.clone(), from.clone())));
    let mutual = Vec::from_iter(mutual);
    assert!(mutual.is_empty(), "{mutual:?}");
}

#[test]
fn each_target_has_a_row_and_files_of_its_own() {
    for preset in Preset::ALL.iter().copied().map(Some).chain([None]) {
        let rows = Vec::from_iter(Target::ALL.iter().map(|&target| Row::of(target, preset)));
        assert!(rows.iter().map(|row| &row.target).eq(Target::ALL));
        assert_eq!(BTreeSet::from_iter(rows.iter().map(Row::file_suffix)).len(), rows.len());
    }
}
