//! A job's inputs as wgpu's bind groups, laid out by the feature `wgpu-31`.

use std::collections::BTreeMap;

use crate::inputs::{Binding, Content};
use crate::{Address, Compare, Filter, Outcome, Sampler, Shape, Target, Task, Texture};
use shadebake_translator::Program;
use shadebake_translator::reflection::{ResourceKind, ViewDimension, WgslBinding};
use shadebake_translator::runtime::wgpu_31::bind_group_layout_entries_for;
use wgpu::{BindGroupLayoutEntry, BindingResource, BufferUsages, TextureUsages, TextureViewDimension};

use super::gpu::Gpu;

/// The entries of each group up to the last that has any.
pub fn layout_entries(program: &Program, target: Target) -> Vec<Vec<BindGroupLayoutEntry>> {
    let resources = program.reflection().resources();
    let last = resources.iter().filter_map(|resource| resource.set()).max().unwrap_or(0);
    let mut groups =
        Vec::from_iter((0..=last).map(|group| Vec::from_iter(bind_group_layout_entries_for(target, resources, group))));
    while groups.pop_if(|entries| entries.is_empty()).is_some() {}
    groups
}

/// Where one element of a resource is bound: its own entry, and then that of its sampler.
pub fn entries_of(given: &Binding<'_>, target: Target) -> Vec<WgslBinding> {
    let all = given.resource.wgsl_bindings(target);
    let own =
        Vec::from_iter(all.filter(|entry| entry.element().is_none_or(|element| element == given.element)).cloned());
    let declared = given.resource.__declared_wgsl_bindings().into_iter().flatten().map(|fields| fields.finish());
    if own.is_empty() { declared.collect() } else { own }
}

/// `given` as WebGPU has it, where a texture with one row may stand for a 1D one.
pub fn viewed_as(given: &Texture, entry: &WgslBinding) -> Result<Texture, String> {
    let shape = match (given.shape, entry.view()) {
        (Shape::D2Ms | Shape::D2MsArray | Shape::Buffer, _) => {
            return Err(format!("the driver makes no {:?} texture", given.shape));
        }
        (Shape::D1, Some(ViewDimension::D2)) | (Shape::Rect, _) => Shape::D2,
        (_, Some(ViewDimension::D2Array)) => Shape::D2Array,
        (shape, _) => shape,
    };
    Ok(Texture { shape, ..given.clone() })
}

/// Adds a stage's push constants to `all`. The blocks of all stages lie over the same bytes.
pub fn overlay(all: &mut Vec<u8>, bytes: &[u8]) {
    all.resize(all.len().max(bytes.len()), 0);
    all.iter_mut().zip(bytes).for_each(|(all, own)| *all |= own);
}

enum Object {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// What is bound for one run.
pub struct Bound<'a> {
    objects: Vec<(&'a Binding<'a>, WgslBinding, Object)>,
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

fn view(gpu: &Gpu, given: &Texture, kind: ResourceKind) -> Object {
    let dimension = Some(match given.shape {
        Shape::D1 => TextureViewDimension::D1,
        Shape::D2Array => TextureViewDimension::D2Array,
        Shape::D3 => TextureViewDimension::D3,
        Shape::Cube => TextureViewDimension::Cube,
        Shape::CubeArray => TextureViewDimension::CubeArray,
        _ => TextureViewDimension::D2,
    });
    let usage = if kind == ResourceKind::StorageImage {
        TextureUsages::STORAGE_BINDING
    } else {
        TextureUsages::TEXTURE_BINDING
    };
    Object::View(
        gpu.texture(given, usage).create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }),
    )
}

impl<'a> Bound<'a> {
    pub fn new(gpu: &Gpu, bindings: &'a [Binding<'a>], target: Target) -> Result<Self, String> {
        let mut bound = Self { objects: Vec::new(), immediates: Vec::new() };
        for binding in bindings {
            if let (ResourceKind::PushConstant, Content::Bytes(bytes)) = (binding.resource.kind(), &binding.content) {
                overlay(&mut bound.immediates, bytes);
            }
            for entry in entries_of(binding, target) {
                let object = match &binding.content {
                    Content::Bytes(bytes) => Object::Buffer(
                        gpu.buffer(bytes, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC),
                    ),
                    Content::Sampler(given) => sampler(gpu, *given),
                    Content::Texture(given) if entry.view().is_none() => sampler(gpu, given.sampler),
                    Content::Texture(given) => view(gpu, &viewed_as(given, &entry)?, binding.resource.kind()),
                };
                bound.objects.push((binding, entry, object));
            }
        }
        Ok(bound)
    }

    pub fn group(&self, gpu: &Gpu, set: u32, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
        let mut entries = Vec::new();
        let mut views: BTreeMap<u32, Vec<&wgpu::TextureView>> = BTreeMap::new();
        let mut samplers: BTreeMap<u32, Vec<&wgpu::Sampler>> = BTreeMap::new();
        for (_, entry, object) in self.objects.iter().filter(|(_, entry, _)| entry.group() == set) {
            let binding = entry.binding();
            let mut add = |resource| entries.push(wgpu::BindGroupEntry { binding, resource });
            match (object, entry.count()) {
                (Object::Buffer(buffer), _) => add(buffer.as_entire_binding()),
                (Object::View(view), None) => add(BindingResource::TextureView(view)),
                (Object::Sampler(sampler), None) => add(BindingResource::Sampler(sampler)),
                (Object::View(view), Some(_)) => views.entry(binding).or_default().push(view),
                (Object::Sampler(sampler), Some(_)) => samplers.entry(binding).or_default().push(sampler),
            }
        }
        let views = views.iter().map(|(&binding, all)| (binding, BindingResource::TextureViewArray(all)));
        let samplers = samplers.iter().map(|(&binding, all)| (binding, BindingResource::SamplerArray(all)));
        entries.extend(views.chain(samplers).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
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
