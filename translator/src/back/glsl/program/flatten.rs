//! Decides which varyings of a vertex or a fragment shader, and which arrays of attributes, are taken apart.
//!
//! ```text
//! out Surface { vec3 normal; } surface;      out vec3 Surface_normal;  Surface surface;
//! ```

use shadebake_types::Stage;

use crate::back::glsl::Unit;
use crate::back::glsl::edition::*;
use crate::back::glsl::interface::name_instance;
use crate::ir::*;
use crate::link::declared;
use crate::passes::legalize::flatten::{self, Largest, Sharing};

/// Whether the target lacks varyings of this type between a vertex and a fragment shader.
pub fn is_needed(module: &Module, var: VarId, edition: Edition) -> bool {
    let ty = module[var].ty;
    match module.innermost(ty) {
        Type::Struct(id) if module[id].is_block => !edition.can_have(VARYING_BLOCKS),
        Type::Struct(id) if edition.es => {
            let is_aggregate = |member: &Member| matches!(member.ty, Type::Array(_) | Type::Struct(_));
            !edition.has(VARYING_STRUCTS) || matches!(ty, Type::Array(_)) || module[id].members.iter().any(is_aggregate)
        }
        Type::Struct(_) => !edition.has(VARYING_STRUCTS),
        _ => is_nested(module, ty) && (edition.es || !edition.can_have(ARRAYS_OF_ARRAYS)),
    }
}

fn is_nested(module: &Module, ty: Type) -> bool {
    matches!(ty, Type::Array(array) if matches!(module[array].element, Type::Array(_)))
}

/// Gives each element of a vertex input an attribute of its own, where the version lacks such arrays.
pub fn split_attributes(Unit { module, elements, .. }: &mut Unit, edition: Edition) {
    if module.stage != Stage::Vertex {
        return;
    }
    for var in declared(module, Storage::Input) {
        let ty = module[var].ty;
        let is_lacking = match ty {
            Type::Array(_) if is_nested(module, ty) => edition.es || !edition.can_have(ARRAYS_OF_ARRAYS),
            Type::Array(_) => !edition.has(ARRAY_ATTRIBUTES),
            _ => false,
        };
        // The locations that a wider type takes depend on the source's rules.
        let is_narrow = module.innermost(ty).scalar().is_some_and(|scalar| scalar.bytes() <= 4);
        if is_lacking && is_narrow {
            let known = module.globals.len();
            split(module, var, Largest::Matrix);
            elements.extend(module.globals[known..].iter().map(|&element| (var, element)));
        }
    }
}

pub fn split(module: &mut Module, var: VarId, largest: Largest) {
    name_instance(module, var);
    if module[var].referenced || module[var].storage == Storage::Output {
        let leaves = flatten::leaves(module, var, largest);
        flatten::flatten(module, leaves, Sharing::Apart);
    } else {
        build::make_private(module, var);
    }
}
