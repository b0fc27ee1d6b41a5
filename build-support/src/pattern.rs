//! Patterns of paths in a folder, as in `.gitignore`.

/// Whether `pattern` names `path` or a folder that it lies in.
///
/// `*` and `?` stay inside a name, and `**` spans folders. A pattern with no `/` before its end matches at any depth.
pub fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.replace('\\', "/");
    let mut parts: Vec<&str> = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.is_empty() {
        return false;
    }
    if !pattern.trim_end_matches('/').contains('/') {
        parts.insert(0, "**");
    }
    parts.push("**");
    wildcard(&parts, &path.split('/').collect::<Vec<_>>(), "**", |part, name| {
        let characters = |text: &str| Vec::from_iter(text.chars());
        wildcard(&characters(part), &characters(name), '*', |wanted, found| wanted == '?' || wanted == found)
    })
}

/// `star` stands for any run of items. Each run between two stars takes the first place where it fits, so the time is
/// at most quadratic.
fn wildcard<T: Copy + PartialEq>(pattern: &[T], mut items: &[T], star: T, fits: fn(T, T) -> bool) -> bool {
    let is_run = |run: &[T], items: &[T]| run.iter().zip(items).all(|(&part, &item)| fits(part, item));
    let runs: Vec<&[T]> = pattern.split(|part| *part == star).collect();
    let [first, between @ .., last] = &runs[..] else { return pattern.len() == items.len() && is_run(pattern, items) };
    if !items.split_off(..first.len()).is_some_and(|start| is_run(first, start)) {
        return false;
    }
    for run in between.iter().filter(|run| !run.is_empty()) {
        let Some(at) = items.windows(run.len()).position(|window| is_run(run, window)) else { return false };
        items = &items[at + run.len()..];
    }
    items.len().checked_sub(last.len()).is_some_and(|at| is_run(last, &items[at..]))
}

#[test]
fn stars_stand_for_any_run() {
    let cases = [
        ("*.frag", "post/a.frag", "a.frag.glsl"),
        ("a?.vert", "aé.vert", "a.vert"),
        ("ab*ba", "abba", "aba"),
        ("*ab*ab*c", "xabyabcc", "xabc"),
        ("a**b", "ab", "a/b"),
        ("post/*.frag", "post/a.frag", "post/deep/a.frag"),
        ("post/**/a.frag", "post/a.frag", "x/post/a.frag"),
        ("**/old/*/a.*", "old/old/x/a.vert", "old/a.vert"),
        ("old/", "x/old/a.vert", "older/a.vert"),
    ];
    for (pattern, named, other) in cases {
        assert!(matches(pattern, named) && !matches(pattern, other), "{pattern}");
    }
}
