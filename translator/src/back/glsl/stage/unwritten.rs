//! Writes zero to each varying that the vertex shader leaves alone. GLSL 1.20 (4.3.6) does not link a fragment shader
//! that reads one.

use crate::analysis::Usage;
use crate::back::glsl::edition::Edition;
use crate::back::glsl::interface::is_varying;
use crate::ir::*;
use crate::link::declared;

pub fn unwritten_varyings(module: &mut Module, edition: Edition) {
    if edition.number != 120 {
        return;
    }
    let usage = Usage::of(module);
    let mut prologue = Vec::new();
    for var in declared(module, Storage::Output) {
        let Variable { ty, qualifiers, assigned, span, .. } = module[var];
        let is_plain = module.innermost(ty).scalar() == Some(Scalar::F32) && qualifiers.interpolation.is_none();
        if is_varying(module, var) && is_plain && !(assigned && usage.uses(var)) {
            build::append(module, span, &mut prologue, |b| b.var(var).store(b.bits(ty, &[0])));
        }
    }
    build::run_first(module, prologue);
}
