//! Inputs and outputs that only SPIR-V can declare.

use shadebake_tests::Target;

use crate::{assembled, first};

#[test]
fn a_type_that_no_attribute_or_color_has_only_passes_through() {
    for (stage, storage, ty) in [
        ("Fragment", "Output", "OpTypeStruct %float"),
        ("Fragment", "Output", "OpTypeFloat 64"),
        ("Vertex", "Input", "OpTypeStruct %float"),
    ] {
        let mode = if stage == "Fragment" { "OpExecutionMode %main OriginUpperLeft" } else { "" };
        let job = assembled(&format!(
            r#"OpCapability Shader  OpCapability Float64  OpMemoryModel Logical GLSL450
            OpEntryPoint {stage} %main "main" %own  {mode}  OpDecorate %own Location 0
            %void = OpTypeVoid  %action = OpTypeFunction %void  %float = OpTypeFloat 32  %T = {ty}
            %p_T = OpTypePointer {storage} %T  %own = OpVariable %p_T {storage}
            %main = OpFunction %void None %action  %start = OpLabel  OpReturn  OpFunctionEnd"#
        ));
        job.translate(Target::Spirv).unwrap();
        assert_eq!(first(&job.translate(Target::Glsl450).unwrap_err()).0, "unsupported", "{stage}, {ty}");
    }
}

#[test]
fn the_decorations_of_a_varying_are_those_of_glsl_or_an_error() {
    let job = |ty: &str, decorations: &[&str]| {
        let decorations = String::from_iter(decorations.iter().map(|own| format!("OpDecorate %out {own}\n")));
        assembled(&format!(
            r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main "main" %out %other
            OpDecorate %out Location 0  {decorations}
            OpDecorate %other Location 4  OpDecorate %other XfbBuffer 1  OpDecorate %other XfbStride 8
            %void = OpTypeVoid  %action = OpTypeFunction %void  %int = OpTypeInt 32 1  %float = OpTypeFloat 32
            %double = OpTypeFloat 64  %S = OpTypeStruct %float
            %p_out = OpTypePointer Output {ty}  %out = OpVariable %p_out Output
            %p_other = OpTypePointer Output %float  %other = OpVariable %p_other Output  %null = OpConstantNull {ty}
            %main = OpFunction %void None %action  %start = OpLabel  OpStore %out %null  OpReturn  OpFunctionEnd"#
        ))
    };
    assert!(job("%int", &["NoPerspective"]).listing(Target::Glsl450).contains("flat out int"));
    job("%S", &["Component 0"]).validate(Target::Glsl450).unwrap();
    for (ty, decorations, code) in [
        ("%S", &["Component 1"][..], "invalid_spirv"),
        ("%double", &["Component 1"], "invalid_spirv"),
        ("%float", &["XfbBuffer 0", "XfbStride 6"], "unsupported"),
        ("%float", &["XfbBuffer 1", "XfbStride 4"], "invalid_layout"),
    ] {
        assert_eq!(first(&job(ty, decorations).translate(Target::Glsl450).unwrap_err()).0, code, "{decorations:?}");
    }
}

#[test]
fn a_vertex_goes_to_one_of_four_streams() {
    let job = |call: &str, stream: u32| {
        assembled(&format!(
            r#"OpCapability Geometry  OpCapability GeometryStreams  OpMemoryModel Logical GLSL450
            OpEntryPoint Geometry %main "main"  OpExecutionMode %main InputPoints
            OpExecutionMode %main OutputPoints  OpExecutionMode %main OutputVertices 1
            %void = OpTypeVoid  %action = OpTypeFunction %void  %int = OpTypeInt 32 1  %stream = OpConstant %int {stream}
            %main = OpFunction %void None %action  %start = OpLabel  {call} %stream  OpReturn  OpFunctionEnd"#
        ))
    };
    for call in ["OpEmitStreamVertex", "OpEndStreamPrimitive"] {
        job(call, 3).validate(Target::Glsl450).unwrap();
        assert_eq!(first(&job(call, 4).translate(Target::Glsl450).unwrap_err()).0, "limit");
    }
}
