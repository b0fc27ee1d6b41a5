//! What the tests with known values have in common.

use shadebake_tests::{Format, Job, Outcome, Runner, Target};

/// The source text, which shows that the expected values are right, and one target of each language.
pub const CURRENT: &[Runner] = &[
    Runner::Source,
    Runner::Translated(Target::Spirv),
    Runner::Translated(Target::Glsl450),
    Runner::Translated(Target::Essl320),
    Runner::Translated(Target::Msl),
    Runner::Translated(Target::Hlsl50),
    Runner::Translated(Target::Hlsl60),
];

/// [`CURRENT`], and the oldest versions of GLSL.
pub fn oldest_too() -> Vec<Runner> {
    [CURRENT, &[Target::Glsl120.into(), Target::Essl100.into()]].concat()
}

/// A draw of one pixel of floats, by a GLSL 4.50 fragment shader that writes `color`.
pub fn shader(code: &str) -> Job {
    let (extension, code) = code.split_once('\n').filter(|(line, _)| line.starts_with('#')).unwrap_or(("", code));
    let text = format!("#version 450\n{extension}\nlayout(location = 0) out vec4 color;\n{code}");
    Job::fragment(&text).size(1, 1).targets(&[Format::Rgba32f])
}

/// The components of all pixels, from window y 0 on, rounded to a 64th.
pub fn pixels(outcome: &Outcome) -> Vec<f64> {
    outcome.targets[0].components().iter().map(|component| (component * 64.0).round() / 64.0).collect()
}
