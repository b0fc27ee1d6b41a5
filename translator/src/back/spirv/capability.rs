//! Capabilities, and the extensions and versions that they need.

use shadebake_types::{Stage, VulkanVersion};
use spirv::{Capability, StorageClass};

use super::writer::Writer;
use crate::base::diagnostic::Code;
use crate::ir::{Module, Scalar, Storage, Type};

/// A version of SPIR-V, as the header states it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V1_0 = 0x1_0000,
    V1_3 = 0x1_0300,
    V1_4 = 0x1_0400,
    V1_5 = 0x1_0500,
    V1_6 = 0x1_0600,
}

impl Version {
    /// The first version of Vulkan that takes it without an extension.
    pub fn vulkan(self) -> VulkanVersion {
        match self {
            Self::V1_0 => VulkanVersion::V1_0,
            Self::V1_3 => VulkanVersion::V1_1,
            Self::V1_4 | Self::V1_5 => VulkanVersion::V1_2,
            Self::V1_6 => VulkanVersion::V1_3,
        }
    }
}

/// The choices that run through a whole module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Profile {
    pub version: Version,
    /// Whether it has Vulkan's memory model, and not GLSL's.
    pub vulkan_model: bool,
}

impl Profile {
    /// What a shader needs by its stage and its pragma.
    pub fn lowest(module: &Module) -> Self {
        Self { version: row(of_stage(module.stage)).0, vulkan_model: module.modes.vulkan_memory_model }
    }
}

fn of_stage(stage: Stage) -> Capability {
    match stage {
        Stage::Vertex | Stage::Fragment | Stage::Compute => Capability::Shader,
        Stage::TessControl | Stage::TessEval => Capability::Tessellation,
        Stage::Geometry => Capability::Geometry,
        Stage::Task | Stage::Mesh => Capability::MeshShadingEXT,
        _ => Capability::RayTracingKHR,
    }
}

/// The first version that can have a capability, its extension, and the version that took the extension in.
fn row(capability: Capability) -> (Version, Option<&'static str>, Option<Version>) {
    use Capability::*;
    use Version::*;
    let (first, extension, core) = match capability {
        GroupNonUniform
        | GroupNonUniformVote
        | GroupNonUniformArithmetic
        | GroupNonUniformBallot
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleRelative
        | GroupNonUniformClustered
        | GroupNonUniformQuad => return (V1_3, None, None),
        ShaderLayer | ShaderViewportIndex => return (V1_5, None, None),

        DrawParameters => (V1_0, "SPV_KHR_shader_draw_parameters", Some(V1_3)),
        MultiView => (V1_0, "SPV_KHR_multiview", Some(V1_3)),
        DeviceGroup => (V1_0, "SPV_KHR_device_group", Some(V1_3)),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => (V1_0, "SPV_KHR_16bit_storage", Some(V1_3)),
        // It covers the `StorageBuffer` class alone, which came with 1.3.
        StorageBuffer8BitAccess => (V1_3, "SPV_KHR_8bit_storage", Some(V1_5)),
        UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => (V1_0, "SPV_KHR_8bit_storage", Some(V1_5)),
        RuntimeDescriptorArray
        | InputAttachmentArrayDynamicIndexing
        | UniformTexelBufferArrayDynamicIndexing
        | StorageTexelBufferArrayDynamicIndexing
        | ShaderNonUniform
        | UniformBufferArrayNonUniformIndexing
        | SampledImageArrayNonUniformIndexing
        | StorageBufferArrayNonUniformIndexing
        | StorageImageArrayNonUniformIndexing
        | InputAttachmentArrayNonUniformIndexing
        | UniformTexelBufferArrayNonUniformIndexing
        | StorageTexelBufferArrayNonUniformIndexing => (V1_0, "SPV_EXT_descriptor_indexing", Some(V1_5)),
        PhysicalStorageBufferAddresses => (V1_0, "SPV_KHR_physical_storage_buffer", Some(V1_5)),
        VulkanMemoryModel | VulkanMemoryModelDeviceScope => (V1_3, "SPV_KHR_vulkan_memory_model", Some(V1_5)),
        DemoteToHelperInvocation => (V1_0, "SPV_EXT_demote_to_helper_invocation", Some(V1_6)),
        DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => {
            (V1_0, "SPV_KHR_integer_dot_product", Some(V1_6))
        }

        ShaderViewportIndexLayerEXT => (V1_0, "SPV_EXT_shader_viewport_index_layer", None),
        StencilExportEXT => (V1_0, "SPV_EXT_shader_stencil_export", None),
        SampleMaskPostDepthCoverage => (V1_0, "SPV_KHR_post_depth_coverage", None),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => {
            (V1_0, "SPV_EXT_fragment_shader_interlock", None)
        }
        FragmentShadingRateKHR => (V1_0, "SPV_KHR_fragment_shading_rate", None),
        FragmentDensityEXT => (V1_0, "SPV_EXT_fragment_invocation_density", None),
        FragmentBarycentricKHR => (V1_0, "SPV_KHR_fragment_shader_barycentric", None),
        AtomicFloat16AddEXT => (V1_0, "SPV_EXT_shader_atomic_float16_add", None),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => (V1_0, FLOAT_ADD, None),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            (V1_0, "SPV_EXT_shader_atomic_float_min_max", None)
        }
        Int64ImageEXT => (V1_0, "SPV_EXT_shader_image_int64", None),
        ShaderClockKHR => (V1_0, "SPV_KHR_shader_clock", None),
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            (V1_0, "SPV_KHR_compute_shader_derivatives", None)
        }
        GroupNonUniformRotateKHR => (V1_3, "SPV_KHR_subgroup_rotate", None),
        QuadControlKHR => (V1_3, "SPV_KHR_quad_control", None),
        CooperativeMatrixKHR => (V1_3, "SPV_KHR_cooperative_matrix", None),
        CooperativeMatrixLayoutsARM => (V1_6, "SPV_ARM_cooperative_matrix_layouts", None),
        WorkgroupMemoryExplicitLayoutKHR
        | WorkgroupMemoryExplicitLayout8BitAccessKHR
        | WorkgroupMemoryExplicitLayout16BitAccessKHR => (V1_4, "SPV_KHR_workgroup_memory_explicit_layout", None),
        MeshShadingEXT => (V1_4, "SPV_EXT_mesh_shader", None),
        RayTracingKHR => (V1_4, "SPV_KHR_ray_tracing", None),
        RayQueryKHR => (V1_0, "SPV_KHR_ray_query", None),
        RayCullMaskKHR => (V1_4, "SPV_KHR_ray_cull_mask", None),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => (V1_0, "SPV_KHR_ray_tracing_position_fetch", None),
        _ => return (V1_0, None, None),
    };
    (first, Some(extension), core)
}

/// It holds the instruction, for 16-bit floats too.
const FLOAT_ADD: &str = "SPV_EXT_shader_atomic_float_add";

impl Writer<'_> {
    pub fn has(&self, capability: Capability) -> bool {
        let (known, mut at) = (&*self.capabilities, 0);
        while at < known.len() && known[at] as u32 != capability as u32 {
            at += 1;
        }
        at < known.len()
    }

    pub fn need_stage(&mut self) {
        self.need(of_stage(self.module.stage));
        if self.profile.vulkan_model {
            self.need(Capability::VulkanMemoryModel);
        }
    }

    /// Declares a capability for what is being written.
    pub fn need(&mut self, capability: Capability) {
        if self.has(capability) {
            return;
        }
        self.capabilities.push(capability);
        self.check_sdl3_capability(capability);
        match capability {
            Capability::VulkanMemoryModel => self.needed.vulkan_model = true,
            Capability::AtomicFloat16AddEXT => self.need_extension(FLOAT_ADD),
            _ => {}
        }
        let (first, _, core) = row(capability);
        self.need_version(core.filter(|&core| self.is_promised(core)).unwrap_or(first));
    }

    /// Whether the `vulkan` option says that the device takes `version`. It may then lack an extension that the version
    /// took in.
    pub fn is_promised(&self, version: Version) -> bool {
        self.options.vulkan.is_some_and(|allowed| allowed >= version.vulkan())
    }

    pub fn need_version(&mut self, version: Version) {
        self.needed.version = self.needed.version.max(version);
        let needed = version.vulkan();
        if let Some(allowed) = self.options.vulkan
            && allowed < needed
            && self.refused < Some(needed)
        {
            self.refused = Some(needed);
            let stage = self.module.stage;
            let what = if self.span == self.module.span { format!("this {stage} shader") } else { "this".to_owned() };
            let message = format!("{what} needs Vulkan {needed}, but the `vulkan` option is {allowed}");
            let finding = self.report.error(Code::Unsupported, self.span, message);
            finding.help(format!("set `vulkan` to \"{needed}\" or later, or leave it out"));
        }
    }

    pub fn need_extension(&mut self, extension: &'static str) {
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
            self.check_sdl3_extension(extension);
        }
    }

    pub fn all_extensions(&self) -> Vec<String> {
        let mut extensions: Vec<String> = self.extensions.iter().map(|&extension| extension.into()).collect();
        for &capability in &self.capabilities {
            if let (_, Some(extension), core) = row(capability)
                && core.is_none_or(|core| self.profile.version < core)
                && !extensions.iter().any(|known| known == extension)
            {
                extensions.push(extension.into());
            }
        }
        extensions
    }

    /// Declares what it takes to compute with the 8-bit and 16-bit scalars in `ty`. Loading, storing and widening them
    /// take only [`Self::need_storage`], which more devices have.
    pub fn need_arithmetic(&mut self, ty: Type) {
        if !self.has_narrow_types {
            return;
        }
        let kinds: [(Capability, &[Scalar]); 3] = [
            (Capability::Int8, &[Scalar::I8, Scalar::U8]),
            (Capability::Int16, &[Scalar::I16, Scalar::U16]),
            (Capability::Float16, &[Scalar::F16]),
        ];
        for (capability, scalars) in kinds {
            if self.module.contains(ty, &|ty| ty.scalar().is_some_and(|scalar| scalars.contains(&scalar))) {
                self.need(capability);
            }
        }
    }

    /// A narrow type that only values have, as in `int(int16_t(x))`, is allowed by no capability for storage.
    pub fn need_narrow_types(&mut self) {
        use Capability::*;
        let bytes = [StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8];
        let halves =
            [StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16];
        for scalar in [Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16, Scalar::F16] {
            let storage: &[Capability] = if scalar.bytes() == 1 { &bytes } else { &halves };
            if self.has_scalar_type(scalar) && !storage.iter().any(|&capability| self.has(capability)) {
                self.need_arithmetic(Type::Scalar(scalar));
            }
        }
    }

    /// Declares what it takes to keep the 8-bit and 16-bit scalars in `ty` in a global.
    pub fn need_storage(&mut self, ty: Type, storage: Storage, class: StorageClass) {
        use Capability::*;
        if !self.has_narrow_types {
            return;
        }
        let is_block = matches!(self.module.innermost(ty), Type::Struct(id) if self.module[id].is_block);
        let capabilities = match (storage, class) {
            (Storage::Buffer, _) => [StorageBuffer8BitAccess, StorageBuffer16BitAccess],
            (_, StorageClass::Uniform) => [UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess],
            (_, StorageClass::PushConstant) => [StoragePushConstant8, StoragePushConstant16],
            (Storage::Shared, _) if is_block => {
                [WorkgroupMemoryExplicitLayout8BitAccessKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR]
            }
            (_, StorageClass::Input | StorageClass::Output) => [Int8, StorageInputOutput16],
            _ => return self.need_arithmetic(ty),
        };
        for (bytes, capability) in (1..).zip(capabilities) {
            if self.module.contains(ty, &|ty| ty.scalar().is_some_and(|scalar| scalar.bytes() == bytes)) {
                self.need(capability);
            }
        }
    }
}
