//! Compares each translation of the calls with their source text on OpenGL.

use std::sync::LazyLock;

use shadebake_tests::{Job, Runner, Target, run_all};

use crate::batch::{Batch, Edition, pack};
use crate::call::Call;
use crate::{functions, images, textures};

const PRESENT: Edition = Edition {
    header: "#version 450\n#extension GL_EXT_texture_shadow_lod : enable\nlayout(location = 0) out vec4 color;",
    texture: "texture",
    color: "color",
};

/// glslang wants a binding for the sampler of arguments, whose declaration follows the header.
const BOUND: Edition =
    Edition { header: "#version 450\nlayout(location = 0) out vec4 color;\nlayout(binding = 0)", ..PRESENT };

const OLD: Edition = Edition {
    header: "#version 120\n#extension GL_ARB_shader_texture_lod : require\n\
             #extension GL_ARB_texture_rectangle : require\n#extension GL_EXT_texture_array : require",
    texture: "texture2D",
    color: "gl_FragColor",
};

pub static FUNCTIONS: LazyLock<Suite> = LazyLock::new(|| Suite::new(functions::calls(), PRESENT));
static TEXTURES: LazyLock<Suite> = LazyLock::new(|| Suite::new(textures::calls(), PRESENT));
static OLD_TEXTURES: LazyLock<Suite> = LazyLock::new(|| Suite::new(textures::old_calls(), OLD));

/// Shaders, and what their source gives for each call and case.
pub struct Suite(pub Vec<(Batch, Vec<Vec<Vec<f64>>>)>);

impl Suite {
    fn new(calls: Vec<Call>, edition: Edition) -> Self {
        let with_results = |batch: Batch| {
            let results = batch.read(&batch.job.run(Runner::Source));
            for (call, cases) in batch.calls.iter().zip(&results) {
                let varies = cases.iter().any(|case| *case != cases[0]);
                let is_fixed = call.cases.iter().all(|arguments| *arguments == call.cases[0]);
                assert!(varies || is_fixed, "every case of {call} gives {:?}", cases[0]);
            }
            (batch, results)
        };
        Self(pack(calls, edition).into_iter().map(with_results).collect())
    }

    fn check(&self, target: Target) {
        let batches: Vec<_> = self.0.iter().filter(|(batch, _)| batch.reach.includes(target)).collect();
        let jobs: Vec<Job> = batches.iter().map(|(batch, _)| batch.job.clone()).collect();
        let mut failures = Vec::new();
        for ((batch, expected), outcome) in batches.iter().zip(run_all(target, &jobs)) {
            match outcome {
                Ok(outcome) => {
                    let by_glslang = target == Target::Spirv && batch.reach.by_glslang;
                    let peer = by_glslang.then(|| pack(batch.calls.clone(), BOUND)[0].job.run(Runner::Glslang));
                    let peer = peer.map(|outcome| batch.read(&outcome));
                    let results = batch.calls.iter().zip(batch.read(&outcome)).zip(peer.as_ref().unwrap_or(expected));
                    failures.extend(results.filter_map(|((call, found), expected)| call.difference(&found, expected)));
                }
                Err(failure) => failures.push(format!("the shader that starts with {}: {failure:#?}", batch.calls[0])),
            }
        }
        let total = self.0.iter().map(|(batch, _)| batch.calls.len()).sum();
        conclude(batches.iter().map(|(batch, _)| batch.calls.len()).sum(), total, &failures);
    }
}

/// Fails with every failure, or if nothing was compared.
pub fn conclude(compared: usize, total: usize, failures: &[String]) {
    assert!(compared > 0 && failures.is_empty(), "{} failures in {compared}:\n{}", failures.len(), failures.join("\n"));
    println!("{compared} of {total} compared");
}

macro_rules! on_targets {
    ($($module:ident: $check:expr, [$($name:ident $target:ident),*];)*) => {$(
        mod $module {
            use super::*;
            $(#[test] fn $name() { $check(Target::$target) })*
        }
    )*};
}

on_targets! {
    of_numbers: |target| FUNCTIONS.check(target),
        [spirv Spirv, msl Msl, hlsl50 Hlsl50, hlsl60 Hlsl60, glsl450 Glsl450, glsl130 Glsl130, glsl120 Glsl120, essl300 Essl300, essl100 Essl100];
    of_textures: |target| TEXTURES.check(target),
        [spirv Spirv, msl Msl, hlsl50 Hlsl50, hlsl68 Hlsl68, glsl450 Glsl450, glsl120 Glsl120, essl320 Essl320, essl100 Essl100];
    of_old_textures: |target| OLD_TEXTURES.check(target),
        [spirv Spirv, msl Msl, hlsl50 Hlsl50, hlsl68 Hlsl68, glsl330 Glsl330, glsl120 Glsl120, essl300 Essl300];
    of_images: images::check, [spirv Spirv, msl Msl, hlsl50 Hlsl50, hlsl68 Hlsl68, glsl450 Glsl450, essl320 Essl320];
}
