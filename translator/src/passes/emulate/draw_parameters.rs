//! Gives every target both ways to count instances, and the parameters of a draw that it lacks as uniforms.
//!
//! ```text
//! gl_InstanceIndex      gl_InstanceID + gl_BaseInstance       in GLSL
//! gl_InstanceID         gl_InstanceIndex - gl_BaseInstance    in wgpu
//! gl_InstanceID         gl_InstanceIndex                      in SDL3's SPIR-V
//! gl_BaseInstance       uniform int shadebake_base_instance
//! ```

use shadebake_types::Stage;
use shadebake_types::reflection::raw::{BASE_INSTANCE, BASE_VERTEX, DRAW_ID};

use crate::ir::BuiltinVar::{BaseInstance, BaseVertex, DrawId, InstanceId, InstanceIndex};
use crate::ir::*;
use crate::link::{Declaration, Supplied};
use crate::options::target::{Feature, Row};

const UNIFORMS: [(BuiltinVar, &str, Feature); 3] = [
    (DrawId, DRAW_ID, Feature::DrawId),
    (BaseVertex, BASE_VERTEX, Feature::DrawBase),
    (BaseInstance, BASE_INSTANCE, Feature::DrawBase),
];

/// Adds the uniforms that any target reads to the first stage of a program, which is yet to be linked.
pub fn declare_parameters(module: &mut Module, rows: &[Row]) -> Vec<Supplied> {
    let mut supplied = Vec::new();
    if module.stage != Stage::Vertex {
        return supplied;
    }
    for (parameter, name, feature) in UNIFORMS {
        let mut readers = Vec::new();
        let mut span = module.span;
        for row in rows.iter().filter(|row| !row.has(feature)) {
            let derived = derived(row).filter(|_| parameter == BaseInstance);
            if let Some(var) = used(module, parameter).or_else(|| used(module, derived?)) {
                readers.push(*row);
                span = module[var].span;
            }
        }
        if !readers.is_empty() {
            let uniform = Variable::new(module.names.intern(name), Type::INT, Precision::High, Storage::Uniform, span);
            let var = module.add_global(Variable { referenced: true, ..uniform });
            supplied.push(Supplied { name, declaration: Declaration { stage: 0, var }, readers });
        }
    }
    supplied
}

/// Rewrites the first stage for a target. `supplied` has what [`declare_parameters`] gave.
pub fn draw_parameters(module: &mut Module, supplied: &[Supplied], row: &Row) {
    if module.stage != Stage::Vertex {
        return;
    }
    if row.has(Feature::ZeroFirstInstance)
        && let Some(var) = used(module, InstanceId)
    {
        let index = build::builtin_input(module, InstanceIndex, "gl_InstanceIndex", Type::INT, module[var].span);
        build::replace_uses(module, var, module[index].kind);
    }
    if let Some(var) = derived(row).and_then(|builtin| used(module, builtin)) {
        let (op, own, name) = match module[var].qualifiers.builtin {
            Some(InstanceIndex) => (BinaryOp::Add, InstanceId, "gl_InstanceID"),
            _ => (BinaryOp::Subtract, InstanceIndex, "gl_InstanceIndex"),
        };
        let own = build::builtin_input(module, own, name, Type::INT, module[var].span);
        let base = build::builtin_input(module, BaseInstance, "gl_BaseInstance", Type::INT, module[var].span);
        build::replace_uses(module, var, ExprKind::Binary(op, own, base));
    }
    for (parameter, name, feature) in UNIFORMS {
        let Some(uniform) = supplied.iter().find(|uniform| uniform.name == name) else { continue };
        match build::find_builtin(module, parameter, Storage::Input).filter(|_| !row.has(feature)) {
            Some(var) => build::replace_uses(module, var, ExprKind::Var(uniform.declaration.var)),
            None => module.globals.retain(|&var| var != uniform.declaration.var),
        }
    }
}

/// The count of instances that is worked out here from the other.
fn derived(row: &Row) -> Option<BuiltinVar> {
    let counts = [(InstanceId, Feature::InstanceId), (InstanceIndex, Feature::InstanceIndex)];
    counts.into_iter().find_map(|(count, feature)| (!row.has(feature)).then_some(count))
}

fn used(module: &Module, builtin: BuiltinVar) -> Option<VarId> {
    crate::analysis::used_builtin(module, builtin, Storage::Input)
}
