//! What a type holds anywhere inside it, without a walk through its structs.

use super::Checker;
use crate::ir::{Length, Member, Scalar, StructId, StructType, Type};

#[derive(Clone, Copy, Default)]
pub struct Traits {
    flags: u16,
    /// The levels of structs and arrays.
    pub depth: u32,
}

pub const OPAQUE: u16 = 1;
pub const COOPERATIVE: u16 = 1 << 1;
pub const BOOL: u16 = 1 << 2;
pub const INTEGER: u16 = 1 << 3;
/// Components of 64 bits.
pub const WIDE: u16 = 1 << 4;
pub const ARRAY: u16 = 1 << 5;
pub const STRUCT: u16 = 1 << 6;
pub const UNSIZED: u16 = 1 << 7;
/// An array that a specialization constant sizes.
pub const SPECIALIZED: u16 = 1 << 8;
pub const REFERENCE: u16 = 1 << 9;

impl Traits {
    /// Whether any of `flags` holds.
    #[inline(always)]
    pub fn has(self, flags: u16) -> bool {
        self.flags & flags != 0
    }
}

impl Checker<'_> {
    pub(super) fn traits(&self, ty: Type) -> Traits {
        let flags = match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => match scalar {
                Scalar::Bool => BOOL,
                Scalar::F16 | Scalar::F32 => 0,
                Scalar::F64 => WIDE,
                Scalar::I64 | Scalar::U64 => WIDE | INTEGER,
                _ => INTEGER,
            },
            Type::Array(id) => {
                let element = self.traits(self.module[id].element);
                let length = match self.module[id].length {
                    Length::Fixed(_) => 0,
                    Length::Specialized(..) => SPECIALIZED,
                    Length::Runtime => UNSIZED,
                };
                return Traits { flags: element.flags | ARRAY | length, depth: element.depth + 1 };
            }
            Type::Struct(id) => {
                let members = self.struct_traits[id.0];
                return Traits { flags: members.flags | STRUCT, depth: members.depth + 1 };
            }
            Type::Reference(_) => REFERENCE | WIDE,
            Type::Cooperative(_) => COOPERATIVE,
            _ if ty.is_opaque() => OPAQUE,
            _ => 0,
        };
        Traits { flags, depth: 0 }
    }

    pub(super) fn add_struct(&mut self, definition: StructType) -> StructId {
        self.struct_traits.push(self.traits_of_members(&definition.members));
        self.module.add_struct(definition)
    }

    /// Gives a block that was declared ahead its members.
    pub(super) fn fill_struct(&mut self, id: StructId, members: Vec<Member>) {
        self.struct_traits[id.0] = self.traits_of_members(&members);
        self.module[id].members = members;
        self.module.count_scalars(id);
    }

    fn traits_of_members(&self, members: &[Member]) -> Traits {
        let mut all = Traits::default();
        for Member { ty, .. } in members {
            let own = self.traits(*ty);
            all = Traits { flags: all.flags | own.flags, depth: all.depth.max(own.depth) };
        }
        all
    }
}
