//! Guards the constant indices that are out of range while specialization constants have their defaults. Such an access
//! may never run, or be right for other values, but a compiler that reads text refuses it.
//!
//! ```text
//! if (COUNT > 4) sum += weights[4];      if (COUNT > 4) sum += weights[4 < COUNT ? 4 : 0];
//! ```

use crate::analysis::is_constant;
use crate::ir::*;

pub fn guard_specialized_indices(module: &mut Module) {
    if !module.globals.iter().any(|&var| matches!(module[var].storage, Storage::SpecConstant)) {
        return;
    }
    for at in (0..module.exprs.len()).map(ExprId) {
        let ExprKind::Index(base, index) = module[at].kind else { continue };
        let length = match module[base].ty {
            Type::Array(array) => module[array].length,
            Type::Vector(_, count) | Type::Matrix(_, count, _) => Length::Fixed(count.into()),
            _ => continue,
        };
        let is_outside = |&value: &i32| value < 0 || length.count().is_some_and(|count| value as u32 >= count);
        let Some(value) = default_index(module, index).filter(is_outside) else { continue };
        let guarded = build::rewrite(module, index, |index| {
            let index = index.to(Scalar::I32);
            let is_inside = if value < 0 { index.at_least(0) } else { index.less(index.b.length(length)) };
            is_inside.choose(index, 0)
        });
        module[at].kind = ExprKind::Index(base, guarded);
    }
}

fn default_index(module: &mut Module, index: ExprId) -> Option<i32> {
    let scalar = module[index].ty.scalar().filter(|_| is_constant(module, index))?;
    let value = module.constant(index).or_else(|| fold::default_value(module, index))?;
    Some(scalar.integer(module[value][0]) as i32)
}
