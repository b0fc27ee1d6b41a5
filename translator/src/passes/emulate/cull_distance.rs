//! `gl_CullDistance` for Metal and wgpu, which have none: the fragments of a culled primitive are discarded.
//!
//! ```text
//! vertex      out float cull_kept = step(0.0, gl_CullDistance[0]);
//! fragment    if (abs(cull_kept) + fwidth(cull_kept) == 0.0) discard;
//! ```
//!
//! The varying is 0 all over a primitive only if the distance is negative at all its vertices. Elsewhere it may be 0
//! along one edge, but then its derivatives are not.

use shadebake_types::Stage;

use crate::base::diagnostic::{Code, Report};
use crate::ir::*;
use crate::link::{Interface, location_count};

/// `modules` are linked. The new varyings follow the program's own.
pub fn cull_distance(modules: &mut [Module], report: &mut Report) {
    let Some(distances) = used(&modules[0], Storage::Output).filter(|_| modules[0].stage == Stage::Vertex) else {
        return;
    };
    let span = modules[0][distances].span;
    let (vertex, fragment) = match modules {
        [vertex, fragment] if fragment.stage == Stage::Fragment => (vertex, fragment),
        _ => {
            let message = "for Metal and wgpu, `gl_CullDistance` needs the fragment shader, which does the culling";
            report.error(Code::Unsupported, span, message).help("translate both stages as one program");
            return;
        }
    };
    if fragment.modes.early_fragment_tests || fragment.modes.post_depth_coverage {
        let message = "for Metal and wgpu, `gl_CullDistance` cannot go with early fragment tests";
        report.error(Code::Unsupported, span, message).help("they would write the depth of a culled primitive");
        return;
    }
    let location = free_location(vertex, Storage::Output).max(free_location(fragment, Storage::Input));
    let read = used(fragment, Storage::Input);
    let count = vertex.element_count(vertex[distances].ty);
    let written = build::private_copy(vertex, distances, "cull_distance");
    let written = vertex.add_var_expr(written, span);
    let values: Vec<ExprId> = (0..count).map(|at| build::part(vertex, written, at)).collect();
    let zero = build::number(vertex, 0, values[0]);
    let kept: Vec<ExprId> = values.iter().map(|&value| build::builtin(vertex, Builtin::Step, &[zero, value])).collect();

    let mut link = Link { vertex, fragment, location, stores: Vec::new() };
    let kept = link.pass("cull_kept", &kept);
    let values = if read.is_some() { link.pass("cull_value", &values) } else { Vec::new() };
    let Link { vertex, fragment, stores, .. } = link;
    build::run_last(vertex, stores);

    let mut prologue = vec![discard_if_flat(fragment, &kept)];
    if let Some(read) = read {
        let copy = build::private_copy(fragment, read, "cull_distance");
        let whole = fragment.add_var_expr(copy, fragment[copy].span);
        for (at, value) in (0..fragment.element_count(fragment[copy].ty)).zip(values) {
            let place = build::part(fragment, whole, at);
            prologue.push(build::store(fragment, place, value));
        }
    }
    build::run_first(fragment, prologue);
}

fn used(module: &Module, storage: Storage) -> Option<VarId> {
    crate::analysis::used_builtin(module, BuiltinVar::CullDistance, storage)
}

fn free_location(module: &Module, storage: Storage) -> u32 {
    let parts = Interface::of(module, storage).parts;
    parts.iter().map(|part| part.location + location_count(module, part.ty)).max().unwrap_or(0)
}

/// One test for all the varyings, since no derivative may follow a `discard`.
fn discard_if_flat(module: &mut Module, kept: &[ExprId]) -> Stmt {
    let mut sizes = Vec::new();
    for &value in kept {
        let [size, slope] = [Builtin::Abs, Builtin::Fwidth].map(|builtin| build::builtin(module, builtin, &[value]));
        sizes.push(build::binary(module, BinaryOp::Add, size, slope));
    }
    let least = sizes[1..].iter().fold(sizes[0], |least, &size| build::builtin(module, Builtin::Min, &[least, size]));
    let (zero, span) = (build::number(module, 0, least), module.span);
    let is_culled = build::binary(module, BinaryOp::Equal, least, zero);
    build::when(is_culled, vec![Stmt { kind: StmtKind::Discard, span }], Vec::new(), span)
}

struct Link<'m> {
    vertex: &'m mut Module,
    fragment: &'m mut Module,
    /// The next free one.
    location: u32,
    /// What the vertex shader does last.
    stores: Block,
}

impl Link<'_> {
    /// Passes `float`s of the vertex shader on, four to a location, and gives them as the fragment shader has them.
    fn pass(&mut self, name: &str, values: &[ExprId]) -> Vec<ExprId> {
        let mut received = Vec::new();
        for chunk in values.chunks(4) {
            let (ty, location) = (Type::vector(Scalar::F32, chunk.len() as u8), self.location);
            let output = varying(self.vertex, name, ty, Storage::Output, location);
            let input = varying(self.fragment, name, ty, Storage::Input, location);
            for (at, &value) in (0..).zip(chunk) {
                let place = component(self.vertex, output, at);
                self.stores.push(build::store(self.vertex, place, value));
                received.push(component(self.fragment, input, at));
            }
            self.location += 1;
        }
        received
    }
}

fn varying(module: &mut Module, name: &str, ty: Type, storage: Storage, location: u32) -> ExprId {
    let mut variable = Variable::new(module.names.intern(name), ty, Precision::High, storage, module.span);
    (variable.referenced, variable.assigned) = (true, storage == Storage::Output);
    variable.qualifiers.location = Some(location);
    let var = module.add_global(variable);
    module.add_var_expr(var, module.span)
}

fn component(module: &mut Module, value: ExprId, at: u8) -> ExprId {
    let Expr { ty: Type::Vector(..), precision, span, .. } = module[value] else { return value };
    module.add_expr(ExprKind::Swizzle(value, Swizzle::run(at, 1)), Type::FLOAT, precision, span)
}
