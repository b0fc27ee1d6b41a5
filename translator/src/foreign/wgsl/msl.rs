//! WGSL to MSL. The text has all the file's entry points, so it is the library too.

use std::fmt::Write;

use naga::back::msl::{self, BindSamplerTarget, BindTarget, EntryPointResources, PipelineOptions};
use shadebake_types::MetalVersion;
use shadebake_types::reflection::{Access, Resource, ResourceKind};

use super::{CLAMPED, Job, refused};
use crate::output::Shader;
use crate::written::Output;

const SIZES: &str = "struct _mslBufferSizes {\n";

/// `last` is the highest that Metal has.
fn slot(slot: Option<u32>, last: u32, name: &str) -> Result<Option<u8>, String> {
    match slot {
        Some(slot) if slot > last => {
            Err(format!("`{name}` needs Metal slot {slot}, and the last is {last}; see `slots`"))
        }
        _ => Ok(slot.map(|slot| slot as u8)),
    }
}

fn bindings(resources: &[Resource], sizes_slot: u32) -> Result<EntryPointResources, String> {
    let mut all = EntryPointResources::default();
    for resource in resources {
        let (name, mut target) = (resource.name(), BindTarget::default());
        match resource.kind() {
            _ if !resource.ty().array().is_empty() => {
                return Err(format!("`{name}` is a binding array, which needs argument buffers"));
            }
            ResourceKind::Sampler => {
                target.sampler = slot(resource.metal_sampler_slot(), 15, name)?.map(BindSamplerTarget::Resource)
            }
            ResourceKind::Texture | ResourceKind::StorageImage => {
                target.texture = slot(resource.metal_slot(), 127, name)?
            }
            _ => target.buffer = slot(resource.metal_slot(), 30, name)?,
        }
        target.mutable = matches!(resource.access(), Some(Access::ReadWrite | Access::WriteOnly));
        if resource.ty().members().iter().any(|member| member.ty().count().is_none()) {
            all.sizes_buffer = slot(Some(sizes_slot), 30, "the buffer of sizes")?;
        }
        match resource.set().zip(resource.binding()) {
            Some((group, binding)) => {
                if all.resources.insert(naga::ResourceBinding { group, binding }, target).is_some() {
                    return Err(format!("`{name}` shares its binding, and one Metal library needs a slot for each"));
                }
            }
            None => all.immediates_buffer = target.buffer,
        }
    }
    Ok(all)
}

pub fn write(job: &Job<'_>, sizes_slot: u32, shader: &mut Shader) -> Result<(), String> {
    let (resources, entries) = (bindings(shader.reflection.resources(), sizes_slot)?, &job.module.entry_points);
    let per_entry_point_map = entries.iter().map(|entry| (entry.name.clone(), resources.clone())).collect();
    let mut options = msl::Options {
        per_entry_point_map,
        fake_missing_bindings: false,
        bounds_check_policies: CLAMPED,
        ..Default::default()
    };
    let mut result = Err(String::new());
    for &version in MetalVersion::ALL.iter().filter(|&&own| job.options.metal.is_none_or(|newest| own <= newest)) {
        options.lang_version = (version.name().as_bytes()[0] - b'0', version.name().as_bytes()[2] - b'0');
        let written = msl::write_string(&job.module, &job.info, &options, &PipelineOptions::default()).map_err(refused);
        result = written.and_then(|(text, info)| {
            let names: Result<Vec<String>, _> = info.entry_point_names.into_iter().collect();
            Ok((version, text, names.map_err(refused)?))
        });
        if result.is_ok() {
            break;
        }
    }
    let (version, text, names) = result?;
    let position = entries.iter().position(|entry| entry.name == job.entry.1);
    let text = with_sizes_by_slot(text, job, shader.reflection.resources());
    shader.outputs.push((shadebake_types::Target::Msl, Output::Text(text)));
    let fields = shader.reflection.__fields();
    (fields.metal_version, fields.metal_sizes_slot) = (Some(version), resources.sizes_buffer.map(u32::from));
    fields.metal_entry = position.map(|at| names[at].as_str().into());
    Ok(())
}

/// naga lists the sizes of buffers in the order of their declarations. The reflection promises them by slot.
fn with_sizes_by_slot(mut text: String, job: &Job<'_>, resources: &[Resource]) -> String {
    let Some(start) = text.find(SIZES).map(|at| at + SIZES.len()) else { return text };
    let end = start + text[start..].find('}').unwrap_or(0);
    let mut by_slot = Vec::new();
    for (handle, global) in job.module.global_variables.iter() {
        let field = format!("    uint size{};\n", handle.index());
        let resource = resources.iter().find(|own| Some(own.name()) == global.name.as_deref());
        by_slot.extend(
            resource.and_then(Resource::metal_slot).filter(|_| text[start..end].contains(&field)).zip(Some(field)),
        );
    }
    by_slot.sort();
    let (mut fields, mut next) = (String::new(), 0);
    for (slot, field) in by_slot {
        (next..slot).for_each(|unused| _ = writeln!(fields, "    uint unused{unused};"));
        (fields, next) = (fields + &field, slot + 1);
    }
    text.replace_range(start..end, &fields);
    text
}
