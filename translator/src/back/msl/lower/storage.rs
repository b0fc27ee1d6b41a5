//! Gives what lies in a buffer a C++ type with the same bytes.
//!
//! Where the type of the value has those bytes, it serves. Otherwise a vector is packed, a `bool` is a `uint`, an
//! element is padded, a matrix is an array of its columns or rows, and a struct gets a twin with explicit padding.
//! In a buffer that can be written nothing but the members is ever stored, so there a `vec3` is always packed.

use std::collections::HashMap;

use shadebake_types::MetalVersion;

use super::Lowering;
use super::place::Space;
use crate::back::msl::cpp::{Declaration, NodeId};
use crate::ir::layout::Rules;
use crate::ir::*;

const PADDED: &str = "template <typename T, int N>\nstruct gl_Padded\n{\n    T value;\n    char padding[N];\n};\n";

#[derive(Clone, Copy)]
pub(super) struct StoredId(u32);

pub(super) struct Stored {
    /// The type of the value.
    pub ty: Type,
    pub form: Form,
    /// The C++ type; for a runtime array, that of an element.
    pub text: String,
    /// As C++ has them.
    size: u32,
    align: u32,
    /// The functions that load and store a whole aggregate, once they are declared.
    pub load: Option<NodeId>,
    pub store: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// The type of the value.
    Same,
    /// A scalar or vector that is packed, or holds `uint` for `bool`, or both.
    Numbers {
        packed: bool,
    },
    Array {
        element: StoredId,
        stride: u32,
        padded: bool,
        reach: Reach,
    },
    /// An array of columns, or of rows.
    Matrix {
        vectors: StoredId,
        row_major: bool,
    },
    /// The members' fields start at this index.
    Struct(u32),
}

/// How far the indices of a stored array go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// To the length in its C++ type.
    Declared,
    /// To the value of a specialization constant, whose default is in its C++ type.
    Specialized,
    /// To the end of the buffer.
    Runtime,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub stored: StoredId,
    pub offset: u32,
    /// Scalar layout may start a member in the last padding of the one before, which C++ cannot. Such a member is
    /// not declared, and is reached by its offset.
    pub overlaps: bool,
}

#[derive(Default)]
pub(super) struct Layouts {
    stored: Vec<Stored>,
    pub fields: Vec<Field>,
    structs: HashMap<(StructId, Rules, Space), StoredId>,
    /// The forms outside buffers.
    pub plain: HashMap<(Type, Space), StoredId>,
    /// The blocks that share their bytes with others.
    aliased: Vec<StructId>,
    /// By variable.
    blocks: Vec<Option<StoredId>>,
}

impl std::ops::Index<StoredId> for Layouts {
    type Output = Stored;

    fn index(&self, id: StoredId) -> &Stored {
        &self.stored[id.0 as usize]
    }
}

impl std::ops::IndexMut<StoredId> for Layouts {
    fn index_mut(&mut self, id: StoredId) -> &mut Stored {
        &mut self.stored[id.0 as usize]
    }
}

impl Layouts {
    pub fn add(&mut self, ty: Type, form: Form, text: String, size: u32, align: u32) -> StoredId {
        self.stored.push(Stored { ty, form, text, size, align, load: None, store: None });
        StoredId(self.stored.len() as u32 - 1)
    }
}

impl Lowering<'_> {
    /// The layout of a uniform, storage, push-constant or shared block, or of each one in an array.
    pub(super) fn stored_block(&mut self, var: VarId, id: StructId) -> StoredId {
        if let Some(&Some(known)) = self.layouts.blocks.get(var.0 as usize) {
            return known;
        }
        let rules = Rules::of_block(self.module[var].qualifiers.packing.unwrap_or(Packing::Std140));
        if self.aliases(var).next().is_some() {
            self.layouts.aliased.push(id);
        }
        let stored = self.stored_struct(id, rules, self.space(var));
        if self.layouts.blocks.len() <= var.0 as usize {
            self.layouts.blocks.resize(var.0 as usize + 1, None);
        }
        self.layouts.blocks[var.0 as usize] = Some(stored);
        stored
    }

    /// `room` is the number of bytes up to whatever comes next.
    fn stored(&mut self, ty: Type, rules: Rules, space: Space, room: u32) -> StoredId {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => {
                let (count, bytes, is_bool) = (ty.components(), scalar.bytes(), matches!(scalar, Scalar::Bool));
                let packed = match count {
                    1 => false,
                    3 if !matches!(space, Space::Constant) || room < 4 * bytes => true,
                    _ => matches!(rules.packing, Packing::Scalar),
                };
                if matches!(scalar, Scalar::I64 | Scalar::U64) {
                    self.require(MetalVersion::V2_3, "a 64-bit integer in a buffer");
                }
                let name = self.vector_name(if is_bool { Scalar::U32 } else { scalar }, count);
                let form = if packed || is_bool { Form::Numbers { packed } } else { Form::Same };
                if packed {
                    return self.layouts.add(ty, form, ["packed_", name].concat(), bytes * count as u32, bytes);
                }
                let size = bytes * count.next_power_of_two() as u32;
                self.layouts.add(ty, form, name.to_owned(), size, size)
            }
            Type::Matrix(scalar, columns, rows) => {
                let (count, size) = if rules.row_major { (rows, columns) } else { (columns, rows) };
                let vector = Type::Vector(scalar, size);
                let vector_size = scalar.bytes() * size.next_power_of_two() as u32;
                let is_native = !rules.row_major
                    && !matches!(rules.packing, Packing::Scalar)
                    && space != Space::Threadgroup
                    && (size != 3 || matches!(space, Space::Constant))
                    && rules.array_stride(&self.module, vector) == vector_size;
                if is_native {
                    let text = self.type_text(ty);
                    return self.layouts.add(ty, Form::Same, text, vector_size * count as u32, vector_size);
                }
                let array = self.module.array(vector, Length::Fixed(count as u32));
                let vectors = self.stored(array, rules, space, room);
                let Stored { text, size, align, .. } = &self.layouts[vectors];
                let form = Form::Matrix { vectors, row_major: rules.row_major };
                self.layouts.add(ty, form, text.clone(), *size, *align)
            }
            Type::Array(id) => self.stored_array(id, rules, space, false),
            Type::Struct(id) => self.stored_struct(id, rules, space),
            _ => {
                let text = self.type_text(ty);
                self.layouts.add(ty, Form::Same, text, 0, 1)
            }
        }
    }

    /// An array that a specialization constant sizes has its default length, as the offsets after it do, unless it
    /// `may_grow`.
    fn stored_array(&mut self, id: ArrayId, rules: Rules, space: Space, may_grow: bool) -> StoredId {
        let ArrayType { element, length } = self.module[id];
        let stride = rules.array_stride(&self.module, element);
        let element = self.stored(element, rules, space, stride);
        let Stored { form, size, align, .. } = self.layouts[element];
        let mut text = self.layouts[element].text.clone();
        let padded = size < stride;
        if padded {
            self.declare_once("gl_Padded", PADDED);
            text = format!("gl_Padded<{text}, {}>", stride - size);
        }
        let reach = match length {
            Length::Runtime => Reach::Runtime,
            Length::Specialized(..) if !may_grow => Reach::Specialized,
            _ => Reach::Declared,
        };
        let form = match (form, length) {
            (Form::Same, Length::Fixed(_)) if !padded => Form::Same,
            _ => Form::Array { element, stride, padded, reach },
        };
        if let Some(count) = length.count() {
            let count = if may_grow { self.length_text(length) } else { count.to_string() };
            text = self.array_text(&text, &count);
        }
        self.layouts.add(Type::Array(id), form, text, stride.saturating_mul(length.count().unwrap_or(1)), align)
    }

    fn stored_struct(&mut self, id: StructId, rules: Rules, space: Space) -> StoredId {
        if let Some(&known) = self.layouts.structs.get(&(id, rules, space)) {
            return known;
        }
        let (ty, is_block, outer) = (Type::Struct(id), self.module[id].is_block, self.span);
        let members = rules.members(&self.module, id);
        let mut order: Vec<usize> = (0..members.len()).collect();
        let mut is_same = !is_block && members.is_sorted_by_key(|member| member.offset);
        order.sort_by_key(|&at| members[at].offset);
        // What a block needs is its members. A struct also takes the padding at its end.
        let extent = if is_block { None } else { Some(rules.extent(&self.module, ty).size) };

        let mut fields = vec![Field { stored: StoredId(0), offset: 0, overlaps: false }; members.len()];
        let (mut lines, mut end, mut align) = (String::with_capacity(32 * members.len()), 0, 1);
        let (may_skip, mut may_grow) = (matches!(space, Space::Constant), false);
        for (position, &at) in order.iter().enumerate() {
            let (Member { name, ty, span, .. }, offset) = (self.module[id].members[at], members[at].offset);
            let next = order.get(position + 1).map(|&next| members[next].offset).or(extent).unwrap_or(u32::MAX);
            self.span = span;
            let stored = match ty {
                Type::Array(array) if is_block && position + 1 == order.len() => {
                    may_grow = matches!(self.module[array].length, Length::Specialized(..));
                    self.stored_array(array, members[at].rules, space, may_grow)
                }
                _ => self.stored(ty, members[at].rules, space, next.saturating_sub(offset)),
            };
            fields[at] = Field { stored, offset, overlaps: offset < end };
            let stored = &self.layouts[stored];
            let is_natural = offset == end || (may_skip && offset == end.next_multiple_of(stored.align));
            is_same &= is_natural && matches!(stored.form, Form::Same);
            if offset >= end {
                pad(&mut lines, end, offset);
                let suffix =
                    if matches!(stored.form, Form::Array { reach: Reach::Runtime, .. }) { "[1];\n" } else { ";\n" };
                lines.extend(["    ", &stored.text, " ", &self.module[name], suffix]);
                (end, align) = (offset.saturating_add(stored.size), align.max(stored.align));
            }
        }
        self.span = outer;
        let rounded = |size: u32| size.checked_next_multiple_of(align).unwrap_or(size);
        let size = rounded(end.max(extent.unwrap_or(0)));
        is_same &= size == if may_skip { rounded(end) } else { end };

        let name = if is_same { self.type_text(ty) } else { self.twin_name(id, packing_name(rules.packing)) };
        let mut text = String::with_capacity(lines.len() + 128);
        if !is_same {
            pad(&mut lines, end, extent.unwrap_or(0));
            // C++ takes a `float` and an `int` never to be the same bytes.
            let keyword =
                if self.layouts.aliased.contains(&id) { "struct __attribute__((may_alias)) " } else { "struct " };
            text.extend([keyword, &name, "\n{\n", &lines, "};\n"]);
        }
        if !may_grow {
            let size = size.to_string();
            text.extend(["static_assert(sizeof(", &name, ") == ", &size, ", \"not the layout in GLSL\");\n"]);
        }
        self.declarations.push(Declaration::Text(text));
        let form = if is_same { Form::Same } else { Form::Struct(self.layouts.fields.len() as u32) };
        self.layouts.fields.append(&mut fields);
        let stored = self.layouts.add(ty, form, name, size, align);
        self.layouts.structs.insert((id, rules, space), stored);
        stored
    }

    /// The name of a struct that holds the members of `id` in another form.
    pub(super) fn twin_name(&mut self, id: StructId, form: &str) -> String {
        let own = &self.module[self.module[id].name];
        if self.module[id].is_block {
            return own.to_owned();
        }
        let mut name = ["gl_", own.trim_matches('_'), "_", form].concat();
        if self.module.names.find(&name).is_some() {
            name = format!("{name}_{}", self.layouts.stored.len());
        }
        self.module.names.intern(&name);
        name
    }
}

fn packing_name(packing: Packing) -> &'static str {
    match packing {
        Packing::Std140 => "std140",
        Packing::Std430 => "std430",
        Packing::Scalar => "scalar",
    }
}

fn pad(lines: &mut String, from: u32, to: u32) {
    if from < to {
        lines.push_str(&format!("    char gl_padding_{from}[{}];\n", to - from));
    }
}
