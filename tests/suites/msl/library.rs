//! What a host is told: slots, entry names and versions.

use shadebake_tests::{Format, Job, Options, Shape, Target, Texture};
use shadebake_translator::MetalVersion;

use crate::case::{Case, check, kernel};

fn slotted() -> Job {
    let texel = |value: u32| Texture::new(Shape::D2, Format::R32f, [1; 3], [value]);
    kernel(
        "layout(set = 0, binding = 2) uniform Early { int early; };
        layout(set = 0, binding = 5) uniform sampler2D first;
        layout(set = 1, binding = 0) uniform Late { int late; };
        layout(set = 1, binding = 1) uniform sampler2D second;
        layout(push_constant) uniform Push { int pushed; };
        void main() {
            v[0] = early; v[1] = late; v[2] = pushed; v[3] = v.length();
            v[4] = int(texture(first, vec2(0)).x); v[5] = int(texture(second, vec2(0)).x);
        }",
    )
    .buffer("Out", [0; 6])
    .buffer("Early", [1])
    .buffer("Late", [2])
    .buffer("Push", [3])
    .texture("first", texel(4))
    .texture("second", texel(5))
}

#[test]
fn slots() {
    let program = slotted().translate(Target::Msl).unwrap();
    let reflection = program.shaders()[0].reflection();
    let slot = |name: &str| reflection.resource(name).unwrap().metal_slot().unwrap();
    assert_eq!(["Out", "Early", "Late", "Push", "first", "second"].map(slot), [0, 2, 3, 4, 5, 7]);
    assert_eq!(reflection.resource("second").unwrap().metal_sampler_slot(), Some(7));
    assert_eq!(reflection.metal_sizes_slot(), Some(5));

    let chosen = slotted().options(Options::new().slots([("Late", 20), ("second", 1)]));
    check([Case::ints("default", slotted(), &[1, 2, 3, 6, 4, 5]), Case::ints("chosen", chosen, &[1, 2, 3, 6, 4, 5])]);
}

#[test]
fn stages_share_a_library() {
    let common = "#version 450
        layout(constant_id = 0) const int SHARED = 1;
        layout(binding = 0) uniform Block { float gain; };";
    let job = Job::pair(
        &format!(
            "{common} layout(location = 0) in vec4 position_in; layout(location = 0) out float passed;
            struct Item {{ float a; }};
            float same(Item item) {{ return mod(item.a, 4.0) * gain; }}
            void main() {{ gl_Position = position_in; passed = same(Item(5.0 + SHARED)); }}"
        ),
        &format!(
            "{common} layout(location = 0) in float passed; layout(location = 0) out vec4 color;
            struct Item {{ float b, a; }};
            float same(Item item) {{ return mod(item.a, 5.0) + gain; }}
            void main() {{ color = vec4(passed, same(Item(0.0, 7.0)), SHARED, 0); }}"
        ),
    );
    let program = job.translate(Target::Msl).unwrap();
    let entries: Vec<_> = program.shaders().iter().map(|shader| shader.reflection().metal_entry()).collect();
    assert_eq!(entries, [Some("vertex_main"), Some("fragment_main")]);
    shadebake_tests::metal::check(program.msl().unwrap()).unwrap();
    let job = job.targets(&[Format::Rgba32f]).buffer("Block", [10.0f32]).constant("SHARED", 2);
    check([Case::picture("both stages", job, &[30.0, 12.0, 2.0, 0.0])]);
}

#[test]
fn the_version_is_the_lowest_that_serves() {
    let version = |text: &str| kernel(text).translate(Target::Msl).unwrap().shaders()[0].reflection().metal_version();
    assert_eq!(version("void main() { memoryBarrierShared(); barrier(); }"), Some(MetalVersion::V2_0));
    assert_eq!(version("uniform samplerBuffer s; void main() { v[0] = textureSize(s); }"), Some(MetalVersion::V2_1));
    assert_eq!(version("void main() { v[0] = 1; memoryBarrier(); }"), Some(MetalVersion::V3_2));
}

#[test]
fn only_used_helpers_are_written() {
    let job =
        kernel("float unused() { return radians(v[1]); } void main() { float kept = v[0]; v[0] = int(mod(kept, 2)); }");
    let text = job.listing(Target::Msl);
    assert!(text.contains("gl_mod(kept,") && !text.contains("radians"), "{text}");
}

#[test]
fn a_vertex_shader_needs_a_later_version_only_to_write() {
    let version = |statement: &str| {
        let text = format!(
            "#version 450
            layout(std430, binding = 0) buffer Places {{ uint count; vec4 places[]; }} lists[2];
            layout(rgba32f, binding = 2) uniform image2D image;
            layout(binding = 3) uniform sampler2DArrayShadow cascades;
            void main() {{ gl_Position = lists[1].places[gl_InstanceIndex] + imageLoad(image, ivec2(0)); {statement}; }}"
        );
        let program = Job::draw(&[("vert", &text)]).validate(Target::Msl).unwrap();
        program.shaders()[0].reflection().metal_version().unwrap()
    };
    assert_eq!(version("gl_PointSize = textureGrad(cascades, gl_Position, vec2(0), vec2(0))"), MetalVersion::V2_0);
    assert_eq!(version("lists[0].places[0].yx = vec2(1)"), MetalVersion::V2_1);
    assert_eq!(version("atomicAdd(lists[0].count, 1u)"), MetalVersion::V2_1);
    assert_eq!(version("imageStore(image, ivec2(1), vec4(1))"), MetalVersion::V2_2);
}
