//! The words that a version reserves, and the names that the writer keeps for itself.

use shadebake_types::Stage;

use super::edition::Edition;
use crate::back::text::LONGEST_NAME;
use crate::base::names::hash;
use crate::front::glsl::Language;
use crate::front::glsl::extension::{Extension, ExtensionSet, Extensions};
use crate::front::glsl::gate::Context;
use crate::front::glsl::keyword::{Word, classify, is_reserved_by_compilers};
use crate::front::glsl::library::function_rows;

/// Starts the name of a function that stands for a built-in.
pub const HELPER_PREFIX: &str = "emulated_";
/// Starts the macro of a specialization constant. Its id follows.
pub const MACRO_PREFIX: &str = "SPEC_CONSTANT_";

/// The macro for the number of views, where the source does not give it.
pub const VIEW_COUNT: &str = "NUM_VIEWS_OVR";

/// The driver's own constant, which the IR holds as a specialization constant.
pub const DRAW_BUFFERS: &str = "gl_MaxDrawBuffers";

pub struct Words {
    context: Context,
}

impl Words {
    /// The words of `edition` with these extensions enabled.
    pub fn new<'a>(edition: Edition, extensions: impl Iterator<Item = &'a str>) -> Self {
        let compatibility = !edition.es && edition.number < 140;
        let language = Language { version: edition.number, es: edition.es, compatibility, vulkan: false, opengl: true };
        let known = extensions.filter_map(|name| Extension::find(name, language));
        let enabled = known.fold(ExtensionSet::EMPTY, |set, extension| set.with(extension.enables()));
        let extensions = Extensions { enabled, ..Extensions::default() };
        Self { context: Context { language, stage: Stage::Fragment, extensions } }
    }

    pub fn is_reserved(&self, word: &str, word_hash: u32) -> bool {
        let Language { version, es, .. } = self.context.language;
        let is_claimed = match word.as_bytes() {
            _ if version == 100 && word.len() > LONGEST_NAME => true,
            // The prefixes of macros, and of what WebGL adds.
            [b'G', b'L', b'_', ..] => true,
            [b'w', b'e', b'b', b'g', b'l', b'_', ..] | [b'_', b'w', b'e', b'b', b'g', b'l', b'_', ..] => es,
            [b'S', b'P', ..] => {
                word.strip_prefix(MACRO_PREFIX).is_some_and(|id| id.starts_with(|first: char| first.is_ascii_digit()))
            }
            [b'e', b'm', ..] => {
                word.strip_prefix(HELPER_PREFIX).is_some_and(|name| is_function(name, hash(name.as_bytes())))
            }
            // Compilers take these layout qualifiers for keywords.
            b"shared" | b"packed" | b"row_major" => version >= 140,
            b"case" => true,
            [b'N', b'U', ..] => word == VIEW_COUNT,
            _ => false,
        };
        is_claimed
            || is_reserved_by_compilers(word, word_hash)
            || !matches!(classify(word, word_hash, &self.context), Word::Identifier)
    }

    /// Whether a global variable cannot have the name of this built-in function.
    ///
    /// From ES 3.00 on, built-ins are in the global scope. Elsewhere a variable may hide one, but a stage must not hide
    /// a texture function that the source knew by another name.
    pub fn is_taken_globally(&self, word: &str, word_hash: u32) -> bool {
        let rows = function_rows(word, word_hash);
        let Language { version, es, .. } = self.context.language;
        let is_in = |&stage: &Stage| rows.iter().any(|row| Context { stage, ..self.context }.allows(&row.gate));
        !rows.is_empty()
            && ((es && version >= 300) || word.starts_with("tex") || word.starts_with("shadow"))
            && Stage::ALL.iter().any(is_in)
    }
}

/// Whether any version has a built-in function of this name. Drivers declare some beyond the version's own.
pub fn is_function(word: &str, word_hash: u32) -> bool {
    !function_rows(word, word_hash).is_empty()
}
