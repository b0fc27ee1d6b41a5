//! Leaves the shapes of images that WGSL has, and lookups whose arguments are those of its functions.
//!
//! Rectangles, subpass inputs and some 1D textures become 2D textures, and a storage cube an array of layers. Afterwards
//! a coordinate that holds a layer or a reference is a `Construct` of its roles, which WGSL takes one by one.

use shadebake_types::Stage;

use crate::back::wgsl::spelling::is_plain_offset;
use crate::back::wgsl::unit::Unit;
use crate::ir::build::Term;
use crate::ir::*;
use crate::passes::hoist::Hoist;
use crate::passes::legalize::lookups::{Lookup, runs};

/// Each old variable, with the one that takes its place.
type Reshaped = [(VarId, VarId)];

pub fn plain_images(unit: &mut Unit) {
    let module = &mut unit.module;
    let mut reshaped = Vec::new();
    let mut has_images = false;
    for position in 0..module.globals.len() {
        let var = module.globals[position];
        let Type::Image(image) = module.innermost(module[var].ty) else { continue };
        has_images = true;
        let plain = plain_shape(image, unit.widened.contains(&var));
        if plain != image {
            let ty = build::with_innermost(module, module[var].ty, Type::Image(plain));
            let new = module.add_variable(Variable { ty, ..module[var] });
            module.globals[position] = new;
            reshaped.push((var, new));
            unit.compared.extend(unit.compared.get(&var).map(|&compares| (new, compares)));
        }
    }
    if has_images {
        let is_wanted = &|module: &Module, node: &Expr| needs_work(module, node, &reshaped);
        Hoist { is_wanted, lower: &|call| lower(call, &reshaped).unwrap_or(call) }.apply(module);
    }
}

fn plain_shape(image: ImageType, is_widened: bool) -> ImageType {
    let flat = ImageType { dim: Dim::D2, ..image };
    match (image.kind, image.dim) {
        (ImageKind::Subpass, _) => ImageType { kind: ImageKind::Texture, ..flat },
        (ImageKind::Storage, Dim::Cube) => ImageType { arrayed: true, ..flat },
        (_, Dim::Rect | Dim::External) => flat,
        _ if is_widened => flat,
        _ => image,
    }
}

fn needs_work(module: &Module, node: &Expr, reshaped: &Reshaped) -> bool {
    let ExprKind::Builtin(builtin, list @ Operands { len: 1.., .. }) = node.kind else { return false };
    let first = module.operands[list.start];
    let Type::Image(image) = module[first].ty else { return false };
    let is_unusual = match builtin {
        Builtin::Texture(TextureFunction { access: TextureAccess::Fetch, .. }) => image.arrayed,
        Builtin::Texture(TextureFunction { projective, offset, .. }) => {
            projective || offset != TextureOffset::None || image.arrayed || image.shadow || image.scalar.is_integer()
        }
        Builtin::ImageLoad | Builtin::ImageStore => image.arrayed,
        _ => false,
    };
    is_unusual
        || build::any_node(module, first, &|part| reshaped.iter().any(|(old, _)| part.kind == ExprKind::Var(*old)))
}

/// The first argument of an image function, with the new variable.
fn rebuilt<'b>(old: Term<'b>, reshaped: &Reshaped) -> Term<'b> {
    match (old.kind, old.ty, &old.operands()[..]) {
        (ExprKind::Var(var), ..) => {
            reshaped.iter().find(|(own, _)| *own == var).map_or(old, |&(_, new)| old.b.var(new))
        }
        (ExprKind::Index(..), _, &[array, index]) => rebuilt(array, reshaped).index(index),
        (ExprKind::Construct(_), Type::Image(image), &[texture, sampler]) => {
            let texture = rebuilt(texture, reshaped);
            let dim = if let Type::Image(plain) = texture.ty { plain.dim } else { image.dim };
            old.b.construct(Type::Image(ImageType { dim, ..image }), &[texture, sampler])
        }
        _ => old,
    }
}

fn lower<'b>(call: Term<'b>, reshaped: &Reshaped) -> Option<Term<'b>> {
    let b = call.b;
    let ExprKind::Builtin(builtin, _) = call.kind else { return None };
    let mut arguments = call.operands();
    let Type::Image(old) = arguments[0].ty else { return None };
    arguments[0] = rebuilt(arguments[0], reshaped);
    let Type::Image(new) = arguments[0].ty else { return None };
    let is_widened = old.dim == Dim::D1 && new.dim == Dim::D2;
    match builtin {
        Builtin::Texture(_) => return Some(lookup(Lookup::of(call)?.through(arguments[0]))),
        Builtin::TextureSize | Builtin::ImageSize => {
            arguments.extend((builtin == Builtin::TextureSize && old.dim == Dim::Rect).then(|| b.int(0)));
            let size = b.builtin(builtin, &arguments, Type::Vector(Scalar::I32, 2 + u8::from(new.arrayed)));
            return Some(match (old.dim, old.arrayed) {
                (Dim::D1, true) => b.node(
                    ExprKind::Swizzle(size.id, Swizzle { components: [0, 2, 0, 0], len: 2 }),
                    call.ty,
                    call.precision,
                ),
                (Dim::Cube, true) => size / b.constant(size.ty, &[1.0, 1.0, 6.0]),
                _ => size.components(0, call.ty.components()),
            });
        }
        Builtin::ImageLoad | Builtin::ImageStore => {
            let axes = if is_widened { 1 } else { 2 };
            let mut parts = runs(arguments[1], &[axes, 1][..1 + usize::from(new.arrayed)]);
            parts[0] = if is_widened { b.vector(&[parts[0], b.int(0)]) } else { parts[0] };
            arguments[1] = b.vector(&parts);
        }
        Builtin::SubpassLoad => {
            let pixel = b.input(BuiltinVar::FragCoord, "gl_FragCoord", Type::Vector(Scalar::F32, 4)).components(0, 2);
            let level = arguments.get(1).copied().unwrap_or_else(|| b.int(0));
            let fetch =
                TextureFunction { access: TextureAccess::Fetch, projective: false, offset: TextureOffset::None };
            return Some(call.recalled(Builtin::Texture(fetch), &[arguments[0], pixel.to(Scalar::I32), level]));
        }
        _ => {}
    }
    Some(call.recalled(builtin, &arguments))
}

fn is_zero(value: Term<'_>) -> bool {
    let module = value.b.module();
    module.constant(value.id).is_some_and(|scalars| module[scalars].iter().all(|&bits| bits == 0))
}

fn lookup(mut lookup: Lookup<'_>) -> Term<'_> {
    let b = lookup.sampler.b;
    let has_quads = b.module().stage == Stage::Fragment;
    let is_first_level = match lookup.access {
        TextureAccess::Gather => return lookup.by_offsets(&gather).unwrap_or_else(|| gather(lookup)),
        TextureAccess::Fetch => return lookup.call(),
        TextureAccess::Sample => !has_quads,
        TextureAccess::Lod => lookup.level.is_some_and(is_zero),
        TextureAccess::Grad => lookup.gradients.into_iter().flatten().all(is_zero),
    };
    lookup.last.take_if(|bias| is_zero(*bias));
    if is_first_level && lookup.image.scalar.is_integer() && lookup.image.dim == Dim::D2 {
        return lookup.by_gathers();
    }
    if is_first_level && lookup.image.shadow {
        let level = Some(b.constant(Type::FLOAT, &[0.0]));
        lookup = Lookup { access: TextureAccess::Lod, level, gradients: None, ..lookup };
    }
    lookup.call()
}

fn gather(lookup: Lookup<'_>) -> Term<'_> {
    let fits = lookup.offset.is_none_or(|offset| is_plain_offset(&offset.b.module(), offset.id));
    if fits { lookup } else { lookup.without_offset() }.call()
}
