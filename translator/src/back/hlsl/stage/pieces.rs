//! Takes inputs and outputs apart into the pieces that each lie in one register.

use std::rc::Rc;

use shadebake_types::{ShaderModel, Stage};

use crate::analysis::Usage;
use crate::back::hlsl::census::Census;
use crate::back::hlsl::native::bitcast;
use crate::back::hlsl::plan::Semantic;
use crate::ir::build::Term;
use crate::ir::*;
use crate::link::vertex_type;
use crate::passes::legalize::flatten::{Largest, Leaf, leaves};

/// What a semantic names, in the order of a signature.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Position,
    OuterLevels,
    InnerLevels,
    Location(u32),
    Target(u32),
    /// Only the next stage sees it, since points are one pixel.
    PointSize,
    /// Each has four distances.
    Clip(u32),
    Cull(u32),
    Layer,
    Viewport,
    ShadingRate,
    PrimitiveId,
    CullPrimitive,
    Depth,
    GreaterDepth,
    LessDepth,
    Coverage,
    Stencil,
    /// The partitioning and the topology of a patch.
    Division(&'static str, &'static str),
}

/// A member of a struct of inputs or outputs.
#[derive(Clone)]
pub struct Element {
    pub slot: Slot,
    pub scalar: Scalar,
    pub width: u8,
    /// Its interpolation, and whether it is precise, of a patch or of a primitive.
    pub qualifiers: Qualifiers,
    pub name: Rc<str>,
}

/// A scalar or a vector in an input or output.
pub struct Piece {
    pub root: VarId,
    /// The members, elements and components that lead to it, after the index of the vertex if there is one.
    pub path: Vec<u32>,
    /// Its first component in the element.
    first: u8,
    /// Whether it is read as `max(x, x)`. FXC turns an index into a plain copy of inputs into one that it then refuses.
    is_shielded: bool,
    /// An element that could hold it alone.
    pub element: Element,
}

impl Slot {
    pub fn semantic(self) -> Semantic {
        Semantic::Word(match self {
            Self::Location(location) => return Semantic::Numbered("TEXCOORD", location),
            Self::Target(location) => return Semantic::Numbered("SV_Target", location),
            Self::Clip(number) => return Semantic::Numbered("SV_ClipDistance", number),
            Self::Cull(number) => return Semantic::Numbered("SV_CullDistance", number),
            Self::Division(partitioning, topology) => return Semantic::Division(partitioning, topology),
            Self::Position => "SV_Position",
            Self::OuterLevels => "SV_TessFactor",
            Self::InnerLevels => "SV_InsideTessFactor",
            Self::PointSize => "POINTSIZE",
            Self::Layer => "SV_RenderTargetArrayIndex",
            Self::Viewport => "SV_ViewportArrayIndex",
            Self::ShadingRate => "SV_ShadingRate",
            Self::PrimitiveId => "SV_PrimitiveID",
            Self::CullPrimitive => "SV_CullPrimitive",
            Self::Depth => "SV_Depth",
            Self::GreaterDepth => "SV_DepthGreaterEqual",
            Self::LessDepth => "SV_DepthLessEqual",
            Self::Coverage => "SV_Coverage",
            Self::Stencil => "SV_StencilRef",
        })
    }
}

/// The pieces of the inputs or the outputs that the code uses, and of the varyings that the other stage may list.
pub fn pieces(module: &mut Module, usage: &Usage, has: Census, storage: Storage, model: ShaderModel) -> Vec<Piece> {
    let mut pieces = Vec::with_capacity(module.globals.len());
    let may_shield = model < ShaderModel::Hlsl60 && storage == Storage::Input;
    let is_flattened = may_shield && has.interpolations;
    for root in module.globals.clone() {
        if module[root].storage != storage {
            continue;
        }
        let whole = module[root];
        let is_listed =
            if storage == Storage::Output { module.stage != Stage::Fragment } else { module.stage == Stage::TessEval };
        let is_varying = is_listed && whole.qualifiers.builtin.is_none();
        if !usage.uses(root) && !is_varying {
            continue;
        }
        let first = pieces.len();
        let ty = vertex_type(module, root);
        // Later passes look at what indexes the root, so its parts are those of a copy.
        let is_plain = ty == whole.ty && matches!(ty, Type::Scalar(_) | Type::Vector(..));
        let one = if is_plain { root } else { module.add_variable(Variable { ty, ..whole }) };
        for mut leaf in leaves(module, one, Largest::Vector) {
            let ty = module[leaf.place].ty;
            let qualifiers = &mut leaf.qualifiers;
            qualifiers.patch |= whole.qualifiers.patch;
            qualifiers.per_primitive |=
                whole.qualifiers.per_primitive || whole.qualifiers.builtin == Some(BuiltinVar::PerPrimitive);
            if is_named(module, root, &leaf) {
                leaf.root = root;
                add(module, leaf, ty, &mut pieces);
            }
        }
        let is_indexable = |ty| matches!(ty, Type::Array(_) | Type::Matrix(..));
        if may_shield && (is_flattened || module.contains(module[one].ty, &is_indexable)) {
            pieces[first..].iter_mut().for_each(|piece| piece.is_shielded = piece.element.slot != Slot::Position);
        }
    }
    pieces
}

pub fn interpolates(node: &Expr) -> bool {
    use Builtin::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    matches!(node.kind, ExprKind::Builtin(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset, _))
}

/// Whether a leaf is anything but a member of a built-in block that no code names.
fn is_named(module: &Module, root: VarId, leaf: &Leaf) -> bool {
    let names = |node: &Expr| matches!(node.kind, ExprKind::Field(base, member) if member == leaf.path[0] && module.root(base) == Some(root));
    module[root].qualifiers.builtin.is_none() || module.block(root).is_none() || build::has_node(module, &names)
}

fn add(module: &Module, leaf: Leaf, ty: Type, pieces: &mut Vec<Piece>) {
    let Leaf { root, qualifiers: own, path, name, .. } = leaf;
    let Some(scalar) = ty.scalar() else { return };
    let Some((slot, first)) = slot(module, root, &own, path.last().copied().unwrap_or(0)) else { return };
    let scalar = match (slot, scalar) {
        (Slot::Location(_) | Slot::Target(_), Scalar::I8 | Scalar::I16 | Scalar::I32) => Scalar::I32,
        (_, Scalar::F16 | Scalar::F32) => Scalar::F32,
        (_, Scalar::Bool) => Scalar::Bool,
        _ => Scalar::U32,
    };
    let faces_host = crate::link::faces_the_host(module, module[root].storage);
    let is_flat = own.per_vertex || own.interpolation == Some(Interpolation::Flat) || !scalar.is_float();
    let is_interpolated = !faces_host && !own.patch && matches!(slot, Slot::Location(_));
    let qualifiers = Qualifiers {
        interpolation: if is_flat { Some(Interpolation::Flat) } else { own.interpolation }.filter(|_| is_interpolated),
        centroid: own.centroid && is_interpolated,
        sample: own.sample && is_interpolated,
        precise: (own.precise || own.invariant) && module[root].storage == Storage::Output && scalar.is_float(),
        patch: own.patch || matches!(slot, Slot::OuterLevels | Slot::InnerLevels),
        per_primitive: own.per_primitive,
        ..Qualifiers::NONE
    };
    let name = match own.builtin {
        Some(_) if module.block(root).is_some() => {
            name.rsplit_once("_gl_").map_or_else(|| name.clone(), |(_, member)| format!("gl_{member}"))
        }
        _ => name,
    };
    let element = Element { slot, scalar, width: first + ty.components(), qualifiers, name: name.into() };
    match slot {
        // Each 64-bit scalar is two words, and may lie in the next location.
        Slot::Location(location) if ty.scalar().is_some_and(|own| own.bytes() == 8) => {
            pieces.extend((0..ty.components()).map(|at| {
                let word = first + 2 * at;
                let element = Element {
                    slot: Slot::Location(location + u32::from(word / 4)),
                    width: word % 4 + 2,
                    ..element.clone()
                };
                Piece { root, path: [&path[..], &[at.into()]].concat(), first: word % 4, is_shielded: false, element }
            }));
        }
        _ => pieces.push(Piece { root, path, first, is_shielded: false, element }),
    }
}

/// The slot of a leaf and its first component there, unless it is no part of a signature. `last` ends its path.
fn slot(module: &Module, root: VarId, qualifiers: &Qualifiers, last: u32) -> Option<(Slot, u8)> {
    use BuiltinVar::*;
    let is_output = module[root].storage == Storage::Output;
    let is_fragment = module.stage == Stage::Fragment;
    let Some(builtin) = qualifiers.builtin else {
        let location = qualifiers.location?;
        let slot = if is_fragment && is_output {
            Slot::Target(location + qualifiers.index.unwrap_or(0))
        } else {
            Slot::Location(location)
        };
        return Some((slot, qualifiers.component.unwrap_or(0) as u8));
    };
    let slot = match builtin {
        ClipDistance => return Some((Slot::Clip(last / 4), last as u8 % 4)),
        CullDistance => return Some((Slot::Cull(last / 4), last as u8 % 4)),
        TessLevelOuter => return Some((Slot::OuterLevels, last as u8)),
        TessLevelInner => return Some((Slot::InnerLevels, last as u8)),
        Position | FragCoord | SamplePosition => Slot::Position,
        PointSize => Slot::PointSize,
        Layer => Slot::Layer,
        ViewportIndex => Slot::Viewport,
        PrimitiveShadingRate => Slot::ShadingRate,
        PrimitiveId if is_output || is_fragment => Slot::PrimitiveId,
        CullPrimitive => Slot::CullPrimitive,
        // After an early test, the depth that the shader writes is ignored.
        FragDepth if !module.modes.early_fragment_tests => depth(module),
        SampleMask if is_output && last == 0 => Slot::Coverage,
        FragStencilRef => Slot::Stencil,
        _ => return None,
    };
    Some((slot, 0))
}

/// With a promise about the depth, Direct3D wants the position at the centroid, which `gl_FragCoord` is not.
fn depth(module: &Module) -> Slot {
    let position = build::find_builtin(module, BuiltinVar::FragCoord, Storage::Input);
    match module.modes.depth.filter(|_| position.is_none()) {
        Some(DepthLayout::Greater) => Slot::GreaterDepth,
        Some(DepthLayout::Less) => Slot::LessDepth,
        _ => Slot::Depth,
    }
}

fn part<'b>(whole: Term<'b>, path: &[u32]) -> Term<'b> {
    path.iter().fold(whole, |part, &position| part.at(position))
}

impl Piece {
    /// The piece in the variable, or in its element for `vertex`.
    pub fn place<'b>(&self, b: build::Builder<'b>, vertex: Option<Term<'b>>) -> Term<'b> {
        part(vertex.map_or(b.var(self.root), |vertex| b.var(self.root).index(vertex)), &self.path)
    }

    /// The components of `member` that hold it. A level that the domain lacks has none.
    pub fn held<'b>(&self, member: Term<'b>) -> Option<Term<'b>> {
        let count = member.b.module().scalar_count(member.ty);
        match member.ty {
            _ if u64::from(self.element.width) > count => None,
            Type::Array(_) => Some(member.at(self.first.into())),
            _ => Some(member.components(self.first, self.element.width - self.first)),
        }
        .map(|held| if self.is_shielded { held.max(held) } else { held })
    }
}

/// Stores a piece in the components that hold it, or the other way round.
pub fn copy<'b>(to: Term<'b>, from: Term<'b>) {
    to.store(converted(from, to.ty));
}

pub fn converted(value: Term<'_>, ty: Type) -> Term<'_> {
    match ty.scalar() {
        Some(scalar) if ty.components() == value.ty.components() => value.to(scalar),
        _ => bitcast(value, ty),
    }
}
