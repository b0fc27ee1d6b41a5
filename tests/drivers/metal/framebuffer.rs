//! The targets of a draw, and how fragments change them.

use std::array;

use super::caller::Entry;
use super::process::{Slot, holds};
use crate::{Blend, Draw, Format, Shape, Texture};

/// Each list has an entry for each sample: pixel by pixel, row by row from the top.
pub struct Framebuffer<'a> {
    draw: &'a Draw,
    /// Components are held as [`Texture::texel`] gives them.
    colours: Vec<Vec<[f64; 4]>>,
    depths: Vec<f64>,
    /// For each target, the slot of the output that goes to it.
    outputs: Vec<Option<usize>>,
    second_source: Option<usize>,
}

/// The components that a target of `format` holds for a shader's value.
fn stored(format: Format, value: Slot) -> [f64; 4] {
    value.map(|word| match format {
        Format::Rgba8 => f64::from((f32::from_bits(word).clamp(0.0, 1.0) * 255.0).round_ties_even() as u8),
        Format::Rgba32i | Format::R32i => f64::from(word as i32),
        Format::Rgba32ui | Format::R32ui => f64::from(word),
        _ => f64::from(f32::from_bits(word)),
    })
}

/// What a shader sees of a texel's components.
pub fn loaded(format: Format, components: &[f64]) -> Slot {
    array::from_fn(|lane| {
        let component = if lane < format.components() { components[lane] } else { f64::from(lane == 3) };
        match format {
            Format::Rgba8 => (component as f32 / 255.0).to_bits(),
            _ if format.is_integer() => component as i64 as u32,
            _ => (component as f32).to_bits(),
        }
    })
}

impl<'a> Framebuffer<'a> {
    /// Clears the targets. It refuses an output that does not fit its target, as Metal does when it builds a pipeline.
    pub fn new(draw: &'a Draw, fragment: &Entry<'_>) -> Result<Self, String> {
        let count = (draw.size[0] * draw.size[1] * draw.samples) as usize;
        let find = |target: u32, index: u32| {
            let mut outputs = fragment.outputs.iter();
            outputs
                .position(|output| output.index("color") == Some(target) && output.index("index").unwrap_or(0) == index)
        };
        let mut colours = Vec::new();
        let mut outputs = Vec::new();
        for (&format, target) in draw.targets.iter().zip(0..) {
            let output = find(target, 0);
            let fits = |(scalar, lanes)| holds(format, scalar) && lanes >= format.components();
            if let Some(wrong) = output.map(|slot| &fragment.outputs[slot]).filter(|it| !it.shape().is_some_and(fits)) {
                return Err(format!("an output of type `{}` does not fit a target of {format:?}", wrong.type_name));
            }
            let clear = if format.is_integer() { [0; 4] } else { draw.clear.map(f32::to_bits) };
            colours.push(vec![stored(format, clear); count]);
            outputs.push(output);
        }
        let missing = || "dual-source blending needs an output with `color(0), index(1)`".to_owned();
        let second_source = (draw.blend == Blend::DualSource).then(|| find(0, 1).ok_or_else(missing)).transpose()?;
        Ok(Self { draw, colours, depths: vec![1.0; count], outputs, second_source })
    }

    pub fn index(&self, [x, y]: [u32; 2], sample: u32) -> usize {
        ((y * self.draw.size[0] + x) * self.draw.samples + sample) as usize
    }

    pub fn fetch(&self, target: usize, index: usize) -> Option<Slot> {
        Some(loaded(*self.draw.targets.get(target)?, &self.colours[target][index]))
    }

    /// Makes the depth test, and keeps a depth that passes.
    pub fn test_depth(&mut self, index: usize, depth: f64) -> bool {
        let passes = !self.draw.depth || depth < self.depths[index];
        if passes {
            self.depths[index] = depth;
        }
        passes
    }

    pub fn write(&mut self, index: usize, outputs: &[Slot]) {
        for (target, &format) in self.draw.targets.iter().enumerate() {
            let Some(mut value) = self.outputs[target].map(|slot| outputs[slot]) else { continue };
            if let Some(factor) = self.second_source.filter(|_| target == 0) {
                let old = loaded(format, &self.colours[0][index]);
                let [source, old, factor] = [value, old, outputs[factor]].map(|slot| slot.map(f32::from_bits));
                value = array::from_fn(|lane| (source[lane] + old[lane] * factor[lane]).to_bits());
            }
            self.colours[target][index] = stored(format, value);
        }
    }

    /// The colour targets, each pixel the mean of its samples, and the depth target.
    pub fn resolve(&self) -> (Vec<Texture>, Option<Texture>) {
        let size = [self.draw.size[0], self.draw.size[1], 1];
        let samples = self.draw.samples;
        let resolve = |(&format, colours): (&Format, &Vec<[f64; 4]>)| {
            Texture::from_fn(Shape::D2, format, size, 1, |[x, y, _], _| {
                let pixel = &colours[self.index([x, y], 0)..][..samples as usize];
                let mean = |lane: usize| pixel.iter().map(|sample| sample[lane]).sum::<f64>() / f64::from(samples);
                if samples == 1 { pixel[0] } else { array::from_fn(|lane| mean(lane).round()) }
            })
        };
        let depth = self.draw.depth.then(|| Texture::new(Shape::D2, Format::Depth, size, self.depths.iter().copied()));
        (self.draw.targets.iter().zip(&self.colours).map(resolve).collect(), depth)
    }
}
