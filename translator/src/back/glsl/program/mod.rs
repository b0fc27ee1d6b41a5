//! The passes that see all stages at once.

mod flatten;
mod minify;
mod names;
mod patches;
mod per_vertex;
mod samplers;
mod types;
mod uniforms;
mod varyings;
mod views;

pub(super) use flatten::split_attributes;
pub(super) use names::{name, name_structs};
pub(super) use per_vertex::match_per_vertex;
pub(super) use samplers::combine_samplers;
pub(super) use uniforms::match_uniforms;
pub(super) use varyings::match_varyings;
pub(super) use views::match_views;

use super::Unit;

/// Two different units, of which the first is to be changed.
fn pair(units: &mut [Unit], changed: usize, read: usize) -> (&mut Unit, &Unit) {
    let (low, high) = units.split_at_mut(changed.max(read));
    if changed < read { (&mut low[changed], &high[0]) } else { (&mut high[0], &low[read]) }
}
