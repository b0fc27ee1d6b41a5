//! The equations of `GL_KHR_blend_equation_advanced`, tables X.1 and X.2.

use super::term::{Term, Writer};
use crate::ir::Builtin::{Abs, Clamp, GreaterThanEqual, LessThanEqual, Max, Min, Sqrt};
use crate::ir::*;

/// OpenGL's enumerant for each of [`BLEND_EQUATIONS`].
const ENUMERANTS: [u16; 15] = [
    0x9294, 0x9295, 0x9296, 0x9297, 0x9298, 0x9299, 0x929a, 0x929b, 0x929c, 0x929e, 0x92a0, 0x92ad, 0x92ae, 0x92af,
    0x92b0,
];

/// Blends `color` over `last`, if `equation` is one of the `supported`. Both colours are premultiplied.
///
/// OpenGL clamps the source for a fixed-point attachment alone, so the host says whether it `clamps`.
pub fn blend<'w, 'm>(writer: &'w Writer<'m>, [color, last, equation, clamps]: [Term<'w, 'm>; 4], supported: u16) {
    let body = writer.block(|| {
        color.store(clamps.choose(color.apply(Clamp, &[color.like(0.0), color.like(1.0)]), color));
        let (source, destination) = (base(color).keep("source"), base(last).keep("destination"));
        let (mixed, mut arms) = (source.keep("mixed"), Vec::new());
        for (bit, name) in BLEND_EQUATIONS.iter().enumerate().filter(|(bit, _)| supported >> bit & 1 != 0) {
            let body = writer.block(|| mixed.store(mix(name, source, destination)));
            arms.push(Arm { condition: equation.compare(BinaryOp::Equal, ENUMERANTS[bit].into()).id, body });
        }
        writer.push(StmtKind::If(arms, Vec::new()));
        let (over, under) = (color.part(3, 1), last.part(3, 1));
        let both = (over * under).keep("both");
        color.part(0, 3).store(mixed * both + source * (over - both) + destination * (under - both));
        over.store(over + under - both);
    });
    let condition = equation.compare(BinaryOp::NotEqual, 0.0).id;
    writer.push(StmtKind::If(vec![Arm { condition, body }], Vec::new()));
}

fn base<'w, 'm>(color: Term<'w, 'm>) -> Term<'w, 'm> {
    let (rgb, alpha) = (color.part(0, 3), color.part(3, 1));
    alpha.compare(BinaryOp::Equal, 0.0).choose(rgb.like(0.0), rgb / alpha)
}

/// The function `f` of the source and the destination.
fn mix<'w, 'm>(equation: &str, s: Term<'w, 'm>, d: Term<'w, 'm>) -> Term<'w, 'm> {
    let (zero, one) = (s.like(0.0), s.like(1.0));
    let light = |by: Term<'w, 'm>| by.choose_each(LessThanEqual, 0.5, 2.0 * s * d, 1.0 - 2.0 * (1.0 - s) * (1.0 - d));
    match equation {
        "multiply" => s * d,
        "screen" => s + d - s * d,
        "overlay" => light(d),
        "darken" => s.apply(Min, &[d]),
        "lighten" => s.apply(Max, &[d]),
        "colordodge" => {
            let dodged = s.choose_each(GreaterThanEqual, 1.0, one, one.apply(Min, &[d / (1.0 - s)]));
            d.choose_each(LessThanEqual, 0.0, zero, dodged)
        }
        "colorburn" => {
            let burnt = s.choose_each(LessThanEqual, 0.0, zero, 1.0 - one.apply(Min, &[(1.0 - d) / s]));
            d.choose_each(GreaterThanEqual, 1.0, one, burnt)
        }
        "hardlight" => light(s),
        "softlight" => {
            let gain = d.choose_each(LessThanEqual, 0.25, d * (3.0 + (-12.0 + 16.0 * d) * d), d.apply(Sqrt, &[]) - d);
            d + (2.0 * s - one) * s.choose_each(LessThanEqual, 0.5, d * (1.0 - d), gain)
        }
        "difference" => (d - s).apply(Abs, &[]),
        "exclusion" => s + d - 2.0 * s * d,
        "hsl_hue" => with_luminosity(with_saturation(s, d), d),
        "hsl_saturation" => with_luminosity(with_saturation(d, s), d),
        "hsl_color" => with_luminosity(s, d),
        _ => with_luminosity(d, s),
    }
}

/// The least or the greatest component.
fn extreme<'w, 'm>(color: Term<'w, 'm>, which: Builtin) -> Term<'w, 'm> {
    color.part(0, 1).apply(which, &[color.part(1, 1)]).apply(which, &[color.part(2, 1)])
}

fn with_saturation<'w, 'm>(color: Term<'w, 'm>, model: Term<'w, 'm>) -> Term<'w, 'm> {
    let saturation = |color: Term<'w, 'm>| extreme(color, Max) - extreme(color, Min);
    let own = saturation(color).keep("saturation");
    let scaled = (color - extreme(color, Min)) * saturation(model) / own;
    own.compare(BinaryOp::Greater, 0.0).choose(scaled, color.like(0.0)).keep("saturated")
}

/// A component that would leave the range of 0 to 1 draws the colour towards grey.
fn with_luminosity<'w, 'm>(color: Term<'w, 'm>, model: Term<'w, 'm>) -> Term<'w, 'm> {
    const WEIGHTS: [f64; 3] = [0.30, 0.59, 0.11];
    let grey = model.dot(&WEIGHTS).keep("luminosity");
    let lit = (color + (grey - color.dot(&WEIGHTS))).keep("lit");
    let (least, most) = (extreme(lit, Min).keep("least"), extreme(lit, Max).keep("most"));
    lit.store(least.compare(BinaryOp::Less, 0.0).choose(grey + (lit - grey) * grey / (grey - least), lit));
    most.compare(BinaryOp::Greater, 1.0).choose(grey + (lit - grey) * (1.0 - grey) / (most - grey), lit)
}
