//! Buffers, uniforms, textures and images reach the shader.

use shadebake_tests::{Address, Filter, Format, Job, Runner, Sampler, Shape, Target, Texture};

use crate::{RUNNERS, VULKAN_RUNNERS};

fn compute(declarations: &str, body: &str) -> Job {
    Job::compute(&format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out {{ float v[]; }};
        {declarations}
        void main() {{ {body} }}"
    ))
}

/// A texture whose texels tell where they are: 1000 times the level or sample, plus 100 z + 10 y + x.
fn numbered(shape: Shape, size: [u32; 3], levels: u32) -> Texture {
    Texture::from_fn(shape, Format::R32f, size, levels, |[x, y, z], level| [1000 * level + 100 * z + 10 * y + x; 4])
}

#[test]
fn loose_uniforms_go_by_their_paths() {
    let declarations = "struct Light { bool on; ivec2 at[2]; };
        uniform Light lights[2]; uniform mat2x3 m; uniform double d; uniform float preset = 7.0, unset;";
    let body = "v[0] = lights[1].on ? lights[1].at[1].y : 0; v[1] = m[1][0]; v[2] = float(d); v[3] = preset + unset;";
    compute(declarations, body)
        .uniform("lights[1].on", [1])
        .uniform("lights[1].at[1]", [3, -4])
        .uniform("m", 1..=6)
        .uniform("d", [0.5])
        .expect_values(RUNNERS, &[-4.0_f32, 4.0, 0.5, 7.0]);
}

#[test]
fn blocks_and_counters_are_filled_and_read() {
    let declarations = "layout(std140, binding = 1) uniform Scale { vec4 by; } scales[2];
        layout(std430, binding = 3) buffer List { int items[]; };
        layout(binding = 0, offset = 4) uniform atomic_uint calls[2];";
    let body = "items[gl_WorkGroupID.y] *= int(scales[1].by.z) + items.length(); atomicCounterIncrement(calls[1]);";
    let job = compute(declarations, body).groups([1, 2, 1]).buffer("Scale[1]", [0.0_f32, 0.0, 7.0]);
    job.buffer("List", [1, 2, 3]).counter("calls[1]", 40).expect(
        RUNNERS,
        |outcome| (outcome.buffer::<i32>("List"), outcome.counters["calls[1]"]),
        (vec![10, 20, 3], 42),
    );
}

#[test]
fn every_shape_of_texture_holds_its_texels() {
    let rows = [
        ("1D", Shape::D1, [4, 1, 1], "texelFetch(@, 1, 1)", 1001.0),
        ("1DArray", Shape::D1Array, [4, 1, 3], "texelFetch(@, ivec2(1, 2), 1)", 1201.0),
        ("2D", Shape::D2, [4, 4, 1], "texelFetch(@, ivec2(0, 1), 1)", 1010.0),
        ("2DArray", Shape::D2Array, [4, 4, 3], "texelFetch(@, ivec3(1, 0, 2), 1)", 1201.0),
        ("2DMS", Shape::D2Ms, [2, 2, 1], "texelFetch(@, ivec2(1, 0), 3)", 3001.0),
        ("2DMSArray", Shape::D2MsArray, [2, 2, 2], "texelFetch(@, ivec3(0, 1, 1), 2)", 2110.0),
        ("3D", Shape::D3, [4, 4, 4], "texelFetch(@, ivec3(0, 1, 1), 1)", 1110.0),
        ("Cube", Shape::Cube, [2, 2, 6], "textureLod(@, vec3(0, -1, 0), 1.0)", 1300.0),
        ("CubeArray", Shape::CubeArray, [2, 2, 12], "textureLod(@, vec4(0, 0, 1, 1), 1.0)", 2000.0),
        ("Buffer", Shape::Buffer, [8, 1, 1], "texelFetch(@, 5)", 5.0),
    ];
    let mut declarations = String::new();
    let mut body = String::new();
    for (index, (ty, _, _, call, _)) in rows.iter().enumerate() {
        declarations += &format!("layout(binding = {index} + 1) uniform sampler{ty} t{index};\n");
        body += &format!("v[{index}] = {}.r;\n", call.replace('@', &format!("t{index}")));
    }
    let mut job = compute(&declarations, &body);
    for (index, &(_, shape, size, ..)) in rows.iter().enumerate() {
        job = job.texture(&format!("t{index}"), numbered(shape, size, if shape == Shape::Buffer { 1 } else { 2 }));
    }
    job.expect_values::<f32>(RUNNERS, &rows.map(|row| row.4));
}

#[test]
fn samplers_filter_repeat_and_compare() {
    let declarations =
        "struct Material { sampler2D maps[2]; }; uniform Material material; uniform sampler2DShadow shadow;";
    let body = "v[0] = textureLod(material.maps[0], vec2(0.5, 0.25), 0.0).r;
        v[1] = textureLod(material.maps[1], vec2(1.25, 0.75), 0.0).r;
        v[2] = textureLod(shadow, vec3(0.25, 0.5, 0.5), 0.0);
        v[3] = textureLod(shadow, vec3(0.75, 0.5, 0.5), 0.0);";
    let texture = |sampler| numbered(Shape::D2, [2, 2, 1], 1).sampler(sampler);
    compute(declarations, body)
        .texture("material.maps[0]", texture(Sampler::LINEAR))
        .texture("material.maps[1]", texture(Sampler { address: Address::Repeat, ..Sampler::default() }))
        .texture("shadow", Texture::new(Shape::D2, Format::Depth, [2, 1, 1], [0.25, 0.75]).sampler(Sampler::SHADOW))
        .expect_values(RUNNERS, &[0.5_f32, 10.0, 0.0, 1.0]);
}

#[test]
fn storage_images_are_read_back() {
    let declarations =
        "layout(binding = 1, r32f) uniform image3D volume; layout(binding = 2, r32i) uniform iimageBuffer row;";
    let body =
        "imageStore(volume, ivec3(0, 0, 1), imageLoad(volume, ivec3(1, 0, 0)) + 4.0); imageAtomicAdd(row, 1, -9);";
    compute(declarations, body)
        .texture("volume", numbered(Shape::D3, [2, 1, 2], 1))
        .texture("row", Texture::new(Shape::Buffer, Format::R32i, [2, 1, 1], [1, 2]))
        .expect(
            RUNNERS,
            |outcome| [outcome.images["volume"].components(), outcome.images["row"].components()],
            [vec![0.0, 1.0, 5.0, 101.0], vec![1.0, -7.0]],
        );
}

#[test]
fn vulkans_own_inputs_are_given() {
    let declarations = "layout(push_constant) uniform Push { int first; mat2 m; vec3 list[2]; };
        layout(constant_id = 3) const float GAIN = 1.0;
        layout(constant_id = 4) const bool ON = false;
        layout(set = 1, binding = 0) uniform texture2D maps[2];
        layout(set = 2, binding = 5) uniform sampler smooth_;";
    let body = "v[0] = m[1][0]; v[1] = list[1].y; v[2] = ON ? GAIN : 0.0;
        v[3] = textureLod(sampler2D(maps[1], smooth_), vec2(0.25, 0.5), 0.0).r;";
    compute(declarations, body)
        .buffer("Push", (0..16_u8).map(f32::from))
        .constant("GAIN", 2.5)
        .constant("4", 1)
        .texture("maps[0]", numbered(Shape::D2, [1, 1, 1], 1))
        .texture("maps[1]", numbered(Shape::D2, [2, 2, 1], 1))
        .sampler("smooth_", Sampler { filter: Filter::Linear, ..Sampler::default() })
        .expect_values(VULKAN_RUNNERS, &[4.0_f32, 13.0, 2.5, 5.0]);
}

#[test]
fn a_subpass_input_is_given() {
    let text = "#version 450
        layout(input_attachment_index = 1, binding = 0) uniform subpassInput earlier;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(earlier).bgra; }";
    let earlier = Texture::from_fn(Shape::D2, Format::Rgba8, [2, 2, 1], 1, |_, _| [1, 2, 3, 4]);
    Job::fragment(text)
        .texture("earlier", earlier)
        .expect_color(&[Runner::Glslang, Target::Spirv.into()], [3, 2, 1, 4]);
}

#[test]
fn old_versions_are_bound_by_name() {
    let text = "#version 450
        layout(set = 1, binding = 2) uniform Look { mat2 m; vec4 tints[2]; } look;
        layout(set = 1, binding = 4) uniform sampler2D map;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(look.m[1].x / 255.0, look.tints[1].y / 255.0, texture(map, vec2(0.5)).ba); }";
    let map = Texture::new(Shape::D2, Format::Rgba8, [1, 1, 1], [1, 2, 3, 4]);
    let job = Job::fragment(text).buffer("Look", (0..16_u8).map(f32::from)).texture("map", map);
    job.expect_color(&[Target::Essl100, Target::Glsl120, Target::Glsl150, Target::Essl300], [4, 13, 3, 4]);
}
