//! One look at a module, by which the passes for what few shaders have are skipped.

use shadebake_types::Stage;

use crate::ir::*;

/// What the source may have. Dead nodes count too.
#[derive(Clone, Copy, Default)]
pub struct Census {
    /// An atomic, a barrier, a subgroup function or variable, another function with effects, or an optional one.
    pub actions: bool,
    pub images: bool,
    pub shadows: bool,
    pub interpolations: bool,
    pub derivatives: bool,
    pub dynamic_indices: bool,
    /// Scalars that do not have 32 bits.
    pub other_widths: bool,
}

impl Census {
    pub fn of(module: &Module) -> Self {
        use Builtin::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
        // The entry points of the other stages have barriers of their own.
        let mut found = Self { actions: !matches!(module.stage, Stage::Vertex | Stage::Fragment), ..Self::default() };
        let mut nodes = module.exprs.as_slice();
        while let [node, rest @ ..] = nodes {
            nodes = rest;
            match node.kind {
                ExprKind::Builtin(InterpolateAtCentroid | InterpolateAtOffset | InterpolateAtSample, _) => {
                    found.interpolations = true;
                }
                ExprKind::Builtin(builtin, _) => {
                    found.actions |= builtin.has_effects() || matches!(builtin, Builtin::Optional(_));
                    found.derivatives |= module.stage == Stage::Fragment && builtin.takes_derivatives();
                }
                ExprKind::Var(var) if matches!(node.ty, Type::Vector(Scalar::U32, 4)) => {
                    found.actions |= module[var].qualifiers.builtin.is_some();
                }
                ExprKind::Index(_, index) => found.dynamic_indices |= module.constant(index).is_none(),
                _ => {}
            }
            match node.ty {
                Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => {
                    found.other_widths |= !matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::Bool);
                }
                Type::Image(image) => {
                    found.images = true;
                    found.shadows |= image.shadow;
                }
                Type::Sampler { shadow } => found.shadows |= shadow,
                _ => {}
            }
        }
        // A pass may take such scalars out of an aggregate.
        let is_other = |ty| module.innermost(ty).scalar().is_some_and(|scalar| scalar.bytes() != 4);
        for definition in &module.structs {
            for member in &definition.members {
                found.other_widths |= is_other(member.ty);
            }
        }
        found.other_widths |= module.arrays.as_slice().iter().any(|array| is_other(array.element));
        found
    }
}
