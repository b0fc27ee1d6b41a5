//! What Direct3D checks when it makes a pipeline: that the stages link, and that the host, which goes by our
//! reflection, gives each stage all that its bytecode asks for.

use shadebake_translator::reflection::{Resource, Varying};
use shadebake_translator::{Reflection, ShaderModel, Stage};

use super::reflected::{Binding, Element, Reflected};

/// The inputs that the pipeline makes up where the stage before does not write them.
const GENERATED: [&str; 11] = [
    "SV_PrimitiveID",
    "SV_IsFrontFace",
    "SV_SampleIndex",
    "SV_Coverage",
    "SV_InnerCoverage",
    "SV_RenderTargetArrayIndex",
    "SV_ViewportArrayIndex",
    "SV_Barycentrics",
    "SV_ShadingRate",
    "SV_ViewID",
    "SV_GSInstanceID",
];

/// Holds a stage's bytecode to our reflection of it.
pub fn check_stage(ours: &Reflection, theirs: &Reflected, model: ShaderModel) -> Result<(), String> {
    let stage = ours.stage();
    for binding in &theirs.bindings {
        if !ours.resources().iter().any(|resource| provides(resource, binding, model)) {
            let Binding { name, index, space, .. } = binding;
            let class = binding.class();
            return Err(format!(
                "the reflection gives the {stage} shader nothing for `{name}` at {class}{index} of space {space}"
            ));
        }
    }
    let is_target = |element: &&Element| element.semantic.eq_ignore_ascii_case("SV_Target");
    let unknown = match stage {
        Stage::Vertex => theirs.inputs.iter().find(|own| !own.is_system_value() && !is_among(own, ours.inputs())),
        // `gl_FragColor` reaches more targets than the reflection lists.
        Stage::Fragment if ours.output("gl_FragColor").is_none() => {
            theirs.outputs.iter().filter(is_target).find(|own| !is_among(own, ours.outputs()))
        }
        _ => None,
    };
    unknown.map_or(Ok(()), |Element { semantic, index, .. }| {
        Err(format!("the reflection of the {stage} shader lacks the semantic {semantic}{index}"))
    })
}

/// FXC lists the elements of some arrays one by one.
fn provides(resource: &Resource, binding: &Binding, model: ShaderModel) -> bool {
    let count = resource.ty().count().unwrap_or(u32::MAX);
    let mut registers = resource.hlsl_registers().iter().filter(|register| register.model() == model);
    resource.is_used()
        && registers.any(|register| {
            (register.class(), register.space()) == (binding.class(), binding.space)
                && register.index() <= binding.index
                && binding.index.saturating_add(binding.count.max(1)) <= register.index().saturating_add(count)
        })
}

fn is_among(element: &Element, ends: &[Varying]) -> bool {
    ends.iter().any(|end| {
        let semantic = end.hlsl_semantic().unwrap_or("");
        (0..end.location_count()).any(|step| element.is(semantic, end.hlsl_semantic_index() + step))
    })
}

/// Holds each stage of a pipeline to the one before it. Stages link by semantic and by register.
pub fn check_links(stages: &[(Stage, &Reflected)]) -> Result<(), String> {
    let mut stages = Vec::from_iter(stages.iter().copied().filter(|(stage, _)| stage.is_graphics()));
    stages.sort_by_key(|&(stage, _)| stage);
    stages.windows(2).try_for_each(|pair| check_link(pair[0], pair[1]))
}

fn check_link((from, earlier): (Stage, &Reflected), (to, later): (Stage, &Reflected)) -> Result<(), String> {
    let fault = |element: &Element, what: &str| {
        Err(format!("{}{} of the {to} shader {what} the {from} shader", element.semantic, element.index))
    };
    let mut lists = vec![(&earlier.outputs, &later.inputs)];
    lists.extend((from == Stage::TessControl).then_some((&earlier.patch_constants, &later.patch_constants)));
    for (given, taken) in lists {
        for input in taken {
            let is_it = |output: &&Element| output.stream == 0 && output.is(&input.semantic, input.index);
            let output = given.iter().chain(earlier.patch_constants.iter().filter(|_| from == Stage::Mesh)).find(is_it);
            match output {
                None if GENERATED.iter().any(|name| name.eq_ignore_ascii_case(&input.semantic)) => {}
                None => return fault(input, "is no output of"),
                Some(output) if output.scalar != input.scalar => return fault(input, "has another type in"),
                // What leaves a mesh shader is matched by semantic alone.
                Some(_) if from == Stage::Mesh => {}
                Some(output) if output.register != input.register || input.mask & !output.mask != 0 => {
                    return fault(input, "lies in another register or component in");
                }
                Some(_) => {}
            }
        }
        // A domain shader takes all that the hull shader gives.
        if from == Stage::TessControl && given.len() != taken.len() {
            return Err(format!("the signatures of the {from} and {to} shaders differ in length"));
        }
    }
    Ok(())
}
