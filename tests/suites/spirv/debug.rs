//! The options `debug` and `strip`.

use shadebake_tests::{Job, Target, bytes};
use shadebake_translator::{Options, Source};

use crate::case::{Listing, source, valid};

const TEXT: &str = r#"#include "common.glsl"
layout(binding = 0) uniform Light { float power; } light;
layout(location = 0) out float brightness;
void main() {
    float doubled = twice(light.power);
    brightness = doubled;
}"#;

/// The text in each `OpSource`, with what continues it.
fn embedded(words: &[u32]) -> Vec<String> {
    let mut texts = Vec::new();
    let mut rest = &words[5..];
    while let [head, ..] = *rest {
        let text = |skipped: usize| {
            let padded = String::from_utf8(bytes(rest[skipped..head as usize >> 16].iter().copied())).unwrap();
            padded.trim_end_matches('\0').to_owned()
        };
        match spirv::Op::from_u32(head & 0xffff).unwrap() {
            spirv::Op::Source => texts.push(text(4)),
            spirv::Op::SourceContinued => *texts.last_mut().unwrap() += &text(1),
            _ => {}
        }
        rest = &rest[head as usize >> 16..];
    }
    texts
}

#[test]
fn keeps_names_unless_they_are_stripped() {
    let names = |options: Options| {
        let listing = Listing::of(&source("frag", TEXT), &options);
        assert!(listing.operands("OpLine", 0).is_empty());
        [listing.operands("OpName", 1), listing.operands("OpMemberName", 2)].concat().join(" ")
    };
    let kept = names(Options::new());
    for name in ["Light", "light", "power", "brightness", "twice", "doubled"] {
        assert!(kept.contains(&format!("\"{name}\"")), "{name} is not in {kept}");
    }
    assert_eq!(names(Options::new().strip(true)), "");
}

#[test]
fn gives_each_statement_its_file_and_line() {
    let listing = Listing::of(&source("frag", TEXT), &Options::new().debug(true));
    assert_eq!(listing.operands("OpString", 0), ["\"test.frag\"", "\"common.glsl\""]);
    let lines = listing.operands("OpLine", 0);
    let places: Vec<(&str, &str)> =
        lines.iter().map(|line| line.rsplit_once(' ').unwrap().0.split_once(' ').unwrap()).collect();
    let own = places[0].0;
    let included = places[places.len() - 1].0;
    assert_ne!(own, included);
    assert_eq!(places, [(own, "5"), (own, "6"), (own, "7"), (included, "1"), (included, "2")]);
}

#[test]
fn embeds_a_source_of_any_length() {
    let long = Source::new("long.vert", format!("#version 450\r\n// {}\r\nvoid main() {{}}", "é".repeat(300_000)));
    let shader = valid(&long, &Options::new().debug(true));
    assert!(embedded(shader.spirv().unwrap()) == [long.text()]);
}

#[test]
fn changes_no_result() {
    let text = "#version 450
        layout(binding = 0) buffer Out { int v[]; };
        int square(int x) { int y = x * x; return y; }
        void main() { for (int i = 0; i < 3; i++) { int s = square(i + 1); v[i] = s; } }";
    for options in [Options::new().debug(true), Options::new().strip(true), Options::new().debug(true).strip(true)] {
        Job::compute(text).options(options).expect_ints(&[Target::Spirv], &[1, 4, 9]);
    }
}
