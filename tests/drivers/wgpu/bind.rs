//! A job's inputs as wgpu's bind groups, laid out by the feature `wgpu-31`.

use crate::inputs::{Binding, Content};
use crate::{Address, Compare, Filter, Outcome, Sampler, Shape, Task};
use shadebake_translator::reflection::{Resource, ResourceKind};
use shadebake_translator::runtime::wgpu_31::bind_group_layout_entries;
use wgpu::{BindingResource, BindingType, BufferUsages, TextureUsages, TextureViewDimension};

use super::gpu::Gpu;

/// The layout of each group up to the last that is used.
pub fn layouts(gpu: &Gpu, task: &Task<'_>) -> Vec<wgpu::BindGroupLayout> {
    let resources = task.program.reflection().resources();
    let count = resources.iter().filter(|own| own.is_used()).filter_map(Resource::set).max().map_or(0, |last| last + 1);
    let layout = |group| {
        let mut entries: Vec<_> = bind_group_layout_entries(resources, group).collect();
        // Only the job knows that a separate texture holds depths.
        for texture in resources.iter().filter(|own| own.kind() == ResourceKind::Texture && own.set() == Some(group)) {
            if task.job.textures.get(texture.name()).is_some_and(|given| given.format == crate::Format::Depth)
                && let Some(entry) = entries.iter_mut().find(|entry| Some(entry.binding) == texture.binding())
                && let BindingType::Texture { sample_type, .. } = &mut entry.ty
            {
                *sample_type = wgpu::TextureSampleType::Depth;
            }
        }
        gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    };
    (0..count).map(layout).collect()
}

enum Object {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// What is bound for one run.
pub struct Bound<'a> {
    /// Each with its binding in wgpu.
    objects: Vec<(&'a Binding<'a>, u32, Object)>,
    pub immediates: Vec<u8>,
}

fn sampler(gpu: &Gpu, sampler: Sampler) -> Object {
    use wgpu::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode};
    let address = if sampler.address == Address::Repeat { AddressMode::Repeat } else { AddressMode::ClampToEdge };
    let filter = if sampler.filter == Filter::Linear { FilterMode::Linear } else { FilterMode::Nearest };
    let is_smooth = sampler.mip_filter == Filter::Linear;
    Object::Sampler(gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        address_mode_w: address,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if is_smooth { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
        compare: sampler.compare.map(|compare| match compare {
            Compare::LessEqual => CompareFunction::LessEqual,
            Compare::Greater => CompareFunction::Greater,
        }),
        ..Default::default()
    }))
}

impl<'a> Bound<'a> {
    pub fn new(gpu: &Gpu, bindings: &'a [Binding<'a>]) -> Result<Self, String> {
        let mut bound = Self { objects: Vec::new(), immediates: Vec::new() };
        for binding in bindings {
            let resource = binding.resource;
            let object = match &binding.content {
                _ if !resource.ty().array().is_empty() => return Err("the driver binds no arrays".to_owned()),
                Content::Bytes(bytes) if resource.kind() == ResourceKind::PushConstant => {
                    // The blocks of all stages lie over the same bytes.
                    bound.immediates.resize(bound.immediates.len().max(bytes.len()), 0);
                    bound.immediates.iter_mut().zip(bytes).for_each(|(all, own)| *all |= own);
                    continue;
                }
                Content::Bytes(bytes) => Object::Buffer(
                    gpu.buffer(bytes, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC),
                ),
                Content::Sampler(given) => sampler(gpu, *given),
                Content::Texture(given) => {
                    let dimension = Some(match given.shape {
                        Shape::D1 => TextureViewDimension::D1,
                        Shape::D2 | Shape::Rect => TextureViewDimension::D2,
                        Shape::D2Array => TextureViewDimension::D2Array,
                        Shape::D3 => TextureViewDimension::D3,
                        Shape::Cube => TextureViewDimension::Cube,
                        Shape::CubeArray => TextureViewDimension::CubeArray,
                        shape => return Err(format!("the driver makes no {shape:?} texture")),
                    });
                    bound
                        .objects
                        .extend(resource.sampler_binding().map(|at| (binding, at, sampler(gpu, given.sampler))));
                    let is_stored = resource.kind() == ResourceKind::StorageImage;
                    let usage = if is_stored { TextureUsages::STORAGE_BINDING } else { TextureUsages::TEXTURE_BINDING };
                    let view = wgpu::TextureViewDescriptor { dimension, ..Default::default() };
                    Object::View(gpu.texture(given, usage).create_view(&view))
                }
            };
            bound.objects.push((binding, resource.binding().ok_or("a resource has no binding")?, object));
        }
        Ok(bound)
    }

    pub fn group(&self, gpu: &Gpu, set: u32, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
        let mut entries = Vec::new();
        for (_, binding, object) in self.objects.iter().filter(|(given, ..)| given.resource.set() == Some(set)) {
            let resource = match object {
                Object::Buffer(buffer) => buffer.as_entire_binding(),
                Object::View(view) => BindingResource::TextureView(view),
                Object::Sampler(sampler) => BindingResource::Sampler(sampler),
            };
            entries.push(wgpu::BindGroupEntry { binding: *binding, resource });
        }
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Adds what the shaders could write to `outcome`.
    pub fn read_back(&self, gpu: &Gpu, task: &Task<'_>, outcome: &mut Outcome) -> Result<(), String> {
        for (binding, _, object) in self.objects.iter().filter(|(binding, ..)| binding.resource.access().is_some()) {
            match (object, &binding.content) {
                (Object::Buffer(buffer), _) => task.read_back(binding, gpu.read_buffer(buffer)?, outcome),
                (Object::View(view), Content::Texture(given)) => {
                    outcome.images.insert(binding.name.clone(), gpu.read_texture(view.texture(), given)?);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
