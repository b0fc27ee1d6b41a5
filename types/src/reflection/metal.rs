//! What a Metal host needs besides slots: the entries of argument buffers, and the passes of tessellation.

use super::shader::Winding;

record! {
    /// The argument buffer that holds the resources of one descriptor set. It is bound to every stage that uses any.
    MetalArgumentBuffer(MetalArgumentBufferFields) {
        /// The descriptor set.
        pub set: Plain<u32>,
        /// The buffer slot.
        pub slot: Plain<u32>,
        /// The bytes up to the end of its last entry.
        pub size: Plain<u32>,
    }
}

record! {
    /// An entry of an argument buffer: a `gpuResourceID`, a `gpuAddress` or a size in bytes, as a `u64`.
    ///
    /// An array takes an entry for each element, from this one.
    MetalArgument(MetalArgumentFields) {
        /// The buffer slot of the argument buffer.
        pub slot: Plain<u32>,
        /// The number in `[[id(n)]]`, which an `MTLArgumentEncoder` calls the index.
        pub id: Plain<u32>,
        /// The offset in bytes.
        pub offset: Plain<u32>,
        /// Whether this stands for an array without a length. The entry then holds the `gpuAddress` of another
        /// buffer, which has an entry for each element.
        pub is_table: Plain<bool>,
    }
}

impl MetalArgument {
    /// The bytes of an entry.
    pub const SIZE: u32 = 8;
}

record! {
    /// How the host runs one stage of a program with tessellation. The vertex and control stages are kernels, and the
    /// evaluation stage is a post-tessellation vertex function. Each reads the records that the one before it wrote.
    MetalTessellation(MetalTessellationFields) {
        /// The buffer slot of the parameters of the draw, which `docs/msl.md` lists. It is the same in each stage.
        pub parameters_slot: Plain<u32>,
        /// The buffer slot of the records that the stage reads.
        pub input_slot: Plain<Option<u32>>,
        /// The buffer slot of the records that the stage writes.
        pub output_slot: Plain<Option<u32>>,
        /// The buffer slot of the indices of an indexed draw, in the vertex stage.
        pub index_slot: Plain<Option<u32>>,
        /// The buffer slot of the tessellation factors, in the control stage.
        pub factors_slot: Plain<Option<u32>>,
        /// The bytes that the vertex stage writes for each vertex of each instance.
        pub vertex_size: Plain<u32>,
        /// The bytes that the control stage writes for each patch of each instance.
        pub patch_size: Plain<u32>,
        /// The bytes of the factors of a patch: 8 for triangles and 12 for quads, where the stage knows which.
        pub factors_size: Plain<Option<u32>>,
        /// The threadgroup size with which to dispatch a kernel. The control stage needs exactly this one.
        pub threads_per_threadgroup: Plain<Option<[u32; 3]>>,
        /// The `tessellationOutputWindingOrder` of the pipeline, in the evaluation stage.
        pub winding: Plain<Option<Winding>>,
    }
}
