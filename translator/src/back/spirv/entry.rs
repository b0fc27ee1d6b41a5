//! The entry point and its execution modes.

use shadebake_types::Stage;
use spirv::{BuiltIn, Capability, ExecutionMode, ExecutionModel, Op};

use super::capability::Version;
use super::words::{Id, MAX_OPERANDS};
use super::writer::Writer;
use crate::ir::{DepthLayout, DerivativeGroup, Interlock, Primitive, Spacing};

impl Writer<'_> {
    pub fn entry_point(&mut self, main: Id) {
        let none = |_: &mut Self, _| {};
        let (model, modes): (ExecutionModel, fn(&mut Self, Id)) = match self.module.stage {
            Stage::Vertex => (ExecutionModel::Vertex, none),
            Stage::TessControl => (ExecutionModel::TessellationControl, Self::control_modes),
            Stage::TessEval => (ExecutionModel::TessellationEvaluation, Self::evaluation_modes),
            Stage::Geometry => (ExecutionModel::Geometry, Self::geometry_modes),
            Stage::Task => (ExecutionModel::TaskEXT, Self::work_group_modes),
            Stage::Mesh => (ExecutionModel::MeshEXT, Self::mesh_modes),
            Stage::Fragment => (ExecutionModel::Fragment, Self::fragment_modes),
            Stage::Compute => (ExecutionModel::GLCompute, Self::work_group_modes),
            Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, none),
            Stage::Intersection => (ExecutionModel::IntersectionKHR, none),
            Stage::AnyHit => (ExecutionModel::AnyHitKHR, none),
            Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, none),
            Stage::Miss => (ExecutionModel::MissKHR, none),
            Stage::Callable => (ExecutionModel::CallableKHR, none),
            stage => return self.bug(&format!("a {stage} shader")),
        };
        self.limit(self.interface.len, MAX_OPERANDS - 2, "global variables");
        let start = self.entry.with_text(Op::EntryPoint, &[model as u32, main], "main");
        self.entry.append(&mut self.interface);
        self.entry.close(start);
        modes(self, main);
        self.common_modes(main);
    }

    fn common_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.mode_if(main, ExecutionMode::Xfb, self.has(Capability::TransformFeedback));
        if modes.quad_derivatives || modes.full_quads {
            self.need(Capability::QuadControlKHR);
            self.mode_if(main, ExecutionMode::QuadDerivativesKHR, modes.quad_derivatives);
            self.mode_if(main, ExecutionMode::RequireFullQuadsKHR, modes.full_quads);
        }
        if modes.maximal_reconvergence {
            self.need_extension("SPV_KHR_maximal_reconvergence");
            self.mode(main, ExecutionMode::MaximallyReconvergesKHR);
        }
        if modes.subgroup_uniform_control_flow {
            self.need_version(Version::V1_3);
            self.need_extension("SPV_KHR_subgroup_uniform_control_flow");
            self.mode(main, ExecutionMode::SubgroupUniformControlFlowKHR);
        }
        if modes.primitive_culling && (self.has(Capability::RayTracingKHR) || self.has(Capability::RayQueryKHR)) {
            self.need(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    fn mode(&mut self, main: Id, mode: ExecutionMode) {
        self.entry.instruction(Op::ExecutionMode, &[main, mode as u32]);
    }

    fn mode_if(&mut self, main: Id, mode: ExecutionMode, present: bool) {
        if present {
            self.mode(main, mode);
        }
    }

    fn control_modes(&mut self, main: Id) {
        let Some(vertices) = self.module.modes.vertices else {
            return self.bug("a shader without a number of vertices");
        };
        // Vulkan wants room for at least one.
        self.entry.instruction(Op::ExecutionMode, &[main, ExecutionMode::OutputVertices as u32, vertices.max(1)]);
    }

    fn evaluation_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.primitive_mode(main, modes.input_primitive, true);
        let spacing = match modes.spacing {
            Some(Spacing::Equal) | None => ExecutionMode::SpacingEqual,
            Some(Spacing::FractionalEven) => ExecutionMode::SpacingFractionalEven,
            Some(Spacing::FractionalOdd) => ExecutionMode::SpacingFractionalOdd,
        };
        self.mode(main, spacing);
        let clockwise = modes.clockwise == Some(true);
        self.mode(main, if clockwise { ExecutionMode::VertexOrderCw } else { ExecutionMode::VertexOrderCcw });
        self.mode_if(main, ExecutionMode::PointMode, modes.point_mode);
    }

    fn geometry_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.primitive_mode(main, modes.input_primitive, true);
        let invocations = modes.invocations.unwrap_or(1);
        self.entry.instruction(Op::ExecutionMode, &[main, ExecutionMode::Invocations as u32, invocations]);
        self.primitive_mode(main, modes.output_primitive, false);
        self.control_modes(main);
    }

    fn primitive_mode(&mut self, main: Id, primitive: Option<Primitive>, is_input: bool) {
        let mode = match primitive {
            Some(Primitive::Points) if is_input => ExecutionMode::InputPoints,
            Some(Primitive::Points) => ExecutionMode::OutputPoints,
            Some(Primitive::Lines) => ExecutionMode::InputLines,
            Some(Primitive::LinesAdjacency) => ExecutionMode::InputLinesAdjacency,
            Some(Primitive::Triangles) => ExecutionMode::Triangles,
            Some(Primitive::TrianglesAdjacency) => ExecutionMode::InputTrianglesAdjacency,
            Some(Primitive::LineStrip) => ExecutionMode::OutputLineStrip,
            Some(Primitive::TriangleStrip) => ExecutionMode::OutputTriangleStrip,
            Some(Primitive::Quads) => ExecutionMode::Quads,
            Some(Primitive::Isolines) => ExecutionMode::Isolines,
            None => return self.bug("a shader without a primitive"),
        };
        self.mode(main, mode);
    }

    fn fragment_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.mode(main, ExecutionMode::OriginUpperLeft);
        self.mode_if(main, ExecutionMode::EarlyFragmentTests, modes.early_fragment_tests || modes.post_depth_coverage);
        if modes.post_depth_coverage {
            self.need(Capability::SampleMaskPostDepthCoverage);
            self.mode(main, ExecutionMode::PostDepthCoverage);
        }
        self.mode_if(main, ExecutionMode::DepthReplacing, self.has_builtin_output(BuiltIn::FragDepth));
        self.mode_if(main, ExecutionMode::StencilRefReplacingEXT, self.has_builtin_output(BuiltIn::FragStencilRefEXT));
        match modes.depth {
            Some(DepthLayout::Greater) => self.mode(main, ExecutionMode::DepthGreater),
            Some(DepthLayout::Less) => self.mode(main, ExecutionMode::DepthLess),
            Some(DepthLayout::Unchanged) => self.mode(main, ExecutionMode::DepthUnchanged),
            Some(DepthLayout::Any) | None => {}
        }
        let (capability, mode) = self.interlock();
        if modes.interlock.is_some() || self.has(capability) {
            self.need(capability);
            self.mode(main, mode);
        }
    }

    pub fn interlock(&self) -> (Capability, ExecutionMode) {
        use Capability::{FragmentShaderPixelInterlockEXT as Pixel, FragmentShaderSampleInterlockEXT as Sample};
        match self.module.modes.interlock {
            Some(Interlock { per_sample: false, ordered: true }) | None => {
                (Pixel, ExecutionMode::PixelInterlockOrderedEXT)
            }
            Some(Interlock { per_sample: false, ordered: false }) => (Pixel, ExecutionMode::PixelInterlockUnorderedEXT),
            Some(Interlock { per_sample: true, ordered: true }) => (Sample, ExecutionMode::SampleInterlockOrderedEXT),
            Some(Interlock { per_sample: true, ordered: false }) => {
                (Sample, ExecutionMode::SampleInterlockUnorderedEXT)
            }
        }
    }

    fn work_group_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        let [x, y, z] = modes.local_size.unwrap_or([1; 3]);
        self.entry.instruction(Op::ExecutionMode, &[main, ExecutionMode::LocalSize as u32, x, y, z]);
        if modes.local_size_constants.iter().any(Option::is_some) {
            self.work_group_size();
        }
        let (capability, mode) = match modes.derivative_group {
            Some(DerivativeGroup::Quads) => {
                (Capability::ComputeDerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupQuadsKHR)
            }
            Some(DerivativeGroup::Linear) => {
                (Capability::ComputeDerivativeGroupLinearKHR, ExecutionMode::DerivativeGroupLinearKHR)
            }
            None => return,
        };
        self.need(capability);
        self.mode(main, mode);
    }

    fn mesh_modes(&mut self, main: Id) {
        let modes = &self.module.modes;
        self.work_group_modes(main);
        self.control_modes(main);
        let primitives = modes.primitives.unwrap_or(0).max(1);
        self.entry.instruction(Op::ExecutionMode, &[main, ExecutionMode::OutputPrimitivesEXT as u32, primitives]);
        match modes.output_primitive {
            Some(Primitive::Lines) => self.mode(main, ExecutionMode::OutputLinesEXT),
            Some(Primitive::Triangles) => self.mode(main, ExecutionMode::OutputTrianglesEXT),
            primitive => self.primitive_mode(main, primitive, false),
        }
    }
}
