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
        let Some(scalar @ (Scalar::F16 | Scalar::F32)) = self.module[expr].ty.scalar() else { return false };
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

    /// `isnan` and `isinf`, from the bits, since fast math makes Metal's own false.
    pub(super) fn classify(&mut self, builtin: Builtin, operand: ExprId) -> NodeId {
        let ty = self.module[operand].ty;
        let (float, unsigned, magnitude) = match ty.scalar() {
            Some(Scalar::F16) => (Scalar::F16, Scalar::U16, 0x7fff),
            _ => (Scalar::F32, Scalar::U32, 0x7fff_ffff),
        };
        let value = self.value(operand);
        let operands = [self.type_node(ty.with_scalar(unsigned)), self.exact(value)];
        let bits = self.code.pattern("as_type<$0>($1)", &operands);
        let [magnitude, infinity] = [magnitude, infinity(float)].map(|bits| self.literal(unsigned, bits));
        let absolute = self.code.binary(BinaryOp::BitAnd, bits, magnitude);
        let op = if builtin == Builtin::IsNan { BinaryOp::Greater } else { BinaryOp::Equal };
        self.code.binary(op, absolute, infinity)
    }

    /// A linear-algebra product by its single operations, since Metal's operator fuses them.
    pub(super) fn exact_product(&mut self, left: Type, right: Type, result: Type) -> &'static str {
        let name = "gl_product";
        if !self.helpers.insert((name, left, right)) {
            return name;
        }
        self.declare_once("gl_exact", EXACT);
        let value = match (left, right) {
            (Type::Matrix(_, columns, _), Type::Vector(..)) => {
                let terms = (0..columns).map(|column| format!("gl_exact(left[{column}] * right[{column}])"));
                terms.reduce(|sum, term| format!("gl_exact({sum} + {term})")).unwrap_or_default()
            }
            (Type::Vector(..), Type::Matrix(scalar, columns, rows)) => {
                self.exact_product(Type::Matrix(scalar, rows, columns), left, result);
                format!("{name}(metal::transpose(right), left)")
            }
            (Type::Matrix(_, _, height), Type::Matrix(scalar, columns, rows)) => {
                self.exact_product(left, Type::Vector(scalar, rows), Type::Vector(scalar, height));
                let columns: Vec<String> =
                    (0..columns).map(|column| format!("{name}(left, right[{column}])")).collect();
                format!("{}({})", self.type_text(result), columns.join(", "))
            }
            _ => {
                self.unexpected("a product without a matrix");
                return name;
            }
        };
        let [left, right, result] = [left, right, result].map(|ty| self.type_text(ty));
        self.declare_function(
            &format!("{result} {name}({left} left, {right} right)"),
            &format!("    return {value};\n"),
        );
        name
    }
}

/// The bits of the positive infinity, which are those of the exponent.
fn infinity(scalar: Scalar) -> Bits {
    if matches!(scalar, Scalar::F16) { 0x7c00 } else { 0x7f80_0000 }
}

fn is_same_place(module: &Module, left: ExprId, right: ExprId) -> bool {
    use ExprKind::*;
    match (module[left].kind, module[right].kind) {
        (Var(left), Var(right)) => left == right,
        (Const(left), Const(right)) => module[left] == module[right],
        (Field(left, first), Field(right, second)) => first == second && is_same_place(module, left, right),
        (Swizzle(left, first), Swizzle(right, second)) => {
            first.as_slice() == second.as_slice() && is_same_place(module, left, right)
        }
        (Index(left, first), Index(right, second)) => {
            is_same_place(module, first, second) && is_same_place(module, left, right)
        }
        _ => false,
    }
}
