//! Draws meshes. The library keeps what a threadgroup hands over in buffers of its own, past Metal's slots.

use super::caller::Entry;
use super::dispatch::{Grid, positions};
use super::draw::Shaded;
use super::outline::{Declaration, Outline};
use super::process::{Caller, Slot, from_half};
use crate::{Plain, values};

// `runtime/interface.h` has these too.
pub const PAYLOAD: u32 = 120;
pub const GRID: u32 = 121;
const COUNT: u32 = 122;
const INDICES: u32 = 123;
const VERTICES: u32 = 124;
const PRIMITIVES: u32 = 125;
pub const OUTPUTS: [u32; 4] = [COUNT, INDICES, VERTICES, PRIMITIVES];

const PAYLOAD_BYTES: usize = 16384;
const UNWRITTEN: u8 = 0xAA;

/// The threads in a threadgroup of each function. The draw's number of vertices is that of the first one's groups.
#[derive(Clone, Copy, Debug)]
pub struct Meshes {
    /// Of the object function, if there is one.
    pub object: Option<[u32; 3]>,
    /// Of the mesh function.
    pub mesh: [u32; 3],
}

/// The arguments of a `mesh<…>`.
#[derive(Default)]
pub struct MeshType<'a> {
    pub vertex: Vec<Declaration<'a>>,
    pub primitive: Vec<Declaration<'a>>,
    corners: usize,
    /// The scalars of the clip distances.
    distances: usize,
}

impl<'a> MeshType<'a> {
    pub fn new(outline: &Outline<'a>, parameter: &Declaration<'a>) -> Self {
        let arguments = outline.resolved(parameter).template_arguments();
        let members =
            |at: usize| arguments.get(at).and_then(|name| outline.find_struct(name)).map(|it| it.members.clone());
        let [vertex, primitive] = [0, 1].map(|at| members(at).unwrap_or_default());
        let corners = ["point", "line"].iter().position(|name| arguments.last() == Some(name)).map_or(3, |at| at + 1);
        let length = vertex.iter().find(|member| member.has("clip_distance")).and_then(|it| it.lengths.first());
        let distances = length.and_then(|length| outline.number(length)).unwrap_or(1) as usize;
        Self { vertex, primitive, corners, distances }
    }

    /// The bytes of a scalar, the number of scalars, and the offset of each member; and the size of their struct.
    fn layout(&self, members: &[Declaration<'_>]) -> (Vec<[usize; 3]>, usize) {
        let mut end = 0_usize;
        let mut widest = 1;
        let place = |member: &Declaration<'_>| {
            let (scalar, lanes) = member.shape().unwrap_or(("uint", 1));
            let bytes = match scalar {
                "bool" | "char" | "uchar" => 1,
                "half" | "short" | "ushort" => 2,
                _ => 4,
            };
            let align = bytes * lanes.next_power_of_two();
            let length = if member.has("clip_distance") { self.distances } else { 1 };
            let offset = end.next_multiple_of(align);
            end = offset + align * length;
            widest = widest.max(align);
            [bytes, lanes * length, offset]
        };
        (members.iter().map(place).collect(), end.next_multiple_of(widest))
    }

    /// The words of each member of the struct at `index` in `buffer`.
    fn read(&self, members: &[Declaration<'_>], buffer: &[u8], index: usize) -> Result<Vec<Vec<u32>>, String> {
        let (places, size) = self.layout(members);
        let own = buffer.get(index * size..(index + 1) * size).ok_or("a primitive has an index out of range")?;
        let words = |(member, [bytes, count, offset]): (&Declaration<'_>, [usize; 3])| {
            let word = |scalar: &[u8]| match member.shape().map_or("", |(name, _)| name) {
                "half" => from_half(u16::read(scalar)).to_bits(),
                "short" => i16::read(scalar) as u32,
                "char" => scalar[0] as i8 as u32,
                _ => scalar.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
            };
            own[offset..].chunks(bytes).take(count).map(word).collect()
        };
        Ok(members.iter().zip(places).map(words).collect())
    }
}

impl Meshes {
    pub(super) fn shade(
        self,
        caller: &mut Caller<'_>,
        object: Option<&Entry<'_>>,
        mesh: &Entry<'_>,
        groups: u32,
    ) -> Result<Vec<Shaded>, String> {
        let mut shaded = Vec::new();
        let Some((object, size)) = object.zip(self.object) else {
            return self.launch(caller, mesh, [groups, 1, 1], &mut shaded).map(|()| shaded);
        };
        for group in positions([groups, 1, 1]) {
            caller.resources.buffers.extend([(PAYLOAD, vec![UNWRITTEN; PAYLOAD_BYTES]), (GRID, vec![0; 16])]);
            Grid::of_groups([groups, 1, 1], size).run_group(caller, object, group)?;
            let grid: Vec<u32> = values(&caller.resources.buffers[&GRID]);
            self.launch(caller, mesh, [grid[0], grid[1], grid[2]], &mut shaded)?;
        }
        Ok(shaded)
    }

    fn launch(
        self,
        caller: &mut Caller<'_>,
        entry: &Entry<'_>,
        groups: [u32; 3],
        shaded: &mut Vec<Shaded>,
    ) -> Result<(), String> {
        let ty = &entry.mesh;
        for group in positions(groups) {
            let sizes = [4, 3 * 512, 256 * ty.layout(&ty.vertex).1, 512 * ty.layout(&ty.primitive).1];
            caller.resources.buffers.extend(OUTPUTS.into_iter().zip(sizes.map(|size| vec![UNWRITTEN; size])));
            caller.resources.buffers.insert(COUNT, vec![0; 4]);
            Grid::of_groups(groups, self.mesh).run_group(caller, entry, group)?;
            let [count, indices, vertices, primitives] = OUTPUTS.map(|slot| &caller.resources.buffers[&slot]);
            for (corners, number) in indices.chunks(ty.corners).zip(0..u32::read(count)) {
                let shared = ty.read(&ty.primitive, primitives, number as usize)?;
                let own = |name| ty.primitive.iter().position(|member| member.has(name)).map(|at| shared[at][0]);
                let corner = |&index: &u8| {
                    let words = [ty.read(&ty.vertex, vertices, index.into())?, shared.clone()].concat();
                    Ok(slots(ty.vertex.iter().chain(&ty.primitive).zip(words).collect()))
                };
                let vertices = corners.iter().map(corner).collect::<Result<_, String>>()?;
                if own("primitive_culled").unwrap_or(0) == 0 {
                    shaded.push(Shaded { id: own("primitive_id").unwrap_or(number), vertices });
                }
            }
        }
        Ok(())
    }
}

/// The members in the order of an entry point's outputs, where the clip distances are last and have two slots.
fn slots(mut members: Vec<(&Declaration<'_>, Vec<u32>)>) -> Vec<Slot> {
    members.sort_by_key(|(member, _)| member.has("clip_distance"));
    let mut all = Vec::new();
    for (member, mut words) in members {
        words.resize(if member.has("clip_distance") { 8 } else { 4 }, 0);
        all.extend(words.as_chunks().0);
    }
    all
}
