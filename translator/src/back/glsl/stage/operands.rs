//! Puts operands into the forms that OpenGL takes.
//!
//! ```text
//! interpolateAtCentroid(v.x)      interpolateAtCentroid(v).x
//! subgroupBroadcast(v, dynamic)   subgroupShuffle(v, dynamic)
//! wide << 3ul                     wide << int(3ul)
//! ```

use super::textures::texture_call;
use crate::back::glsl::build;
use crate::back::glsl::edition::{DERIVATIVE_CONTROL, Edition};
use crate::ir::*;
use crate::passes::legalize::operands::narrow_shift_counts;

pub fn operands(module: &mut Module, target: Edition) {
    narrow_shift_counts(module, Scalar::I32);
    let mut at = 0;
    while at < module.exprs.len() {
        let id = ExprId(at);
        if let ExprKind::Builtin(builtin, arguments) = module[id].kind {
            call(module, id, builtin, arguments, target);
        }
        at += 1;
    }
}

fn call(module: &mut Module, id: ExprId, builtin: Builtin, arguments: Operands, target: Edition) {
    match builtin {
        Builtin::Texture(function) => texture_call(module, id, function, arguments, target),
        Builtin::InterpolateAtCentroid | Builtin::InterpolateAtSample | Builtin::InterpolateAtOffset => {
            interpolate_whole(module, id, builtin, arguments);
        }
        // A plain derivative is coarse or fine, and a driver may give the fine one for either (GLSL 4.60, 8.14.1).
        Builtin::DfdxCoarse if !target.can_have(DERIVATIVE_CONTROL) => {
            module[id].kind = ExprKind::Builtin(Builtin::Dfdx, arguments)
        }
        Builtin::DfdyCoarse if !target.can_have(DERIVATIVE_CONTROL) => {
            module[id].kind = ExprKind::Builtin(Builtin::Dfdy, arguments)
        }
        Builtin::FwidthCoarse if !target.can_have(DERIVATIVE_CONTROL) => {
            module[id].kind = ExprKind::Builtin(Builtin::Fwidth, arguments)
        }
        Builtin::Subgroup(Subgroup::Broadcast)
            if !target.has_arb_ballot && !build::is_constant(module, module[arguments][1]) =>
        {
            module[id].kind = ExprKind::Builtin(Builtin::Subgroup(Subgroup::Shuffle), arguments);
        }
        _ => {}
    }
}

/// The new call is a later node, so it is looked at in its turn.
fn interpolate_whole(module: &mut Module, id: ExprId, builtin: Builtin, arguments: Operands) {
    let mut arguments = module[arguments].to_vec();
    let part = module[arguments[0]].kind;
    let (ExprKind::Swizzle(vector, _) | ExprKind::Index(vector, _)) = part else { return };
    let Expr { ty: ty @ Type::Vector(..), precision, .. } = module[vector] else { return };
    arguments[0] = vector;
    let whole = ExprKind::Builtin(builtin, module.add_operands(&arguments));
    let whole = module.add_expr(whole, ty, precision, module[id].span);
    module[id].kind = module.map_operands(part, &mut |_, operand| if operand == vector { whole } else { operand });
}
