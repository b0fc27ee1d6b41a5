//! Shows WGSL that the barriers stand in uniform control flow.
//!
//! GLSL asks only that all invocations do come to a barrier. WGSL wants proof, and takes nothing that was loaded from
//! writable memory for uniform. A condition that depends on no more than that is handed round the work group:
//!
//! ```text
//! while (count > 0) { … barrier(); }      while (uniformly(count > 0)) { … barrier(); }
//! ```

use super::barriers::barrier_of;
use crate::analysis::Usage;
use crate::analysis::dependences::{Graph, LOADED, Node, Rules, VARYING, reached};
use crate::back::wgsl::unit::{Reader, Unit};
use crate::base::diagnostic::Report;
use crate::ir::build::Term;
use crate::ir::*;

pub fn prove_uniform(unit: &mut Unit, report: &mut Report) {
    if !unit.waits {
        return;
    }
    let usage = Usage::of(&unit.module);
    let graph = Graph::of(
        &unit.module,
        &usage,
        &Rules { source_of: &source_of, barrier_of: &barrier_of, is_watched: &|_, _| false },
    );
    // One invocation is always in step with itself.
    let is_alone = unit.module.modes.local_size.is_none_or(|size| size == [1; 3]);
    let varying = reached(&graph.dependents, if is_alone { vec![] } else { vec![VARYING] }, &|_| true);
    let mut provable = Vec::new();
    for wait in &graph.waits {
        if !varying[wait.flow as usize] {
            provable.push(wait.flow);
        } else if unit.reader == Reader::Browser || !wait.is_promised {
            let help = "each of WGSL's barriers waits for the whole work group: move it out of the branch or the loop, and after no early `return`";
            unit.reader
                .refuse(report, wait.span, "barrier in control flow that may differ between invocations")
                .help(help);
        }
    }
    let mut is_needed = vec![false; graph.causes.len()];
    let before_waits = reached(&graph.causes, provable, &|_| true);
    graph.conditions.iter().for_each(|&(node, _)| is_needed[node as usize] = before_waits[node as usize]);
    // Whatever depends on a needed condition is uniform once that is.
    let unproven = reached(&graph.dependents, vec![VARYING, LOADED], &|node| !is_needed[node as usize]);
    let mut is_handed = vec![false; unit.module.exprs.len() as usize];
    for &(node, condition) in &graph.conditions {
        is_handed[condition.0 as usize] |= is_needed[node as usize] && unproven[node as usize];
    }
    if is_handed.contains(&true) {
        hand_round(unit, &usage, &is_handed);
    }
}

fn source_of(module: &Module, var: VarId) -> Option<Node> {
    let Variable { storage, ty, ref qualifiers, .. } = module[var];
    let is_image = matches!(module.innermost(ty), Type::Image(ImageType { kind: ImageKind::Storage, .. }));
    match storage {
        Storage::Input if qualifiers.builtin.is_some_and(is_uniform_input) => None,
        Storage::Input => Some(VARYING),
        Storage::Private | Storage::Shared => Some(LOADED),
        _ => ((storage == Storage::Buffer || is_image) && !qualifiers.memory.readonly).then_some(LOADED),
    }
}

/// Whether WGSL knows that a parameter with this built-in value is uniform in a compute shader.
pub fn is_uniform_input(builtin: BuiltinVar) -> bool {
    use BuiltinVar::*;
    matches!(builtin, WorkGroupId | NumWorkGroups | SubgroupSize | NumSubgroups)
}

fn hand_round(unit: &mut Unit, usage: &Usage, is_handed: &[bool]) {
    let module = &mut unit.module;
    let slot =
        Variable::new(module.names.intern("uniform_value"), Type::UINT, Precision::None, Storage::Shared, module.span);
    let slot = *unit.uniform_slot.insert(module.add_global(slot));
    build::each_block(module, &usage.functions, &mut |module, block| {
        for stmt in block
            .iter_mut()
            .filter(|stmt| matches!(stmt.kind, StmtKind::If(..) | StmtKind::Switch(..) | StmtKind::Loop(_)))
        {
            stmt.map_exprs(&mut |own| {
                if is_handed[own.0 as usize] { build::rewrite(module, own, |own| uniformly(own, slot)) } else { own }
            });
        }
    });
}

/// The first invocation's `value`. `workgroupUniformLoad` waits before and after it loads.
fn uniformly(value: Term<'_>, slot: VarId) -> Term<'_> {
    let b = value.b;
    b.helper("uniformly", "value", &[value], &|value| {
        let index = b.input(BuiltinVar::LocalInvocationIndex, "gl_LocalInvocationIndex", Type::UINT);
        b.when(index.equal(0), || b.var(slot).store(value[0].to(Scalar::U32)));
        Some(b.var(slot).cast_like(value[0]))
    })
}
