//! Vulkan's GLSL on OpenGL.

use shadebake_tests::Target::*;
use shadebake_tests::{Address, ClipSpace, Format, Job, Options, Outcome, Sampler, Shape, Texture, bytes};

use crate::{SPREAD, conditions, draws, hold, texts};

/// The floats 0, 1, 2 and so on, so that each value says where it was read.
fn ramp() -> impl Iterator<Item = f32> {
    (0..64).map(|index| index as f32)
}

#[test]
fn uniform_blocks_keep_their_offsets() {
    let job = conditions(
        "450",
        "struct Inner { vec3 v; float f[2]; };
        layout(set = 1, binding = 2) uniform Plain {
            float a; vec3 b; mat2 m; layout(row_major) mat2 r; Inner inner;
        } plain;
        layout(set = 0, binding = 1) uniform Placed {
            layout(offset = 20) float c; layout(offset = 72) vec2 d; layout(align = 128) float e;
        };",
        "",
        &[
            "plain.a == 0.0 && plain.b == vec3(4, 5, 6) && plain.m[1] == vec2(12, 13) && plain.r[1] == vec2(17, 21)",
            "plain.inner.v.z == 26.0 && plain.inner.f[one] == 32.0",
            "c == 5.0 && d == vec2(18, 19) && e == 32.0",
        ],
    );
    hold(&job.buffer("Plain", ramp()).buffer("Placed", ramp()), SPREAD);
}

#[test]
fn storage_blocks_in_every_layout() {
    let job = Job::compute(
        "#version 450
        #extension GL_EXT_scalar_block_layout : require
        layout(local_size_x = 1) in;
        struct Item { float x; vec2 y; };
        layout(std140, binding = 0) readonly buffer Wide { Item items[2]; float f[2]; } wide;
        layout(std430, binding = 1) readonly buffer Tight { Item items[2]; layout(offset = 48) float f[]; } tight;
        layout(scalar, set = 1, binding = 0) readonly buffer Packed { vec3 v; float a; float f[2]; } close;
        layout(set = 1, binding = 1) writeonly buffer Out { float v[]; };
        void main() {
            v[0] = wide.items[1].y.y; v[1] = wide.f[1]; v[2] = tight.f[1]; v[3] = tight.f.length(); v[4] = close.f[1];
        }",
    );
    let job = job.buffer("Wide", ramp()).buffer("Tight", ramp()).buffer("Packed", ramp());
    job.expect_floats(&[Glsl430, Essl310], &[7.0, 12.0, 13.0, 52.0, 5.0], 0.0);
}

#[test]
fn a_block_that_is_a_prefix_of_another() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(binding = 0) uniform Scene { layout(offset = 4) float w; } scene;
        layout(binding = 1) uniform Params { float gain; } params;
        layout(location = 0) out vec2 sent;
        void main() { gl_Position = position_in * scene.w; sent = vec2(params.gain); }";
    let fragment = "#version 450
        layout(binding = 0) uniform Scene { layout(offset = 4) float w; layout(offset = 16) vec4 tint; } whole;
        layout(location = 0) in float received;
        layout(location = 0) out vec4 color;
        void main() { color = whole.tint * received; }";
    draws(&Job::pair(vertex, fragment).buffer("Scene", ramp()).buffer("Params", [1f32 / 255.0]), SPREAD, [4, 5, 6, 7]);
}

#[test]
fn push_constants() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(push_constant) uniform Push { float w; } push;
        void main() { gl_Position = position_in * push.w; }";
    let fragment = "#version 450
        layout(push_constant) uniform Push { float w; bool on; int count; float parts[2]; } push;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(push.w, push.on ? push.count : 0, push.parts[0], push.parts[1]) / 255.0; }";
    let values = [bytes([2f32]), bytes([1, 9]), bytes([30f32, 40.0])].concat();
    draws(&Job::pair(vertex, fragment).buffer("Push", values), SPREAD, [2, 9, 30, 40]);
    let anonymous =
        conditions("450", "layout(push_constant) uniform Push { float a; vec2 b; };", "", &["b == vec2(2, 3)"]);
    hold(&anonymous.buffer("Push", ramp().take(4)), &[Essl100, Glsl450]);
}

#[test]
fn separate_textures_and_samplers() {
    let job = conditions(
        "450",
        "layout(binding = 0) uniform texture2D atlas;
        layout(binding = 1) uniform texture2D layers[2];
        layout(set = 1, binding = 0) uniform sampler clamped;
        layout(set = 1, binding = 1) uniform sampler tiled;
        float red(texture2D image, sampler how) { return 255.0 * texture(sampler2D(image, how), vec2(1.25)).x; }",
        "",
        &["near(red(atlas, clamped), 20.0) && near(red(atlas, tiled), 10.0)", "near(red(layers[one], tiled), 50.0)"],
    );
    let pair = |left: u8| Texture::new(Shape::D2, Format::Rgba8, [2, 1, 1], [left, 0, 0, 0, left + 10, 0, 0, 0]);
    let job = job.texture("atlas", pair(10)).texture("layers[0]", pair(30)).texture("layers[1]", pair(50));
    hold(&job.sampler("tiled", Sampler { address: Address::Repeat, ..Sampler::default() }), SPREAD);
}

#[test]
fn subpass_inputs_are_fetched() {
    let job = Job::fragment(
        "#version 450
        layout(input_attachment_index = 0, binding = 3) uniform subpassInput albedo;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(albedo); }",
    );
    let job = job.texture("albedo", Texture::new(Shape::D2, Format::Rgba8, [2, 2, 1], 0..16));
    job.expect(&[Essl300, Glsl450], |outcome| outcome.targets[0].texel(0, 1), vec![8.0, 9.0, 10.0, 11.0]);
}

#[test]
fn specialization_constants() {
    let job = Job::fragment(
        "#version 450
        layout(constant_id = 0) const int COUNT = 2;
        layout(constant_id = 7) const float GAIN = -1.5;
        layout(constant_id = 3) const bool ON = false;
        const int MORE = COUNT * 2 % 5;
        struct List { float items[MORE]; };
        layout(location = 0) out vec4 color;
        void main() {
            List list;
            for (int i = 0; i < list.items.length(); i++) list.items[i] = float(i);
            color = vec4(list.items[MORE - 1], -GAIN * 2.0, ON, COUNT) / 255.0;
        }",
    );
    draws(&job, SPREAD, [3, 3, 0, 2]);
    draws(&job.constant("COUNT", 4).constant("GAIN", -4).constant("ON", 1), SPREAD, [2, 8, 1, 4]);
}

#[test]
fn a_specialized_work_group_size() {
    let job = Job::compute(
        "#version 450
        layout(local_size_x_id = 1, local_size_y = 2) in;
        layout(binding = 0) buffer Out { int v[]; };
        shared int cells[gl_WorkGroupSize.x];
        void main() { atomicAdd(v[0], 1); v[1] = cells.length(); }",
    );
    job.expect_ints(&[Glsl430, Essl310], &[2, 1]);
    job.constant("1", 5).expect_ints(&[Glsl430, Essl310], &[10, 5]);
}

#[test]
fn the_instance_index_counts_from_the_base() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out float index;
        void main() { gl_Position = position_in; index = gl_InstanceIndex; }";
    let fragment = "#version 450
        layout(location = 0) in float index; layout(location = 0) out vec4 color;
        void main() { color = vec4(index / 255.0); }";
    let job = Job::pair(vertex, fragment).with(|draw| draw.instances = 3);
    draws(&job, &[Essl300, Glsl330], [2; 4]);
    draws(&job.with(|draw| draw.first_instance = 4), &[Glsl330, Glsl450], [6; 4]);
}

#[test]
fn vulkan_clip_space_gives_the_same_picture() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out float y;
        void main() { gl_Position = vec4(position_in.xy, 0.25, 1); y = position_in.y; }";
    let fragment = "#version 450
        layout(location = 0) in float y; layout(location = 0) out vec4 color;
        void main() { color = vec4(y < 0.0, gl_FragCoord.y < 1.0, dFdy(y) > 0.0, gl_FragCoord.z * 0.8); }";
    let job = Job::pair(vertex, fragment).size(1, 2).options(Options::new().clip_space(ClipSpace::Vulkan));
    let picture = vec![vec![255.0, 255.0, 255.0, 51.0], vec![0.0, 0.0, 255.0, 51.0]];
    job.expect(&[Spirv, Essl100, Glsl120, Essl300, Glsl450], Outcome::picture, picture);
}

#[test]
fn stages_that_were_translated_apart_still_link() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 3) out float red; layout(location = 1) out float green;
        void main() { gl_Position = position_in; red = 0.2; green = 0.4; }";
    let fragment = "#version 450
        layout(location = 1) in float red; layout(location = 3) in float green; layout(location = 0) out vec4 color;
        void main() { color = vec4(red, green, 0, 1); }";
    for target in [Essl100, Essl300, Glsl330] {
        let alone = |stage, text| texts(&Job::draw(&[(stage, text)]), target).remove(0);
        let job = Job::pair(&alone("vert", vertex), &alone("frag", fragment));
        job.expect_color(&[shadebake_tests::Runner::Source], [102, 51, 0, 255]);
    }
}

#[test]
fn push_constants_that_the_stages_divide() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(push_constant) uniform Push { float gain; } push;
        layout(location = 0) out float gain;
        void main() { gl_Position = position_in; gain = push.gain; }";
    let fragment = "#version 450
        layout(push_constant) uniform Push { layout(offset = 16) vec4 tint; } push;
        layout(location = 0) in float gain;
        layout(location = 0) out vec4 color;
        void main() { color = push.tint * gain / 255.0; }";
    draws(&Job::pair(vertex, fragment).buffer("Push", ramp().skip(2).take(8)), SPREAD, [12, 14, 16, 18]);
}

#[test]
fn one_block_may_have_other_names_in_each_stage() {
    for (layout, instance) in [("push_constant", "own"), ("set = 0, binding = 1", "own"), ("push_constant", "")] {
        let dot = if instance.is_empty() { "" } else { "own." };
        let vertex = format!(
            "#version 450
            layout(location = 0) in vec4 position_in;
            struct Step {{ float by; }};
            layout({layout}) uniform Shared {{ layout(offset = 0) Step step; }} {instance};
            layout(location = 0) out float unused;
            void main() {{ gl_Position = position_in; unused = {dot}step.by; }}"
        );
        let fragment = format!(
            "#version 450
            struct Gap {{ float first; }};
            layout({layout}) uniform Shared {{ Gap unused; vec4 tint; }} {instance};
            layout(location = 0) in float gain;
            layout(location = 0) out vec4 color;
            void main() {{ color = {dot}tint * gain / 255.0; }}"
        );
        let job = Job::pair(&vertex, &fragment).buffer("Shared", ramp().skip(2).take(8));
        draws(&job, SPREAD, [12, 14, 16, 18]);
        let program = job.translate(Essl100).unwrap();
        let outer = &program.shaders()[0].reflection().resources()[0].ty().members()[0];
        let version = Essl100.glsl_version().unwrap();
        assert_eq!((outer.name(), outer.ty().members()[0].glsl_name(version)), ("step", "first"));
    }
}

#[test]
fn blocks_with_the_same_members() {
    let job = conditions(
        "450",
        "layout(binding = 0) uniform Near { float depth; } a;
        layout(binding = 1) uniform Far { float depth; } b;
        layout(binding = 2) uniform Time { float now; } c;
        float now() { return c.now; }",
        "float depth = a.depth + b.depth;",
        &["depth == 21.0 && a.depth == 1.0 && now() == 7.0"],
    );
    hold(&job.buffer("Near", [1f32]).buffer("Far", [20f32]).buffer("Time", [7f32]), SPREAD);
}

#[test]
fn two_views_of_one_buffer() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(binding = 0) uniform Scene { vec4 scale; vec4 rest; } scene;
        layout(location = 0) out float gain;
        void main() { gl_Position = position_in; gain = scene.scale.z; }";
    let fragment = "#version 450
        layout(binding = 0) uniform Scene { layout(offset = 16) vec4 tint; } scene;
        layout(location = 0) in float gain;
        layout(location = 0) out vec4 color;
        void main() { color = scene.tint * gain / 255.0; }";
    let job = Job::pair(vertex, fragment).buffer("Scene", ramp());
    draws(&job, &[Essl100, Glsl140, Glsl330, Essl310, Glsl450], [8, 10, 12, 14]);
    let interleaved = [
        vertex.replace("vec4 rest;", "layout(offset = 48) float tint;").replace("scale.z", "tint - 10.0"),
        fragment.replace("vec4 tint;", "vec4 tint; vec2 more;").replace("* gain", "* gain * (scene.more.y - 8.0)"),
    ];
    draws(&Job::pair(&interleaved[0], &interleaved[1]).buffer("Scene", ramp()), &[Glsl450], [8, 10, 12, 14]);
}

#[test]
fn a_constant_that_shares_its_id_with_the_work_group_size_keeps_its_own_default() {
    for (ty, array) in [("uint", "shared int cells[N];"), ("uint", ""), ("int", "")] {
        let job = Job::compute(&format!(
            "#version 450
            layout(local_size_x_id = 1, local_size_y_id = 1, local_size_y = 2) in;
            layout(constant_id = 1) const {ty} N = 8;
            layout(binding = 0) buffer Out {{ int v[]; }};
            {array}
            void main() {{ atomicAdd(v[0], 1); v[1] = int(N); v[2] = int(gl_WorkGroupSize.x); }}"
        ));
        job.expect_ints(&[Spirv, Msl, Glsl430, Essl310], &[2, 8, 1]);
        job.constant("N", 3).expect_ints(&[Spirv, Msl, Glsl430, Essl310], &[9, 3, 3]);
    }
}

#[test]
fn stages_that_were_translated_apart_agree_on_bindings() {
    let vertex = "#version 330
        in vec4 position_in;
        uniform Placing { vec4 shift; };
        uniform Shared { vec4 gain; };
        uniform sampler2D heights;
        uniform sampler2D map;
        void main() { gl_Position = position_in + shift * gain * texture(heights, vec2(0)) * texture(map, vec2(0)); }";
    let fragment = "#version 330
        uniform sampler2D map;
        uniform Own { vec4 tint; };
        uniform Unused { vec4 spare; };
        uniform Shared { vec4 gain; };
        out vec4 color;
        void main() { color = texture(map, vec2(0)) * gain + tint; }";
    let texel = |value: u8| Texture::new(Shape::D2, Format::Rgba8, [1, 1, 1], [value; 4]);
    for target in [Glsl450, Essl310] {
        let alone = |stage, text| texts(&Job::draw(&[(stage, text)]), target).remove(0);
        Job::pair(&alone("vert", vertex), &alone("frag", fragment))
            .buffer("Shared", [2.0_f32; 4])
            .buffer("Own", [0.2_f32; 4])
            .texture("heights", texel(1))
            .texture("map", texel(10))
            .expect_color(&[shadebake_tests::Runner::Source], [71; 4]);
    }
    // A slot is given only where the text states it, or where the host sets all of them.
    let slots = |job: &Job, target| {
        let program = job.translate(target).unwrap();
        let warnings = program.warnings().iter().filter(|own| own.code() == "unlinked_binding").count();
        (["Placing", "Shared", "map"].map(|name| program.reflection().resource(name).unwrap().gl_slot()), warnings)
    };
    let job = Job::draw(&[("vert", vertex)]);
    assert_eq!(slots(&job, Glsl450), ([Some(0), None, None], 3));
    assert_eq!(slots(&job, Glsl330), ([Some(0), Some(1), Some(3)], 0));
    assert_eq!(slots(&Job::pair(vertex, fragment), Glsl450), ([Some(0), Some(1), Some(3)], 0));
    let job = job.options(shadebake_tests::Options::new().slots([("Shared", 5)]));
    assert_eq!(slots(&job, Glsl450), ([Some(0), Some(5), None], 2));
}

#[test]
fn a_block_with_an_instance_name_reads_one_without() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 1) out Data { float level; };
        void main() { gl_Position = position_in; level = 0.2; }";
    let fragment = "#version 450
        layout(location = 1) in Data { float level; } data;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(data.level); }";
    draws(&Job::pair(vertex, fragment), &[Glsl450, Essl310], [51; 4]);
}
