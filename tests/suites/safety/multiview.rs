//! Multiview: Vulkan's own, and by instancing. Mesa has no `GL_OVR_multiview`, so the suite `glsl` only compiles that.

use shadebake_tests::Target::*;
use shadebake_tests::{Job, Options, Outcome, Target, Topology};

const OVR: &str = "#version 450\n#extension GL_OVR_multiview2 : require\n#define VIEW int(gl_ViewID_OVR)";
const VULKAN: &str = "#version 450\n#extension GL_EXT_multiview : require\n#define VIEW gl_ViewIndex";

/// Two instances from 5 on, in three views. Each is a point on a pixel of its own, and has the `ids` that it saw.
fn job(head: &str, layout: &str, fragment: &str, target: Target) -> Job {
    let vertex = format!(
        "{head}\n{layout}
        flat out ivec3 ids;
        void main() {{
            ids = ivec3(VIEW, gl_InstanceID, gl_InstanceIndex);
            gl_Position = vec4((vec2(ids) + 0.5) / vec2(1.5, 1.0) - 1.0, 0, 1);
            gl_PointSize = 1.0;
        }}"
    );
    let job = Job::pair(&vertex, &format!("{head}\nflat in ivec3 ids; {fragment}")).size(3, 2);
    let repeats = if job.translate(target).unwrap().reflection().has_instanced_views(target) { 3 } else { 1 };
    job.with(|draw| {
        draw.topology = Topology::Points;
        draw.vertices = 1;
        draw.first_instance = 5;
        draw.instances = 2 * repeats;
    })
}

fn sorted(outcome: &Outcome) -> Vec<Vec<u8>> {
    let mut pixels = Vec::from_iter(outcome.picture().iter().map(|pixel| pixel.iter().map(|&id| id as u8).collect()));
    pixels.sort();
    pixels
}

fn expected(last: fn(u8) -> u8) -> Vec<Vec<u8>> {
    (0..6).map(|at| vec![at / 2, at % 2, 5 + at % 2, last(at / 2)]).collect()
}

#[test]
fn instancing_gives_what_vulkan_does() {
    let fragment = "layout(std430, binding = 0) buffer Out { int v[]; };
        void main() { atomicAdd(v[2 * VIEW + ids.y], 10 * ids.z + ids.x); }";
    for target in [Spirv, Msl] {
        let job = job(OVR, "layout(num_views = 3) in;", fragment, target).targets(&[]);
        job.expect_ints(&[target], &[50, 60, 51, 61, 52, 62, 0]);
    }
}

#[test]
fn old_opengl_draws_views_as_instances() {
    let views = "layout(num_views = 3) in;";
    let fragment = |last: &str| format!("out vec4 color; void main() {{ color = vec4(ids, {last}) / 255.0; }}");
    for target in [Glsl130, Glsl140] {
        job(OVR, views, &fragment("9"), target).expect(&[target], sorted, expected(|_| 9));
    }
    let job = job(OVR, views, &fragment("VIEW"), Glsl150).options(Options::new().robust(true).minify(true));
    job.expect(&[Glsl150], sorted, expected(|view| view));
}

#[test]
fn the_host_gives_a_count_that_the_source_lacks() {
    let fragment = "out vec4 color; void main() { color = vec4(ids, VIEW) / 255.0; }";
    for target in [Msl, Glsl150] {
        let job = job(VULKAN, "", fragment, target);
        assert_ne!(sorted(&job.run(target)), expected(|view| view));
        job.constant("shadebake_view_count", 3).expect(&[target], sorted, expected(|view| view));
    }
}

#[test]
fn a_view_has_no_other_layer() {
    let vertex = format!(
        "{OVR}\n#extension GL_ARB_shader_viewport_layer_array : require
        layout(num_views = 2) in; void main() {{ gl_Layer = 1; }}"
    );
    let errors = Job::draw(&[("vert", &vertex)]).translate(Msl).unwrap_err().to_string();
    assert!(errors.contains("cannot write `gl_Layer`"), "{errors}");
}
