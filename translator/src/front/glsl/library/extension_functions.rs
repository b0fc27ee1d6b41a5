//! The table of the functions that subgroups, sized types and Vulkan's other extensions add.

use shadebake_types::Stage;

use super::pattern::*;
use super::row::*;
use super::signature::{Callee, Mode, Parameter, Signature};
use crate::base::names::{WordIndex, word_index};
use crate::front::glsl::extension::Extension as X;
use crate::front::glsl::feature::*;
use crate::front::glsl::gate::{Gate, with};
use crate::ir::Scalar::{Bool, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::ir::{Access, Builtin, Length, Module, Optional, Reduction, Scalar, Scan, Subgroup, Type};

/// A function with one overload.
const fn fixed(
    name: &'static str,
    function: Optional,
    gate: Gate,
    result: Pattern,
    parameters: &'static [Pattern],
) -> Row {
    f(name, Builtin::Optional(function), gate, &[F32], result, parameters)
}

const fn subgroup(
    name: &'static str,
    function: Subgroup,
    gate: Gate,
    result: Pattern,
    parameters: &'static [Pattern],
) -> Row {
    f(name, Builtin::Subgroup(function), gate, &[F32], result, parameters)
}

/// A function that gives a value of any type from another invocation.
const fn exchange(name: &'static str, function: Subgroup, gate: Gate, parameters: &'static [Pattern]) -> Row {
    f(name, Builtin::Subgroup(function), gate, ANY, GEN, parameters)
}

const fn scan(name: &'static str, op: Reduction, scan: Scan) -> Row {
    let is_logical = matches!(op, Reduction::And | Reduction::Or | Reduction::Xor);
    let scalars = if is_logical { &[I32, U32, Bool, I64, U64, I16, U16, I8, U8] } else { NUMBERS };
    let builtin = Builtin::Subgroup(Subgroup::Arithmetic(op, scan));
    match scan {
        Scan::Clustered => f(name, builtin, with(&[X::SubgroupClustered]), scalars, GEN, &[GEN, CLUSTER]),
        _ => f(name, builtin, with(&[X::SubgroupArithmetic]), scalars, GEN, &[GEN]),
    }
}

/// Gives the bits of `size` components of any type in `from` as a `result`.
const fn cast(name: &'static str, from: &'static [Scalar], size: usize, result: Pattern) -> Row {
    const SIZES: [&[Pattern]; 4] = [&[ONE], &[sized(2)], &[sized(3)], &[sized(4)]];
    f(name, Builtin::Bitcast, SIZED_TYPES, from, result, SIZES[size - 1])
}

const fn query(name: &'static str, function: Optional, result: Pattern) -> Row {
    fixed(name, function, RAY_QUERY, result, &[QUERY])
}

/// A question about the candidate intersection, or about the committed one.
const fn intersection(name: &'static str, function: Optional, result: Pattern) -> Row {
    fixed(name, function, RAY_QUERY, result, &[QUERY, COMMITTED])
}

fn signature(function: Optional, result: Type, parameters: &[(Type, Mode)]) -> Option<Signature> {
    let parameters = parameters.iter().map(|&(ty, mode)| Parameter { ty, mode }).collect();
    Some(Signature { parameters, ..Signature::new(Callee::Builtin(Builtin::Optional(function)), result, ALWAYS) })
}

fn vertex_positions(_: &[Type], module: &mut Module) -> Option<Signature> {
    let positions = module.array(Type::Vector(F32, 3), Length::Fixed(3));
    let parameters = [(Type::RayQuery, Mode::In), (Type::BOOL, Mode::Constant), (positions, Mode::Out)];
    signature(Optional::QueryVertexPositions, Type::Void, &parameters)
}

/// The factors may differ in their sign. The result is signed if either is.
fn integer_dot<const PACKED: bool, const ADDS: bool>(arguments: &[Type], _: &mut Module) -> Option<Signature> {
    let &[left, right, ..] = arguments else { return None };
    let (first, second) = (left.scalar()?, right.scalar()?);
    let shape_fits = if PACKED { matches!(left, Type::INT | Type::UINT) } else { matches!(left, Type::Vector(..)) };
    let is_pair = first.is_integer()
        && second.is_integer()
        && first.bytes() == second.bytes()
        && left.with_scalar(second) == right;
    let result = Type::Scalar(
        [[U32, I32], [U64, I64]][usize::from(first.bytes() == 8)][usize::from(first.is_signed() || second.is_signed())],
    );
    let parameters = [(left, Mode::In), (right, Mode::In), (result, Mode::In)];
    let function = if PACKED { Optional::PackedDot } else { Optional::IntegerDot };
    signature(function, result, &parameters[..2 + usize::from(ADDS)]).filter(|_| shape_fits && is_pair)
}

fn cooperative_transfer<const LOADS: bool>(arguments: &[Type], module: &mut Module) -> Option<Signature> {
    let &[matrix @ Type::Cooperative(_), memory @ Type::Array(array), ..] = arguments else { return None };
    let (function, mode) =
        if LOADS { (Optional::CooperativeLoad, Mode::Out) } else { (Optional::CooperativeStore, Mode::In) };
    let parameters = [
        (matrix, mode),
        (memory, Mode::Memory),
        (Type::UINT, Mode::In),
        (Type::UINT, Mode::In),
        (Type::INT, Mode::Constant),
    ];
    let holds_numbers =
        matches!(module[array].element, Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar != Bool);
    signature(function, Type::Void, &parameters).filter(|_| holds_numbers)
}

fn cooperative_product(arguments: &[Type], module: &mut Module) -> Option<Signature> {
    let &[Type::Cooperative(a), Type::Cooperative(b), Type::Cooperative(c), ..] = arguments else { return None };
    let (a, b, c) = (module[a], module[b], module[c]);
    let fits = (a.usage, b.usage, c.usage) == (0, 1, 2)
        && (a.rows, a.columns, b.columns) == (c.rows, b.rows, c.columns)
        && (a.scope, b.scope) == (c.scope, c.scope);
    let parameters =
        [(arguments[0], Mode::In), (arguments[1], Mode::In), (arguments[2], Mode::In), (Type::INT, Mode::Constant)];
    signature(Optional::CooperativeMulAdd, arguments[2], &parameters[..arguments.len().min(4)]).filter(|_| fits)
}

const CLUSTER: Pattern = UINT.mode(Mode::Constant);
const COMMITTED: Pattern = BOOL.mode(Mode::Constant);
const FLOAT: Pattern = exactly(Type::FLOAT);
const MASK: Pattern = sized(4).of(U32);
const QUERY: Pattern = exactly(Type::RayQuery);
const SCENE: Pattern = exactly(Type::AccelerationStructure);
const TRANSFORM: Pattern = exactly(Type::Matrix(F32, 4, 3));
const VEC3: Pattern = sized(3).of(F32);

const ARB_BALLOT: Gate = with(&[X::Ballot]);
const BALLOT: Gate = with(&[X::SubgroupBallot]);
const BASIC: Gate = with(&[X::SubgroupBasic]);
const CLAMP: Gate = with(&[X::TextureClamp]);
const COOPERATIVE: Gate = with(&[X::CooperativeMatrix]);
const INTEGER_DOT: Gate = with(&[X::IntegerDot]);
const QUAD: Gate = with(&[X::SubgroupQuad]);
const RAY_QUERY: Gate = with(&[X::RayQuery]);
const SPARSE: Gate = with(&[X::SparseTexture]);
const VOTE: Gate = with(&[X::SubgroupVote]);

pub static INDEX: WordIndex<512> = word_index!(ROWS, row => row.name);

#[rustfmt::skip]
pub static ROWS: &[Row] = {
    use {Builtin as B, Optional as E, Reduction as R, Subgroup as S};
    &[
        // Subgroups.
        subgroup("subgroupElect", S::Elect, BASIC, BOOL, &[]),
        subgroup("subgroupBarrier", S::Barrier, BASIC, VOID, &[]),
        subgroup("subgroupMemoryBarrier", S::MemoryBarrier, BASIC, VOID, &[]),
        subgroup("subgroupMemoryBarrierBuffer", S::MemoryBarrierBuffer, BASIC, VOID, &[]),
        subgroup("subgroupMemoryBarrierImage", S::MemoryBarrierImage, BASIC, VOID, &[]),
        subgroup("subgroupMemoryBarrierShared", S::MemoryBarrierShared, BASIC.only_in(GROUPED), VOID, &[]),
        subgroup("subgroupAll", S::All, VOTE, BOOL, &[BOOL]),
        subgroup("subgroupAny", S::Any, VOTE, BOOL, &[BOOL]),
        f("subgroupAllEqual", B::Subgroup(S::AllEqual), VOTE, ANY, BOOL, &[GEN]),
        exchange("subgroupBroadcast", S::Broadcast, BALLOT, &[GEN, UINT]),
        exchange("subgroupBroadcastFirst", S::BroadcastFirst, BALLOT, &[GEN]),
        subgroup("subgroupBallot", S::Ballot, BALLOT, MASK, &[BOOL]),
        subgroup("subgroupInverseBallot", S::InverseBallot, BALLOT, BOOL, &[MASK]),
        subgroup("subgroupBallotBitExtract", S::BallotBitExtract, BALLOT, BOOL, &[MASK, UINT]),
        subgroup("subgroupBallotBitCount", S::BallotBitCount, BALLOT, UINT, &[MASK]),
        subgroup("subgroupBallotInclusiveBitCount", S::BallotInclusiveBitCount, BALLOT, UINT, &[MASK]),
        subgroup("subgroupBallotExclusiveBitCount", S::BallotExclusiveBitCount, BALLOT, UINT, &[MASK]),
        subgroup("subgroupBallotFindLSB", S::BallotFindLsb, BALLOT, UINT, &[MASK]),
        subgroup("subgroupBallotFindMSB", S::BallotFindMsb, BALLOT, UINT, &[MASK]),
        exchange("subgroupShuffle", S::Shuffle, with(&[X::SubgroupShuffle]), &[GEN, UINT]),
        exchange("subgroupShuffleXor", S::ShuffleXor, with(&[X::SubgroupShuffle]), &[GEN, UINT]),
        exchange("subgroupShuffleUp", S::ShuffleUp, with(&[X::SubgroupRelative]), &[GEN, UINT]),
        exchange("subgroupShuffleDown", S::ShuffleDown, with(&[X::SubgroupRelative]), &[GEN, UINT]),
        exchange("subgroupRotate", S::Rotate, with(&[X::SubgroupRotate]), &[GEN, UINT]),
        exchange("subgroupClusteredRotate", S::ClusteredRotate, with(&[X::SubgroupRotate]), &[GEN, UINT, CLUSTER]),
        exchange("subgroupQuadBroadcast", S::QuadBroadcast, QUAD, &[GEN, UINT]),
        exchange("subgroupQuadSwapHorizontal", S::QuadSwapHorizontal, QUAD, &[GEN]),
        exchange("subgroupQuadSwapVertical", S::QuadSwapVertical, QUAD, &[GEN]),
        exchange("subgroupQuadSwapDiagonal", S::QuadSwapDiagonal, QUAD, &[GEN]),
        subgroup("subgroupQuadAll", S::QuadAll, with(&[X::QuadControl]), BOOL, &[BOOL]),
        subgroup("subgroupQuadAny", S::QuadAny, with(&[X::QuadControl]), BOOL, &[BOOL]),
        scan("subgroupAdd", R::Add, Scan::Whole), scan("subgroupMul", R::Mul, Scan::Whole),
        scan("subgroupMin", R::Min, Scan::Whole), scan("subgroupMax", R::Max, Scan::Whole),
        scan("subgroupAnd", R::And, Scan::Whole), scan("subgroupOr", R::Or, Scan::Whole),
        scan("subgroupXor", R::Xor, Scan::Whole),
        scan("subgroupInclusiveAdd", R::Add, Scan::Inclusive), scan("subgroupInclusiveMul", R::Mul, Scan::Inclusive),
        scan("subgroupInclusiveMin", R::Min, Scan::Inclusive), scan("subgroupInclusiveMax", R::Max, Scan::Inclusive),
        scan("subgroupInclusiveAnd", R::And, Scan::Inclusive), scan("subgroupInclusiveOr", R::Or, Scan::Inclusive),
        scan("subgroupInclusiveXor", R::Xor, Scan::Inclusive),
        scan("subgroupExclusiveAdd", R::Add, Scan::Exclusive), scan("subgroupExclusiveMul", R::Mul, Scan::Exclusive),
        scan("subgroupExclusiveMin", R::Min, Scan::Exclusive), scan("subgroupExclusiveMax", R::Max, Scan::Exclusive),
        scan("subgroupExclusiveAnd", R::And, Scan::Exclusive), scan("subgroupExclusiveOr", R::Or, Scan::Exclusive),
        scan("subgroupExclusiveXor", R::Xor, Scan::Exclusive),
        scan("subgroupClusteredAdd", R::Add, Scan::Clustered), scan("subgroupClusteredMul", R::Mul, Scan::Clustered),
        scan("subgroupClusteredMin", R::Min, Scan::Clustered), scan("subgroupClusteredMax", R::Max, Scan::Clustered),
        scan("subgroupClusteredAnd", R::And, Scan::Clustered), scan("subgroupClusteredOr", R::Or, Scan::Clustered),
        scan("subgroupClusteredXor", R::Xor, Scan::Clustered),
        lowered("ballotARB", Callee::Ballot, ARB_BALLOT, &[Bool], ONE.of(U64), &[BOOL]),
        exchange("readInvocationARB", S::Broadcast, ARB_BALLOT, &[GEN, UINT]),
        exchange("readFirstInvocationARB", S::BroadcastFirst, ARB_BALLOT, &[GEN]),

        // Sized types.
        f("doubleBitsToInt64", B::FloatBitsToInt, with(&[X::Int64]), &[F64], GEN.of(I64), &[GEN]),
        f("doubleBitsToUint64", B::FloatBitsToUint, with(&[X::Int64]), &[F64], GEN.of(U64), &[GEN]),
        f("int64BitsToDouble", B::IntBitsToFloat, DOUBLES, &[I64], GEN.of(F64), &[GEN]),
        f("uint64BitsToDouble", B::UintBitsToFloat, DOUBLES, &[U64], GEN.of(F64), &[GEN]),
        f("float16BitsToInt16", B::FloatBitsToInt, with(&[X::Int16]), &[F16], GEN.of(I16), &[GEN]),
        f("float16BitsToUint16", B::FloatBitsToUint, with(&[X::Int16]), &[F16], GEN.of(U16), &[GEN]),
        f("halfBitsToInt16", B::FloatBitsToInt, with(&[X::Int16]), &[F16], GEN.of(I16), &[GEN]),
        f("halfBitsToUint16", B::FloatBitsToUint, with(&[X::Int16]), &[F16], GEN.of(U16), &[GEN]),
        f("int16BitsToFloat16", B::IntBitsToFloat, with(&[X::Float16]), &[I16], GEN.of(F16), &[GEN]),
        f("uint16BitsToFloat16", B::UintBitsToFloat, with(&[X::Float16]), &[U16], GEN.of(F16), &[GEN]),
        f("int16BitsToHalf", B::IntBitsToFloat, with(&[X::Float16]), &[I16], GEN.of(F16), &[GEN]),
        f("uint16BitsToHalf", B::UintBitsToFloat, with(&[X::Float16]), &[U16], GEN.of(F16), &[GEN]),
        cast("packFloat2x16", &[F16], 2, UINT), cast("unpackFloat2x16", &[U32], 1, sized(2).of(F16)),
        cast("packInt2x16", &[I16], 2, INT), cast("unpackInt2x16", &[I32], 1, sized(2).of(I16)),
        cast("packUint2x16", &[U16], 2, UINT), cast("unpackUint2x16", &[U32], 1, sized(2).of(U16)),
        cast("packInt4x16", &[I16], 4, ONE.of(I64)), cast("unpackInt4x16", &[I64], 1, sized(4).of(I16)),
        cast("packUint4x16", &[U16], 4, ONE.of(U64)), cast("unpackUint4x16", &[U64], 1, sized(4).of(U16)),
        cast("packInt2x32", &[I32], 2, ONE.of(I64)), cast("unpackInt2x32", &[I64], 1, sized(2).of(I32)),
        cast("packUint2x32", &[U32], 2, ONE.of(U64)), cast("unpackUint2x32", &[U64], 1, sized(2).of(U32)),
        cast("pack16", &[I8], 2, ONE.of(I16)), cast("pack16", &[U8], 2, ONE.of(U16)),
        cast("pack32", &[I8], 4, INT), cast("pack32", &[U8], 4, UINT),
        cast("pack32", &[I16], 2, INT), cast("pack32", &[U16], 2, UINT),
        cast("pack64", &[I16], 4, ONE.of(I64)), cast("pack64", &[U16], 4, ONE.of(U64)),
        cast("pack64", &[I32], 2, ONE.of(I64)), cast("pack64", &[U32], 2, ONE.of(U64)),
        cast("unpack8", &[I16], 1, sized(2).of(I8)), cast("unpack8", &[U16], 1, sized(2).of(U8)),
        cast("unpack8", &[I32], 1, sized(4).of(I8)), cast("unpack8", &[U32], 1, sized(4).of(U8)),
        cast("unpack16", &[I32], 1, sized(2).of(I16)), cast("unpack16", &[U32], 1, sized(2).of(U16)),
        cast("unpack16", &[I64], 1, sized(4).of(I16)), cast("unpack16", &[U64], 1, sized(4).of(U16)),
        cast("unpack32", &[I64], 1, sized(2).of(I32)), cast("unpack32", &[U64], 1, sized(2).of(U32)),
        by_rule("dotEXT", INTEGER_DOT, integer_dot::<false, false>),
        by_rule("dotAccSatEXT", INTEGER_DOT, integer_dot::<false, true>),
        by_rule("dotPacked4x8EXT", INTEGER_DOT, integer_dot::<true, false>),
        by_rule("dotPacked4x8AccSatEXT", INTEGER_DOT, integer_dot::<true, true>),

        // Memory scopes.
        access("atomicLoad", Access::Load, MEMORY_SCOPES), access("imageAtomicLoad", Access::Load, MEMORY_SCOPES),
        access("atomicStore", Access::Store, MEMORY_SCOPES), access("imageAtomicStore", Access::Store, MEMORY_SCOPES),
        fixed("controlBarrier", E::ControlBarrier, MEMORY_SCOPES, VOID, &[CONSTANT; 4]),

        // Sparse textures.
        tex("sparseTextureARB", SPARSE), tex("sparseTextureOffsetARB", SPARSE),
        tex("sparseTextureLodARB", SPARSE), tex("sparseTextureLodOffsetARB", SPARSE),
        tex("sparseTextureGradARB", SPARSE), tex("sparseTextureGradOffsetARB", SPARSE),
        tex("sparseTexelFetchARB", SPARSE), tex("sparseTexelFetchOffsetARB", SPARSE),
        tex("sparseTextureGatherARB", SPARSE), tex("sparseTextureGatherOffsetARB", SPARSE),
        tex("sparseTextureGatherOffsetsARB", SPARSE),
        tex("sparseTextureClampARB", CLAMP.only_in(&[Stage::Fragment])),
        tex("sparseTextureOffsetClampARB", CLAMP.only_in(&[Stage::Fragment])),
        tex("sparseTextureGradClampARB", CLAMP), tex("sparseTextureGradOffsetClampARB", CLAMP),
        tex("textureClampARB", CLAMP.only_in(&[Stage::Fragment])),
        tex("textureOffsetClampARB", CLAMP.only_in(&[Stage::Fragment])),
        tex("textureGradClampARB", CLAMP), tex("textureGradOffsetClampARB", CLAMP),
        on_image("sparseImageLoadARB", B::Optional(E::SparseImageLoad), SPARSE),
        fixed("sparseTexelsResidentARB", E::TexelsResident, with(&[X::SparseTexture, X::TextureClamp]), BOOL, &[INT]),

        // Meshes and rays.
        fixed("SetMeshOutputsEXT", E::SetMeshOutputs, ALWAYS.only_in(&[Stage::Mesh]), VOID, &[UINT; 2]),
        fixed("EmitMeshTasksEXT", E::EmitMeshTasks, ALWAYS.only_in(&[Stage::Task]), VOID, &[UINT; 3]),
        fixed("traceRayEXT", E::TraceRay, ALWAYS.only_in(TRACERS), VOID,
            &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, CONSTANT]),
        fixed("executeCallableEXT", E::ExecuteCallable, ALWAYS.only_in(CALLERS), VOID, &[UINT, CONSTANT]),
        fixed("reportIntersectionEXT", E::ReportIntersection, ALWAYS.only_in(&[Stage::Intersection]), BOOL,
            &[FLOAT, UINT]),
        fixed("rayQueryInitializeEXT", E::QueryInitialize, RAY_QUERY, VOID,
            &[QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT]),
        fixed("rayQueryGenerateIntersectionEXT", E::QueryGenerate, RAY_QUERY, VOID, &[QUERY, FLOAT]),
        query("rayQueryProceedEXT", E::QueryProceed, BOOL),
        query("rayQueryTerminateEXT", E::QueryTerminate, VOID),
        query("rayQueryConfirmIntersectionEXT", E::QueryConfirm, VOID),
        query("rayQueryGetRayTMinEXT", E::QueryTmin, FLOAT),
        query("rayQueryGetRayFlagsEXT", E::QueryFlags, UINT),
        query("rayQueryGetWorldRayOriginEXT", E::QueryWorldOrigin, VEC3),
        query("rayQueryGetWorldRayDirectionEXT", E::QueryWorldDirection, VEC3),
        query("rayQueryGetIntersectionCandidateAABBOpaqueEXT", E::QueryBoxOpaque, BOOL),
        intersection("rayQueryGetIntersectionTypeEXT", E::QueryType, UINT),
        intersection("rayQueryGetIntersectionTEXT", E::QueryT, FLOAT),
        intersection("rayQueryGetIntersectionInstanceCustomIndexEXT", E::QueryCustomIndex, INT),
        intersection("rayQueryGetIntersectionInstanceIdEXT", E::QueryInstanceId, INT),
        intersection("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", E::QueryRecordOffset, UINT),
        intersection("rayQueryGetIntersectionGeometryIndexEXT", E::QueryGeometryIndex, INT),
        intersection("rayQueryGetIntersectionPrimitiveIndexEXT", E::QueryPrimitiveIndex, INT),
        intersection("rayQueryGetIntersectionBarycentricsEXT", E::QueryBarycentrics, sized(2)),
        intersection("rayQueryGetIntersectionFrontFaceEXT", E::QueryFrontFace, BOOL),
        intersection("rayQueryGetIntersectionObjectRayOriginEXT", E::QueryObjectOrigin, VEC3),
        intersection("rayQueryGetIntersectionObjectRayDirectionEXT", E::QueryObjectDirection, VEC3),
        intersection("rayQueryGetIntersectionObjectToWorldEXT", E::QueryObjectToWorld, TRANSFORM),
        intersection("rayQueryGetIntersectionWorldToObjectEXT", E::QueryWorldToObject, TRANSFORM),
        by_rule("rayQueryGetIntersectionTriangleVertexPositionsEXT", with(&[X::PositionFetch]), vertex_positions),

        // The rest.
        by_rule("coopMatLoad", COOPERATIVE, cooperative_transfer::<true>),
        by_rule("coopMatStore", COOPERATIVE, cooperative_transfer::<false>),
        by_rule("coopMatMulAdd", COOPERATIVE, cooperative_product),
        fixed("clockARB", E::Clock, with(&[X::Clock]), ONE.of(U64), &[]),
        fixed("clock2x32ARB", E::Clock, with(&[X::Clock]), sized(2).of(U32), &[]),
        fixed("clockRealtimeEXT", E::RealtimeClock, with(&[X::RealtimeClock]), ONE.of(U64), &[]),
        fixed("clockRealtime2x32EXT", E::RealtimeClock, with(&[X::RealtimeClock]), sized(2).of(U32), &[]),
        lowered("assumeEXT", Callee::Advice, with(&[X::ExpectAssume]), &[Bool], VOID, &[BOOL]),
        lowered("expectEXT", Callee::Advice, with(&[X::ExpectAssume]), &[Bool, I32, U32, I64, U64, I16, U16, I8, U8], GEN,
            &[GEN, GEN]),
    ]
};
