//! The wgpu renderer. Its layouts come from the reflection.

use shadebake::layout::as_bytes;
use shadebake::runtime::wgpu_31::{bind_group_layout_entries, immediate_size, vertex_attributes, vertex_stride};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindGroupEntry, BindingResource, BufferUsages, TextureFormat, TextureUsages};

use crate::Fallible;
use crate::scene::{self, HEIGHT, TEXTURE_SIZE, WIDTH};

shadebake::shader! { mod lit = ["shaders/lit.vert", "shaders/lit.frag"], targets = [wgsl], clip_space = vulkan }

const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const ROW_BYTES: u32 = (WIDTH * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = |text: &'static str| {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(text.into()),
        })
    };
    let resources = lit::REFLECTION.resources();
    let inputs = lit::vertex::SHADER.reflection();
    let entries: Vec<_> = bind_group_layout_entries(resources, 0).collect();
    let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&group)],
        immediate_size: immediate_size(resources),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module(lit::vertex::WGSL),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: vertex_stride(inputs),
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &Vec::from_iter(vertex_attributes(inputs)),
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module(lit::fragment::WGSL),
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn texture(width: u32, height: u32, format: TextureFormat, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn buffer(device: &wgpu::Device, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

/// The shader's `sampler2D` is a texture and a sampler here.
fn bind_group(device: &wgpu::Device, queue: &wgpu::Queue, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
    let camera = buffer(device, scene::camera().as_bytes(), BufferUsages::UNIFORM);
    let albedo = texture(TEXTURE_SIZE, TEXTURE_SIZE, COLOR, TextureUsages::TEXTURE_BINDING);
    let albedo = device.create_texture_with_data(queue, &albedo, Default::default(), &scene::texture());
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let view = albedo.create_view(&Default::default());
    let entries = [
        BindGroupEntry { binding: lit::binding::CAMERA, resource: camera.as_entire_binding() },
        BindGroupEntry { binding: lit::binding::ALBEDO, resource: BindingResource::TextureView(&view) },
        BindGroupEntry { binding: lit::sampler_binding::ALBEDO, resource: BindingResource::Sampler(&sampler) },
    ];
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Gives RGBA pixels, whose first row is the top.
pub fn render() -> Fallible<Vec<u8>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let required_features = wgpu::Features::IMMEDIATES;
    let required_limits = adapter.limits();
    let wanted = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;

    let pipeline = pipeline(&device);
    let vertices = scene::cube();
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let [color, depth] = [COLOR, DEPTH].map(|format| device.create_texture(&texture(WIDTH, HEIGHT, format, usage)));
    let [r, g, b, a] = scene::SKY.map(f64::from);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), ..Default::default() },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group(&device, &queue, &pipeline.get_bind_group_layout(0)), &[]);
    pass.set_vertex_buffer(0, buffer(&device, as_bytes(&vertices), BufferUsages::VERTEX).slice(..));
    for object in scene::objects() {
        pass.set_immediates(0, object.as_bytes());
        pass.draw(0..vertices.len() as u32, 0..1);
    }
    drop(pass);

    let picture =
        buffer(&device, &vec![0; (ROW_BYTES * HEIGHT) as usize], BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(ROW_BYTES), ..Default::default() };
    encoder.copy_texture_to_buffer(
        color.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &picture, layout },
        color.size(),
    );
    queue.submit([encoder.finish()]);
    picture.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let rows = picture.get_mapped_range(..)?;
    Ok(rows.chunks(ROW_BYTES as usize).flat_map(|row| &row[..WIDTH as usize * 4]).copied().collect())
}
