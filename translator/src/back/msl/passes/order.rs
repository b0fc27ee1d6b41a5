//! What a memory barrier, or the semantics of a function of `GL_KHR_memory_scope_semantics`, puts in order.

use crate::ir::*;

/// Ordered by width: each holds those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Invocation,
    Subgroup,
    Workgroup,
    Device,
}

impl Scope {
    /// Of one of the `gl_Scope` constants.
    pub fn of(module: &Module, constant: ExprId) -> Self {
        match module.constant_integer(constant) {
            Some(4) => Self::Invocation,
            Some(3) => Self::Subgroup,
            Some(2) => Self::Workgroup,
            _ => Self::Device,
        }
    }

    /// The invocations that wait at `builtin`, if it is a barrier without arguments.
    pub fn waiting_at(builtin: Builtin) -> Option<Self> {
        match builtin {
            Builtin::Barrier => Some(Self::Workgroup),
            Builtin::Subgroup(Subgroup::Barrier) => Some(Self::Subgroup),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Memories {
    pub shared: bool,
    pub buffers: bool,
    pub images: bool,
}

#[derive(Clone, Copy)]
pub struct Order {
    pub scope: Scope,
    pub memories: Memories,
    pub acquires: bool,
    pub releases: bool,
}

impl Order {
    /// Of a memory barrier without arguments.
    pub fn of_fence(builtin: Builtin) -> Option<Self> {
        let (scope, [shared, buffers, images]) = match builtin {
            Builtin::MemoryBarrier => (Scope::Device, [true; 3]),
            Builtin::MemoryBarrierBuffer | Builtin::MemoryBarrierAtomicCounter => (Scope::Device, [false, true, false]),
            Builtin::MemoryBarrierImage => (Scope::Device, [false, false, true]),
            Builtin::MemoryBarrierShared => (Scope::Workgroup, [true, false, false]),
            Builtin::GroupMemoryBarrier => (Scope::Workgroup, [true; 3]),
            Builtin::Subgroup(Subgroup::MemoryBarrier) => (Scope::Subgroup, [true; 3]),
            Builtin::Subgroup(Subgroup::MemoryBarrierShared) => (Scope::Subgroup, [true, false, false]),
            Builtin::Subgroup(Subgroup::MemoryBarrierBuffer) => (Scope::Subgroup, [false, true, false]),
            Builtin::Subgroup(Subgroup::MemoryBarrierImage) => (Scope::Subgroup, [false, false, true]),
            _ => return None,
        };
        Some(Self { scope, memories: Memories { shared, buffers, images }, acquires: true, releases: true })
    }

    /// Of a function whose arguments end with a scope and semantics. Also gives the number of those before them.
    pub fn of_call(module: &Module, builtin: Builtin, arguments: &[ExprId]) -> Option<(Self, usize)> {
        const SWAP: Access = Access::Modify(AtomicOp::CompSwap);
        let Builtin::Optional(function) = builtin else { return None };
        let usual = match function {
            Optional::Atomic(SWAP) | Optional::ImageAtomic(SWAP) => arguments.len() - 5,
            Optional::Atomic(_) | Optional::ImageAtomic(_) => arguments.len() - 3,
            Optional::ControlBarrier | Optional::MemoryBarrier => arguments.len() - 3,
            _ => return None,
        };
        // Storage semantics and semantics have different bits, which are SPIR-V's.
        let bits =
            arguments[usual + 1..].iter().fold(0, |bits, &mask| bits | module.constant_integer(mask).unwrap_or(-1));
        let [shared, buffers, images, acquires, releases] = [0x100, 0x40, 0x800, 0xa, 0xc].map(|mask| bits & mask != 0);
        let memories = Memories { shared, buffers, images };
        Some((Self { scope: Scope::of(module, arguments[usual]), memories, acquires, releases }, usual))
    }

    /// Whether other work groups can see its effect on a `coherent` resource.
    pub fn reaches_other_groups(self) -> bool {
        self.scope == Scope::Device && (self.acquires || self.releases)
    }
}
