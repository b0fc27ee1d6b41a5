//! The built-in functions that are one expression in HLSL, as [patterns](super::native).

use crate::ir::{Builtin, Optional, Reduction, Scalar, Scan, Subgroup};

/// `first` is the component type of the first argument.
pub fn pattern(builtin: Builtin, first: Option<Scalar>) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        Radians => "radians($*)",
        Degrees => "degrees($*)",
        Sin => "sin($*)",
        Cos => "cos($*)",
        Tan => "tan($*)",
        Asin => "asin($*)",
        Acos => "acos($*)",
        Atan => "atan($*)",
        Atan2 => "atan2($*)",
        Sinh => "sinh($*)",
        Cosh => "cosh($*)",
        // A negative base is undefined, and FXC warns wherever it cannot rule one out.
        Pow => "pow(abs($0), $1)",
        Exp => "exp($*)",
        Log => "log($*)",
        Exp2 => "exp2($*)",
        Log2 => "log2($*)",
        Sqrt => "sqrt($*)",
        InverseSqrt => "rsqrt($*)",
        Abs => "abs($*)",
        Sign => "$T(sign($*))",
        Floor => "floor($*)",
        Trunc => "trunc($*)",
        Round | RoundEven => "round($*)",
        Ceil => "ceil($*)",
        Fract => "frac($*)",
        Min => "min($*)",
        Max => "max($*)",
        Clamp => "clamp($*)",
        Mix => "lerp($*)",
        Step => "step($*)",
        SmoothStep => "smoothstep($*)",
        Fma if first == Some(Scalar::F64) => "fma($*)",
        Fma => "mad($*)",
        FloatBitsToInt if first == Some(Scalar::F16) => "asint16($*)",
        FloatBitsToUint if first == Some(Scalar::F16) => "asuint16($*)",
        IntBitsToFloat | UintBitsToFloat if matches!(first, Some(Scalar::I16 | Scalar::U16)) => "asfloat16($*)",
        FloatBitsToInt => "asint($*)",
        FloatBitsToUint => "asuint($*)",
        IntBitsToFloat | UintBitsToFloat => "asfloat($*)",
        Length => "length($*)",
        Distance => "distance($*)",
        Dot => "dot($*)",
        Cross => "cross($*)",
        Normalize => "normalize($*)",
        Reflect => "reflect($*)",
        Refract => "refract($*)",
        MatrixCompMult => "($0 * $1)",
        Transpose => "transpose($*)",
        Determinant => "determinant($*)",
        LessThan => "($0 < $1)",
        LessThanEqual => "($0 <= $1)",
        GreaterThan => "($0 > $1)",
        GreaterThanEqual => "($0 >= $1)",
        Equal => "($0 == $1)",
        NotEqual => "($0 != $1)",
        Any => "any($*)",
        All => "all($*)",
        Not => "(!$0)",
        BitfieldReverse => "$T(reversebits($*))",
        BitCount => "$T(countbits($*))",
        FindLsb => "$T(firstbitlow($*))",
        FindMsb => "$T(firstbithigh($*))",
        Dfdx => "ddx($*)",
        Dfdy => "ddy($*)",
        DfdxFine => "ddx_fine($*)",
        DfdyFine => "ddy_fine($*)",
        DfdxCoarse => "ddx_coarse($*)",
        DfdyCoarse => "ddy_coarse($*)",
        Fwidth => "fwidth($*)",
        FwidthFine => "(abs(ddx_fine($0)) + abs(ddy_fine($0)))",
        FwidthCoarse => "(abs(ddx_coarse($0)) + abs(ddy_coarse($0)))",
        Demote => "discard",
        HelperInvocation => "IsHelperLane()",
        AnyInvocation => "WaveActiveAnyTrue($*)",
        AllInvocations => "WaveActiveAllTrue($*)",
        AllInvocationsEqual => "WaveActiveAllEqual($*)",
        Subgroup(function) => return wave(function),
        Optional(function) => return optional(function),
        _ => return None,
    })
}

fn wave(function: Subgroup) -> Option<&'static str> {
    use Subgroup::*;
    Some(match function {
        Elect => "WaveIsFirstLane()",
        All => "WaveActiveAllTrue($*)",
        Any => "WaveActiveAnyTrue($*)",
        AllEqual => "all(WaveActiveAllEqual($*))",
        Broadcast | Shuffle => "WaveReadLaneAt($*)",
        BroadcastFirst => "WaveReadLaneFirst($*)",
        Ballot => "WaveActiveBallot($*)",
        QuadBroadcast => "QuadReadLaneAt($*)",
        QuadSwapHorizontal => "QuadReadAcrossX($*)",
        QuadSwapVertical => "QuadReadAcrossY($*)",
        QuadSwapDiagonal => "QuadReadAcrossDiagonal($*)",
        QuadAll => "QuadAll($*)",
        QuadAny => "QuadAny($*)",
        Arithmetic(Reduction::Add, Scan::Whole) => "WaveActiveSum($*)",
        Arithmetic(Reduction::Mul, Scan::Whole) => "WaveActiveProduct($*)",
        Arithmetic(Reduction::Min, Scan::Whole) => "WaveActiveMin($*)",
        Arithmetic(Reduction::Max, Scan::Whole) => "WaveActiveMax($*)",
        Arithmetic(Reduction::And, Scan::Whole) => "WaveActiveBitAnd($*)",
        Arithmetic(Reduction::Or, Scan::Whole) => "WaveActiveBitOr($*)",
        Arithmetic(Reduction::Xor, Scan::Whole) => "WaveActiveBitXor($*)",
        Arithmetic(Reduction::Add, Scan::Exclusive) => "WavePrefixSum($*)",
        Arithmetic(Reduction::Mul, Scan::Exclusive) => "WavePrefixProduct($*)",
        _ => return None,
    })
}

fn optional(function: Optional) -> Option<&'static str> {
    use Optional::*;
    Some(match function {
        NonUniform => "$T(NonUniformResourceIndex($*))",
        Null => "($T)0",
        TexelsResident => "($0 != 0)",
        QueryInitialize => "{ RayDesc gl_ray = {$4, $5, $6, $7}; $0.TraceRayInline($1, $2, $3, gl_ray); }",
        QueryProceed => "$0.Proceed()",
        QueryTerminate => "$0.Abort()",
        QueryGenerate => "$0.CommitProceduralPrimitiveHit($1)",
        QueryConfirm => "$0.CommitNonOpaqueTriangleHit()",
        QueryTmin => "$0.RayTMin()",
        QueryFlags => "$0.RayFlags()",
        QueryWorldOrigin => "$0.WorldRayOrigin()",
        QueryWorldDirection => "$0.WorldRayDirection()",
        QueryBoxOpaque => "(!$0.CandidateProceduralPrimitiveNonOpaque())",
        _ => return None,
    })
}

/// What a ray query tells of its candidate, and of its committed hit. Vulkan and Direct3D number the types alike.
pub fn hit_patterns(function: Optional) -> Option<[&'static str; 2]> {
    use Optional::*;
    Some(match function {
        QueryType => ["$0.CandidateType()", "$0.CommittedStatus()"],
        QueryT => ["$0.CandidateTriangleRayT()", "$0.CommittedRayT()"],
        QueryCustomIndex => ["int($0.CandidateInstanceID())", "int($0.CommittedInstanceID())"],
        QueryInstanceId => ["int($0.CandidateInstanceIndex())", "int($0.CommittedInstanceIndex())"],
        QueryRecordOffset => {
            ["$0.CandidateInstanceContributionToHitGroupIndex()", "$0.CommittedInstanceContributionToHitGroupIndex()"]
        }
        QueryGeometryIndex => ["int($0.CandidateGeometryIndex())", "int($0.CommittedGeometryIndex())"],
        QueryPrimitiveIndex => ["int($0.CandidatePrimitiveIndex())", "int($0.CommittedPrimitiveIndex())"],
        QueryBarycentrics => ["$0.CandidateTriangleBarycentrics()", "$0.CommittedTriangleBarycentrics()"],
        QueryFrontFace => ["$0.CandidateTriangleFrontFace()", "$0.CommittedTriangleFrontFace()"],
        QueryObjectOrigin => ["$0.CandidateObjectRayOrigin()", "$0.CommittedObjectRayOrigin()"],
        QueryObjectDirection => ["$0.CandidateObjectRayDirection()", "$0.CommittedObjectRayDirection()"],
        QueryObjectToWorld => ["$0.CandidateObjectToWorld4x3()", "$0.CommittedObjectToWorld4x3()"],
        QueryWorldToObject => ["$0.CandidateWorldToObject4x3()", "$0.CommittedWorldToObject4x3()"],
        _ => return None,
    })
}
