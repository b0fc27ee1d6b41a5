//! Keeps Metal's fast math, which is on by default, from the operations that must be done as they are written.
//!
//! From MSL 3.2 a pragma turns fast math off. Before that, a value goes through a function that the optimiser may not
//! look into, so it can neither fuse nor reorder the operations on either side, nor assume that the value is finite.

use super::Lowering;
use crate::back::msl::cpp::{Math, NodeId};
use crate::ir::*;

const EXACT: &str = "\
template <typename T>
#if __METAL_VERSION__ < 320
[[clang::optnone]]
#endif
static T gl_exact(T value)
{
    return value;
}
";

impl Lowering<'_> {
    /// `node`, as a value that the optimiser knows nothing about.
    pub(super) fn exact(&mut self, node: NodeId) -> NodeId {
        self.math = self.math.max(Math::Safe);
        self.declare_once("gl_exact", EXACT);
        self.code.call("gl_exact", &[node])
    }

    /// Whether `expr` is an operation on floats that feeds a `precise` or `invariant` value.
    pub(super) fn is_precise(&self, expr: ExprId) -> bool {
        !self.plan.precise.is_empty()
            && self.plan.precise.get(expr.0 as usize) == Some(&true)
            && self.function.is_some()
            && matches!(self.module[expr].kind, ExprKind::Binary(..) | ExprKind::Builtin(..))
            && self.module[expr].ty.scalar().is_some_and(Scalar::is_float)
    }

    /// Whether `expr` is a constant that holds an infinity or a NaN.
    pub(super) fn is_not_finite(&self, expr: ExprId) -> bool {
        let Some(value) = self.module.constant(expr) else { return false };
        let Some(scalar @ (Scalar::F16 | Scalar::F32)) = self.module.innermost(self.module[expr].ty).scalar() else {
            return false;
        };
        let exponent = infinity(scalar);
        let bits = &self.module[value];
        let mut at = 0;
        while at < bits.len() && bits[at] & exponent != exponent {
            at += 1;
        }
        at < bits.len()
    }

    /// Whether these operands of `==` or `!=` are one place that holds floats, which makes it a test for NaN.
    pub(super) fn tests_for_nan(&self, left: ExprId, right: ExprId) -> bool {
        self.function.is_some()
            && is_same_place(&self.module, left, right)
            && self.module[left].ty.scalar().is_some_and(Scalar::is_float)
    }

    /// Whether a call may test for NaN or infinity: it is a helper's, as for `isnan(x)` or for `m != m` of a matrix.
    pub(super) fn classifies(&self, callee: FuncId, list: Operands) -> bool {
        self.module.helpers.contains(&callee)
            && self.module[callee].result.scalar() == Some(Scalar::Bool)
            && match self.module[list] {
                [only] => self.module[only].ty.scalar().is_some_and(Scalar::is_float),
                [left, right] => self.tests_for_nan(left, right),
                _ => false,
            }
    }
}

/// The bits of the positive infinity, which are those of the exponent.
fn infinity(scalar: Scalar) -> Bits {
    if matches!(scalar, Scalar::F16) { 0x7c00 } else { 0x7f80_0000 }
}

/// A matrix that is stored in another form is read by a call, a constructor or a `transpose`.
fn is_same_place(module: &Module, left: ExprId, right: ExprId) -> bool {
    use ExprKind::{Call, Const, Construct, Field, Index, Swizzle, Var};
    let [left, right] = [module[left].kind, module[right].kind];
    let are_alike = match (left, right) {
        (Var(left), Var(right)) => left == right,
        (Const(left), Const(right)) => module[left] == module[right],
        (Field(_, left), Field(_, right)) => left == right,
        (Swizzle(_, left), Swizzle(_, right)) => left.as_slice() == right.as_slice(),
        (Call(left, _), Call(right, _)) => left == right,
        (ExprKind::Builtin(Builtin::Transpose, _), ExprKind::Builtin(Builtin::Transpose, _)) => true,
        (Index(..), Index(..)) | (Construct(_), Construct(_)) => true,
        _ => false,
    };
    are_alike && module.operands_of(left).zip(module.operands_of(right)).all(|(a, b)| is_same_place(module, a, b))
}
