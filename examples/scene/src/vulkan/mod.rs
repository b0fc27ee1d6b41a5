//! The Vulkan renderer. Locations, bindings and sizes come from the generated module.

mod device;

use ash::vk;
use shadebake::layout::as_bytes;
use shadebake::runtime::ash_0_38::{
    descriptor_set_layout_bindings, push_constant_range, vertex_attributes, vertex_stride,
};

use crate::scene::{self, HEIGHT, TEXTURE_SIZE, WIDTH};
use crate::{Fallible, lit};
use device::{Gpu, Image};

const SIZE: vk::Extent2D = vk::Extent2D { width: WIDTH, height: HEIGHT };
const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

fn pipeline(device: &ash::Device, layout: vk::PipelineLayout) -> Fallible<vk::Pipeline> {
    let stage = |stage, code| -> Fallible<_> {
        let module = unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None) }?;
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    };
    let stages = [
        stage(vk::ShaderStageFlags::VERTEX, lit::vertex::SPIRV)?,
        stage(vk::ShaderStageFlags::FRAGMENT, lit::fragment::SPIRV)?,
    ];
    let inputs = lit::vertex::SHADER.reflection();
    let attributes: Vec<_> = vertex_attributes(inputs, 0).collect();
    let buffers = [vk::VertexInputBindingDescription::default().stride(vertex_stride(inputs))];
    let input = vk::PipelineVertexInputStateCreateInfo::default().vertex_attribute_descriptions(&attributes);
    let input = input.vertex_binding_descriptions(&buffers);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let whole = [vk::Viewport::default().width(WIDTH as f32).height(HEIGHT as f32).max_depth(1.0)];
    let scissors = [SIZE.into()];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&whole).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(vk::CullModeFlags::BACK).line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(true).depth_write_enable(true);
    let depth = depth.depth_compare_op(vk::CompareOp::LESS);
    let targets = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
    let mut formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOR]).depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default().layout(layout).stages(&stages).push_next(&mut formats);
    let info = info.vertex_input_state(&input).input_assembly_state(&assembly).viewport_state(&viewport);
    let info = info.rasterization_state(&raster).multisample_state(&samples);
    let infos = [info.depth_stencil_state(&depth).color_blend_state(&blend)];
    Ok(unsafe { device.create_graphics_pipelines(Default::default(), &infos, None) }.map_err(|failed| failed.1)?[0])
}

fn texture(gpu: &Gpu) -> Fallible<vk::DescriptorImageInfo> {
    let size = vk::Extent2D { width: TEXTURE_SIZE, height: TEXTURE_SIZE };
    let image = gpu.image(COLOR, size, vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST)?;
    let (texels, _) = gpu.buffer(&scene::texture(), vk::BufferUsageFlags::TRANSFER_SRC)?;
    unsafe { gpu.device.cmd_copy_buffer_to_image(gpu.commands, texels, image.handle, GENERAL, &[image.region]) };
    gpu.barrier(&[]);
    let linear = vk::SamplerCreateInfo::default().min_filter(vk::Filter::LINEAR).mag_filter(vk::Filter::LINEAR);
    let sampler = unsafe { gpu.device.create_sampler(&linear, None) }?;
    Ok(vk::DescriptorImageInfo { sampler, image_view: image.view, image_layout: GENERAL })
}

/// Binds the camera and the texture, and gives the layout that they are bound with.
fn bind_resources(gpu: &Gpu) -> Fallible<vk::PipelineLayout> {
    let (buffer, _) = gpu.buffer(scene::camera().as_bytes(), vk::BufferUsageFlags::UNIFORM_BUFFER)?;
    let camera = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
    let albedo = [texture(gpu)?];
    let write = |binding, ty| vk::WriteDescriptorSet::default().dst_binding(binding).descriptor_type(ty);
    let writes = [
        write(lit::binding::CAMERA, vk::DescriptorType::UNIFORM_BUFFER).buffer_info(&camera),
        write(lit::binding::ALBEDO, vk::DescriptorType::COMBINED_IMAGE_SAMPLER).image_info(&albedo),
    ];
    let bindings: Vec<_> = descriptor_set_layout_bindings(lit::REFLECTION.resources(), 0).collect();
    let sizes = writes.map(|write| vk::DescriptorPoolSize { ty: write.descriptor_type, descriptor_count: 1 });
    let pushed = Vec::from_iter(push_constant_range(lit::REFLECTION.resources()));
    let device = &gpu.device;
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&pushed);
        let layout = device.create_pipeline_layout(&info, None)?;
        let pool = device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
        let sets = device.allocate_descriptor_sets(&info)?;
        device.update_descriptor_sets(&writes.map(|write| write.dst_set(sets[0])), &[]);
        device.cmd_bind_descriptor_sets(gpu.commands, vk::PipelineBindPoint::GRAPHICS, layout, 0, &sets, &[]);
        Ok(layout)
    }
}

fn cleared(image: &Image, value: vk::ClearValue) -> vk::RenderingAttachmentInfo<'static> {
    let attachment = vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(GENERAL);
    attachment.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(value)
}

/// Gives RGBA pixels, whose first row is the top.
pub fn render() -> Fallible<Vec<u8>> {
    let gpu = Gpu::open()?;
    let vertices = scene::cube();
    let device = &gpu.device;
    let commands = gpu.commands;
    let layout = bind_resources(&gpu)?;
    let (mesh, _) = gpu.buffer(as_bytes(&vertices), vk::BufferUsageFlags::VERTEX_BUFFER)?;
    let (picture, pixels) = gpu.buffer(&vec![0; (WIDTH * HEIGHT * 4) as usize], vk::BufferUsageFlags::TRANSFER_DST)?;
    let color = gpu.image(COLOR, SIZE, vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC)?;
    let depth = gpu.image(DEPTH, SIZE, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?;
    let sky = [cleared(&color, vk::ClearValue { color: vk::ClearColorValue { float32: scene::SKY } })];
    let far = cleared(&depth, vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } });
    let pass = vk::RenderingInfo::default().render_area(SIZE.into()).layer_count(1);
    unsafe {
        device.cmd_begin_rendering(commands, &pass.color_attachments(&sky).depth_attachment(&far));
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline(device, layout)?);
        device.cmd_bind_vertex_buffers(commands, 0, &[mesh], &[0]);
        let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
        for object in scene::objects() {
            device.cmd_push_constants(commands, layout, stages, 0, object.as_bytes());
            device.cmd_draw(commands, vertices.len() as u32, 1, 0, 0);
        }
        device.cmd_end_rendering(commands);
        gpu.barrier(&[]);
        device.cmd_copy_image_to_buffer(commands, color.handle, GENERAL, picture, &[color.region]);
        gpu.finish()?;
        Ok((*pixels).to_vec())
    }
}
