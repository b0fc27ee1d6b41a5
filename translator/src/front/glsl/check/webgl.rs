//! The rules of WebGL that concern how a shader is written (WebGL 1.0, chapter 6; WebGL 2.0, chapter 5).

use super::*;
use crate::ir::Type;

impl Checker<'_> {
    pub(super) fn check_webgl_name(&mut self, name: Ident) {
        let text = &self.module[name.name];
        let longest = if self.context.language.version == 100 { 256 } else { 1024 };
        let (code, message) = match ["webgl_", "_webgl_"].into_iter().find(|prefix| text.starts_with(prefix)) {
            Some(prefix) => (Code::ReservedName, format!("WebGL reserves the names that start with `{prefix}`")),
            None if text.contains("__") => (Code::ReservedName, "WebGL reserves the names that hold `__`".into()),
            None if text.len() > longest => {
                (Code::Limit, format!("a name in this version of WebGL has at most {longest} characters"))
            }
            None => return,
        };
        self.error(code, name.span, message);
    }

    pub(super) fn check_webgl_struct(&mut self, ty: Type, span: Span) {
        if self.is_webgl && self.module.struct_depth(ty) > bounds::WEBGL_STRUCT_DEPTH {
            self.error(
                Code::Limit,
                span,
                format!("in WebGL, structs nest at most {} deep", bounds::WEBGL_STRUCT_DEPTH),
            );
        }
    }

    /// Checks an operand of `?:` or `,`.
    pub(super) fn check_webgl_operand(&mut self, operator: &str, ty: Type, span: Span) {
        if self.is_webgl && self.context.language.version == 300 && (ty == Type::Void || self.traits(ty).has(ARRAY)) {
            let message = format!("WebGL 2 does not apply `{operator}` to {}", self.quoted_type(ty));
            self.error(Code::InvalidOperand, span, message);
        }
    }
}
