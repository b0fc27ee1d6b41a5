//! A row of the tables of built-in functions, and the short forms that the tables are written in.

use shadebake_types::Stage;

use super::pattern::*;
use super::signature::{Callee, Mode, Signature};
use super::texture::{OldName, Residency};
use super::{atomic, image, texture};
use crate::front::glsl::extension::Extension as X;
use crate::front::glsl::feature::*;
use crate::front::glsl::gate::{Context, Gate, Profile, since, with};
use crate::ir::Scalar::{Bool, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::ir::{Access, AtomicOp, Builtin, Dim, Module, Scalar, TextureAccess, TextureFunction, TextureOffset, Type};

pub struct Row {
    pub name: &'static str,
    pub gate: Gate,
    form: Form,
}

enum Form {
    Family(Family),
    Texture(TextureFunction, Option<OldName>, Residency),
    Image(Builtin),
    Atomic(Access),
    /// The overload follows from the arguments by a rule of its own.
    Rule(Rule),
}

pub type Rule = fn(&[Type], &mut Module) -> Option<Signature>;

impl Row {
    /// The overload that takes exactly `arguments`, where that is quick to tell.
    pub fn exact(&self, arguments: &[Type], context: &Context) -> Option<Signature> {
        match &self.form {
            Form::Family(family) => family.exact(arguments, self.gate, context),
            _ => None,
        }
    }

    /// Adds the overloads that a call with `arguments` could mean.
    pub fn overloads(&self, arguments: &[Type], context: &Context, module: &mut Module, found: &mut Vec<Signature>) {
        match (&self.form, arguments) {
            (Form::Family(family), _) => family.overloads(arguments, self.gate, context, found),
            (&Form::Texture(function, old, residency), &[Type::Image(image), ..])
                if old.is_none_or(|old| old.takes(image)) =>
            {
                let first = found.len();
                texture::overloads(function, residency, image, self.gate, context, module, found);
                if old.is_some() && image.shadow && !context.language.es {
                    for signature in &mut found[first..] {
                        signature.callee = Callee::OldShadow(Builtin::Texture(function));
                        signature.result = Type::Vector(F32, 4);
                    }
                }
            }
            (&Form::Image(builtin), &[Type::Image(image), ..]) => {
                found.extend(image::overload(builtin, image, self.gate, context));
            }
            (&Form::Atomic(access), &[first, ..])
                if self.name.starts_with("image") == matches!(first, Type::Image(_)) =>
            {
                atomic::overloads(access, first, self.gate, context, found);
            }
            (Form::Rule(rule), _) => {
                found.extend(rule(arguments, module).map(|signature| Signature { gate: self.gate, ..signature }));
            }
            _ => {}
        }
    }
}

/// A family of overloads: its name and meaning, its gate, its component types, its result and its parameters.
pub const fn f(
    name: &'static str,
    builtin: Builtin,
    gate: Gate,
    scalars: &'static [Scalar],
    result: Pattern,
    parameters: &'static [Pattern],
) -> Row {
    lowered(name, Callee::Builtin(builtin), gate, scalars, result, parameters)
}

/// A function without parameters or a result.
pub const fn action(name: &'static str, builtin: Builtin, gate: Gate) -> Row {
    f(name, builtin, gate, &[F32], VOID, &[])
}

pub const fn noise(name: &'static str, size: u8) -> Row {
    let family = Family { callee: Callee::Noise, scalars: &[F32], result: sized(size), parameters: &[GEN] };
    Row { name, gate: DESKTOP.under(Profile::Opengl), form: Form::Family(family) }
}

/// Like [`f`], for a function that is held as something other than one built-in.
pub const fn lowered(
    name: &'static str,
    callee: Callee,
    gate: Gate,
    scalars: &'static [Scalar],
    result: Pattern,
    parameters: &'static [Pattern],
) -> Row {
    Row { name, gate, form: Form::Family(Family { callee, scalars, result, parameters }) }
}

pub const fn resized(name: &'static str, builtin: Builtin, result: Pattern, parameters: &'static [Pattern]) -> Row {
    lowered(name, Callee::Resized(builtin), SIZED_TYPES, &[I8, U8, I16, U16, I64, U64], result, parameters)
}

pub const fn by_rule(name: &'static str, gate: Gate, rule: Rule) -> Row {
    Row { name, gate, form: Form::Rule(rule) }
}

pub const fn access(name: &'static str, access: Access, gate: Gate) -> Row {
    Row { name, gate, form: Form::Atomic(access) }
}

pub const fn atomic(name: &'static str, op: AtomicOp) -> Row {
    access(name, Access::Modify(op), since(310, 430).or(&[X::StorageBuffer, X::ComputeShader]))
}

pub const fn counter(name: &'static str, op: AtomicOp) -> Row {
    let parameters: &[Pattern] = if matches!(op, AtomicOp::CompSwap) { &[COUNTER, ONE, ONE] } else { &[COUNTER, ONE] };
    let gate = if matches!(name.as_bytes(), [.., b'A', b'R', b'B']) { with(&[X::AtomicCounterOps]) } else { V460 };
    f(name, Builtin::CounterAtomic(op), gate, &[U32], ONE, parameters)
}

pub const fn on_image(name: &'static str, builtin: Builtin, gate: Gate) -> Row {
    Row { name, gate, form: Form::Image(builtin) }
}

pub const fn image_atomic(name: &'static str, op: AtomicOp) -> Row {
    access(name, Access::Modify(op), since(320, 420).or(&[X::ImageLoadStore, X::EsImageAtomic]))
}

/// Whether `word` is a part of `name`.
const fn says(name: &str, word: &str) -> bool {
    let (name, word) = (name.as_bytes(), word.as_bytes());
    let (mut start, mut matched) = (0, 0);
    while matched < word.len() && start + word.len() <= name.len() {
        (start, matched) = if name[start + matched] == word[matched] { (start, matched + 1) } else { (start + 1, 0) };
    }
    matched == word.len()
}

/// The name of a texture function says what it does.
const fn texture_function(name: &str) -> TextureFunction {
    let access = match () {
        _ if says(name, "Lod") => TextureAccess::Lod,
        _ if says(name, "Grad") => TextureAccess::Grad,
        _ if says(name, "Fetch") => TextureAccess::Fetch,
        _ if says(name, "Gather") => TextureAccess::Gather,
        _ => TextureAccess::Sample,
    };
    let offset = match () {
        _ if says(name, "Offsets") => TextureOffset::Four,
        _ if says(name, "Offset") => TextureOffset::One,
        _ => TextureOffset::None,
    };
    TextureFunction { access, projective: says(name, "Proj"), offset }
}

pub const fn tex(name: &'static str, gate: Gate) -> Row {
    let residency = Residency { sparse: says(name, "sparse"), clamps: says(name, "Clamp") };
    Row { name, gate, form: Form::Texture(texture_function(name), None, residency) }
}

/// A texture function whose name also says which sampler it takes.
pub const fn old(name: &'static str, gate: Gate) -> Row {
    let dim = match () {
        _ if says(name, "1D") => Dim::D1,
        _ if says(name, "Rect") => Dim::Rect,
        _ if says(name, "2D") => Dim::D2,
        _ if says(name, "3D") => Dim::D3,
        _ => Dim::Cube,
    };
    let sampler = OldName { dim, arrayed: says(name, "Array"), shadow: says(name, "shadow") };
    Row {
        name,
        gate: gate.under(Profile::Legacy),
        form: Form::Texture(texture_function(name), Some(sampler), Residency { sparse: false, clamps: false }),
    }
}

/// An old function with a level: the row for vertex shaders, which always have it.
pub const fn old_in_vertex(name: &'static str) -> Row {
    old(name, if says(name, "texture") { ALWAYS } else { DESKTOP }.only_in(&[Stage::Vertex]))
}

pub const VOID: Pattern = exactly(Type::Void);
pub const BOOL: Pattern = exactly(Type::BOOL);
pub const INT: Pattern = exactly(Type::INT);
pub const UINT: Pattern = exactly(Type::UINT);
pub const CONSTANT: Pattern = INT.mode(Mode::Constant);
pub const COUNTER: Pattern = exactly(Type::AtomicCounter);
pub const GEN_BOOL: Pattern = GEN.of(Bool);
pub const GEN_INT: Pattern = GEN.of(I32);
pub const VEC_BOOL: Pattern = VEC.of(Bool);
pub const OUT: Pattern = GEN.mode(Mode::Out);
pub const INTERPOLANT: Pattern = GEN.mode(Mode::Interpolant);

/// The floats that have the transcendental functions.
pub const SHORT: &[Scalar] = &[F32, F16];
pub const FLOATS: &[Scalar] = &[F32, F64, F16];
pub const SIGNED: &[Scalar] = &[I32, I64, I16, I8];
pub const INTEGERS: &[Scalar] = &[I32, U32, I64, U64, I16, U16, I8, U8];
pub const NUMBERS: &[Scalar] = &[F32, I32, U32, F64, F16, I64, U64, I16, U16, I8, U8];
pub const ANY: &[Scalar] = &[F32, I32, U32, Bool, F64, F16, I64, U64, I16, U16, I8, U8];
