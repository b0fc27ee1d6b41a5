//! What linking decides about the uniforms and resources of a program.

use shadebake_types::ShaderModel;
use std::collections::HashMap;

use shadebake_types::Target;
use shadebake_types::reflection::Access;
use shadebake_types::reflection::{RegisterClass, ResourceKind};

use crate::analysis::Uses;
use crate::base::source::Span;
use crate::base::vectors::ToVec;
use crate::ir::layout::Rules;
use crate::ir::{Module, Packing, Slots, Type, VarId, Variable};
use crate::options::target::Row;

#[derive(Default)]
pub struct Layout {
    /// In the order of their first declarations. The default block, if there is one, is last.
    pub resources: Vec<Resource>,
    /// The uniforms outside blocks, but for those whose own type is opaque.
    pub loose: Vec<Loose>,
    pub default_block_size: u32,
    /// The Metal buffer slot of the buffer of sizes. Those of tessellation follow it.
    pub sizes_slot: u32,
    pub argument_buffers: Vec<ArgumentBuffer>,
    /// Whether each stage has resources of its own, the default block too, as in SDL3.
    pub is_per_stage: bool,
    /// By resource, its registers without spaces, and then with them. A list that no target needs is empty.
    pub registers: [Vec<Option<Registers>>; 2],
}

pub struct ArgumentBuffer {
    pub set: u32,
    pub slot: u32,
    pub entries: u32,
}

/// Where HLSL has a resource. An array takes a register for each element, from these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Registers {
    pub class: RegisterClass,
    pub index: u32,
    /// The `s` register of a sampler, alone or combined.
    pub sampler: Option<u32>,
    pub space: u32,
}

/// A global of one stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Declaration {
    /// The position of the stage in the program.
    pub stage: usize,
    pub var: VarId,
}

/// A loose uniform that the translator adds, and the host sets.
pub struct Supplied {
    pub name: String,
    pub declaration: Declaration,
    /// The targets whose output reads it.
    pub readers: Vec<Row>,
}

/// Something that the host binds.
#[derive(Clone)]
pub struct Resource {
    pub name: String,
    pub kind: ResourceKind,
    pub origin: Origin,
    /// The variables that it is, is inside of, or holds. Of a block's declarations, the longest is first.
    pub declarations: Vec<Declaration>,
    /// The elements of an array, where one without a length counts as 1.
    pub count: u32,
    pub set: u32,
    /// Only push constants and shader records end up without one.
    pub binding: Option<u32>,
    /// Whether linking chose the binding.
    pub automatic: bool,
    pub slots: Slots,
    /// Set if it is used, and a target is for wgpu or a browser.
    pub bound: Option<Bound>,
    /// Set if it is used, under `preset = sokol`.
    pub sokol: Option<SokolSlots>,
}

/// A resource's bind slot in sokol_gfx, and those of the samplers that a texture is read with.
#[derive(Clone)]
pub struct SokolSlots {
    pub own: u32,
    pub samplers: Vec<u32>,
}

/// A resource that some stage uses, as wgpu and browsers see it.
#[derive(Clone, Default)]
pub struct Bound {
    pub uses: Uses,
    /// The access to a storage block or image that the stages declare, or that they use where WebGPU would refuse that.
    pub access: Option<Access>,
    /// Whether a 1D texture is a 2D one with one row, since WGSL's have no layers, levels, depths or offsets.
    pub is_widened: bool,
    /// Whether a sampler meets a texture that cannot be filtered.
    pub is_unfiltered: bool,
    /// The targets, each with the bindings that take the place of the resource's own, if any do: one for each element of
    /// an array, or that of the buffer for push constants.
    pub targets: Vec<(Target, Option<Vec<u32>>)>,
}

impl Bound {
    pub fn moved_in(&self, target: Target) -> Option<&[u32]> {
        self.targets.iter().find(|(own, _)| *own == target)?.1.as_deref()
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum Origin {
    /// A block, or a variable of an opaque type.
    Variable,
    /// An opaque member of a loose struct, under these member indices.
    InStruct(Vec<u32>),
    /// The atomic counters that have this binding in the source.
    Counters(u32),
    DefaultBlock,
}

pub struct Loose {
    pub declarations: Vec<Declaration>,
    /// Its offset in the default block, and its type there, which belongs to the first declaration's module.
    pub placed: Option<(u32, Type)>,
}

impl Declaration {
    pub fn variable(self, modules: &[Module]) -> &Variable {
        &modules[self.stage][self.var]
    }

    pub fn name(self, modules: &[Module]) -> &str {
        modules[self.stage].interface_name(self.var)
    }
}

impl Resource {
    /// The place of its first declaration.
    pub fn span(&self, modules: &[Module]) -> Span {
        self.declarations[0].variable(modules).span
    }

    /// Whether the option `slots` means it by `name`.
    pub(super) fn is_called(&self, name: &str, modules: &[Module]) -> bool {
        let declares =
            |own: &Declaration| own.name(modules) == name || modules[own.stage][own.variable(modules).name] == *name;
        self.name == name
            || (matches!(self.origin, Origin::Variable | Origin::Counters(_)) && self.declarations.iter().any(declares))
    }

    /// Gives a variable that stands for this resource its numbers.
    pub fn number(&self, variable: &mut Variable) {
        variable.qualifiers.set = self.binding.map(|_| self.set);
        variable.qualifiers.binding = self.binding;
        variable.qualifiers.automatic = self.automatic;
        variable.slots = self.slots;
    }

    /// The variables of one stage among the declarations.
    pub fn declared_in(&self, stage: usize) -> impl Iterator<Item = VarId> {
        self.declarations.iter().filter(move |declaration| declaration.stage == stage).map(|found| found.var)
    }
}

impl Layout {
    /// Whether there is a uniform outside any block that is not a resource by itself.
    pub fn has_loose_parts(&self) -> bool {
        !self.loose.is_empty() || self.resources.iter().any(|resource| !matches!(resource.origin, Origin::Variable))
    }

    /// How the default block is laid out.
    pub const DEFAULT_RULES: Rules = Rules::of_block(Packing::Std140);

    /// The number of locations that a loose uniform takes, where a matrix takes one.
    pub fn uniform_locations(module: &Module, ty: Type) -> u32 {
        let each = match module.innermost(ty) {
            Type::Struct(id) => {
                let counts = module[id].members.iter().map(|member| Self::uniform_locations(module, member.ty));
                counts.fold(0, u32::saturating_add)
            }
            _ => 1,
        };
        each.saturating_mul(module.element_count(ty))
    }

    /// The registers of the resource that has these slots.
    pub fn registers(&self, slots: Slots, model: ShaderModel) -> Option<Registers> {
        self.registers[usize::from(model.has_spaces())][slots.registers? as usize]
    }

    /// The resources among the globals of one stage, in which each has become a variable of its own.
    pub fn bound_in(&self, module: &Module, stage: usize) -> Vec<(VarId, &Bound)> {
        let mut by_variable = HashMap::new();
        let mut by_number = HashMap::new();
        for (resource, bound) in self.resources.iter().filter_map(|own| Some((own, own.bound.as_ref()?))) {
            match resource.origin {
                Origin::Variable => by_variable.extend(resource.declared_in(stage).map(|var| (var, bound))),
                _ => _ = by_number.insert((Some(resource.set), resource.binding), bound),
            }
        }
        let find = |&var: &VarId| {
            let Variable { storage, ref qualifiers, .. } = module[var];
            storage.is_buffer().then_some(())?;
            Some((var, *by_variable.get(&var).or_else(|| by_number.get(&(qualifiers.set, qualifiers.binding)))?))
        };
        module.globals.iter().filter_map(find).to_vec()
    }

    /// Writes the numbers into the variables that the source declares.
    pub(super) fn apply(&self, modules: &mut [Module]) {
        for resource in &self.resources {
            for declaration in &resource.declarations {
                let variable = &mut modules[declaration.stage][declaration.var];
                match resource.origin {
                    Origin::Variable => resource.number(variable),
                    Origin::Counters(_) => variable.slots.gl = resource.slots.gl,
                    Origin::InStruct(_) | Origin::DefaultBlock => {}
                }
            }
        }
    }
}
