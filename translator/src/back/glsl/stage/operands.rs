//! Puts the calls of built-ins into the forms that the version takes.
//!
//! ```text
//! interpolateAtCentroid(v.x)             interpolateAtCentroid(v).x
//! subgroupBroadcast(v, dynamic)          subgroupShuffle(v, dynamic)
//! textureOffset(cascades, at, step)      textureGradOffset(cascades, at, dFdx(at.xy), dFdy(at.xy), step)
//! ```

use shadebake_types::Stage;

use crate::analysis::is_constant;
use crate::back::glsl::edition::{DERIVATIVE_CONTROL, Edition, NEVER, since};
use crate::ir::Builtin::*;
use crate::ir::build::{self, Term};
use crate::ir::{self, Dim, Expr, ExprKind, ImageType, Module, TextureAccess, TextureFunction, TextureOffset, Type};

pub fn operands(module: &mut Module, edition: Edition) {
    let is_wanted = |node: &Expr| {
        let ExprKind::Builtin(builtin, _) = node.kind else { return false };
        match builtin {
            Texture(TextureFunction { access: TextureAccess::Sample, offset: TextureOffset::One, .. }) => {
                !edition.legacy && !edition.has(since(430, NEVER))
            }
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => true,
            DfdxCoarse | DfdyCoarse | FwidthCoarse => !edition.can_have(DERIVATIVE_CONTROL),
            Subgroup(ir::Subgroup::Broadcast) => !edition.has_arb_ballot,
            _ => false,
        }
    };
    build::replace_nodes(module, &is_wanted, &mut rewrite);
}

fn rewrite(call: Term<'_>) -> Option<Term<'_>> {
    let ExprKind::Builtin(builtin, arguments) = call.kind else { return None };
    let other = match builtin {
        Texture(function) => return with_gradients(call, function),
        // A plain derivative is coarse or fine, and a driver may give the fine one for either (GLSL 4.60, 8.14.1).
        DfdxCoarse => Dfdx,
        DfdyCoarse => Dfdy,
        FwidthCoarse => Fwidth,
        Subgroup(_) if is_constant(&call.b.module(), call.operands()[1].id) => return None,
        Subgroup(_) => Subgroup(ir::Subgroup::Shuffle),
        _ => return Some(interpolate_whole(call, builtin)),
    };
    Some(call.b.node(ExprKind::Builtin(other, arguments), call.ty, call.precision))
}

fn interpolate_whole(call: Term<'_>, builtin: ir::Builtin) -> Term<'_> {
    let mut arguments = call.operands();
    let part = arguments[0];
    let Some(&vector @ Term { ty: Type::Vector(..), .. }) = part.operands().first() else { return call };
    arguments[0] = vector;
    part.with_base(interpolate_whole(
        call.b.builtin(builtin, &arguments, vector.ty).with_precision(vector.precision),
        builtin,
    ))
}

/// Early versions have no `textureOffset` of a `sampler2DArrayShadow`.
fn with_gradients(call: Term<'_>, function: TextureFunction) -> Option<Term<'_>> {
    let [sampler, coordinate, offset] = call.operands()[..] else { return None };
    let Type::Image(ImageType { dim: Dim::D2, arrayed: true, shadow: true, .. }) = sampler.ty else { return None };
    let xy = coordinate.components(0, 2);
    let is_fragment = call.b.module().stage == Stage::Fragment;
    let [dx, dy] = [Dfdx, Dfdy].map(|derivative| if is_fragment { xy.apply(derivative, &[]) } else { xy.like(0) });
    let graded = Texture(TextureFunction { access: TextureAccess::Grad, ..function });
    Some(call.b.builtin(graded, &[sampler, coordinate, dx, dy, offset], call.ty).with_precision(call.precision))
}
