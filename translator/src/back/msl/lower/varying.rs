//! Attributes, varyings and colour outputs.
//!
//! Metal's structs of inputs and outputs hold only scalars and vectors, so each variable is taken apart into leaves.
//! A leaf is all or part of a member: attributes and colours that share a location share a member.

use std::borrow::Cow;

use shadebake_types::{MetalVersion, Stage};

use super::Lowering;
use super::entry::EntryPoint;
use super::place::Place;
use crate::back::msl::cpp::{Declaration, Node, NodeId};
use crate::base::names::Name;
use crate::ir::*;

const ATTRIBUTES: u32 = 31;
/// Metal passes 124 scalars at most, and so no more members than that.
const LEAVES: usize = 124;

/// The functions that interpolate, as bits of a mask: the name, the parameter and the call in Metal.
const INTERPOLATIONS: [(&str, &str, &str); 3] = [
    ("gl_atCentroid_", "", "@0.interpolate_at_centroid()"),
    ("gl_atSample_", ", int gl_sample", "@0.interpolate_at_sample(uint(gl_sample))"),
    // Metal measures from the pixel's corner.
    ("gl_atOffset_", ", float2 gl_offset", "@0.interpolate_at_offset(gl_offset + 0.5)"),
];

/// Components at one location.
#[derive(Clone, Copy, PartialEq)]
struct Varying {
    location: u32,
    /// The input of the blend equation.
    index: u32,
    first: u8,
    size: u8,
    scalar: Scalar,
}

impl Varying {
    fn covers(self, part: Varying) -> bool {
        Varying { first: part.first, size: part.size, ..self } == part
            && self.first <= part.first
            && part.first + part.size <= self.first + self.size
    }

    fn user_attribute(self) -> String {
        match self.first {
            0 => format!("user(locn{})", self.location),
            first => format!("user(locn{}_{first})", self.location),
        }
    }
}

/// A scalar or vector inside a variable.
#[derive(Clone, Copy)]
struct Leaf {
    var: VarId,
    node: NodeId,
    /// Of the variable or the innermost member.
    name: Name,
    is_whole: bool,
    at: Varying,
    interpolation: Option<Interpolation>,
    centroid: bool,
    sample: bool,
}

/// A member of the struct of inputs or outputs.
struct Field {
    name: String,
    at: Varying,
    /// Whether it is an `interpolant`, which has no value until it is asked for one.
    is_pulled: bool,
}

impl Lowering<'_> {
    pub(super) fn stage_inputs(&mut self, vars: &[VarId], entry: &mut EntryPoint) {
        let leaves = self.leaves(vars);
        let mut fields = Vec::with_capacity(leaves.len());
        for leaf in &leaves {
            self.span = self.module[leaf.var].span;
            let is_vertex = self.module.stage == Stage::Vertex;
            let at = if is_vertex {
                let sharing = leaves.iter().filter(|other| other.at.location == leaf.at.location);
                Varying {
                    first: 0,
                    size: sharing.map(|other| other.at.first + other.at.size).max().unwrap_or(4),
                    ..leaf.at
                }
            } else {
                leaf.at
            };
            let is_flat = leaf.interpolation == Some(Interpolation::Flat) || !at.scalar.is_float();
            let is_pulled = !is_flat && self.facts[leaf.var.0 as usize].interpolations != 0;
            let Some(name) = self.add_field(&mut fields, leaf, at, is_pulled) else { continue };
            let mut ty = Cow::Borrowed(self.vector_name(at.scalar, at.size));
            let is_linear = leaf.interpolation == Some(Interpolation::NoPerspective);
            let perspective = if is_linear { "no_perspective" } else { "perspective" };
            let mut attributes = if is_vertex { self.attribute(at.location) } else { at.user_attribute() };
            match (leaf.sample, leaf.centroid) {
                _ if is_vertex => {}
                _ if is_flat => attributes.push_str(", flat"),
                _ if is_pulled => ty = format!("metal::interpolant<{ty}, metal::interpolation::{perspective}>").into(),
                (true, _) => attributes.extend([", sample_", perspective]),
                (_, true) => attributes.extend([", centroid_", perspective]),
                _ if is_linear => attributes.push_str(", center_no_perspective"),
                _ => {}
            }
            entry.inputs.extend(["    ", &ty, " ", name, " [[", &attributes, "]];\n"]);
        }
        for own in leaves.chunk_by(|first, second| first.var == second.var) {
            if own.iter().any(|leaf| leaf.sample) && self.facts[own[0].var.0 as usize].interpolations != 0 {
                entry.parameter("uint gl_sample_id [[sample_id]]".to_owned());
            }
            entry.before.extend(self.read_input(own, &fields, None));
            self.declare_interpolations(own, &fields);
        }
    }

    fn attribute(&mut self, location: u32) -> String {
        if location >= ATTRIBUTES {
            self.refuse(format!("this needs vertex attribute {location}, but Metal's last is {}", ATTRIBUTES - 1));
        }
        format!("attribute({location})")
    }

    /// Declares the variable that has these leaves, and fills it. `pull` is how to interpolate, if not as declared.
    fn read_input(&mut self, leaves: &[Leaf], fields: &[Field], pull: Option<&'static str>) -> Vec<NodeId> {
        let Variable { name, ty, .. } = self.module[leaves[0].var];
        let head = [self.type_node(ty), self.name(name)];
        let declaration = self.code.pattern("$0 $1", &head);
        let mut statements = if leaves[0].is_whole { Vec::new() } else { vec![declaration] };
        for leaf in leaves {
            let Some(field) = fields.iter().find(|field| field.at.covers(leaf.at)) else { continue };
            let mut value = self.code.text(["gl_input.", &field.name].concat());
            if field.is_pulled {
                let declared = match (leaf.sample, leaf.centroid) {
                    (true, _) => "@0.interpolate_at_sample(gl_sample_id)",
                    (_, true) => INTERPOLATIONS[0].2,
                    _ => "@0.interpolate_at_center()",
                };
                value = self.code.pattern(pull.unwrap_or(declared), &[value]);
            }
            let value = self.part(value, field.at.size, leaf.at.first - field.at.first, leaf.at.size);
            statements.push(self.code.assign(if leaf.is_whole { declaration } else { leaf.node }, value));
        }
        statements
    }

    /// `interpolateAtCentroid` and its kin: the wanted part of the whole input, interpolated again.
    pub(super) fn interpolate(&mut self, builtin: Builtin, arguments: &[ExprId]) -> NodeId {
        let is_varying = |&var: &VarId| self.module[var].qualifiers.builtin.is_none();
        let Some(var) = self.module.root(arguments[0]).filter(is_varying) else {
            return self.lacks(&format!("`{}` for a built-in input", builtin.name()));
        };
        self.require(MetalVersion::V2_3, &format!("`{}`", builtin.name()));
        let kind = match builtin {
            Builtin::InterpolateAtCentroid => 0,
            Builtin::InterpolateAtSample => 1,
            _ => 2,
        };
        self.need(var);
        self.facts[var.0 as usize].interpolations |= 1 << kind;
        let mut operands = vec![self.global(self.stage_in)];
        operands.extend(
            arguments
                .get(1)
                .map(|&argument| self.value_as(argument, if kind == 1 { Scalar::I32 } else { Scalar::F32 })),
        );
        let function = self.code.text([INTERPOLATIONS[kind].0, &var.0.to_string()].concat());
        let whole = self.code.apply(function, &operands);
        let place = self.part_of(whole, arguments[0]);
        self.load(place)
    }

    /// The place `expr`, with `whole` for its variable.
    fn part_of(&mut self, whole: NodeId, expr: ExprId) -> Place {
        let Expr { kind, ty, .. } = self.module[expr];
        let Some(base) = self.module.operand(kind, 0) else { return Place::value(whole, ty) };
        let base = self.part_of(whole, base);
        match kind {
            ExprKind::Field(_, member) => self.field(base, member),
            ExprKind::Index(_, index) => {
                let index = self.value(index);
                self.element(base, index)
            }
            ExprKind::Swizzle(_, swizzle) => Place::value(self.swizzle(base.node, swizzle), ty),
            _ => base,
        }
    }

    fn declare_interpolations(&mut self, leaves: &[Leaf], fields: &[Field]) {
        let var = leaves[0].var;
        for (kind, (prefix, parameter, pull)) in INTERPOLATIONS.into_iter().enumerate() {
            if self.facts[var.0 as usize].interpolations >> kind & 1 == 0 {
                continue;
            }
            let mut body = self.read_input(leaves, fields, Some(pull));
            let name = self.name(self.module[var].name);
            body.push(self.code.add(Node::Prefix("return ", name)));
            let (ty, inputs) = (self.type_text(self.module[var].ty), self.interface_name("Input"));
            let head = format!("static {ty} {prefix}{}(thread {inputs}& gl_input{parameter})", var.0);
            self.declarations.push(Declaration::Function(head, body.into_iter().map(NodeId::statement).collect()));
        }
    }

    pub(super) fn stage_outputs(&mut self, vars: &[VarId], entry: &mut EntryPoint) {
        let is_vertex = self.module.stage == Stage::Vertex;
        let mut leaves = self.leaves(vars);
        leaves.retain(|leaf| {
            self.module[leaf.var].qualifiers.builtin != Some(BuiltinVar::FragData)
                || self.facts[leaf.var.0 as usize].elements >> leaf.at.location & 1 != 0
        });
        let mut fields = Vec::with_capacity(leaves.len());
        for leaf in &leaves {
            self.span = self.module[leaf.var].span;
            // Metal refuses a colour with fewer components than its attachment has.
            let at = if is_vertex { leaf.at } else { Varying { first: 0, size: 4, ..leaf.at } };
            if let Some(name) = self.add_field(&mut fields, leaf, at, false) {
                let ty = self.vector_name(at.scalar, at.size);
                let is_dual = leaves.iter().any(|other| other.at.index > 0);
                let attributes = match at {
                    _ if is_vertex => at.user_attribute(),
                    Varying { location, index, .. } if is_dual => format!("color({location}), index({index})"),
                    Varying { location, .. } => format!("color({location})"),
                };
                entry.outputs.extend(["    ", ty, " ", name, " [[", &attributes, "]];\n"]);
                if !is_vertex && self.check_attachment(at.location, at.scalar, entry) && leaf.at.size < 4 {
                    entry.after.push(self.code.text(format!("gl_output.{name}.w = 1")));
                }
            }
            let Some(field) = fields.iter().find(|field| field.at.covers(leaf.at)) else { continue };
            let member = self.code.text(["gl_output.", &field.name].concat());
            let target = self.part(member, field.at.size, leaf.at.first - field.at.first, leaf.at.size);
            entry.after.push(self.code.assign(target, leaf.node));
        }
    }

    /// Gives the name of the new member, unless an earlier leaf has made it.
    fn add_field<'f>(
        &mut self,
        fields: &'f mut Vec<Field>,
        leaf: &Leaf,
        at: Varying,
        is_pulled: bool,
    ) -> Option<&'f str> {
        if let Some(known) = fields.iter().find(|field| Varying { scalar: at.scalar, ..field.at } == at) {
            if known.at.scalar != at.scalar {
                self.lacks("way to give one location two types");
            }
            return None;
        }
        if matches!(at.scalar, Scalar::I64 | Scalar::U64) {
            self.lacks("inputs or outputs of 64 bits");
        }
        let mut name = self.module[leaf.name].to_owned();
        if !leaf.is_whole {
            name = format!("{}_at{}", name.trim_end_matches('_'), at.location);
        }
        while fields.iter().any(|field| field.name == name) {
            name.push('x');
        }
        fields.push(Field { name, at, is_pulled });
        fields.last().map(|field| field.name.as_str())
    }

    fn leaves(&mut self, vars: &[VarId]) -> Vec<Leaf> {
        let mut leaves = Vec::with_capacity(vars.len());
        for &var in vars {
            let Variable { name, ty, qualifiers, span, .. } = self.module[var];
            self.span = span;
            let at =
                Varying { location: 0, index: qualifiers.index.unwrap_or(0), first: 0, size: 0, scalar: Scalar::F32 };
            let is_whole = matches!(ty, Type::Scalar(_) | Type::Vector(..));
            let node = self.name(name);
            let leaf = Leaf { var, node, name, is_whole, at, interpolation: None, centroid: false, sample: false };
            self.split(leaf.qualified(&qualifiers), ty, &mut leaves);
            if leaves.len() > LEAVES {
                self.lacks(&format!("room for more than {LEAVES} inputs or outputs of a stage"));
                break;
            }
        }
        leaves
    }

    /// Adds the leaves of `part`, which has the type `ty`. Gives the location after them.
    fn split(&mut self, mut part: Leaf, ty: Type, leaves: &mut Vec<Leaf>) -> u32 {
        let place = Place::value(part.node, ty);
        let count = match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => {
                leaves.push(Leaf { at: Varying { size: ty.components(), scalar, ..part.at }, ..part });
                return part.at.location.saturating_add(1);
            }
            Type::Matrix(_, columns, _) => columns as u32,
            Type::Array(id) => {
                let length = self.module[id].length;
                self.check_length(length, "==", "locations");
                length.count().unwrap_or(0)
            }
            Type::Struct(id) => self.module[id].members.len() as u32,
            _ => 0,
        };
        for at in 0..count {
            if leaves.len() > LEAVES {
                break;
            }
            let (inner, leaf) = if let Type::Struct(id) = ty {
                let Member { name, qualifiers, .. } = self.module[id].members[at as usize];
                (self.field(place, at), Leaf { name, ..part }.qualified(&qualifiers))
            } else {
                let index = self.code.int(at);
                (self.element(place, index), part)
            };
            part.at.location = self.split(Leaf { node: inner.node, ..leaf }, inner.ty, leaves);
        }
        part.at.location
    }
}

impl Leaf {
    fn qualified(mut self, qualifiers: &Qualifiers) -> Self {
        self.at.location = qualifiers.location.unwrap_or(self.at.location);
        self.at.first = qualifiers.component.map_or(self.at.first, |component| component as u8);
        self.interpolation = qualifiers.interpolation.or(self.interpolation);
        self.centroid |= qualifiers.centroid;
        self.sample |= qualifiers.sample;
        self
    }
}
