//! The device, and the copies to and from it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use crate::{Format, Shape, Texture};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, Features, TextureFormat, TextureUsages};

/// Those that a translated shader or a job may need.
const FEATURES: Features = Features::IMMEDIATES
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::VERTEX_WRITABLE_STORAGE)
    .union(Features::DUAL_SOURCE_BLENDING)
    .union(Features::CLIP_DISTANCES)
    .union(Features::PRIMITIVE_INDEX)
    .union(Features::MEMORY_DECORATION_COHERENT)
    .union(Features::MEMORY_DECORATION_VOLATILE)
    .union(Features::TEXTURE_BINDING_ARRAY)
    .union(Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING)
    .union(Features::SHADER_EARLY_DEPTH_TEST)
    .union(Features::SUBGROUP)
    .union(Features::SUBGROUP_VERTEX)
    .union(Features::SHADER_F16)
    .union(Features::SHADER_I16)
    .union(Features::SHADER_INT64)
    .union(Features::SHADER_F64);

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

fn open() -> Result<Gpu, String> {
    // Tiny draws cost little but compiling, so threads and LLVM's optimiser only slow them down.
    for (name, value) in [("LP_NUM_THREADS", "0"), ("GALLIVM_PERF", "nopt")] {
        // SAFETY: no driver is loaded yet, and Rust's own reads of the environment take a lock.
        unsafe { std::env::set_var(name, value) };
    }
    let flags = wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER;
    let instance = wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    let force_fallback_adapter = std::env::var_os("SHADEBAKE_GPU").is_none();
    let wanted = wgpu::RequestAdapterOptions { force_fallback_adapter, ..Default::default() };
    let adapter = pollster::block_on(wgpu::Instance::new(instance).request_adapter(&wanted));
    let adapter = adapter.map_err(|error| format!("{error}; install the package mesa-vulkan-drivers"))?;
    let required_features = adapter.features() & FEATURES;
    let required_limits = adapter.limits();
    let wanted = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(|error| error.to_string())?;
    Ok(Gpu { device, queue })
}

/// Runs `work`. The first error of wgpu's fails it, and so does a panic.
pub fn with_gpu<T>(work: impl FnOnce(&Gpu) -> Result<T, String>) -> Result<T, String> {
    static GPU: LazyLock<Result<Gpu, String>> = LazyLock::new(open);
    let gpu = GPU.as_ref()?;
    let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation].map(|of| gpu.device.push_error_scope(of));
    let result = catch_unwind(AssertUnwindSafe(|| work(gpu))).unwrap_or_else(|_| Err("wgpu panicked".to_owned()));
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(result, |error| Err(error.to_string()))
}

pub fn texture_format(format: Format) -> TextureFormat {
    match format {
        Format::Rgba8 => TextureFormat::Rgba8Unorm,
        Format::Rgba32f => TextureFormat::Rgba32Float,
        Format::Rgba32i => TextureFormat::Rgba32Sint,
        Format::Rgba32ui => TextureFormat::Rgba32Uint,
        Format::R32f => TextureFormat::R32Float,
        Format::R32i => TextureFormat::R32Sint,
        Format::R32ui => TextureFormat::R32Uint,
        Format::Depth => TextureFormat::Depth32Float,
    }
}

fn extent([width, height, depth_or_array_layers]: [u32; 3]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers }
}

impl Gpu {
    pub fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// A texture like `like`, with no contents yet.
    pub fn blank(&self, like: &Texture, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(like.size),
            mip_level_count: like.levels.len() as u32,
            sample_count: 1,
            dimension: match like.shape {
                Shape::D1 => wgpu::TextureDimension::D1,
                Shape::D3 => wgpu::TextureDimension::D3,
                _ => wgpu::TextureDimension::D2,
            },
            format,
            usage: usage | TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    /// wgpu cannot copy to a depth texture of floats, so depths are rounded to 16 bits.
    pub fn texture(&self, given: &Texture, usage: TextureUsages) -> wgpu::Texture {
        let is_depth = given.format == Format::Depth;
        let format = if is_depth { TextureFormat::Depth16Unorm } else { texture_format(given.format) };
        let texture = self.blank(given, format, usage | TextureUsages::COPY_DST);
        for (mip_level, bytes) in (0..).zip(&given.levels) {
            let rounded = |depth: &[u8; 4]| ((f32::from_ne_bytes(*depth) * 65535.0).round() as u16).to_ne_bytes();
            let bytes = if is_depth { bytes.as_chunks().0.iter().flat_map(rounded).collect() } else { bytes.clone() };
            let size = given.level_size(mip_level);
            let bytes_per_row = Some(bytes.len() as u32 / (size[1] * size[2]));
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(size[1]) };
            let level = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            self.queue.write_texture(level, &bytes, layout, extent(size));
        }
        texture
    }

    /// Gives the `size` bytes that `copy` puts in a buffer.
    fn fetch(&self, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Result<Vec<u8>, String> {
        let staging = self.buffer(&vec![0; size as usize], BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &staging);
        self.queue.submit([encoder.finish()]);
        // Another thread's `poll` may be the one that calls back.
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| error.to_string())?;
        mapped.recv().map_err(|error| error.to_string())?.map_err(|error| error.to_string())?;
        Ok(staging.get_mapped_range(..).map_err(|error| error.to_string())?.to_vec())
    }

    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>, String> {
        self.fetch(buffer.size(), |encoder, staging| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None))
    }

    /// The first level of a texture that was made like `like`.
    pub fn read_texture(&self, texture: &wgpu::Texture, like: &Texture) -> Result<Texture, String> {
        let [width, height, depth] = like.size;
        let row = width as usize * like.format.bytes();
        let padded = (row as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded), rows_per_image: Some(height) };
        let bytes = self.fetch((padded * height * depth).into(), |encoder, buffer| {
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, extent(like.size));
        })?;
        let level = bytes.chunks(padded as usize).flat_map(|padded| &padded[..row]).copied().collect();
        Ok(Texture { levels: vec![level], ..like.clone() })
    }
}
