//! Tests of the test tools: that the drivers deliver each input and output, and that the checks can fail.

mod conformance;
mod draws;
mod faults;
mod resources;

use shadebake_tests::{Runner, Target};

/// For shaders that both OpenGL and we take as they are.
const RUNNERS: &[Runner] = &[Runner::Source, Runner::Translated(Target::Spirv), Runner::Translated(Target::Glsl450)];

/// For shaders in Vulkan's GLSL.
const VULKAN_RUNNERS: &[Runner] =
    &[Runner::Glslang, Runner::Translated(Target::Spirv), Runner::Translated(Target::Glsl450)];

/// Cargo finds no test outside a folder called `tests`, and would pass over a suite that the manifest lacks.
#[test]
fn the_manifest_names_every_suite() {
    for suite in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/suites")).unwrap() {
        let path = format!("suites/{}/main.rs", suite.unwrap().file_name().display());
        assert!(include_str!("../../Cargo.toml").contains(&path), "tests/Cargo.toml has no `[[test]]` for {path}");
    }
}
