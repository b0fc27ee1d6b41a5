//! The table of built-in functions (GLSL 4.60, chapter 8). The rows of one name stand together.

use shadebake_types::Stage;

use super::pattern::*;
use super::row::*;
use crate::base::names::{WordIndex, word_index};
use crate::front::glsl::extension::Extension as X;
use crate::front::glsl::extension::NEVER;
use crate::front::glsl::feature::*;
use crate::front::glsl::gate::{Gate, since, with};
use crate::ir::Scalar::{Bool, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::ir::{AtomicOp, Builtin, Optional};

const BIT_CASTS: Gate = since(300, 330).or(&[X::BitEncoding, X::GpuShader5]);
const DERIVATIVES: Gate = since(300, 110).or(&[X::EsDerivatives]).only_in(&[Stage::Fragment]);
const DERIVATIVE_CONTROL: Gate = since(NEVER, 450).or(&[X::DerivativeControl]).only_in(&[Stage::Fragment]);
const EMIT: Gate = ALWAYS.only_in(&[Stage::Geometry]);
const GATHER: Gate = since(310, 400).or(&[X::TextureGather, X::GpuShader5]);
const IN_GROUPS: Gate = ALWAYS.only_in(GROUPED);
const INTERLOCK: Gate = with(&[X::Interlock]).only_in(&[Stage::Fragment]);
const INTERPOLATE: Gate = SAMPLE_INTERPOLATION.only_in(&[Stage::Fragment]);
const MEMORY_BARRIERS: Gate = since(310, 420).or(&[X::ComputeShader]);
const OLD_ARRAY: Gate = with(&[X::TextureArray]);
const OLD_LOD: Gate = since(NEVER, 130).or(&[X::TextureLod]);
const OLD_LOD_ARB: Gate = with(&[X::TextureLod]);
const OLD_LOD_EXT: Gate = with(&[X::EsTextureLod]);
const PACK_2X16: Gate = since(300, 420).or(&[X::Packing]);
const PACK_UNORM: Gate = since(300, 400).or(&[X::Packing, X::GpuShader5]);
const PACK_4X8: Gate = since(310, 400).or(&[X::Packing, X::GpuShader5]);
const SAMPLES: Gate = since(NEVER, 450).or(&[X::ImageSamples]);
const STREAMS: Gate = since(NEVER, 400).or(&[X::GpuShader5]).only_in(&[Stage::Geometry]);
const VOTE: Gate = with(&[X::GroupVote]);

pub static INDEX: WordIndex<1024> = word_index!(ROWS, row => row.name);

#[rustfmt::skip]
pub static ROWS: &[Row] = {
    use Builtin as B;
    &[
        // Angles and exponentials.
        f("radians", B::Radians, ALWAYS, SHORT, GEN, &[GEN]),
        f("degrees", B::Degrees, ALWAYS, SHORT, GEN, &[GEN]),
        f("sin", B::Sin, ALWAYS, SHORT, GEN, &[GEN]),
        f("cos", B::Cos, ALWAYS, SHORT, GEN, &[GEN]),
        f("tan", B::Tan, ALWAYS, SHORT, GEN, &[GEN]),
        f("asin", B::Asin, ALWAYS, SHORT, GEN, &[GEN]),
        f("acos", B::Acos, ALWAYS, SHORT, GEN, &[GEN]),
        f("atan", B::Atan2, ALWAYS, SHORT, GEN, &[GEN, GEN]),
        f("atan", B::Atan, ALWAYS, SHORT, GEN, &[GEN]),
        f("sinh", B::Sinh, V130, SHORT, GEN, &[GEN]),
        f("cosh", B::Cosh, V130, SHORT, GEN, &[GEN]),
        f("tanh", B::Tanh, V130, SHORT, GEN, &[GEN]),
        f("asinh", B::Asinh, V130, SHORT, GEN, &[GEN]),
        f("acosh", B::Acosh, V130, SHORT, GEN, &[GEN]),
        f("atanh", B::Atanh, V130, SHORT, GEN, &[GEN]),
        f("pow", B::Pow, ALWAYS, SHORT, GEN, &[GEN, GEN]),
        f("exp", B::Exp, ALWAYS, SHORT, GEN, &[GEN]),
        f("log", B::Log, ALWAYS, SHORT, GEN, &[GEN]),
        f("exp2", B::Exp2, ALWAYS, SHORT, GEN, &[GEN]),
        f("log2", B::Log2, ALWAYS, SHORT, GEN, &[GEN]),
        f("sqrt", B::Sqrt, ALWAYS, FLOATS, GEN, &[GEN]),
        f("inversesqrt", B::InverseSqrt, ALWAYS, FLOATS, GEN, &[GEN]),

        // Common functions.
        f("abs", B::Abs, ALWAYS, FLOATS, GEN, &[GEN]),
        f("abs", B::Abs, V130, SIGNED, GEN, &[GEN]),
        f("sign", B::Sign, ALWAYS, FLOATS, GEN, &[GEN]),
        f("sign", B::Sign, V130, SIGNED, GEN, &[GEN]),
        f("floor", B::Floor, ALWAYS, FLOATS, GEN, &[GEN]),
        f("trunc", B::Trunc, V130, FLOATS, GEN, &[GEN]),
        f("round", B::Round, V130, FLOATS, GEN, &[GEN]),
        f("roundEven", B::RoundEven, V130, FLOATS, GEN, &[GEN]),
        f("ceil", B::Ceil, ALWAYS, FLOATS, GEN, &[GEN]),
        f("fract", B::Fract, ALWAYS, FLOATS, GEN, &[GEN]),
        f("mod", B::Mod, ALWAYS, FLOATS, GEN, &[GEN, GEN]),
        f("mod", B::Mod, ALWAYS, FLOATS, GEN, &[GEN, ONE]),
        f("modf", B::Modf, V130, FLOATS, GEN, &[GEN, OUT]),
        f("min", B::Min, ALWAYS, FLOATS, GEN, &[GEN, GEN]),
        f("min", B::Min, ALWAYS, FLOATS, GEN, &[GEN, ONE]),
        f("min", B::Min, V130, INTEGERS, GEN, &[GEN, GEN]),
        f("min", B::Min, V130, INTEGERS, GEN, &[GEN, ONE]),
        f("max", B::Max, ALWAYS, FLOATS, GEN, &[GEN, GEN]),
        f("max", B::Max, ALWAYS, FLOATS, GEN, &[GEN, ONE]),
        f("max", B::Max, V130, INTEGERS, GEN, &[GEN, GEN]),
        f("max", B::Max, V130, INTEGERS, GEN, &[GEN, ONE]),
        f("clamp", B::Clamp, ALWAYS, FLOATS, GEN, &[GEN, GEN, GEN]),
        f("clamp", B::Clamp, ALWAYS, FLOATS, GEN, &[GEN, ONE, ONE]),
        f("clamp", B::Clamp, V130, INTEGERS, GEN, &[GEN, GEN, GEN]),
        f("clamp", B::Clamp, V130, INTEGERS, GEN, &[GEN, ONE, ONE]),
        f("mix", B::Mix, ALWAYS, FLOATS, GEN, &[GEN, GEN, GEN]),
        f("mix", B::Mix, ALWAYS, FLOATS, GEN, &[GEN, GEN, ONE]),
        f("mix", B::MixSelect, V130, FLOATS, GEN, &[GEN, GEN, GEN_BOOL]),
        f("mix", B::MixSelect, since(310, 450).or(&[X::IntegerMix, X::Es31Compatibility]),
            &[I32, U32, Bool, I64, U64, I16, U16, I8, U8], GEN, &[GEN, GEN, GEN_BOOL]),
        f("step", B::Step, ALWAYS, FLOATS, GEN, &[GEN, GEN]),
        f("step", B::Step, ALWAYS, FLOATS, GEN, &[ONE, GEN]),
        f("smoothstep", B::SmoothStep, ALWAYS, FLOATS, GEN, &[GEN, GEN, GEN]),
        f("smoothstep", B::SmoothStep, ALWAYS, FLOATS, GEN, &[ONE, ONE, GEN]),
        f("isnan", B::IsNan, V130, FLOATS, GEN_BOOL, &[GEN]),
        f("isinf", B::IsInf, V130, FLOATS, GEN_BOOL, &[GEN]),
        f("floatBitsToInt", B::FloatBitsToInt, BIT_CASTS, &[F32], GEN_INT, &[GEN]),
        f("floatBitsToUint", B::FloatBitsToUint, BIT_CASTS, &[F32], GEN.of(U32), &[GEN]),
        f("intBitsToFloat", B::IntBitsToFloat, BIT_CASTS, &[I32], GEN.of(F32), &[GEN]),
        f("uintBitsToFloat", B::UintBitsToFloat, BIT_CASTS, &[U32], GEN.of(F32), &[GEN]),
        f("fma", B::Fma, GPU_SHADER5, FLOATS, GEN, &[GEN, GEN, GEN]),
        f("fma", B::Fma, DOUBLES, &[F64], GEN, &[GEN, GEN, GEN]),
        f("frexp", B::Frexp, GPU_SHADER5_ES31, FLOATS, GEN, &[GEN, OUT.of(I32)]),
        f("frexp", B::Frexp, DOUBLES, &[F64], GEN, &[GEN, OUT.of(I32)]), 
        f("frexp", B::Frexp, with(&[X::Int16]), &[F16], GEN, &[GEN, OUT.of(I16)]),
        f("ldexp", B::Ldexp, GPU_SHADER5_ES31, FLOATS, GEN, &[GEN, GEN_INT]),
        f("ldexp", B::Ldexp, DOUBLES, &[F64], GEN, &[GEN, GEN_INT]),

        // Packing.
        f("packUnorm2x16", B::PackUnorm2x16, PACK_UNORM, &[F32], UINT, &[sized(2)]),
        f("packSnorm2x16", B::PackSnorm2x16, PACK_2X16, &[F32], UINT, &[sized(2)]),
        f("packUnorm4x8", B::PackUnorm4x8, PACK_4X8, &[F32], UINT, &[sized(4)]),
        f("packSnorm4x8", B::PackSnorm4x8, PACK_4X8, &[F32], UINT, &[sized(4)]),
        f("packHalf2x16", B::PackHalf2x16, PACK_2X16, &[F32], UINT, &[sized(2)]),
        f("packDouble2x32", B::PackDouble2x32, DOUBLES, &[F64], ONE, &[sized(2).of(U32)]),
        f("unpackUnorm2x16", B::UnpackUnorm2x16, PACK_UNORM, &[F32], sized(2), &[UINT]),
        f("unpackSnorm2x16", B::UnpackSnorm2x16, PACK_2X16, &[F32], sized(2), &[UINT]),
        f("unpackUnorm4x8", B::UnpackUnorm4x8, PACK_4X8, &[F32], sized(4), &[UINT]),
        f("unpackSnorm4x8", B::UnpackSnorm4x8, PACK_4X8, &[F32], sized(4), &[UINT]),
        f("unpackHalf2x16", B::UnpackHalf2x16, PACK_2X16, &[F32], sized(2), &[UINT]),
        f("unpackDouble2x32", B::UnpackDouble2x32, DOUBLES, &[F64], sized(2).of(U32), &[ONE]),

        // Geometry and matrices.
        f("length", B::Length, ALWAYS, FLOATS, ONE, &[GEN]),
        f("distance", B::Distance, ALWAYS, FLOATS, ONE, &[GEN, GEN]),
        f("dot", B::Dot, ALWAYS, FLOATS, ONE, &[GEN, GEN]),
        f("cross", B::Cross, ALWAYS, FLOATS, sized(3), &[sized(3), sized(3)]),
        f("normalize", B::Normalize, ALWAYS, FLOATS, GEN, &[GEN]),
        f("faceforward", B::FaceForward, ALWAYS, FLOATS, GEN, &[GEN, GEN, GEN]),
        f("reflect", B::Reflect, ALWAYS, FLOATS, GEN, &[GEN, GEN]),
        f("refract", B::Refract, ALWAYS, FLOATS, GEN, &[GEN, GEN, ONE]),
        f("ftransform", B::Ftransform, FIXED_FUNCTION.only_in(&[Stage::Vertex]), &[F32], sized(4), &[]),
        f("matrixCompMult", B::MatrixCompMult, ALWAYS, FLOATS, MAT, &[MAT, MAT]),
        f("outerProduct", B::OuterProduct, V120, FLOATS, MAT, &[VEC, COLUMNS]),
        f("transpose", B::Transpose, V120, FLOATS, TRANSPOSED, &[MAT]),
        f("determinant", B::Determinant, since(300, 150), FLOATS, ONE, &[SQUARE]),
        f("inverse", B::Inverse, since(300, 140), FLOATS, SQUARE, &[SQUARE]),

        // Relations.
        f("lessThan", B::LessThan, ALWAYS, NUMBERS, VEC_BOOL, &[VEC, VEC]),
        f("lessThanEqual", B::LessThanEqual, ALWAYS, NUMBERS, VEC_BOOL, &[VEC, VEC]),
        f("greaterThan", B::GreaterThan, ALWAYS, NUMBERS, VEC_BOOL, &[VEC, VEC]),
        f("greaterThanEqual", B::GreaterThanEqual, ALWAYS, NUMBERS, VEC_BOOL, &[VEC, VEC]),
        f("equal", B::Equal, ALWAYS, ANY, VEC_BOOL, &[VEC, VEC]),
        f("notEqual", B::NotEqual, ALWAYS, ANY, VEC_BOOL, &[VEC, VEC]),
        f("any", B::Any, ALWAYS, &[Bool], BOOL, &[VEC]),
        f("all", B::All, ALWAYS, &[Bool], BOOL, &[VEC]),
        f("not", B::Not, ALWAYS, &[Bool], VEC, &[VEC]),

        // Integers.
        f("uaddCarry", B::UaddCarry, GPU_SHADER5_ES31, &[U32], GEN, &[GEN, GEN, OUT]),
        f("usubBorrow", B::UsubBorrow, GPU_SHADER5_ES31, &[U32], GEN, &[GEN, GEN, OUT]),
        f("umulExtended", B::UmulExtended, GPU_SHADER5_ES31, &[U32], VOID, &[GEN, GEN, OUT, OUT]),
        f("imulExtended", B::ImulExtended, GPU_SHADER5_ES31, &[I32], VOID, &[GEN, GEN, OUT, OUT]),
        f("bitfieldExtract", B::BitfieldExtract, GPU_SHADER5_ES31, &[I32, U32], GEN, &[GEN, INT, INT]), 
        resized("bitfieldExtract", B::BitfieldExtract, GEN, &[GEN, INT, INT]),
        f("bitfieldInsert", B::BitfieldInsert, GPU_SHADER5_ES31, &[I32, U32], GEN, &[GEN, GEN, INT, INT]), 
        resized("bitfieldInsert", B::BitfieldInsert, GEN, &[GEN, GEN, INT, INT]),
        f("bitfieldReverse", B::BitfieldReverse, GPU_SHADER5_ES31, &[I32, U32], GEN, &[GEN]), 
        resized("bitfieldReverse", B::BitfieldReverse, GEN, &[GEN]),
        f("bitCount", B::BitCount, GPU_SHADER5_ES31, &[I32, U32], GEN_INT, &[GEN]), 
        resized("bitCount", B::BitCount, GEN.signed(), &[GEN]),
        f("findLSB", B::FindLsb, GPU_SHADER5_ES31, &[I32, U32], GEN_INT, &[GEN]), 
        resized("findLSB", B::FindLsb, GEN.signed(), &[GEN]),
        f("findMSB", B::FindMsb, GPU_SHADER5_ES31, &[I32, U32], GEN_INT, &[GEN]), 
        resized("findMSB", B::FindMsb, GEN.signed(), &[GEN]),

        // Textures.
        on_image("textureSize", B::TextureSize, V130),
        on_image("textureQueryLod", B::TextureQueryLod,
            since(NEVER, 400).or(&[X::TextureQueryLod]).only_in(&[Stage::Fragment])),
        on_image("textureQueryLod", B::TextureQueryLod, GROUP_DERIVATIVES),
        on_image("textureQueryLOD", B::TextureQueryLod, with(&[X::TextureQueryLod]).only_in(&[Stage::Fragment])),
        on_image("textureQueryLevels", B::TextureQueryLevels, since(NEVER, 430).or(&[X::TextureQueryLevels])),
        on_image("textureSamples", B::TextureSamples, SAMPLES),
        on_image("subpassLoad", B::SubpassLoad, VULKAN.only_in(&[Stage::Fragment])),
        on_image("pixelLocalLoadANGLE", B::PlaneLoad, PLANES), on_image("pixelLocalStoreANGLE", B::PlaneStore, PLANES),
        tex("texture", V130), tex("textureOffset", V130), tex("textureProj", V130), tex("textureProjOffset", V130),
        tex("textureLod", V130), tex("textureLodOffset", V130),
        tex("textureProjLod", V130), tex("textureProjLodOffset", V130),
        tex("textureGrad", V130), tex("textureGradOffset", V130),
        tex("textureProjGrad", V130), tex("textureProjGradOffset", V130),
        tex("texelFetch", V130), tex("texelFetchOffset", V130),
        tex("textureGather", GATHER), tex("textureGatherOffset", GATHER), tex("textureGatherOffsets", GPU_SHADER5),

        // Textures, by their old names.
        old("texture1D", DESKTOP), old("texture1DProj", DESKTOP), old("shadow1D", DESKTOP), old("shadow1DProj", DESKTOP),
        old("texture2D", ALWAYS), old("texture2DProj", ALWAYS), old("shadow2D", DESKTOP), old("shadow2DProj", DESKTOP),
        old("texture3D", ALWAYS), old("texture3DProj", ALWAYS), old("textureCube", ALWAYS),
        old("texture2DRect", DESKTOP), old("texture2DRectProj", DESKTOP),
        old("shadow2DRect", DESKTOP), old("shadow2DRectProj", DESKTOP),
        old("texture1DLod", OLD_LOD), old_in_vertex("texture1DLod"),
        old("texture1DProjLod", OLD_LOD), old_in_vertex("texture1DProjLod"),
        old("texture2DLod", OLD_LOD), old_in_vertex("texture2DLod"),
        old("texture2DProjLod", OLD_LOD), old_in_vertex("texture2DProjLod"),
        old("texture3DLod", OLD_LOD), old_in_vertex("texture3DLod"),
        old("texture3DProjLod", OLD_LOD), old_in_vertex("texture3DProjLod"),
        old("textureCubeLod", OLD_LOD), old_in_vertex("textureCubeLod"),
        old("shadow1DLod", OLD_LOD), old_in_vertex("shadow1DLod"),
        old("shadow1DProjLod", OLD_LOD), old_in_vertex("shadow1DProjLod"),
        old("shadow2DLod", OLD_LOD), old_in_vertex("shadow2DLod"),
        old("shadow2DProjLod", OLD_LOD), old_in_vertex("shadow2DProjLod"),
        old("texture1DArray", OLD_ARRAY), old("texture1DArrayLod", OLD_ARRAY),
        old("texture2DArray", OLD_ARRAY), old("texture2DArrayLod", OLD_ARRAY),
        old("shadow1DArray", OLD_ARRAY), old("shadow1DArrayLod", OLD_ARRAY), old("shadow2DArray", OLD_ARRAY),
        old("texture1DGradARB", OLD_LOD_ARB), old("texture1DProjGradARB", OLD_LOD_ARB),
        old("texture2DGradARB", OLD_LOD_ARB), old("texture2DProjGradARB", OLD_LOD_ARB),
        old("texture3DGradARB", OLD_LOD_ARB), old("texture3DProjGradARB", OLD_LOD_ARB),
        old("shadow1DGradARB", OLD_LOD_ARB), old("shadow1DProjGradARB", OLD_LOD_ARB),
        old("shadow2DGradARB", OLD_LOD_ARB), old("shadow2DProjGradARB", OLD_LOD_ARB),
        old("texture2DRectGradARB", OLD_LOD_ARB), old("texture2DRectProjGradARB", OLD_LOD_ARB),
        old("shadow2DRectGradARB", OLD_LOD_ARB), old("shadow2DRectProjGradARB", OLD_LOD_ARB),
        old("textureCubeGradARB", OLD_LOD_ARB),
        old("texture2DLodEXT", OLD_LOD_EXT), old("texture2DProjLodEXT", OLD_LOD_EXT),
        old("texture2DGradEXT", OLD_LOD_EXT), old("texture2DProjGradEXT", OLD_LOD_EXT),
        old("textureCubeLodEXT", OLD_LOD_EXT), old("textureCubeGradEXT", OLD_LOD_EXT),
        old("shadow2DEXT", with(&[X::EsShadowSamplers])), old("shadow2DProjEXT", with(&[X::EsShadowSamplers])),

        // Images and atomics.
        on_image("imageSize", B::ImageSize, since(310, 430).or(&[X::ImageSize])),
        on_image("imageSamples", B::ImageSamples, SAMPLES),
        on_image("imageLoad", B::ImageLoad, IMAGES),
        on_image("imageStore", B::ImageStore, IMAGES),
        image_atomic("imageAtomicAdd", AtomicOp::Add), image_atomic("imageAtomicMin", AtomicOp::Min),
        image_atomic("imageAtomicMax", AtomicOp::Max), image_atomic("imageAtomicAnd", AtomicOp::And),
        image_atomic("imageAtomicOr", AtomicOp::Or), image_atomic("imageAtomicXor", AtomicOp::Xor),
        image_atomic("imageAtomicExchange", AtomicOp::Exchange), image_atomic("imageAtomicCompSwap", AtomicOp::CompSwap),
        atomic("atomicAdd", AtomicOp::Add), atomic("atomicMin", AtomicOp::Min), atomic("atomicMax", AtomicOp::Max),
        atomic("atomicAnd", AtomicOp::And), atomic("atomicOr", AtomicOp::Or), atomic("atomicXor", AtomicOp::Xor),
        atomic("atomicExchange", AtomicOp::Exchange), atomic("atomicCompSwap", AtomicOp::CompSwap),
        f("atomicCounter", B::AtomicCounter, ATOMIC_COUNTERS, &[U32], ONE, &[COUNTER]),
        f("atomicCounterIncrement", B::AtomicCounterIncrement, ATOMIC_COUNTERS, &[U32], ONE, &[COUNTER]),
        f("atomicCounterDecrement", B::AtomicCounterDecrement, ATOMIC_COUNTERS, &[U32], ONE, &[COUNTER]),
        counter("atomicCounterAdd", AtomicOp::Add), counter("atomicCounterAddARB", AtomicOp::Add),
        counter("atomicCounterSubtract", AtomicOp::Subtract), counter("atomicCounterSubtractARB", AtomicOp::Subtract),
        counter("atomicCounterMin", AtomicOp::Min), counter("atomicCounterMinARB", AtomicOp::Min),
        counter("atomicCounterMax", AtomicOp::Max), counter("atomicCounterMaxARB", AtomicOp::Max),
        counter("atomicCounterAnd", AtomicOp::And), counter("atomicCounterAndARB", AtomicOp::And),
        counter("atomicCounterOr", AtomicOp::Or), counter("atomicCounterOrARB", AtomicOp::Or),
        counter("atomicCounterXor", AtomicOp::Xor), counter("atomicCounterXorARB", AtomicOp::Xor),
        counter("atomicCounterExchange", AtomicOp::Exchange), counter("atomicCounterExchangeARB", AtomicOp::Exchange),
        counter("atomicCounterCompSwap", AtomicOp::CompSwap), counter("atomicCounterCompSwapARB", AtomicOp::CompSwap),

        // Fragments.
        f("dFdx", B::Dfdx, DERIVATIVES, SHORT, GEN, &[GEN]),
        f("dFdx", B::Dfdx, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("dFdy", B::Dfdy, DERIVATIVES, SHORT, GEN, &[GEN]),
        f("dFdy", B::Dfdy, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("fwidth", B::Fwidth, DERIVATIVES, SHORT, GEN, &[GEN]),
        f("fwidth", B::Fwidth, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("dFdxFine", B::DfdxFine, DERIVATIVE_CONTROL, SHORT, GEN, &[GEN]),
        f("dFdxFine", B::DfdxFine, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("dFdyFine", B::DfdyFine, DERIVATIVE_CONTROL, SHORT, GEN, &[GEN]),
        f("dFdyFine", B::DfdyFine, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("fwidthFine", B::FwidthFine, DERIVATIVE_CONTROL, SHORT, GEN, &[GEN]),
        f("fwidthFine", B::FwidthFine, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("dFdxCoarse", B::DfdxCoarse, DERIVATIVE_CONTROL, SHORT, GEN, &[GEN]),
        f("dFdxCoarse", B::DfdxCoarse, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("dFdyCoarse", B::DfdyCoarse, DERIVATIVE_CONTROL, SHORT, GEN, &[GEN]),
        f("dFdyCoarse", B::DfdyCoarse, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("fwidthCoarse", B::FwidthCoarse, DERIVATIVE_CONTROL, SHORT, GEN, &[GEN]),
        f("fwidthCoarse", B::FwidthCoarse, GROUP_DERIVATIVES, SHORT, GEN, &[GEN]),
        f("interpolateAtCentroid", B::InterpolateAtCentroid, INTERPOLATE, SHORT, GEN, &[INTERPOLANT]),
        f("interpolateAtSample", B::InterpolateAtSample, INTERPOLATE, SHORT, GEN, &[INTERPOLANT, INT]),
        f("interpolateAtOffset", B::InterpolateAtOffset, INTERPOLATE, SHORT, GEN, &[INTERPOLANT, sized(2)]),
        f("helperInvocationEXT", B::HelperInvocation, with(&[X::Demote]).only_in(&[Stage::Fragment]), &[Bool], ONE, &[]),
        action("beginInvocationInterlockARB", B::BeginInterlock, INTERLOCK),
        action("endInvocationInterlockARB", B::EndInterlock, INTERLOCK),
        noise("noise1", 1), noise("noise2", 2), noise("noise3", 3), noise("noise4", 4),

        // Primitives and invocations.
        action("EmitVertex", B::EmitVertex, EMIT),
        action("EndPrimitive", B::EndPrimitive, EMIT),
        f("EmitStreamVertex", B::EmitStreamVertex, STREAMS, &[I32], VOID, &[CONSTANT]),
        f("EndStreamPrimitive", B::EndStreamPrimitive, STREAMS, &[I32], VOID, &[CONSTANT]),
        action("barrier", B::Barrier, ALWAYS.only_in(&[Stage::TessControl, Stage::Compute, Stage::Task, Stage::Mesh])),
        action("memoryBarrier", B::MemoryBarrier, since(310, 420).or(&[X::ImageLoadStore, X::ComputeShader])),
        f("memoryBarrier", B::Optional(Optional::MemoryBarrier), MEMORY_SCOPES, &[I32], VOID, &[CONSTANT; 3]),
        action("memoryBarrierAtomicCounter", B::MemoryBarrierAtomicCounter, MEMORY_BARRIERS),
        action("memoryBarrierBuffer", B::MemoryBarrierBuffer, MEMORY_BARRIERS),
        action("memoryBarrierImage", B::MemoryBarrierImage, MEMORY_BARRIERS),
        action("memoryBarrierShared", B::MemoryBarrierShared, IN_GROUPS),
        action("groupMemoryBarrier", B::GroupMemoryBarrier, IN_GROUPS),
        f("anyInvocation", B::AnyInvocation, V460, &[Bool], ONE, &[ONE]),
        f("anyInvocationARB", B::AnyInvocation, VOTE, &[Bool], ONE, &[ONE]),
        f("allInvocations", B::AllInvocations, V460, &[Bool], ONE, &[ONE]),
        f("allInvocationsARB", B::AllInvocations, VOTE, &[Bool], ONE, &[ONE]),
        f("allInvocationsEqual", B::AllInvocationsEqual, V460, &[Bool], ONE, &[ONE]),
        f("allInvocationsEqualARB", B::AllInvocationsEqual, VOTE, &[Bool], ONE, &[ONE]),
    ]
};
