//! Makes integer division defined for every divisor. The one overflow, of the lowest number by -1, wraps.
//!
//! ```text
//! a / b     int divide(int a, int b) { return b == -1 ? -a : a / (b == 0 || b == -1 ? 1 : b); }
//! a % b     int remainder(int a, int b) { return a % (b == 0 || b == -1 ? 1 : b); }
//! ```

use std::collections::HashMap;

use crate::analysis::Usage;
use crate::base::source::Span;
use crate::ir::*;

/// Whether it is the remainder, the operands' types, and the precision.
type Key = (bool, Type, Type, Precision);

pub fn define_division(module: &mut Module) {
    let mut found = Vec::new();
    for function in Usage::of(module).functions {
        build::each_stmt(&module[function].body, &mut |stmt| {
            stmt.each_expr(&mut |whole| build::each_node(module, whole, &mut |expr| found.push(expr)));
        });
    }
    let mut helpers = HashMap::new();
    for expr in found {
        let Expr { kind, ty, precision, span } = module[expr];
        if let ExprKind::Binary(op @ (BinaryOp::Divide | BinaryOp::Remainder), left, right) = kind
            && let Some(scalar) = ty.scalar().filter(|scalar| scalar.is_integer())
            && !module
                .constant(right)
                .is_some_and(|value| module[value].iter().all(|&bits| !matches!(scalar.integer(bits), 0 | -1)))
        {
            let key = (op == BinaryOp::Remainder, module[left].ty, module[right].ty, precision);
            module[expr].kind =
                ExprKind::Call(helper(module, &mut helpers, key, span), module.add_operands(&[left, right]));
        }
    }
}

fn helper(module: &mut Module, helpers: &mut HashMap<Key, FuncId>, key: Key, span: Span) -> FuncId {
    if let Some(&known) = helpers.get(&key) {
        return known;
    }
    let (is_remainder, left, right, precision) = key;
    let parameters = [("a", left), ("b", right)].map(|(name, ty)| {
        let name = module.names.intern(name);
        module.add_variable(Variable::new(name, ty, precision, Storage::Parameter(Direction::In), span))
    });
    let [a, b] = parameters.map(|var| module.add_var_expr(var, span));
    let result = if left.components() == 1 { right } else { left };
    let value = match result {
        Type::Vector(scalar, size) => {
            let one = Type::Scalar(scalar);
            let each = helper(module, helpers, (is_remainder, one, one, precision), span);
            let component = |at: u8| {
                let arguments = [a, b].map(|whole| match module[whole].ty {
                    Type::Vector(..) => {
                        module.add_expr(ExprKind::Swizzle(whole, Swizzle::run(at, 1)), one, precision, span)
                    }
                    _ => whole,
                });
                let call = ExprKind::Call(each, module.add_operands(&arguments));
                module.add_expr(call, one, precision, span)
            };
            let components: Vec<ExprId> = (0..size).map(component).collect();
            let kind = ExprKind::Construct(module.add_operands(&components));
            module.add_expr(kind, result, precision, span)
        }
        _ => of_scalars(module, is_remainder, a, b),
    };
    let name = module.names.intern(if is_remainder { "safe_remainder" } else { "safe_divide" });
    let body = vec![Stmt { kind: StmtKind::Return(Some(value)), span }];
    let function =
        Function { name, parameters: parameters.into(), result, precision, precise: false, pure: true, body, span };
    *helpers.entry(key).or_insert(module.add_function(function))
}

fn of_scalars(module: &mut Module, is_remainder: bool, a: ExprId, b: ExprId) -> ExprId {
    let Expr { ty, precision, span, .. } = module[a];
    let [zero, one, minus_one] = [0, 1, -1].map(|value| build::number(module, value, a));
    let is_zero = build::binary(module, BinaryOp::Equal, b, zero);
    let negates =
        ty.scalar().is_some_and(Scalar::is_signed).then(|| build::binary(module, BinaryOp::Equal, b, minus_one));
    let is_risky = negates.map_or(is_zero, |negates| build::binary(module, BinaryOp::Or, is_zero, negates));
    let divisor = module.add_expr(ExprKind::Select(is_risky, one, b), ty, precision, span);
    let value = build::binary(module, if is_remainder { BinaryOp::Remainder } else { BinaryOp::Divide }, a, divisor);
    let Some(negates) = negates.filter(|_| !is_remainder) else { return value };
    let negated = module.add_expr(ExprKind::Unary(UnaryOp::Negate, a), ty, precision, span);
    module.add_expr(ExprKind::Select(negates, negated, value), ty, precision, span)
}
