//! Runs a kernel, an object function or a mesh function over a grid.

use std::array;
use std::collections::BTreeMap;

use super::caller::Entry;
use super::outline::Declaration;
use super::process::{Caller, Slot, Thread};

pub const SIMD_WIDTH: u32 = 32;
const MOST_THREADS: u32 = 1024;

/// The value of an attribute that places the thread `index` of a group in its SIMD group or quad.
pub fn lane_input(input: &Declaration<'_>, index: u32) -> Result<u32, String> {
    Ok(match input.attributes.first().map_or("", |attribute| attribute.name) {
        "thread_index_in_simdgroup" => index % SIMD_WIDTH,
        "thread_index_in_quadgroup" => index % 4,
        "threads_per_simdgroup" | "thread_execution_width" => SIMD_WIDTH,
        _ => return Err(format!("the stand-in cannot give a value to the input `{}`", input.name)),
    })
}

/// Each position in a box of this size, with x running fastest.
pub fn positions(size: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..size.iter().product()).map(move |index| [index % size[0], index / size[0] % size[1], index / size[0] / size[1]])
}

/// What a kernel's `stage_in` is fetched from.
pub struct Region<'a> {
    pub origin: [u32; 3],
    /// Each steps with the thread's x.
    pub attributes: &'a BTreeMap<u32, Vec<Slot>>,
}

impl Region<'_> {
    pub const NONE: Region<'static> = Region { origin: [0; 3], attributes: &BTreeMap::new() };
}

/// The arguments of `dispatchThreads`. The threadgroups at the far edges may be smaller.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The threads in all.
    pub threads: [u32; 3],
    /// The threads in a whole threadgroup.
    pub group_size: [u32; 3],
}

impl Grid {
    pub(super) fn of_groups(groups: [u32; 3], group_size: [u32; 3]) -> Self {
        Self { threads: array::from_fn(|axis| groups[axis] * group_size[axis]), group_size }
    }

    fn groups(self) -> [u32; 3] {
        array::from_fn(|axis| self.threads[axis].div_ceil(self.group_size[axis].max(1)))
    }

    pub(super) fn run(self, caller: &mut Caller<'_>, entry: &Entry<'_>, region: &Region<'_>) -> Result<(), String> {
        let count = self.group_size.iter().product::<u32>();
        if !(1..=MOST_THREADS).contains(&count) {
            return Err(format!("a threadgroup has 1 to {MOST_THREADS} threads, not {count}"));
        }
        let groups = positions(self.groups()).map(|group| self.threads_of(entry, group, region));
        let groups: Vec<Vec<Thread>> = groups.collect::<Result<_, _>>()?;
        let mut alike = groups.chunk_by(|first, second| first.len() == second.len());
        alike.try_for_each(|groups| caller.call(entry, groups[0].len(), &groups.concat()).map(drop))
    }

    pub(super) fn run_group(self, caller: &mut Caller<'_>, entry: &Entry<'_>, group: [u32; 3]) -> Result<(), String> {
        let threads = self.threads_of(entry, group, &Region::NONE)?;
        caller.call(entry, threads.len(), &threads).map(drop)
    }

    fn threads_of(self, entry: &Entry<'_>, group: [u32; 3], region: &Region<'_>) -> Result<Vec<Thread>, String> {
        let first: [u32; 3] = array::from_fn(|axis| group[axis] * self.group_size[axis]);
        let size: [u32; 3] = array::from_fn(|axis| self.group_size[axis].min(self.threads[axis] - first[axis]));
        let count = size.iter().product::<u32>();
        let thread = |(local, index): ([u32; 3], u32)| {
            let position: [u32; 3] = array::from_fn(|axis| first[axis] + local[axis]);
            let value = |input: &Declaration<'_>| -> Result<Slot, String> {
                let [x, y, z] = match input.attributes.first().map_or("", |attribute| attribute.name) {
                    "attribute" => return fetch(region.attributes, input, region.origin[0] + position[0]),
                    "grid_origin" => region.origin,
                    "thread_position_in_grid" => position,
                    "threads_per_grid" | "grid_size" => self.threads,
                    "thread_position_in_threadgroup" => local,
                    "threadgroup_position_in_grid" => group,
                    "threads_per_threadgroup" => size,
                    "threadgroups_per_grid" => self.groups(),
                    "thread_index_in_threadgroup" => [index; 3],
                    "simdgroup_index_in_threadgroup" => [index / SIMD_WIDTH; 3],
                    "simdgroups_per_threadgroup" => [count.div_ceil(SIMD_WIDTH); 3],
                    "quadgroup_index_in_threadgroup" => [index / 4; 3],
                    "quadgroups_per_threadgroup" => [count.div_ceil(4); 3],
                    _ => [lane_input(input, index)?; 3],
                };
                Ok([x, y, z, 0])
            };
            Ok(Thread { inputs: entry.inputs.iter().map(value).collect::<Result<_, String>>()?, is_helper: false })
        };
        positions(size).zip(0..).map(thread).collect()
    }
}

/// The value of an input with the attribute `attribute`.
pub fn fetch(attributes: &BTreeMap<u32, Vec<Slot>>, input: &Declaration<'_>, vertex: u32) -> Result<Slot, String> {
    let index = input.index("attribute").unwrap_or(u32::MAX);
    let given = attributes.get(&index).and_then(|values| values.get(vertex as usize));
    given.copied().ok_or_else(|| format!("`attribute({index})` has no value"))
}
