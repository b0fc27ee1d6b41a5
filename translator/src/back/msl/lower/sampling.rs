//! The functions that read a texture through a sampler.
//!
//! Metal takes the layer and the reference as arguments of their own, and has no projective form. A rectangle is a 2D
//! texture whose coordinates are divided by its size, so it needs no special sampler.

use shadebake_types::{MetalVersion, Stage};

use super::Lowering;
use super::helper;
use super::image::Texture;
use crate::back::msl::cpp::NodeId;
use crate::ir::*;

impl Lowering<'_> {
    pub(super) fn lookup(&mut self, texture: Texture, function: TextureFunction, arguments: &[ExprId]) -> NodeId {
        let roles = function.arguments(texture.ty, arguments);
        let texel = match function.access {
            TextureAccess::Gather => return self.gather(texture, function, &roles),
            TextureAccess::Fetch => {
                let mut operands = self.texel(texture, roles.coordinate, roles.offset);
                let last = roles.sample.or(roles.lod.filter(|_| !texture.is_line()));
                operands.extend(last.map(|last| self.value_as(last, Scalar::U32)));
                self.read(texture, "read", &operands)
            }
            _ => {
                let mut operands = self.leading_arguments(texture, function, &roles);
                if !texture.is_line() {
                    operands.extend(self.level_of_detail(texture, &roles));
                    operands.extend(texture.least_level.map(|level| self.code.call("metal::min_lod_clamp", &[level])));
                    operands.extend(roles.offset.map(|offset| self.planar(texture, offset, "int2($0, 0)")));
                }
                let method = if texture.ty.shadow { "sample_compare" } else { "sample" };
                self.read(texture, method, &operands)
            }
        };
        match texture.is_depth && !texture.ty.shadow {
            true => self.code.pattern("float4($0, 0.0, 0.0, 1.0)", &[texel]),
            false => texel,
        }
    }

    /// The sampler of `expr`, which is combined or constructed.
    fn sampler(&mut self, texture: Texture, expr: ExprId) -> NodeId {
        let found = match self.module[expr].kind {
            ExprKind::Construct(parts) => self.resource(self.module.operands[parts.start + 1]),
            _ => self.plan.companions[texture.var.0 as usize].map(|sampler| (sampler, texture.index)),
        };
        match found {
            Some((var, index)) => self.opaque(var, index),
            None => self.unexpected("a sampler that is no part of a global"),
        }
    }

    /// The sampler, the position, the layer and the reference.
    pub(super) fn leading_arguments(
        &mut self,
        texture: Texture,
        function: TextureFunction,
        roles: &TextureArguments,
    ) -> Vec<NodeId> {
        let ty = self.module[roles.coordinate].ty;
        let size = ty.components();
        let len = texture.ty.dim.coordinates();
        let mut whole = self.value(roles.coordinate);
        if len < size {
            whole = self.share(whole, ty);
        }
        let divisor = if function.projective { Some(self.part(whole, size, size - 1, 1)) } else { None };
        let projected = |lowering: &mut Self, first: u8, len: u8| {
            let part = lowering.part(whole, size, first, len);
            divisor.map_or(part, |divisor| lowering.code.binary(BinaryOp::Divide, part, divisor))
        };
        let mut position = projected(self, 0, len);
        match (texture.ty.dim, roles.offset) {
            (Dim::D1, _) if texture.is_depth => position = self.code.pattern("float2($0, 0.5)", &[position]),
            (Dim::D1, Some(offset)) => {
                let operands = [self.value(offset), texture.node];
                let shift = self.code.pattern("float($0) / float(@1.get_width())", &operands);
                position = self.code.binary(BinaryOp::Add, position, shift);
            }
            _ => position = self.normalized(texture, position),
        }
        let mut operands = vec![self.sampler(texture, roles.sampler), position];
        if texture.ty.arrayed {
            let layer = [self.part(whole, size, len, 1), self.code.method(texture.node, "get_array_size", &[])];
            operands.push(self.call_helper(&helper::LAYER, &layer));
        }
        match roles.reference {
            Some(Reference::Component(component)) => operands.push(projected(self, component, 1)),
            Some(Reference::Argument(reference)) => operands.push(self.value(reference)),
            None => {}
        }
        operands
    }

    /// A position or a gradient, which for a rectangle is in texels.
    fn normalized(&mut self, texture: Texture, node: NodeId) -> NodeId {
        if !matches!(texture.ty.dim, Dim::Rect) {
            return node;
        }
        let size = self.code.pattern("float2(@0.get_width(), @0.get_height())", &[texture.node]);
        self.code.binary(BinaryOp::Divide, node, size)
    }

    /// The value of `expr`, put in `pattern` where Metal has one dimension more than GLSL.
    fn planar(&mut self, texture: Texture, expr: ExprId, pattern: &'static str) -> NodeId {
        let value = self.value(expr);
        if matches!(texture.ty.dim, Dim::D1) { self.code.pattern(pattern, &[value]) } else { value }
    }

    fn level_of_detail(&mut self, texture: Texture, roles: &TextureArguments) -> Option<NodeId> {
        let is_zero = |expr: ExprId| {
            self.module.constant(expr).is_some_and(|value| self.module[value].iter().all(|&bits| bits == 0))
        };
        let node = match (roles.lod, roles.bias, roles.gradients) {
            // GLSL has no other way to ask an array or a cube of shadows for level 0, and this form needs no MSL 2.3.
            (.., Some((across, down)))
                if texture.ty.shadow && is_zero(across) && is_zero(down) && texture.least_level.is_none() =>
            {
                return Some(self.code.word("metal::level(0.0)"));
            }
            (Some(lod), ..) if is_zero(lod) => return Some(self.code.word("metal::level(0.0)")),
            (Some(lod), ..) => {
                let lod = self.value(lod);
                self.code.call("metal::level", &[lod])
            }
            (_, Some(bias), _) => {
                let bias = self.value(bias);
                self.code.call("metal::bias", &[bias])
            }
            (.., Some((across, down))) => {
                let gradients = [across, down].map(|gradient| {
                    let gradient = self.planar(texture, gradient, "float2($0, 0.0)");
                    self.normalized(texture, gradient)
                });
                let option = match texture.ty.dim {
                    Dim::D3 => "metal::gradient3d",
                    Dim::Cube => "metal::gradientcube",
                    _ => "metal::gradient2d",
                };
                self.code.call(option, &gradients)
            }
            _ if matches!(self.module.stage, Stage::Fragment) => return None,
            _ if texture.least_level.is_some() => return Some(self.lacks("clamp of an implicit level in this stage")),
            _ => return Some(self.code.word("metal::level(0.0)")),
        };
        if texture.ty.shadow {
            self.require(MetalVersion::V2_3, "a shadow lookup with a level, a bias or gradients");
        }
        Some(node)
    }

    pub(super) fn query_lod(&mut self, texture: Texture, arguments: &[ExprId]) -> NodeId {
        if self.module.stage != Stage::Fragment {
            return self.lacks("`textureQueryLod` outside a fragment shader");
        }
        let position = self.value(arguments[1]);
        let mut position = self.share(position, self.module[arguments[1]].ty);
        if texture.is_line() {
            let pattern = "float2(0.0, metal::log2(float(@0.get_width()) * \
                           metal::max(metal::abs(metal::dfdx($1)), metal::abs(metal::dfdy($1)))))";
            return self.code.pattern(pattern, &[texture.node, position]);
        }
        self.require(MetalVersion::V2_3, "`textureQueryLod`");
        if texture.ty.dim == Dim::D1 {
            position = self.code.pattern("float2($0, 0.5)", &[position]);
        }
        let operands = [texture.node, self.sampler(texture, arguments[0]), position];
        self.code.pattern("float2(@0.calculate_clamped_lod($1, $2), @0.calculate_unclamped_lod($1, $2))", &operands)
    }
}
