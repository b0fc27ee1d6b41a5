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
        block(module, &module[function].body, &mut uses);
    }
    uses
}

fn block(module: &Module, stmts: &Block, uses: &mut [TextureUse]) {
    for stmt in stmts {
        stmt.each_expr(&mut |expr| expression(module, expr, uses));
        stmt.each_block(&mut |inner| block(module, inner, uses));
    }
}

fn expression(module: &Module, expr: ExprId, uses: &mut [TextureUse]) {
    let Expr { kind, ty, .. } = module[expr];
    let unused = TextureUse::default();
    let found = match (kind, ty) {
        (ExprKind::Const(_) | ExprKind::Var(_), _) => return,
        (ExprKind::Builtin(Builtin::ImageLoad, _), _) => Some(TextureUse { read: true, ..unused }),
        (ExprKind::Builtin(Builtin::ImageStore, _), _) => Some(TextureUse { written: true, ..unused }),
        (ExprKind::Builtin(Builtin::ImageAtomic(_) | Builtin::Optional(Optional::ImageAtomic(_)), _), _) => {
            Some(TextureUse { read: true, written: true, atomic: true, ..unused })
        }
        (ExprKind::Construct(_), Type::Image(image)) if image.shadow => Some(TextureUse { compared: true, ..unused }),
        _ => None,
    };
    if let Some(TextureUse { read, written, atomic, compared }) = found
        && let Some(var) = module.operand(kind, 0).and_then(|image| module.root(image))
    {
        let known = &mut uses[var.0 as usize];
        known.read |= read;
        known.written |= written;
        known.atomic |= atomic;
        known.compared |= compared;
    }
    let mut position = 0;
    while let Some(operand) = module.operand(kind, position) {
        expression(module, operand, uses);
        position += 1;
    }
}
