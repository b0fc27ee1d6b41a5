//! Compares the value of each call on constants with its value at run time.

use shadebake_tests::{Job, Target};
use shadebake_translator::reflection::Number;

use crate::call::{Call, Scalar, Type};
use crate::differential::{FUNCTIONS, conclude};

fn literal(scalar: Scalar, value: f64) -> String {
    match scalar {
        _ if !value.is_finite() => format!("uintBitsToFloat({}u)", (value as f32).to_bits()),
        Scalar::Float => format!("{:?}", value as f32),
        Scalar::Double => format!("{value:?}lf"),
        Scalar::Int | Scalar::Uint | Scalar::Bool => format!("{}u", value as i64 as u32),
    }
}

/// A uniform's initializer must be constant, and the reflection gives its value.
fn declaration(call: &Call, ty: Type, name: &str, case: usize) -> String {
    let mut text = call.text.clone();
    for (at, (ty, components)) in call.parameters.iter().zip(&call.cases[case]).enumerate() {
        let literals: Vec<String> = components.iter().map(|&value| literal(ty.scalar, value)).collect();
        text = text.replace(&format!("a{at}"), &format!("{ty}({})", literals.join(", ")));
    }
    format!("uniform {ty} {name} = {text};\n")
}

fn folded(call: &Call, ty: Type) -> Vec<Vec<f64>> {
    let names: Vec<String> = (0..call.cases.len()).map(|case| format!("case{case}")).collect();
    let uniforms: String = names.iter().enumerate().map(|(case, name)| declaration(call, ty, name, case)).collect();
    let job = Job::compute(&format!("#version 450\nlayout(local_size_x = 1) in;\n{uniforms}void main() {{}}"));
    let program = job.translate(Target::Spirv).unwrap();
    let number = |number: &Number| match *number {
        Number::Bool(value) => value.into(),
        Number::Int(value) => value as f64,
        Number::Uint(value) => value as f64,
        Number::Float(value) => value,
        _ => panic!("{number:?} is a new kind of number"),
    };
    let values = |name: &String| program.reflection().uniform(name).unwrap().initializer().iter().map(number).collect();
    names.iter().map(values).collect()
}

#[test]
fn constants_have_the_values_of_run_time() {
    let mut compared = 0;
    let mut failures = Vec::new();
    for (call, expected) in FUNCTIONS.0.iter().flat_map(|(batch, results)| batch.calls.iter().zip(results)) {
        // A call with an `out` argument is never constant.
        if let (Some(ty), []) = (call.result, &call.outputs[..]) {
            failures.extend(call.difference(&folded(call, ty), expected));
            compared += 1;
        }
    }
    conclude(compared, FUNCTIONS.0.iter().map(|(batch, _)| batch.calls.len()).sum(), &failures);
}
