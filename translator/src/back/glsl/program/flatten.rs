//! Splits a varying block or struct into its members, for a vertex or a fragment shader, and an array of attributes
//! into its elements.
//!
//! ```text
//! out Surface { vec3 normal; } surface;      out vec3 Surface_normal;  Surface surface;
//!                                            void main() { ...  Surface_normal = surface.normal; }
//! ```

use shadebake_types::Stage;

use crate::back::glsl::edition::*;
use crate::back::glsl::{Unit, build};
use crate::ir::*;

/// Whether the target lacks varyings of this type between a vertex and a fragment shader.
pub fn is_needed(module: &Module, var: VarId, target: Edition) -> bool {
    let ty = module[var].ty;
    match module.innermost(ty) {
        Type::Struct(id) if module[id].is_block => !target.can_have(VARYING_BLOCKS),
        Type::Struct(id) if target.es => {
            let is_aggregate = |member: &Member| matches!(member.ty, Type::Array(_) | Type::Struct(_));
            !target.has(VARYING_STRUCTS) || matches!(ty, Type::Array(_)) || module[id].members.iter().any(is_aggregate)
        }
        Type::Struct(_) => !target.has(VARYING_STRUCTS),
        _ => is_nested(module, ty) && (target.es || !target.can_have(ARRAYS_OF_ARRAYS)),
    }
}

fn is_nested(module: &Module, ty: Type) -> bool {
    matches!(ty, Type::Array(array) if matches!(module[array].element, Type::Array(_)))
}

/// Gives each element of a vertex input an attribute of its own, where the version lacks such arrays.
pub fn split_attributes(Unit { module, elements, output, .. }: &mut Unit, target: Edition) {
    if module.stage != Stage::Vertex {
        return;
    }
    for var in module.globals.clone() {
        let Variable { ty, storage, qualifiers, .. } = module[var];
        let is_lacking = match ty {
            Type::Array(_) if is_nested(module, ty) => target.es || !target.can_have(ARRAYS_OF_ARRAYS),
            Type::Array(_) => !target.has(ARRAY_ATTRIBUTES),
            _ => false,
        };
        // The locations that a wider type takes depend on the source's rules.
        let is_narrow = module.innermost(ty).scalar().is_some_and(|scalar| scalar.bytes() <= 4);
        if is_lacking && is_narrow && storage == Storage::Input && qualifiers.builtin.is_none() {
            let known = module.globals.len();
            flatten(module, var);
            elements.extend(&module.globals[known..]);
            output.elements.resize(elements.len(), (var, String::new()));
        }
    }
}

pub fn flatten(module: &mut Module, var: VarId) {
    let (original, name) = (module[var], module.interface_name(var).to_owned());
    let whole = module.add_var_expr(var, original.span);
    let mut splitter = Splitter { original, location: original.qualifiers.location, copies: Vec::new() };
    if original.referenced || original.storage == Storage::Output {
        splitter.split(module, whole, &name, original.qualifiers);
    }
    build::name_instance(module, var);
    let mut precise = original.qualifiers.precise;
    if let Some(id) = module.block(var) {
        precise |= module[id].members.iter().any(|member| member.qualifiers.precise);
        module[id].is_block = false;
        module[id].members.iter_mut().for_each(|member| member.qualifiers = Qualifiers::NONE);
    }
    module[var].storage = Storage::Private;
    module[var].qualifiers = Qualifiers { precise: precise && original.storage == Storage::Output, ..Qualifiers::NONE };
    match original.storage {
        Storage::Input => build::run_first(module, splitter.copies),
        _ => build::run_last(module, splitter.copies),
    }
}

struct Splitter {
    original: Variable,
    /// The location of the next part.
    location: Option<u32>,
    copies: Block,
}

impl Splitter {
    fn split(&mut self, module: &mut Module, place: ExprId, name: &str, qualifiers: Qualifiers) {
        let Expr { ty, precision, span, .. } = module[place];
        let stem = name.trim_end_matches('_');
        let is_attribute = module.stage == Stage::Vertex && self.original.storage == Storage::Input;
        match ty {
            Type::Struct(id) => {
                for position in 0..build::part_count(module, ty) {
                    let (member, part) = (module[id].members[position as usize], build::part(module, place, position));
                    self.location = member.qualifiers.location.or(self.location);
                    let name = format!("{stem}_{}", module[member.name].trim_start_matches('_'));
                    self.split(module, part, &name, if module[id].is_block { member.qualifiers } else { qualifiers });
                }
            }
            Type::Array(array) if is_attribute || matches!(module[array].element, Type::Array(_) | Type::Struct(_)) => {
                for position in 0..build::part_count(module, ty) {
                    let part = build::part(module, place, position);
                    self.split(module, part, &format!("{stem}_{position}"), qualifiers);
                }
            }
            _ => {
                let automatic = self.original.qualifiers.automatic;
                let qualifiers = Qualifiers { location: self.location, automatic, ..qualifiers };
                let name = module.names.intern(name);
                let leaf = module.add_global(Variable { name, ty, precision, qualifiers, ..self.original });
                let leaf = module.add_var_expr(leaf, span);
                let (to, from) = if self.original.storage == Storage::Input { (place, leaf) } else { (leaf, place) };
                self.copies.push(build::store(module, to, from));
                self.location = self.location.map(|location| location.saturating_add(locations(module, ty)));
            }
        }
    }
}

/// How many locations a scalar, a vector, a matrix or an array of them takes.
fn locations(module: &Module, ty: Type) -> u32 {
    let (scalar, columns, rows) = match module.innermost(ty) {
        Type::Matrix(scalar, columns, rows) => (scalar, columns, rows),
        Type::Vector(scalar, size) => (scalar, 1, size),
        _ => (Scalar::F32, 1, 1),
    };
    module.element_count(ty).saturating_mul(columns as u32 * (scalar.bytes() * rows as u32).div_ceil(16))
}
