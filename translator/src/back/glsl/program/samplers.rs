//! Gives each pair of a texture and a sampler one combined sampler, and reads subpass inputs as textures.
//!
//! ```text
//! texture(sampler2D(atlas, smoothly), at)      texture(atlas_smoothly, at)
//! subpassLoad(albedo)                          texelFetch(albedo, ivec2(gl_FragCoord.xy), 0)
//! ```
//!
//! The first pair that a texture is in takes the texture's unit, and the others follow the program's highest.

use std::collections::BTreeMap;

use crate::analysis::Usage;
use crate::back::glsl::{Unit, build};
use crate::base::diagnostic::{Code, Report};
use crate::ir::*;
use crate::passes::legalize::specialize::specialize;
use crate::written::CombinedSampler;

/// The set and the binding of a texture or a sampler, which are the same in every stage.
type Binding = (Option<u32>, Option<u32>);

#[derive(Default)]
struct Pairs {
    /// The name and the unit of each texture and sampler, with whether it compares.
    known: BTreeMap<(Binding, Option<Binding>, bool), (String, u32)>,
    /// The textures whose own unit is taken.
    placed: Vec<Binding>,
    next_unit: u32,
}

pub fn combine_samplers(units: &mut [Unit], report: &mut Report) {
    let declares = |module: &Module, test: fn(&Module, Type) -> bool| {
        module.globals.iter().any(|&var| test(module, module[var].ty))
    };
    let mut pairs = None;
    for at in 0..units.len() {
        if declares(&units[at].module, is_vulkan_only) {
            let pairs = pairs.get_or_insert_with(|| Pairs { next_unit: first_free_unit(units), ..Pairs::default() });
            combine(&mut units[at], pairs, report);
        }
    }
}

fn is_vulkan_only(module: &Module, ty: Type) -> bool {
    matches!(
        module.innermost(ty),
        Type::Sampler { .. } | Type::Image(ImageType { kind: ImageKind::Texture | ImageKind::Subpass, .. })
    )
}

fn first_free_unit(units: &[Unit]) -> u32 {
    let ends = units.iter().flat_map(|Unit { module, .. }| {
        module.globals.iter().filter_map(|&var| match module.innermost(module[var].ty) {
            Type::Image(image) if image.kind != ImageKind::Storage => {
                Some(module[var].slots.gl?.saturating_add(module.element_count(module[var].ty)))
            }
            _ => None,
        })
    });
    ends.max().unwrap_or(0)
}

fn combine(unit: &mut Unit, pairs: &mut Pairs, report: &mut Report) {
    specialize(&mut unit.module, &is_vulkan_only, report);
    let mut calls = Vec::new();
    for function in Usage::of(&unit.module).functions {
        find_calls(&unit.module, &unit.module[function].body, &mut calls);
    }
    let mut made = BTreeMap::new();
    for call in calls {
        let ExprKind::Builtin(builtin, arguments) = unit.module[call].kind else { continue };
        let first = unit.module[arguments][0];
        let Expr { kind, ty: Type::Image(image), span, .. } = unit.module[first] else { continue };
        let (texture, sampler) = match kind {
            _ if builtin == Builtin::SubpassLoad => {
                fetch_subpass(&mut unit.module, call, arguments);
                continue;
            }
            ExprKind::Construct(parts) => (unit.module[parts][0], Some(unit.module[parts][1])),
            _ if image.kind == ImageKind::Texture => (first, None),
            _ => continue,
        };
        let image = ImageType { kind: ImageKind::Combined, ..image };
        match combined(unit, pairs, &mut made, image, texture, sampler) {
            Some(combined) => unit.module.operands[arguments.start] = combined,
            None => {
                let message = "GLSL for OpenGL cannot combine a texture or a sampler that is in a struct";
                report.error(Code::Unsupported, span, message);
            }
        }
    }
    let module = &mut unit.module;
    for var in std::mem::take(&mut module.globals) {
        match module.innermost(module[var].ty) {
            Type::Image(image @ ImageType { kind: ImageKind::Subpass, .. }) => {
                let sampler = Type::Image(ImageType { kind: ImageKind::Combined, ..image });
                module[var].ty = match module[var].ty {
                    Type::Array(array) => module.array(sampler, module[array].length),
                    _ => sampler,
                };
                module[var].qualifiers.input_attachment = None;
            }
            ty if is_vulkan_only(module, ty) => continue,
            _ => {}
        }
        module.globals.push(var);
    }
}

/// Finds the calls of built-ins on images.
fn find_calls(module: &Module, block: &Block, calls: &mut Vec<ExprId>) {
    fn find(module: &Module, expr: ExprId, calls: &mut Vec<ExprId>) {
        let (kind, mut position) = (module[expr].kind, 0);
        while let Some(operand) = module.operand(kind, position) {
            if position == 0 && matches!((kind, module[operand].ty), (ExprKind::Builtin(..), Type::Image(_))) {
                calls.push(expr);
            }
            find(module, operand, calls);
            position += 1;
        }
    }
    for stmt in block {
        stmt.each_expr(&mut |expr| find(module, expr, calls));
        stmt.each_block(&mut |inner| find_calls(module, inner, calls));
    }
}

/// The global that `place` is, or is an element of, and its indices with the length of each level, outermost first.
fn path(module: &Module, place: ExprId, indices: &mut Vec<(ExprId, u32)>) -> Option<VarId> {
    match module[place].kind {
        ExprKind::Var(var) => Some(var),
        ExprKind::Index(base, index) => {
            let (var, Type::Array(array)) = (path(module, base, indices)?, module[base].ty) else { return None };
            indices.push((index, module[array].length.count()?));
            Some(var)
        }
        _ => None,
    }
}

fn combined(
    unit: &mut Unit,
    pairs: &mut Pairs,
    made: &mut BTreeMap<String, VarId>,
    image: ImageType,
    texture: ExprId,
    sampler: Option<ExprId>,
) -> Option<ExprId> {
    let (module, mut indices) = (&mut unit.module, Vec::new());
    let span = module[texture].span;
    let texture = path(module, texture, &mut indices)?;
    let sampler = match sampler {
        Some(sampler) => Some(path(module, sampler, &mut indices)?),
        None => None,
    };
    let count = indices.iter().fold(1u32, |count, (_, length)| count.saturating_mul(*length));

    let binding = |var: VarId| (module[var].qualifiers.set, module[var].qualifiers.binding);
    let key = (binding(texture), sampler.map(binding), image.shadow);
    if !pairs.known.contains_key(&key) {
        let mut name = module.interface_name(texture).to_owned();
        if let Some(sampler) = sampler {
            name = format!("{}_{}", name.trim_end_matches('_'), module.interface_name(sampler).trim_start_matches('_'));
        }
        while pairs.known.values().any(|(known, _)| *known == name) {
            name.push('2');
        }
        let fits = count == module.element_count(module[texture].ty) && !pairs.placed.contains(&key.0);
        let unit = match module[texture].slots.gl {
            Some(own) if fits => {
                pairs.placed.push(key.0);
                own
            }
            _ => pairs.next_unit,
        };
        pairs.next_unit = pairs.next_unit.max(unit.saturating_add(count));
        pairs.known.insert(key, (name, unit));
    }

    let (name, slot) = &pairs.known[&key];
    // Textures of different types may share a binding.
    let var = *made.entry(format!("{name} {}", texture.0)).or_insert_with(|| {
        let ty = Type::Image(image);
        let ty = if indices.is_empty() { ty } else { module.array(ty, Length::Fixed(count)) };
        let name = module.names.intern(name);
        let mut variable = Variable { name, ty, qualifiers: Qualifiers::NONE, ..module[texture] };
        variable.slots.gl = Some(*slot);
        unit.output.combined.push(CombinedSampler { name: String::new(), texture, sampler, unit: *slot });
        let var = module.add_global(variable);
        unit.combined.push(var);
        var
    });
    let whole = module.add_var_expr(var, span);
    let Some(((first, _), rest)) = indices.split_first() else { return Some(whole) };
    let mut flat = *first;
    for &(index, length) in rest {
        let (outer, inner, length) =
            (build::to_int(module, flat), build::to_int(module, index), build::int(module, length, span));
        let scaled = build::binary(module, BinaryOp::Multiply, outer, length);
        flat = build::binary(module, BinaryOp::Add, scaled, inner);
    }
    Some(build::index(module, whole, flat))
}

fn fetch_subpass(module: &mut Module, call: ExprId, arguments: Operands) {
    let (span, input) = (module[call].span, module[arguments][0]);
    let window =
        build::builtin_input(module, BuiltinVar::FragCoord, "gl_FragCoord", Type::Vector(Scalar::F32, 4), span);
    let xy = ExprKind::Swizzle(window, Swizzle::run(0, 2));
    let xy = module.add_expr(xy, Type::Vector(Scalar::F32, 2), Precision::High, span);
    let texel = module.add_expr(ExprKind::Convert(xy), Type::Vector(Scalar::I32, 2), Precision::High, span);
    let sample_or_level = module[arguments].get(1).copied().unwrap_or_else(|| build::int(module, 0, span));
    if let Type::Image(image) = &mut module[input].ty {
        image.kind = ImageKind::Combined;
    }
    let fetch = TextureFunction { access: TextureAccess::Fetch, projective: false, offset: TextureOffset::None };
    module[call].kind =
        ExprKind::Builtin(Builtin::Texture(fetch), module.add_operands(&[input, texel, sample_or_level]));
}
