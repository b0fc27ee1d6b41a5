//! The options as a table, from which the macro's parser and the command line's flags are made.

use std::path::PathBuf;

use crate::options::{Defines, Options, with_options};

/// One option.
pub struct Setting {
    /// As the macro and the builder spell it.
    pub name: &'static str,
    /// A sentence or two.
    pub help: &'static str,
    /// Its kind of value.
    pub kind: Kind,
}

/// A kind of value, with the function that sets it.
#[derive(Clone, Copy)]
pub enum Kind {
    /// On or off.
    Switch(fn(Options, bool) -> Options),
    /// The names to choose from, and a setter that takes the index of one.
    One(fn() -> Vec<&'static str>, fn(Options, usize) -> Options),
    /// The names to choose from, and a setter that takes the indices of several.
    Many(fn() -> Vec<&'static str>, fn(Options, Vec<usize>) -> Options),
    /// Names with text.
    Defines(fn(Options, Defines) -> Options),
    /// Names with numbers.
    Slots(fn(Options, Vec<(String, u32)>) -> Options),
    /// The names to choose from, and a setter that takes the indices of several, each with a number.
    Numbers(fn() -> Vec<&'static str>, fn(Options, Vec<(usize, u32)>) -> Options),
    /// Any name.
    Word(fn(Options, String) -> Options),
    /// Any names.
    Words(fn(Options, Vec<String>) -> Options),
    /// Paths of folders.
    Folders(fn(Options, Vec<PathBuf>) -> Options),
    /// Paths of files.
    Files(fn(Options, Vec<PathBuf>) -> Options),
    /// Names with defines.
    Variants(fn(Options, Vec<(String, Defines)>) -> Options),
    /// Paths in Rust.
    Paths(fn(Options, Vec<String>) -> Options),
}

impl Options {
    /// These options, with the calls that made `later` after their own.
    pub(crate) fn then(self, later: &Self) -> Self {
        later.calls.iter().fold(self, |options, (name, words)| options.call(name, words).expect("it was called before"))
    }

    /// Whether a call has this option, or this word in its value.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.calls.iter().any(|(name, words)| name == word || words.iter().any(|own| own == word))
    }

    /// Makes one of the `calls` again.
    pub(crate) fn call(self, name: &str, words: &[String]) -> Option<Self> {
        let index = |names: &[&str], word: &String| names.iter().position(|name| name == word);
        let pairs = |words: &[String]| Defines::from_iter(words.as_chunks().0.iter().cloned().map(<(_, _)>::from));
        let numbers = || pairs(words).into_iter().map(|(name, number)| Some((name, number.parse::<u32>().ok()?)));
        Some(match SETTINGS.iter().find(|setting| setting.name == name)?.kind {
            Kind::Switch(set) => set(self, words.first()?.parse().ok()?),
            Kind::One(names, set) => set(self, index(&names(), words.first()?)?),
            Kind::Many(names, set) => set(self, words.iter().map(|word| index(&names(), word)).collect::<Option<_>>()?),
            Kind::Defines(set) => set(self, pairs(words)),
            Kind::Slots(set) => set(self, numbers().collect::<Option<_>>()?),
            Kind::Numbers(names, set) => {
                let entry = |(name, number)| Some((index(&names(), &name)?, number));
                set(self, numbers().map(|pair| entry(pair?)).collect::<Option<_>>()?)
            }
            Kind::Word(set) => set(self, words.first()?.clone()),
            Kind::Words(set) | Kind::Paths(set) => set(self, words.to_vec()),
            Kind::Folders(set) | Kind::Files(set) => set(self, words.iter().map(PathBuf::from).collect()),
            Kind::Variants(set) => {
                let mut variants = Vec::new();
                let mut rest = words;
                while let Some([name, count]) = rest.split_off(..2) {
                    variants.push((name.clone(), pairs(rest.split_off(..2 * count.parse::<usize>().ok()?)?)));
                }
                set(self, variants)
            }
        })
    }
}

macro_rules! kind {
    (@names $choice:ty) => { || <$choice>::ALL.iter().map(|choice| choice.name()).collect() };
    ($name:ident One $choice:ty) => {
        Kind::One(kind!(@names $choice), |options, index| options.$name(<$choice>::ALL[index]))
    };
    ($name:ident Many $choice:ty) => {
        Kind::Many(kind!(@names $choice), |options, indices| {
            options.$name(indices.into_iter().map(|index| <$choice>::ALL[index]))
        })
    };
    ($name:ident Numbers $choice:ty) => {
        Kind::Numbers(kind!(@names $choice), |options, pairs| {
            options.$name(pairs.into_iter().map(|(index, number)| (<$choice>::ALL[index], number)))
        })
    };
    ($name:ident $kind:ident) => { Kind::$kind(Options::$name) };
}

macro_rules! settings {
    ($($group:ident {$(
        #[doc = $help:literal] $(#[$more:meta])*
        $name:ident($value:ty): $kind:ident $(($choice:ty))? $({ $($how:tt)* })?,
    )*})*) => {
        /// Every option.
        pub static SETTINGS: &[Setting] = &[
            $($(Setting { name: stringify!($name), help: $help.trim_ascii(), kind: kind!($name $kind $($choice)?) },)*)*
        ];
    };
}
with_options!(settings);
