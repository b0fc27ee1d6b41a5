//! Constants, overrides and global variables. Every one is declared, so a resource has the same slots whichever entry
//! point is picked.

use naga::{AddressSpace, Handle, ImageClass, MemoryDecorations, StorageAccess, TypeInner};

use super::reader::{Read, Reader, Scope};
use super::types::format;
use crate::analysis::is_constant;
use crate::base::diagnostic::Code;
use crate::ir::build::Term;
use crate::ir::*;

fn access(access: StorageAccess) -> Memory {
    let writes = access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC);
    let reads = access.intersects(StorageAccess::LOAD | StorageAccess::ATOMIC);
    Memory { readonly: !writes, writeonly: !reads, ..Memory::NONE }
}

impl<'b> Reader<'_, 'b> {
    pub fn declare_globals(&mut self) -> Read<()> {
        let module = &self.file.module;
        self.scope = Scope { values: vec![None; module.global_expressions.len()], ..Scope::default() };
        for (handle, _) in module.constants.iter() {
            self.constant(handle)?;
        }
        for (handle, _) in module.overrides.iter() {
            self.overridden(handle)?;
        }
        for (handle, global) in module.global_variables.iter() {
            self.enter(module.global_variables.get_span(handle));
            self.globals[handle.index()] = Some(self.global_variable(global)?.id);
        }
        Ok(())
    }

    pub fn constant(&mut self, handle: Handle<naga::Constant>) -> Read<Term<'b>> {
        if let Some(known) = self.constants[handle.index()] {
            return Ok(self.b.of(known).copy());
        }
        let constants = &self.file.module.constants;
        let mut value = self.value(constants[handle].init)?;
        self.enter(constants.get_span(handle));
        let scalars = self.b.module().constant(value.id);
        if let (Some(name), Some(_)) = (&constants[handle].name, scalars) {
            let var = self.b.variable(name, value.ty, Precision::None, Storage::Const);
            self.b.module_mut()[var].init = Some(value.id);
            self.b.module_mut()[var].value = scalars;
            value = self.b.var(var);
        }
        self.constants[handle.index()] = Some(value.id);
        Ok(value)
    }

    /// An override is a specialization constant, unless it has no `@id` and follows from others.
    pub fn overridden(&mut self, handle: Handle<naga::Override>) -> Read<Term<'b>> {
        if let Some(known) = self.overrides[handle.index()] {
            return Ok(self.b.of(known).copy());
        }
        let overrides = &self.file.module.overrides;
        let declared = &overrides[handle];
        let name = declared.name.as_deref().unwrap_or_default();
        let ty = self.ty(declared.ty)?;
        let init = declared.init.map_or(Ok(self.b.bits(ty, &[0])), |init| self.value(init))?;
        self.enter(overrides.get_span(handle));
        let is_fixed = self.b.module().constant(init.id).is_some();
        let value = match declared.id {
            None if !is_fixed => self.derived(name, init),
            id => {
                let Some(default) = self.default_of(init) else { return self.refuse("the default of this override") };
                let id = id.map_or_else(|| self.free_id(), u32::from);
                let var = build::spec_constant(&mut self.b.module_mut(), name, ty, default, id);
                self.b.module_mut()[var].span = self.b.span;
                let own = self.b.var(var);
                if is_fixed { own } else { self.unless_set(name, own, default, init) }
            }
        };
        self.overrides[handle.index()] = Some(value.id);
        Ok(value)
    }

    /// The value with every override at its default.
    fn default_of(&mut self, value: Term<'b>) -> Option<Bits> {
        let mut module = self.b.module_mut();
        let stands_for = |module: &Module, kind: ExprKind| {
            self.prologue.iter().find_map(|stmt| match stmt.kind {
                StmtKind::Store(place, value) if module[place].kind == kind => Some(value),
                _ => None,
            })
        };
        fn expand(
            module: &mut Module,
            id: ExprId,
            known: &dyn Fn(&Module, ExprKind) -> Option<ExprId>,
        ) -> Option<ExprId> {
            let Expr { kind, ty, precision, span } = module[id];
            let source = known(module, kind).map(|value| expand(module, value, known)).unwrap_or_else(|| {
                let kind =
                    module.map_operands(kind, &mut |module, operand| expand(module, operand, known).unwrap_or(operand));
                Some(module.add_expr(kind, ty, precision, span))
            })?;
            let value = fold::default_value(module, source)?;
            Some(module.add_expr(ExprKind::Const(value), ty, precision, span))
        }
        let value = expand(&mut module, value.id, &stands_for)?;
        module.constant(value).map(|value| module[value][0])
    }

    /// The lowest id that no override states or has been given.
    fn free_id(&self) -> u32 {
        let module = self.b.module();
        let stated = self.file.module.overrides.iter().filter_map(|(_, own)| own.id.map(u32::from));
        let given = module.globals.iter().filter_map(|&var| module[var].qualifiers.constant_id);
        let taken = std::collections::BTreeSet::from_iter(stated.chain(given));
        (0..).find(|id| !taken.contains(id)).unwrap_or(0)
    }

    /// No other language tells whether a constant was set, so its default stands for "not".
    fn unless_set(&mut self, name: &str, own: Term<'b>, default: Bits, init: Term<'b>) -> Term<'b> {
        let message =
            format!("outside WGSL, `{name}` follows the overrides in its initializer whenever it has its default");
        self.report.warning(Code::Approximated, self.b.span, message);
        self.derived(name, own.equal(self.b.bits(own.ty, &[default])).choose(init, own))
    }

    /// Names what is worked out from overrides: as a constant where SPIR-V can do that, and otherwise as a variable.
    pub fn derived(&mut self, name: &str, value: Term<'b>) -> Term<'b> {
        let b = self.b;
        let has_floats = |node: &Expr| node.ty.scalar().is_none_or(Scalar::is_float);
        let is_specialized = is_constant(&b.module(), value.id) && !build::any_node(&b.module(), value.id, &has_floats);
        let default = if is_specialized { fold::default_value(&mut b.module_mut(), value.id) } else { None };
        let var = b.variable(
            name,
            value.ty,
            Precision::None,
            if default.is_some() { Storage::SpecConstant } else { Storage::Private },
        );
        b.module_mut()[var].value = default;
        match default {
            Some(_) => b.module_mut()[var].init = Some(value.id),
            None => self.prologue.extend(b.block(|| b.var(var).store(value))),
        }
        b.var(var)
    }

    fn global_variable(&mut self, global: &naga::GlobalVariable) -> Read<Term<'b>> {
        let b = self.b;
        let name = global.name.as_deref().unwrap_or_default();
        let ty = self.ty(global.ty)?;
        let types = &self.file.module.types;
        let element = if let TypeInner::BindingArray { base, .. } = types[global.ty].inner { base } else { global.ty };
        let set = global.binding.map(|own| own.group);
        let mut qualifiers = Qualifiers { set, binding: global.binding.map(|own| own.binding), ..Qualifiers::NONE };
        let (storage, mut memory) = match global.space {
            AddressSpace::Private => (Storage::Private, None),
            AddressSpace::WorkGroup => (Storage::Shared, None),
            AddressSpace::Handle => (Storage::Uniform, None),
            AddressSpace::Uniform => (Storage::Uniform, Some(Memory::NONE)),
            AddressSpace::Immediate => (Storage::PushConstant, Some(Memory::NONE)),
            AddressSpace::Storage { access: allowed } => (Storage::Buffer, Some(access(allowed))),
            _ => return self.refuse("a variable in this address space"),
        };
        match types[element].inner {
            TypeInner::Image { class: ImageClass::Depth { .. }, .. } => qualifiers.texels = Some(Texels::Depth),
            TypeInner::Image { class: ImageClass::Storage { format: own, access: allowed }, .. } => {
                qualifiers.format = format(own);
                qualifiers.texels = qualifiers.format.is_none().then_some(Texels::Bgra8);
                qualifiers.memory = access(allowed);
            }
            _ => {}
        }
        if let Some(memory) = &mut memory {
            memory.coherent = global.memory_decorations.contains(MemoryDecorations::COHERENT);
            memory.volatile = global.memory_decorations.contains(MemoryDecorations::VOLATILE);
        }
        let declared = memory.map_or(Ok(ty), |memory| self.block(name, ty, element, memory))?;
        let var = b.variable(name, declared, Precision::None, storage);
        b.module_mut()[var].qualifiers = qualifiers;
        if memory.is_some() {
            self.stated.add_block(var, &[Packing::Std430]);
        }
        if let Some(init) = global.init.map(|init| self.value(init)).transpose()? {
            if b.module().constant(init.id).is_some() {
                b.module_mut()[var].init = Some(init.id);
            } else {
                self.prologue.extend(b.block(|| b.var(var).store(init)));
            }
        }
        let is_wrapped = memory.is_some() && !matches!(types[element].inner, TypeInner::Struct { .. });
        Ok(if is_wrapped { b.var(var).at(0) } else { b.var(var) })
    }

    /// The type of the block for a buffer. One that is no struct is a block of one member.
    fn block(&mut self, name: &str, whole: Type, element: Handle<naga::Type>, memory: Memory) -> Read<Type> {
        let ty = self.ty(element)?;
        let span = self.b.span;
        let name = self.b.module_mut().names.intern(name);
        let (mut block, stated) = match ty {
            Type::Struct(id) => (self.b.module()[id].clone(), self.stated.of(id).cloned().unwrap_or_default()),
            _ if whole != ty => return self.refuse("an array of buffers that are not structs"),
            _ => {
                let only = Member { name, ty, precision: Precision::None, qualifiers: Qualifiers::NONE, span };
                (StructType { name, members: vec![only], is_block: true, span }, vec![self.stated_member(element, 0)])
            }
        };
        block.is_block = true;
        block.members.iter_mut().for_each(|member| member.qualifiers.memory = memory);
        let mut module = self.b.module_mut();
        let id = module.add_struct(block);
        self.stated.state(id, stated);
        Ok(if whole == ty { Type::Struct(id) } else { build::with_innermost(&mut module, whole, Type::Struct(id)) })
    }
}
