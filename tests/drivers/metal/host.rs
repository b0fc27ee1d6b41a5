//! Does what `docs/msl.md` asks of a host, from the reflection alone.

use shadebake_translator::reflection::{MetalArgument, MetalTessellation, Resource, Spacing, Winding};
use shadebake_translator::{Program, Reflection, Shader, Stage};

use super::process::{Link, Linked, Resources};
use super::{Geometry, Grid, Meshes, MetalVersion, Patches, Run, Source};
use crate::inputs::Content;
use crate::{Draw, Work, bytes};

/// What is reached only through another buffer is kept from this slot on.
const FIRST_HIDDEN_SLOT: u32 = 128;

/// The `half` 1, which is each level of a program without a control shader, as in OpenGL.
const HALF_ONE: u16 = 0x3c00;

pub fn version(shaders: &[Shader]) -> MetalVersion {
    let versions = shaders.iter().filter_map(|shader| shader.reflection().metal_version());
    versions.max().unwrap_or(MetalVersion::V2_0)
}

/// Puts together the run of a program.
pub struct Host<'a> {
    pub run: Run<'a>,
    program: &'a Program,
    hidden_slots: u32,
}

impl<'a> Host<'a> {
    pub fn new(program: &'a Program, text: &'a str, work: Work) -> Self {
        let mut run = Run::new(Source { version: version(program.shaders()), ..Source::new(text) }, work);
        for buffer in program.reflection().metal_argument_buffers() {
            run.resources.buffers.insert(buffer.slot(), vec![0; buffer.size() as usize]);
        }
        Self { run, program, hidden_slots: 0 }
    }

    /// A slot that no shader can name.
    pub fn hidden_slot(&mut self) -> u32 {
        self.hidden_slots += 1;
        FIRST_HIDDEN_SLOT + self.hidden_slots - 1
    }

    /// Binds an element of a resource, and gives the slot of its buffer or its texture.
    pub fn bind(&mut self, resource: &Resource, element: u32, content: &Content<'_>) -> Option<u32> {
        let (texture, sampler) = match *content {
            Content::Bytes(_) => (None, None),
            Content::Sampler(sampler) => (None, Some(sampler)),
            Content::Texture(texture) => (Some(texture), Some(texture.sampler)),
        };
        let linked = if texture.is_some() { Linked::Texture } else { Linked::Buffer };
        let slot = self.place(resource.metal_slot(), resource.metal_argument(), element, linked);
        let sampler_slot =
            self.place(resource.metal_sampler_slot(), resource.metal_sampler_argument(), element, Linked::Sampler);
        self.run.resources.samplers.extend(sampler_slot.zip(sampler));
        self.run.resources.textures.extend(slot.zip(texture.cloned()));
        let attachment = resource.input_attachment().map(|first| first + element);
        self.run.attachments.extend(attachment.zip(texture.cloned()));
        if let Content::Bytes(contents) = content {
            self.run.resources.buffers.extend(slot.map(|slot| (slot, contents.clone())));
            if let Some((holder, offset)) = resource.metal_size_argument().map(|size| self.entry(size, element)) {
                let entries = self.run.resources.buffers.entry(holder).or_default();
                entries[offset..][..8].copy_from_slice(&(contents.len() as u64).to_ne_bytes());
            }
        }
        slot
    }

    /// The slot for an element. One in an argument buffer gets a hidden slot, and a link to it.
    fn place(
        &mut self,
        first: Option<u32>,
        argument: Option<&MetalArgument>,
        element: u32,
        linked: fn(u32) -> Linked,
    ) -> Option<u32> {
        let Some(argument) = argument else { return Some(first? + element) };
        let (holder, offset) = self.entry(argument, element);
        let slot = self.hidden_slot();
        self.run.resources.links.retain(|link| (link.holder, link.offset) != (holder, offset));
        self.run.resources.links.push(Link { holder, offset, target: linked(slot) });
        Some(slot)
    }

    /// The buffer and the offset of an element's entry. A table grows to hold it.
    fn entry(&mut self, argument: &MetalArgument, element: u32) -> (u32, usize) {
        let holder = argument.slot();
        let offset = argument.offset() as usize;
        let within = (element * MetalArgument::SIZE) as usize;
        if !argument.is_table() {
            return (holder, offset + within);
        }
        let known = self.run.resources.links.iter().find(|link| (link.holder, link.offset) == (holder, offset));
        let table = match known {
            Some(&Link { target: Linked::Buffer(table), .. }) => table,
            _ => {
                let table = self.hidden_slot();
                self.run.resources.links.push(Link { holder, offset, target: Linked::Buffer(table) });
                table
            }
        };
        let entries = self.run.resources.buffers.entry(table).or_default();
        entries.resize(entries.len().max(within + 8), 0);
        (table, within)
    }

    /// Adds what the stages need besides their resources. The constants must be set.
    pub fn finish(mut self) -> Result<Run<'a>, String> {
        let stages: Vec<&Reflection> = self.program.shaders().iter().map(Shader::reflection).collect();
        for stage in &stages {
            self.run.entry_names.push(stage.metal_entry().ok_or("the reflection has no entry name")?);
            if let Some(slot) = stage.metal_sizes_slot() {
                let Resources { buffers, .. } = &mut self.run.resources;
                let sizes = bytes((0..31).map(|slot| buffers.get(&slot).map_or(0, |buffer| buffer.len() as u32)));
                buffers.insert(slot, sizes);
            }
        }
        let size = |wanted: Stage| Some(self.group_size(stages.iter().find(|stage| stage.stage() == wanted)?));
        let [compute, object, mesh] = [Stage::Compute, Stage::Task, Stage::Mesh].map(size);
        self.run.group_size = compute.unwrap_or([1; 3]);
        if let Some(mesh) = mesh {
            self.run.geometry = Geometry::Meshes(Meshes { object, mesh });
        }
        let mut patch_stages: Vec<_> =
            stages.iter().filter_map(|&own| Some((own, own.metal_tessellation()?))).collect();
        if let (Work::Draw(draw), false) = (self.run.work.clone(), patch_stages.is_empty()) {
            patch_stages.sort_by_key(|(own, _)| own.stage());
            self.run.geometry = Geometry::Patches(self.patches(&patch_stages, &draw));
        }
        Ok(self.run)
    }

    fn group_size(&self, stage: &Reflection) -> [u32; 3] {
        let stated = stage.workgroup_size().unwrap_or([1; 3]);
        let set = |axis: usize| self.run.constants.get(&stage.workgroup_size_ids()[axis]?);
        [0, 1, 2].map(|axis| set(axis).map_or(stated[axis], |&bits| bits as u32))
    }

    fn patches(&mut self, stages: &[(&'a Reflection, &MetalTessellation)], draw: &Draw) -> Patches<'a> {
        let patch_vertices = draw.topology.vertices();
        let count = draw.vertices / patch_vertices;
        let factors_slot = self.hidden_slot();
        let mut patches =
            Patches { kernels: Vec::new(), factors_slot, spacing: Spacing::Equal, winding: Winding::Clockwise };
        let buffers = &mut self.run.resources.buffers;
        buffers.insert(factors_slot, bytes(vec![HALF_ONE; (6 * count * draw.instances) as usize]));
        for &(stage, needs) in stages {
            let levels = bytes([1.0_f32; 6]);
            buffers.insert(needs.parameters_slot(), [bytes([patch_vertices, count, 0, 0, 0, 0]), levels].concat());
            let mut add = |slot: Option<u32>, size: u32| {
                buffers.extend(slot.map(|slot| (slot, vec![0xAA; (size * count * draw.instances) as usize])));
            };
            let threads = match stage.stage() {
                Stage::Vertex => {
                    add(needs.output_slot(), needs.vertex_size() * patch_vertices);
                    add(needs.index_slot(), 4);
                    [count * patch_vertices, draw.instances, 1]
                }
                Stage::TessControl => {
                    add(needs.output_slot(), needs.patch_size());
                    add(needs.factors_slot(), needs.factors_size().unwrap_or(0));
                    patches.factors_slot = needs.factors_slot().unwrap_or(factors_slot);
                    [stage.output_vertices().unwrap_or(1), count, draw.instances]
                }
                _ => {
                    patches.spacing = stage.spacing().unwrap_or(patches.spacing);
                    patches.winding = needs.winding().unwrap_or(patches.winding);
                    continue;
                }
            };
            let grid = needs.threads_per_threadgroup().map(|group_size| Grid { threads, group_size });
            patches.kernels.extend(stage.metal_entry().zip(grid));
        }
        patches
    }
}
