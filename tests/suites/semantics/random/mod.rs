//! Random programs full of effects give the values that they have when they are read from left to right.
//!
//! Each piece of a program is generated together with a closure that does what the piece means. `SHADEBAKE_SEEDS`, as
//! in `100..600`, chooses other programs.

mod expression;
mod generator;
mod statement;

use std::env;
use std::ops::Range;

use shadebake_tests::trip::{Route, through};
use shadebake_tests::{Job, Runner, run_all};

use self::generator::{Order, program};

const BATCH: usize = 50;

/// Runs the programs of `seeds`, unless the environment names others.
pub fn check(runner: impl Into<Runner>, seeds: Range<u64>) {
    check_through(None, runner, seeds);
}

/// The same, after a trip through another language.
pub fn check_through(route: Option<Route>, runner: impl Into<Runner>, seeds: Range<u64>) {
    let runner = runner.into();
    let chosen = env::var("SHADEBAKE_SEEDS").ok();
    let seeds = chosen.map_or(seeds, |chosen| {
        let (first, end) = chosen.split_once("..").expect("SHADEBAKE_SEEDS is a range");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let order = if runner == Runner::Glslang { Order::Glslang } else { Order::Specified };
    let programs: Vec<(String, Vec<i32>)> = seeds.clone().map(|seed| program(seed, order)).collect();
    let jobs: Vec<Job> = programs.iter().map(|(text, _)| Job::compute(text)).collect();
    let jobs = route.map_or(jobs.clone(), |route| through(&route, &jobs).into_iter().map(Result::unwrap).collect());

    let mut faults = Vec::new();
    let mut reordered = 0;
    let outcomes = jobs.chunks(BATCH).flat_map(|batch| run_all(runner, batch));
    for ((seed, (text, wanted)), outcome) in seeds.zip(&programs).zip(outcomes) {
        reordered += usize::from(order == Order::Glslang && program(seed, Order::Specified).1 != *wanted);
        let fault = match outcome.map(|outcome| outcome.out::<i32>()) {
            Ok(found) if found.starts_with(wanted) => continue,
            Ok(found) => format!("gives {:?}, not {wanted:?}", &found[..wanted.len()]),
            Err(failure) => failure.to_string(),
        };
        faults.push((text, format!("seed {seed}, {runner:?}: {fault}\n")));
    }
    println!("{runner:?}: {} programs, of which {reordered} show that glslang reads arguments late", jobs.len());
    if let Some(shortest) = faults.iter().map(|(text, _)| text).min_by_key(|text| text.len()) {
        panic!("{}\nThe shortest is:\n{shortest}", faults.iter().map(|(_, fault)| &fault[..]).collect::<String>());
    }
}
