//! Does in the coordinates of texture functions what a target's own functions leave out.
//!
//! ```text
//! texelFetchOffset(t, p, 0, offset)      texelFetch(t, p + offset, 0)
//! texture(layers, p)                     texture(layers, nearest_layer(p))
//! ```

use crate::ir::*;

pub fn add_fetch_offsets(module: &mut Module) {
    let is_wanted = |node: &Expr| {
        matches!(node.kind, ExprKind::Builtin(Builtin::Texture(function), _)
            if function.access == TextureAccess::Fetch && function.offset == TextureOffset::One)
    };
    build::replace_nodes(module, &is_wanted, &mut |call| {
        let ExprKind::Builtin(Builtin::Texture(function), _) = call.kind else { return None };
        let mut arguments = call.operands();
        let offset = arguments.pop()?;
        let has_layer = offset.ty != arguments[1].ty;
        arguments[1] = arguments[1] + if has_layer { call.b.vector(&[offset, call.b.int(0)]) } else { offset };
        Some(call.recalled(Builtin::Texture(TextureFunction { offset: TextureOffset::None, ..function }), &arguments))
    });
}

/// For naga, which truncates a layer where GLSL takes the nearest, and which panics unless the module has the type of
/// a texel's coordinate without its layer.
pub fn separate_layers(module: &mut Module) {
    use Builtin::{ImageLoad, ImageStore, Texture};
    let is_wanted = |node: &Expr| matches!(node.kind, ExprKind::Builtin(Texture(_) | ImageLoad | ImageStore, _));
    build::replace_nodes(module, &is_wanted, &mut |call| {
        let ExprKind::Builtin(builtin, _) = call.kind else { return None };
        let mut arguments = call.operands();
        let Type::Image(ImageType { arrayed: true, dim, .. }) = arguments[0].ty else { return None };
        let nearest = |name, layer| {
            call.b.helper(name, "p", &arguments[1..2], &|p| {
                p[0].at(layer).store(p[0].at(layer) + 0.5);
                Some(p[0])
            })
        };
        arguments[1] = match (arguments[1].ty, dim) {
            (Type::Vector(Scalar::I32, 3), _) => call.b.helper("texel_in_layer", "p", &arguments[1..2], &|p| {
                Some(call.b.vector(&[p[0].components(0, 2), p[0].at(2)]))
            }),
            (Type::Vector(Scalar::F32, _), Dim::D2) => nearest("nearest_layer", 2),
            (Type::Vector(Scalar::F32, _), Dim::Cube) => nearest("nearest_cube", 3),
            _ => return None,
        };
        Some(call.recalled(builtin, &arguments))
    });
}
