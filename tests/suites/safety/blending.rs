//! `GL_KHR_blend_equation_advanced`. Where it is emulated, each equation gives what the extension's formulas do.

use shadebake_tests::{Blend, Format, Job, Outcome, Target, run_all};

use crate::framebuffer::over;

type Color = [f64; 3];

const EQUATIONS: [u32; 15] = [
    0x9294, 0x9295, 0x9296, 0x9297, 0x9298, 0x9299, 0x929a, 0x929b, 0x929c, 0x929e, 0x92a0, 0x92ad, 0x92ae, 0x92af,
    0x92b0,
];

/// Sources and destinations, not premultiplied. They reach every branch of the formulas.
const PAIRS: [[[f64; 4]; 2]; 5] = [
    [[0.2, 0.7, 0.9, 0.8], [0.8, 0.2, 0.6, 0.5]],
    [[0.0, 1.0, 0.4, 1.0], [0.4, 0.2, 1.0, 1.0]],
    [[1.0, 0.9, 0.8, 1.0], [0.0, 0.2, 0.8, 1.0]],
    [[0.6, 0.6, 0.6, 0.5], [0.2, 0.0, 0.0, 1.0]],
    [[0.3, 0.6, 0.9, 0.5], [0.0, 0.0, 0.0, 0.0]],
];

fn separable(equation: u32, s: f64, d: f64) -> f64 {
    match equation {
        0x9294 => s * d,
        0x9295 => 1.0 - (1.0 - s) * (1.0 - d),
        0x9296 => separable(0x929b, d, s),
        0x9297 => s.min(d),
        0x9298 => s.max(d),
        0x9299 if d == 0.0 => 0.0,
        0x9299 => (d / (1.0 - s)).min(1.0),
        0x929a => 1.0 - separable(0x9299, 1.0 - s, 1.0 - d),
        0x929b if s <= 0.5 => 2.0 * s * d,
        0x929b => separable(0x9295, 2.0 * s - 1.0, d),
        0x929c if s <= 0.5 => d - (1.0 - 2.0 * s) * d * (1.0 - d),
        0x929c if d <= 0.25 => d + (2.0 * s - 1.0) * d * ((16.0 * d - 12.0) * d + 3.0),
        0x929c => d + (2.0 * s - 1.0) * (d.sqrt() - d),
        0x929e => (d - s).abs(),
        _ => s + d - 2.0 * s * d,
    }
}

fn range([r, g, b]: Color) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn saturate(color: Color, model: Color) -> Color {
    let (low, high) = range(color);
    let (least, most) = range(model);
    color.map(|channel| if high > low { (channel - low) / (high - low) * (most - least) } else { 0.0 })
}

fn light(color: Color, model: Color) -> Color {
    let luminosity = |[r, g, b]: Color| 0.30 * r + 0.59 * g + 0.11 * b;
    let grey = luminosity(model);
    let offsets = color.map(|channel| channel - luminosity(color));
    let (low, high) = range(offsets);
    let scale = if grey + low < 0.0 {
        grey / -low
    } else if grey + high > 1.0 {
        (1.0 - grey) / high
    } else {
        1.0
    };
    offsets.map(|offset| grey + offset * scale)
}

fn expected(equation: u32, [[sr, sg, sb, sa], [dr, dg, db, da]]: [[f64; 4]; 2]) -> Vec<f64> {
    let s = [sr, sg, sb];
    let d = [dr, dg, db];
    let mixed = match equation {
        0x92ad => light(saturate(s, d), d),
        0x92ae => light(saturate(d, s), d),
        0x92af => light(s, d),
        0x92b0 => light(d, s),
        _ => [0, 1, 2].map(|at| separable(equation, s[at], d[at])),
    };
    let channel = |at: usize| mixed[at] * sa * da + s[at] * sa * (1.0 - da) + d[at] * da * (1.0 - sa);
    vec![channel(0), channel(1), channel(2), sa + da - sa * da]
}

fn premultiplied([r, g, b, a]: [f64; 4]) -> [f32; 4] {
    [r * a, g * a, b * a, a].map(|channel| channel as f32)
}

fn job([source, destination]: [[f64; 4]; 2]) -> Job {
    let text = "#version 320 es
        layout(blend_support_all_equations) out;
        uniform highp vec4 source; out highp vec4 color;
        void main() { color = source; }";
    let job = Job::fragment(text).targets(&[Format::Rgba32f]).uniform("source", premultiplied(source));
    over(job, premultiplied(destination))
}

fn check(target: Target, choose: fn(Job, u32) -> Job) {
    let cases: Vec<_> = EQUATIONS.iter().flat_map(|&equation| PAIRS.map(|pair| (equation, pair))).collect();
    let jobs: Vec<Job> = cases.iter().map(|&(equation, pair)| choose(job(pair), equation)).collect();
    for ((equation, pair), outcome) in cases.into_iter().zip(run_all(target, &jobs)) {
        let outcome = outcome.unwrap_or_else(|failure| panic!("{failure}\n{}", jobs[0].listing(target)));
        let found = outcome.picture().remove(0);
        let wanted = expected(equation, pair);
        let is_close = found.iter().zip(&wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-4);
        assert!(is_close, "{equation:#x} of {pair:?} gives {found:?}, not {wanted:?}");
    }
}

#[test]
fn emulated_equations() {
    for target in [Target::Spirv, Target::Msl] {
        check(target, |job, equation| job.constant("shadebake_blend_equation", equation));
    }
}

#[test]
fn opengl_blends_itself() {
    check(Target::Essl320, |job, equation| job.with(|draw| draw.blend = Blend::Advanced(equation)));
}

#[test]
fn no_equation_leaves_the_colour() {
    let first = |outcome: &Outcome| outcome.picture().remove(0);
    job(PAIRS[0]).expect(&[Target::Spirv], first, premultiplied(PAIRS[0][0]).map(f64::from).to_vec());
}

#[test]
fn the_source_is_clamped_unless_the_host_says_not() {
    let job = job([[2.0, -1.0, 0.5, 1.0], [0.25, 0.5, 0.5, 1.0]]).constant("shadebake_blend_equation", 0x9294);
    let first = |outcome: &Outcome| outcome.picture().remove(0);
    job.expect(&[Target::Spirv, Target::Msl, Target::Hlsl50, Target::Hlsl60], first, vec![0.25, 0.0, 0.25, 1.0]);
    job.constant("shadebake_blend_clamp", 0).expect(
        &[Target::Spirv, Target::Msl, Target::Hlsl50, Target::Hlsl60],
        first,
        vec![0.5, -0.5, 0.25, 1.0],
    );
}
