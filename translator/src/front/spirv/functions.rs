//! Functions and calls. Only those that the entry point reaches are read.

use spirv::{Op, StorageClass};

use super::fault::{Read, damaged, unsupported};
use super::parse::Instruction;
use super::reader::{Pointer, Reader, Value};
use crate::front::draft::{Locals, add_function};
use crate::ir::*;

impl<'r> Reader<'r, '_> {
    pub fn read_code(&mut self) -> Read<()> {
        let main = self.entry.word(1);
        let entry = self.b.module().entry.expect("a draft starts with `main`");
        if self.parsed.definition(main)?.op != Op::Function || !self.header(main)?.0.is_empty() {
            return damaged("an entry point is not a function without parameters");
        }
        self.set(main, Value::Function(entry))?;
        self.waiting.push(main);
        while let Some(id) = self.waiting.pop() {
            let Value::Function(function) = self.get(id)? else { continue };
            let Some(first) = self.header(id)?.1 else { return unsupported("a function that it imports") };
            self.locals = Some(Locals::default());
            let code = self.nested(|reader| {
                if id == main {
                    reader.initialize_outputs()?;
                }
                reader.body(first)
            })?;
            let body = self.locals()?.finish(code);
            self.b.module_mut()[function].body = body;
        }
        Ok(())
    }

    fn initialize_outputs(&mut self) -> Read<()> {
        std::mem::take(&mut self.initialized).into_iter().try_for_each(|[variable, init]| {
            let pointer = self.pointer(variable)?;
            let value = self.value(init)?;
            self.write(pointer, value)
        })
    }

    /// The statements that `read` makes, apart from the others.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Read<()>) -> Read<Block> {
        let mut result = Ok(());
        let block = self.b.block(|| result = read(self));
        result.map(|()| block)
    }

    /// The parameters of a function, and its first block.
    fn header(&self, id: u32) -> Read<(Vec<Instruction<'r>>, Option<u32>)> {
        let mut parameters = Vec::new();
        for own in self.parsed.instructions[self.parsed.position(id)? + 1..].iter().filter(|own| !self.is_remark(own)) {
            match own.op {
                Op::FunctionParameter => parameters.push(*own),
                op => return Ok((parameters, (op == Op::Label).then_some(own.id))),
            }
        }
        damaged("a function has no end")
    }

    fn function(&mut self, id: u32) -> Read<FuncId> {
        let own = self.parsed.definition(id)?;
        match self.get(id)? {
            Value::Function(known) if id != self.entry.word(1) => return Ok(known),
            Value::Unknown if own.op == Op::Function => {}
            _ => return damaged(format!("%{id} cannot be called")),
        }
        let call = self.b.span;
        self.enter(&own);
        let result = if self.ty(own.ty)? == Type::Void { Type::Void } else { self.plain_type(own.ty)? };
        let parameters = self.header(id)?.0.iter().map(|own| self.parameter(own)).collect::<Read<_>>()?;
        let name = self.notes.name((id, None)).unwrap_or_else(|| format!("function{id}"));
        let precision = self.precision((id, None), result);
        let function = add_function(&mut self.b.module_mut(), &name, result, parameters, self.b.span);
        self.b.module_mut()[function].precision = precision;
        self.b.span = call;
        self.waiting.push(id);
        self.set(id, Value::Function(function)).map(|()| function)
    }

    fn parameter(&mut self, own: &Instruction<'_>) -> Read<VarId> {
        let declared = self.parsed.definition(own.ty)?;
        let class = StorageClass::from_u32(declared.word(0)).filter(|_| declared.op == Op::TypePointer);
        let class = class.filter(|&class| class != StorageClass::PhysicalStorageBuffer);
        let held = if class.is_some() { declared.word(1) } else { own.ty };
        let (ty, traits) = self.traits(held)?;
        let is_opaque = traits.is_opaque && self.b.module().innermost(ty).is_opaque();
        let (ty, qualifiers) =
            if is_opaque { self.opaque_type(own.id, held)? } else { (self.plain_type(held)?, Qualifiers::NONE) };
        let is_local = class == Some(StorageClass::Function) && !is_opaque && ty != Type::RayQuery;
        let storage = Storage::Parameter(if is_local { Direction::InOut } else { Direction::In });
        let name = self.notes.name((own.id, None)).unwrap_or_default();
        let var = self.b.variable(&name, ty, self.precision((own.id, None), ty), storage);
        // A copy of the function for each image spares its parameter the image's qualifiers.
        let is_storage =
            matches!(self.b.module().innermost(ty), Type::Image(image) if image.kind == ImageKind::Storage);
        if is_storage
            || qualifiers.format.is_some()
            || (class.is_some() && !is_local && !is_opaque && ty != Type::RayQuery)
        {
            self.by_reference.push(var);
        }
        let named = self.b.var(var).id;
        self.set(own.id, if class.is_some() { Value::Pointer(Pointer::Place(named)) } else { Value::Expr(named) })?;
        Ok(var)
    }

    pub fn call(&mut self, own: &Instruction<'_>) -> Read<()> {
        let function = self.function(own.word(0))?;
        let b = self.b;
        let parameters = b.module()[function].parameters.clone();
        let mut arguments = Vec::new();
        for (&id, &parameter) in own.from(1).iter().zip(&parameters) {
            let Variable { ty, storage, .. } = b.module()[parameter];
            let argument = match self.get(id)? {
                Value::Pointer(pointer) => self.place(pointer)?,
                _ if storage == Storage::Parameter(Direction::InOut) => return damaged("an argument is not a pointer"),
                _ => self.value(id)?,
            };
            if argument.ty != ty && (b.module().is_block(argument.ty) || argument.ty.is_opaque()) {
                return unsupported("a block, or an image of another kind, as an argument");
            }
            arguments.push(argument);
        }
        if own.from(1).len() != parameters.len() {
            return damaged("a call has the wrong number of arguments");
        }
        match self.locals()?.call(b, function, &arguments) {
            Some(result) => self.define(own, result),
            None => Ok(()),
        }
    }

    /// What the code that the entry point reaches names and does, for a module whose code is not read.
    pub fn survey(&mut self) -> Read<(Unread, Vec<VarId>)> {
        let parsed = self.parsed;
        let mut unread = Unread { precise: self.has_precise, ..Unread::default() };
        let mut is_named = vec![false; parsed.instructions.len()];
        let mut waiting = vec![parsed.position(self.entry.word(1))?];
        while let Some(start) = waiting.pop() {
            for own in parsed.instructions[start..].iter().take_while(|own| own.op != Op::FunctionEnd) {
                unread.derivatives |= takes_derivatives(own.op);
                unread.discards |= matches!(own.op, Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation);
                for &id in parsed.named(own) {
                    let at = parsed.position(id)?;
                    if !std::mem::replace(&mut is_named[at], true) && parsed.instructions[at].op == Op::Function {
                        waiting.push(at);
                    }
                }
            }
        }
        let module = self.b.module();
        let mut named = Vec::new();
        for (value, is_named) in self.values.iter().zip(is_named).take(parsed.declarations().len()) {
            if let (&Value::Pointer(Pointer::Place(place) | Pointer::Wrapper(place)) | &Value::Expr(place), true) =
                (value, is_named)
            {
                named.extend(module.root(place));
            }
        }
        Ok((unread, named))
    }
}

fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    spirv_names::from_derivative(op).is_some()
        || matches!(op, ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageQueryLod)
        || matches!(op, ImageSampleProjImplicitLod | ImageSampleProjDrefImplicitLod)
        || matches!(op, ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod)
}
