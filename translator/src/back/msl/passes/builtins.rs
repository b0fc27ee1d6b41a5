//! Asks for the built-in functions and the operators that Metal lacks, or computes otherwise than GLSL.

use std::cell::Cell;

use crate::analysis::precise;
use crate::ir::build::Term;
use crate::ir::*;
use crate::passes::emulate::builtins::{Library, emulate_builtins};
use crate::passes::emulate::operators::{emulate_operators, spell_out_products};

const PREFIX: &str = "gl_";

pub fn emulate(module: &mut Module) {
    // `lacks` sees every call, which saves a look at the arena.
    let has_exponents = Cell::new(false);
    let lacks = &|_: &Module, builtin, first| {
        if let Builtin::Frexp | Builtin::Ldexp = builtin {
            has_exponents.set(true);
        }
        lacks(builtin, first)
    };
    let library = Library { prefix: PREFIX, lacks, has_bits: true, has_float_bits: true, inlines_remainders: false };
    emulate_builtins(module, &library);
    emulate_operators(module, PREFIX);
    if has_exponents.get() {
        let has_exponent = |node: &Expr| matches!(node.kind, ExprKind::Builtin(Builtin::Frexp | Builtin::Ldexp, _));
        build::replace_nodes(module, &has_exponent, &mut with_exponent);
    }
    // Metal's operator fuses the operations of a product.
    spell_out_products(module, PREFIX, &exact_expressions(module));
}

/// By expression, whether it must be done as it is written.
///
/// Metal has no invariance but the position's, and that only if the host asks. Such operations give the same value in
/// every shader.
pub fn exact_expressions(module: &Module) -> Box<[bool]> {
    precise::expressions(module, &|own| own.precise || own.invariant)
}

fn lacks(builtin: Builtin, first: Type) -> bool {
    use Builtin::*;
    let Some(scalar) = first.scalar() else { return false };
    match builtin {
        // `metal::mix` is undefined outside 0 to 1, and fast math makes `metal::isnan` and `metal::isinf` false.
        Mix | IsNan | IsInf => true,
        Radians | Degrees | MatrixCompMult | OuterProduct | Inverse | UaddCarry | UsubBorrow | FindLsb => true,
        // `%` is undefined for a negative operand.
        Mod => scalar.is_float() || scalar.is_signed(),
        Sign => scalar.is_integer(),
        FindMsb => scalar != Scalar::U32,
        FaceForward | Reflect | Refract => first.components() == 1,
        _ => false,
    }
}

/// Wraps Metal's `frexp` and `ldexp` where they fall short.
fn with_exponent(call: Term<'_>) -> Option<Term<'_>> {
    let Term { b, kind: ExprKind::Builtin(builtin, _), .. } = call else { return None };
    let arguments = call.operands();
    match (builtin, arguments[0].ty.scalar()?, arguments[1].ty.scalar()?) {
        (Builtin::Frexp, _, Scalar::I16) => Some(b.helper("gl_frexp", "x, out exponent", &arguments, &|x| {
            let wide = b.local("wide", x[1].ty.with_scalar(Scalar::I32), Precision::None, None);
            let fraction = x[0].apply(builtin, &[wide]).keep("fraction");
            x[1].store(wide.cast_like(x[1]));
            Some(fraction)
        })),
        (Builtin::Ldexp, _, Scalar::I16) => Some(arguments[0].apply(builtin, &[arguments[1].to(Scalar::I32)])),
        // Metal may keep or flush a denormal. This flushes it, as OpenGL's drivers do.
        (Builtin::Ldexp, Scalar::F32, _) => Some(b.helper("gl_ldexp", "x, exponent", &arguments, &|x| {
            let bits = x[0].apply(builtin, &x[1..]).apply(Builtin::FloatBitsToInt, &[]).keep("bits");
            Some((bits & 0x7f80_0000).equal(0).choose(bits & 0x8000_0000, bits).apply(Builtin::IntBitsToFloat, &[]))
        })),
        _ => None,
    }
}
