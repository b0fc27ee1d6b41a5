//! Writes zero to each varying that the vertex shader leaves alone. GLSL 1.20 (4.3.6) does not link a fragment shader
//! that reads one.

use crate::analysis::Usage;
use crate::back::glsl::build;
use crate::back::glsl::edition::Edition;
use crate::ir::*;

pub fn unwritten_varyings(module: &mut Module, target: Edition) {
    if target.number != 120 {
        return;
    }
    let (usage, mut prologue) = (Usage::of(module), Vec::new());
    for var in module.globals.clone() {
        let Variable { ty, storage, qualifiers, assigned, span, .. } = module[var];
        let is_plain = module.innermost(ty).scalar() == Some(Scalar::F32) && qualifiers.interpolation.is_none();
        if storage == Storage::Output && build::is_varying(module, var) && is_plain && !(assigned && usage.uses(var)) {
            let zero = module.add_constant(ty, &vec![0; module.scalar_count(ty) as usize], span);
            let place = module.add_var_expr(var, span);
            prologue.push(build::store(module, place, zero));
        }
    }
    build::run_first(module, prologue);
}
