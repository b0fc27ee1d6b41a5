//! Rewrites the texture calls whose overload the version lacks, where another gives the same texels.
//!
//! ```text
//! textureOffset(cascades, at, step)      textureGradOffset(cascades, at, dFdx(at.xy), dFdy(at.xy), step)
//! ```

use shadebake_types::Stage;

use crate::back::glsl::build;
use crate::back::glsl::edition::{Edition, NEVER, since};
use crate::ir::*;

/// Rewrites the call `id` of `function`, if that is needed.
pub(super) fn texture_call(
    module: &mut Module,
    id: ExprId,
    function: TextureFunction,
    list: Operands,
    target: Edition,
) {
    let &[sampler, coordinate, offset] = &module[list] else { return };
    let is_layered_shadow =
        matches!(module[sampler].ty, Type::Image(ImageType { dim: Dim::D2, arrayed: true, shadow: true, .. }));
    let is_offset_sample = function.access == TextureAccess::Sample && function.offset == TextureOffset::One;
    if !is_layered_shadow || !is_offset_sample || target.legacy || target.has(since(430, NEVER)) {
        return;
    }
    let Expr { precision, span, .. } = module[coordinate];
    let vec2 = Type::Vector(Scalar::F32, 2);
    let [dx, dy] = if module.stage == Stage::Fragment {
        let xy = module.add_expr(ExprKind::Swizzle(coordinate, Swizzle::run(0, 2)), vec2, precision, span);
        [Builtin::Dfdx, Builtin::Dfdy].map(|derivative| build::builtin(module, derivative, &[xy]))
    } else {
        [module.add_constant(vec2, &[0; 2], span); 2]
    };
    let graded = Builtin::Texture(TextureFunction { access: TextureAccess::Grad, ..function });
    module[id].kind = ExprKind::Builtin(graded, module.add_operands(&[sampler, coordinate, dx, dy, offset]));
}
