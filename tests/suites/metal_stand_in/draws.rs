//! Draws, and the pixels that Metal's conventions give.

use shadebake_tests::metal::{Finished, Run, Source, run_all};
use shadebake_tests::{Blend, Draw, Format, Sampler, Shape, Texture, Topology, Work, values};

use crate::kernels::HEAD;

/// Counter-clockwise on screen.
const COVER: &[[f32; 4]] = &[[-1.0, -1.0, 0.5, 1.0], [3.0, -1.0, 0.5, 1.0], [-1.0, 3.0, 0.5, 1.0]];

/// Every varying but `id` is the clip position.
const VERTEX: &str = "
    struct Fetched { float4 position [[attribute(1)]]; };
    struct Shaded {
        float4 position [[position]];
        float limits [[clip_distance]] [1];
        float size [[point_size]];
        float4 clip [[user(clip)]];
        uint id [[user(id)]];
    };
    vertex Shaded shade(Fetched in [[stage_in]], uint id [[vertex_id]], uint instance [[instance_id]]) {
        return {in.position, {1.5f - in.position.x}, 2, in.position, 10 * instance + id};
    }";

struct Scene {
    text: String,
    draw: Draw,
    positions: Vec<[f32; 4]>,
}

/// A draw on two by two floats.
fn scene(positions: &[[f32; 4]], fragment: &str) -> Scene {
    let draw =
        Draw { targets: vec![Format::R32f], clear: [-1.0; 4], vertices: positions.len() as u32, ..Draw::default() };
    Scene { text: format!("{HEAD}{VERTEX}\n{fragment}"), draw, positions: positions.to_vec() }
}

/// A fragment function with one input, `x`.
fn showing(positions: &[[f32; 4]], input: &str, value: &str) -> Scene {
    let body = format!("auto x = in.x; return {value};");
    scene(positions, &format!("struct In {{ {input}; }}; fragment float paint(In in [[stage_in]]) {{ {body} }}"))
}

impl Scene {
    fn with(mut self, change: impl FnOnce(&mut Draw)) -> Self {
        change(&mut self.draw);
        self
    }

    fn run(&self) -> Run<'_> {
        let mut run = Run::new(Source::new(&self.text), Work::Draw(self.draw.clone()));
        run.attributes.insert(1, self.positions.iter().map(|position| position.map(f32::to_bits)).collect());
        run
    }

    fn finish(&self) -> Finished {
        run_all(&[self.run()]).remove(0).unwrap()
    }
}

fn expect(cases: &[(Scene, &[f64])]) {
    let runs: Vec<Run> = cases.iter().map(|(scene, _)| scene.run()).collect();
    for ((scene, expected), result) in cases.iter().zip(run_all(&runs)) {
        let found = result.map(|finished| finished.targets[0].components());
        assert_eq!(found, Ok(expected.to_vec()), "{}", scene.text.lines().last().unwrap());
    }
}

#[test]
fn clip_y_is_up_and_window_y_is_down() {
    let clockwise = [COVER[0], COVER[2], COVER[1]];
    let point = |x: &str| showing(&[[0.0, 0.0, 0.0, 1.0]], "float2 x [[point_coord]]", x);
    expect(&[
        (showing(COVER, "float4 x [[user(clip)]]", "x.y"), &[0.5, 0.5, -0.5, -0.5]),
        (showing(COVER, "float4 x [[position]]", "10 * x.y + x.x + x.z"), &[6.0, 7.0, 16.0, 17.0]),
        (showing(COVER, "float4 x [[user(clip)]]", "10 * dfdx(x.x) + dfdy(x.y)"), &[9.0; 4]),
        (showing(COVER, "bool x [[front_facing]]", "x"), &[1.0; 4]),
        (showing(&clockwise, "bool x [[front_facing]]", "x"), &[0.0; 4]),
        (point("x.y").with(|draw| draw.topology = Topology::Points), &[0.25, 0.25, 0.75, 0.75]),
    ]);
}

#[test]
fn varyings_are_interpolated_as_they_ask() {
    // The right end is three times as far away. The pixels are a quarter and three quarters along it.
    let line = [[-1.0, 0.5, 0.0, 1.0], [3.0, 1.5, 0.0, 3.0]];
    let along = |input, value| showing(&line, input, value).with(|draw| draw.topology = Topology::Lines);
    let offset = "x.interpolate_at_offset(float2(0.75, 0.5)).x";
    expect(&[
        (along("float4 x [[user(clip)]]", "rint(10 * x.w)"), &[12.0, 20.0, -1.0, -1.0]),
        (along("float4 x [[user(clip), center_no_perspective]]", "x.w"), &[1.5, 2.5, -1.0, -1.0]),
        (along("float4 x [[user(clip), flat]]", "x.w"), &[1.0, 1.0, -1.0, -1.0]),
        (
            showing(COVER, "uint x [[user(id)]]", "x").with(|draw| (draw.first_instance, draw.instances) = (1, 2)),
            &[20.0; 4],
        ),
        (
            showing(COVER, "interpolant<float4, interpolation::perspective> x [[user(clip)]]", offset),
            &[-0.25, 0.75, -0.25, 0.75],
        ),
    ]);
}

#[test]
fn clipping_and_discarding_leave_the_target() {
    let near = [[-1.0, -1.0, -0.5, 1.0], [3.0, -1.0, -0.5, 1.0], [-1.0, 3.0, 1.5, 1.0]];
    let far_right = COVER.iter().map(|corner| corner.map(|component| 4.0 * component)).collect::<Vec<_>>();
    expect(&[
        (showing(&near, "float4 x [[position]]", "x.z"), &[0.25, 0.25, -1.0, -1.0]),
        (showing(&far_right, "float4 x [[position]]", "x.w"), &[0.25, -1.0, 0.25, -1.0]),
        (showing(COVER, "float4 x [[position]]", "x.x < 1 ? (discard_fragment(), 0) : 7"), &[-1.0, 7.0, -1.0, 7.0]),
    ]);
}

#[test]
fn each_pixel_of_two_triangles_is_shaded_once() {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
    let fragment = "fragment float paint(float old [[color(0)]], device uint& count [[buffer(0)]]) {
        count++;
        return old + 5;
    }";
    let scene =
        scene(&corners.map(|[x, y]| [x, y, 0.0, 1.0]), fragment).with(|draw| (draw.size, draw.instances) = ([3, 3], 2));
    let mut run = scene.run();
    run.resources.buffers.insert(0, vec![0; 4]);
    let finished = run_all(&[run]).remove(0).unwrap();
    assert_eq!(finished.targets[0].components(), [9.0; 9]);
    assert_eq!(values::<u32>(&finished.resources.buffers[&0]), [18]);
}

#[test]
fn depth_is_tested_and_sources_are_blended() {
    let fragment =
        "struct Out { float colour [[color(0)]]; float factor [[color(0), index(1)]]; float z [[depth(any)]]; };
        fragment Out paint(float4 at [[position]]) { return {3, 0.5, at.x}; }";
    let finished = scene(COVER, fragment).with(|draw| (draw.depth, draw.blend) = (true, Blend::DualSource)).finish();
    assert_eq!(finished.targets[0].components(), [2.5, -1.0, 2.5, -1.0]);
    assert_eq!(finished.depth.unwrap().components(), [0.5, 1.0, 0.5, 1.0]);
}

#[test]
fn samples_are_masked_and_resolved() {
    let fragment = "struct Out { float4 colour [[color(0)]]; uint mask [[sample_mask]]; };
        fragment Out paint(uint id [[sample_id]]) { return {float4(id == 1, id == 3, 1, 0), 7}; }";
    let scene = scene(COVER, fragment).with(|draw| (draw.targets, draw.samples) = (vec![Format::Rgba8], 4));
    assert_eq!(scene.finish().targets[0].texel(0, 0), [64.0, 0.0, 191.0, 0.0]);
}

#[test]
fn the_level_of_detail_comes_from_the_quad() {
    let fragment = "fragment float paint(float4 at [[position]],
                                         texture2d<float> t [[texture(0)]], sampler s [[sampler(0)]]) {
        return t.sample(s, at.xy / 4).x + 10 * t.sample(s, at.xy / 4, bias(1)).x
            + 100 * t.calculate_unclamped_lod(s, at.xy * 2);
    }";
    let scene = scene(COVER, fragment).with(|draw| draw.size = [1, 1]);
    let mut run = scene.run();
    run.resources.textures.insert(0, Texture::from_fn(Shape::D2, Format::R32f, [8, 8, 1], 4, |_, level| [level; 4]));
    run.resources.samplers.insert(0, Sampler::default());
    assert_eq!(run_all(&[run]).remove(0).unwrap().targets[0].components(), [421.0]);
}

#[test]
fn stages_and_targets_must_agree() {
    let cases = [
        (showing(COVER, "float3 x [[user(clip)]]", "x.x"), "no vertex output"),
        (showing(COVER, "float4 x [[user(other)]]", "x.x"), "no vertex output"),
        (showing(COVER, "uint x [[user(id)]]", "x").with(|draw| draw.targets = vec![Format::R32ui]), "does not fit"),
        (showing(COVER, "uint x [[user(id)]]", "x").with(|draw| draw.targets = vec![Format::Rgba8]), "does not fit"),
    ];
    let runs: Vec<Run> = cases.iter().map(|(scene, _)| scene.run()).collect();
    for ((_, expected), result) in cases.iter().zip(run_all(&runs)) {
        assert!(result.as_ref().is_err_and(|message| message.contains(expected)), "{result:?}");
    }
}
