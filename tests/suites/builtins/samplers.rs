//! The ways in which a sampler reaches a texture function, its state, and the stages without derivatives.

use shadebake_tests::{Address, Compare, Filter, Format, Job, Sampler, Shape, Target, Texture};

use crate::values::{CURRENT, oldest_too, pixels, shader};

/// A texture of 4 by 4 whose texels are `[tag, 10 x, 10 y, level]`.
fn ramp(tag: u32) -> Texture {
    Texture::from_fn(Shape::D2, Format::Rgba8, [4, 4, 1], 3, |[x, y, _], level| [tag, 10 * x, 10 * y, level])
}

fn with_ramps(job: Job, names: &[&str]) -> Job {
    names.iter().zip(1..).fold(job, |job, (name, tag)| job.texture(name, ramp(tag)))
}

#[test]
fn samplers_pass_through_functions_arrays_and_structs() {
    let code = "#version 100
        precision highp float;
        struct Material { float scale; sampler2D maps[2]; };
        uniform sampler2D plain, several[2];
        uniform Material materials[2];
        float tag(sampler2D map) { return texture2D(map, vec2(0.1)).x; }
        float second(sampler2D maps[2]) { return tag(maps[1]); }
        float shade(Material material) { return material.scale * tag(material.maps[0]); }
        void main() { gl_FragColor = vec4(tag(plain), second(several), shade(materials[1]), second(materials[0].maps)); }";
    let maps = [0, 1, 2, 3].map(|at| format!("materials[{}].maps[{}]", at / 2, at % 2));
    let names = ["plain", "several[0]", "several[1]", &maps[0], &maps[1], &maps[2], &maps[3]];
    let job = with_ramps(Job::fragment(code), &names).uniform("materials[1].scale", [10]);
    job.expect_color(&oldest_too(), [1, 3, 60, 5]);
}

#[test]
fn a_uniform_chooses_among_samplers() {
    let code = "uniform sampler2D maps[3]; uniform int which;
        void main() { color = round(texture(maps[which], vec2(0.6, 0.9)) * 255.0); }";
    let job = with_ramps(shader(code), &["maps[0]", "maps[1]", "maps[2]"]).uniform("which", [2]);
    job.expect_color(CURRENT, [3, 20, 30, 0]);
}

#[test]
fn each_sampler_has_its_own_state() {
    let code = "uniform sampler2D clamped, repeated, linear;
        void main() {
            vec2 outside = vec2(1.375, 0.125), between = vec2(0.5, 0.125);
            color.xy = vec2(texture(clamped, outside).y, texture(repeated, outside).y);
            color.zw = vec2(texture(linear, between).y, textureLod(linear, between, 0.5).x);
            color = round(color * 255.0);
        }";
    let repeated = ramp(2).sampler(Sampler { address: Address::Repeat, ..Sampler::default() });
    let job = shader(code).texture("clamped", ramp(1)).texture("repeated", repeated);
    job.texture("linear", ramp(3).sampler(Sampler::LINEAR)).expect_color(CURRENT, [30, 10, 15, 3]);
}

#[test]
fn a_linear_shadow_sampler_averages_its_comparisons() {
    let code = "uniform sampler2DShadow depths;
        void main() { for (int i = 0; i < 4; i++) color[i] = texture(depths, vec3(0.5, 0.5, 0.2 * i + 0.1)); }";
    let sampler = Sampler { filter: Filter::Linear, compare: Some(Compare::Greater), ..Sampler::default() };
    let depths = Texture::new(Shape::D2, Format::Depth, [2, 2, 1], [0.2, 0.4, 0.6, 0.8]).sampler(sampler);
    shader(code).texture("depths", depths).expect(CURRENT, pixels, vec![0.0, 0.25, 0.5, 0.75]);
}

#[test]
fn one_texture_is_read_through_separate_samplers() {
    let code = "#extension GL_EXT_samplerless_texture_functions : require
        layout(set = 0, binding = 0) uniform texture2D map;
        layout(set = 0, binding = 1) uniform sampler clamped;
        layout(set = 1, binding = 0) uniform sampler repeated;
        float across(texture2D image, sampler how) { return texture(sampler2D(image, how), vec2(1.375)).y * 255.0; }
        void main() {
            float fetched = texelFetch(map, ivec2(2, 0), 0).y * 255.0;
            color = round(vec4(across(map, clamped), across(map, repeated), fetched, textureSize(map, 1).x));
        }";
    let job = shader(code).sampler("repeated", Sampler { address: Address::Repeat, ..Sampler::default() });
    job.texture("map", ramp(1))
        .expect_color(&[Target::Spirv, Target::Glsl450, Target::Msl, Target::Hlsl50, Target::Hlsl60], [30, 10, 20, 2]);
}

#[test]
fn a_vertex_shader_samples_the_first_level_or_a_stated_one() {
    let vertex = "#version 100
        attribute vec4 position_in;
        uniform sampler2D map;
        uniform samplerCube cube;
        varying vec4 found;
        void main() {
            gl_Position = position_in;
            found.x = texture2D(map, vec2(0.9)).y + texture2DProj(map, vec3(0.6, 0.6, 2.0)).z;
            found.y = texture2DLod(map, vec2(0.9), 2.0).w;
            found.z = texture2DProjLod(map, vec4(1.8, 0.1, 7.0, 2.0), 1.0).y;
            found.w = textureCube(cube, vec3(0, -1, 0)).x + textureCubeLod(cube, vec3(0, 0, 1), 1.0).x;
        }";
    let fragment = "#version 100\nvarying highp vec4 found; void main() { gl_FragColor = found; }";
    let cube = Texture::from_fn(Shape::Cube, Format::Rgba8, [2, 2, 6], 2, |[.., face], level| [face + 100 * level; 4]);
    let job = Job::pair(vertex, fragment).texture("map", ramp(1)).texture("cube", cube);
    job.expect_color(&oldest_too(), [40, 2, 10, 107]);
}

#[test]
fn a_compute_shader_samples_the_first_level() {
    let shader = "#version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Out { ivec4 v; };
        layout(binding = 1) uniform sampler2D map;
        layout(binding = 2) uniform sampler2DShadow depths;
        void main() {
            vec3 found = vec3(texture(map, vec2(0.9)).yw, textureProjOffset(map, vec3(0.2, 0.2, 2), ivec2(1, 2)).z);
            v = ivec4(round(found * 255.0), texture(depths, vec3(0.5, 0.5, 0.4)));
        }";
    let depths = Texture::new(Shape::D2, Format::Depth, [1; 3], [0.5]).sampler(Sampler::SHADOW);
    Job::compute(shader).texture("map", ramp(1)).texture("depths", depths).expect_ints(CURRENT, &[30, 0, 20, 1]);
}

#[test]
fn the_level_of_a_cube_follows_from_the_step_across_its_face() {
    let code = "uniform samplerCube cube;
        void main() { color = textureQueryLod(cube, vec3(gl_FragCoord.x - 1.0, 0.0, 1.0)).xyxy; }";
    let cube = Texture::from_fn(Shape::Cube, Format::Rgba8, [8, 8, 6], 2, |_, _| [0; 4]);
    shader(code).texture("cube", cube).expect(&[Target::Msl], pixels, vec![1.0, 2.0, 1.0, 2.0]);
}

#[test]
fn a_gather_takes_any_component_and_an_offset_of_run_time() {
    let code = "uniform sampler2D map; uniform ivec2 offset;
        void main() {
            vec4 across = textureGatherOffset(map, vec2(0.25), offset, 1), down = textureGather(map, vec2(0.5), 2);
            color = round((across + down / 10.0 + textureGather(map, vec2(0.5), 3)) * 255.0);
        }";
    shader(code).texture("map", ramp(1)).uniform("offset", [2, 1]).expect_color(CURRENT, [22, 32, 31, 21]);
}

#[test]
fn es_100_has_levels_gradients_and_shadows_by_extension() {
    let code = "#version 100
        #extension GL_EXT_shader_texture_lod : require
        #extension GL_EXT_shadow_samplers : require
        precision highp float;
        uniform sampler2D map;
        uniform highp sampler2DShadow depths;
        void main() {
            float lod = texture2DLodEXT(map, vec2(0.1), 2.0).w + texture2DProjLodEXT(map, vec3(1.8, 0, 2), 1.0).y;
            float grad = texture2DGradEXT(map, vec2(0.1), vec2(0.5, 0), vec2(0)).w;
            grad += texture2DProjGradEXT(map, vec3(0, 1.8, 2), vec2(0), vec2(0, 0.5)).z;
            gl_FragColor = vec4(lod, grad, shadow2DEXT(depths, vec3(0.6)), shadow2DProjEXT(depths, vec4(0.6, 0.6, 0.6, 2)));
        }";
    let depths = Texture::new(Shape::D2, Format::Depth, [1; 3], [0.5]).sampler(Sampler::SHADOW);
    let job = Job::fragment(code).texture("map", ramp(1)).texture("depths", depths);
    job.expect_color(
        &[Target::Spirv, Target::Essl300, Target::Glsl120, Target::Msl, Target::Hlsl50, Target::Hlsl60],
        [12, 11, 0, 255],
    );
}
