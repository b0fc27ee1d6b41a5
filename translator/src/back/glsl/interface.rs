//! What the API and the other stages see of a global, and under which name.

use shadebake_types::Stage;

use crate::base::diagnostic::{Code, Report};
use crate::base::names::{Name, joined};
use crate::ir::*;
use crate::link::faces_the_host;

/// Whether a global is a block that has become plain uniforms, one for each member.
pub fn is_loose_block(module: &Module, var: VarId) -> bool {
    let Variable { storage, qualifiers, .. } = &module[var];
    matches!(storage, Storage::Uniform) && qualifiers.packing.is_none() && module.block(var).is_some()
}

/// [`Module::interface_name`], interned.
pub fn outer_name(module: &Module, var: VarId) -> Name {
    module.block(var).map_or(module[var].name, |id| module[id].name)
}

pub fn set_outer_name(module: &mut Module, var: VarId, name: &str) {
    let name = module.names.intern(name);
    match module.block(var) {
        Some(id) => module[id].name = name,
        None => module[var].name = name,
    }
}

/// OpenGL knows a block by the name of its type, so that becomes the name that the host has for it.
pub fn name_blocks_as_known(module: &mut Module) {
    if std::mem::take(&mut module.facts.names_blocks_by_variable) {
        for var in module.globals.clone() {
            if let Some(id) = module.block(var).filter(|_| module[var].storage.is_buffer()) {
                module[id].name = module[var].name;
            }
        }
    }
}

/// A control stage in SPIR-V may state the modes that only an evaluation shader can in GLSL.
pub fn drop_evaluation_modes(module: &mut Module, report: &mut Report) {
    let Modes { input_primitive, spacing, clockwise, point_mode, .. } = module.modes;
    let states_any = input_primitive.is_some() || spacing.is_some() || clockwise.is_some() || point_mode;
    if module.stage == Stage::TessControl && states_any {
        module.modes =
            Modes { input_primitive: None, spacing: None, clockwise: None, point_mode: false, ..module.modes };
        let message = "this stage sets the spacing and the winding, which GLSL takes only from the evaluation shader";
        report.warning(Code::Approximated, module.span, message).help("translate the two stages as one program");
    }
}

/// Gives a block an instance name, if it has none, so that its members leave the global scope.
pub fn name_instance(module: &mut Module, var: VarId) {
    if module[var].name == Name::NONE {
        module[var].name = module.names.intern(&joined(module.interface_name(var), "members"));
    }
}

/// Whether a global passes from one stage to the next.
pub fn is_varying(module: &Module, var: VarId) -> bool {
    let Variable { storage, qualifiers, .. } = &module[var];
    matches!(storage, Storage::Input | Storage::Output)
        && qualifiers.builtin.is_none()
        && !faces_the_host(module, *storage)
}

/// Whether the API or another stage sees a global.
pub fn is_interface(module: &Module, var: VarId) -> bool {
    matches!(module[var].storage, Storage::Input | Storage::Output | Storage::Uniform | Storage::Buffer)
}

/// Whether a global is a member of the output block `gl_PerVertex`.
pub fn is_vertex_output(module: &Module, var: VarId) -> bool {
    use BuiltinVar::{ClipDistance, CullDistance, PointSize, Position};
    matches!(module[var].qualifiers.builtin, Some(Position | PointSize | ClipDistance | CullDistance))
        && module[var].storage == Storage::Output
}

/// The built-in variables, with those that a redeclared block lists and no code names, which are not among the globals.
pub fn stated_builtins(module: &Module) -> impl Iterator<Item = VarId> {
    let all = (0..if module.redeclared.is_empty() { 0 } else { module.variables.len() }).map(VarId);
    let globals = module.globals.iter().copied().filter(|_| module.redeclared.is_empty());
    all.chain(globals).filter(|&var| module[var].qualifiers.builtin.is_some())
}

/// By struct: whether one of `globals` that the API or another stage sees is or holds it.
pub fn exposed_structs(module: &Module, globals: impl Iterator<Item = VarId>) -> Vec<bool> {
    fn mark(module: &Module, ty: Type, marks: &mut [bool]) {
        if let Type::Struct(id) = module.innermost(ty)
            && !std::mem::replace(&mut marks[id.0 as usize], true)
        {
            module[id].members.iter().for_each(|member| mark(module, member.ty, marks));
        }
    }
    let mut marks = vec![false; module.structs.len()];
    globals.filter(|&var| is_interface(module, var)).for_each(|var| mark(module, module[var].ty, &mut marks));
    marks
}
