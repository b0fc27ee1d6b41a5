//! Clamps every index that is not known to be in range.
//!
//! ```text
//! a[i]          a[clamp(i, 0, 3)]
//! items[u]      items[min(u, uint(max(items.length() - 1, 0)))]
//! ```

use shadebake_types::Stage;

use crate::ir::*;

pub fn clamp_indices(module: &mut Module) {
    let mut is_done = vec![false; module.exprs.len() as usize];
    build::expand_stmts(module, &mut |module, mut stmt, block| {
        let mut found = Vec::new();
        stmt.each_expr(&mut |whole| build::each_node(module, whole, &mut |expr| found.push(expr)));
        for expr in found {
            if let ExprKind::Index(base, index) = module[expr].kind
                && is_done.get_mut(expr.0 as usize).is_some_and(|is_done| !std::mem::replace(is_done, true))
                && let Some(index) = clamped(module, base, index)
            {
                module[expr].kind = ExprKind::Index(base, index);
            }
        }
        // The place may no longer have only constant indices, which the store of a call needs.
        if let StmtKind::Store(place, value) = stmt.kind
            && matches!(module[value].kind, ExprKind::Call(..) | ExprKind::Builtin(..))
            && build::any_node(
                module,
                place,
                &|node| matches!(node.kind, ExprKind::Index(_, index) if module.constant(index).is_none()),
            )
        {
            stmt.kind = StmtKind::Store(place, build::declare(module, "", value, Some(value), block));
        }
        block.push(stmt);
    });
}

fn clamped(module: &mut Module, base: ExprId, index: ExprId) -> Option<ExprId> {
    const MARK: Builtin = Builtin::Optional(Optional::NonUniform);
    let Expr { kind, ty, precision, span } = module[index];
    if let ExprKind::Builtin(MARK, only) = kind {
        let inner = clamped(module, base, module[only][0])?;
        return Some(build::builtin(module, MARK, &[inner]));
    }
    // It is in range, and an output must be indexed with exactly this.
    if module.stage == Stage::TessControl
        && matches!(kind, ExprKind::Var(var) if module[var].qualifiers.builtin == Some(BuiltinVar::InvocationId))
        && module.root(base).is_some_and(|var| module[var].storage == Storage::Output && module.is_per_vertex(var))
        && matches!(module[base].kind, ExprKind::Var(_))
    {
        return None;
    }
    let last = last_index(module, base, index)?;
    // The narrow types may not hold the last index.
    let scalar = ty.scalar()?;
    let wide = if scalar.bytes() < 4 { Type::INT } else { ty };
    // Before true integers there is no `clamp` of them, and WebGL 1 takes no function of ours in an index.
    let through = if module.facts.lacks_true_integers { Type::FLOAT } else { wide };
    let index = build::convert(module, index, through);
    let last = match module.constant_integer(last) {
        Some(last) => build::number(module, last as i64, index),
        None => build::convert(module, last, through),
    };
    let clamped = if scalar.is_signed() || scalar.bytes() < 4 {
        let zero = build::number(module, 0, index);
        build::builtin(module, Builtin::Clamp, &[index, zero, last])
    } else {
        build::builtin(module, Builtin::Min, &[index, last])
    };
    module[clamped] = Expr { precision: precision.max(module[last].precision), span, ..module[clamped] };
    Some(build::convert(module, clamped, wide))
}

/// The highest index of `base`, as an `int`. There is none where the index needs no check or the length is unknown.
fn last_index(module: &mut Module, base: ExprId, index: ExprId) -> Option<ExprId> {
    let (span, known) = (module[index].span, module.constant_integer(index));
    let precision = if module.facts.has_precisions { Precision::High } else { Precision::None };
    let length = match module[base].ty {
        Type::Array(id) => module[id].length,
        Type::Vector(_, count) | Type::Matrix(_, count, _) => Length::Fixed(count.into()),
        _ => return None,
    };
    let length = match length {
        _ if known == Some(0) => return None,
        Length::Fixed(count) => return known.is_none().then(|| build::int(module, count - 1, span)),
        Length::Specialized(var, _) => {
            let length = module.add_var_expr(var, span);
            build::convert(module, length, Type::INT)
        }
        Length::Runtime => {
            let is_bound = module.root(base).is_some_and(|var| module.globals.contains(&var));
            (is_bound && matches!(module[base].kind, ExprKind::Field(..))).then_some(())?;
            module.add_expr(ExprKind::ArrayLength(base), Type::INT, precision, span)
        }
    };
    let [zero, one] = [0, 1].map(|value| build::int(module, value, span));
    let last = build::binary(module, BinaryOp::Subtract, length, one);
    Some(build::builtin(module, Builtin::Max, &[last, zero]))
}
