//! Loads from places and stores to them.

use super::Lowering;
use super::operator::wrapping_scalar;
use super::place::{LETTERS, Place, Space, View, Written};
use crate::back::msl::cpp::{Node, NodeId};
use crate::back::text::Assignment;
use crate::ir::*;

impl Lowering<'_> {
    pub(super) fn load(&mut self, place: Place) -> NodeId {
        match place.view {
            View::Packed => self.construct(place.ty, &[place.node]),
            _ if place.volatile => self.target(place),
            View::Component { .. } => self.component(place),
            View::Value | View::Blocks(_) => place.node,
        }
    }

    /// A `Store`, as one expression.
    pub(super) fn store(&mut self, target: ExprId, value: ExprId) -> NodeId {
        self.count_store(target);
        let mark = self.pending.len();
        let node = match self.module[target].kind {
            ExprKind::Swizzle(base, swizzle) if swizzle.len > 1 && !self.is_own(target) => {
                self.scatter(base, swizzle, value)
            }
            _ => self.assignment(target, value),
        };
        self.settle(mark, node)
    }

    fn assignment(&mut self, target: ExprId, value: ExprId) -> NodeId {
        let place = self.place(target, Written::Once);
        let is_direct = !matches!(place.view, View::Packed)
            && matches!(place.ty, Type::Scalar(_) | Type::Vector(..))
            && wrapping_scalar(place.ty).is_none()
            && !self.is_precise(value);
        let (op, operand) =
            match if is_direct { Assignment::of(&self.module, target, value) } else { Assignment::Plain } {
                Assignment::Compound(BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::Product, _)
                | Assignment::Plain => (None, self.value(value)),
                Assignment::Compound(op, operand) => (Some(op), self.value(operand)),
                Assignment::Step(step) => {
                    let scalar = place.ty.scalar().unwrap_or(Scalar::U32);
                    (
                        Some(if step == "++" { BinaryOp::Add } else { BinaryOp::Subtract }),
                        self.literal(scalar, scalar.one()),
                    )
                }
            };
        let target = self.target(place);
        self.code.add(Node::Assign(op, target, operand))
    }

    /// Stores the components of `value` one by one, and so leaves the others to other invocations.
    fn scatter(&mut self, vector: ExprId, swizzle: Swizzle, value: ExprId) -> NodeId {
        let vector = self.place(vector, Written::InSteps);
        let node = self.value(value);
        let saved = self.save(node, self.module[value].ty);
        for (&component, letter) in swizzle.as_slice().iter().zip(LETTERS) {
            let index = self.code.int(component as u32);
            let component = self.element(vector, index);
            let target = self.target(component);
            let source = self.code.member(saved, letter);
            self.pending.push(self.code.assign(target, source));
        }
        self.pending.pop().unwrap_or(saved)
    }

    fn component(&mut self, place: Place) -> NodeId {
        let View::Component { index, packed } = place.view else { return place.node };
        match self.code.nodes[index.0] {
            Node::Number(_, index @ 0..4) if !packed => self.code.member(place.node, LETTERS[index as usize]),
            _ => self.code.add(Node::Index(place.node, index)),
        }
    }

    /// The place as an object of its own. Storing to a vector's component may rewrite the whole vector, and no
    /// pointer to one can be taken, so in memory that others write it is reached through a pointer to scalars.
    pub(super) fn address(&mut self, place: Place) -> NodeId {
        let View::Component { index, .. } = place.view else { return place.node };
        if matches!(place.space, Space::Thread) {
            return self.component(place);
        }
        let scalar = self.type_node(place.ty);
        let operands = [self.code.word(place.space.spelling()), scalar, place.node, index];
        self.code.pattern("(($0 $1*)&@2)[$3]", &operands)
    }

    /// The address, which for a scalar that others may change is `volatile`.
    fn target(&mut self, place: Place) -> NodeId {
        let node = self.address(place);
        if !place.volatile || !matches!(place.ty, Type::Scalar(scalar) if scalar != Scalar::Bool) {
            return node;
        }
        let operands = [self.code.word(place.space.spelling()), self.type_node(place.ty), node];
        let pointer = self.code.pattern("(volatile $0 $1*)&@2", &operands);
        self.code.add(Node::Prefix("*", pointer))
    }
}
