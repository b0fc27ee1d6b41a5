//! Makes `gl_PointSize` a plain global, for a target whose points are one pixel.

use crate::analysis::{Usage, used_builtin};
use crate::base::diagnostic::{Code, Report};
use crate::ir::*;

/// Warns of each size but the constant 1, in the name of `target`.
pub fn drop_point_size(module: &mut Module, target: &str, report: &mut Report) {
    let Some(var) = used_builtin(module, BuiltinVar::PointSize, Storage::Output) else { return };
    for function in Usage::of(module).functions {
        build::each_stmt(&module[function].body, &mut |stmt| {
            if let StmtKind::Store(place, value) = stmt.kind
                && module.root(place) == Some(var)
                && module.constant(value).is_none_or(|size| module[size] != [Scalar::F32.one()])
            {
                report.warning(Code::Approximated, stmt.span, format!("{target} draws every point as one pixel"));
            }
        });
    }
    build::make_private(module, var);
}
