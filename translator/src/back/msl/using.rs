//! Brings the numeric types that a text names out of Metal's namespace.
//!
//! Matrices, and with early compilers vectors and `uint` too, are declared only there. A `using namespace metal` would
//! make every name of the library, in any later version, a reserved word.

use super::passes::is_numeric_type;

macro_rules! in_word {
    () => {
        b'a'..=b'z' | b'0'..=b'9' | b'A'..=b'Z' | b'_'
    };
}

/// The types that `text` names, each once. It looks at each byte of the output, so it is written for opt-level 0.
pub fn named_types(text: &str) -> Vec<String> {
    let mut types = Vec::new();
    let bytes = text.as_bytes();
    let mut rest = bytes;
    loop {
        // Each type has a size after the last letter of its scalar, or is `uint`, `ushort` or `uchar`.
        rest = match rest {
            [b'e' | b'f' | b'g' | b'l' | b'r' | b't', b'2'..=b'4', ..] | [b'u', b'c' | b'i' | b's', ..] => {
                let (mut before, mut after) = bytes.split_at(bytes.len() - rest.len());
                while let [earlier @ .., in_word!()] = before {
                    before = earlier;
                }
                while let [in_word!(), later @ ..] = after {
                    after = later;
                }
                add(bytes.split_at(bytes.len() - after.len()).0.split_at(before.len()).1, &mut types);
                after
            }
            [b' ', b' ', b' ', b' ', later @ ..] | [_, later @ ..] => later,
            [] => return types,
        };
    }
}

fn add(word: &[u8], types: &mut Vec<String>) {
    let mut others = types.as_slice();
    while let [known, later @ ..] = others {
        if known.len() == word.len() && known.as_bytes() == word {
            return;
        }
        others = later;
    }
    if is_numeric_type(word) {
        types.push(String::from_utf8_lossy(word).into_owned());
    }
}

/// Gives whole lines, one for each scalar type.
pub fn using_declarations(mut types: Vec<String>) -> String {
    types.sort_unstable();
    types.dedup();
    let mut lines = String::with_capacity(24 * types.len());
    for family in types.chunk_by(|first, second| first[..2] == second[..2]) {
        for row in family.chunks(4) {
            lines.extend(["using metal::", &row.join("; using metal::"), ";\n"]);
        }
    }
    lines
}
