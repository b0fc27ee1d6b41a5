//! The lists of what is known not to pass plainly: each refusal with its reason, and each invalid case with its error.
//!
//! A list is about one file of cases and one target. Under each remark stand the cases that get it, where a `*` at the
//! end of a name stands for any text:
//!
//! ```text
//! `essl100` lacks unsigned integers
//!     es300.conversions.scalar_to_scalar.uint_*
//! ```

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A case's name, and the remark on it if there is one.
pub type Remarked<'a> = (&'a str, Option<String>);

pub fn path(folder: &Path, suite: &str, topic: &str) -> PathBuf {
    folder.join(Path::new(suite).file_stem().unwrap_or_default()).join(format!("{topic}.txt"))
}

/// The remark for each name or pattern.
pub struct List(BTreeMap<String, String>);

impl List {
    /// A list that is not there is empty.
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| format!("{}: {error}", path.display()))?,
        };
        let mut remark = "";
        let mut remarks = BTreeMap::new();
        for line in text.lines() {
            match line.strip_prefix("    ") {
                Some(name) => drop(remarks.insert(name.to_owned(), remark.to_owned())),
                None => remark = line,
            }
        }
        Ok(Self(remarks))
    }

    pub fn remark(&self, case: &str) -> Option<&str> {
        let by_pattern = || part_ends(case).find_map(|end| self.0.get(&format!("{}*", &case[..end])));
        self.0.get(case).or_else(by_pattern).map(String::as_str)
    }
}

/// Where a pattern may cut a name.
fn part_ends(name: &str) -> impl Iterator<Item = usize> {
    name.match_indices(['.', '/', '_', '-']).map(|(at, _)| at + 1)
}

/// Writes the list of all the cases of a file, or removes it if there is nothing to say.
pub fn write(path: &Path, mut cases: Vec<Remarked<'_>>) -> io::Result<()> {
    cases.sort();
    let mut names: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (name, remark) in &cases {
        if let Some(remark) = remark {
            names.entry(remark).or_default().push(pattern(name, remark, &cases));
        }
    }
    if names.is_empty() {
        return if path.exists() { fs::remove_file(path) } else { Ok(()) };
    }
    let section = |(remark, mut names): (&str, Vec<String>)| {
        names.dedup();
        format!("{remark}\n    {}\n", names.join("\n    "))
    };
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, names.into_iter().map(section).collect::<Vec<_>>().join("\n"))
}

/// The shortest pattern for `name` that covers several of the sorted `cases`, all with this remark. Or else the name.
fn pattern(name: &str, remark: &str, cases: &[Remarked<'_>]) -> String {
    let is_alike = |start: &&str| {
        let rest = &cases[cases.partition_point(|(other, _)| other < start)..];
        let covered = &rest[..rest.partition_point(|(other, _)| other.starts_with(start))];
        covered.len() > 1 && covered.iter().all(|(_, other)| other.as_deref() == Some(remark))
    };
    part_ends(name).map(|end| &name[..end]).find(is_alike).map_or_else(|| name.to_owned(), |start| format!("{start}*"))
}
