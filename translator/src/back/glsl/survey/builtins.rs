//! Calls of built-in functions, and built-in variables.

use shadebake_types::{GlslVersion, Stage};

use super::Surveyor;
use crate::analysis::is_constant;
use crate::back::glsl::edition::*;
use crate::back::glsl::library::{arb_function, arb_variable, function_gate, variable_gate};
use crate::back::glsl::spelling;
use crate::back::glsl::spelling::Call;
use crate::base::names::Name;
use crate::base::source::Span;
use crate::ir::*;

const GATHER: Gate = since(400, 310).or_desktop(130, "GL_ARB_texture_gather");
const SHADOW_LOD: Gate = NOWHERE.or_desktop(130, "GL_EXT_texture_shadow_lod").or_es(300, "GL_EXT_texture_shadow_lod");
const OLD_LOD: Gate = MODERN.or_desktop(120, "GL_ARB_shader_texture_lod");

impl Surveyor<'_> {
    pub(super) fn builtin(&mut self, call: Call, arguments: &[ExprId], span: Span) {
        use Builtin::*;
        let module = self.module;
        let Call { builtin, first, .. } = call;
        if !self.found.called.contains(&call) {
            self.found.called.push(call);
        }
        let gate = match (builtin, first) {
            (Texture(function), Type::Image(image)) => return self.texture(function, image, arguments, span),
            _ if self.edition.has_arb_ballot && arb_function(builtin).is_some() => ARB_BALLOT,
            (Ftransform, _) => return self.fixed_function("ftransform", span),
            (InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset, _)
                if let Some(var) = module.root(arguments[0]) =>
            {
                if module[var].storage != Storage::Input {
                    let lowest = if self.edition.es { GlslVersion::Essl310 } else { GlslVersion::Glsl150 };
                    return self.refuse(span, "interpolation functions on this kind of input", Some(lowest));
                } else if is_in_struct(module, arguments[0]) {
                    let gate = since(400, NEVER).or_enabled("GL_ARB_gpu_shader5");
                    return self.need(gate, span, "interpolation functions on members of structs");
                } else if self.edition.es && module.block(var).is_some() && module[var].name != Name::NONE {
                    // GLSL ES 3.20, 8.14.2
                    return self.need(
                        since(400, NEVER),
                        span,
                        "interpolation functions on blocks with an instance name",
                    );
                }
                SAMPLE_INTERPOLATION
            }
            (EmitStreamVertex | EndStreamPrimitive, _)
                if module.modes.output_primitive != Some(Primitive::Points)
                    && module.constant_integer(arguments[0]) != Some(0) =>
            {
                return self.need(NOWHERE, span, "several streams of lines or triangles");
            }
            (Subgroup(self::Subgroup::QuadBroadcast), _) if !is_constant(module, arguments[1]) => {
                return self.need(NOWHERE, span, "`subgroupQuadBroadcast` from an invocation that is not constant");
            }
            (TextureSize, Type::Image(image)) if image.dim == Dim::Rect => since(140, NEVER),

            (ImageAtomic(AtomicOp::Exchange), Type::Image(image)) if image.scalar.is_float() => {
                since(450, 320).or_es(310, "GL_OES_shader_image_atomic")
            }
            (ImageAtomic(_) | Atomic(_), _) if !matches!(call.result, Type::INT | Type::UINT) => {
                return self.refuse_operand(builtin, call.result, span);
            }
            (Subgroup(_) | BitCount | FindLsb | FindMsb, Type::Scalar(scalar) | Type::Vector(scalar, _))
                if scalar.bytes() != 4 && scalar != Scalar::F64 =>
            {
                return self.refuse_operand(builtin, first, span);
            }
            _ => function_gate(builtin, first),
        };
        self.need_named(gate, span, &|| builtin.name());
    }

    fn refuse_operand(&mut self, builtin: Builtin, ty: Type, span: Span) {
        self.refuse(span, &format!("`{}` for `{}`", builtin.name(), self.module.type_name(ty)), None);
    }

    fn texture(&mut self, function: TextureFunction, image: ImageType, arguments: &[ExprId], span: Span) {
        let TextureArguments { offset, bias, component, .. } = function.arguments(image, arguments);
        let is_crowded = image.shadow && image.dim.coordinates() + image.arrayed as u8 >= 3;
        let is_fragment = self.module.stage == Stage::Fragment;
        let gate = match function.access {
            TextureAccess::Gather => match offset {
                _ if function.offset == TextureOffset::Four => GPU_SHADER5,
                Some(offset) if !is_constant(self.module, offset) => {
                    // glslang wants both extensions.
                    self.need(GATHER, span, "`textureGatherOffset`");
                    GPU_SHADER5
                }
                _ if image.shadow || image.dim == Dim::Rect || component.is_some() => {
                    since(400, 310).or_desktop(150, "GL_ARB_gpu_shader5")
                }
                _ => GATHER,
            },
            TextureAccess::Lod if is_crowded => SHADOW_LOD,
            TextureAccess::Sample if is_crowded && image.arrayed && bias.is_some() => SHADOW_LOD,
            _ if !spelling::has_old_name(image, self.edition) => return,
            _ if function.access == TextureAccess::Fetch || offset.is_some() => {
                since(if image.dim == Dim::Rect { 140 } else { 130 }, 300)
            }
            TextureAccess::Sample if self.edition.es && image.shadow && bias.is_some() => MODERN,
            TextureAccess::Sample => return,
            // The extensions of ES 1.00 give levels only to the plainest samplers.
            _ if self.edition.es && (image.shadow || image.dim == Dim::D3) => MODERN,
            TextureAccess::Lod if !is_fragment => return,
            TextureAccess::Grad if image.arrayed => MODERN,
            TextureAccess::Grad if image.dim == Dim::Rect => {
                Gate { desktop: Family { core: 140, ..OLD_LOD.desktop }, ..NOWHERE }
            }
            _ => OLD_LOD.or_es(100, "GL_EXT_shader_texture_lod"),
        };
        if !self.edition.has(gate) {
            let feature = format!("this form of `{}` on a `{}`", Builtin::Texture(function).name(), image.spelling());
            self.need(gate, span, &feature);
        }
    }

    pub(super) fn builtin_variable(&mut self, builtin: BuiltinVar, name: &str, storage: Storage, span: Span) {
        match builtin {
            BuiltinVar::FixedFunction => self.fixed_function(name, span),
            _ if self.edition.has_arb_ballot && arb_variable(builtin).is_some() => self.need(ARB_BALLOT, span, name),
            BuiltinVar::Layer if self.module.stage == Stage::Vertex && !self.edition.can_have(LAYER_VIEWPORT) => {
                self.need_named(NOWHERE.or_desktop(130, "GL_AMD_vertex_shader_layer"), span, &|| name.to_owned())
            }
            _ => self.need_named(variable_gate(builtin, self.module.stage, storage), span, &|| name.to_owned()),
        }
    }

    fn fixed_function(&mut self, name: &str, span: Span) {
        if !matches!(self.edition.number, 120 | 130) {
            self.refuse(span, &format!("the fixed-function state `{name}`"), Some(GlslVersion::Glsl120));
        }
    }
}

/// Whether a place is inside a struct, and not just inside a block.
fn is_in_struct(module: &Module, place: ExprId) -> bool {
    match module[place].kind {
        ExprKind::Field(base, _) => matches!(module[base].ty, Type::Struct(id) if !module[id].is_block),
        ExprKind::Index(base, _) => is_in_struct(module, base),
        _ => false,
    }
}
