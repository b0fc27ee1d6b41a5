//! Draws patches: the tessellator, and the vertex function after it.

use shadebake_translator::reflection::{Spacing, Winding};

use super::caller::Entry;
use super::dispatch::Grid;
use super::draw::Shaded;
use super::outline::Declaration;
use super::process::{Caller, Thread, from_half};
use super::tessellator::tessellate;
use crate::{Draw, values};

/// The state of a pipeline that tessellates. Each primitive of the draw is a patch.
#[derive(Clone, Debug)]
pub struct Patches<'a> {
    /// The kernels that run first, by name. Their stage-in region starts at the draw's first vertex and instance.
    pub kernels: Vec<(&'a str, Grid)>,
    /// The buffer that holds the factors of each patch of each instance.
    pub factors_slot: u32,
    /// The partition mode.
    pub spacing: Spacing,
    /// The order of the vertices that come out.
    pub winding: Winding,
}

impl Patches<'_> {
    pub(super) fn shade(
        &self,
        caller: &mut Caller<'_>,
        vertex: &Entry<'_>,
        draw: &Draw,
    ) -> Result<Vec<Shaded>, String> {
        let count = match vertex.head.argument("patch") {
            Some(patch) if patch.starts_with("quad") => 6,
            Some(_) => 4,
            None => return Err("patches need a vertex function with the attribute `patch`".to_owned()),
        };
        let patches = draw.vertices / draw.topology.vertices();
        let halves: Vec<u16> = caller.resources.buffers.get(&self.factors_slot).map_or(Vec::new(), |it| values(it));
        let factors: Vec<f32> = halves.into_iter().map(from_half).collect();
        let mut ids = Vec::new();
        let mut threads = Vec::new();
        for number in 0..patches * draw.instances {
            let own = factors.chunks_exact(count).nth(number as usize).ok_or("a patch has no factors")?;
            for point in tessellate(own, self.spacing, self.winding).as_flattened() {
                let value = |input: &Declaration<'_>| match input.attributes[0].name {
                    "position_in_patch" => Ok([point[0], point[1], point[2], 0.0].map(|it| (it as f32).to_bits())),
                    "patch_id" => Ok([number % patches; 4]),
                    "instance_id" => Ok([number / patches; 4]),
                    "base_instance" => Ok([0; 4]),
                    _ => Err(format!("the stand-in cannot give a value to the input `{}`", input.name)),
                };
                let inputs = vertex.inputs.iter().map(value).collect::<Result<_, _>>()?;
                threads.push(Thread { inputs, is_helper: false });
                ids.push(number % patches);
            }
        }
        let vertices: Vec<_> = caller.call(vertex, 1, &threads)?.into_iter().flatten().collect();
        Ok(vertices
            .chunks(3)
            .zip(ids.chunks(3))
            .map(|(own, id)| Shaded { id: id[0], vertices: own.to_vec() })
            .collect())
    }
}
