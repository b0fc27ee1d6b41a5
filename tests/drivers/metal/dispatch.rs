//! Runs a kernel.

use std::array;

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

fn position(index: u32, size: [u32; 3]) -> [u32; 3] {
    [index % size[0], index / size[0] % size[1], index / size[0] / size[1]]
}

pub fn dispatch(caller: &mut Caller<'_>, kernel: &Entry<'_>, groups: [u32; 3], size: [u32; 3]) -> Result<(), String> {
    let count = size.iter().product::<u32>();
    if !(1..=MOST_THREADS).contains(&count) {
        return Err(format!("a threadgroup has 1 to {MOST_THREADS} threads, not {count}"));
    }
    let mut threads = Vec::new();
    for number in 0..groups.iter().product::<u32>() * count {
        let index = number % count;
        let group = position(number / count, groups);
        let local = position(index, size);
        let value = |input: &Declaration<'_>| -> Result<Slot, String> {
            let [x, y, z] = match input.attributes.first().map_or("", |attribute| attribute.name) {
                "thread_position_in_grid" => array::from_fn(|axis| group[axis] * size[axis] + local[axis]),
                "threads_per_grid" => array::from_fn(|axis| groups[axis] * size[axis]),
                "thread_position_in_threadgroup" => local,
                "threadgroup_position_in_grid" => group,
                "threads_per_threadgroup" => size,
                "threadgroups_per_grid" => groups,
                "thread_index_in_threadgroup" => [index; 3],
                "simdgroup_index_in_threadgroup" => [index / SIMD_WIDTH; 3],
                "simdgroups_per_threadgroup" => [count.div_ceil(SIMD_WIDTH); 3],
                "quadgroup_index_in_threadgroup" => [index / 4; 3],
                "quadgroups_per_threadgroup" => [count.div_ceil(4); 3],
                _ => [lane_input(input, index)?; 3],
            };
            Ok([x, y, z, 0])
        };
        threads.push(Thread { inputs: kernel.inputs.iter().map(value).collect::<Result<_, _>>()?, is_helper: false });
    }
    caller.call(kernel, count as usize, &threads).map(drop)
}
