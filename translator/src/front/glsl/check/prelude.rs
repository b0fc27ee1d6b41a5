//! What nearly every file of the checker speaks of. Each file names the parts of the IR that it uses itself.

pub(super) use shadebake_types::Stage;

pub(super) use super::Checker;
pub(super) use super::emit::{Class, Value};
pub(super) use super::implicit::Sizing;
pub(super) use super::scope::Symbol;
pub(super) use super::suggest::Wanted;
pub(super) use super::traits::*;
pub(super) use crate::base::bounds;
pub(super) use crate::base::diagnostic::Code;
pub(super) use crate::base::names::Name;
pub(super) use crate::base::source::Span;
pub(super) use crate::front::glsl::ast::{Ident, List, Node};
pub(super) use crate::front::glsl::extension::{Extension as X, NEVER};
pub(super) use crate::front::glsl::feature::*;
pub(super) use crate::front::glsl::gate::{Gate, since, with};
pub(super) use crate::front::glsl::qualifier::Qualifier;
