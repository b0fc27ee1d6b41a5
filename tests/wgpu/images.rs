//! The textures and images that WGSL has in another shape.

use shadebake_tests::{Format, Job, Sampler, Shape, Target, Texture};

use crate::{WRITTEN, expect_written, kernel};

fn ramp(shape: Shape, size: [u32; 3], levels: u32) -> Texture {
    Texture::from_fn(shape, Format::Rgba32f, size, levels, |[x, y, layer], level| [x, y, layer, level])
}

fn single(value: u32) -> Texture {
    Texture::new(Shape::D2, Format::R32f, [1, 1, 1], [value])
}

#[test]
fn arrays_of_samplers_take_any_index_in_any_set() {
    for set in [0, 1] {
        let declarations = format!("layout(set = {set}) uniform sampler2D maps[2][2]; uniform int one;");
        let body = "v[0] = texelFetch(maps[one][0], ivec2(0), 0).x; v[1] = texture(maps[0][one], vec2(0.5)).x;";
        let job = (0..4).fold(kernel(&declarations, body), |job, at| {
            job.texture(&format!("maps[{}][{}]", at / 2, at % 2), single(10 + at))
        });
        let job = job.uniform("one", [1]);
        // This lavapipe has no binding arrays, which `wgsl` keeps in a set without uniform blocks.
        job.validate(Target::Wgsl).unwrap_or_else(|failure| panic!("{failure}"));
        job.expect(&WRITTEN[set..], |outcome| outcome.buffer::<f32>("Out")[..2].to_vec(), vec![12.0, 11.0]);
        assert_eq!(crate::text(&job, Target::Wgsl).contains("binding_array<"), set == 1);
    }
}

#[test]
fn arrays_of_images_are_read_and_written() {
    let job = kernel(
        "layout(r32f) uniform image2D all[2]; uniform int one;",
        "imageStore(all[one], ivec2(0), imageLoad(all[one - 1], ivec2(0)) + 1);",
    );
    let job = job.uniform("one", [1]).texture("all[0]", single(4)).texture("all[1]", single(0));
    job.expect(WRITTEN, |outcome| outcome.images["all[1]"].components(), vec![5.0]);
}

#[test]
fn a_1d_texture_with_levels_or_layers_is_one_row() {
    let body = "vec4 a = textureLod(line, 0.8, 1.0); vec4 b = texture(lines, vec2(0.6, 2));
        v[0] = a.x; v[1] = a.w; v[2] = b.x; v[3] = b.z; v[4] = textureSize(lines, 0).y; v[5] = textureSize(line, 1);
        v[6] = texelFetchOffset(lines, ivec2(1, 1), 0, 2).x; v[7] = texture(plain, 0.3).x;";
    let job = kernel("uniform sampler1D line, plain; uniform sampler1DArray lines;", body)
        .texture("line", ramp(Shape::D1, [4, 1, 1], 2))
        .texture("plain", ramp(Shape::D1, [4, 1, 1], 1))
        .texture("lines", ramp(Shape::D1Array, [4, 1, 3], 1));
    expect_written(&job, &[1.0, 1.0, 2.0, 2.0, 3.0, 2.0, 3.0, 1.0]);
}

#[test]
fn gathers_take_four_offsets_and_varying_ones() {
    let body = "vec4 four = textureGatherOffsets(map, vec2(0.125), ivec2[](ivec2(0), ivec2(1, 0), ivec2(12, 0), ivec2(-1, 0)));
        for (int i = 0; i < 4; i++) v[i] = four[i];
        v[4] = textureGatherOffset(map, vec2(0.125), ivec2(0, one + 2), 1).w;";
    let job = kernel("uniform sampler2D map; uniform int one;", body).uniform("one", [1]);
    expect_written(&job.texture("map", ramp(Shape::D2, [16, 16, 1], 1)), &[1.0, 2.0, 13.0, 0.0, 4.0]);
}

#[test]
fn the_first_level_of_an_integer_texture_is_sampled() {
    let texture = Texture::from_fn(Shape::D2, Format::Rgba32i, [4, 2, 1], 1, |[x, y, _], _| [x, y, 7, 8]);
    let body = "ivec4 texel = textureLod(numbers, vec2(0.74, 0.51), 0.0); for (int i = 0; i < 4; i++) v[i] = texel[i];
        v[4] = texture(isampler2D(apart, nearest), vec2(5.0)).x;";
    let job = kernel("uniform isampler2D numbers; uniform itexture2D apart; uniform sampler nearest;", body);
    expect_written(&job.texture("numbers", texture.clone()).texture("apart", texture), &[2.0, 1.0, 7.0, 8.0, 3.0]);
}

#[test]
fn depths_are_compared_at_level_zero_and_read_as_they_are() {
    let declarations =
        "uniform sampler2DArrayShadow cascades; uniform texture2D depths; uniform sampler plain, compare;
        float lit(texture2D t, sampler s) { return texture(sampler2DShadow(t, s), vec3(0, 0, 0.9)); }";
    let body = "v[0] = textureGrad(cascades, vec4(0, 0, 1, 0.5), vec2(0), vec2(0)); v[1] = lit(depths, compare);
        v[2] = texture(sampler2D(depths, plain), vec2(0)).x; v[3] = textureSize(cascades, 0).z;";
    let layers = Texture::new(Shape::D2Array, Format::Depth, [1, 1, 2], [0.0, 1.0]).sampler(Sampler::SHADOW);
    let job = kernel(declarations, body).texture("cascades", layers).sampler("compare", Sampler::SHADOW);
    expect_written(
        &job.texture("depths", Texture::new(Shape::D2, Format::Depth, [1, 1, 1], [1.0])),
        &[1.0, 1.0, 1.0, 2.0],
    );
}

#[test]
fn the_faces_of_a_storage_cube_are_layers() {
    let body = "v[0] = imageLoad(cubes, ivec3(1, 0, 8)).z; v[1] = imageSize(cubes).z;";
    let job = kernel("layout(rgba32f) coherent uniform imageCubeArray cubes;", body);
    expect_written(&job.texture("cubes", ramp(Shape::CubeArray, [2, 2, 12], 1)), &[8.0, 2.0]);
}

#[test]
fn a_subpass_input_is_a_texture_of_the_same_size() {
    let job = Job::fragment(
        "#version 450
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier; layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(earlier) / 255.0; }",
    );
    let job = job.texture("earlier", ramp(Shape::D2, [2, 2, 1], 1));
    job.expect(WRITTEN, |outcome| outcome.picture().swap_remove(3), vec![1.0, 1.0, 0.0, 0.0]);
}
