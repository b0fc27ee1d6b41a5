//! Split samplers, push constants, images and atomics.

use shadebake_tests::{Format, Job, Sampler, Shape, Target, Texture};

use crate::{expect, expect_floats, kernel};

fn ramp(shape: Shape, size: [u32; 3]) -> Texture {
    Texture::from_fn(shape, Format::Rgba32f, size, 1, |[x, y, layer], _| [x, y, layer, 1])
}

#[test]
fn each_half_of_a_combined_sampler_is_bound_where_the_reflection_says() {
    let declarations = "layout(set = 1, binding = 3) uniform sampler2D smoothed;
        struct Material { float gain; sampler2D map; }; uniform Material material;
        float read(sampler2D from) { return texture(from, vec2(0.375, 0.5)).x; }";
    let job = kernel(declarations, "v[0] = read(smoothed); v[1] = read(material.map) + material.gain;")
        .texture("smoothed", ramp(Shape::D2, [2, 1, 1]).sampler(Sampler::LINEAR))
        .texture("material.map", ramp(Shape::D2, [4, 1, 1]))
        .uniform("material.gain", [10]);
    expect_floats(&job, &[0.25, 11.0]);
    let sampler = |target| job.translate(target).unwrap().reflection().resource("smoothed").unwrap().sampler_binding();
    assert_eq!([Target::Wgsl, Target::Spirv].map(sampler), [Some(503), None]);
}

#[test]
fn the_nearest_layer_is_sampled_and_a_fetch_keeps_its_offset() {
    let body = "v[0] = texture(layers, vec3(0, 0, 0.7)).z; v[1] = texture(layers, vec3(0, 0, 1.3)).z;
        vec4 texel = texelFetchOffset(layers, ivec3(1, 0, 2), 0, ivec2(2, 1));
        v[2] = texel.x; v[3] = texel.y; v[4] = texel.z; v[5] = textureSize(layers, 0).x;";
    let job = kernel("uniform sampler2DArray layers;", body).texture("layers", ramp(Shape::D2Array, [4, 2, 3]));
    expect_floats(&job, &[1.0, 1.0, 3.0, 1.0, 2.0, 4.0]);
}

#[test]
fn shadow_samplers_compare_whether_combined_or_not() {
    let declarations = "uniform sampler2DShadow both; uniform texture2D depths; uniform samplerShadow compare;";
    let body = "v[0] = texture(both, vec3(0, 0, 0.4)); v[1] = texture(both, vec3(0, 0, 0.6));
        v[2] = texture(sampler2DShadow(depths, compare), vec3(0, 0, 0.4)); v[3] = textureSize(both, 0).x;";
    let depths = Texture::new(Shape::D2, Format::Depth, [2, 1, 1], [0.5, 0.5]).sampler(Sampler::SHADOW);
    let job = kernel(declarations, body).texture("both", depths.clone()).texture("depths", depths);
    expect_floats(&job.sampler("compare", Sampler::SHADOW), &[1.0, 0.0, 1.0, 2.0]);
}

#[test]
fn stages_read_their_own_part_of_the_push_constants() {
    let job = Job::pair(
        "#version 450
        layout(push_constant) uniform Early { vec2 a; };
        layout(location = 0) in vec4 position_in; layout(location = 0) out vec2 passed;
        void main() { gl_Position = position_in; passed = a; }",
        "#version 450
        layout(push_constant) uniform Late { layout(offset = 24) float b; mat2 m; };
        layout(location = 0) in vec2 passed; layout(location = 0) out vec4 color;
        void main() { color = vec4(passed, b, m[1].x) / 255.0; }",
    );
    let job =
        job.buffer("Early", [1f32, 2.0]).buffer("Late", [0f32, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 4.0, 5.0, 6.0, 7.0]);
    expect(&job, |outcome| outcome.targets[0].texel(0, 0), vec![1.0, 2.0, 3.0, 6.0]);
}

#[test]
fn images_are_read_and_written() {
    let declarations = "layout(rgba32f, binding = 0) readonly uniform image2DArray from;
        layout(r32f, binding = 1) writeonly uniform image2D to;";
    let job = kernel(declarations, "imageStore(to, ivec2(1, 0), imageLoad(from, ivec3(0, 0, 2)).zzzz);")
        .texture("from", ramp(Shape::D2Array, [1, 1, 3]))
        .texture("to", Texture::new(Shape::D2, Format::R32f, [2, 1, 1], [5, 5]));
    expect(&job, |outcome| outcome.images["to"].components(), vec![5.0, 2.0]);
}

#[test]
fn invocations_share_memory_and_count_atomically() {
    let job = Job::compute(
        "#version 450
        layout(local_size_x = 4) in;
        layout(std140, binding = 1) buffer Out { int total[2]; };
        layout(binding = 0) uniform atomic_uint counter;
        shared int parts[4];
        void main() {
            uint index = gl_LocalInvocationIndex;
            parts[index] = 1 << index;
            memoryBarrierShared();
            barrier();
            atomicAdd(total[1], parts[3 - index]);
            atomicCounterIncrement(counter);
        }",
    );
    expect(&job.counter("counter", 2), |outcome| (outcome.out::<i32>()[4], outcome.counters["counter"]), (15, 6));
}

#[test]
fn a_constant_with_the_id_of_the_work_group_size_is_frozen_with_it() {
    let job = kernel("layout(local_size_x_id = 4) in; layout(constant_id = 4) const uint N = 8u;", "v[0] = float(N);");
    expect_floats(&job, &[8.0]);
    let program = job.translate(Target::Wgsl).unwrap();
    assert!(program.shaders()[0].reflection().specialization_constant("N").unwrap().is_frozen());
}
