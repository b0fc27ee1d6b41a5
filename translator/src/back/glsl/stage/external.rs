//! Makes each `samplerExternalOES` a `sampler2D` on the desktop, which has no external images.

use crate::back::glsl::edition::Edition;
use crate::ir::extension::Extension;
use crate::ir::*;

pub fn external_images(module: &mut Module, target: Edition) {
    if target.es || !module.extensions.contains(Extension::EsExternalImage) {
        return;
    }
    let is_external = |ty: Type| matches!(module.innermost(ty), Type::Image(ImageType { dim: Dim::External, .. }));
    let mut members = module.structs.iter().flat_map(|definition| &definition.members);
    if !module.variables.as_slice().iter().any(|own| is_external(own.ty)) && !members.any(|own| is_external(own.ty)) {
        return;
    }
    for var in (0..module.variables.len()).map(VarId) {
        module[var].ty = plain(module, module[var].ty);
    }
    for expr in (0..module.exprs.len()).map(ExprId) {
        module[expr].ty = plain(module, module[expr].ty);
    }
    for id in (0..module.structs.len() as u32).map(StructId) {
        for at in 0..module[id].members.len() {
            module[id].members[at].ty = plain(module, module[id].members[at].ty);
        }
    }
}

fn plain(module: &mut Module, ty: Type) -> Type {
    match ty {
        Type::Image(image) if image.dim == Dim::External => Type::Image(ImageType { dim: Dim::D2, ..image }),
        Type::Array(array) => {
            let element = plain(module, module[array].element);
            module.array(element, module[array].length)
        }
        _ => ty,
    }
}
