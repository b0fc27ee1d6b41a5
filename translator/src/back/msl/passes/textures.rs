//! Learns what the type of each storage image and separate texture has to state.

use crate::analysis::Usage;
use crate::ir::*;

#[derive(Clone, Copy, Default)]
pub struct TextureUse {
    pub read: bool,
    pub written: bool,
    /// Whether an atomic function works on it.
    pub atomic: bool,
    /// Whether a separate texture is combined into a shadow sampler.
    pub compared: bool,
}

/// Gives the uses by variable, or nothing if the shader has no such resource.
pub fn survey_textures(module: &Module, usage: &Usage) -> Vec<TextureUse> {
    let is_open = |&var: &VarId| match module.innermost(module[var].ty) {
        Type::Image(ImageType { kind: ImageKind::Storage | ImageKind::Texture, .. }) => usage.uses(var),
        _ => false,
    };
    if !module.globals.iter().any(is_open) {
        return Vec::new();
    }
    let mut uses = vec![TextureUse::default(); module.variables.len() as usize];
    for &function in &usage.functions {
        build::each_stmt(&module[function].body, &mut |stmt| {
            stmt.each_expr(&mut |expr| build::each_node(module, expr, &mut |node| record(module, node, &mut uses)));
        });
    }
    uses
}

fn record(module: &Module, expr: ExprId, uses: &mut [TextureUse]) {
    let Expr { kind: kind @ (ExprKind::Builtin(..) | ExprKind::Construct(_)), ty, .. } = module[expr] else { return };
    // The texel comes first.
    let is_sparse = matches!(kind, ExprKind::Builtin(Builtin::Optional(Optional::SparseImageLoad), _));
    let Some(var) = module.operand(kind, is_sparse.into()).and_then(|image| module.root(image)) else { return };
    let known = &mut uses[var.0 as usize];
    match kind {
        ExprKind::Builtin(Builtin::ImageLoad | Builtin::Optional(Optional::SparseImageLoad), _) => known.read = true,
        ExprKind::Builtin(Builtin::ImageStore, _) => known.written = true,
        ExprKind::Builtin(Builtin::ImageAtomic(_) | Builtin::Optional(Optional::ImageAtomic(_)), _) => {
            *known = TextureUse { read: true, written: true, atomic: true, ..*known };
        }
        _ => known.compared |= matches!(ty, Type::Image(image) if image.shadow),
    }
}
