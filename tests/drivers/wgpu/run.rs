//! Builds a program's pipeline, and runs jobs on it.

use crate::inputs::encode;
use crate::{Blend, Draw, Format, Outcome, Stage, Target, Task, Topology, Work};
use shadebake_translator::Shader;
use shadebake_translator::runtime::wgpu_31::{immediate_size, vertex_attributes, vertex_stride};
use wgpu::{BufferUsages, PipelineCompilationOptions, ShaderSource, TextureUsages};

use super::bind::{Bound, layout_entries};
use super::gpu::{Gpu, texture_format};

enum Kind {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub struct Pipeline {
    kind: Kind,
    layouts: Vec<wgpu::BindGroupLayout>,
}

/// A stage's module, and the values of its overrides by id.
struct Module(wgpu::ShaderModule, Vec<(String, f64)>);

impl Module {
    fn new(gpu: &Gpu, task: &Task<'_>, stage: Stage) -> Result<Self, String> {
        let shader: &Shader = task.program.shader(stage).ok_or_else(|| format!("the job has no {stage} shader"))?;
        let source = match shader.wgsl() {
            Some(text) => ShaderSource::Wgsl(text.into()),
            None => ShaderSource::SpirV(shader.spirv().ok_or("there is neither WGSL nor SPIR-V")?.into()),
        };
        let constants = task.constants(shader.reflection()).into_iter();
        let constants = constants.map(|(constant, value)| (constant.id().to_string(), value)).collect();
        Ok(Self(gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }), constants))
    }

    fn constants(&self) -> Vec<(&str, f64)> {
        self.1.iter().map(|(id, value)| (id.as_str(), *value)).collect()
    }
}

fn options<'a>(constants: &'a [(&'a str, f64)]) -> PipelineCompilationOptions<'a> {
    PipelineCompilationOptions { constants, ..Default::default() }
}

fn render_pipeline(gpu: &Gpu, task: &Task<'_>, draw: &Draw, layout: &wgpu::PipelineLayout) -> Result<Kind, String> {
    let vertex = Module::new(gpu, task, Stage::Vertex)?;
    let fragment = Module::new(gpu, task, Stage::Fragment)?;
    let inputs = task.stage(Stage::Vertex).expect("its module was made");
    let attributes = Vec::from_iter(vertex_attributes(inputs));
    let array_stride = vertex_stride(inputs);
    let buffer = wgpu::VertexBufferLayout { array_stride, step_mode: Default::default(), attributes: &attributes };
    let dual = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::Src1, ..wgpu::BlendComponent::REPLACE };
    let blend = (draw.blend == Blend::DualSource).then_some(wgpu::BlendState { color: dual, alpha: dual });
    let target = |&format: &Format| Some(wgpu::ColorTargetState { blend, ..texture_format(format).into() });
    let topology = match draw.topology {
        _ if draw.samples > 1 => return Err("the driver draws with one sample".to_owned()),
        Topology::Points => wgpu::PrimitiveTopology::PointList,
        Topology::Lines => wgpu::PrimitiveTopology::LineList,
        _ => wgpu::PrimitiveTopology::TriangleList,
    };
    Ok(Kind::Render(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: &vertex.0,
            entry_point: None,
            compilation_options: options(&vertex.constants()),
            buffers: &[(array_stride > 0).then_some(buffer)],
        },
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: draw.depth.then(|| wgpu::DepthStencilState {
            format: texture_format(Format::Depth),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &fragment.0,
            entry_point: None,
            compilation_options: options(&fragment.constants()),
            targets: &Vec::from_iter(draw.targets.iter().map(target)),
        }),
        multiview_mask: None,
        cache: None,
    })))
}

/// The buffer that `vertex_attributes` describes. An attribute that the job does not give holds zeros.
pub fn vertices(task: &Task<'_>, draw: &Draw) -> Result<Vec<u8>, String> {
    let given = task.attributes()?;
    let mut bytes = Vec::new();
    for vertex in 0..(draw.first_vertex + draw.vertices) as usize {
        for input in task.stage(Stage::Vertex).into_iter().flat_map(|stage| stage.inputs()) {
            match (given.iter().find(|attribute| attribute.input == input), input.ty().scalar()) {
                (Some(own), Some(scalar)) => own.vertices[vertex].iter().for_each(|&at| encode(scalar, at, &mut bytes)),
                _ => bytes.resize(bytes.len() + (4 * input.location_count() * input.ty().rows()) as usize, 0),
            }
        }
    }
    Ok(bytes)
}

fn target(task: &Task<'_>) -> Target {
    if task.program.shaders()[0].wgsl().is_some() { Target::Wgsl } else { Target::Spirv }
}

impl Pipeline {
    pub fn new(gpu: &Gpu, task: &Task<'_>) -> Result<Self, String> {
        let create = |entries: &Vec<_>| {
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let layouts = Vec::from_iter(layout_entries(task.program, target(task)).iter().map(create));
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &Vec::from_iter(layouts.iter().map(Some)),
            immediate_size: immediate_size(task.program.reflection().resources()),
        });
        if let Work::Draw(draw) = &task.job.work {
            return Ok(Self { kind: render_pipeline(gpu, task, draw, &layout)?, layouts });
        }
        let module = Module::new(gpu, task, Stage::Compute)?;
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module.0,
            entry_point: None,
            compilation_options: options(&module.constants()),
            cache: None,
        });
        Ok(Self { kind: Kind::Compute(pipeline), layouts })
    }

    pub fn run(&self, gpu: &Gpu, task: &Task<'_>) -> Result<Outcome, String> {
        let bindings = task.bindings(target(task))?;
        let bound = Bound::new(gpu, &bindings, target(task))?;
        let mut outcome = Outcome::default();
        let groups: Vec<_> = (0..).zip(&self.layouts).map(|(set, layout)| bound.group(gpu, set, layout)).collect();
        match (&self.kind, &task.job.work) {
            (Kind::Compute(pipeline), &Work::Dispatch([x, y, z])) => {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                (0..).zip(&groups).for_each(|(set, group)| pass.set_bind_group(set, group, &[]));
                if !bound.immediates.is_empty() {
                    pass.set_immediates(0, &bound.immediates);
                }
                pass.dispatch_workgroups(x, y, z);
                drop(pass);
                gpu.queue.submit([encoder.finish()]);
            }
            (Kind::Render(pipeline), Work::Draw(draw)) => {
                let vertices = vertices(task, draw)?;
                render(gpu, draw, &mut outcome, |pass| {
                    pass.set_pipeline(pipeline);
                    (0..).zip(&groups).for_each(|(set, group)| pass.set_bind_group(set, group, &[]));
                    if !bound.immediates.is_empty() {
                        pass.set_immediates(0, &bound.immediates);
                    }
                    if !vertices.is_empty() {
                        pass.set_vertex_buffer(0, gpu.buffer(&vertices, BufferUsages::VERTEX).slice(..));
                    }
                })?;
            }
            _ => unreachable!("the pipeline was built for this work"),
        }
        bound.read_back(gpu, task, &mut outcome)?;
        Ok(outcome)
    }
}

/// Makes the draw with what `bind` binds, and adds its targets to `outcome`.
fn render(
    gpu: &Gpu,
    draw: &Draw,
    outcome: &mut Outcome,
    bind: impl FnOnce(&mut wgpu::RenderPass<'_>),
) -> Result<(), String> {
    let blank = |format| {
        let texture = gpu.blank(&draw.cleared(format), texture_format(format), TextureUsages::RENDER_ATTACHMENT);
        (format, texture.create_view(&Default::default()))
    };
    let colors = Vec::from_iter(draw.targets.iter().copied().map(blank));
    let depth = draw.depth.then(|| blank(Format::Depth));
    let mut attachments = Vec::new();
    for (format, view) in &colors {
        let [r, g, b, a] = if format.is_integer() { [0.0; 4] } else { draw.clear.map(f64::from) };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), ..Default::default() };
        attachments.push(Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }));
    }
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
    let far =
        depth.as_ref().map(|(_, view)| wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &attachments,
        depth_stencil_attachment: far,
        ..Default::default()
    });
    bind(&mut pass);
    let Draw { first_vertex, first_instance, .. } = *draw;
    pass.draw(first_vertex..first_vertex + draw.vertices, first_instance..first_instance + draw.instances);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    let read = |(format, view): &(Format, wgpu::TextureView)| gpu.read_texture(view.texture(), &draw.cleared(*format));
    outcome.targets = colors.iter().map(read).collect::<Result<_, _>>()?;
    outcome.depth = depth.as_ref().map(read).transpose()?;
    Ok(())
}
