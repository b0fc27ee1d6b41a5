//! WGSL to GLSL.

use naga::back::glsl::{self, PipelineOptions, ReflectionInfo, Version, Writer, WriterFlags};
use naga::{GlobalVariable, Handle};
use shadebake_types::reflection::raw::{CombinedSamplerFields, GlslNameFields, Packing, Resource, ResourceKind};
use shadebake_types::{GlslVersion, Stage};

use super::{CLAMPED, Job, refused};
use crate::foreign::packing;
use crate::output::Shader;
use crate::written::Output;

/// naga writes no offsets in GLSL, so the text must have the right ones by itself.
fn check(resource: &Resource) -> Result<(), String> {
    let (name, packing) = match resource.kind() {
        ResourceKind::UniformBlock => (resource.name(), Packing::Std140),
        ResourceKind::StorageBlock => (resource.name(), Packing::Std430),
        ResourceKind::PushConstant => {
            return Err(format!("`{}` is an immediate; use a uniform buffer", resource.name()));
        }
        _ => return Ok(()),
    };
    let fault =
        || format!("GLSL would lay `{name}` out by {packing}, which moves its members; pad it with members of its own");
    packing::follows(resource.ty(), packing, false).then_some(()).ok_or_else(fault)
}

pub fn write(job: &Job<'_>, version: GlslVersion, shader: &mut Shader) -> Result<(), String> {
    let number = version.number();
    if number < 300 {
        return Err("WGSL needs `glsl330`, `essl300` or a later version".into());
    }
    let mut options = glsl::Options {
        version: if version.is_es() { Version::new_gles(number) } else { Version::Desktop(number) },
        writer_flags: WriterFlags::TEXTURE_SHADOW_LOD,
        ..Default::default()
    };
    for resource in shader.reflection.resources().iter().filter(|own| own.is_used()) {
        check(resource)?;
        if let (Some(group), Some(binding), Some(slot)) = (resource.set(), resource.binding(), resource.gl_slot()) {
            let slot = slot.try_into().map_err(|_| format!("`{}` needs unit {slot}; see `slots`", resource.name()))?;
            options.binding_map.insert(naga::ResourceBinding { group, binding }, slot);
        }
    }
    let pipeline = PipelineOptions { shader_stage: job.entry.0, entry_point: job.entry.1.clone(), multiview: None };
    let mut text = String::new();
    let writer = Writer::new(&mut text, &job.module, &job.info, &options, &pipeline, CLAMPED);
    let mut names = writer.and_then(|mut writer| writer.write()).map_err(refused)?;
    share_names(job, &mut names, &mut text);
    add_names(job, version, names, shader);
    shader.outputs.push((version.target(), Output::Text(text)));
    Ok(())
}

/// naga ends the name of each resource with its stage. Without that, the host binds it once for the whole program.
fn share_names(job: &Job<'_>, names: &mut ReflectionInfo, text: &mut String) {
    let shared = |handle: Handle<GlobalVariable>| {
        let place = job.module.global_variables[handle].binding;
        place.map_or(String::new(), |place| format!("_group_{}_binding_{}", place.group, place.binding))
    };
    let mut rename = |handle| {
        let name = shared(handle);
        *text = ["vs", "fs", "cs"]
            .iter()
            .fold(std::mem::take(text), |text, end| text.replace(&format!("{name}_{end}"), &name));
        name
    };
    names.texture_mapping =
        names.texture_mapping.drain().map(|(_, mapping)| (rename(mapping.texture), mapping)).collect();
    let blocks = Vec::from_iter(names.uniforms.keys().map(|&handle| rename(handle) + "_block"));
    for (old, new) in names.uniforms.values_mut().zip(blocks) {
        (*text, *old) = (text.replace(old.as_str(), &new), new);
    }
}

fn add_names(job: &Job<'_>, version: GlslVersion, names: ReflectionInfo, shader: &mut Shader) {
    let written =
        |handle: Handle<GlobalVariable>| job.module.global_variables[handle].name.as_deref().unwrap_or_default();
    let renamed = |name: &str| GlslNameFields { version, name: name.into() }.finish();
    let mut textures = Vec::from_iter(names.texture_mapping);
    textures.sort_by_key(|(_, mapping)| mapping.texture.index());
    let fields = shader.reflection.__fields();
    for resource in fields.resources.to_mut() {
        let block = names.uniforms.iter().find(|(handle, _)| written(**handle) == resource.name());
        let texture = textures.iter().find(|(_, mapping)| written(mapping.texture) == resource.name());
        if let (Some((name, mapping)), ResourceKind::Texture) = (texture, resource.kind()) {
            let (texture, sampler) = (resource.name().into(), mapping.sampler.map(|own| written(own).into()));
            let (name, gl_slot) = (name.as_str().into(), resource.gl_slot().unwrap_or(0));
            fields
                .combined_samplers
                .to_mut()
                .push(CombinedSamplerFields { version, name, texture, sampler, gl_slot }.finish());
        }
        let name = block.map(|(_, name)| name).or(texture.map(|(name, _)| name));
        resource.__fields().glsl_names.to_mut().extend(name.map(|name| renamed(name)));
    }
    let (ends, prefix) = match fields.stage {
        Stage::Vertex => (&mut fields.inputs, "_p2vs"),
        _ => (&mut fields.outputs, "_fs2p"),
    };
    for end in ends.to_mut() {
        let name = renamed(&format!("{prefix}_location{}", end.location()));
        end.__fields().glsl_names.to_mut().push(name);
    }
}
