//! Keeps each texel that is loaded inside its image, as WGSL promises.
//!
//! ```text
//! texelFetch(t, at, 0)      texelFetch(t, clamp(at, ivec2(0), textureSize(t, 0) - 1), 0)
//! ```

use crate::ir::build::{self, Term};
use crate::ir::*;

/// Whether the target tells how many levels and samples an image has. Without that, they are left to the device.
#[derive(Clone, Copy, PartialEq)]
pub enum Counts {
    Known,
    Unknown,
}

pub fn clamp_texels(module: &mut Module, counts: Counts) {
    if !module.facts.checks_texels {
        return;
    }
    let loads = |node: &Expr| {
        use Builtin::{ImageLoad, Texture};
        matches!(
            node.kind,
            ExprKind::Builtin(ImageLoad | Texture(TextureFunction { access: TextureAccess::Fetch, .. }), _)
        )
    };
    build::replace_nodes(module, &loads, &mut |call| {
        let mut arguments = call.operands();
        let (ExprKind::Builtin(builtin, _), Type::Image(ty)) = (call.kind, arguments[0].ty) else { return None };
        let image = arguments[0];
        if let Some(last) = arguments.get_mut(2).filter(|last| call.b.module().constant_integer(last.id) != Some(0)) {
            let query = if ty.multisampled { Builtin::TextureSamples } else { Builtin::TextureQueryLevels };
            *last =
                if counts == Counts::Known { within(*last, call.b.builtin(query, &[image], Type::INT)) } else { *last };
        }
        arguments[1] = within(arguments[1], image.size(ty, arguments.get(2).copied()));
        Some(call.recalled(builtin, &arguments))
    });
}

fn within<'b>(index: Term<'b>, count: Term<'b>) -> Term<'b> {
    index.min(count - 1).max(0)
}
