//! The entry points of task and mesh shaders.
//!
//! Direct3D wants one call of `DispatchMesh` or `SetMeshOutputCounts`, which all threads reach before any writes an
//! output. So the shader's own calls only keep their counts, and the outputs of a mesh shader are shared variables that
//! the group copies out at its end.

use super::wrapper::Wrapper;
use crate::back::hlsl::native;
use crate::back::hlsl::passes::constant_buffers::pad;
use crate::back::hlsl::plan::{Form, Parameter};
use crate::ir::build::{Builder, Term};
use crate::ir::*;

pub fn task(module: &mut Module, wrapper: &mut Wrapper<'_>) {
    let payload = payload(module, wrapper);
    let counts = keep_counts(module, Optional::EmitMeshTasks, 3, Storage::Private);
    wrapper.entry(module, "main", String::new(), &mut |b, wrapper| {
        wrapper.start(b);
        wrapper.run(b);
        native::run(b, "DispatchMesh($0.x, $0.y, $0.z, $1)", &[b.var(counts), b.var(payload)]);
        None
    });
}

pub fn mesh(module: &mut Module, wrapper: &mut Wrapper<'_>, follows_task: bool) {
    let modes = module.modes;
    if follows_task || module.globals.iter().any(|&var| module[var].storage == Storage::TaskPayload) {
        let var = payload(module, wrapper);
        module[var].storage = Storage::Input;
        wrapper.parameters.push(Parameter { var, form: Form::Qualified("in payload ") });
    }
    let counts = keep_counts(module, Optional::SetMeshOutputs, 2, Storage::Shared);
    let (topology, corners, own_indices) = match modes.output_primitive {
        Some(Primitive::Lines) => ("line", 2, BuiltinVar::LineIndices),
        _ => ("triangle", 3, BuiltinVar::TriangleIndices),
    };
    let Some(vertex) = wrapper.signature(module, Storage::Output, "Vertex", &|own| !own.qualifiers.per_primitive)
    else {
        return;
    };
    let primitive = wrapper.signature(module, Storage::Output, "Primitive", &|own| own.qualifiers.per_primitive);
    let mut output = |name, words, ty, count: Option<u32>| {
        let ty = module.array(ty, Length::Fixed(count.unwrap_or(1).max(1)));
        wrapper.parameter(module, name, ty, Form::Qualified(words))
    };
    let vertices = output("out_vertices", "out vertices ", vertex.ty, modes.vertices);
    let indices = output("out_indices", "out indices ", Type::Vector(Scalar::U32, corners), modes.primitives);
    let primitives = primitive.map(|own| (output("out_primitives", "out primitives ", own.ty, modes.primitives), own));
    wrapper.entry(module, "main", format!("[outputtopology(\"{topology}\")]\n"), &mut |b, wrapper| {
        let thread = wrapper.builtin(b, BuiltinVar::LocalInvocationIndex)?.to(Scalar::I32);
        let counts = b.var(counts);
        let wait = || b.builtin(Builtin::Barrier, &[], Type::Void).run();
        b.when(thread.equal(0), || counts.store(0));
        wait();
        wrapper.start(b);
        wrapper.run(b);
        wait();
        native::run(b, "SetMeshOutputCounts($0.x, $0.y)", &[counts]);
        let range = |which| [thread, counts.at(which).to(Scalar::I32), group_size(b)];
        b.stride("vertex", range(0), Precision::None, |at| {
            b.var(vertices).index(at).store(wrapper.written(b, &vertex, Some(at)))
        });
        b.stride("primitive", range(1), Precision::None, |at| {
            let place = b.var(indices).index(at);
            place.store(wrapper.own(b, own_indices).map_or(place.like(0), |own| own.index(at)));
            primitives.iter().for_each(|(var, own)| b.var(*var).index(at).store(wrapper.written(b, own, Some(at))));
        });
        None
    });
}

fn group_size(b: Builder<'_>) -> Term<'_> {
    let modes = b.module().modes;
    let sides = modes.local_size.unwrap_or([1; 3]).into_iter().zip(modes.local_size_constants);
    let fixed = b.int(sides.filter(|(_, constant)| constant.is_none()).map(|(side, _)| side).product());
    modes.local_size_constants.into_iter().flatten().fold(fixed, |size, side| size * b.var(side).to(Scalar::I32))
}

/// Makes each call of `function` store its arguments in a new vector. `EmitMeshTasksEXT` also returns.
fn keep_counts(module: &mut Module, function: Optional, size: u8, storage: Storage) -> VarId {
    let ty = Type::Vector(Scalar::U32, size);
    let counts =
        build::append(module, module.span, &mut Vec::new(), |b| b.variable("gl_counts", ty, Precision::None, storage));
    build::expand_stmts(module, &mut |module, stmt, block| match stmt.kind {
        StmtKind::Evaluate(call) if matches!(module[call].kind, ExprKind::Builtin(own, _) if own == Builtin::Optional(function)) =>
        {
            build::append(module, stmt.span, block, |b| {
                b.var(counts).store(b.vector(&b.of(call).operands()));
                if function == Optional::EmitMeshTasks {
                    b.push(StmtKind::Block(b.block(|| b.push(StmtKind::Return(None)))));
                }
            });
        }
        _ => block.push(stmt),
    });
    counts
}

/// The payload, which Direct3D wants even if there is none, and as a struct.
fn payload(module: &mut Module, wrapper: &mut Wrapper<'_>) -> VarId {
    let span = module.span;
    let declared = module.globals.iter().copied().find(|&var| module[var].storage == Storage::TaskPayload);
    let own = declared.map_or(Type::UINT, |var| module[var].ty);
    // A struct that is also in a uniform block has padding, which the other stage must have too.
    pad(module, own, &mut wrapper.plan.padded);
    if let (Some(var), Type::Struct(_)) = (declared, own) {
        return var;
    }
    let [name, whole, value] = ["Payload", "task_payload", "value"].map(|name| module.names.intern(name));
    let member = Member { name: value, ty: own, precision: Precision::None, qualifiers: Qualifiers::NONE, span };
    let ty = Type::Struct(module.add_struct(StructType { name, members: vec![member], is_block: false, span }));
    let var = module.add_global(Variable::new(whole, ty, Precision::None, Storage::TaskPayload, span));
    if let Some(declared) = declared {
        let base = module.add_var_expr(var, span);
        build::replace_uses(module, declared, ExprKind::Field(base, 0));
    }
    var
}
