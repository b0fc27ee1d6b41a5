//! Argument buffers, buffer references and acceleration structures.

use std::collections::BTreeMap;
use std::ptr::NonNull;

use objc2::runtime::ProtocolObject;
use objc2::{Message, rc::Retained};
use objc2_metal::*;
use shadebake_types::reflection::{MetalArgument, MetalArgumentBuffer, Resource};

use crate::{Buffer, Device, Owned, Result, new_buffer};

type Encoder = ProtocolObject<dyn MTLComputeCommandEncoder>;

/// The resources of one descriptor set. Each setter takes all elements of an array. Fill it before the GPU reads it.
pub struct ArgumentBuffer {
    buffer: Owned<dyn MTLBuffer>,
    slot: usize,
    /// By id, what the entries point at. Metal neither keeps that alive nor makes it resident.
    used: BTreeMap<u32, Vec<Owned<dyn MTLResource>>>,
}

impl ArgumentBuffer {
    /// An empty buffer.
    pub fn new(device: &Device, layout: &MetalArgumentBuffer) -> Result<Self> {
        let buffer = new_buffer(device, layout.size() as usize, MTLResourceOptions::StorageModeShared)?;
        Ok(Self { buffer, slot: layout.slot() as usize, used: BTreeMap::new() })
    }

    /// Sets a block.
    pub fn set_buffers(&mut self, resource: &Resource, buffers: &[&Buffer]) -> Result<()> {
        if let Some(sizes) = resource.metal_size_argument() {
            self.write(sizes, buffers.iter().map(|buffer| buffer.length() as u64).collect(), Vec::new())?;
        }
        let addresses = buffers.iter().map(|buffer| buffer.gpuAddress()).collect();
        let used = buffers.iter().map(|&buffer| ProtocolObject::from_retained(buffer.retain())).collect();
        self.write(resource.metal_argument().ok_or("it has a slot")?, addresses, used)
    }

    /// Sets an image, or the texture of a combined sampler.
    pub fn set_textures(&mut self, resource: &Resource, textures: &[&ProtocolObject<dyn MTLTexture>]) -> Result<()> {
        let ids = textures.iter().map(|texture| texture.gpuResourceID().to_raw()).collect();
        let used = textures.iter().map(|&texture| ProtocolObject::from_retained(texture.retain())).collect();
        self.write(resource.metal_argument().ok_or("it has a slot")?, ids, used)
    }

    /// Sets a sampler, alone or combined. Make it with `supportArgumentBuffers`, and keep it alive.
    pub fn set_samplers(
        &mut self,
        resource: &Resource,
        samplers: &[&ProtocolObject<dyn MTLSamplerState>],
    ) -> Result<()> {
        let ids = samplers.iter().map(|sampler| sampler.gpuResourceID().to_raw()).collect();
        self.write(resource.metal_sampler_argument().ok_or("it has a slot")?, ids, Vec::new())
    }

    fn write(
        &mut self,
        at: &MetalArgument,
        mut entries: Vec<u64>,
        mut used: Vec<Owned<dyn MTLResource>>,
    ) -> Result<()> {
        if at.is_table() {
            let table = new_buffer(&self.buffer.device(), 8 * entries.len(), MTLResourceOptions::StorageModeShared)?;
            copy(&entries, &table, 0);
            entries = vec![table.gpuAddress()];
            used.push(ProtocolObject::from_retained(table));
        }
        copy(&entries, &self.buffer, at.offset() as usize);
        self.used.insert(at.id(), used);
        Ok(())
    }

    /// Binds it. A render encoder has `setVertexBuffer`, `setFragmentBuffer` and `useResource_usage_stages`.
    pub fn bind(&self, encoder: &Encoder) {
        // SAFETY: the slot is the reflection's, and the buffer has the size that the shader reads.
        unsafe { encoder.setBuffer_offset_atIndex(Some(&self.buffer), 0, self.slot) };
        for resource in self.used.values().flatten() {
            encoder.useResource_usage(resource, MTLResourceUsage::Read | MTLResourceUsage::Write);
        }
    }
}

fn copy(entries: &[u64], buffer: &Buffer, offset: usize) {
    assert!(offset + size_of_val(entries) <= buffer.length(), "there are more elements than the array has");
    // SAFETY: the buffer is shared, and long enough.
    unsafe { buffer.contents().add(offset).cast::<u64>().as_ptr().copy_from(entries.as_ptr(), entries.len()) };
}

/// Sets push constants that are one buffer reference.
pub fn push_address(encoder: &Encoder, push_constants: &Resource, target: &Buffer) -> Result<()> {
    let slot = push_constants.metal_slot().ok_or("the shader has no MSL")? as usize;
    let bytes = [target.gpuAddress(), 0];
    // SAFETY: Metal copies these bytes at once.
    unsafe { encoder.setBytes_length_atIndex(NonNull::from(&bytes).cast(), size_of_val(&bytes), slot) };
    encoder.useResource_usage(ProtocolObject::from_ref(target), MTLResourceUsage::Read | MTLResourceUsage::Write);
    Ok(())
}

/// Binds an instance acceleration structure, and the primitive ones that it has instances of.
pub fn bind_scene(
    encoder: &Encoder,
    resource: &Resource,
    scene: &ProtocolObject<dyn MTLAccelerationStructure>,
    parts: &[Retained<ProtocolObject<dyn MTLAccelerationStructure>>],
) -> Result<()> {
    let slot = resource.metal_slot().ok_or("it lies in an argument buffer")? as usize;
    // SAFETY: the slot is the reflection's.
    unsafe { encoder.setAccelerationStructure_atBufferIndex(Some(scene), slot) };
    parts.iter().for_each(|part| encoder.useResource_usage(ProtocolObject::from_ref(&**part), MTLResourceUsage::Read));
    Ok(())
}
