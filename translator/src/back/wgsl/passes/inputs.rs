//! Computes the built-in inputs that the reader lacks.

use crate::analysis::used_builtin;
use crate::back::wgsl::unit::{Reader, Unit};
use crate::ir::BuiltinVar::*;
use crate::ir::build::{Builder, Term};
use crate::ir::*;

const IDS: Type = Type::Vector(Scalar::U32, 3);

pub fn computed_inputs(Unit { module, reader, .. }: &mut Unit) {
    // Nothing can draw to another layer or viewport than the first.
    [Layer, ViewportIndex].into_iter().for_each(|builtin| replace(module, builtin, &|b| b.int(0)));
    let [x, y, z] = module.modes.local_size.unwrap_or([1; 3]);
    let is_used = |builtin| used_builtin(module, builtin, Storage::Input).is_some();
    // naga numbers subgroups and their invocations only in a work group that is one row.
    if *reader == Reader::Wgpu && [y, z] != [1; 2] && (is_used(SubgroupId) || is_used(SubgroupInvocationId)) {
        module.modes.local_size = Some([x.saturating_mul(y).saturating_mul(z), 1, 1]);
        replace(module, LocalInvocationId, &|b| position(b, [x, y]));
        replace(module, GlobalInvocationId, &|b| {
            b.input(WorkGroupId, "gl_WorkGroupID", IDS) * b.bits(IDS, &[x, y, z].map(Bits::from)) + position(b, [x, y])
        });
    }
}

/// The position of the invocation in a work group of this width and height.
fn position(b: Builder<'_>, [x, y]: [u32; 2]) -> Term<'_> {
    let index = b.input(LocalInvocationIndex, "gl_LocalInvocationIndex", Type::UINT);
    b.vector(&[index % x, index / x % y, index / x / y])
}

fn replace(module: &mut Module, builtin: BuiltinVar, value: &dyn Fn(Builder<'_>) -> Term<'_>) {
    if let Some(var) = build::find_builtin(module, builtin, Storage::Input) {
        let value = build::expr(module, module[var].span, value);
        build::replace_uses(module, var, module[value].kind);
    }
}
