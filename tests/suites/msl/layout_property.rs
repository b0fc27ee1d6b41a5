//! Random nested blocks have the same bytes in MSL, in our SPIR-V and in glslang's.
//!
//! `SHADEBAKE_LAYOUTS=N` runs `N` seeds.

use shadebake_tests::{Outcome, Runner, Target};

use crate::case::compare;
use shadebake_tests::random_blocks::{Features, job};

const SEEDS: u64 = 12;

/// Each word that is not as it started, after its index. Padding counts too.
fn changed_words(outcome: &Outcome) -> Vec<f64> {
    let words = ["Out", "Copied", "Written"].into_iter().flat_map(|name| (0..).zip(outcome.buffer::<i32>(name)));
    words.filter(|&(_, word)| word != -1).flat_map(|(at, word)| [at, word]).map(f64::from).collect()
}

#[test]
fn random_blocks_agree() {
    let seeds = std::env::var("SHADEBAKE_LAYOUTS").map_or(SEEDS, |count| count.parse().expect("a number of seeds"));
    let names: Vec<String> = (1..=seeds).map(|seed| format!("seed {seed}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let [jobs, split] = [false, true].map(|splits_bools| {
        (1..=seeds).map(|seed| job(seed, Features { splits_bools, is_core: false })).collect::<Vec<_>>()
    });
    compare(&names, &jobs, &[(Target::Spirv.into(), &jobs), (Runner::Glslang, &split)], changed_words);
}
