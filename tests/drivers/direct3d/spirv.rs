//! Runs HLSL on Vulkan, as DXC compiles it to SPIR-V under Direct3D's rules. Inputs are bound by their registers.

use shadebake_translator::reflection::{Register, RegisterClass};
use shadebake_translator::{Shader, ShaderModel, Stage};

use super::compile::Compilation;
use super::padded;
use super::patch::{Changes, patch};
use crate::driver::{Task, shader_stage};
use crate::inputs::{Binding, Content};
use crate::job::{Origin, Outcome, values};
use crate::native::vulkan::{self, Descriptor, DescriptorKind, Module, Pipeline, Plan};
use crate::native::{Blend, Format, Shape, Texture, Topology, Work, run_vulkan};
use crate::vulkan::{add_attributes, prepare_samples};

/// A register's binding is its number plus this many for each class before its own.
const CLASS_STEP: u32 = 256;

/// These make constant buffers, `SV_Position`, `SV_VertexID` and `SV_InstanceID` what they are in Direct3D. The
/// validation layers check the module.
const RULES: &str = "-spirv -Vd -fvk-use-dx-layout -fvk-use-dx-position-w \
    -fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance";

fn binding(register: &Register) -> u32 {
    register.class() as u32 * CLASS_STEP + register.index()
}

fn module(
    task: &Task<'_>,
    shader: &Shader,
    own: Compilation,
    model: ShaderModel,
    formats: &[(u32, u32, Format)],
) -> Result<Module, String> {
    let stage = shader.stage();
    let mut own = own.with(RULES.split_whitespace());
    // Only the optimiser traces the operand of `EvaluateAttribute…` back to its input. Otherwise it costs time.
    if !own.text.contains("EvaluateAttribute") {
        own = own.with(["-O0"]);
    }
    if !model.is_dxil() {
        own.profile.replace_range(2.., "_6_0");
        own.arguments.retain(|argument| !argument.starts_with('/'));
        // As in FXC, `&&`, `||` and `?:` then take vectors, and evaluate both sides.
        own = own.with(["-HV", "2018"]);
    }
    for &class in RegisterClass::ALL {
        own = own.with([&format!("-fvk-{class}-shift"), &(class as u32 * CLASS_STEP).to_string(), "all"]);
    }
    let mut stages = task.program.shaders().iter().map(Shader::stage);
    let is_rasterized = stage < Stage::Fragment && stages.all(|other| other <= stage || other >= Stage::Fragment);
    let version =
        if matches!(stage, Stage::Task | Stage::Mesh) || model >= ShaderModel::Hlsl65 { "1.3" } else { "1.1" };
    own =
        own.with([format!("-fspv-target-env=vulkan{version}").as_str()]).with(is_rasterized.then_some("-fvk-invert-y"));
    let draw = if let Work::Draw(draw) = &task.job.work { Some(draw) } else { None };
    let changes = Changes {
        has_second_source: draw.is_some_and(|draw| draw.blend == Blend::DualSource),
        needs_point_size: stage == Stage::Vertex
            && is_rasterized
            && draw.is_some_and(|own| own.topology == Topology::Points),
        formats,
    };
    let words = patch(&values(&own.compile()?.code), &changes);
    Ok(Module { stage: shader_stage(stage), words, entry: "main".into(), constants: Vec::new() })
}

/// What one element gives a register of this class.
fn content(element: &Binding<'_>, class: RegisterClass) -> (DescriptorKind, vulkan::Content) {
    match (&element.content, class) {
        (Content::Bytes(bytes), RegisterClass::ConstantBuffer) => {
            (DescriptorKind::UniformBuffer, vulkan::Content::Bytes(padded(bytes, class)))
        }
        (Content::Bytes(bytes), _) => (DescriptorKind::StorageBuffer, vulkan::Content::Bytes(padded(bytes, class))),
        (&Content::Sampler(sampler) | &Content::Texture(&Texture { sampler, .. }), RegisterClass::Sampler)
        | (&Content::Sampler(sampler), _) => (DescriptorKind::Sampler, vulkan::Content::Sampler(sampler)),
        (&Content::Texture(texture), _) => {
            let kind = match (texture.shape, class) {
                (Shape::Buffer, RegisterClass::UnorderedAccess) => DescriptorKind::StorageTexelBuffer,
                (Shape::Buffer, _) => DescriptorKind::UniformTexelBuffer,
                (_, RegisterClass::UnorderedAccess) => DescriptorKind::StorageImage,
                _ => DescriptorKind::SampledImage,
            };
            (kind, vulkan::Content::Texture(super::as_viewed(element, texture)))
        }
    }
}

/// Adds one resource, given the bindings of all its elements.
fn add_resource(plan: &mut Plan, elements: &[Binding<'_>], model: ShaderModel) -> Result<(), String> {
    let resource = elements[0].resource;
    let stages = Vec::from_iter(resource.stages().iter().copied().map(shader_stage));
    for register in resource.hlsl_registers().iter().filter(|register| register.model() == model) {
        let set = register.space();
        let binding = binding(register);
        if let Some(shared) = plan.pipeline.descriptors.iter_mut().find(|own| (own.set, own.binding) == (set, binding))
        {
            shared.stages.extend(&stages);
            continue;
        }
        let (kinds, contents): (Vec<_>, Vec<_>) = elements.iter().map(|own| content(own, register.class())).unzip();
        let count = elements.len() as u32;
        plan.pipeline.descriptors.push(Descriptor { set, binding, kind: kinds[0], count, stages: stages.clone() });
        plan.contents.push(elements.iter().map(|element| element.name.clone()).zip(contents).collect());
    }
    elements.iter().try_for_each(|element| prepare_samples(plan, &element.content))
}

pub fn run(
    task: &Task<'_>,
    bindings: &[Binding<'_>],
    compilations: Vec<Compilation>,
    model: ShaderModel,
) -> Result<Outcome, String> {
    let mut formats = Vec::new();
    for element in bindings.iter().filter(|element| element.element == 0) {
        if let (Content::Texture(texture), Some(register)) = (&element.content, element.resource.hlsl_register(model)) {
            formats.push((register.space(), binding(register), texture.format));
        }
    }
    let shaders = task.program.shaders().iter().zip(compilations);
    let modules = shaders.map(|(shader, own)| module(task, shader, own, model, &formats)).collect::<Result<_, _>>()?;
    let mut plan = Plan::new(Pipeline::new(modules, task.job.work.clone()));
    plan.pipeline.views = task.stage(Stage::Vertex).and_then(|vertex| vertex.view_count()).unwrap_or(0);
    for elements in bindings.chunk_by(|_, next| next.element > 0) {
        add_resource(&mut plan, elements, model)?;
    }
    add_attributes(&mut plan, &task.attributes()?);
    let mut readback = run_vulkan(plan)?;
    let buffers = std::mem::take(&mut readback.buffers);
    let images = std::mem::take(&mut readback.images);
    let mut outcome = Outcome::new(readback, Origin::Top);
    let images = images.into_iter().map(|(name, mut image)| (name, image.levels.swap_remove(0)));
    super::read_back(task, bindings, &Vec::from_iter(buffers.into_iter().chain(images)), &mut outcome);
    Ok(outcome)
}
