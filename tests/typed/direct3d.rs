//! Random uniform blocks, filled through their structs, have each scalar where FXC and DXC say that they read it.
//!
//! `SHADEBAKE_LAYOUTS=N` builds `N` of them.

use shadebake::reflection::Scalar;
use shadebake_tests::direct3d::{Compilation, Field, Order};
use shadebake_tests::inputs::decode;
use shadebake_tests::{Job, ShaderModel};

/// A GLSL column is an HLSL row, but for the matrices that the writer wraps and transposes.
fn order(name: &str) -> Order {
    match name {
        "value" => Order::ByColumns,
        _ if name.starts_with("gl_pad") => Order::Omitted,
        _ => Order::ByRows,
    }
}

/// The struct numbers its scalars from 1, and a `bool` is true where its number is odd.
fn compare(fields: &[Field], bytes: &[u8], count: usize) -> Result<(), String> {
    let scalars = Vec::from_iter(fields.iter().flat_map(|field| field.scalars(order)));
    if scalars.len() != count {
        return Err(format!("the compiler lists {} scalars, not {count}", scalars.len()));
    }
    for ((offset, scalar), number) in scalars.into_iter().zip(1_u32..) {
        let expected = f64::from(if scalar == Scalar::Bool { number % 2 } else { number });
        if bytes.get(offset as usize..).map(|rest| decode(scalar, rest)) != Some(expected) {
            return Err(format!("the struct does not have scalar {number} at byte {offset}"));
        }
    }
    Ok(())
}

/// Says whether the compiler had offsets to compare. A block that is declared as plain words has none, and is run.
fn check(glsl: &str, bytes: &[u8], count: usize, model: ShaderModel) -> Result<bool, String> {
    let job = Job::compute(glsl).buffer("Block", bytes.to_vec()).buffer("Out", vec![0; count]);
    let program = job.translate(model.target()).map_err(|errors| errors.to_string())?;
    let compiled = Compilation::of(&program.shaders()[0], model).compile_cleanly()?;
    let block = compiled.reflected().buffers.iter().find(|buffer| buffer.name == "Block").ok_or("no `Block`")?;
    if block.fields[0].name == "words" {
        let read = job.try_run(model.target()).map_err(|failure| failure.to_string())?.buffer::<u32>("Out");
        return if read.iter().copied().eq(1..=count as u32) { Ok(false) } else { Err(format!("it reads {read:?}")) };
    }
    assert!(compare(&block.fields, &[&[0; 8], bytes].concat(), count).is_err(), "other bytes pass too");
    compare(&block.fields, bytes, count).map(|()| true)
}

#[test]
fn the_compilers_reflect_the_offsets_of_the_struct() {
    let cases = include!(concat!(env!("OUT_DIR"), "/uniform.cases"));
    let mut faults = String::new();
    for model in [ShaderModel::Hlsl50, ShaderModel::Hlsl60] {
        let mut compared = 0;
        for (at, (glsl, bytes, count)) in cases.iter().enumerate() {
            match check(glsl, bytes, *count, model) {
                Ok(has_offsets) => compared += usize::from(has_offsets),
                Err(fault) => faults += &format!("case {at}, {model}: {fault}\n"),
            }
        }
        println!("{model}: the offsets of {compared} of {} blocks agree", cases.len());
        assert!(2 * compared > cases.len(), "{faults}");
    }
    assert!(faults.is_empty(), "{faults}");
}
