//! What a job gives back.

use std::collections::BTreeMap;

use crate::native::{Readback, Texture};

use super::{Plain, values};

/// The state of a job's outputs after it has run. Names are those of [`Job`](crate::Job)'s inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The bytes of each storage block that the program uses.
    pub buffers: BTreeMap<String, Vec<u8>>,
    /// The uniform blocks that OpenGL finds active, by their names in its text.
    pub active_blocks: Vec<String>,
    /// The value of each atomic counter that the job gave a value.
    pub counters: BTreeMap<String, u32>,
    /// Each storage image that the program uses.
    pub images: BTreeMap<String, Texture>,
    /// The colour targets. Row 0 is where the API's own window y is 0.
    pub targets: Vec<Texture>,
    /// The depth target, with rows like the colour targets'.
    pub depth: Option<Texture>,
    /// Where row 0 lies in the picture.
    pub origin: Origin,
}

/// The edge of the picture at which an API's window y is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    /// As in Vulkan, Metal and wgpu.
    #[default]
    Top,
    /// As in OpenGL.
    Bottom,
}

impl Outcome {
    /// What Vulkan or OpenGL gave, under the names in the plan.
    pub fn new(readback: Readback, origin: Origin) -> Self {
        let Readback { buffers, active_blocks, counters, images, targets, depth } = readback;
        Self {
            buffers: BTreeMap::from_iter(buffers),
            active_blocks,
            counters: BTreeMap::from_iter(counters),
            images: BTreeMap::from_iter(images),
            targets,
            depth,
            origin,
        }
    }

    /// The storage block `name`, as an array of one type.
    pub fn buffer<T: Plain>(&self, name: &str) -> Vec<T> {
        values(self.buffers.get(name).unwrap_or_else(|| panic!("no block `{name}` in {:?}", self.buffers.keys())))
    }

    /// The storage block `Out`, or else the only one, as an array of one type.
    pub fn out<T: Plain>(&self) -> Vec<T> {
        match self.buffers.values().next() {
            Some(only) if self.buffers.len() == 1 => values(only),
            _ => self.buffer("Out"),
        }
    }

    /// The pixels of the first target as they would be on screen: row by row from the top left.
    pub fn picture(&self) -> Vec<Vec<f64>> {
        let [width, height, _] = self.targets[0].size;
        let row = |y: u32| if self.origin == Origin::Bottom { height - 1 - y } else { y };
        (0..width * height).map(|index| self.targets[0].texel(index % width, row(index / width))).collect()
    }
}
