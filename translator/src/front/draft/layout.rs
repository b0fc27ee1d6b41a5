//! Finds the packing that gives a block the offsets and strides that its source states, with as few explicit offsets
//! as can be.

use std::collections::BTreeMap;

use crate::ir::layout::{Rules, round_up};
use crate::ir::*;

#[derive(Clone, Debug, PartialEq)]
pub struct StatedMember {
    pub offset: u32,
    /// Of each array level, outermost first, and then of the matrix.
    pub strides: Vec<u32>,
    pub row_major: bool,
}

/// The layouts of the structs and blocks of one module.
#[derive(Default)]
pub struct Stated {
    structs: BTreeMap<u32, Vec<StatedMember>>,
    /// Each block, with the packings that suit it, the best first.
    blocks: Vec<(VarId, &'static [Packing])>,
}

/// Whether a vector may lie wherever its components may, as Vulkan 1.1 allows.
#[derive(Clone, Copy, PartialEq)]
enum Vectors {
    Aligned,
    Relaxed,
}

impl Stated {
    pub fn of(&self, id: StructId) -> Option<&Vec<StatedMember>> {
        self.structs.get(&id.0)
    }

    pub fn state(&mut self, id: StructId, members: Vec<StatedMember>) {
        self.structs.insert(id.0, members);
    }

    pub fn add_block(&mut self, var: VarId, packings: &'static [Packing]) {
        self.blocks.push((var, packings));
    }

    /// Lays out every block. Gives one that no packing suits, whose layout only the reflection then knows.
    pub fn apply(&self, module: &mut Module) -> Option<VarId> {
        self.qualify(module);
        let fit = |module: &Module| Vec::from_iter(self.blocks.iter().map(|&(var, all)| self.fit(module, var, all)));
        let mut found = fit(module);
        if found.contains(&None) {
            self.pad(module);
            found = fit(module);
        }
        let mut explicit = BTreeMap::new();
        for (&(var, _), packing) in self.blocks.iter().zip(&found) {
            let rules = Rules::of_block(packing.unwrap_or(Packing::Scalar));
            module[var].qualifiers.packing = Some(rules.packing);
            match packing {
                Some(_) => note_moved(module, module[var].ty, rules, &mut explicit),
                None => self.keep_strides(module, module[var].ty, &mut explicit),
            }
        }
        for &id in self.structs.keys() {
            for (at, member) in module[StructId(id)].members.iter_mut().enumerate() {
                member.qualifiers.offset.take_if(|_| explicit.get(&(id, at)) != Some(&true));
            }
        }
        self.blocks.iter().zip(found).find(|(_, packing)| packing.is_none()).map(|(&(var, _), _)| var)
    }

    /// States every offset. Where all the matrices of a struct are row-major, the member that holds it says so, since
    /// GLSL has no other way.
    fn qualify(&self, module: &mut Module) {
        // By struct: whether it holds row-major matrices, and others. A struct comes after those in it.
        let mut majors: BTreeMap<u32, [bool; 2]> = BTreeMap::new();
        for (&id, stated) in &self.structs {
            let own = |(member, stated): (&Member, &StatedMember)| match module.innermost(member.ty) {
                Type::Matrix(..) => [stated.row_major, !stated.row_major],
                Type::Struct(inner) => majors.get(&inner.0).copied().unwrap_or_default(),
                _ => [false; 2],
            };
            let each = Vec::from_iter(module[StructId(id)].members.iter().zip(stated).map(own));
            let whole = [0, 1].map(|side| each.iter().any(|own| own[side]));
            let StructType { members, is_block, .. } = &mut module[StructId(id)];
            for ((member, stated), own) in members.iter_mut().zip(stated).zip(each) {
                member.qualifiers.offset = Some(stated.offset);
                member.qualifiers.row_major = own == [true, false] && (*is_block || whole[1]);
            }
            majors.insert(id, whole);
        }
    }

    fn fit(&self, module: &Module, var: VarId, packings: &[Packing]) -> Option<Packing> {
        let id = module.block(var)?;
        let suits = |vectors| {
            packings.iter().copied().find(|&packing| self.follows(module, id, Rules::of_block(packing), vectors))
        };
        suits(Vectors::Aligned).or_else(|| suits(Vectors::Relaxed))
    }

    fn follows(&self, module: &Module, id: StructId, rules: Rules, vectors: Vectors) -> bool {
        let Some(stated) = self.of(id) else { return false };
        let layouts = rules.members(module, id);
        let mut order = Vec::from_iter(layouts.iter());
        order.sort_by_key(|layout| layout.offset);
        let is_apart = order.array_windows().all(|[first, second]| first.end() <= second.offset);
        let mut members = module[id].members.iter().zip(stated).zip(&layouts);
        (is_apart || vectors == Vectors::Relaxed)
            && members.all(|((member, stated), layout)| {
                let mut strides = Vec::new();
                let mut ty = member.ty;
                while let Type::Array(array) = ty {
                    ty = module[array].element;
                    strides.push(layout.rules.array_stride(module, ty));
                }
                strides.extend(layout.rules.matrix_stride(module, ty));
                (layout.offset, &strides) == (stated.offset, &stated.strides)
                    && (vectors == Vectors::Relaxed || layout.rules.packing == rules.packing)
                    && !matches!(ty, Type::Struct(inner) if !self.follows(module, inner, layout.rules, vectors))
            })
    }

    /// Makes each struct in an array as long as its stride.
    fn pad(&self, module: &mut Module) {
        for (&id, stated) in &self.structs {
            for (member, stated) in module[StructId(id)].members.clone().iter().zip(stated) {
                if let (Type::Struct(inner), Some(&stride)) = (module.innermost(member.ty), stated.strides.last()) {
                    set_size(module, inner, stride);
                }
            }
        }
    }

    fn keep_strides(&self, module: &mut Module, ty: Type, explicit: &mut BTreeMap<(u32, usize), bool>) {
        let Type::Struct(id) = module.innermost(ty) else { return };
        for (at, stated) in self.of(id).into_iter().flatten().enumerate() {
            explicit.insert((id.0, at), true);
            let strides = module.add_scalars(&Vec::from_iter(stated.strides.iter().map(|&stride| stride.into())));
            module[id].members[at].qualifiers.strides = Some(strides);
            self.keep_strides(module, module[id].members[at].ty, explicit);
        }
    }
}

/// Makes a struct take at least `size` bytes.
pub fn set_size(module: &mut Module, id: StructId, size: u32) {
    if let Some(last) = module[id].members.last_mut() {
        last.qualifiers.struct_size = Some(size);
    }
}

/// Notes the members that `rules` alone would put elsewhere.
fn note_moved(module: &Module, ty: Type, rules: Rules, explicit: &mut BTreeMap<(u32, usize), bool>) {
    let Type::Struct(id) = module.innermost(ty) else { return };
    let mut end = 0;
    for (at, (member, layout)) in module[id].members.iter().zip(rules.members(module, id)).enumerate() {
        let is_moved = layout.offset != round_up(end, layout.extent.align) || layout.rules.packing != rules.packing;
        *explicit.entry((id.0, at)).or_default() |= is_moved;
        end = layout.end();
        note_moved(module, member.ty, layout.rules, explicit);
    }
}
