//! Reads the framebuffer as the version does: through `gl_LastFragData`, or through `inout` outputs.
//!
//! ```text
//! inout vec4 color;          out vec4 color;  void main() { color = gl_LastFragData[0]; … }
//! gl_LastFragData[0]         inout vec4 frag_color;  void main() { last_frag_data[0] = frag_color; … }
//! ```

use super::outputs::VEC4;
use crate::back::glsl::build;
use crate::ir::*;
use crate::passes::emulate::framebuffer::last_frag_data;

/// For a version without declared outputs. It runs before they become `gl_FragData`.
pub(super) fn from_last_frag_data(module: &mut Module) {
    let mut prologue = Vec::new();
    for var in module.globals.clone() {
        let Variable { ty, precision, qualifiers, span, .. } = module[var];
        let element = module.innermost(ty);
        if !qualifiers.fetched || element.scalar() != Some(Scalar::F32) {
            continue;
        }
        (module[var].qualifiers.fetched, module[var].referenced) = (false, true);
        let (first, count) = (qualifiers.location.unwrap_or(0), module.element_count(ty));
        let data = module.array(VEC4, Length::Fixed(first + count));
        let known = last_frag_data(module).map(|(data, _)| data);
        let name = module.names.intern("gl_LastFragData");
        let last =
            known.unwrap_or_else(|| module.add_global(Variable::new(name, data, precision, Storage::Input, span)));
        module[last].qualifiers.builtin = Some(BuiltinVar::LastFragData);
        module[last].precision = module[last].precision.max(precision);
        if module.element_count(module[last].ty) < first + count {
            module[last].ty = data;
        }
        let (whole, last) = (module.add_var_expr(var, span), module.add_var_expr(last, span));
        for position in 0..count {
            let place = if ty == element { whole } else { build::part(module, whole, position) };
            let mut value = build::part(module, last, first + position);
            if element != VEC4 {
                let kind = ExprKind::Swizzle(value, Swizzle::run(0, element.components()));
                value = module.add_expr(kind, element, precision, span);
            }
            prologue.push(build::store(module, place, value));
        }
    }
    build::run_first(module, prologue);
}

/// For the other versions. It runs after `gl_FragColor` and `gl_FragData` have become declared outputs.
pub(super) fn from_outputs(module: &mut Module) {
    let Some((var, elements)) = last_frag_data(module) else { return };
    let Variable { precision, span, .. } = module[var];
    (module[var].storage, module[var].qualifiers) = (Storage::Private, Qualifiers::NONE);
    module[var].name = module.names.intern("last_frag_data");
    let (whole, mut prologue) = (module.add_var_expr(var, span), Vec::new());
    for location in elements {
        let position = |output: VarId| {
            let Variable { ty, storage, qualifiers, .. } = module[output];
            let is_colour = storage == Storage::Output && qualifiers.index != Some(1) && module.innermost(ty) == VEC4;
            let position = location.checked_sub(qualifiers.location.filter(|_| is_colour)?)?;
            (position < module.element_count(ty)).then_some((output, position))
        };
        // An attachment that is only read gets its own value back.
        let (output, position) = module.globals.iter().copied().find_map(position).unwrap_or_else(|| {
            let name = module.names.intern(&format!("attachment{location}"));
            let mut output = Variable::new(name, VEC4, precision, Storage::Output, span);
            output.qualifiers.location = Some(location);
            (module.add_global(output), 0)
        });
        module[output].qualifiers.fetched = true;
        module[output].precision = module[output].precision.max(precision);
        let value = module.add_var_expr(output, span);
        let value = if module[output].ty == VEC4 { value } else { build::part(module, value, position) };
        let place = build::part(module, whole, location);
        prologue.push(build::store(module, place, value));
    }
    build::run_first(module, prologue);
}
