//! Plain literals keep their digits in a `double`, as with glslc.

use shadebake_tests::{Dialect, Job, Options, Runner, Target};

fn kernel(declarations: &str, values: &[&str]) -> Job {
    let stores: String = values.iter().enumerate().map(|(at, value)| format!("v[{at}] = {value};\n")).collect();
    Job::compute(&format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out {{ double v[]; }};
        {declarations}
        void main() {{ {stores} }}"
    ))
}

#[test]
fn a_constant_of_literals_is_worked_out_in_64_bits() {
    let declarations = "const dvec2 PAIR = vec2(0.3, 0.7) * 2.0;
        const double LIST[] = { 0.1, 1e-90 };
        layout(constant_id = 0) const double STEP = 0.001;
        double same(double x) { return x; }";
    let cases = [
        ("0.1", 0.1),
        ("-(2e200)", -2e200),
        ("1.0 / 3", 1.0 / 3.0),
        ("double(0.7)", 0.7),
        ("dmat2(0.9)[1][1]", 0.9),
        ("PAIR.y", 1.4),
        ("LIST[1]", 1e-90),
        ("STEP", 0.001),
        ("same(33554433.0)", 33_554_433.0),
        ("v[0] * 0.3", 0.1 * 0.3),
        ("sqrt(2.0)", 2_f64.sqrt()),
    ];
    let runners = [Target::Spirv.into(), Target::Glsl450.into(), Runner::Glslang];
    kernel(declarations, &cases.map(|case| case.0)).expect_values(&runners, &cases.map(|case| case.1));
}

#[test]
fn what_is_said_to_be_a_float_is_rounded() {
    let rounded = f64::from(0.1_f32);
    let job = kernel("const float TENTH = 0.1;", &["0.1f", "TENTH", "uintBitsToFloat(floatBitsToUint(0.1))"]);
    job.expect_values(&[Target::Spirv], &[rounded; 3]);
    let job = kernel("", &["0.1"]).options(Options::new().dialect(Dialect::Opengl));
    job.expect_values(&[Target::Spirv.into(), Runner::Source], &[rounded]);
}
