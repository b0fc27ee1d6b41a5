//! The built-in inputs that are no part of a signature.

use shadebake_types::{ShaderModel, Stage};

use super::wrapper::Wrapper;
use crate::back::hlsl::native;
use crate::ir::build::{Builder, Term};
use crate::ir::*;

const UINT3: Type = Type::Vector(Scalar::U32, 3);
const FLOAT3: Type = Type::Vector(Scalar::F32, 3);

/// The name, the type and the semantic of the parameter that holds a variable.
fn parameter(builtin: BuiltinVar, stage: Stage) -> Option<(&'static str, Type, &'static str)> {
    use BuiltinVar::*;
    Some(match builtin {
        VertexIndex => ("vertex_id", Type::UINT, "SV_VertexID"),
        InstanceId | InstanceIndex => ("instance_id", Type::UINT, "SV_InstanceID"),
        BaseVertex => ("base_vertex", Type::UINT, "SV_StartVertexLocation"),
        BaseInstance => ("base_instance", Type::UINT, "SV_StartInstanceLocation"),
        PrimitiveId if !matches!(stage, Stage::Fragment | Stage::Mesh) => {
            ("primitive_id", Type::UINT, "SV_PrimitiveID")
        }
        InvocationId if stage == Stage::Geometry => ("invocation_id", Type::UINT, "SV_GSInstanceID"),
        ViewIndex => ("view_id", Type::UINT, "SV_ViewID"),
        FrontFacing => ("is_front_face", Type::BOOL, "SV_IsFrontFace"),
        SampleId => ("sample_index", Type::UINT, "SV_SampleIndex"),
        SampleMask | HelperInvocation => ("coverage", Type::UINT, "SV_Coverage"),
        ShadingRate => ("shading_rate", Type::UINT, "SV_ShadingRate"),
        BaryCoord => ("barycentrics", FLOAT3, "SV_Barycentrics0"),
        BaryCoordNoPersp => ("linear_barycentrics", FLOAT3, "SV_Barycentrics1"),
        WorkGroupId => ("group_id", UINT3, "SV_GroupID"),
        LocalInvocationId => ("group_thread_id", UINT3, "SV_GroupThreadID"),
        GlobalInvocationId => ("dispatch_thread_id", UINT3, "SV_DispatchThreadID"),
        LocalInvocationIndex => ("group_index", Type::UINT, "SV_GroupIndex"),
        _ => return None,
    })
}

impl Wrapper<'_> {
    /// The parameter that holds `builtin`.
    pub fn builtin<'b>(&mut self, b: Builder<'b>, builtin: BuiltinVar) -> Option<Term<'b>> {
        let (name, ty, semantic) = parameter(builtin, b.module().stage)?;
        let value = self.system_value(b, name, ty, semantic);
        if let (BuiltinVar::BaryCoordNoPersp, ExprKind::Var(var)) = (builtin, value.kind) {
            b.module_mut()[var].qualifiers.interpolation = Some(Interpolation::NoPerspective);
        }
        Some(value)
    }

    /// The shader's own variable for `builtin`, if the code uses it.
    pub fn own<'b>(&self, b: Builder<'b>, builtin: BuiltinVar) -> Option<Term<'b>> {
        self.builtins.iter().find(|(own, _)| *own == builtin).map(|&(_, var)| b.var(var))
    }

    /// Sets the built-in inputs, after the signature has been read.
    pub fn start(&mut self, b: Builder<'_>) {
        use BuiltinVar::*;
        for (builtin, var) in self.builtins.clone() {
            let own = b.var(var);
            match builtin {
                FragCoord => own.at(3).store(1.0 / own.at(3)),
                SamplePosition => own.store(own.apply(Builtin::Fract, &[])),
                // A point is one pixel.
                PointCoord => own.store(0.5),
                SubgroupSize => own.store(native::value(b, "WaveGetLaneCount()", &[], own.ty)),
                SubgroupInvocationId => own.store(native::value(b, "WaveGetLaneIndex()", &[], own.ty)),
                HelperInvocation if self.model >= ShaderModel::Hlsl60 => {
                    own.store(b.builtin(Builtin::HelperInvocation, &[], own.ty))
                }
                _ => match (builtin, self.builtin(b, builtin)) {
                    (_, None) => {}
                    (HelperInvocation, Some(coverage)) => own.store(coverage.equal(0)),
                    (SampleMask, Some(coverage)) => own.at(0).store(self.covered(coverage).to(Scalar::I32)),
                    (_, Some(value)) => own.store(value.cast_like(own)),
                },
            }
        }
        if self.own(b, SubgroupId).or(self.own(b, NumSubgroups)).is_some() {
            self.count_waves(b);
        }
    }

    /// Where each sample is shaded, Direct3D still gives the coverage of the whole pixel.
    fn covered<'b>(&mut self, coverage: Term<'b>) -> Term<'b> {
        let is_per_sample = self.inputs.elements[0].qualifiers.sample;
        let sample = is_per_sample.then(|| self.builtin(coverage.b, BuiltinVar::SampleId)).flatten();
        sample.map_or(coverage, |sample| coverage & coverage.like(1) << sample)
    }

    /// Direct3D does not say how a group is cut into waves, so each wave takes a number.
    fn count_waves(&mut self, b: Builder<'_>) {
        let Some(index) = self.builtin(b, BuiltinVar::LocalInvocationIndex) else { return };
        let waves = b.var(b.variable("gl_waves", Type::UINT, Precision::None, Storage::Shared));
        let wait = || b.builtin(Builtin::Barrier, &[], Type::Void).run();
        b.when(index.equal(0), || waves.store(0));
        wait();
        let wave = b.local("wave", Type::UINT, Precision::None, None);
        let is_first = b.builtin(Builtin::Subgroup(Subgroup::Elect), &[], Type::BOOL).keep("is_first");
        b.when(is_first, || native::run(b, "InterlockedAdd($0, 1u, $1)", &[waves, wave]));
        wait();
        let first = wave.apply(Builtin::Subgroup(Subgroup::BroadcastFirst), &[]);
        self.own(b, BuiltinVar::SubgroupId).into_iter().for_each(|own| own.store(first));
        self.own(b, BuiltinVar::NumSubgroups).into_iter().for_each(|own| own.store(waves));
    }
}
