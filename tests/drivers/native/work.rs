//! What a program is asked to do, and what comes of it.

use nanoserde::{DeBin, SerBin};

use crate::native::{Format, Shape, Texture};

/// A dispatch or a draw.
#[derive(Clone, Debug, PartialEq, DeBin, SerBin)]
pub enum Work {
    /// This many work groups, or launches of a ray generation shader.
    Dispatch([u32; 3]),
    /// One draw call.
    Draw(Draw),
}

/// A draw call and its targets. No face is culled, and a front face is counter-clockwise as the API defines it.
#[derive(Clone, Debug, PartialEq, DeBin, SerBin)]
pub struct Draw {
    /// The width and height of the targets, and of the viewport.
    pub size: [u32; 2],
    /// The colour target at each location.
    pub targets: Vec<Format>,
    /// The colour that every target starts with. An integer target starts with 0.
    pub clear: [f32; 4],
    /// Whether there is a depth target. It starts at 1, and the test is "less".
    pub depth: bool,
    /// 1, or 4 for `Rgba8` targets without depth, which are then resolved.
    pub samples: u32,
    /// How the first target is blended.
    pub blend: Blend,
    /// How vertices form primitives. With tessellation, each primitive's vertices form a patch.
    pub topology: Topology,
    /// The number of vertices, or with a mesh shader of work groups.
    pub vertices: u32,
    /// The index of the first vertex, in the attributes too.
    pub first_vertex: u32,
    /// The number of instances.
    pub instances: u32,
    /// The index of the first instance. OpenGL ES has only 0.
    pub first_instance: u32,
    /// The number of clip distances that OpenGL is told to use.
    pub clip_distances: u32,
}

impl Default for Draw {
    fn default() -> Self {
        Self {
            size: [2, 2],
            targets: vec![Format::Rgba8],
            clear: [0.0; 4],
            depth: false,
            samples: 1,
            blend: Blend::Replace,
            topology: Topology::Triangles,
            vertices: 6,
            first_vertex: 0,
            instances: 1,
            first_instance: 0,
            clip_distances: 0,
        }
    }
}

impl Draw {
    /// A target as it is before the draw.
    pub fn cleared(&self, format: Format) -> Texture {
        let texel = match format {
            Format::Depth => [1.0; 4],
            Format::Rgba8 => self.clear.map(|component| (component * 255.0).round()),
            _ if format.is_integer() => [0.0; 4],
            _ => self.clear,
        };
        Texture::from_fn(Shape::D2, format, [self.size[0], self.size[1], 1], 1, |_, _| texel)
    }
}

/// How a fragment's colour meets the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeBin, SerBin)]
pub enum Blend {
    /// No blending.
    Replace,
    /// `output at index 0 + target * output at index 1`
    DualSource,
    /// The advanced equation with this enumerant. Only OpenGL has it.
    Advanced(u32),
}

/// A list of primitives that share no vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeBin, SerBin)]
pub enum Topology {
    /// One vertex each.
    Points,
    /// Two vertices each.
    Lines,
    /// Three vertices each.
    Triangles,
    /// Four vertices each.
    LinesAdjacency,
    /// Six vertices each.
    TrianglesAdjacency,
}

impl Topology {
    /// The number of vertices in a primitive.
    pub fn vertices(self) -> u32 {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
            Self::LinesAdjacency => 4,
            Self::TrianglesAdjacency => 6,
        }
    }
}

/// A stage that the drivers can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeBin, SerBin)]
#[expect(missing_docs, reason = "the names are GLSL's")]
pub enum ShaderStage {
    Vertex,
    TessControl,
    TessEval,
    Geometry,
    Task,
    Mesh,
    Fragment,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// The outputs of a plan, by the plan's names.
#[derive(Clone, Debug, Default, DeBin, SerBin)]
pub struct Readback {
    /// The storage buffers.
    pub buffers: Vec<(String, Vec<u8>)>,
    /// The uniform blocks that OpenGL finds active.
    pub active_blocks: Vec<String>,
    /// OpenGL's atomic counters.
    pub counters: Vec<(String, u32)>,
    /// The first level of each storage image that has one sample.
    pub images: Vec<(String, Texture)>,
    /// The colour targets.
    pub targets: Vec<Texture>,
    /// The depth target.
    pub depth: Option<Texture>,
}
