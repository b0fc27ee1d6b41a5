//! Leaves on flattened inputs and outputs only the qualifiers that WGSL has, and makes two stages agree on them.

use crate::ir::*;
use crate::link::declared;

/// `modules` are in the order of their stages.
pub fn match_interpolation(modules: &mut [Module]) {
    modules.iter_mut().for_each(simplify);
    let [vertex, fragment] = modules else { return };
    for input in declared(fragment, Storage::Input).into_iter().map(|var| fragment[var].qualifiers) {
        for var in declared(vertex, Storage::Output) {
            let output = &mut vertex[var].qualifiers;
            if output.location == input.location {
                *output = Qualifiers { precise: output.precise, ..input };
            }
        }
    }
}

fn simplify(module: &mut Module) {
    for variables in [Storage::Input, Storage::Output].map(|storage| declared(module, storage)) {
        // Both sources of dual-source blending are marked, or neither.
        let is_dual = variables.iter().any(|&var| module[var].qualifiers.index == Some(1));
        for var in variables {
            let Variable { ty, qualifiers: own, .. } = module[var];
            let is_flat = own.interpolation == Some(Interpolation::Flat) || !ty.scalar().is_some_and(Scalar::is_float);
            module[var].qualifiers = Qualifiers {
                location: own.location,
                index: is_dual.then(|| own.index.unwrap_or(0)),
                interpolation: if is_flat { Some(Interpolation::Flat) } else { own.interpolation },
                centroid: own.centroid && !is_flat,
                sample: own.sample && !is_flat,
                precise: own.precise,
                ..Qualifiers::NONE
            };
        }
    }
}
