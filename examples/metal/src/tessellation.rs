//! A program with a control and an evaluation shader: two dispatches, and then a draw.

use std::ptr::NonNull;

use objc2::runtime::ProtocolObject;
use objc2_metal::*;
use shadebake_types::Reflection;
use shadebake_types::reflection::{MetalTessellation, Spacing, Winding};

use crate::{Buffer, Library, Owned, Result, new_buffer, size};

/// What one draw is made of.
#[derive(Clone, Copy)]
pub struct PatchDraw<'a> {
    /// The control points of a patch.
    pub patch_vertices: u32,
    /// The patches of an instance.
    pub patches: u32,
    /// The instances.
    pub instances: u32,
    /// The first vertex, or the base vertex of an indexed draw.
    pub first_vertex: u32,
    /// The first instance.
    pub first_instance: u32,
    /// The indices, with the bytes of each: 2 or 4.
    pub indices: Option<(&'a Buffer, u32)>,
}

/// What the kernels leave for the draw.
pub struct PatchBuffers {
    parameters: [u32; 4],
    instances: usize,
    patches: Owned<dyn MTLBuffer>,
    factors: Owned<dyn MTLBuffer>,
}

/// The three pipelines of a program.
pub struct PatchPipeline {
    kernels: [Owned<dyn MTLComputePipelineState>; 2],
    render: Owned<dyn MTLRenderPipelineState>,
    stages: [MetalTessellation; 3],
    control_vertices: u32,
}

impl PatchPipeline {
    /// `attributes` step with `ThreadPositionInGridX`, with `…XIndexed` in an indexed draw, or with `…Y` by instance.
    /// For an indexed draw, their `indexBufferIndex` is the vertex stage's `index_slot()`.
    pub fn new(
        library: &Library,
        [vertex, control, evaluation, fragment]: [&Reflection; 4],
        attributes: Option<&MTLStageInputOutputDescriptor>,
        format: MTLPixelFormat,
    ) -> Result<Self> {
        let needs = |stage: &Reflection| stage.metal_tessellation().cloned().ok_or("the program has no tessellation");
        let stages = [needs(vertex)?, needs(control)?, needs(evaluation)?];
        let descriptor = MTLRenderPipelineDescriptor::new();
        descriptor.setVertexFunction(Some(&*library.function(evaluation)?));
        descriptor.setFragmentFunction(Some(&*library.function(fragment)?));
        descriptor.setTessellationFactorStepFunction(MTLTessellationFactorStepFunction::PerPatchAndPerInstance);
        descriptor.setTessellationOutputWindingOrder(match stages[2].winding() {
            Some(Winding::Clockwise) => MTLWinding::Clockwise,
            _ => MTLWinding::CounterClockwise,
        });
        // SAFETY: these are valid values, and there are 8 attachments.
        unsafe {
            descriptor.setMaxTessellationFactor(64);
            descriptor.setTessellationPartitionMode(match evaluation.spacing() {
                Some(Spacing::FractionalEven) => MTLTessellationPartitionMode::FractionalEven,
                Some(Spacing::FractionalOdd) => MTLTessellationPartitionMode::FractionalOdd,
                _ => MTLTessellationPartitionMode::Integer,
            });
            descriptor.colorAttachments().objectAtIndexedSubscript(0).setPixelFormat(format);
        }
        Ok(Self {
            kernels: [library.kernel(vertex, attributes)?, library.kernel(control, None)?],
            render: library.0.device().newRenderPipelineStateWithDescriptor_error(&descriptor)?,
            stages,
            control_vertices: control.output_vertices().unwrap_or(1),
        })
    }

    /// Runs the vertex and the control stage, whose resources and vertex buffers are bound.
    pub fn compute(
        &self,
        encoder: &ProtocolObject<dyn MTLComputeCommandEncoder>,
        draw: PatchDraw<'_>,
    ) -> Result<PatchBuffers> {
        let PatchDraw { patch_vertices, patches, instances, first_vertex, first_instance, indices } = draw;
        let [vertex, control, _] = &self.stages;
        let for_each_patch = |bytes: u32| {
            let bytes = bytes as usize * patches as usize * instances as usize;
            new_buffer(&encoder.device(), bytes, MTLResourceOptions::StorageModePrivate)
        };
        let vertices = for_each_patch(vertex.vertex_size() * patch_vertices)?;
        let made = PatchBuffers {
            parameters: [patch_vertices, patches, indices.map_or(0, |(_, size)| size), 0],
            instances: instances as usize,
            patches: for_each_patch(control.patch_size())?,
            factors: for_each_patch(control.factors_size().unwrap_or(0))?,
        };
        // SAFETY: the slots and the sizes are the reflection's.
        let bind = |slot: Option<u32>, buffer: &Buffer| unsafe {
            slot.into_iter().for_each(|slot| encoder.setBuffer_offset_atIndex(Some(buffer), 0, slot as usize));
        };
        let dispatch = |at: usize, threads: [u32; 3]| {
            let group = self.stages[at].threads_per_threadgroup().unwrap_or([1; 3]);
            encoder.setComputePipelineState(&self.kernels[at]);
            encoder.dispatchThreads_threadsPerThreadgroup(size(threads), size(group));
        };
        let parameters = NonNull::from(&made.parameters).cast();
        // SAFETY: Metal copies these bytes at once.
        unsafe { encoder.setBytes_length_atIndex(parameters, 16, vertex.parameters_slot() as usize) };

        let threads = [patch_vertices * patches, instances, 1];
        let origin = MTLOrigin { x: first_vertex as usize, y: first_instance as usize, z: 0 };
        encoder.setStageInRegion(MTLRegion { origin, size: size(threads) });
        bind(vertex.index_slot(), indices.map_or(&vertices, |(indices, _)| indices));
        bind(vertex.output_slot(), &vertices);
        dispatch(0, threads);

        bind(control.output_slot(), &made.patches);
        bind(control.factors_slot(), &made.factors);
        dispatch(1, [self.control_vertices, patches, instances]);
        Ok(made)
    }

    /// Runs the evaluation and the fragment stage, whose resources are bound.
    pub fn draw(&self, encoder: &ProtocolObject<dyn MTLRenderCommandEncoder>, made: &PatchBuffers) {
        let evaluation = &self.stages[2];
        let patches = made.parameters[1] as usize;
        let stride = patches * evaluation.factors_size().unwrap_or(0) as usize;
        let parameters = NonNull::from(&made.parameters).cast();
        encoder.setRenderPipelineState(&self.render);
        // SAFETY: the slots are the reflection's, and the buffers were made for this many patches.
        unsafe {
            encoder.setVertexBytes_length_atIndex(parameters, 16, evaluation.parameters_slot() as usize);
            if let Some(slot) = evaluation.input_slot() {
                encoder.setVertexBuffer_offset_atIndex(Some(&made.patches), 0, slot as usize);
            }
            encoder.setTessellationFactorBuffer_offset_instanceStride(Some(&made.factors), 0, stride);
            encoder
                .drawPatches_patchStart_patchCount_patchIndexBuffer_patchIndexBufferOffset_instanceCount_baseInstance(
                    self.control_vertices as usize,
                    0,
                    patches,
                    None,
                    0,
                    made.instances,
                    0,
                );
        }
    }
}
