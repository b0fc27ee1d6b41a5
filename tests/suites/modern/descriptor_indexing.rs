//! Unsized arrays of descriptors, with an index that differs between invocations.

use shadebake_tests::native::vulkan::{Content, DescriptorKind};
use shadebake_tests::{Format, Sampler, Shape, Texture, bytes};

use crate::setup::Setup;

fn compute(text: &str) -> Setup {
    Setup::compute("EXT_nonuniform_qualifier", text).and_metal()
}

/// Two texels, `first` and `first + 2`.
fn texture(first: f32) -> Content {
    Content::Texture(Texture::new(Shape::D2, Format::R32f, [2, 1, 1], [first, first + 2.0]))
}

#[test]
fn combined_samplers() {
    let text = "layout(local_size_x = 4) in;
        layout(binding = 0) buffer Out { float v[]; };
        layout(binding = 1) uniform sampler2D maps[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            v[i] = textureLod(maps[nonuniformEXT((i + 1) % 3)], vec2(0.75), 0.0).r;
            nonuniformEXT uint back = 2 - i % 3;
            v[4 + i] = texelFetch(maps[back], ivec2(0), 0).r;
        }";
    compute(text)
        .bind("maps", DescriptorKind::CombinedImageSampler, [10.0, 20.0, 30.0].map(texture))
        .expect_values(&[22.0_f32, 32.0, 12.0, 22.0, 30.0, 20.0, 10.0, 30.0]);
}

#[test]
fn separate_textures_and_samplers() {
    let text = "layout(local_size_x = 4) in;
        layout(binding = 0) buffer Out { float v[]; };
        layout(binding = 1) uniform texture2D maps[];
        layout(binding = 2) uniform sampler filters[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            v[i] = textureLod(nonuniformEXT(sampler2D(maps[i / 2], filters[i / 2])), vec2(0.625), 0.0).r;
        }";
    compute(text)
        .bind("maps", DescriptorKind::SampledImage, [10.0, 20.0].map(texture))
        .bind("filters", DescriptorKind::Sampler, [Sampler::default(), Sampler::LINEAR].map(Content::Sampler))
        .expect_values(&[12.0_f32, 12.0, 21.5, 21.5]);
}

#[test]
fn blocks() {
    let text = "layout(local_size_x = 2) in;
        layout(binding = 1) uniform Scale { int factor; } scales[];
        layout(binding = 2) buffer List { int count; int items[]; } lists[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            atomicAdd(lists[nonuniformEXT(i)].count, lists[1].items.length() + int(i));
            lists[nonuniformEXT(i)].items[0] *= scales[nonuniformEXT(1 - i)].factor;
        }";
    let block = |values: &[i32]| Content::Bytes(bytes(values.iter().copied()));
    compute(text)
        .bind("Scale", DescriptorKind::UniformBuffer, [block(&[2, 0, 0, 0]), block(&[3, 0, 0, 0])])
        .bind("List", DescriptorKind::StorageBuffer, [block(&[10, 5]), block(&[20, 7, 8, 9])])
        .expect(
            |outcome| [outcome.buffer::<i32>("List[0]"), outcome.buffer("List[1]")],
            [vec![13, 15], vec![24, 14, 8, 9]],
        );
}

#[test]
fn storage_images() {
    let text = "layout(local_size_x = 2) in;
        layout(binding = 1, r32f) uniform image2D images[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            imageStore(images[nonuniformEXT(i)], ivec2(0), imageLoad(images[nonuniformEXT(1 - i)], ivec2(1, 0)));
        }";
    compute(text).bind("images", DescriptorKind::StorageImage, [10.0, 20.0].map(texture)).expect(
        |outcome| outcome.images.values().flat_map(Texture::components).collect(),
        vec![22.0, 12.0, 12.0, 22.0],
    );
}

#[test]
fn a_descriptor_goes_through_a_function() {
    let text = "layout(local_size_x = 2) in;
        layout(binding = 0) buffer Out { float v[]; };
        layout(binding = 1) uniform sampler2D maps[];
        float tap(sampler2D map, uint x) { return texelFetch(nonuniformEXT(map), ivec2(x, 0), 0).r; }
        float tap(nonuniformEXT uint index) { return texelFetch(maps[index], ivec2(0), 0).r; }
        void main() {
            uint i = gl_LocalInvocationIndex, next = i;
            v[i] = tap(maps[nonuniformEXT(next++)], i);
            v[2 + i] = tap(next);
        }";
    compute(text)
        .bind("maps", DescriptorKind::CombinedImageSampler, [10.0, 20.0, 30.0].map(texture))
        .expect_values(&[10.0_f32, 22.0, 20.0, 30.0]);
}

#[test]
fn views_of_one_array() {
    let text = "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Out { float v[]; };
        layout(binding = 1) buffer Words { uint words[]; } as_words[];
        layout(binding = 1) buffer Pairs { vec2 pairs[]; } as_pairs[];
        void main() {
            uint i = 1 + gl_WorkGroupID.x;
            v[0] = as_pairs[i].pairs[1].y;
            v[1] = as_words[i].words[0] >> 23;
            v[2] = as_pairs[i].pairs.length() * 10 + as_words[i - 1].words.length();
        }";
    let block = |values: &[f32]| Content::Bytes(bytes(values.iter().copied()));
    compute(text)
        .bind("Words", DescriptorKind::StorageBuffer, [block(&[0.0; 3]), block(&[1.0, 2.0, 3.0, 4.0])])
        .expect_values(&[4.0_f32, 127.0, 23.0]);
}
