//! Runs a vertex and a fragment function, with what Metal does between and after them.

use std::array;
use std::collections::BTreeMap;

use super::caller::Entry;
use super::dispatch::{SIMD_WIDTH, fetch, lane_input};
use super::framebuffer::{Framebuffer, loaded};
use super::outline::Declaration;
use super::process::{Caller, Slot, Thread};
use super::raster::{Primitive, Probe};
use crate::{Draw, Texture};

const CENTRE: [f64; 2] = [0.5, 0.5];
const FOUR_SAMPLES: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

pub struct Pipeline<'a> {
    pub draw: &'a Draw,
    /// The vertex or the mesh function.
    pub vertex: &'a Entry<'a>,
    pub fragment: &'a Entry<'a>,
    pub attributes: &'a BTreeMap<u32, Vec<Slot>>,
    pub attachments: &'a BTreeMap<u32, Texture>,
}

/// A primitive with the outputs of its vertices.
pub struct Shaded {
    pub id: u32,
    pub vertices: Vec<Vec<Slot>>,
}

/// The same, with its place in the window.
struct Assembled<'a> {
    id: u32,
    shape: Primitive,
    vertices: &'a [Vec<Slot>],
}

/// What one thread of the fragment function stands for.
struct Fragment {
    pixel: [u32; 2],
    /// The sample, where each has a thread of its own.
    sample: u32,
    /// The samples that it covers, with their depths. A helper has none.
    covered: Vec<(u32, f64)>,
}

fn floats(slot: Slot) -> [f64; 4] {
    slot.map(|word| f32::from_bits(word).into())
}

fn words(values: [f64; 4]) -> Slot {
    values.map(|value| (value as f32).to_bits())
}

/// The attribute that says how an input is interpolated, if it has one.
fn interpolation<'a>(input: &Declaration<'a>) -> &'a str {
    let mut names = input.attributes.iter().map(|attribute| attribute.name);
    names.find(|&name| name == "flat" || name.ends_with("perspective")).unwrap_or("")
}

fn interpolate(vertices: &[Vec<Slot>], slot: usize, shares: [f64; 3]) -> Slot {
    array::from_fn(|lane| {
        let first = vertices[0][slot][lane];
        if vertices.iter().all(|vertex| vertex[slot][lane] == first) {
            return first;
        }
        let terms = vertices.iter().zip(shares).map(|(vertex, share)| floats(vertex[slot])[lane] * share);
        (terms.sum::<f64>() as f32).to_bits()
    })
}

fn output_slot(entry: &Entry<'_>, attribute: &str) -> Option<usize> {
    entry.outputs.iter().position(|output| output.has(attribute))
}

impl Pipeline<'_> {
    pub fn run(&self, caller: &mut Caller<'_>, shaded: &[Shaded]) -> Result<(Vec<Texture>, Option<Texture>), String> {
        let draw = self.draw;
        let sources: Vec<_> = self.fragment.inputs.iter().map(|input| self.source(input)).collect::<Result<_, _>>()?;
        let mut framebuffer = Framebuffer::new(draw, self.fragment)?;
        let primitives = self.assemble(shaded)?;
        // Primitives are shaded together, unless one's fragments may read what an earlier one has written.
        let reads_targets = self.fragment.inputs.iter().any(|input| input.has("color"));
        for together in primitives.chunks(if reads_targets { 1 } else { usize::MAX }) {
            let mut fragments = Vec::new();
            let mut threads = Vec::new();
            for primitive in together {
                for fragment in self.rasterize(primitive, &mut framebuffer) {
                    let value = |(at, input): (usize, &Declaration<'_>)| match sources[at] {
                        Some(slot) if input.type_name == "vertex_value" => {
                            let corner = self.fragment.inputs[..at].iter().filter(|own| own.name == input.name).count();
                            Ok(primitive.vertices.get(corner).map_or([0; 4], |vertex| vertex[slot]))
                        }
                        Some(slot) => Ok(self.varying(input, slot, primitive, &fragment)),
                        None => self.built_in(input, primitive, &fragment, &framebuffer),
                    };
                    let inputs = self.fragment.inputs.iter().enumerate().map(value).collect::<Result<_, _>>()?;
                    threads.push(Thread { inputs, is_helper: fragment.covered.is_empty() });
                    fragments.push(fragment);
                }
            }
            for (fragment, outputs) in fragments.iter().zip(caller.call(self.fragment, 4, &threads)?) {
                if let Some(outputs) = outputs {
                    self.merge(fragment, &outputs, &mut framebuffer);
                }
            }
        }
        Ok(framebuffer.resolve())
    }

    /// The vertex function's output that feeds an input. Metal matches them by `user`, or else by name.
    fn source(&self, input: &Declaration<'_>) -> Result<Option<usize>, String> {
        let others = input.attributes.len() - usize::from(!interpolation(input).is_empty());
        if !input.has("user") && others > 0 {
            return Ok(None);
        }
        let key = |varying: &Declaration<'_>| varying.argument("user").unwrap_or(varying.name).to_owned();
        let matches = |output: &Declaration<'_>| key(output) == key(input) && output.shape() == input.shape();
        let slot = self.vertex.outputs.iter().position(matches).map(Some);
        slot.ok_or_else(|| format!("no vertex output has the name and the type of the input `{}`", input.name))
    }

    pub fn shade_vertices(&self, caller: &mut Caller<'_>) -> Result<Vec<Shaded>, String> {
        let draw = self.draw;
        let corners = draw.topology.vertices() as usize;
        if corners > 3 {
            return Err("Metal has no primitives with adjacency".to_owned());
        }
        let mut threads = Vec::new();
        for number in 0..draw.instances * draw.vertices {
            let vertex = draw.first_vertex + number % draw.vertices;
            let value = |input: &Declaration<'_>| match input.index("attribute") {
                Some(_) => fetch(self.attributes, input, vertex),
                None if input.has("vertex_id") => Ok([vertex; 4]),
                None if input.has("instance_id") => Ok([draw.first_instance + number / draw.vertices; 4]),
                None if input.has("base_vertex") => Ok([draw.first_vertex; 4]),
                None if input.has("base_instance") => Ok([draw.first_instance; 4]),
                None if input.has("amplification_id") => Ok([0; 4]),
                None => lane_input(input, number % SIMD_WIDTH).map(|value| [value; 4]),
            };
            let inputs = self.vertex.inputs.iter().map(value).collect::<Result<_, _>>()?;
            threads.push(Thread { inputs, is_helper: false });
        }
        let vertices: Vec<Vec<Slot>> = caller.call(self.vertex, 1, &threads)?.into_iter().flatten().collect();
        let instances = vertices.chunks(draw.vertices.max(1) as usize);
        let primitives = instances.flat_map(|instance| instance.chunks_exact(corners).zip(0..));
        Ok(primitives.map(|(vertices, id)| Shaded { id, vertices: vertices.to_vec() }).collect())
    }

    /// A vertex function with no position draws nothing.
    fn assemble<'v>(&self, shaded: &'v [Shaded]) -> Result<Vec<Assembled<'v>>, String> {
        let point_size = output_slot(self.vertex, "point_size");
        if point_size.is_none() && shaded.iter().any(|primitive| primitive.vertices.len() == 1) {
            return Err("points need an output with the attribute `point_size`".to_owned());
        }
        let Some(position) = output_slot(self.vertex, "position") else { return Ok(Vec::new()) };
        let assemble = |Shaded { id, vertices }: &'v Shaded| {
            let positions: Vec<[f64; 4]> = vertices.iter().map(|vertex| floats(vertex[position])).collect();
            let point_size = point_size.map_or(1.0, |slot| floats(vertices[0][slot])[0]);
            Assembled { id: *id, shape: Primitive::new(&positions, point_size, self.draw.size), vertices }
        };
        Ok(shaded.iter().map(assemble).collect())
    }

    fn tests_early(&self) -> bool {
        self.fragment.head.has("early_fragment_tests")
    }

    fn sample_position(&self, sample: u32) -> [f64; 2] {
        if self.draw.samples == 1 { CENTRE } else { FOUR_SAMPLES[sample as usize] }
    }

    fn probe(primitive: &Assembled<'_>, [x, y]: [u32; 2], within: [f64; 2]) -> Probe {
        primitive.shape.probe([f64::from(x) + within[0], f64::from(y) + within[1]])
    }

    /// Whole quads, each of which covers something.
    fn rasterize(&self, primitive: &Assembled<'_>, framebuffer: &mut Framebuffer<'_>) -> Vec<Fragment> {
        let [width, height] = self.draw.size;
        let samples = self.draw.samples;
        let by_sample = |input: &Declaration<'_>| input.has("sample_id") || interpolation(input).starts_with("sample");
        let passes = if self.fragment.inputs.iter().any(by_sample) { samples } else { 1 };
        // Distances that the function does not have are zero, and clip nothing.
        let distances = output_slot(self.vertex, "clip_distance").map_or(0..0, |first| first..first + 2);
        let mut cover = |pixel: [u32; 2], sample: u32| {
            let probe = Self::probe(primitive, pixel, self.sample_position(sample));
            let clips =
                |slot| floats(interpolate(primitive.vertices, slot, probe.perspective)).iter().any(|&d| d < 0.0);
            let covers = probe.inside && pixel[0] < width && pixel[1] < height && !distances.clone().any(clips);
            let index = framebuffer.index(pixel, sample);
            (covers && (!self.tests_early() || framebuffer.test_depth(index, probe.depth)))
                .then_some((sample, probe.depth))
        };
        let mut fragments = Vec::new();
        let across = width.div_ceil(2);
        for number in 0..across * height.div_ceil(2) * passes {
            let quad = number / passes;
            let sample = number % passes;
            let quad: [Fragment; 4] = array::from_fn(|lane| {
                let pixel = [quad % across * 2 + lane as u32 % 2, quad / across * 2 + lane as u32 / 2];
                let covered = (sample..sample + samples / passes).filter_map(|sample| cover(pixel, sample)).collect();
                Fragment { pixel, sample, covered }
            });
            if quad.iter().any(|fragment| !fragment.covered.is_empty()) {
                fragments.extend(quad);
            }
        }
        fragments
    }

    fn varying(&self, input: &Declaration<'_>, slot: usize, primitive: &Assembled<'_>, fragment: &Fragment) -> Slot {
        let how = interpolation(input);
        if how == "flat" || !matches!(input.shape(), Some(("float" | "half", _))) {
            return primitive.vertices[0][slot];
        }
        let is_partial = fragment.covered.len() < self.draw.samples as usize;
        let within = match fragment.covered.first() {
            _ if how.starts_with("sample") => self.sample_position(fragment.sample),
            Some(&(sample, _)) if how.starts_with("centroid") && is_partial => self.sample_position(sample),
            _ => CENTRE,
        };
        let probe = Self::probe(primitive, fragment.pixel, within);
        let is_linear = how.ends_with("no_perspective") || input.ty.contains(&"no_perspective");
        interpolate(primitive.vertices, slot, if is_linear { probe.linear } else { probe.perspective })
    }

    fn built_in(
        &self,
        input: &Declaration<'_>,
        primitive: &Assembled<'_>,
        fragment: &Fragment,
        framebuffer: &Framebuffer<'_>,
    ) -> Result<Slot, String> {
        let probe = Self::probe(primitive, fragment.pixel, CENTRE);
        let [x, y] = fragment.pixel;
        Ok(match input.attributes[0].name {
            "position" => words([f64::from(x) + 0.5, f64::from(y) + 0.5, probe.depth, probe.inverse_w]),
            "point_coord" => words([probe.point_coord[0], probe.point_coord[1], 0.0, 0.0]),
            "barycentric_coord" => {
                let [a, b, c] = if interpolation(input).contains("no_") { probe.linear } else { probe.perspective };
                words([a, b, c, 0.0])
            }
            "front_facing" => [primitive.shape.faces_front().into(); 4],
            "primitive_id" => [primitive.id; 4],
            "sample_id" => [fragment.sample; 4],
            "sample_mask" => [fragment.covered.iter().map(|(sample, _)| 1 << sample).sum(); 4],
            "amplification_id" => [0; 4],
            name @ ("render_target_array_index" | "viewport_array_index") => {
                output_slot(self.vertex, name).map_or([0; 4], |slot| primitive.vertices[0][slot])
            }
            "color" => {
                let target = input.index("color").unwrap_or(0);
                let pixel = [x.min(self.draw.size[0] - 1), y.min(self.draw.size[1] - 1)];
                let given = self.attachments.get(&target).map(|it| loaded(it.format, &it.texel(pixel[0], pixel[1])));
                let held =
                    given.or_else(|| framebuffer.fetch(target as usize, framebuffer.index(pixel, fragment.sample)));
                held.ok_or_else(|| format!("there is no attachment for the input `color({target})`"))?
            }
            _ => [lane_input(input, y % 2 * 2 + x % 2)?; 4],
        })
    }

    fn merge(&self, fragment: &Fragment, outputs: &[Slot], framebuffer: &mut Framebuffer<'_>) {
        let output = |attribute: &str| output_slot(self.fragment, attribute).map(|slot| outputs[slot]);
        let mask = output("sample_mask").map_or(u32::MAX, |slot| slot[0]);
        for &(sample, depth) in fragment.covered.iter().filter(|(sample, _)| mask >> sample & 1 == 1) {
            let index = framebuffer.index(fragment.pixel, sample);
            let depth = output("depth").map_or(depth, |slot| floats(slot)[0].clamp(0.0, 1.0));
            if self.tests_early() || framebuffer.test_depth(index, depth) {
                framebuffer.write(index, outputs);
            }
        }
    }
}
