//! Describes linked modules, before any pass has changed them, in the public types of `shadebake_types::reflection`.

mod behaviour;
mod constants;
mod names;
mod resources;
mod stage;
mod types;
mod uniforms;

use shadebake_types::reflection::raw::{
    CapabilityFields, CombinedSampler, CombinedSamplerFields, List, ProgramReflectionFields, SuppliedUniform,
    SuppliedUniformFields, Text,
};
use shadebake_types::{GlslVersion, ProgramReflection, Reflection, Stage, Target};

pub use self::constants::{Constant, constants};
#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
pub use self::types::{access, generated_block, number, scalar};
use crate::analysis::Usage;
use crate::back::{glsl, msl, spirv};
use crate::ir::Module;
use crate::link::{Declaration, Layout, Supplied};
use crate::passes::emulate::instanced_views::InstancedViews;

/// A linked program, and what its GLSL writers gave.
pub struct Subject<'a> {
    pub modules: &'a [Module],
    pub layout: &'a Layout,
    pub supplied: &'a [Supplied],
    pub views: Option<&'a InstancedViews>,
    pub glsl: &'a [(GlslVersion, Vec<glsl::StageOutput>)],
    /// Whether an output is made for wgpu.
    pub for_wgpu: bool,
}

struct Reflector<'a> {
    subject: Subject<'a>,
    /// By stage.
    usage: Vec<Usage>,
    /// By stage.
    names: Vec<names::Renames<'a>>,
}

/// Describes the program and each stage, but for what [`add_msl`] and [`add_spirv`] add.
pub fn reflect(subject: Subject<'_>) -> (ProgramReflection, Vec<Reflection>) {
    let count = subject.modules.len();
    let usage = subject.modules.iter().map(Usage::of).collect();
    let names = (0..count).map(|stage| names::Renames::of(subject.glsl, stage)).collect();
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
        supplied: reflector.supplied(None),
        instanced_views_in: reflector.instanced_views_in(),
    };
    (program.finish(), stages)
}

/// Describes a type that lies in no buffer.
#[cfg(any(feature = "spirv-in", feature = "wgsl"))]
pub fn describe_alone(module: &Module, ty: crate::ir::Type) -> shadebake_types::reflection::raw::TypeFields {
    types::Describer { module, names: &names::Renames(Vec::new()) }.ty(ty, crate::ir::Precision::None, None)
}

/// Adds what only the MSL writer knows.
pub fn add_msl(reflection: &mut Reflection, output: &msl::StageOutput, layout: &Layout) {
    let fields = reflection.__fields();
    fields.metal_version = Some(output.version);
    fields.metal_entry = Some(output.entry.as_str().into());
    fields.metal_sizes_slot = output.reads_sizes.then_some(layout.sizes_slot);
    for (id, name) in &output.macros {
        for constant in fields.specialization_constants.to_mut().iter_mut().filter(|constant| constant.id() == *id) {
            constant.__fields().msl_macro = Some(name.as_str().into());
        }
    }
    if output.constants == msl::Constants::Frozen {
        for constant in fields.specialization_constants.to_mut().iter_mut().filter(|own| own.msl_macro().is_none()) {
            constant.__fields().is_frozen = true;
        }
    }
}

/// Adds what only the SPIR-V writer knows.
pub fn add_spirv(reflection: &mut Reflection, output: &spirv::Output) {
    let fields = reflection.__fields();
    fields.vulkan_version = Some(output.vulkan);
    let needed = output.capabilities.iter().chain(&output.extensions);
    let needed = needed.map(|name| CapabilityFields { target: Target::Spirv, name: name.as_str().into() }.finish());
    fields.capabilities.to_mut().splice(..0, needed);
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
                let reader = |&target: &Target| SuppliedUniformFields { name: Text::Static(name), target }.finish();
                all.extend(readers.iter().map(reader));
            }
        }
        List::Owned(all)
    }

    fn instanced_views_in(&self) -> List<Target> {
        self.subject.views.map_or(List::EMPTY, |views| List::Owned(views.targets.clone()))
    }

    fn combined_samplers(&self, stage: usize) -> List<CombinedSampler> {
        let (module, mut all) = (&self.subject.modules[stage], Vec::new());
        for (version, outputs) in self.subject.glsl {
            all.extend(outputs[stage].combined.iter().map(|combined| {
                let (version, name, gl_slot) = (*version, combined.name.as_str().into(), combined.unit);
                let texture = module.interface_name(combined.texture).into();
                let sampler = combined.sampler.map(|var| Text::from(module.interface_name(var)));
                CombinedSamplerFields { version, name, texture, sampler, gl_slot }.finish()
            }));
        }
        List::Owned(all)
    }
}
