//! Leaves a scalar or a vector in each input and output, since Metal's structs of them hold nothing else.

use shadebake_types::Stage;

use super::interface::{follow, leaves_of_element};
use crate::analysis::Usage;
use crate::base::diagnostic::{Code, Report};
use crate::ir::*;
use crate::passes::legalize::flatten::{Largest, Sharing, flatten, leaves};

/// Metal passes 124 scalars at most, and so no more members than that.
const LEAVES: usize = 124;

/// Gives the lengths of the arrays among them. A specialized one gets the locations of its default.
pub fn flatten_varyings(module: &mut Module, usage: &mut Usage, report: &mut Report) -> Vec<Length> {
    let count = module.globals.len();
    let mut lengths = Vec::new();
    for (storage, merging) in [(Storage::Input, Stage::Vertex), (Storage::Output, Stage::Fragment)] {
        let mut roots = module.globals[..count].to_vec();
        roots.retain(|&var| match (module[var].storage == storage, module[var].qualifiers.builtin) {
            (true, None) if module[var].qualifiers.per_vertex => false,
            // The next stage may declare an output that this one never writes.
            (true, None) => storage == Storage::Output || usage.uses(var),
            (true, Some(BuiltinVar::FragData)) => usage.uses(var),
            _ => false,
        });
        if roots.len() <= LEAVES && are_flat(module, &roots) {
            continue;
        }
        let mut all = Vec::new();
        for &root in &roots {
            // The elements of `gl_FragData` that are never written are no outputs.
            let written = module[root].qualifiers.builtin.and_then(|_| named_elements(module, usage, root));
            let mut own = leaves(module, root, Largest::Vector);
            if let Some(written) = written {
                own.retain(|leaf| leaf.qualifiers.location.is_some_and(|location| written.contains(&location)));
            }
            all.append(&mut own);
            let arrays = (0..module.arrays.len()).map(ArrayId);
            let is_inside = |&array: &ArrayId| module.contains(module[root].ty, &|ty| ty == Type::Array(array));
            lengths.extend(arrays.filter(is_inside).map(|array| module[array].length));
        }
        if let Some(leaf) = all.get(LEAVES) {
            let message = format!("Metal has no room for more than {LEAVES} inputs or outputs of a stage");
            report.error(Code::Unsupported, module[leaf.root].span, message);
            return lengths;
        }
        let has_components = all.iter().any(|leaf| leaf.qualifiers.component.is_some());
        let first = module.globals.len();
        // Attributes and colours that share a location share a member.
        flatten(module, all, if module.stage == merging { Sharing::Merged } else { Sharing::Apart });
        if storage == Storage::Output {
            roots.into_iter().for_each(|root| start_at_zero(module, root));
            if has_components && module.stage == merging {
                make_opaque(module, first);
            }
        }
    }
    for at in 0..count {
        let var = module.globals[at];
        if module[var].qualifiers.per_vertex && usage.uses(var) {
            flatten_per_vertex(module, var);
        }
    }
    if module.globals.len() > count {
        *usage = Usage::of(module);
    }
    lengths
}

/// The elements of an array that the code that runs names, unless that takes it whole or by a dynamic index.
fn named_elements(module: &Module, usage: &Usage, array: VarId) -> Option<Vec<u32>> {
    let mut uses = 0;
    let mut elements = Vec::new();
    let mut visit = |node: ExprId| match module[node].kind {
        ExprKind::Var(var) => uses += usize::from(var == array),
        ExprKind::Index(base, index) if module[base].kind == ExprKind::Var(array) => {
            elements.extend(module.constant_integer(index).map(|index| index as u32));
        }
        _ => {}
    };
    for &function in &usage.functions {
        build::each_stmt(&module[function].body, &mut |stmt| {
            stmt.each_expr(&mut |expr| build::each_node(module, expr, &mut visit));
        });
    }
    (uses == elements.len()).then_some(elements)
}

/// Leaves a scalar or a vector for each of the three vertices in each `pervertexEXT` input.
fn flatten_per_vertex(module: &mut Module, root: VarId) {
    let vertices = build::part_count(module, module[root].ty).min(3);
    let mut copies = Vec::new();
    for leaf in leaves_of_element(module, root) {
        let name = module.names.intern(&leaf.name);
        let ty = module.array(module[leaf.place].ty, Length::Fixed(3));
        let qualifiers = Qualifiers { per_vertex: true, ..leaf.qualifiers };
        let input = module.add_global(Variable { name, ty, qualifiers, ..module[root] });
        build::append(module, module[root].span, &mut copies, |b| {
            (0..vertices).for_each(|at| follow(b.var(root).at(at), &leaf.path).store(b.var(input).at(at)));
        });
    }
    build::make_private(module, root);
    build::run_first(module, copies);
}

/// Whether each variable is a scalar or a vector that has a location to itself.
fn are_flat(module: &Module, vars: &[VarId]) -> bool {
    let mut taken = 0u128;
    vars.iter().all(|&var| {
        let Variable { ty, qualifiers, .. } = &module[var];
        let location = 1 << (qualifiers.location.unwrap_or(0) % u128::BITS);
        taken ^= location;
        matches!(ty, Type::Scalar(_) | Type::Vector(..)) && qualifiers.component.is_none() && taken & location != 0
    })
}

/// An output starts as zero, and so does the private variable that has taken its place.
fn start_at_zero(module: &mut Module, root: VarId) {
    if let Variable { storage: Storage::Private, ty, span, .. } = module[root] {
        module[root].init = Some(build::expr(module, span, |b| b.builtin(Builtin::Optional(Optional::Null), &[], ty)));
    }
}

/// Starts the colours that were merged from components, which are the globals from `first` on, with the alpha 1.
fn make_opaque(module: &mut Module, first: usize) {
    let colours = module.globals[first..].to_vec();
    let prologue = build::block(module, module.span, |b| {
        let colours = colours.iter().map(|&var| b.var(var));
        colours.filter(|colour| colour.ty.components() == 4).for_each(|colour| colour.at(3).store(1));
    });
    build::run_first(module, prologue);
}
