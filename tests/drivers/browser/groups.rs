//! WebGPU's bind groups: their layouts, which are those that the feature `wgpu-31` gives, and a job's inputs in them.

use std::fmt::Debug;

use serde_json::{Value, json};
use shadebake_translator::reflection::ResourceKind;
use shadebake_translator::{Program, Target};
use wgpu::{BindGroupLayoutEntry, BindingType, BufferBindingType, TextureSampleType, TextureViewDimension};

use crate::inputs::{Binding, Content};
use crate::native::{Address, Format, Sampler, Shape, Texture};
use crate::wgpu::{entries_of, layout_entries, overlay, texture_format, viewed_as};

// The flags of `GPUTextureUsage`.
const COPY: u32 = 0x03;
const TEXTURE_BINDING: u32 = 0x04;
const STORAGE_BINDING: u32 = 0x08;
const RENDER_ATTACHMENT: u32 = 0x10;

/// WebGPU's name for a format, a filter or a scalar.
pub fn lower_case(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// WebGPU's name for a variant of several words, such as `read-only`.
fn hyphenated(variant: impl Debug) -> String {
    let words = format!("{variant:?}");
    let marked = words.chars().flat_map(|letter| [letter.is_uppercase().then_some('-'), Some(letter)]).flatten();
    marked.skip(1).collect::<String>().to_lowercase()
}

pub fn format_name(format: Format) -> String {
    lower_case(texture_format(format))
}

fn view_name(dimension: TextureViewDimension) -> String {
    hyphenated(dimension).replace("d1", "1d").replace("d2", "2d").replace("d3", "3d")
}

fn entry(entry: &BindGroupLayoutEntry) -> Value {
    let (kind, layout) = match entry.ty {
        BindingType::Buffer { ty, min_binding_size, .. } => {
            let ty = match ty {
                BufferBindingType::Uniform => "uniform",
                BufferBindingType::Storage { read_only: true } => "read-only-storage",
                BufferBindingType::Storage { read_only: false } => "storage",
            };
            ("buffer", json!({ "type": ty, "minBindingSize": min_binding_size.map_or(0, u64::from) }))
        }
        BindingType::Sampler(ty) => ("sampler", json!({ "type": hyphenated(ty) })),
        BindingType::Texture { sample_type, view_dimension, multisampled } => {
            let ty = match sample_type {
                TextureSampleType::Float { filterable: true } => "float".to_owned(),
                TextureSampleType::Float { filterable: false } => "unfilterable-float".to_owned(),
                other => lower_case(other),
            };
            let dimension = view_name(view_dimension);
            ("texture", json!({ "sampleType": ty, "viewDimension": dimension, "multisampled": multisampled }))
        }
        BindingType::StorageTexture { access, format, view_dimension } => {
            let dimension = view_name(view_dimension);
            let layout =
                json!({ "access": hyphenated(access), "format": lower_case(format), "viewDimension": dimension });
            ("storageTexture", layout)
        }
        other => unreachable!("no resource is bound as {other:?}"),
    };
    json!({ "binding": entry.binding, "visibility": entry.visibility.features_webgpu.bits(), kind: layout })
}

/// The entries of each group.
pub fn layouts(program: &Program, target: Target) -> Value {
    layout_entries(program, target).iter().map(|group| group.iter().map(entry).collect::<Value>()).collect()
}

fn sampler(sampler: Sampler) -> Value {
    let address = if sampler.address == Address::Repeat { "repeat" } else { "clamp-to-edge" };
    let mut descriptor = json!({
        "addressModeU": address,
        "addressModeV": address,
        "addressModeW": address,
        "magFilter": lower_case(sampler.filter),
        "minFilter": lower_case(sampler.filter),
        "mipmapFilter": lower_case(sampler.mip_filter),
    });
    if let Some(compare) = sampler.compare {
        descriptor["compare"] = hyphenated(compare).into();
    }
    descriptor
}

fn texture(given: &Texture, usage: u32) -> Result<Value, String> {
    let (dimension, view) = match given.shape {
        Shape::D1 => ("1d", "1d"),
        Shape::D2 | Shape::Rect => ("2d", "2d"),
        Shape::D2Array => ("2d", "2d-array"),
        Shape::Cube => ("2d", "cube"),
        Shape::CubeArray => ("2d", "cube-array"),
        Shape::D3 => ("3d", "3d"),
        shape => return Err(format!("the driver makes no {shape:?} texture")),
    };
    let level = |(level, bytes): (u32, &Vec<u8>)| json!({ "size": given.level_size(level), "bytes": bytes });
    let mut descriptor = json!({
        "size": given.size,
        "dimension": dimension,
        "mipLevelCount": given.levels.len(),
        "format": format_name(given.format),
        "usage": usage | COPY,
        "view": { "dimension": view },
        "texelBytes": given.format.bytes(),
        "levels": (0..).zip(&given.levels).map(level).collect::<Value>(),
    });
    // Depths of floats cannot be copied to. A target is cleared instead, and other depths are rounded to 16 bits.
    if given.format == Format::Depth && usage == RENDER_ATTACHMENT {
        descriptor["levels"] = json!([]);
    } else if given.format == Format::Depth {
        let rounded = |depth: &[u8; 4]| ((f32::from_ne_bytes(*depth) * 65535.0).round() as u16).to_ne_bytes();
        for (level, bytes) in given.levels.iter().enumerate() {
            descriptor["levels"][level]["bytes"] = bytes.as_chunks().0.iter().flat_map(rounded).collect();
        }
        descriptor["format"] = "depth16unorm".into();
        descriptor["texelBytes"] = 2.into();
    }
    Ok(descriptor)
}

pub fn target(cleared: &Texture) -> Result<Value, String> {
    texture(cleared, RENDER_ATTACHMENT)
}

/// Whether it is read after the work.
pub fn is_read(binding: &Binding<'_>) -> bool {
    binding.resource.access().is_some()
}

/// The start of a plan's work: its resources and its immediate data.
pub fn resources(bindings: &[Binding<'_>], target: Target) -> Result<Value, String> {
    let mut constants = Vec::new();
    let (pushed, others): (Vec<_>, Vec<_>) =
        bindings.iter().partition(|own| own.resource.kind() == ResourceKind::PushConstant);
    for binding in &pushed {
        if let Content::Bytes(bytes) = &binding.content {
            overlay(&mut constants, bytes);
        }
    }
    let mut resources = Vec::new();
    for entry in pushed.first().into_iter().flat_map(|first| entries_of(first, target)) {
        resources.push(
            json!({ "group": entry.group(), "binding": entry.binding(), "bytes": std::mem::take(&mut constants) }),
        );
    }
    for binding in others {
        for entry in entries_of(binding, target) {
            let usage = if is_read(binding) { STORAGE_BINDING } else { TEXTURE_BINDING };
            let (kind, content) = match &binding.content {
                Content::Bytes(bytes) => ("bytes", json!(bytes)),
                Content::Sampler(given) => ("sampler", sampler(*given)),
                Content::Texture(given) if entry.view().is_none() => ("sampler", sampler(given.sampler)),
                Content::Texture(given) => ("texture", texture(&viewed_as(given, &entry)?, usage)?),
            };
            resources.push(json!({ "group": entry.group(), "binding": entry.binding(), "isRead": is_read(binding), kind: content }));
        }
    }
    Ok(json!({ "resources": resources, "immediates": constants }))
}
