//! What the benchmark's two programs share.

pub mod corpus;
pub mod ours;

use shadebake_translator::Target;

/// A time is the best of so many.
pub const ROUNDS: usize = 5;
/// One target for each writer.
pub const TARGETS: [Target; 5] = [Target::Spirv, Target::Msl, Target::Glsl450, Target::Wgsl, Target::Hlsl60];
