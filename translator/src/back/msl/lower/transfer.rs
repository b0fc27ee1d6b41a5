//! Loads from places and stores to them, converting between values and their form in a buffer.

use super::Lowering;
use super::operator::wrapping_scalar;
use super::place::{LETTERS, Place, Space, View};
use super::storage::{Form, StoredId};
use crate::back::msl::cpp::{Declaration, Node, NodeId};
use crate::back::text::Assignment;
use crate::ir::*;

impl Lowering<'_> {
    pub(super) fn load(&mut self, place: Place) -> NodeId {
        let Place { node, ty, .. } = place;
        match place.view {
            View::Value | View::Component { holds_uint: false, .. } if place.volatile => self.target(place),
            View::Value | View::Blocks { .. } => node,
            View::Component { index, packed, holds_uint } => {
                let component = self.component(node, index, packed);
                if holds_uint { self.construct(ty, &[component]) } else { component }
            }
            View::Column { index, rows } => {
                let index = self.share(index, Type::INT);
                let components: Vec<NodeId> = (0..ty.components())
                    .map(|row| {
                        let row = self.code.int(row as u32);
                        let component = self.element(Place { view: View::Column { rows, index }, ..place }, row);
                        self.load(component)
                    })
                    .collect();
                self.construct(ty, &components)
            }
            View::Stored(stored) => match (self.layouts[stored].form, ty) {
                (Form::Numbers { packed: true }, Type::Vector(Scalar::Bool, size)) => {
                    let unpacked = self.construct(Type::Vector(Scalar::U32, size), &[node]);
                    self.construct(ty, &[unpacked])
                }
                (Form::Numbers { .. }, _) => self.construct(ty, &[node]),
                _ => {
                    let function = self.loader(stored, place.space);
                    self.code.apply(function, &[node])
                }
            },
        }
    }

    /// A `Store`, as one expression.
    pub(super) fn store(&mut self, target: ExprId, value: ExprId) -> NodeId {
        self.count_store(target);
        let mark = self.pending.len();
        let Expr { kind, ty, .. } = self.module[target];
        let node = match (kind, ty) {
            (ExprKind::Swizzle(base, swizzle), Type::Vector(..)) if !self.is_own(target) => {
                let (vector, value) = (self.place(base, true), self.value(value));
                let value = self.save(value, ty);
                self.scatter(vector, swizzle, value)
            }
            _ => {
                let may_scatter = matches!(kind, ExprKind::Index(base, _) if self.is_in_row_major_matrix(base));
                let place = self.place(target, may_scatter);
                self.assignment(place, target, value)
            }
        };
        self.settle(mark, node)
    }

    fn is_in_row_major_matrix(&self, mut expr: ExprId) -> bool {
        let is_matrix = matches!(self.module[expr].ty, Type::Matrix(..));
        while let (true, ExprKind::Index(base, _) | ExprKind::Field(base, _)) = (is_matrix, self.module[expr].kind) {
            if let (ExprKind::Field(_, member), Type::Struct(id)) = (self.module[expr].kind, self.module[base].ty)
                && self.module[id].members[member as usize].qualifiers.row_major
            {
                return true;
            }
            expr = base;
        }
        false
    }

    fn assignment(&mut self, place: Place, target: ExprId, value: ExprId) -> NodeId {
        let is_direct = matches!(place.view, View::Value | View::Component { .. })
            && matches!(place.ty, Type::Scalar(_) | Type::Vector(..))
            && wrapping_scalar(place.ty).is_none()
            && !self.is_precise(value);
        let (op, operand) =
            match if is_direct { Assignment::of(&self.module, target, value) } else { Assignment::Plain } {
                Assignment::Compound(op, operand) if op as u8 <= BinaryOp::BitXor as u8 => (op, self.value(operand)),
                Assignment::Step(step) => {
                    let scalar = place.ty.scalar().unwrap_or(Scalar::U32);
                    (if step == "++" { BinaryOp::Add } else { BinaryOp::Subtract }, self.literal(scalar, scalar.one()))
                }
                _ => {
                    let value = self.value(value);
                    return self.put(place, value);
                }
            };
        let target = self.target(place);
        self.code.add(Node::Assign(Some(op), target, operand))
    }

    fn put(&mut self, place: Place, mut value: NodeId) -> NodeId {
        let holds_uint = match place.view {
            View::Column { .. } => {
                let value = self.save(value, place.ty);
                return self.scatter(place, Swizzle::run(0, place.ty.components()), value);
            }
            View::Stored(stored) if !matches!(self.layouts[stored].form, Form::Numbers { .. }) => {
                let function = self.storer(stored, place.space);
                return self.code.apply(function, &[place.node, value]);
            }
            View::Stored(_) => matches!(place.ty.scalar(), Some(Scalar::Bool)),
            View::Component { holds_uint, .. } => holds_uint,
            View::Value | View::Blocks { .. } => false,
        };
        if holds_uint {
            value = self.construct(place.ty.with_scalar(Scalar::U32), &[value]);
        }
        let target = self.target(place);
        self.code.assign(target, value)
    }

    /// Stores the components of `value` one by one, and so leaves the others to other invocations.
    fn scatter(&mut self, vector: Place, swizzle: Swizzle, value: NodeId) -> NodeId {
        for (&component, letter) in swizzle.as_slice().iter().zip(LETTERS) {
            let index = self.code.int(component as u32);
            let (target, source) = (self.element(vector, index), self.code.member(value, letter));
            let store = self.put(target, source);
            self.pending.push(store);
        }
        self.pending.pop().unwrap_or(value)
    }

    fn component(&mut self, vector: NodeId, index: NodeId, packed: bool) -> NodeId {
        match self.code.nodes[index.0] {
            Node::Number(_, index @ 0..4) if !packed => self.code.member(vector, LETTERS[index as usize]),
            _ => self.code.add(Node::Index(vector, index)),
        }
    }

    /// The place as an object of its own. Storing to a vector's component may rewrite the whole vector, and no
    /// pointer to one can be taken, so in memory that others write it is reached through a pointer to scalars.
    pub(super) fn address(&mut self, place: Place) -> NodeId {
        let View::Component { index, packed, holds_uint } = place.view else { return place.node };
        if matches!(place.space, Space::Thread) {
            return self.component(place.node, index, packed);
        }
        let scalar = self.type_node(if holds_uint { Type::UINT } else { place.ty });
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

    /// The parameter of a loader or storer that is in the buffer.
    fn in_buffer(&mut self, name: &'static str, stored: StoredId, space: Space) -> Place {
        Place { view: View::Stored(stored), space, ..Place::value(self.code.word(name), self.layouts[stored].ty) }
    }

    /// The places of the members of a struct, or of the columns of a matrix.
    fn parts(&mut self, whole: Place) -> Vec<Place> {
        match whole.ty {
            Type::Struct(id) => (0..self.module[id].members.len()).map(|at| self.field(whole, at as u32)).collect(),
            Type::Matrix(_, columns, _) => (0..columns)
                .map(|column| {
                    let index = self.code.int(column as u32);
                    self.element(whole, index)
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Copies each element of one array to another.
    fn copy_elements(&mut self, array: ArrayId, target: Place, source: Place) -> NodeId {
        let index = self.code.word("index");
        let (target, source) = (self.element(target, index), self.element(source, index));
        let value = self.load(source);
        let length = self.length_text(self.module[array].length);
        let operands = [self.code.text(length), self.put(target, value)];
        self.code.pattern("for (int index = 0; index < int($0); index++) $1", &operands)
    }

    fn loader(&mut self, stored: StoredId, space: Space) -> NodeId {
        if let Some(known) = self.layouts[stored].load {
            return known;
        }
        let source = self.in_buffer("source", stored, space);
        let body = if let Type::Array(array) = source.ty {
            let (ty, target) = (self.type_node(source.ty), self.code.word("target"));
            let copy = self.copy_elements(array, Place::value(target, source.ty), source);
            vec![self.code.pattern("$0 $1", &[ty, target]), copy, self.code.word("return target")]
        } else {
            let parts = self.parts(source).into_iter().map(|part| self.load(part)).collect();
            let value = self.compose(source.ty, parts);
            vec![self.code.pattern("return $0", &[value])]
        };
        let (ty, name) = (self.type_text(source.ty), format!("gl_load_{}", self.declarations.len()));
        let constness = if space == Space::Constant { "" } else { "const " };
        let head = format!("static {ty} {name}({constness}{} {}& source)", space.spelling(), self.layouts[stored].text);
        self.declarations.push(Declaration::Function(head, body.into_iter().map(NodeId::statement).collect()));
        *self.layouts[stored].load.insert(self.code.text(name))
    }

    fn storer(&mut self, stored: StoredId, space: Space) -> NodeId {
        if let Some(known) = self.layouts[stored].store {
            return known;
        }
        let target = self.in_buffer("target", stored, space);
        let source = Place::value(self.code.word("source"), target.ty);
        let mut body = Vec::new();
        if let Type::Array(array) = target.ty {
            body.push(self.copy_elements(array, target, source));
        }
        for (target, source) in self.parts(target).into_iter().zip(self.parts(source)) {
            let mark = self.pending.len();
            let last = match target.view {
                View::Column { .. } => self.scatter(target, Swizzle::run(0, target.ty.components()), source.node),
                _ => self.put(target, source.node),
            };
            body.extend(self.pending.drain(mark..).chain([last]));
        }
        let (ty, name) = (self.type_text(target.ty), format!("gl_store_{}", self.declarations.len()));
        let head =
            format!("static void {name}({} {}& target, {ty} source)", space.spelling(), self.layouts[stored].text);
        self.declarations.push(Declaration::Function(head, body.into_iter().map(NodeId::statement).collect()));
        *self.layouts[stored].store.insert(self.code.text(name))
    }
}
