//! Functions, their variables, and calls.
//!
//! A number that is never assigned after its declaration is not given a variable: its name stands for the value.

use spirv::{Decoration, FunctionControl, Op, StorageClass};

use super::place::Place;
use super::types::Form;
use super::words::Id;
use super::writer::Writer;
use crate::ir::{Direction, ExprId, ExprKind, FuncId, Operands, Scalar, Stmt, StmtKind, Storage, Type, VarId};

const MAX_PARAMETERS: usize = 255;

impl Writer<'_> {
    /// The id of a function, which is then written in its turn.
    pub fn function_id(&mut self, function: FuncId) -> Id {
        if self.function_ids[function.0 as usize] == 0 {
            self.function_ids[function.0 as usize] = self.id();
            self.called.push(function);
        }
        self.function_ids[function.0 as usize]
    }

    pub fn function(&mut self, function: FuncId) {
        let (module, id) = (self.module, self.function_id(function));
        let function = &module[function];
        self.locate(function.span);
        self.functions.append(&mut self.code);
        self.limit(function.parameters.len(), MAX_PARAMETERS, "parameters");
        self.find_stores(&function.body);

        let (mark, result) = (self.stack.len, self.type_id(function.result));
        self.need_arithmetic(function.result);
        self.stack.push(result);
        for &parameter in &function.parameters {
            let ty = self.parameter_type(parameter);
            self.stack.push(ty);
        }
        let signature = self.intern_stacked(Op::TypeFunction, 0, mark);
        self.functions.result(Op::Function, result, id, &[FunctionControl::NONE.bits(), signature]);
        self.name(id, function.name);
        if self.is_relaxed(function.result, function.precision) {
            self.decorate(id, Decoration::RelaxedPrecision);
        }
        for &parameter in &function.parameters {
            self.declare_parameter(parameter);
        }
        self.block = self.id();
        self.functions.result(Op::Label, 0, self.block, &[]);
        for &parameter in &function.parameters {
            let place = self.places[parameter.0 as usize];
            if place.class.is_none() && self.needs_memory(parameter) {
                let copy = self.declare_local(parameter);
                self.code.instruction(Op::Store, &[copy, place.id]);
            }
        }

        self.statements(&function.body);
        if self.block != 0 && matches!(function.result, Type::Void) {
            self.terminate(Op::Return, &[]);
        } else if self.block != 0 {
            let undefined = self.op(Op::Undef, result, &[]);
            self.terminate(Op::ReturnValue, &[undefined]);
        }
        self.code.instruction(Op::FunctionEnd, &[]);
        self.functions.append(&mut self.code);
    }

    fn is_query(&self, var: VarId) -> bool {
        matches!(self.module.innermost(self.module[var].ty), Type::RayQuery)
    }

    /// The class of the pointer that a parameter is, unless it is passed by value.
    fn parameter_class(&self, parameter: VarId) -> Option<StorageClass> {
        match self.module[parameter].storage {
            _ if self.is_query(parameter) => Some(StorageClass::Private),
            _ if self.module[parameter].ty.is_opaque() => Some(StorageClass::UniformConstant),
            Storage::Parameter(Direction::In) => None,
            _ => Some(StorageClass::Function),
        }
    }

    fn parameter_type(&mut self, parameter: VarId) -> Id {
        let ty = self.type_id(self.module[parameter].ty);
        self.need_arithmetic(self.module[parameter].ty);
        match self.parameter_class(parameter) {
            Some(class) => self.pointer_type(class, ty),
            None => ty,
        }
    }

    fn declare_parameter(&mut self, parameter: VarId) {
        let (ty, id) = (self.parameter_type(parameter), self.id());
        self.functions.result(Op::FunctionParameter, ty, id, &[]);
        let class = self.parameter_class(parameter);
        match (class, self.module[parameter].ty) {
            (Some(_), ty) => self.decorate_aliasing(id, ty, Decoration::AliasedPointer),
            (None, Type::Reference(_)) => self.decorate(id, Decoration::Aliased),
            _ => {}
        }
        self.bind(parameter, Place { class, ..Place::value(id) });
    }

    fn bind(&mut self, var: VarId, place: Place) {
        let variable = &self.module[var];
        self.places[var.0 as usize] = place;
        self.name(place.id, variable.name);
        if self.is_relaxed(variable.ty, variable.precision) {
            self.decorate(place.id, Decoration::RelaxedPrecision);
        }
    }

    /// Arrays, and structs that may hold them, can be indexed only in memory. A debugger shows only what is there.
    fn needs_memory(&self, var: VarId) -> bool {
        self.stored[var.0 as usize]
            || matches!(self.module[var].ty, Type::Array(_) | Type::Struct(_))
            || self.options.debug
    }

    pub fn declare(&mut self, var: VarId, init: Option<ExprId>) {
        if matches!(self.module[var].storage, Storage::Const) {
            return;
        }
        let Some(init) = init else {
            self.declare_local(var);
            return;
        };
        // As an index, such a constant would make the module invalid, even in code that never runs.
        let is_negative = self.module.constant_integer(init).is_some_and(|value| (value as i32) < 0);
        if self.needs_memory(var) || is_negative {
            let (variable, value) = (self.declare_local(var), self.value(init));
            return self.code.instruction(Op::Store, &[variable, value]);
        }
        let (fresh, value) = (self.next_id, self.value(init));
        self.places[var.0 as usize] = Place::value(value);
        if value >= fresh && value == self.last_result {
            self.name(value, self.module[var].name);
        }
    }

    fn declare_local(&mut self, var: VarId) -> Id {
        let ty = self.module[var].ty;
        // A parameter's type holds the class, and a function may be given a global query as well as a local one.
        let place = if self.is_query(var) {
            let ty = self.type_id(ty);
            Place::pointer(self.global(StorageClass::Private, ty, None), StorageClass::Private, Form::Plain)
        } else {
            self.temporary(ty)
        };
        self.bind(var, place);
        place.id
    }

    /// A new variable of the open function.
    pub fn temporary(&mut self, ty: Type) -> Place {
        let (class, pointee) = (StorageClass::Function, self.type_id(ty));
        self.need_arithmetic(ty);
        let (pointer, id) = (self.pointer_type(class, pointee), self.id());
        self.functions.result(Op::Variable, pointer, id, &[class as u32]);
        self.decorate_aliasing(id, ty, Decoration::AliasedPointer);
        Place::pointer(id, class, Form::Plain)
    }

    pub fn call(&mut self, function: FuncId, arguments: Operands, ty: Type) -> Id {
        let (module, mark, id) = (self.module, self.stack.len, self.function_id(function));
        self.stack.push(id);
        let (parameters, arguments, mut at) = (&*module[function].parameters, &module[arguments], 0);
        while at < arguments.len() {
            let argument = match self.parameter_class(parameters[at]) {
                Some(class) => self.passed_pointer(arguments[at], class),
                None => self.passed_value(arguments[at]),
            };
            self.stack.push(argument);
            at += 1;
        }
        let ty = self.type_id(ty);
        self.op_stacked(Op::FunctionCall, ty, mark)
    }

    /// NVIDIA's driver computes relaxed floats as halves, and gives a parameter the width of its first argument. It then
    /// fails on a call with the other width. What is loaded from a variable always has 32 bits.
    fn passed_value(&mut self, argument: ExprId) -> Id {
        let value = self.value(argument);
        let ty = self.module[argument].ty;
        if self.relaxed.is_empty() || ty.scalar() != Some(Scalar::F32) || self.relaxed.binary_search(&value).is_err() {
            return value;
        }
        let place = self.spill(value, ty);
        self.decorate(place.id, Decoration::RelaxedPrecision);
        self.load(place, ty)
    }

    /// SPIR-V passes only a whole variable, or an element of an array of descriptors.
    fn passed_pointer(&mut self, argument: ExprId, class: StorageClass) -> Id {
        let (node, place) = (&self.module[argument], self.pointer(argument));
        if place.class.is_none() || (class == StorageClass::Private && !matches!(node.kind, ExprKind::Var(_))) {
            self.span = node.span;
            let ty = self.module.type_name(node.ty);
            self.unsupported(format!("in SPIR-V, a function can be given only a whole variable of the type `{ty}`"));
        }
        place.id
    }

    fn find_stores(&mut self, block: &[Stmt]) {
        let mut at = 0;
        while at < block.len() {
            match block[at].kind {
                StmtKind::Store(place, value) => {
                    self.mark_stored(place);
                    self.find_outputs(value);
                }
                StmtKind::Declare(_, Some(call)) | StmtKind::Evaluate(call) | StmtKind::Return(Some(call)) => {
                    self.find_outputs(call);
                }
                _ => block[at].each_block(&mut |inner| self.find_stores(inner)),
            }
            at += 1;
        }
    }

    fn find_outputs(&mut self, expr: ExprId) {
        let module = self.module;
        match module[expr].kind {
            ExprKind::Call(function, arguments) if !module[function].pure => {
                for (&parameter, &argument) in module[function].parameters.iter().zip(&module[arguments]) {
                    if !matches!(module[parameter].storage, Storage::Parameter(Direction::In)) {
                        self.mark_stored(argument);
                    }
                }
            }
            ExprKind::Builtin(builtin, arguments) if builtin.has_effects() => {
                for (position, &argument) in (0..).zip(&module[arguments]) {
                    if builtin.is_output(position) {
                        self.mark_stored(argument);
                    }
                }
            }
            _ => {}
        }
    }

    fn mark_stored(&mut self, place: ExprId) {
        if let Some(var) = self.module.root(place) {
            self.stored[var.0 as usize] = true;
        }
    }
}
