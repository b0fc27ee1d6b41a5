//! Follows a chain of fields, indices and swizzles, and knows the address space at its end.

use super::Lowering;
use crate::back::msl::cpp::{Node, NodeId};
use crate::back::msl::passes::Fences;
use crate::ir::*;
use crate::passes::legalize::stored::Placed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Thread,
    Threadgroup,
    /// The payload of a task or mesh shader.
    Object,
    Constant,
    Device,
    /// Device memory whose writes other thread groups can see.
    Coherent,
}

impl Space {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Thread => "thread",
            Self::Threadgroup => "threadgroup",
            Self::Object => "object_data",
            Self::Constant => "constant",
            Self::Device => "device",
            Self::Coherent => "coherent(device) device",
        }
    }
}

/// A part of a variable, or of a value.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub node: NodeId,
    pub view: View,
    pub ty: Type,
    pub space: Space,
    /// Whether another invocation may change it at any time.
    pub volatile: bool,
}

/// What the node of a place stands for.
#[derive(Clone, Copy)]
pub(super) enum View {
    Value,
    /// A vector that is packed, and so has neither swizzles nor operators.
    Packed,
    /// A vector, of which the place is one component.
    Component {
        index: NodeId,
        packed: bool,
    },
    /// An array of pointers to blocks, flattened, in which the place starts at this times its own length.
    Blocks(Option<NodeId>),
}

/// How often a place is written out.
#[derive(Clone, Copy)]
pub(super) enum Written {
    Once,
    /// Its indices are saved, so that it stays the same place.
    InSteps,
}

impl Place {
    pub fn value(node: NodeId, ty: Type) -> Self {
        Self { node, view: View::Value, ty, space: Space::Thread, volatile: false }
    }
}

pub(super) const LETTERS: [&str; 4] = ["x", "y", "z", "w"];

impl Lowering<'_> {
    pub(super) fn space(&self, var: VarId) -> Space {
        match self.module[var].storage {
            Storage::Uniform | Storage::PushConstant => Space::Constant,
            Storage::Buffer if self.is_coherent(var) => Space::Coherent,
            Storage::Buffer => Space::Device,
            Storage::Shared => Space::Threadgroup,
            Storage::TaskPayload => Space::Object,
            _ => Space::Thread,
        }
    }

    /// Whether a resource needs device coherence, which has an effect only together with a fence.
    pub(super) fn is_coherent(&self, var: VarId) -> bool {
        self.plan.fences.across_groups
            && self.aliases(var).chain([var]).any(|own| Fences::is_coherent(&self.module, own))
    }

    pub(super) fn place(&mut self, expr: ExprId, written: Written) -> Place {
        let Expr { kind, ty, .. } = self.module[expr];
        match kind {
            ExprKind::Var(var) => {
                let node = self.variable(var);
                self.root(var, node)
            }
            ExprKind::Deref(address) if let Type::Reference(var) = self.module[address].ty => {
                let mut node = self.value(address);
                if matches!(written, Written::InSteps) {
                    node = self.save(node, self.module[address].ty);
                }
                let operands = [self.code.word(self.space(var).spelling()), self.type_node(ty), node];
                let node = self.code.pattern("(*($0 $1*)@2)", &operands);
                self.root(var, node)
            }
            ExprKind::Field(base, member) => {
                let base = self.place(base, written);
                self.field(base, member)
            }
            ExprKind::Index(base, index) => {
                let mut place = self.place(base, written);
                if matches!(self.module[base].kind, ExprKind::Swizzle(..)) {
                    place.node = self.construct(place.ty, &[place.node]);
                }
                let mut node = self.value(index);
                if matches!(written, Written::InSteps)
                    && !matches!(self.module[index].kind, ExprKind::Const(_) | ExprKind::Var(_))
                {
                    node = self.save(node, self.module[index].ty);
                }
                if self.is_own(base) && self.module.constant(index).is_none() {
                    node = self.bounded(node, place.ty);
                }
                self.element(place, node)
            }
            ExprKind::Swizzle(base, swizzle) => {
                let base = self.place(base, written);
                if swizzle.len == 1 {
                    let index = self.code.int(swizzle.components[0] as u32);
                    return self.element(base, index);
                }
                let vector = self.load(base);
                Place::value(self.swizzle(vector, swizzle), ty)
            }
            _ => Place::value(self.value(expr), ty),
        }
    }

    /// Whether `expr` is a value, or a part of a variable that only the invocation itself can reach.
    pub(super) fn is_own(&self, expr: ExprId) -> bool {
        self.module.root(expr).is_none_or(|var| matches!(self.space(var), Space::Thread))
    }

    /// Keeps an index inside a value of type `ty`. In GLSL one outside gives an undefined value, which shaders read and
    /// throw away, but in C++ it lets the optimiser drop the code around it.
    fn bounded(&mut self, index: NodeId, ty: Type) -> NodeId {
        let last = match ty {
            Type::Vector(_, count) | Type::Matrix(_, count, _) => self.code.uint(u32::from(count) - 1),
            Type::Array(id) => match self.module[id].length {
                Length::Fixed(count) => self.code.uint(count - 1),
                length => {
                    let length = self.length_text(length);
                    self.code.text(format!("uint({length}) - 1u"))
                }
            },
            _ => return index,
        };
        self.code.pattern("metal::min(uint($0), $1)", &[index, last])
    }

    pub(super) fn swizzle(&mut self, vector: NodeId, swizzle: Swizzle) -> NodeId {
        let letters = match swizzle.as_slice() {
            [0, 1] => self.code.word("xy"),
            [0, 1, 2] => self.code.word("xyz"),
            components => self.code.text(components.iter().map(|&component| LETTERS[component as usize]).collect()),
        };
        self.code.add(Node::Member(vector, letters))
    }

    fn root(&mut self, var: VarId, node: NodeId) -> Place {
        let ty = self.module[var].ty;
        let mut place = Place { space: self.space(var), ..Place::value(node, ty) };
        if !matches!(place.space, Space::Thread)
            && let Some(block) = self.module.block(var)
        {
            // A type that Metal lacks is then reported at its member.
            self.type_node(Type::Struct(block));
            let memory = self.module[var].qualifiers.memory;
            place.view = if let Type::Array(_) = ty { View::Blocks(None) } else { View::Value };
            place.volatile = memory.coherent || memory.volatile;
        }
        place
    }

    pub(super) fn field(&mut self, base: Place, member: u32) -> Place {
        let Type::Struct(id) = base.ty else { return base };
        let Member { name, ty, qualifiers: Qualifiers { memory, .. }, .. } = self.module[id].members[member as usize];
        let name = self.name(name);
        let node = self.code.add(Node::Member(base.node, name));
        let mut place = Place { node, ty, volatile: base.volatile || memory.coherent || memory.volatile, ..base };
        let Some(placed) = self.placed(id, member as usize) else { return place };
        if placed.is_packed {
            place.view = View::Packed;
        }
        // C++ cannot declare such a member.
        if placed.overlaps {
            let text = self.member_type(ty, Some(placed));
            let operands =
                [self.code.word(base.space.spelling()), self.code.text(text), base.node, self.code.int(placed.offset)];
            place.node = self.code.pattern("(($0 $1*)(($0 char*)&@2 + $3))", &operands);
            if self.runtime_element(ty).is_none() {
                place.node = self.code.add(Node::Prefix("*", place.node));
            }
        }
        place
    }

    /// An element of an array, a column of a matrix or a component of a vector.
    pub(super) fn element(&mut self, base: Place, index: NodeId) -> Place {
        let Some(ty) = self.module.element(base.ty) else { return base };
        let node = match (base.view, base.ty) {
            (View::Blocks(first), _) => {
                let index = self.flat_index(first, base.ty, index);
                if matches!(ty, Type::Array(_)) {
                    return Place { view: View::Blocks(Some(index)), ty, ..base };
                }
                let pointer = self.wrapped_element(base.node, index);
                self.code.add(Node::Prefix("*", pointer))
            }
            (view, Type::Vector(..)) => {
                return Place { view: View::Component { index, packed: matches!(view, View::Packed) }, ty, ..base };
            }
            // As under Vulkan, elements past the default length lie over what follows the array.
            _ if !matches!(base.space, Space::Thread) && self.plan.forms.overruns.contains(&base.ty) => {
                self.code.pattern("(&@0.at[0])[$1]", &[base.node, index])
            }
            (_, Type::Array(id))
                if !matches!(
                    (self.module[id].length, self.module.innermost(ty)),
                    (Length::Runtime, _) | (_, Type::RayQuery)
                ) =>
            {
                self.wrapped_element(base.node, index)
            }
            _ => self.code.add(Node::Index(base.node, index)),
        };
        Place { node, view: View::Value, ty, ..base }
    }

    pub(super) fn wrapped_element(&mut self, array: NodeId, index: NodeId) -> NodeId {
        let elements = self.code.member(array, "at");
        self.code.add(Node::Index(elements, index))
    }

    /// The position of an element of `array` among all those of its level, where `outer` is that of `array`.
    pub(super) fn flat_index(&mut self, outer: Option<NodeId>, array: Type, index: NodeId) -> NodeId {
        let (Some(outer), Type::Array(array)) = (outer, array) else { return index };
        let length = self.module[array].length.count().unwrap_or(1);
        if let (Node::Number(_, outer), Node::Number(_, index)) = (self.code.nodes[outer.0], self.code.nodes[index.0]) {
            return self.code.int((outer as u32).wrapping_mul(length).wrapping_add(index as u32));
        }
        let length = self.code.int(length);
        let start = self.code.binary(BinaryOp::Multiply, outer, length);
        self.code.binary(BinaryOp::Add, start, index)
    }

    /// The variable under a chain of indices into an array of resources, and the element's position in it.
    pub(super) fn resource(&mut self, expr: ExprId) -> Option<(VarId, Option<NodeId>)> {
        match self.module[expr].kind {
            ExprKind::Var(var) => Some((var, None)),
            ExprKind::Index(base, index) => {
                let (var, outer) = self.resource(base)?;
                let index = self.value_as(index, Scalar::I32);
                Some((var, Some(self.flat_index(outer, self.module[base].ty, index))))
            }
            _ => None,
        }
    }

    /// `.length()` of a runtime array, from the size of its buffer.
    pub(super) fn array_length(&mut self, array: ExprId) -> NodeId {
        match self.runtime_length(array) {
            Some(length) => self.code.call("int", &[length]),
            None => self.unexpected("the length of an array that does not end a buffer"),
        }
    }

    fn runtime_length(&mut self, array: ExprId) -> Option<NodeId> {
        let ExprKind::Field(block, member) = self.module[array].kind else { return None };
        let (var, element) = self.resource(block)?;
        let Placed { offset, size: stride, .. } = self.placed(self.module.block(var)?, member as usize)?;
        let mut size = self.buffer_size(var, element)?;
        if offset > 0 {
            let offset = self.code.uint(offset);
            let at_least = self.code.call("metal::max", &[size, offset]);
            size = self.code.binary(BinaryOp::Subtract, at_least, offset);
        }
        let stride = self.code.uint(stride);
        Some(self.code.binary(BinaryOp::Divide, size, stride))
    }

    /// The bytes that are bound to a block, or to an element of an array of them.
    fn buffer_size(&mut self, var: VarId, element: Option<NodeId>) -> Option<NodeId> {
        if let Some(&Some(size)) = self.plan.companions.get(var.0 as usize) {
            let size = self.opaque(size, element);
            return Some(self.code.member(size, "x"));
        }
        self.need(var);
        let mut slot = self.code.int(self.module[var].slots.metal?);
        if let Some(element) = element {
            slot = self.code.binary(BinaryOp::Add, slot, element);
        }
        let sizes = self.global(self.sizes);
        Some(self.code.add(Node::Index(sizes, slot)))
    }
}
