//! Acceleration structures, ray pipelines and shader binding tables.

use ash::vk;

use super::device::{Gpu, Scope};
use super::plan::{Geometry, Instance, Pipeline};
use crate::native::{Fallible, ShaderStage};

/// No device asks for more alignment of a scratch buffer or a binding table. It is also the stride of the tables.
const ALIGNMENT: usize = 256;

/// The address of an aligned copy of `bytes`.
fn aligned(scope: &mut Scope, bytes: &[u8], usage: vk::BufferUsageFlags) -> Fallible<u64> {
    let mut buffer = scope.buffer(&vec![0; bytes.len() + ALIGNMENT], usage)?;
    let address = buffer.address.next_multiple_of(ALIGNMENT as u64);
    let start = (address - buffer.address) as usize;
    (unsafe { buffer.bytes_mut() })[start..][..bytes.len()].copy_from_slice(bytes);
    Ok(address)
}

fn build_input(scope: &mut Scope, bytes: &[u8]) -> Fallible<vk::DeviceOrHostAddressConstKHR> {
    let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
    Ok(vk::DeviceOrHostAddressConstKHR { device_address: aligned(scope, bytes, usage)? })
}

/// Records the build of a structure that has `count` primitives or instances.
fn build(
    scope: &mut Scope,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR<'_>,
    count: usize,
) -> Fallible<vk::AccelerationStructureKHR> {
    let gpu = scope.gpu;
    let level = match kind {
        vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
    };
    let once = vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;
    let geometries = [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data).flags(once)];
    let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let mut sizes = Default::default();
    let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
    unsafe { gpu.structures.get_acceleration_structure_build_sizes(on_device, &info, &[count as u32], &mut sizes) };
    let size = sizes.acceleration_structure_size;
    let storage = scope.buffer(&vec![0; size as usize], vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
    let create = vk::AccelerationStructureCreateInfoKHR::default().buffer(storage.handle).size(size).ty(level);
    let structure = unsafe { gpu.structures.create_acceleration_structure(&create, None) }?;
    scope.defer(move || unsafe { gpu.structures.destroy_acceleration_structure(structure, None) });
    let scratch = aligned(scope, &vec![0; sizes.build_scratch_size as usize], vk::BufferUsageFlags::STORAGE_BUFFER)?;
    let info =
        info.dst_acceleration_structure(structure).scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch });
    let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count as u32);
    unsafe { gpu.structures.cmd_build_acceleration_structures(gpu.commands, &[info], &[&[range]]) };
    gpu.barrier(&[]);
    Ok(structure)
}

fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_ne_bytes()).collect()
}

fn bottom_level(scope: &mut Scope, geometry: &Geometry) -> Fallible<vk::AccelerationStructureKHR> {
    let (Geometry::Triangles(coordinates) | Geometry::Boxes(coordinates)) = geometry;
    let data = build_input(scope, &float_bytes(coordinates))?;
    let count = coordinates.len();
    if let Geometry::Boxes(_) = geometry {
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(24);
        return build(scope, vk::GeometryTypeKHR::AABBS, vk::AccelerationStructureGeometryDataKHR { aabbs }, count / 6);
    }
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(data)
        .vertex_stride(12)
        .max_vertex(count as u32 / 3 - 1)
        .index_type(vk::IndexType::NONE_KHR);
    build(scope, vk::GeometryTypeKHR::TRIANGLES, vk::AccelerationStructureGeometryDataKHR { triangles }, count / 9)
}

/// Records the build of a top-level structure and of all below it.
pub fn scene(scope: &mut Scope, objects: &[Instance]) -> Fallible<vk::AccelerationStructureKHR> {
    // Each is a `VkAccelerationStructureInstanceKHR`.
    let mut bytes = Vec::new();
    for object in objects {
        let below = bottom_level(scope, &object.geometry)?;
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(below);
        let [x, y, z] = object.offset;
        bytes.extend(float_bytes(&[1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z]));
        bytes.extend((object.custom_index | u32::from(object.mask) << 24).to_ne_bytes());
        bytes.extend(object.hit_group.to_ne_bytes());
        bytes.extend(unsafe { scope.gpu.structures.get_acceleration_structure_device_address(&info) }.to_ne_bytes());
    }
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(build_input(scope, &bytes)?);
    build(scope, vk::GeometryTypeKHR::INSTANCES, vk::AccelerationStructureGeometryDataKHR { instances }, objects.len())
}

/// The shader groups, each with the stage that starts it.
fn groups(pipeline: &Pipeline) -> Fallible<Vec<(ShaderStage, vk::RayTracingShaderGroupCreateInfoKHR<'static>)>> {
    let empty = vk::RayTracingShaderGroupCreateInfoKHR::default()
        .general_shader(vk::SHADER_UNUSED_KHR)
        .closest_hit_shader(vk::SHADER_UNUSED_KHR)
        .any_hit_shader(vk::SHADER_UNUSED_KHR)
        .intersection_shader(vk::SHADER_UNUSED_KHR);
    let mut groups: Vec<(ShaderStage, vk::RayTracingShaderGroupCreateInfoKHR<'_>)> = Vec::new();
    for (module, index) in pipeline.modules.iter().zip(0..) {
        match (module.stage, groups.last_mut()) {
            (ShaderStage::AnyHit, Some((ShaderStage::ClosestHit, group))) => group.any_hit_shader = index,
            (ShaderStage::Intersection, Some((ShaderStage::ClosestHit, group))) => {
                *group = group.intersection_shader(index).ty(vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP);
            }
            (ShaderStage::AnyHit | ShaderStage::Intersection, _) => return Err("a hit group has no closest hit".into()),
            (ShaderStage::ClosestHit, _) => {
                let triangles = vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP;
                groups.push((module.stage, empty.closest_hit_shader(index).ty(triangles)));
            }
            _ => groups.push((module.stage, empty.general_shader(index))),
        }
    }
    Ok(groups)
}

pub fn pipeline(
    gpu: &Gpu,
    pipeline: &Pipeline,
    stages: &[vk::PipelineShaderStageCreateInfo<'_>],
    layout: vk::PipelineLayout,
) -> Fallible<vk::Pipeline> {
    let groups: Vec<_> = groups(pipeline)?.into_iter().map(|(_, group)| group).collect();
    let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(stages).groups(&groups).layout(layout);
    let infos = [info.max_pipeline_ray_recursion_depth(gpu.ray_limits.max_ray_recursion_depth.min(2))];
    let now = vk::DeferredOperationKHR::null();
    let cache = vk::PipelineCache::null();
    Ok(unsafe { gpu.rays.create_ray_tracing_pipelines(now, cache, &infos, None) }.map_err(|(_, error)| error)?[0])
}

/// Records the launch. Each record of a binding table holds its index in that table, as a `uint`.
pub fn trace(scope: &mut Scope, pipeline: &Pipeline, handle: vk::Pipeline, size: [u32; 3]) -> Fallible<()> {
    let gpu = scope.gpu;
    let groups = groups(pipeline)?;
    let count = groups.len();
    let length = gpu.ray_limits.shader_group_handle_size as usize;
    let handles = unsafe { gpu.rays.get_ray_tracing_shader_group_handles(handle, 0, count as u32, count * length) }?;
    let mut table = |stage: ShaderStage| -> Fallible<vk::StridedDeviceAddressRegionKHR> {
        let mut bytes = Vec::new();
        let records = groups.iter().zip(handles.chunks(length)).filter(|((first, _), _)| *first == stage);
        for ((_, handle), index) in records.zip(0_u32..) {
            bytes.extend(handle.iter().copied().chain(index.to_ne_bytes()));
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        }
        if bytes.is_empty() {
            return Ok(vk::StridedDeviceAddressRegionKHR::default());
        }
        let device_address = aligned(scope, &bytes, vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR)?;
        Ok(vk::StridedDeviceAddressRegionKHR { device_address, stride: ALIGNMENT as u64, size: bytes.len() as u64 })
    };
    let generation = table(ShaderStage::RayGeneration)?;
    let misses = table(ShaderStage::Miss)?;
    let hits = table(ShaderStage::ClosestHit)?;
    let callables = table(ShaderStage::Callable)?;
    let [width, height, depth] = size;
    unsafe { gpu.rays.cmd_trace_rays(gpu.commands, &generation, &misses, &hits, &callables, width, height, depth) };
    Ok(())
}
