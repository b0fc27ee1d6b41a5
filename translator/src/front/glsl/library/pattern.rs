//! The specification's notation for families of overloads, such as `genType max(genType, float)`.

use super::signature::{Callee, Mode, Parameter, Signature};
use crate::front::glsl::feature;
use crate::front::glsl::gate::{Context, Gate};
use crate::ir::{Scalar, Type};

/// A type whose components or size may depend on the call.
#[derive(Clone, Copy)]
pub struct Pattern {
    /// `None` is the component type that the overload is for.
    scalar: Option<Scalar>,
    shape: Shape,
    mode: Mode,
}

#[derive(Clone, Copy)]
enum Shape {
    /// A scalar or a vector, of one size throughout the call.
    Gen,
    /// The same, but never a scalar.
    Vector,
    Size(u8),
    Matrix,
    Square,
    Transposed,
    /// A vector with a component for each column, where `Vector` has one for each row.
    Columns,
    /// `Gen`, with the signed integers of the same width.
    Signed,
    Exactly(Type),
}

const fn generic(shape: Shape) -> Pattern {
    Pattern { scalar: None, shape, mode: Mode::In }
}

pub const GEN: Pattern = generic(Shape::Gen);
pub const VEC: Pattern = generic(Shape::Vector);
pub const ONE: Pattern = generic(Shape::Size(1));
pub const MAT: Pattern = generic(Shape::Matrix);
pub const SQUARE: Pattern = generic(Shape::Square);
pub const TRANSPOSED: Pattern = generic(Shape::Transposed);
pub const COLUMNS: Pattern = generic(Shape::Columns);

pub const fn sized(size: u8) -> Pattern {
    generic(Shape::Size(size))
}

pub const fn exactly(ty: Type) -> Pattern {
    generic(Shape::Exactly(ty))
}

impl Pattern {
    pub const fn of(self, scalar: Scalar) -> Self {
        Self { scalar: Some(scalar), ..self }
    }

    pub const fn signed(self) -> Self {
        Self { shape: Shape::Signed, ..self }
    }

    pub const fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    #[inline]
    fn instance(&self, scalar: Scalar, (columns, rows): (u8, u8)) -> Type {
        let scalar = match self.scalar {
            Some(fixed) => fixed,
            None => scalar,
        };
        match self.shape {
            Shape::Gen | Shape::Vector => Type::vector(scalar, rows),
            Shape::Signed => {
                Type::vector([Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64][scalar.bytes().ilog2() as usize], rows)
            }
            Shape::Size(size) => Type::vector(scalar, size),
            Shape::Matrix => Type::Matrix(scalar, columns, rows),
            Shape::Square => Type::Matrix(scalar, rows, rows),
            Shape::Transposed => Type::Matrix(scalar, rows, columns),
            Shape::Columns => Type::Vector(scalar, columns),
            Shape::Exactly(ty) => ty,
        }
    }
}

/// The overloads of one line of the specification.
pub struct Family {
    pub callee: Callee,
    pub scalars: &'static [Scalar],
    pub result: Pattern,
    pub parameters: &'static [Pattern],
}

impl Family {
    /// The overload that takes exactly `arguments`.
    pub fn exact(&self, arguments: &[Type], gate: Gate, context: &Context) -> Option<Signature> {
        if arguments.len() != self.parameters.len() {
            return None;
        }
        let size = self.size(arguments);
        let mut choice = 0;
        while choice < self.scalars.len() {
            let (scalar, mut at) = (self.scalars[choice], 0);
            while at < arguments.len() && self.parameters[at].instance(scalar, size) == arguments[at] {
                at += 1;
            }
            if at == arguments.len() {
                return Some(self.instance(scalar, size, gate, context));
            }
            choice += 1;
        }
        None
    }

    /// Adds an overload for each component type, at the size that `arguments` suggest.
    pub fn overloads(&self, arguments: &[Type], gate: Gate, context: &Context, overloads: &mut Vec<Signature>) {
        let size = self.size(arguments);
        for &scalar in self.scalars {
            if context.allows(&feature::arithmetic(scalar)) {
                overloads.push(self.instance(scalar, size, gate, context));
            }
        }
    }

    /// The columns and rows that the first arguments of each shape set. No conversion changes a shape.
    fn size(&self, arguments: &[Type]) -> (u8, u8) {
        let (mut columns, mut rows) = (2, 1);
        let mut at = self.parameters.len();
        while at > 0 {
            at -= 1;
            let argument = if at < arguments.len() { arguments[at] } else { Type::Void };
            match (self.parameters[at].shape, argument) {
                (Shape::Gen, Type::Scalar(_)) => rows = 1,
                (Shape::Gen | Shape::Vector, Type::Vector(_, size)) => rows = size,
                (Shape::Matrix | Shape::Square, Type::Matrix(_, across, down)) => (columns, rows) = (across, down),
                (Shape::Columns, Type::Vector(_, size)) => columns = size,
                (Shape::Vector | Shape::Matrix | Shape::Square, _) if rows == 1 => rows = 2,
                _ => {}
            }
        }
        (columns, rows)
    }

    fn instance(&self, scalar: Scalar, size: (u8, u8), gate: Gate, context: &Context) -> Signature {
        let mut signature = Signature::new(self.callee, self.result.instance(scalar, size), gate);
        if !matches!(scalar, Scalar::F32) {
            signature.need(feature::arithmetic(scalar), context);
        }
        for pattern in self.parameters {
            signature.parameters.push(Parameter { ty: pattern.instance(scalar, size), mode: pattern.mode });
        }
        signature
    }
}
