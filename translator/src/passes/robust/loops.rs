//! Ends every loop within 2³² rounds. In C++, and so in MSL, a loop that neither ends nor has effects is undefined, and
//! the optimiser may drop the checks around it.
//!
//! ```text
//! while (c) { ... }     uint rounds = 0u;  while (c) { rounds = rounds + 1u;  if (rounds == ~0u) break;  ... }
//! ```

use crate::ir::{Module, StmtKind, Type, build};

pub fn bound_loops(module: &mut Module) {
    build::expand_stmts(module, &mut |module, mut stmt, block| {
        if let StmtKind::Loop(repeat) = &mut stmt.kind {
            let count = build::append(module, stmt.span, block, |b| {
                let rounds = b.bits(Type::UINT, &[0]).keep("rounds");
                b.block(|| {
                    rounds.store(rounds + 1);
                    // Mesa takes a counter that must wrap around to end the loop at once.
                    b.when(rounds.equal(rounds.like(u32::MAX)), || b.push(StmtKind::Break));
                })
            });
            repeat.body.splice(..0, count);
        }
        block.push(stmt);
    });
}
