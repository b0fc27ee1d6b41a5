//! The state of the reader: what each id has become.

use std::collections::{BTreeMap, HashMap, HashSet};

use shadebake_types::Stage;
use spirv::{Decoration, Op};

use super::comparisons::Comparisons;
use super::fault::{Fault, Read, damaged, unsupported};
use super::notes::{Notes, Subject};
use super::parse::{Instruction, Parsed};
use crate::base::names::Name;
use crate::base::source::Span;
use crate::front::draft::Locals;
use crate::front::draft::layout::Stated;
use crate::ir::build::{Builder, Term};
use crate::ir::*;

#[derive(Clone, Copy)]
pub enum Value {
    Unknown,
    /// It is not needed unless it is used, which meets the fault at this position of [`Reader::faults`].
    Faulty(usize),
    Type(Type, Traits),
    /// A constant, the variable that holds a value, a nested value, or the place of an image or a sampler.
    Expr(ExprId),
    /// A texture and a sampler.
    Pair([ExprId; 2]),
    Pointer(Pointer),
    Function(FuncId),
    Block(Visit),
}

#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// The levels of structs and arrays, and the members at any depth.
    pub depth: u32,
    pub members: u32,
    /// Whether it is or holds a runtime array, or something opaque.
    pub is_unsized: bool,
    pub is_opaque: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    Reached,
    Read,
}

/// Where a pointer leads. One that has no place in the IR gets one after more indices.
#[derive(Clone, Copy)]
pub enum Pointer {
    Place(ExprId),
    /// A block whose only member is the IR's block.
    Wrapper(ExprId),
    /// The variable `id`, or a part of it, where that is built in or a block of such.
    Builtin {
        id: u32,
        vertex: Option<ExprId>,
        member: Option<u32>,
    },
    /// The `OpImageTexelPointer` that has this id.
    Texel(u32),
}

/// A construct around the block that is being read, with the ids of its blocks.
pub enum Construct {
    If {
        merge: u32,
    },
    Loop {
        merge: u32,
        continuing: u32,
    },
    /// The continue construct of a loop. Its last block may choose whether the loop goes on.
    Step {
        header: u32,
        merge: u32,
        goes_on: Option<ExprId>,
    },
    Switch {
        merge: u32,
        cases: Vec<u32>,
        /// The case that the one being read falls into.
        falls_to: Option<u32>,
        /// Set where a case leaves the loop around the `switch`.
        leaves_loop: Option<ExprId>,
    },
}

type Members = Vec<(Name, Type)>;

pub struct Reader<'r, 'b> {
    /// Its span is the instruction that is being read.
    pub b: Builder<'b>,
    pub parsed: &'r Parsed<'r>,
    pub notes: &'r Notes<'r>,
    pub entry: Instruction<'r>,
    pub stage: Stage,
    /// The position of the file.
    pub start: u32,
    /// By instruction.
    pub values: Vec<Value>,
    pub faults: Vec<Fault>,
    /// By instruction: whether its value is [nested](super::nesting) in its user. It may be empty.
    pub nested: Vec<bool>,
    /// The first reason why only the interface can be read.
    pub refusal: Option<(Box<Fault>, Span)>,
    pub comparisons: Comparisons,
    pub has_nonuniform: bool,
    pub has_precise: bool,
    /// The ids of the imports of `GLSL.std.450`, and of the instruction sets that only describe.
    pub std450: Vec<u32>,
    pub remarks: Vec<u32>,
    pub stated: Stated,
    /// The structs that have a name and members, which SPIR-V repeats for each layout.
    pub structs: HashMap<(Name, Members), Vec<StructId>>,
    /// The names of resources that come from their bindings, or from the types of their blocks.
    pub resource_names: HashSet<String>,
    pub constant_ids: HashSet<u32>,
    /// By name: the id of the last struct with such a member.
    pub member_of: Vec<u32>,
    /// By the id of a physical pointer's type: the variable that stands for what it points at.
    pub pointees: Vec<(u32, VarId)>,
    /// By expression: the values that were put together from others, and the tables that hold constant arrays.
    pub origins: BTreeMap<u32, ExprId>,
    /// How many more parts of composites may be copied one by one.
    pub room: u32,
    pub by_reference: Vec<VarId>,
    /// The outputs that have initializers, each with that.
    pub initialized: Vec<[u32; 2]>,
    /// The ids of the functions that are called and not yet read.
    pub waiting: Vec<u32>,
    /// Those of the function that is being read, if any.
    pub locals: Option<Locals>,
    /// Those around the block that is being read, innermost last.
    pub constructs: Vec<Construct>,
    /// How deep statements nest there, and at the top of the innermost case.
    pub depth: u32,
    pub depth_of_case: u32,
}

impl<'r, 'b> Reader<'r, 'b> {
    pub fn enter(&mut self, instruction: &Instruction<'_>) {
        let start = self.start + 4 * instruction.at;
        self.b.span = Span { start, end: start + 4 };
    }

    /// Notes that the module can only pass through, unless it is invalid.
    pub fn defer(&mut self, result: Read<()>) -> Read<()> {
        match result {
            Err(fault) if fault.code != crate::base::diagnostic::Code::InvalidSpirv => {
                self.refusal.get_or_insert((fault, self.b.span));
                Ok(())
            }
            _ => result,
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Read<Value> {
        match self.values[self.parsed.position(id)?] {
            Value::Faulty(at) => Err(self.fault(at)),
            value => Ok(value),
        }
    }

    #[cold]
    fn fault(&self, at: usize) -> Box<Fault> {
        Box::new(self.faults[at].clone())
    }

    #[inline]
    pub fn set(&mut self, id: u32, value: Value) -> Read<()> {
        self.values[self.parsed.position(id)?] = value;
        Ok(())
    }

    #[inline]
    pub fn traits(&self, id: u32) -> Read<(Type, Traits)> {
        if let Value::Type(ty, traits) = self.get(id)? { Ok((ty, traits)) } else { self.no_type(id) }
    }

    #[cold]
    fn no_type(&self, id: u32) -> Read<(Type, Traits)> {
        match self.parsed.definition(id)?.op {
            Op::TypePointer => unsupported("a pointer as a value"),
            _ => damaged(format!("%{id} is not the type of a value")),
        }
    }

    #[inline]
    pub fn ty(&self, id: u32) -> Read<Type> {
        Ok(self.traits(id)?.0)
    }

    /// The type of what a local may hold.
    #[inline]
    pub fn plain_type(&self, id: u32) -> Read<Type> {
        match self.traits(id)? {
            (Type::Void, _) | (_, Traits { is_unsized: true, .. }) => damaged("a value has a type without a size"),
            (_, Traits { is_opaque: true, .. }) => unsupported("an image or a sampler in a variable or a choice"),
            (ty, _) => Ok(ty),
        }
    }

    /// The id of the type that a pointer's type points at.
    pub fn pointee(&self, pointer: u32) -> Read<u32> {
        match self.parsed.definition(pointer)? {
            own if own.op == Op::TypePointer => Ok(own.word(1)),
            own if own.op == Op::TypeUntypedPointerKHR => unsupported("an untyped pointer"),
            _ => damaged(format!("%{pointer} is not the type of a pointer")),
        }
    }

    #[inline]
    pub fn value(&mut self, id: u32) -> Read<Term<'b>> {
        match self.get(id)? {
            Value::Expr(expr) if !matches!(self.b.of(expr).ty, Type::Array(_)) => Ok(self.b.of(expr)),
            _ => self.other_value(id),
        }
    }

    /// A constant array is read from a table.
    fn other_value(&mut self, id: u32) -> Read<Term<'b>> {
        let term = match self.get(id)? {
            Value::Expr(expr) => self.b.of(expr),
            Value::Pointer(_) => return unsupported("a pointer as a value"),
            Value::Pair(_) => return unsupported("a texture that is passed on with its sampler"),
            _ => return damaged(format!("%{id} is not a value here")),
        };
        let (Term { kind: ExprKind::Const(value), ty: Type::Array(_), .. }, Some(_)) = (term, &self.locals) else {
            return Ok(term);
        };
        let b = self.b;
        let table = self.origins.entry(term.id.0).or_insert_with(|| {
            let var = b.variable("", term.ty, Precision::None, Storage::Const);
            b.module_mut()[var].init = Some(term.id);
            b.module_mut()[var].value = Some(value);
            b.var(var).id
        });
        Ok(b.of(*table))
    }

    pub fn values(&mut self, ids: &[u32]) -> Read<Vec<Term<'b>>> {
        let mut values = Vec::with_capacity(ids.len());
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    /// A scalar or a vector whose components pass `test`.
    pub fn numbers(&mut self, id: u32, test: fn(Scalar) -> bool) -> Read<Term<'b>> {
        let term = self.value(id)?;
        match term.ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) if test(scalar) => Ok(term),
            ty => damaged(format!("the operand %{id} cannot be a `{}`", self.b.module().type_name(ty))),
        }
    }

    /// Integers of any type, as `int`s.
    pub fn ints(&mut self, id: u32) -> Read<Term<'b>> {
        Ok(self.numbers(id, Scalar::is_integer)?.to(Scalar::I32))
    }

    /// The value of a constant integer or `bool`.
    pub fn literal(&mut self, id: u32) -> Read<u32> {
        let term = self.value(id)?;
        let value = self.b.module().constant_integer(term.id);
        value.map_or_else(|| unsupported("a variable where a constant is needed"), |value| Ok(value as u32))
    }

    pub fn precision(&self, subject: Subject, ty: Type) -> Precision {
        let module = self.b.module();
        if !module.facts.has_precisions {
            return Precision::None;
        }
        match module.innermost(ty) {
            inner if !matches!(inner, Type::Image(_)) && !inner.scalar().is_some_and(is_word) => Precision::None,
            _ if self.notes.has(subject, Decoration::RelaxedPrecision) => Precision::Medium,
            _ => Precision::High,
        }
    }

    pub fn locals(&mut self) -> Read<&mut Locals> {
        self.locals.as_mut().map_or_else(|| unsupported("this operation on specialization constants"), Ok)
    }

    /// Evaluates `value` here, once. A constant needs no such thing.
    pub fn keep(&mut self, value: Term<'b>) -> Term<'b> {
        self.locals.as_mut().map_or(value, |locals| locals.keep(value))
    }

    /// `value` as a `ty`, which may have integers of the other sign.
    #[inline]
    pub fn as_type(&self, value: Term<'b>, ty: Type) -> Read<Term<'b>> {
        if value.ty == ty { Ok(value) } else { self.with_other_sign(value, ty) }
    }

    fn with_other_sign(&self, value: Term<'b>, ty: Type) -> Read<Term<'b>> {
        match (value.ty.scalar(), ty.scalar()) {
            (Some(from), Some(to)) if from.is_integer() && to.is_integer() && value.ty.with_scalar(to) == ty => {
                Ok(value.to(to))
            }
            _ => {
                let [found, wanted] = [value.ty, ty].map(|ty| self.b.module().type_name(ty));
                damaged(format!("a `{found}` stands where a `{wanted}` must"))
            }
        }
    }

    pub fn is_nested(&self, id: u32) -> bool {
        self.parsed.find(id).is_some_and(|at| at < self.nested.len() && self.nested[at])
    }

    /// Makes `value` the result of `instruction`.
    pub fn define(&mut self, instruction: &Instruction<'_>, value: Term<'b>) -> Read<()> {
        let value = self.as_type(value, self.plain_type(instruction.ty)?)?;
        if self.locals.is_none() {
            return self.derive_constant(instruction, value);
        }
        // An array or a struct may be stored part by part, so it must not change meanwhile.
        if self.is_nested(instruction.id) && !self.notes.is_named(instruction.id) && value.ty.scalar().is_some() {
            return self.set(instruction.id, Value::Expr(value.id));
        }
        let subject = (instruction.id, None);
        let b = self.b;
        let name = self.notes.local_name(instruction.id);
        let precision = self.precision(subject, value.ty);
        let result = self.locals()?.value(b, &name, value.ty, precision);
        if let (ExprKind::Var(var), true) = (result.kind, self.has_precise) {
            b.module_mut()[var].qualifiers.precise = self.notes.has(subject, Decoration::NoContraction);
        }
        result.store(value);
        self.set(instruction.id, Value::Expr(result.id))
    }

    /// Counts parts that are copied one by one.
    pub fn spend(&mut self, parts: u32) -> Read<()> {
        let left = self.room.checked_sub(parts);
        self.room = left.unwrap_or(0);
        left.map_or_else(|| super::fault::past_limit(MOST_PARTS, "parts in the composites that it copies"), |_| Ok(()))
    }
}

pub const MOST_PARTS: u32 = 1 << 18;

fn is_word(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32)
}
