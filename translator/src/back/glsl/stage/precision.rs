//! Keeps the precision that a folded constant gave to an operation. A literal has none, so the constant gets a name.
//!
//! ```text
//! const highp float big = 1e9;  mediump float x;  x * (big + big)      const highp float constant = 2e9;  x * constant
//! ```

use crate::back::glsl::build;
use crate::back::glsl::edition::Edition;
use crate::ir::*;

pub fn constant_precision(module: &mut Module, target: Edition) {
    if !target.es {
        return;
    }
    let (count, mut at) = (module.exprs.len(), 0);
    while at < count {
        let kind = module.exprs[at].kind;
        let takes_precision = match kind {
            ExprKind::Builtin(builtin, _) => !matches!(builtin, Builtin::Texture(_)) && !builtin.has_effects(),
            ExprKind::Binary(..) | ExprKind::Construct(_) | ExprKind::Select(..) => true,
            _ => false,
        };
        if takes_precision {
            name_constant(module, ExprId(at));
        }
        at += 1;
    }
}

fn name_constant(module: &mut Module, operation: ExprId) {
    let kind = module[operation].kind;
    let (mut constant, mut highest, mut stated, mut position) = (None, 0, 0, 0);
    while let Some(operand) = module.operand(kind, position) {
        let node = &module[operand];
        match node.kind {
            ExprKind::Const(value) if node.precision as u8 > highest => {
                (constant, highest) = (Some((operand, value)), node.precision as u8);
            }
            ExprKind::Const(_) => {}
            _ if node.precision as u8 > stated => stated = node.precision as u8,
            _ => {}
        }
        // The right operand of a shift has no say.
        position +=
            if matches!(kind, ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, ..)) { 2 } else { 1 };
    }
    let Some((literal, value)) = constant else { return };
    let Expr { ty, precision, span, .. } = module[literal];
    if highest <= stated || ty.scalar().is_none() || !build::has_precision(module, ty) {
        return;
    }
    let variable = Variable::new(module.names.intern("constant"), ty, precision, Storage::Const, span);
    let var = module.add_global(Variable { init: Some(literal), value: Some(value), ..variable });
    let named = module.add_var_expr(var, span);
    module[operation].kind =
        module.map_operands(kind, &mut |_, operand| if operand == literal { named } else { operand });
}
