//! The registers of resources in Direct3D, where each class is numbered apart.
//!
//! With spaces, a resource's space is its set and its register is its binding, or the next that is free. Without them,
//! resources take the lowest free registers in the order of their sets and bindings. The default block and the push
//! constants come last in both.

use std::ops::Range;

use shadebake_types::reflection::{RegisterClass as Class, ResourceKind as Kind};
use shadebake_types::{ShaderModel, Stage};

use super::layout::Registers;
use super::{Declaration, Layout, Origin, Resource, Settings, locations_of, member_type};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::base::vectors::{OrderBy, ToVec};
use crate::ir::{Length, Module, Storage, Type, VarId};
use crate::options::Preset;
use crate::options::target::Numbering;

pub fn assign(modules: &[Module], layout: &mut Layout, settings: &Settings<'_>, report: &mut Report) {
    let numberings = [Numbering::Direct3d11, Numbering::Direct3d12];
    if !numberings.iter().any(|&numbering| settings.numbers_by(numbering)) {
        return;
    }
    if settings.preset == Some(Preset::Sdl3) && settings.numbers_by(Numbering::Direct3d11) {
        let message = format!("SDL3 binds by register space, which `{}` lacks", ShaderModel::Hlsl50);
        report.error(Code::InvalidOption, Span::NONE, message).help("use `hlsl51` for DXBC, or `hlsl60` for DXIL");
    }
    let resources = &layout.resources;
    let wishes = resources.iter().map(|resource| Wish::of(resource, resources, modules, settings)).to_vec();
    for numbering in numberings {
        if !wishes.is_empty() && settings.numbers_by(numbering) {
            let mut allocator = Allocator::new(modules, &wishes, numbering);
            allocator.fill();
            allocator.check(report);
            layout.registers[usize::from(allocator.has_spaces)] = allocator.given;
        }
    }
    for (resource, at) in layout.resources.iter_mut().zip(0..) {
        resource.slots.registers = Some(at);
    }
}

/// What a resource needs.
struct Wish<'a> {
    resource: &'a Resource,
    class: Class,
    has_sampler: bool,
    /// Whether it is an array without a length, which takes the rest of its space.
    is_unbounded: bool,
    /// What the option `slots` gives it.
    chosen: Option<u32>,
}

impl<'a> Wish<'a> {
    fn of(resource: &'a Resource, all: &[Resource], modules: &[Module], settings: &Settings<'_>) -> Self {
        // Direct3D lets no resource be bound for reading and for writing at once.
        let mut views = all.iter().filter(|other| is_one_descriptor(resource, other));
        let class = match resource.kind {
            Kind::UniformBlock | Kind::PushConstant | Kind::ShaderRecord => Class::ConstantBuffer,
            Kind::Sampler => Class::Sampler,
            Kind::AtomicCounters => Class::UnorderedAccess,
            Kind::StorageBlock | Kind::StorageImage | Kind::StorageTexelBuffer
                if !views.all(|view| is_read_only(view, modules)) =>
            {
                Class::UnorderedAccess
            }
            _ => Class::ShaderResource,
        };
        let Declaration { stage, var } = resource.declarations[0];
        let module = &modules[stage];
        let ty = match &resource.origin {
            Origin::InStruct(path) => member_type(module, module[var].ty, path).0[path.len() - 1].ty,
            _ => module[var].ty,
        };
        let is_multisampled = matches!(module.innermost(ty), Type::Image(image) if image.multisampled);
        let chosen = settings.slots.iter().rfind(|(name, _)| resource.is_called(name, modules));
        Self {
            resource,
            class,
            has_sampler: resource.kind == Kind::CombinedSampler && !is_multisampled,
            is_unbounded: matches!(ty, Type::Array(array) if module[array].length == Length::Runtime),
            chosen: chosen.map(|&(_, slot)| slot),
        }
    }

    /// Whether both may have the same registers. A stage cannot declare one twice, but a storage block is only bytes.
    fn shares(&self, other: &Self) -> bool {
        let [own, theirs] = [self.resource, other.resource];
        let are_apart = own.declarations.iter().all(|declared| theirs.declared_in(declared.stage).next().is_none());
        is_one_descriptor(own, theirs)
            && (own.count, self.is_unbounded, self.has_sampler) == (theirs.count, other.is_unbounded, other.has_sampler)
            && (are_apart || own.kind == Kind::StorageBlock)
    }
}

fn is_one_descriptor(first: &Resource, second: &Resource) -> bool {
    (first.set, first.binding, first.kind) == (second.set, second.binding, second.kind)
}

fn is_read_only(resource: &Resource, modules: &[Module]) -> bool {
    resource.declarations.iter().all(|&Declaration { stage, var }| {
        let module = &modules[stage];
        match (&resource.origin, module.block(var)) {
            (Origin::InStruct(path), _) => {
                member_type(module, module[var].ty, path).0[path.len() - 1].qualifiers.memory.readonly
            }
            (_, Some(id)) => module[id].members.iter().all(|member| member.qualifiers.memory.readonly),
            (_, None) => module[var].qualifiers.memory.readonly,
        }
    })
}

/// The registers of one class that a resource has.
struct Taken {
    class: Class,
    space: u32,
    range: Range<u32>,
    owner: usize,
}

struct Allocator<'a> {
    modules: &'a [Module],
    wishes: &'a [Wish<'a>],
    has_spaces: bool,
    /// In Direct3D 11 the render targets take the first `u` registers.
    render_targets: u32,
    /// By resource.
    given: Vec<Option<Registers>>,
    /// Ordered by the first register.
    taken: Vec<Taken>,
}

impl<'a> Allocator<'a> {
    fn new(modules: &'a [Module], wishes: &'a [Wish<'a>], numbering: Numbering) -> Self {
        let has_spaces = numbering == Numbering::Direct3d12;
        let follows_targets = !has_spaces && wishes.iter().any(|wish| wish.class == Class::UnorderedAccess);
        let fragment = modules.last().filter(|last| last.stage == Stage::Fragment && follows_targets);
        let render_targets = fragment.map_or(0, render_targets);
        Self { modules, wishes, has_spaces, render_targets, given: vec![None; wishes.len()], taken: Vec::new() }
    }

    fn fill(&mut self) {
        let mut order = (0..self.wishes.len()).to_vec();
        order.order_by(|&at| {
            let Wish { resource, chosen, is_unbounded, .. } = self.wishes[at];
            let is_added = resource.origin == Origin::DefaultBlock;
            let turn = (is_unbounded && self.has_spaces, chosen.is_none(), resource.binding.is_none(), is_added);
            (turn, resource.set, resource.binding)
        });
        for at in order {
            self.given[at] = Some(self.alias(at).unwrap_or_else(|| self.place(at)));
        }
    }

    /// The registers of resources that are already placed, and that can all share them with `at`.
    fn alias(&self, at: usize) -> Option<Registers> {
        let wish = &self.wishes[at];
        self.wishes
            .iter()
            .find(|&other| !std::ptr::eq(other, wish) && is_one_descriptor(wish.resource, other.resource))?;
        let placed = || self.wishes.iter().zip(&self.given).filter_map(|(other, given)| Some((other, (*given)?)));
        let suits = |registers: &Registers| {
            wish.chosen.is_none_or(|slot| slot == registers.index)
                && placed().all(|(other, theirs)| theirs != *registers || wish.shares(other))
        };
        placed().filter(|(other, _)| wish.shares(other)).map(|(_, registers)| registers).find(suits)
    }

    fn place(&mut self, at: usize) -> Registers {
        let wish = &self.wishes[at];
        let Resource { set, binding, count, .. } = *wish.resource;
        let classes = [Some(wish.class), wish.has_sampler.then_some(Class::Sampler)];
        let mut space = if self.has_spaces { set } else { 0 };
        let mut first = match binding {
            Some(binding) if self.has_spaces => binding,
            None if self.has_spaces => self.end(wish.class, space),
            _ if wish.class == Class::UnorderedAccess => self.render_targets,
            _ => 0,
        };
        let takes_the_rest = wish.is_unbounded && self.has_spaces;
        if takes_the_rest
            && classes.iter().flatten().any(|&class| self.end(class, space) > wish.chosen.unwrap_or(first))
        {
            let sets = self.wishes.iter().map(|wish| wish.resource.set);
            space = sets.chain(self.taken.iter().map(|taken| taken.space)).max().unwrap_or(0).saturating_add(1);
            first = 0;
        }
        let count = if takes_the_rest { u32::MAX } else { count };
        let [index, sampler] = classes.map(|class| {
            let class = class?;
            let index = wish.chosen.unwrap_or_else(|| self.free(class, space, first, count));
            let position = self.taken.partition_point(|taken| taken.range.start <= index);
            self.taken.insert(position, Taken { class, space, range: index..index.saturating_add(count), owner: at });
            Some(index)
        });
        let sampler = if wish.class == Class::Sampler { index } else { sampler };
        Registers { class: wish.class, index: index.unwrap_or(0), sampler, space }
    }

    fn ranges(&self, class: Class, space: u32) -> impl Iterator<Item = &Taken> {
        self.taken.iter().filter(move |taken| taken.class == class && taken.space == space)
    }

    /// The register after the highest.
    fn end(&self, class: Class, space: u32) -> u32 {
        self.ranges(class, space).map(|taken| taken.range.end).max().unwrap_or(0)
    }

    /// The first of `count` free registers, from `first` on.
    fn free(&self, class: Class, space: u32, first: u32, count: u32) -> u32 {
        self.ranges(class, space).fold(first, |index, Taken { range, .. }| {
            if range.start < index.saturating_add(count) && index < range.end { range.end } else { index }
        })
    }

    fn check(&self, report: &mut Report) {
        let errors = report.errors;
        for (position, own) in self.taken.iter().enumerate() {
            self.check_clash(own, &self.taken[..position], report);
            if !self.has_spaces {
                self.check_limit(own, report);
            }
            if report.errors > errors {
                return;
            }
        }
    }

    fn check_clash(&self, own: &Taken, lower: &[Taken], report: &mut Report) {
        let Taken { class, space, ref range, owner } = *own;
        let resource = self.wishes[owner].resource;
        let span = resource.span(self.modules);
        let overlaps = |other: &&Taken| (other.class, other.space) == (class, space) && range.start < other.range.end;
        if let Some(other) = lower.iter().find(overlaps).map(|other| self.wishes[other.owner].resource) {
            let message = format!(
                "`slots` gives both `{}` and `{}` the register {class}{}",
                resource.name, other.name, range.start
            );
            let finding = report.error(Code::InvalidOption, span, message);
            finding.label(other.span(self.modules), format!("`{}` is here", other.name));
        } else if class == Class::UnorderedAccess && range.start < self.render_targets {
            let message = format!("`slots` gives `{}` the slot of render target {}", resource.name, range.start);
            let help = format!("in Direct3D 11, the `u` registers of this program start at {}", self.render_targets);
            report.error(Code::InvalidOption, span, message).help(help);
        }
    }

    /// The `*_SLOT_COUNT` constants of d3d11.h, and `D3D11_1_UAV_SLOT_COUNT`.
    fn check_limit(&self, own: &Taken, report: &mut Report) {
        let resource = self.wishes[own.owner].resource;
        let (most, plural) = match own.class {
            Class::ConstantBuffer => (14, "constant buffers"),
            Class::ShaderResource => (128, "textures and read-only buffers"),
            Class::Sampler => (16, "samplers"),
            _ => (64, "render targets and written resources"),
        };
        let is_used = |declaration: &Declaration| declaration.variable(self.modules).referenced;
        if own.range.end > most && resource.declarations.iter().any(is_used) {
            let last = own.range.end - 1;
            let message = format!("`{}` needs the register {}{last}, which `hlsl50` lacks", resource.name, own.class);
            let help = format!("Direct3D 11 has {most} slots for {plural}; `hlsl51` has no such limit");
            report.error(Code::Unsupported, resource.span(self.modules), message).help(help);
        }
    }
}

/// The number after that of the highest `SV_Target`.
fn render_targets(fragment: &Module) -> u32 {
    let end = |var: VarId| {
        let qualifiers = &fragment[var].qualifiers;
        let first = qualifiers.location.unwrap_or(0).saturating_add(qualifiers.index.unwrap_or(0));
        first.saturating_add(locations_of(fragment, var))
    };
    let outputs = fragment
        .globals
        .iter()
        .copied()
        .filter(|&var| fragment[var].storage == Storage::Output && fragment[var].qualifiers.location.is_some());
    outputs.map(end).chain(fragment.modes.color_buffers).max().unwrap_or(0)
}
