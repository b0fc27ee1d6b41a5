//! The versions that have each built-in function and variable.

use shadebake_types::Stage;

use super::edition::*;
use crate::ir::*;

const SAMPLE_VARIABLES: Gate =
    since(400, 320).or_desktop(130, "GL_ARB_sample_shading").or_es(300, "GL_OES_sample_variables");
const SUBGROUP_BASIC: Gate = subgroups("GL_KHR_shader_subgroup_basic");
const SUBGROUP_BALLOT: Gate = subgroups("GL_KHR_shader_subgroup_ballot");

const fn subgroups(extension: &'static str) -> Gate {
    NOWHERE.or_desktop(430, extension).or_es(310, extension)
}

/// The gate of a function whose first argument has the type `first`, which has its own.
pub fn function_gate(builtin: Builtin, first: Type) -> Gate {
    use Builtin::*;
    let is_float = matches!(first, Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_float());
    match builtin {
        Abs | Sign | Min | Max | Clamp if !is_float => MODERN,
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Pow | Exp | Log | Exp2 | Log2 | Sqrt
        | InverseSqrt | Abs | Sign | Floor | Ceil | Fract | Mod | Min | Max | Clamp | Mix | Step | SmoothStep
        | Length | Distance | Dot | Cross | Normalize | FaceForward | Reflect | Refract | MatrixCompMult | LessThan
        | LessThanEqual | GreaterThan | GreaterThanEqual | Equal | NotEqual | Any | All | Not => ALWAYS,
        MixSelect if !is_float => since(450, 310),
        Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Trunc | Round | RoundEven | MixSelect | IsNan | IsInf | Modf
        | TextureSize => MODERN,
        OuterProduct | Transpose => BEYOND_ESSL100,
        // GLSL 1.40 has `inverse`, but glslang does not know that.
        Determinant | Inverse => since(150, 300),
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => FLOAT_BITS,

        // The extension that has the type has these too.
        Fma | Ldexp | Frexp if first.scalar() != Some(Scalar::F32) => ALWAYS,
        PackDouble2x32 | UnpackDouble2x32 | Bitcast => ALWAYS,
        Fma => GPU_SHADER5,
        PackUnorm2x16 | UnpackUnorm2x16 => since(400, 300),
        PackSnorm2x16 | UnpackSnorm2x16 | PackHalf2x16 | UnpackHalf2x16 => since(420, 300),
        Ldexp | Frexp | PackUnorm4x8 | PackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm4x8 | BitfieldExtract
        | BitfieldInsert | BitfieldReverse | BitCount | FindLsb | FindMsb | UaddCarry | UsubBorrow | UmulExtended
        | ImulExtended => since(400, 310),
        TextureQueryLod => QUERY_LOD,
        TextureQueryLevels => since(430, NEVER).or_desktop(130, "GL_ARB_texture_query_levels"),
        TextureSamples | ImageSamples => since(450, NEVER).or_desktop(150, "GL_ARB_shader_texture_image_samples"),
        ImageSize => since(430, 310).or_desktop(420, "GL_ARB_shader_image_size"),
        ImageLoad | ImageStore | MemoryBarrier => IMAGES,
        AtomicCounter | AtomicCounterIncrement | AtomicCounterDecrement => ATOMIC_COUNTERS,
        ImageAtomic(_) => {
            Gate { desktop: IMAGES.desktop, ..since(NEVER, 320).or_es(310, "GL_OES_shader_image_atomic") }
        }
        CounterAtomic(_) => since(460, NEVER).or_desktop(420, "GL_ARB_shader_atomic_counter_ops"),
        // The variable that it acts on has a gate.
        Atomic(_) => ALWAYS,
        MemoryBarrierAtomicCounter
        | MemoryBarrierBuffer
        | MemoryBarrierShared
        | MemoryBarrierImage
        | GroupMemoryBarrier => COMPUTE,
        Dfdx | Dfdy | Fwidth => since(110, 300).or_es(100, "GL_OES_standard_derivatives"),
        DfdxFine | DfdyFine | FwidthFine | DfdxCoarse | DfdyCoarse | FwidthCoarse => DERIVATIVE_CONTROL,
        InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => SAMPLE_INTERPOLATION,
        Barrier | EmitVertex | EndPrimitive => ALWAYS,
        EmitStreamVertex | EndStreamPrimitive => STREAMS,
        AnyInvocation | AllInvocations | AllInvocationsEqual => {
            since(460, NEVER).or_desktop(430, "GL_ARB_shader_group_vote")
        }
        BeginInterlock | EndInterlock => INTERLOCK,
        Subgroup(function) => subgroup_gate(function),
        Optional(function) => optional_gate(function),
        Demote | HelperInvocation => NOWHERE
            .or_desktop(130, "GL_EXT_demote_to_helper_invocation")
            .or_es(300, "GL_EXT_demote_to_helper_invocation"),
        _ => NOWHERE,
    }
}

fn subgroup_gate(function: Subgroup) -> Gate {
    use Subgroup::*;
    match function {
        Elect | Barrier | MemoryBarrier | MemoryBarrierBuffer | MemoryBarrierShared | MemoryBarrierImage => {
            SUBGROUP_BASIC
        }
        All | Any | AllEqual => subgroups("GL_KHR_shader_subgroup_vote"),
        Broadcast
        | BroadcastFirst
        | Ballot
        | InverseBallot
        | BallotBitExtract
        | BallotBitCount
        | BallotInclusiveBitCount
        | BallotExclusiveBitCount
        | BallotFindLsb
        | BallotFindMsb => SUBGROUP_BALLOT,
        Shuffle | ShuffleXor => subgroups("GL_KHR_shader_subgroup_shuffle"),
        ShuffleUp | ShuffleDown => subgroups("GL_KHR_shader_subgroup_shuffle_relative"),
        QuadBroadcast | QuadSwapHorizontal | QuadSwapVertical | QuadSwapDiagonal => {
            subgroups("GL_KHR_shader_subgroup_quad")
        }
        Arithmetic(_, Scan::Clustered) => subgroups("GL_KHR_shader_subgroup_clustered"),
        Arithmetic(..) => subgroups("GL_KHR_shader_subgroup_arithmetic"),
        Rotate | ClusteredRotate | QuadAll | QuadAny => NOWHERE,
    }
}

fn optional_gate(function: Optional) -> Gate {
    use Optional::*;
    let extension = match function {
        Clock => "GL_ARB_shader_clock",
        RealtimeClock => "GL_EXT_shader_realtime_clock",
        Clamped(_) | Sparse { clamps: true, .. } => "GL_ARB_sparse_texture_clamp",
        Sparse { .. } | SparseImageLoad | TexelsResident => "GL_ARB_sparse_texture2",
        _ => return NOWHERE,
    };
    NOWHERE.or_desktop(450, extension)
}

/// The name in `GL_ARB_shader_ballot` of a function that it has.
pub fn arb_function(builtin: Builtin) -> Option<&'static str> {
    match builtin {
        Builtin::Subgroup(Subgroup::Ballot) => Some("ballotARB"),
        Builtin::Subgroup(Subgroup::Broadcast) => Some("readInvocationARB"),
        Builtin::Subgroup(Subgroup::BroadcastFirst) => Some("readFirstInvocationARB"),
        _ => None,
    }
}

/// The name in `GL_ARB_shader_ballot` of a variable that it has.
pub fn arb_variable(builtin: BuiltinVar) -> Option<&'static str> {
    match builtin {
        BuiltinVar::SubgroupSize => Some("gl_SubGroupSizeARB"),
        BuiltinVar::SubgroupInvocationId => Some("gl_SubGroupInvocationARB"),
        BuiltinVar::SubgroupEqMask => Some("gl_SubGroupEqMaskARB"),
        BuiltinVar::SubgroupGeMask => Some("gl_SubGroupGeMaskARB"),
        BuiltinVar::SubgroupGtMask => Some("gl_SubGroupGtMaskARB"),
        BuiltinVar::SubgroupLeMask => Some("gl_SubGroupLeMaskARB"),
        BuiltinVar::SubgroupLtMask => Some("gl_SubGroupLtMaskARB"),
        _ => None,
    }
}

/// The gate of a variable, other than the fixed-function state.
pub fn variable_gate(builtin: BuiltinVar, stage: Stage, storage: Storage) -> Gate {
    use BuiltinVar::*;
    match (builtin, stage) {
        (PointSize, Stage::Geometry) => DESKTOP.or_es(310, "GL_EXT_geometry_point_size"),
        (PointSize, Stage::TessControl | Stage::TessEval) => DESKTOP.or_es(310, "GL_EXT_tessellation_point_size"),
        (Position | PointSize | PerVertex | FragCoord | FrontFacing | PointCoord | DepthRange, _) => ALWAYS,
        (FragColor | FragData | PatchVertices | TessLevelOuter | TessLevelInner | TessCoord, _) => ALWAYS,
        (NumWorkGroups | WorkGroupId | LocalInvocationId | GlobalInvocationId, _) => COMPUTE,
        (LocalInvocationIndex | WorkGroupSize, _) => COMPUTE,
        (ClipDistance, _) => since(130, NEVER).or_es(300, CLIP_CULL),
        (CullDistance, _) => since(450, NEVER).or_desktop(130, "GL_ARB_cull_distance").or_es(300, CLIP_CULL),
        (VertexIndex, _) => MODERN,
        (InstanceId, _) => since(140, 300).or_desktop(120, "GL_ARB_draw_instanced"),
        (BaseVertex | BaseInstance | DrawId, _) => DRAW_PARAMETERS,
        (PrimitiveId, Stage::Fragment) => GEOMETRY,
        (InvocationId, Stage::Geometry) => INVOCATIONS,
        (PrimitiveId | InvocationId, _) | (Layer, Stage::Geometry) => ALWAYS,
        (Layer, Stage::Fragment) => {
            Gate { es: GEOMETRY.es, ..since(430, NEVER).or_desktop(150, "GL_ARB_fragment_layer_viewport") }
        }
        (ViewportIndex, Stage::Geometry) => {
            since(410, NEVER).or_desktop(150, "GL_ARB_viewport_array").or_es(320, "GL_OES_viewport_array")
        }
        (ViewportIndex, Stage::Fragment) => {
            since(430, NEVER).or_desktop(150, "GL_ARB_fragment_layer_viewport").or_es(320, "GL_OES_viewport_array")
        }
        (Layer | ViewportIndex, _) => LAYER_VIEWPORT,
        (LastFragData, _) => FRAMEBUFFER_FETCH,
        (BoundingBox, _) => BOUNDING_BOX,
        (SampleMask, _) if storage == Storage::Input => Gate { es: SAMPLE_VARIABLES.es, ..GPU_SHADER5 },
        (SampleId | SamplePosition | SampleMask | NumSamples, _) => SAMPLE_VARIABLES,
        (HelperInvocation, _) => since(450, 310),
        (FragDepth, _) => since(110, 300).or_es(100, "GL_EXT_frag_depth"),
        (FragStencilRef, _) => NOWHERE.or_desktop(140, "GL_ARB_shader_stencil_export"),
        (SubgroupSize | SubgroupInvocationId | NumSubgroups | SubgroupId, _) => SUBGROUP_BASIC,
        (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _) => SUBGROUP_BALLOT,
        (ViewIndex, Stage::Vertex | Stage::Fragment) => MULTIVIEW,
        _ => NOWHERE,
    }
}
