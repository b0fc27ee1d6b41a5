//! Compares each built-in call that WGSL has with its source text on OpenGL.

use std::collections::BTreeMap;

use shadebake_tests::{Failure, Runner, Target};

use crate::batch::{Edition, pack};
use crate::call::{Call, Scalar};
use crate::{functions, textures};

const EDITION: Edition = Edition {
    header: "#version 450\n#extension GL_EXT_texture_shadow_lod : enable\nlayout(location = 0) out vec4 color;",
    texture: "texture",
    color: "color",
};

/// Compares the calls, and asserts that at least `floor` were compared. Those that `is_lacking` names are left out.
fn check(calls: Vec<Call>, edition: Edition, is_lacking: fn(&Call) -> bool, floor: usize) {
    let (lacking, calls): (Vec<Call>, Vec<Call>) = calls.into_iter().partition(is_lacking);
    let mut compared = 0;
    let mut failures = BTreeMap::new();
    for batch in pack(calls, edition).into_iter().filter(|batch| batch.reach.includes(Target::Wgsl)) {
        match batch.job.try_run(Target::Wgsl) {
            Ok(outcome) => {
                let expected = batch.read(&batch.job.run(Runner::Source));
                for ((call, found), expected) in batch.calls.iter().zip(batch.read(&outcome)).zip(expected) {
                    failures.extend(call.difference(&found, &expected).map(|fault| (call.to_string(), fault)));
                }
                compared += batch.calls.len();
            }
            Err(Failure::Translator(errors)) => {
                _ = failures.insert(batch.calls[0].to_string(), format!("{errors:.900}"))
            }
            Err(Failure::Driver(message)) => _ = failures.insert(batch.calls[0].to_string(), message),
        }
    }
    println!("{compared} compared, {} left out", lacking.len());
    assert!(failures.is_empty() && compared >= floor, "{compared} compared: {failures:#?}");
}

#[test]
fn of_numbers() {
    // WebGPU has no doubles.
    let has_double = |call: &Call| {
        call.parameters.iter().copied().chain(call.results().map(|(_, ty)| ty)).any(|ty| ty.scalar == Scalar::Double)
    };
    check(functions::calls(), EDITION, has_double, 400);
}

#[test]
fn of_textures() {
    let is_lacking = |call: &Call| {
        let sampler = call.sampler.as_ref().map_or("", |(ty, _)| ty);
        let has = |part| call.text.contains(part);
        // The driver makes no multisampled textures, and a plain 1D texture has no levels.
        ["Buffer", "MS"].iter().any(|part| sampler.contains(part))
            || sampler.ends_with("1D")
            || has("QueryLod")
            || (!sampler.starts_with('s') && !["Fetch", "Gather", "Size", "Levels"].into_iter().any(has))
            || (sampler.contains("Shadow") && !has("Gather"))
                && pack(vec![call.clone()], EDITION)[0].job.translate(Target::Wgsl).is_err()
    };
    check(textures::calls(), EDITION, is_lacking, 100);
}

#[test]
fn of_old_textures() {
    let edition = Edition {
        header: "#version 120\n#extension GL_ARB_shader_texture_lod : require",
        texture: "texture2D",
        color: "gl_FragColor",
    };
    let is_lacking = |call: &Call| {
        !call.sampler.as_ref().is_some_and(|(ty, _)| ["sampler2D", "sampler3D", "samplerCube"].contains(&ty.as_str()))
    };
    check(textures::old_calls(), edition, is_lacking, 10);
}
