//! Leaves only the constants that WGSL has: finite ones, and specialization constants that are plain scalars.
//!
//! ```text
//! layout(constant_id = 0) const int N = 4;  float a[N];     const int N = 4;  float a[4];
//! const int TWICE = 2 * M;                                  int TWICE;  void main() { TWICE = 2 * M; ... }
//! 1.0 / 0.0                                                 uintBitsToFloat(not_finite)
//! ```

use std::collections::HashMap;

use super::code::{Builder, map_exprs};
use crate::analysis::sizing_constants;
use crate::ir::*;

pub fn constants(module: &mut Module) {
    let frozen = sizing_constants(module);
    for (axis, constant) in std::mem::take(&mut module.modes.local_size_constants).into_iter().enumerate() {
        if let Some(value) = constant.and_then(|var| module[var].value) {
            module.modes.local_size.get_or_insert([1; 3])[axis] = module.scalars[value.start] as u32;
        }
    }
    for array in (0..module.arrays.len()).map(ArrayId) {
        if let Length::Specialized(_, count) = module[array].length {
            module[array].length = Length::Fixed(count);
        }
    }
    let mut prologue = Vec::new();
    for var in module.globals.clone() {
        let Variable { storage, qualifiers, init: Some(init), ty, span, .. } = module[var] else { continue };
        let is_plain = module.constant(init).is_some_and(|value| is_finite(module, ty, value));
        match storage {
            Storage::SpecConstant if frozen[var.0 as usize] || qualifiers.builtin.is_some() => {
                (module[var].storage, module[var].qualifiers) = (Storage::Const, Qualifiers::NONE);
            }
            Storage::SpecConstant if qualifiers.constant_id.is_some() => {}
            Storage::SpecConstant | Storage::Private if !is_plain || storage == Storage::SpecConstant => {
                (module[var].storage, module[var].init, module[var].value) = (Storage::Private, None, None);
                let place = module.add_var_expr(var, span);
                prologue.push(build::store(module, place, init));
            }
            // WGSL fills work-group memory with zeros.
            Storage::Shared => module[var].init = None,
            _ => {}
        }
    }
    build::run_first(module, prologue);

    let mut holders = HashMap::new();
    map_exprs(module, &mut |b, expr| {
        let value = b.module.constant(expr).filter(|&value| !is_finite(b.module, b.ty(expr), value))?;
        Some(computed(b, b.ty(expr), value, &mut holders))
    });
}

/// The types of the members, elements, columns or components of `ty`, each with its scalars in `value`.
fn parts(module: &Module, ty: Type, value: Scalars) -> Vec<(Type, Scalars)> {
    let types = match (ty, module.element(ty)) {
        (Type::Struct(id), _) => module[id].members.iter().map(|member| member.ty).collect(),
        (_, Some(element)) => vec![element; (u64::from(value.len) / module.scalar_count(element)) as usize],
        _ => Vec::new(),
    };
    let mut end = value.start;
    let place = |ty| {
        let len = module.scalar_count(ty) as u32;
        end += len;
        (ty, Scalars { start: end - len, len })
    };
    types.into_iter().map(place).collect()
}

fn is_finite(module: &Module, ty: Type, value: Scalars) -> bool {
    match module.innermost(ty).scalar() {
        Some(Scalar::F32) => module[value].iter().all(|&bits| Scalar::F32.float(bits).is_finite()),
        Some(_) => true,
        None => parts(module, ty, value).into_iter().all(|(ty, value)| is_finite(module, ty, value)),
    }
}

/// Builds a value at run time. `holders` has a variable for the bits of each infinity and NaN.
fn computed(b: &mut Builder<'_>, ty: Type, value: Scalars, holders: &mut HashMap<Bits, VarId>) -> ExprId {
    if is_finite(b.module, ty, value) {
        return b.expr(ExprKind::Const(value), ty);
    }
    if ty != Type::FLOAT {
        let parts = parts(b.module, ty, value).into_iter();
        let parts: Vec<ExprId> = parts.map(|(ty, value)| computed(b, ty, value, holders)).collect();
        return b.construct(ty, &parts);
    }
    let holder = *holders.entry(b.module[value][0]).or_insert_with(|| {
        let holder = b.variable("not_finite", Type::UINT, Storage::Private);
        b.module[holder].init = Some(b.expr(ExprKind::Const(value), Type::UINT));
        holder
    });
    let bits = b.name(holder);
    b.call(Builtin::UintBitsToFloat, &[bits], Scalar::F32)
}
