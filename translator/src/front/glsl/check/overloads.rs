//! The shader's own functions of one name.

use std::collections::HashMap;

use crate::front::glsl::library::Signature;
use crate::ir::Type;

/// So many are searched in turn, which is quicker than hashing.
const FEW: usize = 16;

#[derive(Default)]
pub struct Overloads {
    pub all: Vec<Signature>,
    /// The positions of those after the first few, by the types of their parameters.
    later: HashMap<Vec<Type>, usize>,
}

impl Overloads {
    pub fn add(&mut self, signature: Signature, types: &[Type]) {
        if self.all.len() >= FEW {
            self.later.insert(types.to_vec(), self.all.len());
        }
        self.all.push(signature);
    }

    /// The one whose parameters have exactly these types.
    pub fn exact(&self, types: &[Type]) -> Option<&Signature> {
        let mut few = &self.all[..self.all.len().min(FEW)];
        while let [signature, rest @ ..] = few {
            if signature.takes_exactly(types) {
                return Some(signature);
            }
            few = rest;
        }
        if self.later.is_empty() { None } else { self.later.get(types).map(|&at| &self.all[at]) }
    }
}
