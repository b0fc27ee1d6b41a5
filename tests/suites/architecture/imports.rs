//! Reads which modules of a crate name which, from the paths that start with `crate`, `super` or `self`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// A module or an item, from the crate's root.
pub type ItemPath = Vec<String>;

/// Each module with each path that it names.
pub fn of_crate(folder: &Path) -> BTreeSet<(ItemPath, ItemPath)> {
    let mut all = BTreeSet::new();
    add_folder(folder, &[], &mut all);
    all
}

fn add_folder(folder: &Path, parent: &[String], all: &mut BTreeSet<(ItemPath, ItemPath)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.to_vec();
        module.extend((!["mod", "lib"].contains(&stem)).then(|| stem.to_owned()));
        if path.is_dir() {
            add_folder(&path, &module, all);
        } else {
            let named = of_text(&module, &fs::read_to_string(&path).unwrap());
            all.extend(named.into_iter().map(|named| (module.clone(), named)));
        }
    }
}

/// The paths that the code of `module` names.
pub fn of_text(module: &[String], text: &str) -> Vec<ItemPath> {
    let code = text.lines().map(|line| line.split("//").next().unwrap()).take_while(|line| *line != "mod tests {");
    let code = code.collect::<Vec<_>>().join(" ").replace("::", " :: ");
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let spaced: String = code.chars().flat_map(|c| if is_word(c) { vec![c] } else { vec![' ', c, ' '] }).collect();
    let tokens: Vec<&str> = spaced.split_whitespace().collect();
    let mut found = Vec::new();
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        match rest {
            // An exported macro is expanded elsewhere.
            ["$", "crate", after @ ..] => rest = after,
            ["crate" | "super" | "self", "::", ..] => rest = tree(rest, module.to_vec(), &mut found),
            _ => rest = &rest[1..],
        }
    }
    found
}

/// Reads `a::b` or `a::{b, c::d}`, and gives the tokens after it.
fn tree<'a>(tokens: &'a [&'a str], mut path: ItemPath, found: &mut Vec<ItemPath>) -> &'a [&'a str] {
    let (&first, mut rest) = tokens.split_first().unwrap();
    match first {
        "{" => {
            while rest[0] != "}" {
                rest = tree(rest, path.clone(), found);
                rest = &rest[rest.iter().position(|token| [",", "}"].contains(token)).unwrap()..];
                rest = rest.strip_prefix(&[","]).unwrap_or(rest);
            }
            return &rest[1..];
        }
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" => {}
        name => path.push(name.to_owned()),
    }
    match rest.strip_prefix(&["::"]) {
        Some(rest) => tree(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}
