//! What a version calls the built-in variables and functions.

use shadebake_types::Stage;

use super::edition::*;
use super::library::{arb_function, arb_variable};
use crate::ir::*;

/// What decides the name of a built-in function.
#[derive(Clone, Copy, PartialEq)]
pub struct Call {
    pub builtin: Builtin,
    /// The type of the first argument.
    pub first: Type,
    pub result: Type,
}

impl Call {
    pub fn new(module: &Module, builtin: Builtin, arguments: Operands, result: Type) -> Self {
        let first = if arguments.len > 0 { module[module.operands[arguments.start]].ty } else { Type::Void };
        Self { builtin, first, result }
    }
}

/// The name of a built-in variable, where versions differ on it.
pub fn variable(qualifiers: &Qualifiers, extensions: &[&str], target: Edition) -> Option<&'static str> {
    use BuiltinVar::*;
    let choose =
        |gate: Gate, core: &'static str, extended: &'static str| if target.has(gate) { core } else { extended };
    Some(match qualifiers.builtin? {
        builtin
            if target.has_arb_ballot
                && let Some(name) = arb_variable(builtin) =>
        {
            name
        }
        BoundingBox if extensions.contains(&"GL_OES_primitive_bounding_box") => "gl_BoundingBoxOES",
        VertexIndex => "gl_VertexID",
        InstanceId => choose(since(140, 300), "gl_InstanceID", "gl_InstanceIDARB"),
        BaseVertex => choose(DRAW_PARAMETERS, "gl_BaseVertex", "gl_BaseVertexARB"),
        BaseInstance => choose(DRAW_PARAMETERS, "gl_BaseInstance", "gl_BaseInstanceARB"),
        DrawId => choose(DRAW_PARAMETERS, "gl_DrawID", "gl_DrawIDARB"),
        BoundingBox => choose(BOUNDING_BOX, "gl_BoundingBox", "gl_BoundingBoxEXT"),
        FragDepth => choose(since(110, 300), "gl_FragDepth", "gl_FragDepthEXT"),
        FragColor if qualifiers.index == Some(1) => "gl_SecondaryFragColorEXT",
        FragColor => "gl_FragColor",
        FragData if qualifiers.index == Some(1) => "gl_SecondaryFragDataEXT",
        FragData => "gl_FragData",
        ViewIndex => "gl_ViewID_OVR",
        Layer => "gl_Layer",
        SubgroupSize => "gl_SubgroupSize",
        SubgroupInvocationId => "gl_SubgroupInvocationID",
        SubgroupEqMask => "gl_SubgroupEqMask",
        SubgroupGeMask => "gl_SubgroupGeMask",
        SubgroupGtMask => "gl_SubgroupGtMask",
        SubgroupLeMask => "gl_SubgroupLeMask",
        SubgroupLtMask => "gl_SubgroupLtMask",
        _ => return None,
    })
}

/// Appends the name of a built-in function. Gives what follows the call.
pub fn function(call: Call, stage: Stage, target: Edition, text: &mut String) -> &'static str {
    let Call { builtin, first, .. } = call;
    if let Some(name) = sized_function(call) {
        text.push_str(&name);
        return "";
    }
    let suffix = match (builtin, first) {
        _ if target.has_arb_ballot
            && let Some(name) = arb_function(builtin) =>
        {
            text.push_str(name);
            return "";
        }
        (Builtin::Texture(function), Type::Image(image)) if has_old_name(image, target) => {
            return old_texture_function(function, image, stage, target, text);
        }
        (Builtin::TextureQueryLod, _) if !target.has(QUERY_LOD) => {
            text.push_str("textureQueryLOD");
            return "";
        }
        (Builtin::CounterAtomic(_) | Builtin::AnyInvocation | Builtin::AllInvocations, _)
        | (Builtin::AllInvocationsEqual, _)
            if target.number < 460 =>
        {
            "ARB"
        }
        _ => "",
    };
    builtin.write_name(text);
    text.push_str(suffix);
    ""
}

/// The name of a function that has its types in its name, where those are not the usual ones.
fn sized_function(Call { builtin, first, result }: Call) -> Option<String> {
    use Builtin::*;
    use Scalar::{F16, F64, I16, I64, U16, U64};
    let name = match (builtin, first.scalar(), result.scalar()?) {
        (Optional(self::Optional::Clock), _, Scalar::U32) => "clock2x32ARB",
        (Optional(self::Optional::RealtimeClock), _, Scalar::U32) => "clockRealtime2x32EXT",
        (FloatBitsToInt, _, I64) => "doubleBitsToInt64",
        (FloatBitsToUint, _, U64) => "doubleBitsToUint64",
        (IntBitsToFloat, _, F64) => "int64BitsToDouble",
        (UintBitsToFloat, _, F64) => "uint64BitsToDouble",
        (FloatBitsToInt, _, I16) => "float16BitsToInt16",
        (FloatBitsToUint, _, U16) => "float16BitsToUint16",
        (IntBitsToFloat, _, F16) => "int16BitsToFloat16",
        (UintBitsToFloat, _, F16) => "uint16BitsToFloat16",
        (Bitcast, Some(from), to) => {
            let packs = first.components() > 1;
            let (prefix, part, count) =
                if packs { ("", from, first.components()) } else { ("un", to, result.components()) };
            let kind = if part.is_float() {
                "Float"
            } else if part.is_signed() {
                "Int"
            } else {
                "Uint"
            };
            return Some(match part.bytes() {
                1 => format!("{prefix}pack{}", 8 * to.bytes()),
                bytes => format!("{prefix}pack{kind}{count}x{}", 8 * bytes),
            });
        }
        _ => return None,
    };
    Some(name.to_owned())
}

/// Whether the functions on `image` have the type in their names, as `texture2D` has.
pub fn has_old_name(image: ImageType, target: Edition) -> bool {
    target.legacy || (target.number == 130 && image.dim == Dim::Rect)
}

fn old_texture_function(
    function: TextureFunction,
    image: ImageType,
    stage: Stage,
    target: Edition,
    text: &mut String,
) -> &'static str {
    let dim = match image.dim {
        Dim::D1 => "1D",
        Dim::D3 => "3D",
        Dim::Cube => "Cube",
        Dim::Rect => "2DRect",
        _ => "2D",
    };
    let level = match function.access {
        TextureAccess::Lod if target.es && stage == Stage::Fragment => "LodEXT",
        TextureAccess::Lod => "Lod",
        TextureAccess::Grad if target.es => "GradEXT",
        TextureAccess::Grad => "GradARB",
        _ if target.es && image.shadow => "EXT",
        _ => "",
    };
    let kind = if image.shadow { "shadow" } else { "texture" };
    text.extend([
        kind,
        dim,
        if image.arrayed { "Array" } else { "" },
        if function.projective { "Proj" } else { "" },
        level,
    ]);
    // Desktop GLSL's old shadow functions give a `vec4`.
    if image.shadow && !target.es { ".r" } else { "" }
}
