//! Looks for words in a shader's text, where a question is not worth translating for.

/// The words outside the comments of `text`, and each `@`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
            let length = if rest.starts_with("//") {
                rest.find(['\n', '\r']).unwrap_or(rest.len())
            } else if let Some(comment) = rest.strip_prefix("/*") {
                comment.find("*/").map_or(rest.len(), |end| end + 4)
            } else {
                word.max(first.len_utf8())
            };
            let (piece, after) = rest.split_at(length);
            rest = after;
            if word > 0 || first == '@' {
                return Some(piece);
            }
        }
    })
}

/// Whether `text` has `main`, `#pragma shader_stage` or a stage's attribute in WGSL.
pub fn has_entry(text: &str) -> bool {
    if !text.contains("main") && !text.contains("shader_stage") && !text.contains('@') {
        // UTF-16 hides both, and the translator says what to do about it.
        return text.contains("m\0a\0i\0n");
    }
    let mut last = "";
    words(text).any(|word| {
        let pair = (std::mem::replace(&mut last, word), word);
        matches!(pair, ("void", "main") | ("pragma", "shader_stage") | ("@", "vertex" | "fragment" | "compute"))
    })
}

/// Whether `text` names the macro, under any `#if`, or may paste its name together.
pub fn may_read(text: &str, name: &str) -> bool {
    let pastes = text.contains("##");
    (pastes || text.contains(name))
        && words(text).any(|word| word == name || (pastes && word.len() > 1 && name.starts_with(word)))
}
