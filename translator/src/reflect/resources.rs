//! Blocks, images and samplers.

use shadebake_types::reflection::raw::{
    self as public, BufferReferenceFields, List, ResourceFields, ResourceKind, TypeFields,
};

use super::bind_groups::add_entries;
use super::types::{self, Describer, generated_block};
use super::{Reflector, hlsl, is_shown, metal};
use crate::base::names::Name;
use crate::base::vectors::{OrderBy, ToVec};
use crate::ir::layout::Rules;
use crate::ir::{Heap, Memory, Packing, Storage, Type, VarId};
use crate::link::{Declaration, Layout, Origin, Resource, member_type};
use crate::options::target::SAMPLER_OFFSET;

impl Reflector<'_> {
    pub fn describer(&self, stage: usize) -> Describer<'_> {
        Describer { module: &self.subject.modules[stage], names: &self.names[stage] }
    }

    pub fn resources(&self, only: Option<usize>) -> List<public::Resource> {
        let mut found = Vec::new();
        // A later stage may declare them in another order than the program has.
        let mut positions = Vec::new();
        for resource in &self.subject.layout.resources {
            let (position, fields) = match resource.declarations.iter().find(|&&own| is_shown(own, only)) {
                None if self.subject.layout.is_per_stage => continue,
                _ if resource.origin == Origin::DefaultBlock => (u32::MAX, self.default_block(resource, only)),
                Some(&shown) => (shown.var.0, self.resource(resource, shown, only)),
                None => continue,
            };
            let mut described = fields.finish();
            if let Some(bound) = &resource.bound {
                add_entries(&mut described, bound);
            }
            if matches!(only, Some(1..)) {
                let at = positions.partition_point(|&earlier| earlier <= position);
                positions.insert(at, position);
                found.insert(at, described);
            } else {
                found.push(described);
            }
        }
        for (stage, module) in self.subject.modules.iter().enumerate() {
            if module.intrinsics.is_some() && only.is_none_or(|only| only == stage) {
                found.extend(module.globals.iter().filter_map(|&var| self.heap_view(Declaration { stage, var })));
            }
        }
        List::Owned(found)
    }

    fn heap_view(&self, view: Declaration) -> Option<public::Resource> {
        let describer = self.describer(view.stage);
        let module = describer.module;
        let variable = &module[view.var];
        let Storage::Heap(heap) = variable.storage else { return None };
        let block = module.block(view.var);
        let mut ty = describer.ty(block.map_or(variable.ty, Type::Struct), variable.precision, None);
        if let Some(id) = block {
            // Only the device knows the size of a descriptor, and so the offsets from the first one on.
            let laid_out = describer.ty(Type::Struct(id), variable.precision, Some(Rules::of_block(Packing::Scalar)));
            match module[id].members.iter().position(|member| module.contains(member.ty, &Type::is_opaque)) {
                Some(known) => ty.members.to_mut()[..known].clone_from_slice(&laid_out.members.as_slice()[..known]),
                None => ty = laid_out,
            }
        }
        if let Type::Image(image) = module.innermost(variable.ty) {
            ty.image = Some(types::image(image, &variable.qualifiers));
        }
        if let Some(innermost) = ty.array.to_mut().last_mut() {
            innermost.__fields().stride = variable.qualifiers.descriptor_size;
        }
        let fields = ResourceFields {
            name: module.interface_name(view.var).into(),
            instance_name: (block.is_some() && variable.name != Name::NONE).then(|| module[variable.name].into()),
            kind: if heap == Heap::Samplers { ResourceKind::SamplerHeap } else { ResourceKind::ResourceHeap },
            ty: ty.finish(),
            set: None,
            packing: block.map(|_| public::Packing::Scalar),
            stages: self.users(&[view], None),
            ..ResourceFields::USUAL
        };
        Some(fields.finish())
    }

    pub fn buffer_references(&self, stage: usize) -> List<public::BufferReference> {
        let describer = self.describer(stage);
        let module = describer.module;
        let mut found = List::EMPTY;
        for at in 0..module.variables.len() {
            let var = VarId(at);
            let variable = &module[var];
            if matches!(variable.storage, Storage::Buffer | Storage::Uniform)
                && module.block(var).is_some()
                && !module.globals.contains(&var)
            {
                let packing = variable.qualifiers.packing.unwrap_or(Packing::Std430);
                let ty = describer.variable(var, Some(Rules::of_block(packing))).finish();
                let alignment = variable.qualifiers.align.unwrap_or(16);
                found.to_mut().push(BufferReferenceFields { ty, packing: types::packing(packing), alignment }.finish());
            }
        }
        found
    }

    /// What does not depend on how the resource is declared.
    fn numbered(&self, resource: &Resource, name: &str, ty: TypeFields, only: Option<usize>) -> ResourceFields {
        let is_split = self.subject.for_wgpu
            && resource.kind == ResourceKind::CombinedSampler
            && ty.image.as_ref().is_some_and(|image| !image.is_multisampled());
        let [metal_argument, metal_sampler_argument, metal_size_argument] = metal::arguments(resource);
        ResourceFields {
            name: name.into(),
            instance_name: None,
            kind: resource.kind,
            ty: ty.finish(),
            set: resource.binding.map(|_| resource.set),
            binding: resource.binding,
            sampler_binding: resource.binding.filter(|_| is_split).map(|at| at.saturating_add(SAMPLER_OFFSET)),
            metal_slot: resource.slots.metal,
            metal_sampler_slot: resource.slots.metal_sampler,
            metal_argument,
            metal_sampler_argument,
            metal_size_argument,
            gl_slot: resource.slots.gl,
            hlsl_registers: hlsl::registers(self.subject.layout, resource, self.subject.rows),
            root_constants: hlsl::root_constants(&self.subject, resource),
            input_attachment: None,
            packing: None,
            access: None,
            sampling: None,
            sokol_slot: resource.sokol.as_ref().map(|slots| slots.own),
            sokol_samplers: resource.sokol.as_ref().map_or(List::EMPTY, |slots| List::Owned(slots.samplers.clone())),
            is_default_block: false,
            stages: self.users(&resource.declarations, only),
            glsl_names: List::EMPTY,
            plain_uniform_in: List::EMPTY,
            wgsl_entries: List::EMPTY,
        }
    }

    fn resource(&self, resource: &Resource, shown: Declaration, only: Option<usize>) -> ResourceFields {
        let describer = self.describer(shown.stage);
        let module = describer.module;
        let variable = &module[shown.var];
        let block = module.block(shown.var);
        let (name, mut ty, qualifiers) = match &resource.origin {
            Origin::Counters(_) => return self.counters(resource, only),
            Origin::InStruct(path) => {
                let (members, levels) = member_type(module, variable.ty, path);
                let member = &members[members.len() - 1];
                let array = List::Owned(levels.iter().map(|level| types::level(level.length, None)).to_vec());
                let ty = TypeFields { array, ..describer.ty(member.ty, member.precision, None) };
                (resource.name.as_str(), ty, member.qualifiers)
            }
            _ => {
                let rules = block.and(variable.qualifiers.packing).map(Rules::of_block);
                (module.interface_name(shown.var), describer.variable(shown.var, rules), variable.qualifiers)
            }
        };
        if let Type::Image(image) = module.innermost(variable.ty) {
            ty.image = Some(types::image(image, &qualifiers));
        }
        if let (ResourceKind::StorageBlock, Some(id)) = (resource.kind, block) {
            for (described, member) in ty.members.to_mut().iter_mut().zip(&module[id].members) {
                described.__fields().access = Some(types::access([member.qualifiers.memory]));
            }
        }
        let is_writable = matches!(
            resource.kind,
            ResourceKind::StorageBlock
                | ResourceKind::StorageImage
                | ResourceKind::StorageTexelBuffer
                | ResourceKind::Tensor
        );
        let mut plain_uniform_in = List::EMPTY;
        for (version, output) in &describer.names.0 {
            if output.plain_blocks.contains(&shown.var) {
                plain_uniform_in.to_mut().push(*version);
            }
        }
        ResourceFields {
            instance_name: (block.is_some() && variable.name != Name::NONE && !module.facts.names_blocks_by_variable)
                .then(|| module[variable.name].into()),
            input_attachment: qualifiers.input_attachment,
            sampling: qualifiers.sampling,
            packing: block.and(qualifiers.packing).map(types::packing),
            access: is_writable.then(|| types::access(self.memory(resource, only))),
            glsl_names: describer.names.global(shown.var, name),
            plain_uniform_in,
            ..self.numbered(resource, name, ty, only)
        }
    }

    /// The memory qualifiers of each declaration, or of each of its members.
    fn memory(&self, resource: &Resource, only: Option<usize>) -> Vec<Memory> {
        let mut all = Vec::new();
        for declaration in resource.declarations.iter().filter(|&&own| is_shown(own, only)) {
            let module = &self.subject.modules[declaration.stage];
            match module.block(declaration.var) {
                Some(id) => all.extend(module[id].members.iter().map(|member| member.qualifiers.memory)),
                None => all.push(module[declaration.var].qualifiers.memory),
            }
        }
        all
    }

    /// The buffer has the counters of all stages, in every stage.
    fn counters(&self, resource: &Resource, only: Option<usize>) -> ResourceFields {
        let offset =
            |declaration: &Declaration| declaration.variable(self.subject.modules).qualifiers.offset.unwrap_or(0);
        let mut counters = resource.declarations.clone();
        counters.order_by(offset);
        counters.dedup_by_key(|declaration| offset(declaration));
        let mut members = Vec::new();
        let mut end = 0;
        for counter in counters {
            let describer = self.describer(counter.stage);
            let module = describer.module;
            let variable = &module[counter.var];
            let mut levels = Vec::new();
            let mut level = variable.ty;
            while let Type::Array(array) = level {
                level = module[array].element;
                levels.push(types::level(module[array].length, Some(4 * module.element_count(level))));
            }
            let element = describer.ty(Type::UINT, variable.precision, Some(Rules::of_block(Packing::Std430)));
            let ty = TypeFields { array: List::Owned(levels), ..element };
            let size = 4 * module.element_count(variable.ty);
            let name = &module[variable.name];
            let glsl_names = describer.names.global(counter.var, name);
            members.push(types::member(name, glsl_names, ty, Some(offset(&counter)), Some(size)));
            end = offset(&counter).saturating_add(size);
        }
        let fields = self.numbered(resource, &resource.name, generated_block(&resource.name, members, end), only);
        ResourceFields { packing: Some(public::Packing::Std430), access: Some(public::Access::ReadWrite), ..fields }
    }

    fn default_block(&self, resource: &Resource, only: Option<usize>) -> ResourceFields {
        let mut members = Vec::new();
        for loose in &self.subject.layout.loose {
            let Some((offset, ty)) = loose.placed else { continue };
            let Declaration { stage, var } = loose.declarations[0];
            let describer = self.describer(stage);
            let module = describer.module;
            let name = module.interface_name(var);
            let size = Layout::DEFAULT_RULES.extent(module, ty).size;
            let ty = describer.ty(ty, module[var].precision, Some(Layout::DEFAULT_RULES));
            members.push(types::member(name, describer.names.global(var, name), ty, Some(offset), Some(size)));
        }
        let ty = generated_block(&resource.name, members, self.subject.layout.default_block_size);
        let fields = self.numbered(resource, &resource.name, ty, only);
        ResourceFields { packing: Some(public::Packing::Std140), is_default_block: true, ..fields }
    }
}
