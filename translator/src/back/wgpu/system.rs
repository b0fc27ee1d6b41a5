//! Fits the built-in variables and the modes of a stage to WGSL's.
//!
//! ```text
//! gl_PointSize      a private variable
//! gl_InstanceID     gl_InstanceIndex
//! ```

use shadebake_types::Stage;

use super::code::{Builder, each_block};
use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::ir::*;

pub fn system(module: &mut Module, report: &mut Report) {
    // Both are promises or hints here: `refuse` has seen to it that an early test changes nothing.
    (module.modes.depth, module.modes.early_fragment_tests) = (None, false);
    let (usage, mut has_position) = (Usage::of(module), false);
    for var in module.globals.clone() {
        match module[var].qualifiers.builtin {
            Some(BuiltinVar::FragColor | BuiltinVar::FragData) => {
                module[var].qualifiers.builtin = None;
                module[var].qualifiers.location.get_or_insert(0);
            }
            _ if !usage.uses(var) => {}
            Some(BuiltinVar::Position) => has_position = true,
            Some(BuiltinVar::PointSize) => point_size(module, var, report),
            _ => {}
        }
    }
    if module.stage == Stage::Vertex && !has_position {
        let mut b = Builder { span: module.span, module };
        let position = b.variable("gl_Position", Type::Vector(Scalar::F32, 4), Storage::Output);
        b.module[position].qualifiers.builtin = Some(BuiltinVar::Position);
        let place = b.name(position);
        let zero = b.filled(place, 0);
        build::run_first(module, vec![build::store(module, place, zero)]);
    }
}

fn point_size(module: &mut Module, var: VarId, report: &mut Report) {
    each_block(module, &mut |module, block| {
        for stmt in block {
            if let StmtKind::Store(place, value) = stmt.kind
                && module.root(place) == Some(var)
                && module.constant(value).is_none_or(|size| module[size] != [Scalar::F32.one()])
            {
                report.warning(Code::Approximated, stmt.span, "wgpu draws every point as one pixel");
            }
        }
    });
    (module[var].storage, module[var].qualifiers) = (Storage::Private, Qualifiers::NONE);
}
