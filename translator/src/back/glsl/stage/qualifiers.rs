//! Leaves on each global the qualifiers that are to be printed.
//!
//! It drops those that cannot change a result, and those that the reflection gives in their place. It adds those that
//! the version demands.

use shadebake_types::Stage;

use crate::back::glsl::build;
use crate::back::glsl::edition::*;
use crate::base::diagnostic::Report;
use crate::ir::*;
use crate::passes::legalize::specialize::specialize;

pub fn qualifiers(module: &mut Module, target: Edition, report: &mut Report) {
    if target.es {
        image_access(module, report);
    }
    if !target.has(since(420, NEVER)) {
        module.modes.depth = None;
    }
    for at in 0..module.globals.len() {
        let var = module.globals[at];
        if let Some(name) = ignored_output(module, var, target) {
            module[var].name = module.names.intern(name);
            (module[var].storage, module[var].qualifiers) = (Storage::Private, Qualifiers::NONE);
        }
        match module[var].storage {
            Storage::Input | Storage::Output => passed(module, var, target),
            Storage::Uniform | Storage::Buffer => resource(module, var, target),
            _ => {}
        }
    }
}

/// A name for a built-in output that has no effect, and that the version does not let the shader write.
fn ignored_output(module: &Module, var: VarId, target: Edition) -> Option<&'static str> {
    match module[var].qualifiers.builtin? {
        BuiltinVar::BoundingBox if !target.es => Some("bounding_box"),
        BuiltinVar::FragDepth if target.es && module.modes.early_fragment_tests => Some("frag_depth"),
        _ => None,
    }
}

fn passed(module: &mut Module, var: VarId, target: Edition) {
    let (is_varying, is_input) = (build::is_varying(module, var), module[var].storage == Storage::Input);
    let is_referenced = module[var].referenced;
    // Only an output can be computed invariantly. On an input, early versions want the word for the sake of matching.
    let keeps_invariant = match (is_input, is_varying) {
        (true, _) => is_varying && !target.has(since(420, 300)),
        (false, true) => true,
        (false, false) => is_referenced || !target.legacy || module.stage == Stage::Vertex,
    };
    // The fragment shader's declaration says where a varying is sampled.
    let keeps_centroid = !target.is_essl100() || (is_input && is_referenced);
    let is_interpolated = is_varying && (target.es || matches!(module.stage, Stage::Vertex | Stage::Fragment));
    let adjust = |module: &Module, ty: Type, mut qualifiers: Qualifiers| {
        qualifiers.invariant &= keeps_invariant;
        qualifiers.precise &= !is_input && (is_referenced || target.has(GPU_SHADER5));
        qualifiers.centroid &= keeps_centroid;
        qualifiers.stream = qualifiers.stream.filter(|&stream| stream != 0);
        qualifiers.index = qualifiers.index.filter(|&index| index != 0);
        qualifiers.component = qualifiers.component.filter(|&first| first != 0);
        if matches!(qualifiers.interpolation, Some(Interpolation::Smooth)) {
            qualifiers.interpolation = None;
        }
        // Older versions want `flat` on the vertex shader's side too, and ES wants both sides of every varying to agree.
        let is_integer = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer);
        if is_interpolated
            && !qualifiers.patch
            && (target.es || target.number < 150)
            && module.contains(ty, &is_integer)
        {
            qualifiers.interpolation = Some(Interpolation::Flat);
        }
        qualifiers
    };
    module[var].qualifiers = adjust(module, module[var].ty, module[var].qualifiers);
    if let Some(id) = module.block(var) {
        for at in 0..module[id].members.len() {
            let Member { ty, qualifiers, .. } = module[id].members[at];
            module[id].members[at].qualifiers = adjust(module, ty, qualifiers);
        }
        // The members have taken these over.
        let block = &mut module[var].qualifiers;
        (block.interpolation, block.centroid, block.sample) = (None, false, false);
        (block.invariant, block.precise) = (false, false);
    }
    let states_location = target.has(LOCATIONS) || module[var].qualifiers.component.is_some();
    if !is_varying && (!states_location || module[var].qualifiers.builtin.is_some()) {
        module[var].qualifiers.location = None;
    }
    // The host binds the index with the location.
    if !target.legacy && !target.has(LOCATIONS) {
        module[var].qualifiers.index = None;
    }
}

fn resource(module: &mut Module, var: VarId, target: Edition) {
    let is_bound =
        module.block(var).map_or(module.innermost(module[var].ty).is_opaque(), |_| !build::is_loose_block(module, var));
    // A counter always states its binding.
    let states_binding = target.has(BINDINGS) || module.innermost(module[var].ty) == Type::AtomicCounter;
    let Variable { qualifiers, slots, init, .. } = &mut module[var];
    qualifiers.set = None;
    qualifiers.binding = slots.gl.filter(|_| is_bound && states_binding);
    qualifiers.location = qualifiers.location.filter(|_| target.has(UNIFORM_LOCATIONS));
    // The members have taken it over.
    qualifiers.row_major = false;
    qualifiers.align = None;
    if target.es {
        *init = None;
    }
    if let Some(id) = module.block(var) {
        for at in 0..module[id].members.len() {
            let Member { ty, qualifiers, .. } = module[id].members[at];
            let is_matrix = |ty: Type| matches!(ty, Type::Matrix(..));
            module[id].members[at].qualifiers.row_major = qualifiers.row_major && module.contains(ty, &is_matrix);
        }
    }
}

/// In ES, an image is `readonly` or `writeonly` unless it has one 32-bit component. This finds out which it can be.
fn image_access(module: &mut Module, report: &mut Report) {
    let is_image =
        |module: &Module, ty| matches!(module.innermost(ty), Type::Image(ImageType { kind: ImageKind::Storage, .. }));
    let is_open = |&var: &VarId| {
        let Qualifiers { memory, format, .. } = &module[var].qualifiers;
        is_image(module, module[var].ty)
            && !(memory.readonly
                || memory.writeonly
                || matches!(format, Some(Format::R32f | Format::R32i | Format::R32ui)))
    };
    let open: Vec<VarId> = module.globals.iter().copied().filter(is_open).collect();
    if open.is_empty() {
        return;
    }
    specialize(module, &is_image, report);
    for var in open {
        let is_used_by = |test: fn(Builtin) -> bool| {
            module.exprs.as_slice().iter().any(|node| match node.kind {
                ExprKind::Builtin(builtin, list) => test(builtin) && module.root(module[list][0]) == Some(var),
                _ => false,
            })
        };
        let reads = is_used_by(|builtin| matches!(builtin, Builtin::ImageLoad | Builtin::ImageAtomic(_)));
        let writes = is_used_by(|builtin| matches!(builtin, Builtin::ImageStore | Builtin::ImageAtomic(_)));
        let memory = &mut module[var].qualifiers.memory;
        (memory.readonly, memory.writeonly) = (!writes, writes && !reads);
    }
}
