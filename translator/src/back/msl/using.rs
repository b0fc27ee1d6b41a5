//! Brings the numeric types that a text names out of Metal's namespace.
//!
//! Matrices, and with early compilers vectors and `uint` too, are declared only there. A `using namespace metal` would
//! make every name of the library, in any later version, a reserved word.

use super::passes::is_numeric_type;

/// A table with the bit 1 for each of `ones` and the bit 2 for each of `twos`.
const fn bits(ones: &[u8], twos: &[u8]) -> [u8; 256] {
    let mut table = [0; 256];
    let mut at = 0;
    while at < ones.len() + twos.len() {
        let (byte, bit) = if at < ones.len() { (ones[at], 1) } else { (twos[at - ones.len()], 2) };
        table[byte as usize] |= bit;
        at += 1;
    }
    table
}

/// Each type has a size after the last letter of its scalar, or is `uint`, `ushort` or `uchar`. Two bytes may be part
/// of one if their entries share a bit, which is rare enough for the branch to be predicted.
static FIRST: [u8; 256] = bits(b"efglrt", b"u");
static SECOND: [u8; 256] = bits(b"234", b"cis");

/// Gives whole lines, one for each scalar type.
pub fn using_declarations(text: &str) -> String {
    let bytes = text.as_bytes();
    let len = bytes.len();
    let mut types = Vec::with_capacity(16);
    let mut at = 1;
    while at < len {
        if FIRST[bytes[at - 1] as usize] & SECOND[bytes[at] as usize] != 0 {
            let mut start = at;
            while start > 0 && is_in_word(bytes[start - 1]) {
                start -= 1;
            }
            while at < len && is_in_word(bytes[at]) {
                at += 1;
            }
            let word = &text[start..at];
            if !types.contains(&word) && is_numeric_type(word.as_bytes()) {
                types.push(word);
            }
        }
        at += 1;
    }
    types.sort_unstable();
    let mut lines = String::with_capacity(24 * types.len());
    for family in types.chunk_by(|first, second| first[..2] == second[..2]) {
        for row in family.chunks(4) {
            lines.extend(["using metal::", &row.join("; using metal::"), ";\n"]);
        }
    }
    lines
}

#[inline(always)]
fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'A'..=b'Z' | b'_')
}
