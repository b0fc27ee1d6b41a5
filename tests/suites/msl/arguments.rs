//! Argument buffers. The suite `modern` has arrays without a length, and compares their values with Vulkan's.

use shadebake_tests::{Format, Job, Options, Outcome, Runner, Sampler, Shape, Target, Texture};
use shadebake_translator::reflection::{MetalArgument, Resource};
use shadebake_translator::{Preset, Program};

use crate::case::{compare, kernel};

fn texel(value: u32) -> Texture {
    Texture::new(Shape::D2, Format::R32f, [2, 1, 1], [value, value + 2])
}

fn every_kind() -> Job {
    kernel(
        "layout(set = 0, binding = 3) uniform Early { int early; } earlies[2];
        layout(set = 0, binding = 4) uniform sampler2D maps[3];
        layout(set = 2, binding = 0) uniform texture2D lone;
        layout(set = 2, binding = 1) uniform sampler smoothly;
        layout(set = 2, binding = 40, r32f) uniform image2D image;
        layout(push_constant) uniform Push { int pushed; };
        void main() {
            v[0] = earlies[1 + zero].early; v[1] = pushed; v[2] = v.length();
            v[3] = int(textureLod(maps[2 + zero], vec2(0), 0.0).x);
            v[4] = int(textureLod(sampler2D(lone, smoothly), vec2(0.5), 0.0).x);
            v[5] = int(imageLoad(image, ivec2(1, 0)).x);
        }",
    )
    .buffer("Out", [0; 6])
    .buffer("Early[1]", [1])
    .buffer("Push", [3])
    .texture("maps[0]", texel(8))
    .texture("maps[1]", texel(9))
    .texture("maps[2]", texel(10))
    .texture("lone", texel(20))
    .texture("image", texel(30))
    .sampler("smoothly", Sampler::LINEAR)
    .options(Options::new().argument_buffers(true))
}

fn numbers(outcome: &Outcome) -> Vec<f64> {
    match outcome.buffers.is_empty() {
        true => outcome.picture().concat(),
        false => outcome.out::<i32>().into_iter().take(8).map(f64::from).collect(),
    }
}

#[test]
fn resources_come_out_of_their_sets() {
    let options = Options::new().argument_buffers(true);
    let many = kernel(
        "layout(binding = 1) uniform sampler2D maps[20];
        void main() { v[0] = int(textureLod(maps[19 + zero], vec2(0), 0.0).x); }",
    );
    let stages = Job::pair(
        "#version 450
        layout(location = 0) in vec4 position_in; layout(location = 0) out float passed;
        layout(binding = 2) uniform Both { float gain; }; layout(binding = 0) uniform sampler2D height;
        void main() { gl_Position = position_in; passed = gain * textureLod(height, vec2(0), 0.0).x; }",
        "#version 450
        layout(location = 0) in float passed; layout(location = 0) out vec4 color;
        layout(binding = 2) uniform Both { float gain; }; layout(binding = 1) uniform sampler2DShadow shadow;
        uniform float loose;
        void main() { color = vec4(passed, gain, texture(shadow, vec3(0, 0, 0.25)), loose); }",
    );
    let depth = Texture::new(Shape::D2, Format::Depth, [1; 3], [0.5]).sampler(Sampler::SHADOW);
    let stages =
        stages.buffer("Both", [3.0_f32]).texture("height", texel(5)).texture("shadow", depth).uniform("loose", [9]);
    let jobs = [
        every_kind(),
        every_kind().options(options.clone().slots([("Early", 0), ("lone", 5)])),
        (0..20).fold(many, |job, at| job.texture(&format!("maps[{at}]"), texel(at))).options(options.clone()),
        stages.targets(&[Format::Rgba32f]).options(options),
    ];
    let names = ["every kind", "some in slots", "more samplers than slots", "two stages"];
    compare(&names, &jobs, &[(Runner::Translated(Target::Spirv), &jobs)], numbers);
}

/// The ids of a resource, of its sampler and of its size.
fn ids(program: &Program, name: &str) -> [Option<u32>; 3] {
    let resource = program.reflection().resource(name).unwrap();
    let entries = [Resource::metal_argument, Resource::metal_sampler_argument, Resource::metal_size_argument];
    entries.map(|entry| entry(resource).inspect(|own| assert_eq!(own.offset(), 8 * own.id())).map(MetalArgument::id))
}

#[test]
fn the_reflection_gives_each_entry() {
    let program = every_kind().translate(Target::Msl).unwrap();
    let reflection = program.reflection();
    let buffers: Vec<_> =
        reflection.metal_argument_buffers().iter().map(|own| (own.set(), own.slot(), own.size())).collect();
    assert_eq!(buffers, [(0, 0, 8 * 14), (2, 2, 8 * 81)]);
    assert_eq!(ids(&program, "Out"), [Some(0), None, Some(1)]);
    assert_eq!(ids(&program, "Early"), [Some(6), None, None]);
    assert_eq!(ids(&program, "maps"), [Some(8), Some(11), None]);
    assert_eq!(ids(&program, "smoothly"), [None, Some(3), None]);
    assert_eq!(ids(&program, "Push"), [None; 3]);
    let slots = ["Out", "maps", "Push"].map(|name| reflection.resource(name).unwrap().metal_slot());
    assert_eq!(slots, [None, None, Some(3)]);
}

#[test]
fn an_array_without_a_length_implies_them() {
    let job = kernel(
        "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 1) uniform sampler2D maps[]; layout(binding = 2) uniform Late { int late; };
        void main() { v[0] = textureSize(maps[late], 0).x; }",
    );
    let program = job.validate(Target::Msl).unwrap();
    assert_eq!([ids(&program, "maps"), ids(&program, "Late")], [[Some(2), Some(3), None], [Some(4), None, None]]);
    assert!(program.reflection().resource("maps").unwrap().metal_argument().unwrap().is_table());
}

#[test]
fn what_cannot_be_in_one() {
    let error = |job: Job| job.translate(Target::Msl).expect_err("an error").to_string();
    let options = Options::new().argument_buffers(true);
    let preset = error(kernel("void main() {}").options(options.clone().preset(Preset::Sdl3)));
    assert!(preset.contains("`preset = sdl3` binds resources to slots"), "{preset}");
    let far = kernel(
        "layout(binding = 60000) uniform sampler2D far[600000]; void main() { v[0] = textureSize(far[0], 0).x; }",
    );
    let far = error(far.options(options));
    assert!(far.contains("`far` lies beyond the 1048576 entries"), "{far}");
}
