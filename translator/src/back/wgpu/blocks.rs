//! Gives each block a type that keeps its bytes under WGSL's one layout, which is std430 without `row_major`.
//!
//! ```text
//! float a[2];            Padded a[2];        struct Padded { float value; uint pad0, pad1, pad2; };
//! mat2 m;                mat2x4 m;
//! row_major mat4 r;      Transposed r;       struct Transposed { mat4 value; };
//! ```

use std::collections::{HashMap, HashSet};

use super::access::rewrite_accesses;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::layout::Rules;
use crate::ir::*;

const WGSL: Rules = Rules::of_block(Packing::Std430);

/// A gap of up to this many words is filled with scalars, since push constants take no arrays.
const MAX_LOOSE_WORDS: u32 = 64;

/// How the stored types relate to the declared ones. A type that needs no change is stored as itself.
#[derive(Default)]
pub struct Stored {
    /// By block: its declared type and rules.
    pub blocks: HashMap<VarId, (Type, Rules)>,
    /// By stored struct: where each declared member is.
    pub positions: HashMap<StructId, Vec<u32>>,
    /// The structs that only pad an array's element.
    pub padded: HashSet<StructId>,
    types: HashMap<(Type, Rules), Option<Type>>,
}

pub fn blocks(module: &mut Module, report: &mut Report) {
    let mut stored = Stored::default();
    for var in module.globals.clone() {
        let Variable { storage, ty, qualifiers, span, .. } = module[var];
        let (Storage::Uniform | Storage::Buffer | Storage::PushConstant, Type::Struct(id)) = (storage, ty) else {
            continue;
        };
        let rules = Rules::of_block(qualifiers.packing.unwrap_or(Packing::Std140));
        let Some(new) = stored.ty(module, ty, rules) else {
            let message = format!("WGSL cannot place the members of `{}` at their offsets", module.interface_name(var));
            report.error(Code::Unsupported, span, message).help("lay it out as `std140`, or a buffer as `std430`");
            continue;
        };
        // wgpu takes the access from the variable, and has no buffers that are only written.
        let readonly =
            storage == Storage::Buffer && module[id].members.iter().all(|own| own.qualifiers.memory.readonly);
        let memory = Memory { readonly, writeonly: false, ..qualifiers.memory };
        module[var].ty = new;
        module[var].qualifiers = Qualifiers { packing: Some(Packing::Std430), memory, ..qualifiers };
        if module[var].name.0 == 0 {
            module[var].name = module.names.intern(&crate::base::names::joined(module.interface_name(var), "members"));
        }
        stored.blocks.insert(var, (ty, rules));
    }
    if !stored.blocks.is_empty() {
        rewrite_accesses(module, &stored, report);
    }
}

impl Stored {
    /// The stored type, if there is one.
    fn ty(&mut self, module: &mut Module, ty: Type, rules: Rules) -> Option<Type> {
        if let Some(&known) = self.types.get(&(ty, rules)) {
            return known;
        }
        let stored = match ty {
            Type::Matrix(scalar, columns, rows) => matrix(module, scalar, columns, rows, rules),
            Type::Array(array) => self.array(module, array, rules),
            Type::Struct(id) => self.members(module, id, rules),
            _ => Some(ty),
        };
        self.types.insert((ty, rules), stored);
        stored
    }

    fn array(&mut self, module: &mut Module, array: ArrayId, rules: Rules) -> Option<Type> {
        let ArrayType { element, length } = module[array];
        let (mut stored, stride) = (self.ty(module, element, rules)?, rules.array_stride(module, element));
        if WGSL.array_stride(module, stored) < stride {
            let (mut members, end) = (vec![member(module, "value", stored)], WGSL.extent(module, stored).size);
            pad(module, &mut members, end, stride)?;
            let id = wrapper(module, "Padded", members);
            self.padded.insert(id);
            stored = Type::Struct(id);
        }
        let ty = if stored == element { Type::Array(array) } else { module.array(stored, length) };
        (WGSL.array_stride(module, stored) == stride).then_some(ty)
    }

    fn members(&mut self, module: &mut Module, id: StructId, rules: Rules) -> Option<Type> {
        let (declared, layouts) = (module[id].clone(), rules.members(module, id));
        let mut order: Vec<usize> = (0..layouts.len()).collect();
        order.sort_by_key(|&at| layouts[at].offset);
        let (mut members, mut positions, mut end, mut align) = (Vec::new(), vec![0; order.len()], 0_u32, 1);
        for at in order {
            let (own, offset) = (declared.members[at], layouts[at].offset);
            let ty = self.ty(module, own.ty, layouts[at].rules)?;
            let extent = WGSL.extent(module, ty);
            offset.is_multiple_of(extent.align).then_some(())?;
            if end.next_multiple_of(extent.align) != offset {
                pad(module, &mut members, end, offset)?;
            }
            positions[at] = members.len() as u32;
            let memory = Memory { writeonly: false, ..own.qualifiers.memory };
            members.push(Member { ty, qualifiers: Qualifiers { memory, ..Qualifiers::NONE }, ..own });
            (end, align) = (offset.saturating_add(extent.size), align.max(extent.align));
        }
        if !declared.is_block {
            let size = rules.extent(module, Type::Struct(id)).size;
            if end.next_multiple_of(align) < size {
                pad(module, &mut members, end, size)?;
            }
            if members.iter().map(|member| member.ty).eq(declared.members.iter().map(|member| member.ty)) {
                return Some(Type::Struct(id));
            }
        }
        let stored = module.add_struct(StructType { members, ..declared });
        self.positions.insert(stored, positions);
        Some(Type::Struct(stored))
    }
}

fn matrix(module: &mut Module, scalar: Scalar, columns: u8, rows: u8, rules: Rules) -> Option<Type> {
    let stride = rules.matrix_stride(module, Type::Matrix(scalar, columns, rows));
    let (count, size) = if rules.row_major { (rows, columns) } else { (columns, rows) };
    let mut sizes = [size, 4].into_iter().map(|size| Type::Matrix(scalar, count, size));
    let stored = sizes.find(|&stored| WGSL.matrix_stride(module, stored) == stride)?;
    if !rules.row_major {
        return Some(stored);
    }
    let members = vec![member(module, "value", stored)];
    Some(Type::Struct(wrapper(module, "Transposed", members)))
}

fn member(module: &mut Module, name: &str, ty: Type) -> Member {
    let name = module.names.intern(name);
    Member { name, ty, precision: Precision::None, qualifiers: Qualifiers::NONE, span: Span::NONE }
}

fn wrapper(module: &mut Module, name: &str, members: Vec<Member>) -> StructId {
    let name = module.names.intern(name);
    module.add_struct(StructType { name, members, is_block: false, span: Span::NONE })
}

/// Adds members that fill the bytes from `at` up to `end`.
fn pad(module: &mut Module, members: &mut Vec<Member>, mut at: u32, end: u32) -> Option<()> {
    (at <= end && end.is_multiple_of(4)).then_some(())?;
    at = at.next_multiple_of(4);
    while at < end {
        let ty = match at.is_multiple_of(16) && end - at > 4 * MAX_LOOSE_WORDS {
            true => module.array(Type::Vector(Scalar::U32, 4), Length::Fixed((end - at) / 16)),
            false => Type::UINT,
        };
        let mut filler = member(module, &format!("pad{}", members.len()), ty);
        // naga takes a buffer as writable if any member is.
        filler.qualifiers.memory.readonly = true;
        members.push(filler);
        at += WGSL.extent(module, ty).size;
    }
    Some(())
}
