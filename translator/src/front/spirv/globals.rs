//! Global variables: resources, varyings and the shader's own.

use shadebake_types::Stage;
use spirv::{Decoration, Op, StorageClass};

use super::fault::{Read, damaged, refused, unsupported};
use super::parse::Instruction;
use super::reader::{Pointer, Reader, Value};
use crate::base::bounds;
use crate::base::vectors::OrderBy;
use crate::front::draft::layout::StatedMember;
use crate::ir::Packing::{Scalar as Tight, Std140, Std430};
use crate::ir::*;
use crate::options::Robust;

/// The slots that follow from fewer stay within the `int` of GLSL.
const BINDINGS: u32 = 1 << 24;

impl Reader<'_, '_> {
    pub fn declare_variable(&mut self, own: &Instruction<'_>) -> Read<Value> {
        let ty = if own.op == Op::Variable { self.pointee(own.ty)? } else { own.word(1) };
        let has_groups = matches!(self.stage, Stage::Compute | Stage::Task | Stage::Mesh);
        let is_listed = || self.parsed.named(&self.entry).contains(&own.id);
        let storage = match StorageClass::from_u32(own.word(0)) {
            _ if own.op != Op::Variable && !self.notes.has((own.id, None), Decoration::Binding) => {
                return unsupported("an untyped variable");
            }
            Some(StorageClass::Input | StorageClass::Output) if !is_listed() => return Ok(Value::Unknown),
            Some(StorageClass::Input) => return self.required(|reader| reader.varying(own, ty, Storage::Input)),
            Some(StorageClass::Output) => return self.required(|reader| reader.varying(own, ty, Storage::Output)),
            Some(StorageClass::UniformConstant) => return self.required(|reader| reader.opaque(own, ty)),
            Some(StorageClass::Private) => return self.plain(own, ty, Storage::Private),
            // These belong to another entry point.
            Some(StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT) if !has_groups => {
                return Ok(Value::Unknown);
            }
            Some(StorageClass::TaskPayloadWorkgroupEXT) => return self.plain(own, ty, Storage::TaskPayload),
            Some(StorageClass::Workgroup) if !self.notes.has((ty, None), Decoration::Block) => {
                return self.plain(own, ty, Storage::Shared);
            }
            Some(StorageClass::Workgroup) => Storage::Shared,
            Some(StorageClass::Uniform) => Storage::Uniform,
            Some(StorageClass::StorageBuffer) => Storage::Buffer,
            Some(StorageClass::PushConstant) => Storage::PushConstant,
            Some(StorageClass::ShaderRecordBufferKHR) => Storage::ShaderRecord,
            Some(StorageClass::Function) | None => return damaged("a global variable has a function's storage"),
            Some(class) => return unsupported(format!("a variable in `{class:?}`")),
        };
        self.required(|reader| reader.block(own, ty, storage))
    }

    /// Reads what the reflection cannot do without.
    fn required(&mut self, read: impl FnOnce(&mut Self) -> Read<Value>) -> Read<Value> {
        read(self).or_else(|fault| refused(fault.what))
    }

    fn add(
        &mut self,
        own: &Instruction<'_>,
        name: &str,
        ty: Type,
        storage: Storage,
        qualifiers: Qualifiers,
    ) -> Pointer {
        let var = self.b.variable(name, ty, self.precision((own.id, None), ty), storage);
        self.b.module_mut()[var].qualifiers = qualifiers;
        Pointer::Place(self.b.var(var).id)
    }

    fn plain(&mut self, own: &Instruction<'_>, ty: u32, storage: Storage) -> Read<Value> {
        let ty = self.plain_type(ty)?;
        let name = self.notes.name((own.id, None)).unwrap_or_default();
        let init = match (own.from(1), storage) {
            (&[init], Storage::Private) => Some(self.value(init)?.id),
            ([_], Storage::Shared) => {
                self.b.module_mut().facts.guarded = &[Robust::Shared];
                None
            }
            _ => None,
        };
        let var = self.b.variable(&name, ty, self.precision((own.id, None), ty), storage);
        self.b.module_mut()[var].init = init;
        Ok(Value::Pointer(Pointer::Place(self.b.var(var).id)))
    }

    /// The qualifiers of a resource.
    fn bound(&self, own: &Instruction<'_>, outer: Qualifiers) -> Read<Qualifiers> {
        let mut qualifiers = self.notes.resource((own.id, None), outer);
        let Some(binding) = qualifiers.binding else { return damaged("a resource has no binding") };
        let set = *qualifiers.set.get_or_insert(0);
        if set.max(binding) >= BINDINGS {
            return refused(format!("has a set or a binding past the limit of {BINDINGS}"));
        }
        Ok(qualifiers)
    }

    fn opaque(&mut self, own: &Instruction<'_>, ty: u32) -> Read<Value> {
        let (ty, qualifiers) = self.opaque_type(own.id, ty)?;
        let element = self.b.module().innermost(ty);
        if !element.is_opaque() || element == Type::RayQuery {
            return refused("has a uniform outside any block, so it was not compiled for Vulkan");
        }
        let mut qualifiers = self.bound(own, qualifiers)?;
        let kind = if let Type::Image(image) = element { Some(image.kind) } else { None };
        if kind != Some(ImageKind::Storage) && !matches!(element, Type::Tensor(..)) {
            qualifiers.memory = Memory::NONE;
        }
        if (kind == Some(ImageKind::Subpass)) != qualifiers.input_attachment.is_some() {
            return damaged("an index of an input attachment is missing, or is given to something else");
        }
        let name = self.notes.name((own.id, None)).unwrap_or_else(|| self.unique(own, unnamed(&qualifiers)));
        Ok(Value::Pointer(self.add(own, &name, ty, Storage::Uniform, qualifiers)))
    }

    /// A block with the members and the layout of the struct `id`.
    fn copy_as_block(&mut self, id: u32, name: &str) -> Read<StructId> {
        let Type::Struct(plain) = self.ty(id)? else { return damaged("a block is not a struct") };
        let mut module = self.b.module_mut();
        let name = module.names.intern(name);
        let block = StructType { name, is_block: true, ..module[plain].clone() };
        if block.members.iter().any(|member| module.contains(member.ty, &Type::is_opaque)) {
            return damaged("a block holds an image or a sampler");
        }
        Ok(module.add_struct(block))
    }

    /// Checks and notes the layout of `block`, which is a copy of the struct `id`.
    fn lay_out(&mut self, var: VarId, block: StructId, stated: Option<Vec<StatedMember>>) -> Read<()> {
        let Some(stated) = stated else { return damaged("a block lacks an offset or a stride") };
        self.stated.state(block, stated);
        self.check_layout(block, 0)?;
        let is_uniform = self.b.module()[var].storage == Storage::Uniform;
        self.stated.add_block(var, if is_uniform { &[Std140, Std430, Tight] } else { &[Std430, Std140, Tight] });
        Ok(())
    }

    /// The generated structs need each scalar aligned and apart, and all within 2 GiB. Gives the end of the last.
    fn check_layout(&self, id: StructId, start: u64) -> Read<u64> {
        let Some(stated) = self.stated.of(id) else { return damaged("a block lacks an offset or a stride") };
        let module = self.b.module();
        let mut spans = Vec::with_capacity(stated.len());
        for (member, stated) in module[id].members.iter().zip(stated) {
            let align = layout::Rules::of_block(Tight).extent(&module, member.ty).align;
            let outermost = u64::from(stated.strides.first().copied().unwrap_or(0));
            let end = start + u64::from(stated.offset) + outermost * u64::from(build::part_count(&module, member.ty));
            if end > i32::MAX as u64 || stated.strides.iter().chain([&stated.offset]).any(|step| step % align != 0) {
                return damaged(format!("`{}` has no usable offset or stride", &module[member.name]));
            }
            let (last, ty) = last_element(&module, member.ty, stated);
            let size = match ty {
                Type::Struct(inner) => self.check_layout(inner, end)?,
                _ => layout::Rules::of_block(Tight).extent(&module, ty).size.into(),
            };
            let is_open = matches!(member.ty, Type::Array(array) if module[array].length == Length::Runtime);
            spans.push((u64::from(stated.offset), if is_open { u32::MAX.into() } else { last + size }));
        }
        spans.order_by(|span| span.0);
        if spans.array_windows().any(|[first, second]| first.1 > second.0) {
            return damaged(format!("the members of `{}` overlap", &module[module[id].name]));
        }
        Ok(spans.last().map_or(0, |span| span.1))
    }

    fn stated_of(&self, id: u32) -> Read<Option<Vec<StatedMember>>> {
        Ok(if let Type::Struct(plain) = self.ty(id)? { self.stated.of(plain).cloned() } else { None })
    }

    fn block(&mut self, own: &Instruction<'_>, whole: u32, mut storage: Storage) -> Read<Value> {
        let outer = self.parsed.definition(self.innermost(whole)?.id)?;
        if storage == Storage::Uniform && self.notes.has((outer.id, None), Decoration::BufferBlock) {
            storage = Storage::Buffer;
        }
        let mut qualifiers = match storage {
            Storage::Uniform | Storage::Buffer => self.bound(own, Qualifiers::NONE)?,
            _ => Qualifiers::NONE,
        };
        // rust-gpu and naga wrap the user's struct in a block without names.
        let is_wrapper = outer.id == whole
            && matches!(*outer.operands, [only] if self.parsed.definition(only)?.op == Op::TypeStruct)
            && self.notes.name((whole, Some(0))).is_none()
            && self.notes.number((whole, Some(0)), Decoration::Offset) == Some(0);
        let shown = if is_wrapper { outer.word(0) } else { outer.id };
        let variable = self.notes.name((own.id, None));
        let name = self.notes.name((shown, None)).or_else(|| variable.clone());
        let is_known_by_it = qualifiers.binding.is_some() && (self.notes.is_from_glsl || name.is_none());
        let name = name.unwrap_or_else(|| unnamed(&qualifiers));
        let name = if is_known_by_it { self.unique(own, name) } else { name };
        let block = self.copy_as_block(shown, &name)?;
        let memory = Qualifiers { memory: std::mem::replace(&mut qualifiers.memory, Memory::NONE), ..Qualifiers::NONE };
        let mut module = self.b.module_mut();
        for (at, member) in (0..).zip(&mut module[block].members).filter(|_| storage == Storage::Buffer) {
            let subject = (outer.id, Some(if is_wrapper { 0 } else { at }));
            member.qualifiers.memory = self.notes.resource(subject, memory).memory;
        }
        let ty = build::with_innermost(&mut module, self.ty(whole)?, Type::Struct(block));
        let has_runtime =
            |member: &Member| matches!(member.ty, Type::Array(id) if module[id].length == Length::Runtime);
        let ends_open = module[block].members.last().is_some_and(has_runtime) && storage == Storage::Buffer;
        let is_global = self.notes.is_from_glsl && self.notes.name((shown, Some(0))).is_some() && outer.id == whole;
        drop(module);
        if self.traits(shown)?.1.is_unsized && !ends_open {
            self.defer(unsupported("an array without a length that is not the last member of a storage block"))?;
        }
        if outer.id != whole && !matches!(storage, Storage::Uniform | Storage::Buffer) {
            return damaged("this kind of block cannot be an array");
        }
        let instance = variable.unwrap_or(if is_global { String::new() } else { name });
        let var = self.b.variable(&instance, ty, Precision::None, storage);
        self.b.module_mut()[var].qualifiers = qualifiers;
        self.lay_out(var, block, self.stated_of(shown)?)?;
        let place = self.b.var(var).id;
        Ok(Value::Pointer(if is_wrapper { Pointer::Wrapper(place) } else { Pointer::Place(place) }))
    }

    /// Gives `var` the block that holds a `target`, for physical pointers to lead to.
    pub fn fill_pointee(&mut self, target: u32, var: VarId) -> Read<()> {
        let (block, stated) = match self.ty(target)? {
            Type::Struct(plain) => {
                let name = self.b.module()[self.b.module()[plain].name].to_owned();
                (self.copy_as_block(target, &name)?, self.stated_of(target)?)
            }
            ty => {
                let mut module = self.b.module_mut();
                let [name, value] = [&format!("Pointee{target}"), "value"].map(|name| module.names.intern(name));
                let span = self.b.span;
                let only = Member { name: value, ty, precision: Precision::None, qualifiers: Qualifiers::NONE, span };
                let block = module.add_struct(StructType { name, members: vec![only], is_block: true, span });
                let stated = |strides| vec![StatedMember { offset: 0, strides, row_major: false }];
                (block, self.strides(target, None)?.map(stated))
            }
        };
        self.b.module_mut()[var].ty = Type::Struct(block);
        self.lay_out(var, block, stated)
    }

    /// Whether the outermost level of a varying stands for vertices or primitives.
    pub fn is_arrayed(&self, storage: Storage, qualifiers: Qualifiers) -> bool {
        !qualifiers.patch
            && match (self.stage, storage) {
                (Stage::TessControl, _) | (Stage::TessEval | Stage::Geometry, Storage::Input) => true,
                (Stage::Mesh, Storage::Output) => true,
                _ => qualifiers.per_vertex && (self.stage, storage) == (Stage::Fragment, Storage::Input),
            }
    }

    fn varying(&mut self, own: &Instruction<'_>, whole: u32, storage: Storage) -> Read<Value> {
        let inner = self.innermost(whole)?.id;
        let first = (inner, Some(0));
        if self.notes.has((own.id, None), Decoration::BuiltIn) || self.notes.has(first, Decoration::BuiltIn) {
            return Ok(Value::Pointer(Pointer::Builtin { id: own.id, vertex: None, member: None }));
        }
        let mut ty = self.plain_type(whole)?;
        let mut qualifiers = self.notes.varying((own.id, None), Qualifiers::NONE);
        let of_first = self.notes.varying(first, Qualifiers::NONE);
        qualifiers.patch |= of_first.patch;
        qualifiers.per_primitive |= of_first.per_primitive;
        qualifiers.per_vertex |= of_first.per_vertex;
        let Some(location) = qualifiers.location.or(of_first.location) else {
            return damaged("an input or output has no location");
        };
        if location >= bounds::LOCATIONS {
            return refused(format!("takes more than the limit of {} locations", bounds::LOCATIONS));
        }
        let mut name = self.notes.name((own.id, None));
        if self.notes.has((inner, None), Decoration::Block) || of_first.location.is_some() {
            let block = self.notes.name((inner, None)).unwrap_or_else(|| format!("location{location}"));
            let block = self.copy_as_block(inner, &block)?;
            let shared = Qualifiers { location: None, xfb_offset: None, ..qualifiers };
            let count = self.b.module()[block].members.len();
            for at in 0..count {
                let own = self.notes.varying((inner, Some(at as u32)), shared);
                let own = self.interpolated(own, self.b.module()[block].members[at].ty, storage)?;
                self.b.module_mut()[block].members[at].qualifiers = own;
            }
            let is_global = matches!(ty, Type::Struct(_)) && self.notes.name(first).is_some();
            name = name.or(is_global.then(String::new));
            ty = build::with_innermost(&mut self.b.module_mut(), ty, Type::Struct(block));
        } else {
            qualifiers = self.interpolated(qualifiers, ty, storage)?;
        }
        if self.is_arrayed(storage, qualifiers) {
            let Type::Array(array) = ty else { return damaged("a varying lacks an element for each vertex") };
            if storage == Storage::Input && matches!(self.stage, Stage::TessControl | Stage::TessEval) {
                let element = self.b.module()[array].element;
                ty = self.b.module_mut().array(element, Length::Fixed(bounds::PATCH_VERTICES));
            }
        }
        let element = self.b.module().innermost(ty);
        self.defer(match (self.stage, storage, element) {
            (Stage::Vertex, Storage::Input, Type::Struct(_)) => unsupported("a struct as a vertex input"),
            (Stage::Fragment, Storage::Output, Type::Struct(_) | Type::Matrix(..)) => {
                unsupported("a struct or a matrix as a fragment output")
            }
            (Stage::Fragment, Storage::Output, _) if element.scalar().is_some_and(|own| own.bytes() == 8) => {
                unsupported("a 64-bit fragment output")
            }
            _ => Ok(()),
        })?;
        if own.operands.len() > 1 {
            self.initialized.push([own.id, own.word(1)]);
        }
        let name = name.unwrap_or_else(|| format!("location{location}"));
        Ok(Value::Pointer(self.add(own, &name, ty, storage, qualifiers)))
    }

    /// The qualifiers as GLSL allows them, where integers are `flat` on both sides.
    fn interpolated(&self, mut qualifiers: Qualifiers, ty: Type, storage: Storage) -> Read<Qualifiers> {
        let module = self.b.module();
        let holds = |test: fn(Scalar) -> bool| module.contains(ty, &|ty| ty.scalar().is_some_and(test));
        let faces_host =
            matches!((self.stage, storage), (Stage::Vertex, Storage::Input) | (Stage::Fragment, Storage::Output));
        let is_rasterized = matches!((self.stage, storage), (Stage::Fragment, _) | (_, Storage::Output));
        let fits_from = |first: u32| match module.innermost(ty) {
            own @ (Type::Scalar(scalar) | Type::Vector(scalar, _)) => {
                let width = scalar.bytes().div_ceil(4);
                first.is_multiple_of(width) && first.saturating_add(width * u32::from(own.components())) <= 4
            }
            _ => false,
        };
        qualifiers.component.take_if(|first| *first == 0 && !fits_from(0));
        let is_placed = qualifiers.component.is_none_or(fits_from) && qualifiers.index <= Some(1);
        let is_misplaced = match (self.stage, storage) {
            (Stage::TessControl, Storage::Output) | (Stage::TessEval, Storage::Input) => qualifiers.per_primitive,
            (Stage::Mesh, Storage::Output) | (Stage::Fragment, Storage::Input) => qualifiers.patch,
            _ => qualifiers.patch || qualifiers.per_primitive,
        } || (qualifiers.per_vertex && (self.stage, storage) != (Stage::Fragment, Storage::Input));
        if is_misplaced || holds(|own| own == Scalar::Bool) || self.stage == Stage::Compute || !is_placed {
            return damaged("Vulkan has no such input or output");
        } else if faces_host {
            qualifiers = Qualifiers { interpolation: None, centroid: false, sample: false, ..qualifiers };
        } else if is_rasterized && !qualifiers.patch && holds(|scalar| !matches!(scalar, Scalar::F16 | Scalar::F32)) {
            qualifiers.interpolation = (!qualifiers.per_vertex).then_some(Interpolation::Flat);
        }
        qualifiers.invariant &= storage == Storage::Output && !faces_host;
        qualifiers.centroid &= !qualifiers.sample;
        if storage == Storage::Input || faces_host {
            qualifiers = Qualifiers { xfb_buffer: None, xfb_offset: None, xfb_stride: None, ..qualifiers };
        }
        qualifiers.stream.take_if(|_| (self.stage, storage) != (Stage::Geometry, Storage::Output));
        qualifiers.index.take_if(|_| (self.stage, storage) != (Stage::Fragment, Storage::Output));
        Ok(qualifiers)
    }

    /// Several resources may share a binding, or the type of a block.
    fn unique(&mut self, own: &Instruction<'_>, name: String) -> String {
        if self.resource_names.insert(name.clone()) { name } else { format!("{name}_{}", own.id) }
    }
}

/// The name of a resource that the module gives none.
fn unnamed(qualifiers: &Qualifiers) -> String {
    qualifiers
        .set
        .zip(qualifiers.binding)
        .map_or("constants".into(), |(set, binding)| format!("set{set}_binding{binding}"))
}

/// The offset and the type of the last scalar, vector or struct in a member.
fn last_element(module: &Module, ty: Type, stated: &StatedMember) -> (u64, Type) {
    stated.strides.iter().fold((stated.offset.into(), ty), |(offset, ty), &stride| {
        let (count, element) = match ty {
            Type::Matrix(scalar, columns, rows) if stated.row_major => (rows.into(), Type::Vector(scalar, columns)),
            Type::Matrix(scalar, columns, rows) => (columns.into(), Type::Vector(scalar, rows)),
            _ => (build::part_count(module, ty), module.element(ty).unwrap_or(ty)),
        };
        (offset + u64::from(stride) * u64::from(count.saturating_sub(1)), element)
    })
}
