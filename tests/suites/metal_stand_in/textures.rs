//! Lookups in textures whose texels say where they are.

use shadebake_tests::metal::{Run, run_all};
use shadebake_tests::{Address, Format, Sampler, Shape, Texture};

use crate::kernels::{dispatch, kernel, out};

/// Four by four, with three levels. A texel is its x, its y, its layer and its level.
fn numbered(shape: Shape, layers: u32) -> Texture {
    Texture::from_fn(shape, Format::Rgba32f, [4, 4, layers], 3, |[x, y, layer], level| [x, y, layer, level])
}

/// Each case is an expression with the texture `t` and the samplers `near`, `smooth`, `tiled` and `shadow`.
fn expect(ty: &str, texture: &Texture, cases: &[(&str, [f32; 4])]) -> Texture {
    let parameters = format!(
        ", {ty} t [[texture(2)]], sampler near [[sampler(0)]], sampler smooth [[sampler(1)]],
        sampler tiled [[sampler(2)]], sampler shadow [[sampler(3)]]"
    );
    let store = |(at, (value, _)): (usize, &(&str, _))| format!("((device float4*)out)[{at}] = float4({value});\n");
    let text = kernel("", &parameters, &cases.iter().enumerate().map(store).collect::<String>());
    let mut run = dispatch(&text, 1);
    let tiled = Sampler { address: Address::Repeat, ..Sampler::LINEAR };
    let shadow = Sampler { compare: Sampler::SHADOW.compare, ..Sampler::LINEAR };
    run.resources.samplers = (0..).zip([Sampler::default(), Sampler::LINEAR, tiled, shadow]).collect();
    run.resources.textures.insert(2, texture.clone());
    let result = run_all(&[run]).remove(0);
    for ((expression, expected), found) in cases.iter().zip(out(&result, 4 * cases.len()).chunks(4)) {
        assert_eq!(found, expected, "{expression}");
    }
    result.unwrap().resources.textures.remove(&2).unwrap()
}

#[test]
fn filters_levels_and_offsets() {
    let cases = [
        ("t.sample(near, float2(0.6, 0.3), 1)", [2.0, 1.0, 1.0, 0.0]),
        ("t.sample(near, float2(0.6, 0.3), 9, int2(1, -1))", [3.0, 0.0, 1.0, 0.0]),
        ("t.sample(smooth, float2(0.5, 0.3125), 0)", [1.5, 0.75, 0.0, 0.0]),
        ("t.sample(smooth, float2(0, 1), 0)", [0.0, 3.0, 0.0, 0.0]),
        ("t.sample(tiled, float2(0, 1.375), 0)", [1.5, 1.0, 0.0, 0.0]),
        ("t.sample(near, float2(0.9), 0, level(1.25))", [1.0, 1.0, 0.0, 1.0]),
        ("t.sample(smooth, float2(0.75), 0, level(1.25))", [0.75, 0.75, 0.0, 1.25]),
        ("t.sample(near, float2(0), 0, gradient2d(float2(0.1, 0), float2(0, 0.5)))", [0.0, 0.0, 0.0, 1.0]),
        ("t.gather(near, float2(0.5), 0)", [1.0, 2.0, 2.0, 1.0]),
        ("t.gather(near, float2(0.5), 0, int2(0, 1), component::y)", [3.0, 3.0, 2.0, 2.0]),
        ("t.read(uint2(1, 0), 1, 1)", [1.0, 0.0, 1.0, 1.0]),
        ("t.get_width(1), t.get_height(), t.get_array_size(), t.get_num_mip_levels()", [2.0, 4.0, 2.0, 3.0]),
    ];
    expect("texture2d_array<float>", &numbered(Shape::D2Array, 2), &cases);
}

#[test]
fn a_volume_is_filtered_in_depth() {
    let cases = [("t.sample(smooth, float3(0.125, 0.375, 0.75))", [0.0, 1.0, 2.5, 0.0]), ("t.get_depth(1)", [2.0; 4])];
    expect("texture3d<float>", &numbered(Shape::D3, 4), &cases);
}

#[test]
fn a_cube_has_six_faces_and_no_seams() {
    let cases = [
        ("t.sample(near, float3(1, 0.9, -0.9), 0)", [3.0, 0.0, 0.0, 0.0]),
        ("t.sample(near, float3(0.9, -1, 0.1), 1)", [3.0, 1.0, 9.0, 0.0]),
        ("t.sample(near, float3(0.9, -0.9, -1), 0)", [0.0, 3.0, 5.0, 0.0]),
        ("t.sample(smooth, float3(1, 0.25, 1), 0)", [1.5, 1.0, 2.0, 0.0]),
        ("t.read(uint2(1, 2), 3, 1)", [1.0, 2.0, 9.0, 0.0]),
    ];
    expect("texturecube_array<float>", &numbered(Shape::CubeArray, 12), &cases);
}

#[test]
fn depths_are_compared_before_they_are_filtered() {
    let cases = [
        ("t.sample_compare(shadow, float2(0.5), 0.5)", [0.75; 4]),
        ("t.gather_compare(shadow, float2(0.5), 0.625)", [1.0, 1.0, 0.0, 0.0]),
        ("t.sample(near, float2(0.9, 0.1))", [0.5; 4]),
    ];
    expect("depth2d<float>", &Texture::new(Shape::D2, Format::Depth, [2, 2, 1], [0.25, 0.5, 0.75, 1.0]), &cases);
}

#[test]
fn samples_are_read_singly() {
    let cases = [("t.read(uint2(3, 1), 2)", [3.0, 1.0, 0.0, 2.0]), ("t.get_num_samples()", [4.0; 4])];
    expect("texture2d_ms<float>", &numbered(Shape::D2Ms, 1), &cases);
}

#[test]
fn writes_come_back() {
    let cases = [
        ("(t.write(int4(-5), uint2(0, 0)), t.fence(), t.read(uint2(0, 0)))", [-5.0, 0.0, 0.0, 1.0]),
        ("t.atomic_fetch_add(uint2(1, 0), int4(10)).x", [2.0; 4]),
    ];
    let image = Texture::new(Shape::D2, Format::R32i, [2, 1, 1], [1, 2]);
    assert_eq!(expect("texture2d<int, access::read_write>", &image, &cases).components(), [-5.0, 12.0]);
}

#[test]
fn a_texture_must_fit_its_parameter() {
    let text = kernel("", ", texture2d<float> t [[texture(0)]]", "");
    let bound = |texture: Texture| -> Run {
        let mut run = dispatch(&text, 1);
        run.resources.textures.insert(0, texture);
        run
    };
    let wrong = [numbered(Shape::D2Array, 1), Texture::new(Shape::D2, Format::R32ui, [1; 3], [0])];
    for result in run_all(&wrong.map(bound)) {
        assert!(result.is_err_and(|message| message.contains("cannot be bound to a `texture2d<float>`")));
    }
}

#[test]
fn what_is_undefined_for_a_texture_stops_the_run() {
    let cases = [
        ("t.write(1, uint2(1)); @ t.read(uint2(1));", "t.fence();", "", "no fence"),
        ("t.write(1, uint2(1)); @ t.atomic_load(uint2(1));", "t.fence();", "", "no fence"),
        ("t.atomic_store(uint2(1), 1); t.@(uint2(1));", "atomic_load", "read", "no fence"),
        ("seen.gather(near, float2(0), int2(0, @));", "7", "8", "outside -8 to 7"),
        ("seen.sample(near, float2(0), int2(@, 0));", "-8", "-9", "outside -8 to 7"),
    ];
    let parameters = ", texture2d<int, access::read_write> t [[texture(0)]], texture2d<int> seen [[texture(1)]],
        sampler near [[sampler(0)]]";
    let twins = |&(text, right, wrong, _): &(&str, &str, &str, &str)| {
        [right, wrong].map(|filling| kernel("", parameters, &text.replace('@', filling)))
    };
    let texts: Vec<String> = cases.iter().flat_map(twins).collect();
    let mut runs: Vec<Run> = texts.iter().map(|text| dispatch(text, 1)).collect();
    for run in &mut runs {
        let texture = Texture::new(Shape::D2, Format::R32i, [2, 2, 1], [0; 4]);
        run.resources.textures = [(0, texture.clone()), (1, texture)].into();
        run.resources.samplers.insert(0, Sampler::default());
    }
    for ((text, .., expected), twins) in cases.iter().zip(run_all(&runs).chunks(2)) {
        assert_eq!(twins[0].as_ref().err(), None, "{text}");
        assert!(twins[1].as_ref().is_err_and(|message| message.contains(expected)), "{text}: {:?}", twins[1]);
    }
}
