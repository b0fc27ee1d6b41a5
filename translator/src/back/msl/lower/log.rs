//! `debugPrintfEXT`, as Metal's logging.

use shadebake_types::MetalVersion;

use super::Lowering;
use crate::back::msl::cpp::NodeId;
use crate::base::names::Name;
use crate::ir::*;

impl Lowering<'_> {
    pub(super) fn log(&mut self, format: Name, arguments: &[ExprId]) -> NodeId {
        self.require(MetalVersion::V3_2, "`debugPrintfEXT`");
        let mut operands = vec![self.code.text(literal(&conversions(&self.module[format])))];
        for &argument in arguments {
            // A conversion states 32 or 64 bits.
            let scalar = match self.module[argument].ty {
                Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.bytes() > 4 => scalar,
                Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_float() => Scalar::F32,
                Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_signed() => Scalar::I32,
                _ => Scalar::U32,
            };
            operands.push(self.value_as(argument, scalar));
        }
        self.code.call("metal::os_log_default.log", &operands)
    }
}

/// The format with Metal's conversions: a vector of 32 bits has the length `hl`, and Vulkan's `%ul` is `%lu`.
fn conversions(format: &str) -> String {
    let mut text = String::new();
    let mut rest = format;
    while let Some((before, after)) = rest.split_once('%') {
        let tail = after.trim_start_matches(|c: char| c.is_ascii_digit() || "+-#. ".contains(c));
        text.extend([before, "%", &after[..after.len() - tail.len()]]);
        let (taken, written) = match tail.as_bytes() {
            [b'%', ..] => (1, "%".to_owned()),
            [b'u', b'l', ..] => (2, "lu".to_owned()),
            [b'v', b'2'..=b'4', b'l', ..] => (3, tail[..3].to_owned()),
            [b'v', b'2'..=b'4', ..] => (2, [&tail[..2], "hl"].concat()),
            _ => (0, String::new()),
        };
        text.push_str(&written);
        rest = &tail[taken..];
    }
    text + rest
}

/// A string literal of C++. Two `?` could start a trigraph.
fn literal(text: &str) -> String {
    let spelled = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    ["\"", &text.bytes().map(spelled).collect::<String>(), "\""].concat()
}
