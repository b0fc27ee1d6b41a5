//! What WebGPU and wgpu must be told: the entries of bind group layouts, and limits.

use super::data::{Access, Image, ImageDimension, Scalar};
use super::resource::{Resource, ResourceKind};
use crate::{Target, choice};

record! {
    /// One entry of a bind group layout. Its resource has the stages, the size, the format and the samples.
    WgslBinding(WgslBindingFields) {
        /// The output that has it: `wgsl`, `webgpu`, or `spirv` under `preset = wgpu`.
        pub target: Plain<Target> = Target::Wgsl,
        /// The bind group.
        pub group: Plain<u32>,
        /// The binding within the group.
        pub binding: Plain<u32>,
        /// What is bound there.
        pub kind: Plain<WgslBindingKind> = WgslBindingKind::Uniform,
        /// The view that a texture is bound through.
        pub view: Plain<Option<ViewDimension>>,
        /// Which element it stands for, where an array has a binding for each. The last index runs fastest.
        pub element: Plain<Option<u32>>,
        /// The number of elements, where it is a binding array.
        pub count: Plain<Option<u32>>,
    }
}

choice! {
    /// The type of a buffer or a sampler, the sample type of a texture, or the access to a storage texture. The names are
    /// WebGPU's.
    WgslBindingKind {
        Uniform = "uniform",
        Storage = "storage",
        ReadOnlyStorage = "read-only-storage",
        FilteringSampler = "filtering",
        NonFilteringSampler = "non-filtering",
        ComparisonSampler = "comparison",
        FloatTexture = "float",
        UnfilterableTexture = "unfilterable-float",
        DepthTexture = "depth",
        SintTexture = "sint",
        UintTexture = "uint",
        WriteOnlyImage = "write-only",
        ReadOnlyImage = "read-only",
        ReadWriteImage = "read-write",
    }
}

choice! {
    /// The dimension of a texture's view. The names are WebGPU's.
    ViewDimension {
        D1 = "1d",
        D2 = "2d",
        D2Array = "2d-array",
        Cube = "cube",
        CubeArray = "cube-array",
        D3 = "3d",
    }
}

record! {
    /// A limit that the device must be asked for, since one output needs more than WebGPU's default.
    RequiredLimit(RequiredLimitFields) {
        /// The output.
        pub target: Plain<Target> = Target::Wgsl,
        /// WebGPU's name for it, such as `maxBindGroups`. Those that only wgpu has are spelled in the same way.
        pub name: Text,
        /// The least that will do.
        pub value: Plain<u32>,
    }
}

impl Resource {
    /// Its entries in a bind group layout for `target`, if that output uses it. A combined sampler has its texture, and
    /// then its sampler. The push constants of all stages share one entry in `webgpu`.
    pub fn wgsl_bindings(&self, target: Target) -> impl Iterator<Item = &WgslBinding> {
        self.wgsl_entries().iter().filter(move |entry| entry.target() == target)
    }

    /// The entries that its declaration alone suggests: its own, and that of its sampler.
    #[doc(hidden)]
    #[must_use]
    pub fn __declared_wgsl_bindings(&self) -> [Option<WgslBindingFields>; 2] {
        let ty = self.ty();
        let count = ty.count().filter(|_| !ty.array().is_empty());
        let entry = |binding: Option<u32>, kind: Option<WgslBindingKind>, view| {
            let group = self.set()?;
            Some(WgslBindingFields { group, binding: binding?, kind: kind?, view, count, ..WgslBindingFields::USUAL })
        };
        let view = ty.image().map(|image| view(image, self.kind()));
        [entry(self.binding(), self.wgsl_kind(), view), entry(self.sampler_binding(), ty.image().map(sampler), None)]
    }

    fn wgsl_kind(&self) -> Option<WgslBindingKind> {
        use WgslBindingKind::*;
        Some(match (self.kind(), self.access()) {
            (ResourceKind::UniformBlock, _) => Uniform,
            (ResourceKind::StorageBlock | ResourceKind::AtomicCounters, access) => match access {
                Some(Access::ReadOnly | Access::SizeOnly) => ReadOnlyStorage,
                _ => Storage,
            },
            (ResourceKind::Sampler, _) if self.ty().name() == "samplerShadow" => ComparisonSampler,
            (ResourceKind::Sampler, _) => FilteringSampler,
            (ResourceKind::StorageImage, Some(Access::ReadOnly)) => ReadOnlyImage,
            (ResourceKind::StorageImage, Some(Access::WriteOnly | Access::SizeOnly)) => WriteOnlyImage,
            (ResourceKind::StorageImage, _) => ReadWriteImage,
            (kind @ (ResourceKind::CombinedSampler | ResourceKind::Texture | ResourceKind::SubpassInput), _) => {
                let image = self.ty().image()?;
                match image.scalar() {
                    _ if image.is_shadow() => DepthTexture,
                    Scalar::I32 => SintTexture,
                    Scalar::U32 => UintTexture,
                    _ if image.is_multisampled() || kind == ResourceKind::SubpassInput => UnfilterableTexture,
                    _ => FloatTexture,
                }
            }
            _ => return None,
        })
    }
}

fn sampler(image: &Image) -> WgslBindingKind {
    match image.scalar() {
        _ if image.is_shadow() => WgslBindingKind::ComparisonSampler,
        Scalar::F32 => WgslBindingKind::FilteringSampler,
        _ => WgslBindingKind::NonFilteringSampler,
    }
}

fn view(image: &Image, kind: ResourceKind) -> ViewDimension {
    match (image.dimension(), image.is_arrayed()) {
        (ImageDimension::D1, false) => ViewDimension::D1,
        (ImageDimension::D3, _) => ViewDimension::D3,
        // The faces of a storage image are its layers.
        (ImageDimension::Cube, _) if kind == ResourceKind::StorageImage => ViewDimension::D2Array,
        (ImageDimension::Cube, false) => ViewDimension::Cube,
        (ImageDimension::Cube, true) => ViewDimension::CubeArray,
        (_, false) => ViewDimension::D2,
        (_, true) => ViewDimension::D2Array,
    }
}
