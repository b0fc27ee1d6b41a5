//! Asks for the built-ins that the version lacks. No later pass calls one, and the survey does not see its helpers.

use super::defaults::has_precision;
use crate::analysis::precise::has_precise;
use crate::back::glsl::edition::*;
use crate::back::glsl::library::function_gate;
use crate::back::glsl::words::HELPER_PREFIX;
use crate::ir::build::Term;
use crate::ir::*;
use crate::passes::emulate::builtins::{Library, emulate_builtins};

pub fn emulate(module: &mut Module, edition: Edition) {
    let library = Library {
        prefix: HELPER_PREFIX,
        lacks: &|module, builtin, first| lacks(module, builtin, first, edition),
        has_bits: !edition.legacy,
        has_float_bits: edition.has(FLOAT_BITS),
        inlines_remainders: true,
    };
    emulate_builtins(module, &library);
    if edition.es && !edition.legacy && !module.facts.has_precisions {
        build::replace_nodes(module, &is_narrow, &mut widened);
    }
}

/// Whether a function stands for a built-in. It keeps its name, and is printed before all declarations.
pub fn is_emulation(module: &Module, function: FuncId) -> bool {
    module.helpers.contains(&function) && module[module[function].name].starts_with(HELPER_PREFIX)
}

fn lacks(module: &Module, builtin: Builtin, first: Type, edition: Edition) -> bool {
    let Some(scalar) = first.scalar() else { return false };
    let gate = function_gate(builtin, first);
    match builtin {
        // GLSL leaves `%` undefined for negative operands.
        Builtin::Mod if scalar.is_integer() => edition.legacy || scalar.is_signed(),
        // Only under `precise` does `fma` differ from its two operations, and is worth an extension.
        Builtin::Fma => !(edition.has(gate) || (edition.can_have(gate) && has_precise(module))),
        // The survey refuses these.
        Builtin::FindLsb | Builtin::FindMsb if scalar.bytes() != 4 => false,
        _ => !edition.can_have(gate),
    }
}

/// Whether this is a call whose result has less than full precision in ES, which would spread to what is computed
/// from it.
fn is_narrow(node: &Expr) -> bool {
    use Builtin::*;
    let ExprKind::Builtin(builtin, _) = node.kind else { return false };
    matches!(builtin, UnpackHalf2x16 | UnpackUnorm4x8 | UnpackSnorm4x8 | BitCount | FindLsb | FindMsb)
}

fn widened(call: Term<'_>) -> Option<Term<'_>> {
    let Term { b, kind: ExprKind::Builtin(builtin, _), ty, .. } = call else { return None };
    let arguments = call.operands();
    let name = [HELPER_PREFIX, &builtin.name()].concat();
    let is_narrow = has_precision(&b.module(), arguments[0].ty);
    is_narrow.then(|| b.helper(&name, "value", &arguments, &|value| Some(b.builtin(builtin, value, ty))))
}
