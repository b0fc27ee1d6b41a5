//! What every writer gives for a stage: the output, the names that it changed, and what the host must supply.

use shadebake_types::reflection::MetalTessellation;
use shadebake_types::reflection::raw::Text;
use shadebake_types::{MetalVersion, VulkanVersion};

use crate::base::vectors::ToVec;
use crate::ir::{StructId, VarId};

/// A stage in one target.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Output {
    Words(Vec<u32>),
    Text(String),
}

#[doc(hidden)]
impl Output {
    pub fn words(&self) -> Option<&[u32]> {
        if let Self::Words(words) = self { Some(words) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

pub struct Written {
    pub output: Output,
    pub names: Names,
    pub needs: Needs,
}

/// How the host finds the source's things in the output.
#[derive(Default)]
pub struct Names {
    /// The entry point, if it is not `main`.
    pub entry: Option<String>,
    /// The globals of the interface that the API knows by another name than the source. For a block that became a
    /// plain uniform, this is the name of that struct, or empty where its members became uniforms of their own; for a
    /// specialization constant, its macro.
    pub renamed: Vec<(VarId, String)>,
    pub adopted: Vec<Adopted>,
    /// The names of struct and block members that changed, each as written or adopted and as emitted.
    pub renamed_members: Vec<(String, String)>,
    /// The blocks that became plain uniforms.
    pub plain_blocks: Vec<VarId>,
    pub combined: Vec<CombinedSampler>,
    /// The attributes that stand for the elements of an array, in order, each with that array.
    pub elements: Vec<(VarId, String)>,
    /// The ids of the specialization constants that are macros, where others are not, with the macros' names.
    pub macros: Vec<(u32, String)>,
}

/// A member that takes the name that it has in another stage.
pub struct Adopted {
    pub id: StructId,
    pub position: usize,
    pub name: String,
}

/// A sampler that stands for a separate texture and sampler. Where either is an array, it has an element for each
/// pair, with the sampler's index running fastest.
pub struct CombinedSampler {
    pub name: String,
    pub texture: VarId,
    pub sampler: Option<VarId>,
    pub unit: u32,
}

/// What the host must have or supply.
#[derive(Default)]
pub struct Needs {
    /// The lowest version of Vulkan that takes the output.
    pub vulkan: Option<VulkanVersion>,
    /// The lowest version of MSL that takes the output.
    pub metal: Option<MetalVersion>,
    /// Capabilities and extensions, as the target's specification spells them.
    pub capabilities: Vec<Text>,
    /// The limits that must be above their defaults, each with its least value.
    pub limits: Vec<(&'static str, u32)>,
    /// What a compiler of HLSL must be given besides the profile.
    pub arguments: Vec<&'static str>,
    /// Whether the stage reads the buffer of sizes: an array of `uint` that holds, at the index of each buffer slot,
    /// the size in bytes of the buffer bound there.
    pub buffer_sizes: bool,
    pub tessellation: Option<MetalTessellation>,
}

/// A program in one target.
pub struct WrittenProgram {
    pub stages: Vec<Written>,
    /// All stages in one text, if the target has libraries.
    pub library: Option<String>,
}

impl FromIterator<Written> for WrittenProgram {
    fn from_iter<I: IntoIterator<Item = Written>>(stages: I) -> Self {
        Self { stages: stages.into_iter().to_vec(), library: None }
    }
}
