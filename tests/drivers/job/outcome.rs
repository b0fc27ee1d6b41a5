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
    /// Whether row 0 is the bottom of the picture, as in OpenGL.
    pub bottom_up: bool,
}

impl Outcome {
    /// What Vulkan or OpenGL gave, under the names in the plan.
    pub fn new(readback: Readback, bottom_up: bool) -> Self {
        let Readback { buffers, active_blocks, counters, images, targets, depth } = readback;
        let (buffers, images) = (BTreeMap::from_iter(buffers), BTreeMap::from_iter(images));
        Self { buffers, active_blocks, counters: BTreeMap::from_iter(counters), images, targets, depth, bottom_up }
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
        let row = |y: u32| if self.bottom_up { height - 1 - y } else { y };
        (0..width * height).map(|index| self.targets[0].texel(index % width, row(index / width))).collect()
    }
}
