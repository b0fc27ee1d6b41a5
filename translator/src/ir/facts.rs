//! What a front end tells the later steps about the source, so that none of them asks for its version.

use std::fmt;

use shadebake_types::GlslVersion;

use crate::base::source::Span;
use crate::options::Robust;

/// What the source is written in, for the reflection, for `OpSource` and for messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceVersion {
    /// The number on the `#version` line.
    pub number: u16,
    pub es: bool,
}

/// `GLSL 4.50`, or `GLSL ES 3.00`.
impl fmt::Display for SourceVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "GLSL {}{}.{:02}", if self.es { "ES " } else { "" }, self.number / 100, self.number % 100)
    }
}

/// The rules that hold for a shader. The default is what suits a language that has none of GLSL's peculiarities.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// Whether it may be written for Vulkan, and for OpenGL. Without a dialect, both may be set.
    pub vulkan: bool,
    pub opengl: bool,
    /// It is checked as a driver compiles it, and no linking follows.
    pub is_unlinked: bool,
    /// Every number has a precision, which counts.
    pub has_precisions: bool,
    /// Its devices need not have `highp` in fragment shaders.
    pub may_lack_highp: bool,
    /// Its devices may hold integers as floats, and have no built-in functions of them.
    pub lacks_true_integers: bool,
    /// An array of samplers is indexed only by constants and the indices of loops.
    pub indexes_samplers_by_loops: bool,
    /// It must keep to the loops and indices of WebGL 1.
    pub is_for_webgl1: bool,
    /// Its devices pack varyings into vectors, and do not give each a location.
    pub packs_varyings: bool,
    /// The GLSL targets whose drivers compile the source too, and so may have its extensions.
    pub compiles_as: &'static [GlslVersion],
    /// It may read otherwise for targets of another language.
    pub is_per_family: bool,
    /// It asks that clip y be turned over for the target that it was read for.
    pub flips_y: bool,
    /// It asks that clip depth be converted from the range that this target does not have.
    pub converts_depth: bool,
    /// The host knows a block by the name of its variable, and not by that of its type.
    pub names_blocks_by_variable: bool,
    /// The first array whose size is not positive until the host sets specialization constants. It counts as 1.
    pub empty_by_default: Option<Span>,
    /// Hosts of OpenGL set the uniforms of its output as they would those of naga's.
    pub keeps_naga_names: bool,
    /// Where textures are combined with samplers, one that is used without a sampler shares a pair that it is in.
    pub shares_pairs: bool,
    /// The parts of `robust` that its language promises.
    pub guarded: &'static [Robust],
    /// Its language keeps each texel that is loaded inside the image.
    pub checks_texels: bool,
    /// Its `demote` stands for a `discard` after which derivatives hold, and must need no feature of the device.
    pub defers_discards: bool,
    pub linking: Linking,
}

/// The rules of linking that only some sources are held to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Linking {
    /// Varyings and resources match by their numbers, whatever the other stages are written for.
    pub is_by_number: bool,
    /// OpenGL links only stages of one family.
    pub family: u16,
    /// What an input and the output that it is matched with must agree in, beyond their shapes.
    pub same_struct_names: bool,
    pub same_interpolation: bool,
    pub same_sample: bool,
    pub same_invariance: bool,
    /// A varying has a location in both stages or in neither.
    pub same_stated_locations: bool,
    /// The declarations of a uniform agree in their memory qualifiers.
    pub same_memory: bool,
    /// They agree in precision even where a stage does not use the uniform.
    pub same_unused_precision: bool,
    /// An output that the next stage reads must be written.
    pub must_write_varyings: bool,
    pub must_write_position: bool,
    /// `gl_FragCoord` and `gl_PointCoord` are `invariant` only if the outputs that they come from are.
    pub inherits_invariance: bool,
    /// The members that `gl_PerVertex` has without a declaration do not depend on extensions.
    pub has_usual_per_vertex: bool,
    /// Tessellation can do without a control shader.
    pub has_default_levels: bool,
    /// Of several fragment outputs, each states its location.
    pub must_locate_outputs: bool,
    /// Two attributes may share a location, and so may two fragment outputs.
    pub attributes_may_alias: bool,
    pub outputs_may_alias: bool,
    /// Too many attributes or fragment outputs are left for a linker to find.
    pub defers_host_limits: bool,
    /// No two blocks of one kind have one binding.
    pub has_distinct_bindings: bool,
}
