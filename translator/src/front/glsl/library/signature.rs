//! One overload of a function, with concrete types.

use crate::front::glsl::feature::ALWAYS;
use crate::front::glsl::gate::{Context, Gate};
use crate::ir::{Builtin, FuncId, Type};

#[derive(Clone)]
pub struct Signature {
    pub callee: Callee,
    pub result: Type,
    pub parameters: Vec<Parameter>,
    /// Of the gates that the overload stands behind, one that is closed if any is.
    pub gate: Gate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    User(FuncId),
    Builtin(Builtin),
    /// `shadow2D` and its kin, which give the comparison as a luminance.
    OldShadow(Builtin),
    /// `noise1` to `noise4`, which give zero (GLSL 4.60, 8.15).
    Noise,
    /// `expectEXT` and `assumeEXT`, which only advise the optimiser. A result is the first argument.
    Advice,
    /// `ballotARB`, which gives the first 64 bits of `subgroupBallot`.
    Ballot,
    /// A function of bits on integers that are not 32 bits wide. Narrower ones are widened for it.
    Resized(Builtin),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
    /// A constant expression.
    Constant,
    /// A buffer or shared variable.
    Memory,
    /// An input of the shader.
    Interpolant,
}

impl Signature {
    pub fn new(callee: Callee, result: Type, gate: Gate) -> Self {
        Self { callee, result, parameters: Vec::with_capacity(4), gate }
    }

    pub fn user(function: FuncId, result: Type, parameters: Vec<Parameter>) -> Self {
        Self { callee: Callee::User(function), result, parameters, gate: ALWAYS }
    }

    pub fn takes_exactly(&self, types: &[Type]) -> bool {
        let (parameters, mut at) = (&self.parameters[..], 0);
        while at < types.len() && at < parameters.len() && parameters[at].ty == types[at] {
            at += 1;
        }
        at == types.len() && at == parameters.len()
    }

    /// Adds an `in` parameter.
    pub fn take(&mut self, ty: Type) {
        self.parameters.push(Parameter { ty, mode: Mode::In });
    }

    pub fn take_constant(&mut self, ty: Type) {
        self.parameters.push(Parameter { ty, mode: Mode::Constant });
    }

    /// Puts the overload behind one more gate.
    pub fn need(&mut self, gate: Gate, context: &Context) {
        if context.allows(&self.gate) && (!context.allows(&gate) || context.warned(&gate).is_some()) {
            self.gate = gate;
        }
    }
}
