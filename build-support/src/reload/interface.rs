//! What Rust code counts on in a program, as facts in words. Two programs fit the same Rust code if their facts agree.

use std::collections::HashMap;
use std::fmt::Write;

use shadebake_translator::{GlslVersion, Program, Reflection, Stage, Target};
use shadebake_types::reflection::{Resource, Type, Varying};

use crate::rust;

pub struct Fact {
    /// Such as "`Camera.view`".
    pub subject: String,
    /// Such as "`mat4` at offset 0".
    pub state: String,
}

/// The state of a stage's use of a resource. A use may end, since the pipeline's layout still covers the rest.
const USED: &str = "used";

pub fn facts(program: &Program, targets: &[Target]) -> Vec<Fact> {
    let versions = targets.iter().filter_map(|target| target.glsl_version()).collect();
    let mut facts =
        Facts { all: Vec::new(), counts: HashMap::new(), has_metal: targets.contains(&Target::Msl), versions };
    let shared = program.reflection();
    // These are the declarations that Rust has structs and constants for.
    rust::resources(program).into_iter().for_each(|(_, resource)| facts.resource(resource));
    for resource in shared.resources() {
        for stage in resource.stages() {
            facts.add(format!("the {stage} shader's use of `{}`", resource.name()), USED.into());
        }
    }
    for uniform in shared.uniforms() {
        let mut state = spelled(uniform.ty());
        number(&mut state, "location", uniform.location());
        facts.renames(&mut state, uniform.name(), &|version| uniform.glsl_name(version));
        facts.add(format!("the uniform `{}`", uniform.name()), state);
    }
    for sampler in shared.combined_samplers() {
        let subject = format!("the sampler `{}` in `{}`", sampler.name(), sampler.version());
        facts.add(subject, format!("in unit {}", sampler.gl_slot()));
    }
    program.shaders().iter().for_each(|shader| facts.stage(shader.reflection()));
    facts.all
}

/// A sentence for each difference.
pub fn changes(old: &[Fact], new: &[Fact]) -> Vec<String> {
    let state = |facts: &'_ [Fact], subject: &str| facts.iter().position(|fact| fact.subject == subject);
    let mut changes = Vec::new();
    for Fact { subject, state: before } in old {
        match state(new, subject).map(|at| &new[at].state) {
            Some(now) if now != before => changes.push(format!("{subject} was {before}, and is now {now}")),
            None if before != USED => changes.push(format!("{subject} is gone")),
            _ => {}
        }
    }
    let added = new.iter().filter(|fact| state(old, &fact.subject).is_none());
    changes.extend(added.map(|fact| format!("{} is new", fact.subject)));
    changes
}

struct Facts {
    all: Vec<Fact>,
    /// How often each subject has come, since two stages may give one name to different things.
    counts: HashMap<String, u32>,
    has_metal: bool,
    versions: Vec<GlslVersion>,
}

impl Facts {
    fn add(&mut self, mut subject: String, state: String) {
        let count = *self.counts.entry(subject.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count > 1 {
            _ = write!(subject, " (number {count})");
        }
        self.all.push(Fact { subject, state });
    }

    fn resource(&mut self, resource: &Resource) {
        let name = resource.name();
        let mut state = format!("the {} {}", resource.kind(), spelled(resource.ty()));
        number(&mut state, "set", resource.set());
        number(&mut state, "binding", resource.binding());
        number(&mut state, "sampler binding", resource.sampler_binding());
        number(&mut state, "input attachment", resource.input_attachment());
        number(&mut state, "Metal slot", resource.metal_slot().filter(|_| self.has_metal));
        number(&mut state, "Metal sampler slot", resource.metal_sampler_slot().filter(|_| self.has_metal));
        number(&mut state, "Metal argument", resource.metal_argument().map(|entry| entry.id()));
        number(&mut state, "Metal sampler argument", resource.metal_sampler_argument().map(|entry| entry.id()));
        number(&mut state, "OpenGL slot", resource.gl_slot().filter(|_| !self.versions.is_empty()));
        for own in resource.hlsl_registers() {
            _ = write!(state, ", {}{} of space {} in `{}`", own.class(), own.index(), own.space(), own.model());
        }
        self.renames(&mut state, name, &|version| resource.glsl_name(version));
        self.add(format!("`{name}`"), state);
        if let Some(sampling) = resource.sampling() {
            self.add(format!("the sampling of `{name}`"), format!("`{sampling}`"));
        }
        for entry in Target::ALL.iter().flat_map(|&target| resource.wgsl_bindings(target)) {
            let view = entry.view().map(|view| format!(" as `{view}`")).unwrap_or_default();
            let subject = format!("binding {} of group {} in `{}`", entry.binding(), entry.group(), entry.target());
            self.add(subject, format!("`{}`{view} for `{name}`", entry.kind()));
        }
        if let Some(access) = resource.access() {
            self.add(format!("the access to `{name}`"), format!("`{access}`"));
        }
        self.members(name, resource.ty());
    }

    fn members(&mut self, path: &str, ty: &Type) {
        for member in ty.members() {
            let path = format!("{path}.{}", member.name());
            let mut state = spelled(member.ty());
            number(&mut state, "offset", member.offset());
            member.ty().array().iter().for_each(|level| number(&mut state, "stride", level.stride()));
            number(&mut state, "matrix stride", member.ty().matrix_stride());
            self.renames(&mut state, member.name(), &|version| member.glsl_name(version));
            self.add(format!("`{path}`"), state);
            self.members(&path, member.ty());
        }
    }

    fn stage(&mut self, reflection: &Reflection) {
        let stage = reflection.stage();
        let mut add = |subject: &str, state: Option<String>| {
            state.into_iter().for_each(|state| self.add(format!("the {stage} shader{subject}"), state));
        };
        add("", Some("there".into()));
        add("'s work group", reflection.workgroup_size().map(|size| format!("of the size {size:?}")));
        for (axis, id) in ["x", "y", "z"].into_iter().zip(reflection.workgroup_size_ids()) {
            add(&format!("'s `local_size_{axis}_id`"), id.map(|id| id.to_string()));
        }
        let primitive = reflection.input_primitive().filter(|_| stage == Stage::Geometry);
        add("'s input", primitive.map(|primitive| format!("`{primitive}`")));
        add("'s Metal buffer of sizes", reflection.metal_sizes_slot().map(|slot| format!("in slot {slot}")));
        add("'s tessellation in Metal", reflection.metal_tessellation().map(|passes| format!("`{passes:?}`")));
        for constant in reflection.specialization_constants().iter().filter(|constant| !constant.name().is_empty()) {
            let mut state = format!("`{}`, id {}", constant.scalar(), constant.id());
            state += if constant.is_frozen() { ", frozen" } else { "" };
            state += if constant.msl_macro().is_some() { ", a macro in MSL" } else { "" };
            add(&format!("'s constant `{}`", constant.name()), Some(state));
        }
        match stage {
            Stage::Vertex => self.ends("attribute", reflection.inputs()),
            Stage::Fragment => self.ends("output", reflection.outputs()),
            _ => {}
        }
        for reference in reflection.buffer_references() {
            self.members(reference.ty().name(), reference.ty());
        }
    }

    fn ends(&mut self, noun: &str, ends: &[Varying]) {
        for end in ends {
            let mut state = format!("{}, location {}", spelled(end.ty()), end.location());
            number(&mut state, "component", Some(end.component()).filter(|&component| component > 0));
            number(&mut state, "index", Some(end.index()).filter(|&index| index > 0));
            self.renames(&mut state, end.name(), &|version| end.glsl_name(version));
            self.add(format!("the {noun} `{}`", end.name()), state);
        }
    }

    fn renames<'a>(&self, state: &mut String, written: &str, emitted: &dyn Fn(GlslVersion) -> &'a str) {
        for &version in self.versions.iter().filter(|&&version| emitted(version) != written) {
            _ = write!(state, ", called `{}` in `{version}`", emitted(version));
        }
    }
}

fn spelled(ty: &Type) -> String {
    let format = ty.image().and_then(|image| image.format()).map(|format| format.name());
    let layout = format.or(ty.is_row_major().then_some("row_major")).map(|layout| format!("layout({layout}) "));
    format!("`{}{}{}`", layout.unwrap_or_default(), ty.name(), rust::levels(ty))
}

fn number(state: &mut String, what: &str, value: Option<u32>) {
    if let Some(value) = value {
        _ = write!(state, ", {what} {value}");
    }
}
