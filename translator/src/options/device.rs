//! The bounds of a device, which shaders can be held to.

use shadebake_types::choice;

choice! {
    /// The least that every device of an API has.
    Limits {
        Webgl1 = "webgl1",
        Webgl2 = "webgl2",
        Es31 = "es31",
        Vulkan10 = "vulkan10",
    }
}

choice! {
    /// One bound, for the option `max`.
    Limit {
        /// Locations of vertex inputs.
        Attributes = "attributes",
        /// Vectors of four components that pass into or out of a stage.
        Varyings = "varyings",
        /// Vectors of four components that a vertex shader's uniforms outside blocks take.
        VertexUniforms = "vertex_uniforms",
        /// The same in a fragment shader.
        FragmentUniforms = "fragment_uniforms",
        /// Textures that a vertex shader uses.
        VertexTextures = "vertex_textures",
        /// Textures that any other stage uses.
        Textures = "textures",
        /// Locations of fragment outputs.
        DrawBuffers = "draw_buffers",
        /// Uniform blocks that a stage uses.
        UniformBlocks = "uniform_blocks",
        /// The size of a uniform block.
        UniformBlockBytes = "uniform_block_bytes",
        /// The size of a storage block, without its runtime array.
        StorageBlockBytes = "storage_block_bytes",
        /// The size of the push constants.
        PushConstantBytes = "push_constant_bytes",
        /// The width of a work group.
        WorkgroupX = "workgroup_x",
        /// The height of a work group.
        WorkgroupY = "workgroup_y",
        /// The depth of a work group.
        WorkgroupZ = "workgroup_z",
        /// Invocations in a work group.
        WorkgroupInvocations = "workgroup_invocations",
        /// The size of all `shared` variables.
        SharedBytes = "shared_bytes",
        /// Elements of `gl_ClipDistance`.
        ClipDistances = "clip_distances",
        /// Elements of `gl_CullDistance`.
        CullDistances = "cull_distances",
        /// The value of `num_views`.
        Views = "views",
        /// What `robust` clamps `gl_PointSize` to.
        PointSize = "point_size",
        /// Calls inside one another, counting from `main`.
        CallDepth = "call_depth",
        /// Operations inside one another in an expression, after constants are folded.
        ExpressionDepth = "expression_depth",
        /// The size of a local or a plain global variable.
        VariableBytes = "variable_bytes",
    }
}

/// A preset, and single values that win over it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Device {
    pub preset: Option<Limits>,
    pub values: Vec<(Limit, u32)>,
}

impl Device {
    pub fn is_unbounded(&self) -> bool {
        self.preset.is_none() && self.values.is_empty()
    }

    pub fn get(&self, limit: Limit) -> Option<u32> {
        let stated = self.values.iter().rfind(|(own, _)| *own == limit);
        stated.map(|&(_, value)| value).or_else(|| guaranteed(self.preset?, limit))
    }
}

/// What an API lacks altogether is 0.
fn guaranteed(preset: Limits, limit: Limit) -> Option<u32> {
    use Limit::*;
    let [webgl1, webgl2, es31, vulkan10] = match limit {
        Attributes => [8, 16, 16, 16],
        Varyings => [8, 15, 15, 16],
        VertexUniforms => [128, 256, 256, 1024],
        FragmentUniforms => [16, 224, 224, 1024],
        VertexTextures => [0, 16, 16, 16],
        Textures => [8, 16, 16, 16],
        DrawBuffers => [1, 4, 4, 4],
        UniformBlocks => [0, 12, 12, 12],
        UniformBlockBytes => [0, 16384, 16384, 16384],
        StorageBlockBytes => [0, 0, 1 << 27, 1 << 27],
        PushConstantBytes => [0, 0, 0, 128],
        WorkgroupX | WorkgroupY | WorkgroupInvocations => [0, 0, 128, 128],
        WorkgroupZ => [0, 0, 64, 64],
        SharedBytes => [0, 0, 16384, 16384],
        // These come with an extension or a feature, and are the least that it promises.
        ClipDistances | CullDistances => [0, 8, 8, 8],
        Views => [0, 2, 2, 6],
        PointSize | CallDepth | ExpressionDepth | VariableBytes => return None,
    };
    Some(match preset {
        Limits::Webgl1 => webgl1,
        Limits::Webgl2 => webgl2,
        Limits::Es31 => es31,
        Limits::Vulkan10 => vulkan10,
    })
}
