//! The operations that get `NoContraction` where they feed a `precise` value.

use spirv::Op;

/// Whether a driver might fuse or reorder the operation.
pub fn may_contract(op: Op) -> bool {
    use Op::*;
    matches!(op, FAdd | FSub | FMul | FDiv | FMod | FNegate | Dot | OuterProduct | ExtInst)
        || matches!(
            op,
            VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix
        )
}
