//! Layouts for wgpu 31, from the reflection of shaders that have the target `wgsl` or `preset = wgpu`.

use core::num::{NonZeroU32, NonZeroU64};

use wgpu_types_31::{
    BindGroupLayoutEntry, BindingType, BufferBindingType, SamplerBindingType, ShaderStages, StorageTextureAccess,
    TextureFormat, TextureSampleType, TextureViewDimension, VertexAttribute, VertexFormat,
};

use super::attributes::{attributes, stride};
use crate::reflection::{Access, Image, ImageDimension, ImageFormat, Resource, ResourceKind, Scalar};
use crate::{Reflection, Stage};

/// The entries of bind group `group`, for those of `resources` that are used, in their order.
///
/// A combined sampler gives two entries: its texture, then its sampler. GLSL does not say whether a texture can be
/// filtered, so a float texture is taken to be filterable and its sampler to filter; change the entries where they are
/// not. A separate `texture2D` is taken to hold colours, so change that too where it holds depths to compare with.
pub fn bind_group_layout_entries(resources: &[Resource], group: u32) -> impl Iterator<Item = BindGroupLayoutEntry> {
    let used = resources.iter().filter(move |resource| resource.is_used() && resource.set() == Some(group));
    used.flat_map(|resource| {
        let visibility = resource.stages().iter().fold(ShaderStages::NONE, |all, &stage| all | shader_stages(stage));
        let count = resource.ty().count().filter(|_| !resource.ty().array().is_empty()).and_then(NonZeroU32::new);
        let entry = |(binding, ty)| BindGroupLayoutEntry { binding, visibility, ty, count };
        let sampler = resource.sampler_binding().zip(resource.ty().image().map(split_sampler));
        [resource.binding().zip(binding_type(resource)).map(entry), sampler.map(entry)].into_iter().flatten()
    })
}

/// The `immediate_size` of a pipeline layout: the bytes of the push constants among `resources`.
#[must_use]
pub fn immediate_size(resources: &[Resource]) -> u32 {
    let blocks = resources.iter().filter(|block| block.kind() == ResourceKind::PushConstant && block.is_used());
    blocks.filter_map(|block| block.ty().size()).max().unwrap_or(0).next_multiple_of(4)
}

/// The attributes of one vertex buffer that holds every input of a vertex shader, in order and without padding.
///
/// Each is stored as the shader declares it, and a matrix gives an attribute for each column. The order is that of the
/// declarations, so the generated `Vertex` fits only if their locations rise; its `ATTRIBUTES` always fit it.
///
/// # Panics
///
/// Panics if an input has components of another size than 32 bits, or shares its location with another.
pub fn vertex_attributes(vertex: &Reflection) -> impl Iterator<Item = VertexAttribute> {
    use VertexFormat::*;
    attributes(vertex).map(|attribute| {
        let formats = match attribute.scalar {
            Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
            Scalar::U32 => [Uint32, Uint32x2, Uint32x3, Uint32x4],
            _ => [Float32, Float32x2, Float32x3, Float32x4],
        };
        let format = formats[attribute.components - 1];
        let offset = attribute.offset.into();
        VertexAttribute { format, offset, shader_location: attribute.location }
    })
}

/// The `array_stride` of the buffer that [`vertex_attributes`] describes.
#[must_use]
pub fn vertex_stride(vertex: &Reflection) -> u64 {
    stride(vertex).into()
}

fn shader_stages(stage: Stage) -> ShaderStages {
    match stage {
        Stage::Vertex => ShaderStages::VERTEX,
        Stage::Fragment => ShaderStages::FRAGMENT,
        Stage::Compute => ShaderStages::COMPUTE,
        _ => ShaderStages::NONE,
    }
}

fn split_sampler(image: &Image) -> BindingType {
    BindingType::Sampler(match image.scalar() {
        _ if image.is_shadow() => SamplerBindingType::Comparison,
        Scalar::F32 => SamplerBindingType::Filtering,
        _ => SamplerBindingType::NonFiltering,
    })
}

/// The kinds that give `None` are refused when a shader is translated for wgpu.
fn binding_type(resource: &Resource) -> Option<BindingType> {
    let ty = resource.ty();
    let read_only = resource.access() == Some(Access::ReadOnly);
    let buffer = |kind| {
        // wgpu counts one element of a runtime array, so such a buffer is checked when it is used.
        let is_sized = ty.members().iter().all(|member| member.ty().count().is_some());
        let min_binding_size = ty.size().filter(|_| is_sized).and_then(|size| NonZeroU64::new(size.into()));
        BindingType::Buffer { ty: kind, has_dynamic_offset: false, min_binding_size }
    };
    Some(match (resource.kind(), ty.image()) {
        (ResourceKind::UniformBlock, _) => buffer(BufferBindingType::Uniform),
        (ResourceKind::StorageBlock | ResourceKind::AtomicCounters, _) => {
            buffer(BufferBindingType::Storage { read_only: read_only || resource.access() == Some(Access::SizeOnly) })
        }
        (ResourceKind::Sampler, _) if ty.name() == "samplerShadow" => {
            BindingType::Sampler(SamplerBindingType::Comparison)
        }
        (ResourceKind::Sampler, _) => BindingType::Sampler(SamplerBindingType::Filtering),
        (ResourceKind::CombinedSampler | ResourceKind::Texture, Some(image)) => {
            let sample_type = match image.scalar() {
                _ if image.is_shadow() => TextureSampleType::Depth,
                Scalar::I32 => TextureSampleType::Sint,
                Scalar::U32 => TextureSampleType::Uint,
                _ => TextureSampleType::Float { filterable: !image.is_multisampled() },
            };
            BindingType::Texture { sample_type, view_dimension: view(image), multisampled: image.is_multisampled() }
        }
        (ResourceKind::StorageImage, Some(image)) => {
            let access = match resource.access() {
                Some(Access::ReadOnly) => StorageTextureAccess::ReadOnly,
                Some(Access::WriteOnly | Access::SizeOnly) => StorageTextureAccess::WriteOnly,
                _ => StorageTextureAccess::ReadWrite,
            };
            BindingType::StorageTexture { access, format: format(image.format()?)?, view_dimension: view(image) }
        }
        _ => return None,
    })
}

fn view(image: &Image) -> TextureViewDimension {
    match (image.dimension(), image.is_arrayed()) {
        (ImageDimension::D1, _) => TextureViewDimension::D1,
        (ImageDimension::D3, _) => TextureViewDimension::D3,
        (ImageDimension::Cube, false) => TextureViewDimension::Cube,
        (ImageDimension::Cube, true) => TextureViewDimension::CubeArray,
        (_, false) => TextureViewDimension::D2,
        (_, true) => TextureViewDimension::D2Array,
    }
}

fn format(format: ImageFormat) -> Option<TextureFormat> {
    macro_rules! formats {
        ($($glsl:ident $wgpu:ident,)*) => {
            match format {
                $(ImageFormat::$glsl => Some(TextureFormat::$wgpu),)*
                ImageFormat::R64i => None,
            }
        };
    }
    formats! {
        Rgba32f Rgba32Float, Rgba16f Rgba16Float, Rg32f Rg32Float, Rg16f Rg16Float, R11fG11fB10f Rg11b10Ufloat,
        R32f R32Float, R16f R16Float, Rgba16 Rgba16Unorm, Rgb10A2 Rgb10a2Unorm, Rgba8 Rgba8Unorm, Rg16 Rg16Unorm,
        Rg8 Rg8Unorm, R16 R16Unorm, R8 R8Unorm, Rgba16Snorm Rgba16Snorm, Rgba8Snorm Rgba8Snorm, Rg16Snorm Rg16Snorm,
        Rg8Snorm Rg8Snorm, R16Snorm R16Snorm, R8Snorm R8Snorm, Rgba32i Rgba32Sint, Rgba16i Rgba16Sint,
        Rgba8i Rgba8Sint, Rg32i Rg32Sint, Rg16i Rg16Sint, Rg8i Rg8Sint, R32i R32Sint, R16i R16Sint, R8i R8Sint,
        Rgba32ui Rgba32Uint, Rgba16ui Rgba16Uint, Rgb10A2ui Rgb10a2Uint, Rgba8ui Rgba8Uint, Rg32ui Rg32Uint,
        Rg16ui Rg16Uint, Rg8ui Rg8Uint, R32ui R32Uint, R16ui R16Uint, R8ui R8Uint, R64ui R64Uint, Bgra8 Bgra8Unorm,
    }
}
