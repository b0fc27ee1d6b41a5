//! Finds the samplers that compare. The IR has that in their types, and SPIR-V only in the instructions that use them.

use spirv::Op;

use super::parse::Parsed;

/// By instruction: the ids that hand one sampler on form a set, and each set knows how it is used.
#[derive(Default)]
pub struct Comparisons {
    parents: Vec<usize>,
    uses: Vec<Option<bool>>,
}

impl Comparisons {
    pub fn of(parsed: &Parsed<'_>) -> Self {
        let is_depth = |own: &super::parse::Instruction<'_>| own.op == Op::TypeImage && own.word(2) == 1;
        if !parsed.instructions.iter().any(|own| compares(own.op) == Some(true) || is_depth(own)) {
            return Self::default();
        }
        let count = parsed.instructions.len();
        let mut found = Self { parents: Vec::from_iter(0..count), uses: vec![None; count] };
        for (at, own) in parsed.instructions.iter().enumerate() {
            let operand = |at: usize| parsed.position(own.word(at)).ok();
            match own.op {
                Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => found.join(at, operand(0)),
                Op::SampledImage => found.join(at, operand(1)),
                Op::FunctionCall => {
                    let after = (operand(0).unwrap_or(count) + 1..count).map(|at| (at, parsed.instructions[at].op));
                    let header =
                        after.take_while(|(_, op)| matches!(op, Op::FunctionParameter | Op::Line | Op::NoLine));
                    for (position, (parameter, _)) in header.filter(|own| own.1 == Op::FunctionParameter).enumerate() {
                        found.join(parameter, operand(1 + position));
                    }
                }
                _ => {}
            }
        }
        for own in &parsed.instructions {
            if let (Some(compares), Ok(sampler)) = (compares(own.op), parsed.position(own.word(0))) {
                let root = found.root(sampler);
                found.uses[root] = found.uses[root].max(Some(compares));
            }
        }
        found.uses = Vec::from_iter((0..count).map(|at| {
            let root = found.root(at);
            found.uses[root]
        }));
        found
    }

    /// Whether any use of the sampler that the instruction at `position` gives compares, if there is a use.
    pub fn at(&self, position: usize) -> Option<bool> {
        *self.uses.get(position)?
    }

    fn root(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    fn join(&mut self, one: usize, other: Option<usize>) {
        let [one, other] = [one, other.unwrap_or(one)].map(|at| self.root(at));
        self.parents[one] = other;
    }
}

/// Whether an instruction that reads through a sampler compares.
pub fn compares(op: Op) -> Option<bool> {
    use Op::*;
    match op {
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageDrefGather => Some(true),
        ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => Some(true),
        ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod | ImageSparseDrefGather => Some(true),
        ImageSampleImplicitLod | ImageSampleExplicitLod | ImageGather => Some(false),
        ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => Some(false),
        ImageSparseSampleImplicitLod | ImageSparseSampleExplicitLod | ImageSparseGather => Some(false),
        _ => None,
    }
}
