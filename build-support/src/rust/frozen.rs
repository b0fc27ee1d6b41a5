//! The targets in which a specialization constant can be set.

use shadebake_translator::{Language, Preset, Reflection, Target};

use crate::options::Options;

/// If the constant `id` keeps its default in one of the targets, gives the others.
pub fn takers(stage: &Reflection, id: u32, language: Language, options: &Options) -> Option<Vec<Target>> {
    let constant = stage.specialization_constants().iter().find(|constant| constant.id() == id)?;
    let targets = options.translator.chosen_targets();
    let preset = options.translator.chosen_preset();
    let takes_it = |target: &Target| match (target, preset) {
        // naga writes an `override` as its default.
        _ if language == Language::Wgsl => *target == Target::Wgsl,
        (Target::Wgsl, _)
        | (Target::Spirv, Some(Preset::Wgpu))
        | (Target::Msl, Some(Preset::Sdl3 | Preset::Miniquad)) => !constant.is_frozen(),
        _ => true,
    };
    Some(Vec::from_iter(targets.iter().copied().filter(takes_it))).filter(|takers| takers.len() < targets.len())
}
