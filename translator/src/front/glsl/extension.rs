//! The extensions that are enabled at one point of a shader.

use super::Language;
pub use crate::ir::extension::{Extension, ExtensionSet, NEVER};

impl Extension {
    /// The extension called `name`, if `language` may enable it.
    pub fn find(name: &str, language: Language) -> Option<Extension> {
        Self::named(name).filter(|extension| extension.is_available(language.source()))
    }
}

/// What the `#extension` lines so far have said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extensions {
    pub enabled: ExtensionSet,
    /// Those of `enabled` whose use draws a warning.
    pub warned: ExtensionSet,
}

impl Extensions {
    /// Drivers have had `GL_ARB_texture_rectangle` on without a line since before 1.40.
    pub fn initial(language: Language) -> Self {
        let enabled = if language.es { ExtensionSet::EMPTY } else { Extension::TextureRectangle.enables() };
        Self { enabled, warned: ExtensionSet::EMPTY }
    }
}
