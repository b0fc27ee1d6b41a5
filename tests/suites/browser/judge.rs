//! The driver itself: that inputs arrive, that outputs come back, and that it can fail.

use shadebake_tests::browser::Browser;
use shadebake_tests::{Driver, Format, Job, Outcome, Sampler, Shape, Stage, Target, Texture};

use crate::{WEBGL1, WEBGL2, WEBGPU};

#[test]
fn attributes_uniforms_blocks_and_textures_arrive() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in; layout(location = 1) in mat2 given;
        layout(location = 0) out float passed;
        void main() { gl_Position = position_in; passed = given[1][0]; }";
    let fragment = "#version 450
        layout(location = 0) in float passed; layout(location = 0) out vec4 color;
        layout(binding = 0) uniform Block { vec2 first; float second; } block;
        layout(binding = 1) uniform sampler2D map;
        layout(binding = 2) uniform samplerCube sky;
        uniform mat3 loose[2];
        void main() {
            float texels = texture(map, vec2(0.75, 0.5)).g + texture(sky, vec3(0, -1, 0)).r;
            color = vec4(passed, block.second, loose[1][2][0], texels * 255.0) / 255.0;
        }";
    let sky = Texture::from_fn(Shape::Cube, Format::Rgba8, [1, 1, 6], 1, |[_, _, face], _| [10 * face; 4]);
    Job::pair(vertex, fragment)
        .attribute("given", [1, 2, 3, 4])
        .buffer("Block", [5.0f32, 6.0, 7.0])
        .uniform("loose", 0..18)
        .texture("map", Texture::new(Shape::D2, Format::Rgba8, [2, 1, 1], 0..8))
        .texture("sky", sky)
        .expect_color(&[WEBGPU, WEBGL1, WEBGL2], [3, 7, 15, 35]);
}

#[test]
fn the_picture_is_upright() {
    let text = "#version 330\nin vec2 uv; out vec4 color; void main() { color = vec4(step(0.5, uv), 0, 0); }";
    let corners = [[0, 255], [255, 255], [0, 0], [255, 0]].map(|[x, y]| vec![x.into(), y.into(), 0.0, 0.0]);
    Job::fragment(text).expect(&[WEBGPU, WEBGL1, WEBGL2], Outcome::picture, corners.to_vec());
}

#[test]
fn each_target_comes_back() {
    let text = "#version 450
        layout(location = 0) out vec4 first; layout(location = 1) out ivec4 second;
        layout(binding = 0) uniform sampler2DShadow depths;
        void main() { first = vec4(-1.5, texture(depths, vec3(0.25)), texture(depths, vec3(0.75)), 0); second = ivec4(-7); }";
    let depths = Texture::new(Shape::D2, Format::Depth, [1; 3], [0.5]).sampler(Sampler::SHADOW);
    let texels = |outcome: &Outcome| Vec::from_iter(outcome.targets.iter().map(|target| target.texel(1, 1)));
    let job = Job::fragment(text).targets(&[Format::Rgba32f, Format::Rgba32i]).texture("depths", depths);
    job.with(|draw| draw.depth = true).expect(
        &[WEBGPU, WEBGL2],
        texels,
        vec![vec![-1.5, 1.0, 0.0, 0.0], vec![-7.0; 4]],
    );
}

#[test]
fn a_dispatch_writes_buffers_and_images() {
    let text = "#version 450
        layout(local_size_x = 1) in;
        layout(constant_id = 4) const int GAIN = 1;
        layout(push_constant) uniform Push { int base; };
        layout(binding = 0) buffer Out { int v[]; };
        layout(set = 1, binding = 0, r32i) writeonly uniform iimage2D image;
        void main() {
            int at = int(gl_WorkGroupID.x);
            v[at] = base + GAIN * at;
            imageStore(image, ivec2(0, at), ivec4(-v[at]));
        }";
    let blank = Texture::new(Shape::D2, Format::R32i, [1, 2, 1], [0, 0]);
    let job = Job::compute(text).groups([2, 1, 1]).constant("GAIN", 10).buffer("Push", [3]).texture("image", blank);
    let outcome = job.run(WEBGPU);
    assert_eq!(outcome.out::<i32>()[..2], [3, 13]);
    assert_eq!(outcome.images["image"].components(), [-3.0, -13.0]);
}

#[test]
fn what_only_browsers_refuse_is_refused() {
    let barrier = "@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) at: u32) {
        if at == 0 { workgroupBarrier(); } }";
    let subgroups = "enable subgroups; @compute @workgroup_size(2) fn main() {}";
    let endless = "uniform mediump float a; void main() { while (a > 0.0) discard; }";
    let derivative = "#extension GL_OES_standard_derivatives : require\nvoid main() {}";
    for (target, stage, text, message) in [
        (Target::Wgsl, Stage::Compute, barrier, "uniform control flow"),
        (Target::Wgsl, Stage::Compute, subgroups, "'subgroups' is not allowed"),
        (Target::Essl100, Stage::Fragment, endless, "type of loop is not allowed"),
        (Target::Essl100, Stage::Fragment, derivative, "extension is not supported"),
        (Target::Essl100, Stage::Vertex, "#version 300 es\nvoid main() {}", "unsupported shader version"),
        (Target::Essl300, Stage::Vertex, "#version 300 es\nfloat webgl_a; void main() {}", "reserved"),
    ] {
        let error = Browser(target).compile(stage, text).unwrap_err();
        assert!(error.contains(message), "{target}: {error}");
    }
    assert_eq!(Browser(Target::Essl100).compile(Stage::Fragment, &endless.replace("while", "if")), Ok(()));
}

#[test]
fn a_failing_job_fails_alone() {
    let good = Job::fragment("#version 330\nout vec4 color; void main() { color = vec4(1); }");
    let jobs = [good.clone(), good.clone().targets(&[Format::Rgba32i]), good];
    for runner in [WEBGPU, WEBGL2] {
        let passed = Vec::from_iter(shadebake_tests::run_all(runner, &jobs).iter().map(Result::is_ok));
        assert_eq!(passed, [true, false, true], "{runner:?}");
    }
}

#[test]
fn validation_links_and_makes_a_pipeline() {
    let vertex = "#version 450
        layout(location = 40) in vec4 far; void main() { gl_Position = far; }";
    let fragment = "#version 450
        layout(location = 0) flat in ivec2 a; layout(location = 2) in mat2 b; layout(location = 1) out uint c;
        void main() { c = uint(a.y) + uint(b[1][0]); }";
    let blank = "#version 450\nlayout(location = 0) out vec4 color; void main() { color = vec4(1); }";
    let validate = |target, stages: &[(&str, &str)]| {
        Browser(target).validate_all(&[&Job::draw(stages).translate(target).unwrap()]).remove(0)
    };
    for target in [Target::Wgsl, Target::Essl100, Target::Essl300] {
        assert!(validate(target, &[("vert", vertex), ("frag", blank)]).is_err(), "{target}");
        assert_eq!(validate(target, &[("vert", &vertex.replace("40", "4"))]), Ok(()), "{target}");
    }
    assert_eq!(validate(Target::Wgsl, &[("frag", fragment)]), Ok(()));
}
