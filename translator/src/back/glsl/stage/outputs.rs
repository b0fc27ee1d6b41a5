//! Gives a fragment shader the kind of colour outputs that the version has.
//!
//! ```text
//! layout(location = 0) out vec4 color;     gl_FragData[0]
//! layout(location = 1) out vec3 glow;      vec3 glow;  void main() { ...  gl_FragData[1] = vec4(glow, 1.0); }
//! gl_FragColor                             layout(location = 0) out vec4 frag_color[8];
//! ```

use shadebake_types::Stage;

use super::fetch;
use crate::back::glsl::build;
use crate::back::glsl::edition::Edition;
use crate::base::names::Name;
use crate::ir::*;

pub(super) const VEC4: Type = Type::Vector(Scalar::F32, 4);

/// OpenGL ES 3.0, table 6.28.
const FEWEST_DRAW_BUFFERS: u32 = 4;

pub fn fragment_outputs(module: &mut Module, target: Edition) {
    if module.stage != Stage::Fragment {
        return;
    }
    if target.legacy {
        fetch::from_last_frag_data(module);
    }
    let mut epilogue = Vec::new();
    for at in 0..module.globals.len() {
        let var = module.globals[at];
        if !matches!(module[var].storage, Storage::Output) {
            continue;
        }
        match module[var].qualifiers.builtin {
            None if target.legacy => to_frag_data(module, var, target, &mut epilogue),
            Some(BuiltinVar::FragColor)
                if !target.legacy
                    && let Some(count) = module.modes.color_buffers =>
            {
                declare(module, var);
                broadcast(module, var, count, target, &mut epilogue);
            }
            Some(BuiltinVar::FragColor | BuiltinVar::FragData) if !target.legacy => declare(module, var),
            _ => {}
        }
        let is_declared = module[var].storage == Storage::Output && module[var].qualifiers.builtin.is_none();
        // ES takes only constant indices on an output.
        if is_declared && target.es && has_dynamic_index(module, var) {
            let output = module.add_global(module[var]);
            copy_out(module, var, output, &mut epilogue);
        }
    }
    if !epilogue.is_empty() {
        build::run_last(module, epilogue);
    }
    if !target.legacy {
        fetch::from_outputs(module);
    }
    if target.is_essl100() && module.globals.iter().any(|&var| module[var].qualifiers.index == Some(1)) {
        to_frag_color(module);
    }
}

/// Dual-source blending has one draw buffer, and Mesa mistakes `gl_SecondaryFragDataEXT` for the first colour.
fn to_frag_color(module: &mut Module) {
    let is_data = |&var: &VarId| module[var].qualifiers.builtin == Some(BuiltinVar::FragData);
    let arrays: Vec<VarId> = module.globals.iter().copied().filter(is_data).collect();
    if arrays.iter().any(|&var| module.element_count(module[var].ty) > 1) {
        return;
    }
    for var in arrays {
        (module[var].ty, module[var].qualifiers.builtin) = (VEC4, Some(BuiltinVar::FragColor));
        for id in (0..module.exprs.len()).map(ExprId) {
            if let ExprKind::Index(base, _) = module[id].kind
                && module[base].kind == ExprKind::Var(var)
                && module[base].ty != VEC4
            {
                module[id].kind = ExprKind::Var(var);
            }
        }
    }
}

/// Turns `gl_FragColor` or `gl_FragData` into an ordinary output.
fn declare(module: &mut Module, var: VarId) {
    let is_second = module[var].qualifiers.index == Some(1);
    let stem = if module[var].ty == VEC4 { "frag_color" } else { "frag_data" };
    module[var].name = module.names.intern(&[if is_second { "second_" } else { "" }, stem].concat());
    (module[var].qualifiers.builtin, module[var].qualifiers.location) = (None, Some(0));
}

/// Makes `output` an array that gives one colour to `count` draw buffers, or on ES to as many as the device has.
fn broadcast(module: &mut Module, output: VarId, count: u32, target: Edition, epilogue: &mut Block) {
    let span = module[output].span;
    let color = build::private_copy(module, output, "color");
    let color = module.add_var_expr(color, span);
    let length = if target.es {
        let name = module.names.intern("gl_MaxDrawBuffers");
        let most = module.add_global(Variable::new(name, Type::INT, Precision::Medium, Storage::SpecConstant, span));
        Length::Specialized(most, count)
    } else {
        Length::Fixed(count)
    };
    module[output].ty = module.array(VEC4, length);
    let whole = module.add_var_expr(output, span);
    for position in 0..count {
        let mut index = build::int(module, position, span);
        if target.es && position >= FEWEST_DRAW_BUFFERS {
            let most = build::length(module, length, span);
            let exists = ExprKind::Select(
                build::binary(module, BinaryOp::Less, index, most),
                index,
                build::int(module, 0, span),
            );
            index = module.add_expr(exists, Type::INT, Precision::None, span);
        }
        let place = build::index(module, whole, index);
        epilogue.push(build::store(module, place, color));
    }
}

fn has_dynamic_index(module: &Module, var: VarId) -> bool {
    module.exprs.as_slice().iter().any(|node| match node.kind {
        ExprKind::Index(base, index) => module.root(base) == Some(var) && !build::is_constant(module, index),
        _ => false,
    })
}

/// Whether code does anything with `var` but assign to it.
fn is_read(module: &Module, block: &Block, var: VarId) -> bool {
    let reads = |expr| build::any_node(module, expr, &|node| node.kind == ExprKind::Var(var));
    block.iter().any(|stmt| {
        let mut found = false;
        match stmt.kind {
            StmtKind::Store(place, value) if module.root(place) == Some(var) => found = reads(value),
            _ => stmt.each_expr(&mut |expr| found |= reads(expr)),
        }
        stmt.each_block(&mut |inner| found |= is_read(module, inner, var));
        found
    })
}

/// Makes the code use a private copy of `output`, of which `copy` is a second declaration.
fn copy_out(module: &mut Module, output: VarId, copy: VarId, epilogue: &mut Block) {
    build::make_private(module, copy);
    build::replace_uses(module, output, ExprKind::Var(copy));
    let Variable { ty, span, .. } = module[output];
    let (to, from) = (module.add_var_expr(output, span), module.add_var_expr(copy, span));
    let mut pairs = if matches!(ty, Type::Array(_)) { Vec::new() } else { vec![(to, from)] };
    for position in 0..build::part_count(module, ty) {
        pairs.push((build::part(module, to, position), build::part(module, from, position)));
    }
    epilogue.extend(pairs.iter().map(|&(to, from)| build::store(module, to, from)));
    if module[output].qualifiers.fetched {
        let prologue = pairs.iter().map(|&(to, from)| build::store(module, from, to)).collect();
        build::run_first(module, prologue);
    }
}

fn to_frag_data(module: &mut Module, var: VarId, target: Edition, epilogue: &mut Block) {
    let Variable { ty, precision, qualifiers, referenced, span, .. } = module[var];
    let element = module.innermost(ty);
    if !referenced || element.scalar() != Some(Scalar::F32) || qualifiers.component.is_some_and(|first| first != 0) {
        return;
    }
    build::make_private(module, var);
    let (first, count) = (qualifiers.location.unwrap_or(0), module.element_count(ty));
    let data = module.array(VEC4, Length::Fixed(first + count));
    let mut data = Variable::new(Name::NONE, data, Precision::Medium, Storage::Output, span);
    data.qualifiers.builtin = Some(BuiltinVar::FragData);
    data.qualifiers.index = qualifiers.index.filter(|&index| index != 0);
    data.qualifiers.invariant = qualifiers.invariant;
    data.qualifiers.precise = qualifiers.precise;
    let data = module.add_global(Variable { referenced, ..data });
    let data = module.add_var_expr(data, span);
    // `gl_FragData` is `mediump`, so it cannot hold a value that is computed with at another precision.
    let holds = !target.es
        || precision == Precision::Medium
        || !module.functions.iter().any(|function| is_read(module, &function.body, var));
    if ty == VEC4 && holds {
        let element = build::part(module, data, first);
        return build::replace_uses(module, var, module[element].kind);
    }
    let whole = module.add_var_expr(var, span);
    for position in 0..count {
        let mut value = if ty == element { whole } else { build::part(module, whole, position) };
        if element != VEC4 {
            let mut parts = vec![value];
            for component in element.components()..4 {
                parts.push(module.add_constant(
                    Type::FLOAT,
                    &[if component == 3 { Scalar::F32.one() } else { 0 }],
                    span,
                ));
            }
            let parts = module.add_operands(&parts);
            value = module.add_expr(ExprKind::Construct(parts), VEC4, precision, span);
        }
        let place = build::part(module, data, first + position);
        epilogue.push(build::store(module, place, value));
    }
}
