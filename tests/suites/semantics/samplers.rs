//! Samplers are bound, passed and sampled alike in every target.

use shadebake_tests::{ALL, Address, Format, Job, Outcome, Sampler, Shape, Target, Texture};

use crate::{WITH_ES, WITH_OLD, fragment};

fn plain(value: u8) -> Texture {
    Texture::new(Shape::D2, Format::Rgba8, [1, 1, 1], [value; 4])
}

/// Each texel holds its x, y and level.
fn numbered(size: u32) -> Texture {
    Texture::from_fn(Shape::D2, Format::Rgba8, [size, size, 1], size.ilog2() + 1, |[x, y, _], level| [x, y, level, 0])
}

#[test]
fn a_combined_sampler_keeps_its_state_through_calls() {
    let declarations = "layout(binding = 0) uniform sampler2D clamped;
        layout(binding = 1) uniform sampler2D repeated;
        vec2 tap(sampler2D map, vec2 at) { return texture(map, at).xy; }
        vec4 both(sampler2D first, sampler2D second) {
            return vec4(tap(first, vec2(1.3, 0.1)), tap(second, vec2(1.3, -0.1)));
        }";
    fragment(declarations, "color = both(clamped, repeated);")
        .texture("clamped", numbered(4))
        .texture("repeated", numbered(4).sampler(Sampler { address: Address::Repeat, ..Sampler::default() }))
        .expect_color(WITH_OLD, [3, 0, 1, 3]);
}

#[test]
fn slots_follow_bindings_and_not_use() {
    let declarations = "layout(set = 0, binding = 3) uniform sampler2D last;
        layout(set = 0, binding = 1) uniform sampler2D idle;
        layout(set = 0, binding = 0) uniform sampler2D first;
        layout(set = 0, binding = 2) uniform sampler2D third;";
    let job =
        fragment(declarations, "color = vec4(texture(third, uv).r, texture(last, uv).r, texture(first, uv).r, 0);");
    let program = job.translate(Target::Msl).unwrap();
    let slots =
        ["first", "idle", "third", "last"].map(|name| program.reflection().resource(name).unwrap().metal_slot());
    assert_eq!(slots, [0, 1, 2, 3].map(Some));
    job.texture("first", plain(1))
        .texture("third", plain(3))
        .texture("last", plain(4))
        .expect_color(WITH_OLD, [3, 4, 1, 0]);
}

#[test]
fn the_level_follows_from_derivatives() {
    let body = "color = vec4(
        texture(map, uv).b, texture(map, uv, 1.0).b, textureProj(map, vec3(uv, 2.0)).b,
        textureGrad(map, uv, vec2(1, 0), vec2(0, 1)).b);";
    fragment("uniform sampler2D map;", body)
        .size(4, 4)
        .texture("map", numbered(16))
        .expect_color(WITH_ES, [2, 3, 1, 4]);
}

#[test]
fn row_zero_of_a_texture_is_at_coordinate_zero() {
    let body = "color = vec4(texture(map, gl_FragCoord.xy / 2.0).xy, texelFetch(map, ivec2(gl_FragCoord.yx), 0).xy);";
    let pixels = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|[x, y]| [x, y, y, x]).concat();
    let components = |outcome: &Outcome| outcome.targets[0].components();
    fragment("uniform sampler2D map;", body).texture("map", numbered(2)).expect(WITH_ES, components, pixels);
}

#[test]
fn a_vertex_shader_samples_the_first_level() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out vec4 seen;
        layout(binding = 2) uniform sampler2D map;
        void main() { gl_Position = position_in; seen = texture(map, vec2(0.9, 0.3)); }";
    let text = "#version 450
        layout(location = 0) in vec4 seen;
        layout(location = 0) out vec4 color;
        layout(binding = 2) uniform sampler2D map;
        void main() { color = vec4(seen.xyz, textureLod(map, vec2(0), 2.0).b); }";
    Job::pair(vertex, text).texture("map", numbered(4)).expect_color(WITH_ES, [3, 1, 0, 2]);
}

#[test]
fn samplers_travel_in_structs_and_arrays() {
    let declarations = "struct Layer { float gain; sampler2D map; };
        uniform Layer layers[2];
        uniform sampler2D list[2];
        float tap(sampler2D map) { return texture(map, vec2(0.5)).r; }
        float tap(Layer layer) { return tap(layer.map) * layer.gain; }
        float second(sampler2D maps[2]) { return tap(maps[1]); }";
    fragment(declarations, "color = vec4(tap(layers[0]), tap(layers[1]), second(list), tap(list[0]));")
        .uniform("layers[0].gain", [2])
        .uniform("layers[1].gain", [3])
        .texture("layers[0].map", plain(1))
        .texture("layers[1].map", plain(10))
        .texture("list[0]", plain(7))
        .texture("list[1]", plain(8))
        .expect_color(WITH_OLD, [2, 30, 8, 7]);
}

#[test]
fn the_index_of_a_sampler_is_evaluated_once_and_first() {
    let declarations = "layout(binding = 0) uniform sampler2D list[3];
        uniform int z;
        float tap(sampler2D map, int unused) { return texelFetch(map, ivec2(0), 0).r; }";
    let body = "int i = z;
        color = vec4(tap(list[i], i++), texture(list[i], vec2(i++)).r,
            textureSize(list[i--], 0).x / 255.0, tap(list[i], 0));";
    let job = fragment(declarations, body).texture("list[0]", plain(5)).texture("list[1]", plain(6));
    job.texture("list[2]", numbered(4)).expect_color(ALL, [5, 6, 4, 6]);
}

#[test]
fn one_texture_goes_with_several_samplers() {
    let declarations = "layout(binding = 0) uniform texture2D map;
        layout(binding = 1) uniform sampler blocky;
        layout(binding = 2) uniform sampler blended;
        float tap(texture2D image, sampler how) { return texture(sampler2D(image, how), vec2(0.375, 0.5)).r; }";
    fragment(declarations, "color = vec4(tap(map, blocky), tap(map, blended), 0, 0);")
        .texture("map", Texture::new(Shape::D2, Format::Rgba8, [2, 1, 1], [40, 0, 0, 0, 80, 0, 0, 0]))
        .sampler("blended", Sampler::LINEAR)
        .expect_color(WITH_ES, [40, 50, 0, 0]);
}

#[test]
fn a_shadow_sampler_compares() {
    let declarations = "uniform sampler2DShadow depths;
        float lit(sampler2DShadow map, float x, float depth) { return texture(map, vec3(x, 0.5, depth)); }";
    let body =
        "color = vec4(lit(depths, 0.25, 0.5), lit(depths, 0.75, 0.5), textureProj(depths, vec4(1, 2, 0.5, 4)), 0);";
    let depths = Texture::new(Shape::D2, Format::Depth, [2, 1, 1], [0.25, 0.75]).sampler(Sampler::SHADOW);
    fragment(declarations, body).texture("depths", depths).expect_color(WITH_ES, [0, 255, 255, 0]);
}
