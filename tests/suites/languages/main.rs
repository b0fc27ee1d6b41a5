//! SPIR-V and WGSL as input.

mod mutants;
mod spirv_code;
mod spirv_files;
mod spirv_varyings;
mod text;
mod wgsl_code;
mod wgsl_files;

use shadebake_tests::tools::{glslang_spirv, spirv_as};
use shadebake_tests::{Job, Stage, Target, bytes};
use shadebake_translator::{Diagnostics, Source, VulkanVersion};

/// One target of each language that is not the source's own words.
const TEXTS: &[Target] = &[Target::Glsl450, Target::Msl, Target::Wgsl];

fn kernel(name: &str, file: impl AsRef<[u8]>) -> Job {
    Job { sources: vec![Source::new(name, file)], ..Job::compute("") }
}

fn wgsl(text: &str) -> Job {
    kernel("test.wgsl", text)
}

fn assembled(text: &str) -> Job {
    kernel("test.spv", bytes(spirv_as(text).unwrap()))
}

fn by_glslang(stage: Stage, text: &str) -> Source {
    Source::new(format!("{stage}.spv"), bytes(glslang_spirv(stage, text, VulkanVersion::V1_1).unwrap()))
}

/// The code, the line, the text that is pointed at, and the message.
fn first(errors: &Diagnostics) -> (&str, usize, &str, &str) {
    let error = errors.iter().next().unwrap();
    let (line, text) = error.place().map_or((0, ""), |place| (place.line(), &place.source().text()[place.range()]));
    (error.code(), line, text, error.message())
}
