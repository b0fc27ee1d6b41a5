//! The state of the reader, and the order of its work.

use naga::Handle;
use naga::valid::FunctionInfo;

use super::file::File;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::front::draft::layout::Stated;
use crate::front::draft::{Locals, add_function};
use crate::ir::build::{Builder, Term};
use crate::ir::*;

pub type Refusal = (Code, Span, String);
pub type Read<T> = Result<T, Refusal>;

pub struct Reader<'r, 'b> {
    /// Its span is that of what is being read.
    pub b: Builder<'b>,
    pub file: &'r File<'r>,
    pub report: &'r mut Report,
    /// Each of these is by naga's handle.
    pub types: Vec<Option<Type>>,
    pub constants: Vec<Option<ExprId>>,
    pub overrides: Vec<Option<ExprId>>,
    pub globals: Vec<Option<ExprId>>,
    functions: Vec<Option<FuncId>>,
    pub stated: Stated,
    /// The first statements of `main`, which work out the globals that depend on overrides.
    pub prologue: Block,
    by_reference: Vec<VarId>,
    /// The functions that are called and not yet read.
    waiting: Vec<Handle<naga::Function>>,
    pub scope: Scope<'r>,
    /// How deep the statements or the constant expressions around this point nest.
    pub depth: u32,
    pub type_depth: u32,
}

/// The function that is being read, or none.
#[derive(Default)]
pub struct Scope<'r> {
    pub function: Option<(&'r naga::Function, &'r FunctionInfo)>,
    /// By expression: its value, or its place if it is a pointer.
    pub values: Vec<Option<ExprId>>,
    pub arguments: Vec<ExprId>,
    pub variables: Vec<ExprId>,
    pub locals: Locals,
    /// In the entry point: the outputs that its result or the members of that go to.
    pub outputs: Option<Vec<ExprId>>,
}

impl<'r, 'b> Reader<'r, 'b> {
    pub fn new(b: Builder<'b>, file: &'r File<'r>, report: &'r mut Report) -> Self {
        let module = &file.module;
        Self {
            b,
            file,
            report,
            types: vec![None; module.types.len()],
            constants: vec![None; module.constants.len()],
            overrides: vec![None; module.overrides.len()],
            globals: vec![None; module.global_variables.len()],
            functions: vec![None; module.functions.len()],
            stated: Stated::default(),
            prologue: Vec::new(),
            by_reference: Vec::new(),
            waiting: Vec::new(),
            scope: Scope::default(),
            depth: 0,
            type_depth: 0,
        }
    }

    /// Gives the parameters that point at globals, and the reason if only the interface was read.
    pub fn read(mut self, chosen: usize) -> Read<(Vec<VarId>, Option<Refusal>)> {
        let entry = &self.file.module.entry_points[chosen];
        let info = self.file.info.get_entry_point(chosen);
        let span = self.b.span;
        self.declare_globals()?;
        self.b.span = span;
        let interface = self.declare_interface(entry)?;
        let refusal = self.read_code(&entry.function, info, interface).err();
        let mut module = self.b.module_mut();
        if let Some(var) = self.stated.apply(&mut module) {
            return Err((Code::Unsupported, module[var].span, "the layout of this buffer cannot be translated".into()));
        }
        if refusal.is_some() {
            module.functions.iter_mut().for_each(|function| function.body.clear());
            module.unread = Some(Unread::default());
        }
        // WGSL counts a global as used wherever it is named, even in `_ = texture;`.
        let named = self.file.module.global_variables.iter().filter(|(handle, _)| !info[*handle].is_empty());
        let named = Vec::from_iter(named.filter_map(|(handle, _)| module.root(self.globals[handle.index()]?)));
        module.named.extend(named);
        Ok((self.by_reference, refusal))
    }

    fn read_code(&mut self, main: &'r naga::Function, info: &'r FunctionInfo, interface: Interface) -> Read<()> {
        let entry = self.b.module().entry.expect("a draft starts with `main`");
        self.function(entry, (main, info), |reader| {
            std::mem::take(&mut reader.prologue).into_iter().for_each(|stmt| reader.b.push(stmt.kind));
            reader.start_entry(main, interface)
        })?;
        while let Some(handle) = self.waiting.pop() {
            let function = self.functions[handle.index()].expect("it was declared");
            self.function(function, (&self.file.module.functions[handle], &self.file.info[handle]), |reader| {
                let parameters = reader.b.module()[function].parameters.clone();
                reader.scope.arguments = parameters.into_iter().map(|var| reader.b.var(var).id).collect();
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Reads the body of `id`, after what `start` writes.
    fn function(
        &mut self,
        id: FuncId,
        (function, info): (&'r naga::Function, &'r FunctionInfo),
        start: impl FnOnce(&mut Self) -> Read<()>,
    ) -> Read<()> {
        let values = vec![None; function.expressions.len()];
        self.scope = Scope { function: Some((function, info)), values, ..Scope::default() };
        let code = self.nested(|reader| {
            start(reader)?;
            for (handle, local) in function.local_variables.iter() {
                reader.enter(function.local_variables.get_span(handle));
                reader.local_variable(local)?;
            }
            reader.statements(&function.body).map(drop)
        })?;
        self.b.module_mut()[id].body = self.scope.locals.finish(code);
        Ok(())
    }

    fn local_variable(&mut self, local: &naga::LocalVariable) -> Read<()> {
        let ty = self.ty(local.ty)?;
        let init = local.init.map(|init| self.value(init)).transpose()?;
        let constant = init.filter(|init| self.b.module().constant(init.id).is_some());
        let name = local.name.as_deref().unwrap_or_default();
        let variable = self.b.var(self.scope.locals.variable(self.b, name, ty, constant.map(|init| init.id)));
        init.filter(|_| constant.is_none()).into_iter().for_each(|init| variable.store(init));
        self.scope.variables.push(variable.id);
        Ok(())
    }

    /// The function for a call, which is read later.
    pub fn callee(&mut self, handle: Handle<naga::Function>) -> Read<FuncId> {
        if let Some(known) = self.functions[handle.index()] {
            return Ok(known);
        }
        let module = &self.file.module;
        let function = &module.functions[handle];
        let mut parameters = Vec::new();
        for argument in &function.arguments {
            let (ty, space) = match module.types[argument.ty].inner {
                naga::TypeInner::Pointer { base, space } => (self.ty(base)?, Some(space)),
                _ => (self.ty(argument.ty)?, None),
            };
            let is_local = space == Some(naga::AddressSpace::Function) && ty != Type::RayQuery;
            let is_storage = matches!(ty, Type::Image(ImageType { kind: ImageKind::Storage, .. }));
            let storage = Storage::Parameter(if is_local { Direction::InOut } else { Direction::In });
            let var = self.b.variable(argument.name.as_deref().unwrap_or_default(), ty, Precision::None, storage);
            if is_storage || space.is_some_and(|space| space != naga::AddressSpace::Function) {
                self.by_reference.push(var);
            }
            parameters.push(var);
        }
        let result = function.result.as_ref().map_or(Ok(Type::Void), |result| self.ty(result.ty))?;
        let span = self.file.span(module.functions.get_span(handle)).unwrap_or(self.b.span);
        let name = function.name.as_deref().unwrap_or("function");
        self.waiting.push(handle);
        Ok(*self.functions[handle.index()].insert(add_function(
            &mut self.b.module_mut(),
            name,
            result,
            parameters,
            span,
        )))
    }

    pub fn enter(&mut self, span: naga::Span) {
        self.b.span = self.file.span(span).unwrap_or(self.b.span);
    }

    pub fn refuse<T>(&self, thing: &str) -> Read<T> {
        Err((Code::Unsupported, self.b.span, format!("{thing} cannot be translated to another language")))
    }

    pub fn past_limit<T>(&self, limit: impl std::fmt::Display, things: &str) -> Read<T> {
        Err((Code::Limit, self.b.span, format!("this has more than the limit of {limit} {things}")))
    }

    /// Runs `read` one level further in, unless that is past `limit`.
    pub fn deeper<T>(&mut self, limit: u32, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth >= limit {
            return self.past_limit(limit, "levels of nesting");
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// The statements that `read` makes, apart from the others.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Read<()>) -> Read<Block> {
        let span = self.b.span;
        let mut result = Ok(());
        let block = self.b.block(|| result = self.deeper(crate::base::bounds::NESTING, read));
        self.b.span = span;
        result.map(|()| block)
    }

    /// Evaluates `value` here, once. Outside a function there is no such place.
    pub fn keep(&mut self, value: Term<'b>) -> Term<'b> {
        if self.scope.function.is_some() { self.scope.locals.keep(value) } else { value }
    }
}

/// The inputs for each argument of the entry point, and the outputs for its result.
pub struct Interface {
    pub inputs: Vec<Vec<ExprId>>,
    pub outputs: Vec<ExprId>,
}
