//! Describes linked modules, before any pass has changed them, in the public types of `shadebake_types::reflection`.

mod behaviour;
mod bind_groups;
mod constants;
mod hlsl;
mod metal;
mod names;
mod resources;
mod stage;
mod types;
mod uniforms;

use shadebake_types::reflection::raw::{
    CapabilityFields, CombinedSampler, CombinedSamplerFields, List, ProgramReflectionFields, RequiredLimitFields,
    SuppliedUniform, SuppliedUniformFields, Text,
};
use shadebake_types::{ProgramReflection, Reflection, Stage, Target};

pub use self::constants::{Constant, constants};
use crate::analysis::Usage;
use crate::ir::{Module, VarId};
use crate::link::{Declaration, Layout, Supplied};
use crate::options::target::{Feature, Row};
use crate::written::{Written, WrittenProgram};

/// A linked program.
pub struct Subject<'a> {
    pub modules: &'a [Module],
    pub layout: &'a Layout,
    pub rows: &'a [Row],
    pub supplied: &'a [Supplied],
    /// The targets that draw views as instances.
    pub instanced_views_in: &'a [Target],
    /// The specialization constant of the first stage that was added for the number of views.
    pub view_count: Option<VarId>,
    /// The outputs so far. They include those of all targets with [`Feature::NamedInterface`].
    pub written: &'a [(Row, WrittenProgram)],
    /// Whether an output is made for wgpu, which has no combined samplers and no constants that size anything.
    pub for_wgpu: bool,
}

struct Reflector<'a> {
    subject: Subject<'a>,
    /// By stage.
    usage: Vec<Usage>,
    /// By stage.
    names: Vec<names::Renames<'a>>,
}

/// Describes the program and each stage, but for what [`add_written`] adds.
pub fn reflect(subject: Subject<'_>) -> (ProgramReflection, Vec<Reflection>) {
    let count = subject.modules.len();
    let usage = subject.modules.iter().map(|module| Usage::of(module).including(&module.named)).collect();
    let names = (0..count).map(|stage| names::Renames::of(subject.written, stage)).collect();
    let reflector = Reflector { subject, usage, names };
    let stages: Vec<Reflection> = (0..count).map(|stage| reflector.stage(stage)).collect();
    let mut combined: Vec<CombinedSampler> = Vec::new();
    for sampler in stages.iter().flat_map(Reflection::combined_samplers) {
        if combined.iter().all(|known| (known.version(), known.name()) != (sampler.version(), sampler.name())) {
            combined.push(sampler.clone());
        }
    }
    let program = ProgramReflectionFields {
        resources: reflector.resources(None),
        uniforms: reflector.uniforms(None),
        combined_samplers: List::Owned(combined),
        metal_argument_buffers: metal::argument_buffers(reflector.subject.layout),
        supplied: reflector.supplied(None),
        instanced_views_in: List::Owned(reflector.subject.instanced_views_in.to_vec()),
    };
    (program.finish(), stages)
}

/// Whether the host binds, feeds and dispatches the two stages alike.
pub fn look_alike(first: &Reflection, second: &Reflection) -> bool {
    first.resources() == second.resources()
        && first.uniforms() == second.uniforms()
        && first.inputs() == second.inputs()
        && first.outputs() == second.outputs()
        && first.specialization_constants() == second.specialization_constants()
        && first.workgroup_size() == second.workgroup_size()
}

/// Adds what only the writer of a target knows.
pub fn add_written(reflection: &mut Reflection, row: &Row, Written { names, needs, .. }: &Written, layout: &Layout) {
    let fields = reflection.__fields();
    let needed =
        needs.capabilities.iter().map(|name| CapabilityFields { target: row.target, name: name.clone() }.finish());
    fields.capabilities.to_mut().extend(needed);
    let limit = |&(name, value)| RequiredLimitFields { target: row.target, name: Text::Static(name), value }.finish();
    fields.limits.to_mut().extend(needs.limits.iter().map(limit));
    fields.vulkan_version = fields.vulkan_version.or(needs.vulkan);
    if let Some(model) = row.target.shader_model() {
        hlsl::add_written(fields, model, names, needs);
    }
    if needs.metal.is_none() {
        return;
    }
    fields.metal_version = needs.metal;
    fields.metal_entry = names.entry.as_deref().map(Text::from);
    fields.metal_sizes_slot = needs.buffer_sizes.then_some(layout.sizes_slot);
    fields.metal_tessellation = needs.tessellation.clone();
    for constant in fields.specialization_constants.to_mut() {
        let name = names.macros.iter().find(|(id, _)| *id == constant.id()).map(|(_, name)| name.as_str().into());
        let fields = constant.__fields();
        fields.is_frozen |= name.is_none() && !row.has(Feature::SettableConstants);
        fields.msl_macro = name;
    }
}

/// Where a method takes `only`, it describes that one stage, or with `None` the whole program.
impl Reflector<'_> {
    fn is_used(&self, declaration: Declaration) -> bool {
        self.usage[declaration.stage].uses(declaration.var)
            || self.subject.supplied.iter().any(|uniform| uniform.declaration == declaration)
    }

    /// The stages that use any of `declarations`.
    fn users(&self, declarations: &[Declaration], only: Option<usize>) -> List<Stage> {
        let mut stages = Vec::new();
        for &declaration in declarations {
            let stage = self.subject.modules[declaration.stage].stage;
            if only.is_none_or(|only| only == declaration.stage)
                && self.is_used(declaration)
                && !stages.contains(&stage)
            {
                stages.push(stage);
            }
        }
        stages.sort_unstable();
        List::Owned(stages)
    }

    fn supplied(&self, only: Option<usize>) -> List<SuppliedUniform> {
        let mut all = Vec::new();
        for Supplied { name, declaration, readers } in self.subject.supplied {
            if only.is_none_or(|only| only == declaration.stage) {
                let reader =
                    |row: &Row| SuppliedUniformFields { name: Text::Static(name), target: row.target }.finish();
                all.extend(readers.iter().map(reader));
            }
        }
        List::Owned(all)
    }

    fn combined_samplers(&self, stage: usize) -> List<CombinedSampler> {
        let module = &self.subject.modules[stage];
        let mut all = Vec::new();
        for &(version, names) in &self.names[stage].0 {
            all.extend(names.combined.iter().map(|combined| {
                let name = combined.name.as_str().into();
                let texture = module.interface_name(combined.texture).into();
                let sampler = combined.sampler.map(|var| Text::from(module.interface_name(var)));
                CombinedSamplerFields { version, name, texture, sampler, gl_slot: combined.unit }.finish()
            }));
        }
        List::Owned(all)
    }
}
