//! Gives every target both ways to count instances, and the parameters of a draw that it lacks as uniforms.
//!
//! ```text
//! gl_InstanceIndex      gl_InstanceID + gl_BaseInstance       in GLSL
//! gl_InstanceID         gl_InstanceIndex - gl_BaseInstance    in wgpu
//! gl_InstanceID         gl_InstanceIndex                      in SDL3's SPIR-V
//! gl_BaseInstance       uniform int shadebake_base_instance
//! ```

use shadebake_types::reflection::raw::{BASE_INSTANCE, BASE_VERTEX, DRAW_ID};
use shadebake_types::{Stage, Target};

use crate::ir::BuiltinVar::{BaseInstance, BaseVertex, DrawId, InstanceId, InstanceIndex};
use crate::ir::*;
use crate::link::{Declaration, Supplied};
use crate::options::{Options, Preset};

const UNIFORMS: [(BuiltinVar, &str); 3] = [(DrawId, DRAW_ID), (BaseVertex, BASE_VERTEX), (BaseInstance, BASE_INSTANCE)];

/// Adds the uniforms that any target reads to the first stage of a program, which is yet to be linked.
pub fn declare_parameters(module: &mut Module, options: &Options) -> Vec<Supplied> {
    let mut supplied = Vec::new();
    if module.stage != Stage::Vertex {
        return supplied;
    }
    for (parameter, name) in UNIFORMS {
        let (mut readers, mut span) = (Vec::new(), module.span);
        for &target in options.targets.iter().filter(|&&target| lacks(options.reader_of(target), parameter)) {
            let derived = derived(options.reader_of(target)).filter(|_| parameter == BaseInstance);
            if let Some(var) = used(module, parameter).or_else(|| used(module, derived?)) {
                readers.push(target);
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

/// Rewrites the first stage for `target`. `supplied` has what [`declare_parameters`] gave.
pub fn draw_parameters(module: &mut Module, supplied: &[Supplied], target: Target, options: &Options) {
    if module.stage != Stage::Vertex {
        return;
    }
    // SDL's device has no draw parameters, and SDL has hosts draw from instance 0 where a shader counts instances.
    if (target, options.preset) == (Target::Spirv, Some(Preset::Sdl3))
        && let Some(var) = used(module, InstanceId)
    {
        let index = build::builtin_input(module, InstanceIndex, "gl_InstanceIndex", Type::INT, module[var].span);
        build::replace_uses(module, var, module[index].kind);
    }
    if let Some(var) = derived(options.reader_of(target)).and_then(|builtin| used(module, builtin)) {
        let (op, own, name) = match module[var].qualifiers.builtin {
            Some(InstanceIndex) => (BinaryOp::Add, InstanceId, "gl_InstanceID"),
            _ => (BinaryOp::Subtract, InstanceIndex, "gl_InstanceIndex"),
        };
        let own = build::builtin_input(module, own, name, Type::INT, module[var].span);
        let base = build::builtin_input(module, BaseInstance, "gl_BaseInstance", Type::INT, module[var].span);
        build::replace_uses(module, var, ExprKind::Binary(op, own, base));
    }
    for (parameter, name) in UNIFORMS {
        let Some(uniform) = supplied.iter().find(|uniform| uniform.name == name) else { continue };
        match build::find_builtin(module, parameter, Storage::Input).filter(|_| uniform.readers.contains(&target)) {
            Some(var) => build::replace_uses(module, var, ExprKind::Var(uniform.declaration.var)),
            None => module.globals.retain(|&var| var != uniform.declaration.var),
        }
    }
}

fn lacks(target: Target, parameter: BuiltinVar) -> bool {
    match target.glsl_version() {
        // From 4.40 on, the output asks for `GL_ARB_shader_draw_parameters`.
        Some(version) => version.is_es() || version.number() < 440,
        None => target == Target::Wgsl || (target == Target::Msl && parameter == DrawId),
    }
}

/// The count of instances that is worked out here from the other. The writers of SPIR-V and MSL have both.
fn derived(target: Target) -> Option<BuiltinVar> {
    match target {
        Target::Spirv | Target::Msl => None,
        Target::Wgsl => Some(InstanceId),
        _ => Some(InstanceIndex),
    }
}

fn used(module: &Module, builtin: BuiltinVar) -> Option<VarId> {
    crate::analysis::used_builtin(module, builtin, Storage::Input)
}
