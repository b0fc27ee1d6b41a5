//! Runs as MSL a plan that is written for Vulkan. That can hold addresses and scenes, which a job cannot.

use std::collections::BTreeMap;

use shadebake_translator::Program;
use shadebake_translator::reflection::ResourceKind;

use super::host::Host;
use super::process::{Link, Linked};
use super::{run_all, scene};
use crate::native::vulkan::{Content, Plan};
use crate::{Outcome, Plain, inputs};

/// Binds the plan's descriptors by the program's reflection. `constants` are the bytes of those that are set, by id.
pub fn run_plan(program: &Program, plan: &Plan, constants: &[(u32, Vec<u8>)]) -> Result<Outcome, String> {
    let mut host = Host::new(program, program.msl().ok_or("the program has no MSL")?, plan.pipeline.work.clone());
    let mut buffers = BTreeMap::new();
    let mut images = Vec::new();
    let mut push_slot = None;
    for resource in program.reflection().resources() {
        if resource.kind() == ResourceKind::PushConstant {
            push_slot = host.bind(resource, 0, &inputs::Content::Bytes(plan.push_constants.clone()));
        }
        let mut descriptors = plan.pipeline.descriptors.iter().zip(&plan.contents);
        let own = descriptors.find(|(it, _)| (Some(it.set), Some(it.binding)) == (resource.set(), resource.binding()));
        for ((name, content), element) in own.into_iter().flat_map(|(_, elements)| elements).zip(0..) {
            let content = match content {
                Content::Bytes(bytes) => inputs::Content::Bytes(bytes.clone()),
                Content::Scene(instances) => inputs::Content::Bytes(scene(instances)),
                Content::Texture(texture) => inputs::Content::Texture(texture),
                Content::Sampler(sampler) => inputs::Content::Sampler(*sampler),
            };
            match (host.bind(resource, element, &content), content) {
                (Some(slot), inputs::Content::Bytes(_)) => _ = buffers.insert(name, slot),
                (Some(slot), _) if resource.kind() == ResourceKind::StorageImage => images.push((name, slot)),
                _ => {}
            }
        }
    }
    for (name, bytes) in &plan.memory {
        let slot = host.hidden_slot();
        host.run.resources.buffers.insert(slot, bytes.clone());
        buffers.insert(name, slot);
    }
    for pointer in &plan.pointers {
        let holder = pointer.holder.as_ref().map_or(push_slot, |name| buffers.get(name).copied());
        let (holder, &target) = holder.zip(buffers.get(&pointer.target)).ok_or("a pointer names no buffer")?;
        host.run.resources.links.push(Link { holder, offset: pointer.offset, target: Linked::Buffer(target) });
    }
    let bits = |(id, bytes): &(u32, Vec<u8>)| (*id, u64::read(&[&bytes[..], &[0; 8]].concat()[..8]));
    host.run.constants.extend(constants.iter().map(bits));

    let finished = run_all(&[host.finish()?]).remove(0)?;
    let left = &finished.resources;
    Ok(Outcome {
        buffers: buffers.into_iter().map(|(name, slot)| (name.clone(), left.buffers[&slot].clone())).collect(),
        images: images.into_iter().map(|(name, slot)| (name.clone(), left.textures[&slot].clone())).collect(),
        targets: finished.targets,
        depth: finished.depth,
        ..Outcome::default()
    })
}
