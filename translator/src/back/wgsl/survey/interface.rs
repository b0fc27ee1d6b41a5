//! The globals, inputs and outputs.

use std::collections::BTreeMap;

use shadebake_types::Stage;

use super::{Feature, Surveyor};
use crate::back::wgsl::spelling;
use crate::back::wgsl::unit::Reader;
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::ir::*;
use crate::passes::legalize::constants::is_finite;

/// naga takes no wider work group.
const MOST_WIDTH: u32 = 16_384;

/// Refuses what the passes would lose sight of. The module has only the resources that it uses.
pub fn check_interface(module: &mut Module, reader: Reader, report: &mut Report) {
    let place = |own: &Qualifiers| (own.set.unwrap_or(0), own.binding);
    let mut bound = BTreeMap::new();
    for &var in &module.globals {
        let Variable { ref qualifiers, span, .. } = module[var];
        let members = module.block(var).map_or(&[][..], |id| &module[id].members);
        let shares_location = |own: &Qualifiers, ty| {
            own.component > Some(0) && module.innermost(ty).scalar().is_some_and(|scalar| scalar.bytes() == 8)
        };
        if shares_location(qualifiers, module[var].ty)
            || members.iter().any(|own| shares_location(&own.qualifiers, own.ty))
        {
            reader.refuse(report, span, "`component` for 64-bit types");
        }
        let is_its_texture = |&other: &VarId| {
            matches!(module.innermost(module[other].ty), Type::Image(ImageType { kind: ImageKind::Texture, .. }))
                && place(&module[other].qualifiers) == place(qualifiers)
        };
        let is_moved = matches!(module[var].ty, Type::Sampler { .. }) && module.globals.iter().any(is_its_texture);
        if qualifiers.binding.is_some()
            && let Some(other) = bound.insert((place(qualifiers), is_moved), var)
        {
            reader.refuse(report, span, "two views of one binding").label(module[other].span, "the other is here");
        }
    }
    if module.modes.post_depth_coverage {
        reader.refuse(report, module.span, "`post_depth_coverage`");
    }
}

impl Surveyor<'_> {
    pub(super) fn global(&mut self, var: VarId) {
        let module = self.module;
        let Variable { storage, ty, ref qualifiers, value, span, name, .. } = module[var];
        self.variable(var);
        if let Type::Image(image) = module.innermost(ty) {
            self.image(image, qualifiers, span);
        }
        if self.is_writable(var) && module.stage == Stage::Vertex {
            self.require(Feature::VertexWrites, span, "buffers or images in a vertex shader that any stage writes");
        }
        match storage {
            Storage::Uniform | Storage::Buffer if qualifiers.builtin.is_some() => {
                self.refuse(span, &format!("`{}`", &module[name]))
            }
            Storage::Uniform | Storage::Buffer if matches!(ty, Type::Array(_)) => match module.innermost(ty) {
                Type::Image(ImageType { kind: ImageKind::Texture, .. }) | Type::Sampler { .. } => {
                    self.require(Feature::TextureArrays, span, "arrays of more than 32 textures or samplers");
                }
                _ => self.refuse(span, "arrays of more than 32 blocks or images"),
            },
            Storage::Buffer => {
                let wanted =
                    [(qualifiers.memory.coherent, Feature::Coherent), (qualifiers.memory.volatile, Feature::Volatile)];
                wanted.into_iter().filter(|own| own.0).for_each(|own| self.require(own.1, span, "`coherent` buffers"));
            }
            Storage::PushConstant if module.contains(ty, &|part| part.scalar().is_some_and(|own| own.bytes() == 2)) => {
                self.refuse(span, "16-bit types in push constants");
            }
            Storage::PushConstant => self.require(Feature::Immediates, span, "push constants beside so many bindings"),
            Storage::SpecConstant if ty.scalar().is_some_and(|scalar| scalar.is_integer() && scalar.bytes() != 4) => {
                self.refuse(span, "specialization constants that are integers of this width");
            }
            Storage::SpecConstant if qualifiers.constant_id > Some(u16::MAX.into()) => {
                self.refuse(span, "`constant_id` above 65535")
            }
            Storage::SpecConstant if value.is_some_and(|value| !is_finite(module, ty, value)) => {
                self.refuse(span, "specialization constants whose default is not finite");
            }
            _ => {}
        }
    }

    fn is_writable(&self, var: VarId) -> bool {
        let Variable { storage, ty, ref qualifiers, .. } = self.module[var];
        let is_image = matches!(self.module.innermost(ty), Type::Image(ImageType { kind: ImageKind::Storage, .. }));
        (is_image || storage == Storage::Buffer) && !qualifiers.memory.readonly
    }

    fn image(&mut self, image: ImageType, qualifiers: &Qualifiers, span: Span) {
        let is_stored = image.kind == ImageKind::Storage;
        match (image.dim, qualifiers.format) {
            (Dim::Buffer, _) => self.refuse(span, "texel buffers, such as `samplerBuffer`"),
            _ if image.multisampled && is_stored => self.refuse(span, "multisampled storage images"),
            _ if image.multisampled && image.arrayed => self.refuse(span, "multisampled textures with layers"),
            (_, None) if is_stored => self.refuse(span, "images without a format, such as `rgba8`"),
            (_, Some(format)) if is_stored => self.format(format, qualifiers.memory, span),
            _ => {}
        }
    }

    /// WebGPU, 26.1.1.
    fn format(&mut self, format: Format, memory: Memory, span: Span) {
        use Format::*;
        let is_core = format.is_in_es() || matches!(format, Rg32f | Rg32i | Rg32ui);
        let is_wide_norm = matches!(format, Rgba16 | Rg16 | R16 | Rgba16Snorm | Rg16Snorm | R16Snorm);
        let goes_both_ways = !(memory.readonly || memory.writeonly || format.is_atomic());
        let has_tier =
            (format.is_in_es() && format != Rgba8Snorm) || matches!(format, R8 | R8i | R8ui | R16i | R16ui | R16f);
        let features = match self.unit.reader {
            Reader::Wgpu => {
                [(!is_core || goes_both_ways, Feature::AdapterFormats), (is_wide_norm, Feature::WideNormFormats)]
            }
            Reader::Browser if goes_both_ways && !has_tier => {
                return self.refuse(span, &format!("`{}` images that are both read and written", format.name()));
            }
            Reader::Browser => [(!is_core, Feature::FormatsTier1), (goes_both_ways, Feature::FormatsTier2)],
        };
        features.into_iter().filter(|own| own.0).for_each(|own| self.require(own.1, span, ""));
    }

    pub(super) fn entry_point(&mut self) {
        let module = self.module;
        let Some(main) = module.entry.map(|entry| &module[entry]) else { return };
        let mut locations = BTreeMap::new();
        for &var in &main.parameters {
            let Variable { name, ty, precision, qualifiers, span, .. } = module[var];
            self.varying(Member { name, ty, precision, qualifiers, span }, Storage::Input, &mut locations);
        }
        locations.clear();
        let outputs = if let Type::Struct(id) = main.result { &module[id].members[..] } else { &[] };
        outputs.iter().for_each(|&output| self.varying(output, Storage::Output, &mut locations));
        if module.modes.local_size.is_some_and(|[width, ..]| width > MOST_WIDTH) {
            let span = module.modes.local_size_span.unwrap_or(module.span);
            self.refuse(span, &format!("work groups with more than {MOST_WIDTH} invocations in a row"));
        }
        if module.modes.early_fragment_tests {
            let sets_coverage = outputs.iter().any(|output| output.qualifiers.builtin.is_some());
            let discards = build::has_node(module, &|node| matches!(node.kind, ExprKind::Builtin(Builtin::Demote, _)));
            if sets_coverage || discards || self.survey.globals.iter().any(|&var| self.is_writable(var)) {
                let what = "`early_fragment_tests` for a shader that discards or has other effects";
                self.require(Feature::EarlyDepthTest, module.span, what);
            }
        }
    }

    fn varying(&mut self, varying: Member, storage: Storage, locations: &mut BTreeMap<(u32, u32), Span>) {
        let Member { name, ty, qualifiers, span, .. } = varying;
        let what = format!("`{}`", &self.module[name]);
        let faces_buffers = self.module.stage == Stage::Vertex && storage == Storage::Input;
        match (qualifiers.builtin, ty.scalar()) {
            (Some(builtin), _) if spelling::builtin(builtin, storage).is_none() => self.refuse(span, &what),
            (Some(BuiltinVar::ClipDistance), _) if self.module.element_count(ty) > 8 => {
                self.refuse(span, "more than 8 clip distances")
            }
            (Some(BuiltinVar::ClipDistance), _) => self.require(Feature::ClipDistances, span, &what),
            (Some(BuiltinVar::PrimitiveId), _) => self.require(Feature::PrimitiveIndex, span, &what),
            (Some(BuiltinVar::ViewIndex), _) => self.require(Feature::Multiview, span, "multiview"),
            (Some(BuiltinVar::SubgroupSize | BuiltinVar::SubgroupInvocationId), _) if faces_buffers => {
                self.refuse(span, "`gl_SubgroupSize` or `gl_SubgroupInvocationID` in a vertex shader");
            }
            (Some(BuiltinVar::SubgroupSize | BuiltinVar::SubgroupInvocationId), _)
            | (Some(BuiltinVar::NumSubgroups | BuiltinVar::SubgroupId), _) => {
                self.require(Feature::Subgroups, span, &what)
            }
            (None, Some(Scalar::F64)) if faces_buffers => {
                self.require(Feature::WideAttributes, span, "64-bit attributes")
            }
            _ => {}
        }
        if qualifiers.index.is_some() {
            self.require(Feature::DualSources, span, &what);
        }
        let place =
            qualifiers.location.filter(|_| qualifiers.builtin.is_none()).map(|at| (at, qualifiers.index.unwrap_or(0)));
        if let Some(other) = place.and_then(|place| locations.insert(place, span)) {
            self.unit
                .reader
                .refuse(self.report, span, "variables of several types at one location")
                .label(other, "the other is here");
        } else if qualifiers.index.is_some() && qualifiers.location != Some(0) {
            self.refuse(span, "second attachment beside dual-source blending");
        }
    }
}
