//! The signatures of the functions of subgroups and of Vulkan's other extensions.

use super::builtin;
use crate::ir::{
    Access, AtomicOp, BinaryOp, Builtin, CooperativeType, ExprKind, Module, Optional, Reduction, Scalar, Scan,
    Subgroup, Type,
};

const BOOL: Type = Type::BOOL;
const INT: Type = Type::INT;
const UINT: Type = Type::UINT;
const FLOAT: Type = Type::FLOAT;
const VEC3: Type = Type::Vector(Scalar::F32, 3);
const MASK: Type = Type::Vector(Scalar::U32, 4);
const QUERY: Type = Type::RayQuery;
const SCENE: Type = Type::AccelerationStructure;

pub fn bytes(ty: Type) -> Option<u32> {
    match ty {
        Type::Reference(_) => Some(8),
        Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar != Scalar::Bool => {
            Some(scalar.bytes() * u32::from(ty.components()))
        }
        _ => None,
    }
}

pub fn takes_a_place(function: Optional) -> bool {
    matches!(function, Optional::Atomic(_) | Optional::CooperativeLoad | Optional::CooperativeStore)
}

pub fn subgroup_result(function: Subgroup, arguments: &[Type]) -> Option<Type> {
    use Subgroup::*;
    Some(match (function, arguments) {
        (Elect, []) | (All | Any | QuadAll | QuadAny, [BOOL]) | (AllEqual, [_]) => BOOL,
        (InverseBallot, [MASK]) | (BallotBitExtract, [MASK, UINT]) => BOOL,
        (Barrier | MemoryBarrier | MemoryBarrierBuffer | MemoryBarrierShared | MemoryBarrierImage, []) => Type::Void,
        (Ballot, [BOOL]) => MASK,
        (BallotBitCount | BallotInclusiveBitCount | BallotExclusiveBitCount, [MASK]) => UINT,
        (BallotFindLsb | BallotFindMsb, [MASK]) => UINT,
        (BroadcastFirst | QuadSwapHorizontal | QuadSwapVertical | QuadSwapDiagonal, &[value])
        | (Broadcast | Shuffle | ShuffleXor | ShuffleUp | ShuffleDown | Rotate | QuadBroadcast, &[value, UINT])
        | (ClusteredRotate, &[value, UINT, UINT]) => value,
        (Arithmetic(op, scan), &[value, ref rest @ ..]) if rest == vec![UINT; (scan == Scan::Clustered).into()] => {
            let is_logical = matches!(op, Reduction::And | Reduction::Or | Reduction::Xor);
            let scalar = value.scalar()?;
            (if is_logical { !scalar.is_float() } else { scalar != Scalar::Bool }).then_some(value)?
        }
        _ => return None,
    })
}

pub fn fits(module: &Module, function: Optional, arguments: &[Type], ty: Type) -> bool {
    use Optional::*;
    let is_integer = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer);
    match (function, arguments) {
        (NonUniform, &[only]) => only == ty,
        (Null, []) | (DebugPrintf(_), _) => true,
        (IntegerDot | PackedDot, &[left, right, ref sum @ ..]) => {
            is_integer(left) && is_integer(right) && bytes(left) == bytes(right) && (sum.is_empty() || sum == [ty])
        }
        (Clock | RealtimeClock, []) => is_integer(ty) && bytes(ty) == Some(8),
        (AccelerationStructure, &[address]) => bytes(address) == Some(8) && ty == SCENE,
        (Atomic(access) | ImageAtomic(access), _) => is_scoped_atomic(module, function, access, arguments, ty),
        (Clamped(own), [FLOAT, rest @ ..]) => builtin::fits(module, Builtin::Texture(own), rest, ty),
        (Sparse { function, clamps: true }, &[texel, FLOAT, ref rest @ ..])
        | (Sparse { function, clamps: false }, &[texel, ref rest @ ..]) => {
            ty == INT && builtin::fits(module, Builtin::Texture(function), rest, texel)
        }
        (SparseImageLoad, &[texel, ref rest @ ..]) => {
            ty == INT && builtin::fits(module, Builtin::ImageLoad, rest, texel)
        }
        (CooperativeMulAdd, &[Type::Cooperative(_), Type::Cooperative(_), sum, ref flags @ ..]) => {
            sum == ty && matches!(flags, [] | [INT])
        }
        _ => fixed_result(function, arguments) == Some(ty),
    }
}

fn fixed_result(function: Optional, arguments: &[Type]) -> Option<Type> {
    use Optional::*;
    Some(match (function, arguments) {
        (ControlBarrier, [INT, INT, INT, INT])
        | (MemoryBarrier, [INT, INT, INT])
        | (SetMeshOutputs, [UINT, UINT])
        | (EmitMeshTasks, [UINT, UINT, UINT])
        | (TraceRay, [SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, _])
        | (ExecuteCallable, [UINT, _])
        | (IgnoreIntersection | TerminateRay, [])
        | (QueryInitialize, [QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT])
        | (QueryTerminate | QueryConfirm, [QUERY])
        | (QueryGenerate, [QUERY, FLOAT])
        | (QueryVertexPositions, [QUERY, BOOL, Type::Array(_)])
        | (CooperativeLoad | CooperativeStore, [_, Type::Cooperative(_), UINT, INT]) => Type::Void,
        (TexelsResident, [INT]) | (ReportIntersection, [FLOAT, UINT]) => BOOL,
        (QueryProceed | QueryBoxOpaque, [QUERY]) | (QueryFrontFace, [QUERY, BOOL]) => BOOL,
        (QueryTmin, [QUERY]) | (QueryT, [QUERY, BOOL]) => FLOAT,
        (QueryFlags, [QUERY]) | (QueryType | QueryRecordOffset, [QUERY, BOOL]) => UINT,
        (QueryCustomIndex | QueryInstanceId | QueryGeometryIndex | QueryPrimitiveIndex, [QUERY, BOOL]) => INT,
        (QueryWorldOrigin | QueryWorldDirection, [QUERY])
        | (QueryObjectOrigin | QueryObjectDirection, [QUERY, BOOL]) => VEC3,
        (QueryBarycentrics, [QUERY, BOOL]) => Type::Vector(Scalar::F32, 2),
        (QueryObjectToWorld | QueryWorldToObject, [QUERY, BOOL]) => Type::Matrix(Scalar::F32, 4, 3),
        (CooperativeLength, [Type::Cooperative(_)]) => INT,
        _ => return None,
    })
}

/// Checks the call as an exchange, or as its own operation, without the scope and the semantics.
fn is_scoped_atomic(module: &Module, function: Optional, access: Access, arguments: &[Type], ty: Type) -> bool {
    let op = if let Access::Modify(op) = access { op } else { AtomicOp::Exchange };
    let Some(usual) = arguments.strip_suffix(&vec![INT; if op == AtomicOp::CompSwap { 5 } else { 3 }][..]) else {
        return false;
    };
    let plain = if matches!(function, Optional::Atomic(_)) { Builtin::Atomic(op) } else { Builtin::ImageAtomic(op) };
    match (access, usual) {
        (Access::Load, _) => builtin::fits(module, plain, &[usual, &[ty]].concat(), ty),
        (Access::Store, &[.., value]) => ty == Type::Void && builtin::fits(module, plain, usual, value),
        _ => builtin::fits(module, plain, usual, ty),
    }
}

pub fn is_cooperative_operation(module: &Module, kind: ExprKind, operands: &[Type], ty: Type) -> bool {
    use BinaryOp::*;
    let Type::Cooperative(id) = ty else { return false };
    let component = Type::Scalar(module[id].scalar);
    match (kind, operands) {
        (ExprKind::Splat(_), &[only]) => only == component,
        (ExprKind::Convert(_), &[Type::Cooperative(from)]) => {
            from != id && CooperativeType { scalar: module[id].scalar, ..module[from] } == module[id]
        }
        (ExprKind::Binary(op @ (Add | Subtract | Multiply | Divide), ..), &[left, right]) => {
            left == ty && (right == ty || (op == Multiply && right == component))
        }
        (ExprKind::Unary(..), &[only]) => only == ty,
        _ => false,
    }
}
