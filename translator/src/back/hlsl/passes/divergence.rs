//! Meets FXC's own analysis of what differs between threads, by which it refuses barriers, stores and derivatives.

use shadebake_types::{ShaderModel, Stage};

use super::atomics::waits;
use crate::analysis::Usage;
use crate::analysis::dependences::{Graph, Rules, VARYING, reached};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::*;

pub fn satisfy_fxc(module: &mut Module, model: ShaderModel, report: &mut Report) {
    let found = match module.stage {
        _ if model >= ShaderModel::Hlsl60 => None,
        Stage::Compute => in_group(module).map(|span| {
            let help = "every invocation of the group must reach it: move it out of the branch or the loop, and after no early `return`";
            (span, "a barrier in control flow that may differ between invocations", help)
        }),
        Stage::Fragment => in_pixel(module).map(|span| {
            let help = "declare the block or the image `readonly`, or state the level with `textureLod`";
            (span, "a derivative that depends on a writable buffer or image", help)
        }),
        _ => None,
    };
    if let Some((span, what, help)) = found {
        let message = format!("{what} needs `{}`, but the target is `{model}`", ShaderModel::Hlsl60);
        report.error(Code::Unsupported, span, message).help(help);
    }
}

/// Gives a barrier that FXC would refuse. It also refuses a store that all threads make at one address, so that gets a
/// condition which FXC cannot see through: no square has its second bit set.
fn in_group(module: &mut Module) -> Option<Span> {
    use BuiltinVar::{GlobalInvocationId, LocalInvocationId, LocalInvocationIndex};
    let modes = &module.modes;
    (modes.local_size.is_some_and(|size| size != [1; 3]) || modes.local_size_constants != [None; 3]).then_some(())?;
    let rules = Rules {
        source_of: &|module, var| {
            let builtin = module[var].qualifiers.builtin;
            matches!(builtin, Some(GlobalInvocationId | LocalInvocationId | LocalInvocationIndex)).then_some(VARYING)
        },
        barrier_of: &|module, stmt| {
            matches!(stmt.kind, StmtKind::Evaluate(call) if waits(module, &module[call])).then_some(Builtin::Barrier)
        },
        is_watched: &|module, place| {
            matches!(module[place].kind, ExprKind::Builtin(Builtin::ImageStore, _))
                || module
                    .root(place)
                    .is_some_and(|var| matches!(module[var].storage, Storage::Buffer | Storage::Shared))
        },
    };
    let graph = Graph::of(module, &Usage::of(module), &rules);
    let varies = reached(&graph.dependents, vec![VARYING], &|_| true);
    let mut is_common = vec![false; module.exprs.len() as usize];
    // FXC takes an index into an array of blocks to be the same for all threads.
    let is_of_several = |place| {
        module.root(place).is_some_and(|var| module.block(var).is_some() && matches!(module[var].ty, Type::Array(_)))
    };
    for &(node, place) in &graph.watched {
        is_common[place.0 as usize] |= !varies[node as usize] || is_of_several(place);
    }
    build::expand_stmts(module, &mut |module, stmt, block| match stmt.kind {
        StmtKind::Store(place, _) | StmtKind::Evaluate(place) if is_common[place.0 as usize] => {
            build::append(module, stmt.span, block, |b| {
                let index = b.input(LocalInvocationIndex, "gl_LocalInvocationIndex", Type::UINT);
                // The squares of 0 and 1 alone, it would see to be too small.
                b.when((((index + 3) * (index + 3)) & 2).equal(0), || b.push(stmt.kind));
            })
        }
        _ => block.push(stmt),
    });
    graph.waits.iter().find(|wait| varies[wait.flow as usize]).map(|wait| wait.span)
}

/// Gives a derivative that FXC would refuse, since a helper pixel need not read what a UAV holds.
fn in_pixel(module: &Module) -> Option<Span> {
    let is_writable = |module: &Module, var: VarId| match (module[var].storage, module.innermost(module[var].ty)) {
        (Storage::Buffer, Type::Struct(id)) => module[id].members.iter().any(|own| !own.qualifiers.memory.readonly),
        (_, Type::Image(image)) => image.kind == ImageKind::Storage && !module[var].qualifiers.memory.readonly,
        _ => false,
    };
    module.globals.iter().find(|&&var| is_writable(module, var))?;
    let rules = Rules {
        source_of: &|module, var| is_writable(module, var).then_some(VARYING),
        barrier_of: &|_, _| None,
        is_watched: &|module, call| matches!(module[call].kind, ExprKind::Builtin(own, _) if own.takes_derivatives()),
    };
    let graph = Graph::of(module, &Usage::of(module), &rules);
    let is_loaded = reached(&graph.dependents, vec![VARYING], &|_| true);
    graph.watched.iter().find(|&&(node, _)| is_loaded[node as usize]).map(|&(_, call)| module[call].span)
}
