//! Calls a helper in place of each built-in that the version lacks and [`emulations`](super::emulations) has.
//! GLSL leaves `%` undefined for negative operands, so that of signed integers is spelled out in every version.
//!
//! ```text
//! inverse(m)      emulated_inverse(m)
//! a % b           a - a / b * b
//! ```

use super::emulations::{Emulation, emulation, widened};
use crate::back::glsl::edition::*;
use crate::back::glsl::library::function_gate;
use crate::back::glsl::words::HELPER_PREFIX;
use crate::back::glsl::{Helper, Unit, build};
use crate::ir::*;

pub fn emulate(unit: &mut Unit, target: Edition) {
    let mut known = Vec::new();
    let (count, mut at) = (unit.module.exprs.len(), 0);
    while at < count {
        let (module, id) = (&mut unit.module, ExprId(at));
        at += 1;
        let (builtin, arguments) = match module[id].kind {
            ExprKind::Builtin(builtin, arguments) if arguments.len > 0 => (builtin, arguments),
            ExprKind::Binary(BinaryOp::Remainder, left, right)
                if target.legacy || module[id].ty.scalar().is_some_and(Scalar::is_signed) =>
            {
                // A call is no constant expression.
                if (is_short(module, left) && is_short(module, right)) || build::is_constant(module, id) {
                    let [left, right] = [left, right].map(|operand| shortened(module, operand));
                    module[id].kind = spelled_out_remainder(module, id, left, right);
                    continue;
                }
                (Builtin::Mod, module.add_operands(&[left, right]))
            }
            _ => continue,
        };
        let first = module[module.operands[arguments.start]].ty;
        let is_operator = matches!(module[id].kind, ExprKind::Binary(..));
        let gate = function_gate(builtin, first);
        // Only under `precise` does `fma` differ from its two operations, and is worth an extension.
        let is_kept = match builtin {
            Builtin::Fma => target.has(gate) || (target.can_have(gate) && has_precise(module)),
            Builtin::Subgroup(_) => true,
            _ => !is_operator && target.can_have(gate),
        };
        let emulation = match is_kept {
            true if target.es && !module.facts.has_precisions && build::has_precision(module, first) => {
                widened(builtin)
            }
            true => None,
            false if let Some(plain) = coarse_derivative(builtin) => {
                module[id].kind = ExprKind::Builtin(plain, arguments);
                None
            }
            false => emulation(builtin, first, module[id].ty, target),
        };
        if let Some(emulation) = emulation {
            let parameters = module[arguments].iter().map(|&argument| module[argument].ty).collect();
            let signature = Signature { builtin, result: module[id].ty, parameters };
            let position = helper(unit, &mut known, signature, &emulation);
            unit.module[id].kind = ExprKind::Call(unit.helpers[position].function, arguments);
        }
    }
}

/// Whether an operand is best written twice: it is a name, or one operation on names.
fn is_short(module: &Module, expr: ExprId) -> bool {
    let is_name = |expr: ExprId| matches!(module[expr].kind, ExprKind::Var(_) | ExprKind::Const(_));
    is_name(expr) || matches!(module[expr].kind, ExprKind::Binary(_, left, right) if is_name(left) && is_name(right))
}

/// A constant expression that is short: `expr`, or a new constant that holds it.
fn shortened(module: &mut Module, expr: ExprId) -> ExprId {
    if is_short(module, expr) {
        return expr;
    }
    let Expr { ty, precision, span, .. } = module[expr];
    let constant = Variable::new(module.names.intern("operand"), ty, precision, Storage::SpecConstant, span);
    let var = module.add_global(Variable { init: Some(expr), ..constant });
    module.add_var_expr(var, span)
}

fn spelled_out_remainder(module: &mut Module, id: ExprId, left: ExprId, right: ExprId) -> ExprKind {
    let Expr { ty, precision, span, .. } = module[id];
    let quotient = module.add_expr(ExprKind::Binary(BinaryOp::Divide, left, right), ty, precision, span);
    let whole = module.add_expr(ExprKind::Binary(BinaryOp::Multiply, quotient, right), ty, precision, span);
    ExprKind::Binary(BinaryOp::Subtract, left, whole)
}

/// A plain derivative is coarse or fine, and a driver may give the fine one for either (GLSL 4.60, 8.14.1).
fn coarse_derivative(builtin: Builtin) -> Option<Builtin> {
    match builtin {
        Builtin::DfdxCoarse => Some(Builtin::Dfdx),
        Builtin::DfdyCoarse => Some(Builtin::Dfdy),
        Builtin::FwidthCoarse => Some(Builtin::Fwidth),
        _ => None,
    }
}

fn has_precise(module: &Module) -> bool {
    let mut members = module.structs.iter().flat_map(|definition| &definition.members);
    module.variables.as_slice().iter().any(|variable| variable.qualifiers.precise)
        || module.functions.iter().any(|function| function.precise)
        || members.any(|member| member.qualifiers.precise)
}

#[derive(PartialEq)]
struct Signature {
    builtin: Builtin,
    result: Type,
    parameters: Vec<Type>,
}

/// The position of the helper with `signature`, which is added if it is new.
fn helper(unit: &mut Unit, known: &mut Vec<Signature>, signature: Signature, emulation: &Emulation) -> usize {
    if let Some(position) = known.iter().position(|other| *other == signature) {
        return position;
    }
    let Signature { builtin, result, ref parameters } = signature;
    let name = format!("{HELPER_PREFIX}{}", builtin.name());
    let (mut body, mut calls) = (emulation.body.clone(), None);
    if let (true, Type::Vector(_, size)) = (emulation.is_scalar, result) {
        let scalar = |ty: Type| ty.scalar().map_or(ty, Type::Scalar);
        let parameter_scalars = parameters.iter().copied().map(scalar).collect();
        let for_scalars = Signature { builtin, result: scalar(result), parameters: parameter_scalars };
        calls = Some(helper(unit, known, for_scalars, emulation));
        body = by_component(&name, emulation.parameters, parameters, size);
    }

    let module = &mut unit.module;
    let declare = |(position, (ty, name)): (usize, (&Type, &&str))| {
        format!("{}{} {name}", if builtin.is_output(position as u32) { "out " } else { "" }, module.type_name(*ty))
    };
    let declared: Vec<String> = parameters.iter().zip(emulation.parameters).enumerate().map(declare).collect();
    let mut text = format!("{} {name}({}) {{\n", module.type_name(result), declared.join(", "));
    body.lines().for_each(|line| text.extend(["    ", line.trim_start(), "\n"]));
    let first = parameters[0];
    let shaped = |scalar| first.with_scalar(scalar);
    let types = [
        ("$R", result),
        ("$T", first),
        ("$F", shaped(Scalar::F32)),
        ("$I", shaped(Scalar::I32)),
        ("$U", shaped(Scalar::U32)),
    ];
    let text = types.iter().fold(text + "}\n", |text, (mark, ty)| text.replace(mark, &module.type_name(*ty)));

    let (name, pure, span) = (module.names.intern(&name), !builtin.has_effects(), module.span);
    let (parameters, body, precision) = (Vec::new(), Vec::new(), Precision::High);
    let function =
        module.add_function(Function { name, parameters, result, precision, precise: false, pure, body, span });
    unit.helpers.push(Helper { function, text, calls });
    known.push(signature);
    known.len() - 1
}

/// A body that calls the overload for scalars on each component.
fn by_component(function: &str, names: &[&str], types: &[Type], size: u8) -> String {
    let call = |component: &&str| {
        let argument =
            |(name, ty): (&&str, &Type)| format!("{name}{}", if ty.components() > 1 { component } else { "" });
        format!("{function}({})", names.iter().zip(types).map(argument).collect::<Vec<_>>().join(", "))
    };
    let calls: Vec<String> = [".x", ".y", ".z", ".w"][..size as usize].iter().map(call).collect();
    format!("return $R({});", calls.join(", "))
}
