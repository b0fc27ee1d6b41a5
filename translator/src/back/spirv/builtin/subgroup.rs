//! The functions of subgroups.

use spirv::{Capability, GroupOperation, Op, Scope};

use super::atomic::{BUFFERS, EVERYTHING, IMAGES, SHARED};
use crate::back::spirv::convert::shape;
use crate::back::spirv::operator::by_kind;
use crate::back::spirv::requirements::Version;
use crate::back::spirv::words::Id;
use crate::back::spirv::writer::Writer;
use crate::ir::{ExprId, ExprKind, Reduction, Scalar, Scan, Storage, Subgroup, Type, spirv_names};

/// What an instruction takes besides the scope and the arguments.
enum Extra {
    Nothing,
    /// It comes before the arguments.
    Operation(GroupOperation),
    /// It comes after them.
    Direction(u32),
}

fn reduction(op: Reduction, scalar: Scalar) -> Op {
    let choices = spirv_names::reduction(op).expect("the table is complete");
    if scalar == Scalar::Bool { choices[0] } else { by_kind(scalar, choices) }
}

/// The instruction for a function whose result has components of the type `scalar`, or the memory that it orders.
fn row(function: Subgroup, scalar: Scalar) -> Result<(Op, Capability, Extra), u32> {
    use Capability::{self as Needs, GroupNonUniformArithmetic as Scans, GroupNonUniformBallot as Ballots};
    use Capability::{GroupNonUniformQuad as Quads, GroupNonUniformVote as Votes};
    use Extra::*;
    use GroupOperation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
    use Subgroup::*;

    let plain = |needed| (spirv_names::subgroup(function).expect("it is listed"), needed, Nothing);
    Ok(match function {
        Barrier | MemoryBarrier => return Err(EVERYTHING),
        MemoryBarrierBuffer => return Err(BUFFERS),
        MemoryBarrierShared => return Err(SHARED),
        MemoryBarrierImage => return Err(IMAGES),
        BallotBitCount => (Op::GroupNonUniformBallotBitCount, Ballots, Operation(Reduce)),
        BallotInclusiveBitCount => (Op::GroupNonUniformBallotBitCount, Ballots, Operation(InclusiveScan)),
        BallotExclusiveBitCount => (Op::GroupNonUniformBallotBitCount, Ballots, Operation(ExclusiveScan)),
        Elect => plain(Needs::GroupNonUniform),
        All | Any | AllEqual => plain(Votes),
        Broadcast | BroadcastFirst | Ballot | InverseBallot | BallotBitExtract => plain(Ballots),
        BallotFindLsb | BallotFindMsb => plain(Ballots),
        Shuffle | ShuffleXor => plain(Needs::GroupNonUniformShuffle),
        ShuffleUp | ShuffleDown => plain(Needs::GroupNonUniformShuffleRelative),
        QuadBroadcast => plain(Quads),
        Rotate | ClusteredRotate => (Op::GroupNonUniformRotateKHR, Needs::GroupNonUniformRotateKHR, Nothing),
        QuadSwapHorizontal => (Op::GroupNonUniformQuadSwap, Quads, Direction(0)),
        QuadSwapVertical => (Op::GroupNonUniformQuadSwap, Quads, Direction(1)),
        QuadSwapDiagonal => (Op::GroupNonUniformQuadSwap, Quads, Direction(2)),
        QuadAll => (Op::GroupNonUniformQuadAllKHR, Needs::QuadControlKHR, Nothing),
        QuadAny => (Op::GroupNonUniformQuadAnyKHR, Needs::QuadControlKHR, Nothing),
        Arithmetic(op, Scan::Whole) => (reduction(op, scalar), Scans, Operation(Reduce)),
        Arithmetic(op, Scan::Inclusive) => (reduction(op, scalar), Scans, Operation(InclusiveScan)),
        Arithmetic(op, Scan::Exclusive) => (reduction(op, scalar), Scans, Operation(ExclusiveScan)),
        Arithmetic(op, Scan::Clustered) => {
            (reduction(op, scalar), Needs::GroupNonUniformClustered, Operation(ClusteredReduce))
        }
    })
}

impl Writer<'_> {
    pub fn subgroup(&mut self, function: Subgroup, arguments: &[ExprId], ty: Type) -> Id {
        let (op, capability, extra) = match row(function, shape(ty).0) {
            Ok(row) => row,
            Err(memory) => {
                return self.fence((function == Subgroup::Barrier).then_some(Scope::Subgroup), Scope::Subgroup, memory);
            }
        };
        self.need(capability);
        let mark = self.stack.len;
        if capability != Capability::QuadControlKHR {
            self.push_uint(Scope::Subgroup as u32);
        }
        if let Extra::Operation(operation) = extra {
            self.stack.push(operation as u32);
        }
        match (function, arguments) {
            (Subgroup::Arithmetic(_, Scan::Clustered) | Subgroup::ClusteredRotate, [rest @ .., size]) => {
                self.push_values(rest, 1);
                let size = self.constant_value(*size);
                self.stack.push(size);
            }
            (Subgroup::Broadcast | Subgroup::QuadBroadcast, &[value, invocation]) => {
                self.push_values(&[value], 1);
                let invocation = if self.is_specialized(invocation) {
                    self.constant_value(invocation)
                } else {
                    self.need_version(Version::V1_5);
                    self.value(invocation)
                };
                self.stack.push(invocation);
            }
            _ => self.push_values(arguments, 1),
        }
        if let Extra::Direction(direction) = extra {
            self.push_uint(direction);
        }
        self.operation(op, ty, mark)
    }

    /// Whether an integer is made of constants and specialization constants alone.
    fn is_specialized(&self, expr: ExprId) -> bool {
        let module = self.module;
        match module[expr].kind {
            _ if module.constant(expr).is_some() => true,
            _ if !module[expr].ty.scalar().is_some_and(Scalar::is_integer) => false,
            ExprKind::Var(var) => module[var].storage == Storage::SpecConstant,
            ExprKind::Convert(operand) | ExprKind::Unary(_, operand) => self.is_specialized(operand),
            ExprKind::Binary(_, left, right) => self.is_specialized(left) && self.is_specialized(right),
            _ => false,
        }
    }
}
