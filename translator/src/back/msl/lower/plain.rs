//! Gives another form to the values that Metal cannot keep as they are in a `shared` variable or a named constant.
//!
//! A matrix has a constructor, which neither a `threadgroup` variable before MSL 3.0 nor a `constant` can run, so it is
//! an array of its columns. Some compilers crash on a `threadgroup bool`, so that is a `uint`.

use super::Lowering;
use super::place::Space;
use super::storage::{Field, Form, Reach, StoredId};
use crate::back::msl::cpp::{Declaration, NodeId};
use crate::ir::*;

impl Lowering<'_> {
    /// The form of `ty` in `space`, unless that is the form of the value.
    pub(super) fn plain_form(&mut self, ty: Type, space: Space) -> Option<StoredId> {
        let must_change = |ty: Type| match ty {
            Type::Matrix(..) => true,
            _ => space == Space::Threadgroup && matches!(ty.scalar(), Some(Scalar::Bool)),
        };
        if let Some(&known) = self.layouts.plain.get(&(ty, space)) {
            return Some(known);
        } else if !self.module.contains(ty, &must_change) {
            return None;
        }
        let (form, text) = match ty {
            Type::Matrix(scalar, columns, rows) => {
                let columns = self.module.array(Type::Vector(scalar, rows), Length::Fixed(columns.into()));
                let vectors = self.plain_part(columns, space);
                (Form::Matrix { vectors, row_major: false }, self.layouts[vectors].text.clone())
            }
            Type::Array(id) => {
                let ArrayType { element, length } = self.module[id];
                let element = self.plain_part(element, space);
                let length = self.length_text(length);
                let text = self.array_text(&self.layouts[element].text.clone(), &length);
                (Form::Array { element, stride: 0, padded: false, reach: Reach::Declared }, text)
            }
            Type::Struct(id) => self.plain_struct(id, space),
            _ => (Form::Numbers { packed: false }, self.type_text(ty.with_scalar(Scalar::U32))),
        };
        let stored = self.layouts.add(ty, form, text, 0, 1);
        self.layouts.plain.insert((ty, space), stored);
        Some(stored)
    }

    /// The form of `ty` in `space`.
    pub(super) fn plain_part(&mut self, ty: Type, space: Space) -> StoredId {
        self.plain_form(ty, space).unwrap_or_else(|| {
            let text = self.type_text(ty);
            self.layouts.add(ty, Form::Same, text, 0, 1)
        })
    }

    fn plain_struct(&mut self, id: StructId, space: Space) -> (Form, String) {
        let mut fields = Vec::new();
        let mut lines = String::new();
        for Member { name, ty, .. } in self.module[id].members.clone() {
            let stored = self.plain_part(ty, space);
            lines.extend(["    ", &self.layouts[stored].text, " ", &self.module[name], ";\n"]);
            fields.push(Field { stored, offset: 0, overlaps: false });
        }
        let name = self.twin_name(id, space.spelling());
        self.declarations.push(Declaration::Text(["struct ", &name, "\n{\n", &lines, "};\n"].concat()));
        let form = Form::Struct(self.layouts.fields.len() as u32);
        self.layouts.fields.append(&mut fields);
        (form, name)
    }

    /// The initializer of a constant in the form `stored`, whose scalars start at `start`.
    pub(super) fn plain_constant(&mut self, stored: StoredId, start: u32) -> NodeId {
        let ty = self.layouts[stored].ty;
        let count = build::part_count(&self.module, ty) as usize;
        let (pattern, parts) = match self.layouts[stored].form {
            Form::Same | Form::Numbers { .. } => return self.constant(ty, start),
            Form::Matrix { vectors, .. } => return self.plain_constant(vectors, start),
            Form::Array { element, .. } => ("$0{{$*}}", vec![element; count]),
            Form::Struct(first) => {
                ("$0{$*}", self.layouts.fields[first as usize..][..count].iter().map(|field| field.stored).collect())
            }
        };
        let mut operands = vec![self.code.text(self.layouts[stored].text.clone())];
        let mut next = start;
        for part in parts {
            operands.push(self.plain_constant(part, next));
            next += self.module.scalar_count(self.layouts[part].ty) as u32;
        }
        self.code.pattern(pattern, &operands)
    }
}
