//! The drivers and validators do object to what is wrong.

use shadebake_tests::native::opengl::{self, Api};
use shadebake_tests::native::vulkan::{Module, Pipeline, Plan};
use shadebake_tests::native::{ShaderStage, run_opengl, run_vulkan};
use shadebake_tests::tools::{BlockLayout, glslang_check, glslang_spirv, spirv_val};
use shadebake_tests::{Job, Runner, Stage, Work};
use shadebake_translator::VulkanVersion;

const STORE: &str = "#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Out { int v; };
    void main() { v = 1; }";

#[test]
fn the_layers_see_a_missing_descriptor() {
    let words = glslang_spirv(Stage::Compute, STORE, VulkanVersion::V1_0).unwrap();
    let module = Module { stage: ShaderStage::Compute, entry: "main".into(), words, constants: Vec::new() };
    let error = run_vulkan(Plan::new(Pipeline::new(vec![module], Work::Dispatch([1; 3])))).unwrap_err();
    assert!(error.contains("VUID-VkComputePipelineCreateInfo-layout"), "{error}");
}

#[test]
fn spirv_val_holds_a_module_to_its_version() {
    let words = glslang_spirv(Stage::Compute, STORE, VulkanVersion::V1_2).unwrap();
    assert_eq!(spirv_val(&words, VulkanVersion::V1_2, BlockLayout::Standard), Ok(()));
    assert!(
        spirv_val(&words, VulkanVersion::V1_1, BlockLayout::Standard)
            .unwrap_err()
            .contains("Invalid SPIR-V binary version")
    );
}

#[test]
fn glslang_links() {
    let vertex = "#version 330\nout vec2 v; void main() { v = vec2(0); gl_Position = vec4(0); }";
    let fragment = "#version 330\nin vec4 v; out vec4 color; void main() { color = v; }";
    let error = glslang_check(&[(Stage::Vertex, vertex), (Stage::Fragment, fragment)]).unwrap_err();
    assert!(error.contains("Types must match"), "{error}");
}

#[test]
fn the_es_2_context_has_nothing_newer() {
    let link = |api| {
        let stage = |stage| (stage, "#version 300 es\nvoid main() {}".to_owned());
        let stages = vec![stage(ShaderStage::Vertex), stage(ShaderStage::Fragment)];
        run_opengl(opengl::Plan::new(api, opengl::Program { stages, ..Default::default() })).map(drop)
    };
    assert_eq!(link(Api::Es3), Ok(()));
    assert!(link(Api::Es2).is_err());
}

#[test]
fn opengl_wants_every_texture() {
    let text = "#version 330\nuniform sampler2D map; out vec4 color; void main() { color = texture(map, vec2(0)); }";
    assert_eq!(Job::fragment(text).try_run(Runner::Source).unwrap_err().to_string(), "no texture is given for `map`");
}
