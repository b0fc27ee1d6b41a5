//! The recipe for vulkano: a program's `load`, `Vertex`, blocks without a length and push constants, in one draw.

use std::error::Error;
use std::sync::Arc;

use vulkano::VulkanLibrary;
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, CopyImageToBufferInfo, PrimaryAutoCommandBuffer,
    PrimaryCommandBufferAbstract, RenderPassBeginInfo,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures, Queue, QueueCreateInfo};
use vulkano::format::Format;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::graphics::color_blend::ColorBlendState;
use vulkano::pipeline::graphics::vertex_input::{Vertex as _, VertexDefinition};
use vulkano::pipeline::graphics::viewport::{Viewport, ViewportState};
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{GraphicsPipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::render_pass::{Framebuffer, FramebufferCreateInfo, Subpass};
use vulkano::sync::GpuFuture;

use crate::validation::validated;

shadebake::shader! { mod bars = ["shaders/bars.vert", "shaders/bars.frag"], preset = vulkano }

pub type Fallible<T> = Result<T, Box<dyn Error>>;

pub struct Gpu {
    pub device: Arc<Device>,
    pub memory: Arc<StandardMemoryAllocator>,
    queue: Arc<Queue>,
}

impl Gpu {
    pub fn new() -> Fallible<Self> {
        let instance = Instance::new(VulkanLibrary::new()?, Default::default())?;
        let physical = instance.enumerate_physical_devices()?.next().ok_or("there is no device")?;
        let enabled_features = DeviceFeatures { shader_float64: true, scalar_block_layout: true, ..Default::default() };
        let queue_create_infos = vec![QueueCreateInfo::default()];
        let info = DeviceCreateInfo { queue_create_infos, enabled_features, ..Default::default() };
        let (device, mut queues) = Device::new(physical, info)?;
        let memory = Arc::new(StandardMemoryAllocator::new_default(device.clone()));
        Ok(Self { device, memory, queue: queues.next().ok_or("there is no queue")? })
    }

    pub fn layout(&self, stages: &[PipelineShaderStageCreateInfo]) -> Fallible<Arc<PipelineLayout>> {
        let info = PipelineDescriptorSetLayoutCreateInfo::from_stages(stages);
        Ok(PipelineLayout::new(self.device.clone(), info.into_pipeline_layout_create_info(self.device.clone())?)?)
    }

    pub fn set(&self, layout: &PipelineLayout, writes: Vec<WriteDescriptorSet>) -> Fallible<Arc<DescriptorSet>> {
        let allocator = Arc::new(StandardDescriptorSetAllocator::new(self.device.clone(), Default::default()));
        Ok(DescriptorSet::new(allocator, layout.set_layouts()[0].clone(), writes, [])?)
    }

    pub fn commands(&self) -> Fallible<AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>> {
        let allocator = Arc::new(StandardCommandBufferAllocator::new(self.device.clone(), Default::default()));
        Ok(AutoCommandBufferBuilder::primary(allocator, 0, CommandBufferUsage::OneTimeSubmit)?)
    }

    pub fn run(&self, commands: AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>) -> Fallible<()> {
        Ok(commands.build()?.execute(self.queue.clone())?.then_signal_fence_and_flush()?.wait(None)?)
    }
}

pub fn usage() -> BufferCreateInfo {
    let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::VERTEX_BUFFER | BufferUsage::TRANSFER_DST;
    BufferCreateInfo { usage, ..Default::default() }
}

pub fn mapped() -> AllocationCreateInfo {
    AllocationCreateInfo { memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS, ..Default::default() }
}

/// Three pixels, of which the push constants move the triangle off the first.
fn draw() -> Fallible<Vec<[u8; 4]>> {
    let gpu = Gpu::new()?;
    let Gpu { device, memory, .. } = &gpu;

    let vertex = bars::vertex::load(device.clone())?.entry_point("main").unwrap();
    let fragment = bars::fragment::load(device.clone())?.entry_point("main").unwrap();
    let vertex_input = bars::vertex::Vertex::per_vertex().definition(&vertex)?;

    let corners = [[-1.0, -3.0], [-1.0, 3.0], [9.0, 0.0]].map(bars::vertex::Vertex::new);
    let vertices = Buffer::from_iter(memory.clone(), usage(), mapped(), corners)?;

    let palette = Buffer::new_unsized::<bars::Palette>(memory.clone(), usage(), mapped(), 4)?;
    *palette.write()?.first = 1;
    *palette.write()?.colours[2] = [1.0, 0.0, 0.0];
    *palette.write()?.colours[3] = [0.0, 1.0, 0.0];

    let glows = [0.0, 0.2, 0.4].map(|blue| bars::GlowsElement::from([0.0, 0.0, blue]));
    let glows = Buffer::from_iter(memory.clone(), usage(), mapped(), glows)?;

    let format = Format::R8G8B8A8_UNORM;
    let pass = vulkano::single_pass_renderpass!(
        device.clone(),
        attachments: { colour: { format: format, samples: 1, load_op: Clear, store_op: Store } },
        pass: { color: [colour], depth_stencil: {} },
    )?;
    let stages = [vertex, fragment].map(PipelineShaderStageCreateInfo::new);
    let layout = gpu.layout(&stages)?;
    let viewport = Viewport { extent: [3.0, 1.0], ..Default::default() };
    let info = GraphicsPipelineCreateInfo {
        stages: stages.into_iter().collect(),
        vertex_input_state: Some(vertex_input),
        input_assembly_state: Some(Default::default()),
        viewport_state: Some(ViewportState { viewports: [viewport].into(), ..Default::default() }),
        rasterization_state: Some(Default::default()),
        multisample_state: Some(Default::default()),
        color_blend_state: Some(ColorBlendState::with_attachment_states(1, Default::default())),
        subpass: Subpass::from(pass.clone(), 0).map(Into::into),
        ..GraphicsPipelineCreateInfo::layout(layout.clone())
    };
    let pipeline = GraphicsPipeline::new(device.clone(), None, info)?;
    let writes = vec![
        WriteDescriptorSet::buffer(bars::binding::PALETTE, palette),
        WriteDescriptorSet::buffer(bars::binding::GLOWS, glows),
    ];

    let drawn_and_read = ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_SRC;
    let info = ImageCreateInfo { format, extent: [3, 1, 1], usage: drawn_and_read, ..Default::default() };
    let image = Image::new(memory.clone(), info, Default::default())?;
    let attachments = vec![ImageView::new_default(image.clone())?];
    let framebuffer = Framebuffer::new(pass, FramebufferCreateInfo { attachments, ..Default::default() })?;
    let pixels = Buffer::new_slice::<[u8; 4]>(memory.clone(), usage(), mapped(), 3)?;

    let mut commands = gpu.commands()?;
    let clear_values = vec![Some([0.0; 4].into())];
    let begin = RenderPassBeginInfo { clear_values, ..RenderPassBeginInfo::framebuffer(framebuffer) };
    commands.begin_render_pass(begin, Default::default())?.bind_pipeline_graphics(pipeline)?;
    commands.bind_descriptor_sets(PipelineBindPoint::Graphics, layout.clone(), 0, gpu.set(&layout, writes)?)?;
    commands.push_constants(layout.clone(), bars::Place::OFFSET, bars::Place { shift: [0.6, 0.0] })?;
    commands.push_constants(layout.clone(), bars::Fade::OFFSET, bars::Fade { alpha: 0.6 })?;
    commands.bind_vertex_buffers(0, vertices)?;
    unsafe { commands.draw(3, 1, 0, 0) }?;
    commands.end_render_pass(Default::default())?;
    commands.copy_image_to_buffer(CopyImageToBufferInfo::image_buffer(image, pixels.clone()))?;
    gpu.run(commands)?;
    Ok(pixels.read()?.to_vec())
}

#[test]
fn the_recipe_draws() {
    assert_eq!(validated(draw).unwrap(), [[0; 4], [255, 0, 51, 153], [0, 255, 102, 153]]);
}
