//! What Direct3D is told about the HLSL outputs: registers, semantics, macros and profiles.

use shadebake_types::reflection::raw::{
    HlslProfileFields, List, ReflectionFields, Register, RegisterClass, RegisterFields, ResourceKind, Text,
};
use shadebake_types::{ShaderModel, Stage};

use super::Subject;
use crate::ir::Packing;
use crate::ir::layout::Rules;
use crate::link::{Declaration, Layout, Resource};
use crate::options::target::{Numbering, Row};
use crate::written::{Names, Needs};

/// `D3D12_MAX_ROOT_COST`.
const ROOT_WORDS: u32 = 64;

pub fn registers(layout: &Layout, resource: &Resource, rows: &[Row]) -> List<Register> {
    if resource.slots.registers.is_none() {
        return List::EMPTY;
    }
    let mut all = Vec::new();
    for model in rows.iter().filter_map(|row| row.target.shader_model()) {
        let Some(own) = layout.registers(resource.slots, model) else { continue };
        let register = |class, index| RegisterFields { model, class, index, space: own.space }.finish();
        all.push(register(own.class, own.index));
        let combined = own.sampler.filter(|_| own.class != RegisterClass::Sampler);
        all.extend(combined.map(|index| register(RegisterClass::Sampler, index)));
    }
    List::Owned(all)
}

/// The push constants of all stages are one range of bytes, so each block counts to the end of the longest.
pub fn root_constants(subject: &Subject<'_>, resource: &Resource) -> Option<u32> {
    let is_pushed = |resource: &&Resource| resource.kind == ResourceKind::PushConstant;
    if !is_pushed(&resource) || subject.rows.iter().all(|row| row.numbering != Numbering::Direct3d12) {
        return None;
    }
    let size = |&Declaration { stage, var }: &Declaration| {
        let module = &subject.modules[stage];
        Rules::of_block(module[var].qualifiers.packing.unwrap_or(Packing::Std430)).extent(module, module[var].ty).size
    };
    let bytes = subject.layout.resources.iter().filter(is_pushed).flat_map(|own| &own.declarations).map(size).max()?;
    Some(bytes.div_ceil(4)).filter(|&words| words <= ROOT_WORDS)
}

pub fn add_written(fields: &mut ReflectionFields, model: ShaderModel, names: &Names, needs: &Needs) {
    let prefix = match fields.stage {
        Stage::Vertex => "vs",
        Stage::TessControl => "hs",
        Stage::TessEval => "ds",
        Stage::Geometry => "gs",
        Stage::Task => "as",
        Stage::Mesh => "ms",
        Stage::Fragment => "ps",
        Stage::Compute => "cs",
        _ => "lib",
    };
    let name = Text::Owned(format!("{prefix}_{}_{}", model.number() / 10, model.number() % 10));
    let arguments = Text::Owned(needs.arguments.join(" "));
    fields.hlsl_profiles.to_mut().push(HlslProfileFields { model, name, arguments }.finish());
    let ends = match fields.stage {
        Stage::Vertex => Some((&mut fields.inputs, "TEXCOORD")),
        Stage::Fragment => Some((&mut fields.outputs, "SV_Target")),
        _ => None,
    };
    if let Some((ends, semantic)) = ends {
        ends.to_mut().iter_mut().for_each(|end| end.__fields().hlsl_semantic = Some(Text::Static(semantic)));
    }
    for constant in fields.specialization_constants.to_mut() {
        if let Some((_, name)) = names.macros.iter().find(|(id, _)| *id == constant.id()) {
            constant.__fields().hlsl_macro = Some(name.as_str().into());
        }
    }
}
