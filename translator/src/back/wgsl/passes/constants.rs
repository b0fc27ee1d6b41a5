//! Leaves no constant expression that is an error in WGSL.
//!
//! WGSL evaluates whatever is made of constants and overrides, even where it never runs, and fails on an overflow or an
//! undefined result. It also checks some operands alone, such as a divisor or an index (WGSL, 8.1 and 17.5). What can be
//! folded here is, and any other such operand goes through a function, which ends the constant expression:
//!
//! ```text
//! x / N                 x / at_run_time(N)
//! clamp(x, 1.0, 0.0)    clamp(x, at_run_time(1.0), 0.0)
//! ```

use crate::ir::BinaryOp::{Divide, Remainder, ShiftLeft, ShiftRight};
use crate::ir::*;

/// When a node's value is known.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    Unseen,
    Early,
    AtRunTime,
}

pub fn harmless_constants(module: &mut Module) {
    let count = module.exprs.len();
    let mut known = vec![Known::Unseen; count as usize].into_boxed_slice();
    let mut at = 0;
    while at < count {
        settle(module, ExprId(at), &mut known);
        at += 1;
    }
}

/// Rewrites a node after its operands, and says whether WGSL computes it early.
fn settle(module: &mut Module, id: ExprId, known: &mut [Known]) -> bool {
    let kind = module[id].kind;
    match (kind, known[id.0 as usize]) {
        (ExprKind::Const(_), _) | (_, Known::Early) => return true,
        (ExprKind::Var(var), _) => return matches!(module[var].storage, Storage::Const | Storage::SpecConstant),
        (_, Known::AtRunTime) => return false,
        _ => {}
    }
    // A bit for each of the first operands that is known early.
    let mut early = 0_u32;
    let mut is_early = !matches!(kind, ExprKind::Call(..) | ExprKind::Builtin(_, Operands { len: 0, .. }));
    let mut position = 0;
    while let Some(operand) = module.operand(kind, position) {
        let own = settle(module, operand, known);
        early |= (own as u32) << if position < 31 { position } else { 31 };
        is_early &= own;
        position += 1;
    }
    if early != 0 {
        is_early = rewrite(module, id, early, is_early);
    }
    known[id.0 as usize] = if is_early { Known::Early } else { Known::AtRunTime };
    is_early
}

fn rewrite(module: &mut Module, id: ExprId, early: u32, is_early: bool) -> bool {
    let Expr { kind, ty, .. } = module[id];
    let may_fold = is_early && !matches!(kind, ExprKind::Construct(_));
    if may_fold && let Some(value) = fold::fold(module, kind, ty) {
        module[id].kind = ExprKind::Const(value);
        return true;
    }
    let whole = (is_early && may_fail(module, kind, ty)).then_some(0);
    let Some(position) = checked_operand(module, kind, early).or(whole) else { return is_early };
    let new = build::rewrite(module, id, |old| {
        let mut positions = 0..;
        old.map_operands(|operand| match positions.next() == Some(position) {
            true => old.b.helper("at_run_time", "value", &[operand], &|value| Some(value[0])),
            false => operand,
        })
    });
    module[id].kind = module[new].kind;
    false
}

/// Whether an operation on overrides has values for which it is an error.
fn may_fail(module: &Module, kind: ExprKind, ty: Type) -> bool {
    match kind {
        ExprKind::Binary(op, ..) => !op.gives_bool(),
        ExprKind::Convert(from) => {
            ty.scalar() == Some(Scalar::F16) || module[from].ty.scalar().is_some_and(Scalar::is_float)
        }
        ExprKind::Builtin(builtin, _) => !builtin.has_effects() && !builtin.takes_derivatives(),
        ExprKind::Unary(op, _) => op == UnaryOp::Negate,
        _ => false,
    }
}

/// The position of an operand that WGSL checks alone, if it is known early and may not pass.
fn checked_operand(module: &Module, kind: ExprKind, early: u32) -> Option<u32> {
    let are_early = |first: u32, count: u32| (first..first + count).all(|position| early >> position & 1 != 0);
    let values = |position: u32| {
        let operand = module.operand(kind, position)?;
        let scalar = module[operand].ty.scalar()?;
        let number =
            move |&bits: &Bits| if scalar.is_float() { scalar.float(bits) } else { scalar.integer(bits) as f64 };
        Some(module[module.constant(operand)?].iter().map(number))
    };
    let one = |position, passes: &dyn Fn(f64) -> bool| {
        (are_early(position, 1) && !values(position).is_some_and(|mut all| all.all(passes))).then_some(position)
    };
    let two = |first, passes: &dyn Fn((f64, f64)) -> bool| {
        let pairs = || values(first).zip(values(first + 1)).map(|(left, right)| left.zip(right));
        (are_early(first, 2) && !pairs().is_some_and(|mut all| all.all(passes))).then_some(first)
    };
    let ty = module[module.operand(kind, 0)?].ty;
    let bits = |scalar: Scalar| f64::from(8 * scalar.bytes());
    let field = |first| {
        let width = ty.scalar().map_or(0.0, bits);
        let fits = |(offset, count): (f64, f64)| offset >= 0.0 && count >= 0.0 && offset + count <= width;
        two(first, &fits)
            .or_else(|| one(first, &|offset| offset >= 0.0))
            .or_else(|| one(first + 1, &|count| count >= 0.0))
    };
    match kind {
        ExprKind::Binary(Divide | Remainder, ..) if ty.scalar()?.is_integer() => one(1, &|divisor| divisor != 0.0),
        ExprKind::Binary(ShiftLeft | ShiftRight, ..) => one(1, &|count| count < ty.scalar().map_or(0.0, bits)),
        ExprKind::Index(..) => {
            let length = match ty {
                Type::Array(id) => module[id].length.count().unwrap_or(u32::MAX),
                Type::Vector(_, count) | Type::Matrix(_, count, _) => count.into(),
                _ => 0,
            };
            one(1, &|index| (0.0..f64::from(length)).contains(&index))
        }
        ExprKind::Builtin(builtin, _) => match builtin {
            Builtin::Clamp => two(1, &|(low, high)| low <= high),
            Builtin::SmoothStep => two(0, &|(low, high)| low < high),
            Builtin::BitfieldExtract => field(1),
            Builtin::BitfieldInsert => field(2),
            Builtin::Ldexp => {
                one(1, &|exponent| exponent <= if ty.scalar() == Some(Scalar::F16) { 16.0 } else { 128.0 })
            }
            Builtin::Subgroup(
                Subgroup::Shuffle | Subgroup::ShuffleXor | Subgroup::ShuffleUp | Subgroup::ShuffleDown,
            ) => one(1, &|lane| lane < 128.0),
            _ => None,
        },
        _ => None,
    }
}
