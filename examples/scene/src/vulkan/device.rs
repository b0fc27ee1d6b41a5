//! The part of the Vulkan renderer that has nothing to do with shaders. Its objects last until the process ends.

use ash::vk;

use crate::Fallible;

pub struct Gpu {
    pub device: ash::Device,
    /// It is recording until [`Gpu::finish`].
    pub commands: vk::CommandBuffer,
    queue: vk::Queue,
    memory: vk::PhysicalDeviceMemoryProperties,
}

/// An image in the general layout.
pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    /// All of it, for a copy.
    pub region: vk::BufferImageCopy,
}

impl Gpu {
    pub fn open() -> Fallible<Self> {
        unsafe {
            let entry = ash::Entry::load().map_err(|error| format!("{error}; install the package libvulkan1"))?;
            let entry = Box::leak(Box::new(entry));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let missing = "no Vulkan 1.3 device can draw; install the package mesa-vulkan-drivers";
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None);
            let instance = instance.map_err(|_| missing)?;
            let graphics_family = |physical| {
                let version = instance.get_physical_device_properties(physical).api_version;
                let families = instance.get_physical_device_queue_family_properties(physical);
                let family =
                    families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
                (version >= vk::API_VERSION_1_3).then_some((physical, family as u32))
            };
            let (physical, family) =
                instance.enumerate_physical_devices()?.into_iter().find_map(graphics_family).ok_or(missing)?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let mut features = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            let pool =
                device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Self { queue: device.get_device_queue(family, 0), device, commands, memory })
        }
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Fallible<vk::DeviceMemory> {
        let fits = |&index: &u32| {
            needs.memory_type_bits & 1 << index != 0
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(fits).ok_or("no memory type fits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// A buffer that starts with `bytes`, and where the host sees it.
    pub fn buffer(&self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Fallible<(vk::Buffer, *const [u8])> {
        let device = &self.device;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer = device.create_buffer(&info, None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), flags)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, std::ptr::slice_from_raw_parts(mapped, bytes.len())))
        }
    }

    pub fn image(&self, format: vk::Format, size: vk::Extent2D, usage: vk::ImageUsageFlags) -> Fallible<Image> {
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(size.into());
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).extent(size.into());
        let info = info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1).usage(usage);
        unsafe {
            let handle = self.device.create_image(&info, None)?;
            let needs = self.device.get_image_memory_requirements(handle);
            self.device.bind_image_memory(handle, self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?, 0)?;
            let change = vk::ImageMemoryBarrier::default().image(handle).subresource_range(range);
            self.barrier(&[change.new_layout(vk::ImageLayout::GENERAL).dst_access_mask(vk::AccessFlags::MEMORY_WRITE)]);
            let info = vk::ImageViewCreateInfo::default().image(handle).view_type(vk::ImageViewType::TYPE_2D);
            let view = self.device.create_image_view(&info.format(format).subresource_range(range), None)?;
            Ok(Image { handle, view, region })
        }
    }

    /// Orders all earlier writes before all later reads, the host's too.
    pub fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let reads = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::HOST_READ;
        let memory =
            [vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE).dst_access_mask(reads)];
        let later = all | vk::PipelineStageFlags::HOST;
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, all, later, Default::default(), &memory, &[], images)
        };
    }

    /// Runs the commands, and waits for them.
    pub fn finish(&self) -> Fallible<()> {
        self.barrier(&[]);
        let commands = [self.commands];
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(self.queue)?)
        }
    }
}
