//! A flag for each option.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use shadebake_build::Options;
use shadebake_build::internal::{Kind, SETTINGS, Setting};

pub fn arguments() -> impl Iterator<Item = Arg> {
    SETTINGS.iter().map(argument)
}

fn argument(setting: &Setting) -> Arg {
    let long = setting.name.replace('_', "-");
    let flag = Arg::new(setting.name).long(&long).help(setting.help.trim_end_matches('.'));
    // A flag that is repeated takes one value each time, so it is singular.
    let repeated = |flag: Arg| match long.strip_suffix('s') {
        Some(singular) => flag.long(singular.to_owned()).alias(&long).action(ArgAction::Append),
        None => flag.action(ArgAction::Append),
    };
    let index = |names: Vec<&'static str>| {
        PossibleValuesParser::new(names.clone())
            .map(move |name| names.iter().position(|known| *known == name).unwrap_or(0))
    };
    match setting.kind {
        // `--strip=false` wins over `shadebake.toml`.
        Kind::Switch(_) => {
            let flag = flag.num_args(0..=1).require_equals(true).default_missing_value("true");
            flag.value_name("BOOL").value_parser(value_parser!(bool)).hide_possible_values(true)
        }
        Kind::One(names, _) => flag.value_name("NAME").value_parser(index(names())),
        Kind::Many(names, _) => repeated(flag).value_name("NAME").value_delimiter(',').value_parser(index(names())),
        Kind::Defines(_) => repeated(flag).short('D').value_name("NAME[=VALUE]").value_parser(define),
        Kind::Slots(_) => repeated(flag).value_name("NAME=SLOT").value_parser(slot),
        Kind::Numbers(names, _) => {
            repeated(flag).value_name("NAME=NUMBER").value_parser(move |text: &str| number(text, &names()))
        }
        Kind::Word(_) => flag.value_name("NAME"),
        Kind::Words(_) => repeated(flag).value_name("NAME").value_delimiter(','),
        Kind::Folders(_) => repeated(flag).short('I').value_name("DIR").value_parser(value_parser!(PathBuf)),
        Kind::Files(_) => repeated(flag).value_name("FILE").value_parser(value_parser!(PathBuf)),
        Kind::Variants(_) => repeated(flag).value_name("VARIANT[:NAME[=VALUE]]").value_parser(variant),
        Kind::Paths(_) => repeated(flag).value_name("PATH").value_delimiter(','),
    }
}

pub fn options(arguments: &ArgMatches) -> Options {
    let given = SETTINGS.iter().filter(|setting| arguments.try_contains_id(setting.name).unwrap_or(false));
    given.fold(Options::default(), |options, Setting { name, kind, .. }| match kind {
        Kind::Switch(set) => set(options, values(arguments, name)[0]),
        Kind::One(_, set) => set(options, values(arguments, name)[0]),
        Kind::Many(_, set) => set(options, values(arguments, name)),
        Kind::Defines(set) => set(options, values(arguments, name)),
        Kind::Slots(set) => set(options, values(arguments, name)),
        Kind::Numbers(_, set) => set(options, values(arguments, name)),
        Kind::Word(set) => set(options, values::<String>(arguments, name).concat()),
        Kind::Words(set) | Kind::Paths(set) => set(options, values(arguments, name)),
        Kind::Folders(set) | Kind::Files(set) => set(options, values(arguments, name)),
        Kind::Variants(set) => set(options, values(arguments, name)),
    })
}

pub fn values<T: Clone + Send + Sync + 'static>(arguments: &ArgMatches, name: &str) -> Vec<T> {
    arguments.get_many(name).into_iter().flatten().cloned().collect()
}

type Define = (String, String);

fn define(text: &str) -> Result<Define, &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    if name.is_empty() { Err("expected a name, as in `STEPS=8` or `FOG`") } else { Ok((name.into(), value.into())) }
}

fn slot(text: &str) -> Result<(String, u32), &'static str> {
    let slot = text.split_once('=').and_then(|(name, slot)| Some((name.into(), slot.parse().ok()?)));
    slot.ok_or("expected a name and a whole number, as in `Camera=1`")
}

fn number(text: &str, names: &[&str]) -> Result<(usize, u32), String> {
    let pair = slot(text).ok().and_then(|(name, number)| Some((names.iter().position(|&own| own == name)?, number)));
    pair.ok_or_else(|| {
        format!("expected a name and a whole number, as in `{}=8`; the names are {}", names[0], names.join(", "))
    })
}

fn variant(text: &str) -> Result<(String, Vec<Define>), &'static str> {
    let (name, defined) = text.split_once(':').map_or((text, None), |(name, defined)| (name, Some(defined)));
    if name.is_empty() || name.contains('=') {
        return Err("expected the variant's name first, as in `high:STEPS=16`");
    }
    Ok((name.into(), defined.map(define).into_iter().collect::<Result<_, _>>()?))
}
