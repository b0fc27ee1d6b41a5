//! `gl_FragCoord`, `discard`, derivatives, and what passes between the stages.

use shadebake_tests::{ALL, ClipSpace, Format, Job, Options, Outcome, Shape, Target, Texture};

use crate::{WITH_ES, WITH_OLD, fragment};

/// The components of the first target, from window position 0, 0.
fn components(outcome: &Outcome) -> Vec<f64> {
    outcome.targets[0].components()
}

#[test]
fn frag_coord_holds_the_window_position() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        void main() { gl_Position = vec4(position_in.xy * 4.0, 1.0, 4.0); }";
    let text = "#version 450
        layout(location = 0) out vec4 color;
        vec4 position() { return gl_FragCoord; }
        void main() { color = position(); }";
    let job = Job::pair(vertex, text).targets(&[Format::Rgba32f]);
    let pixels = |depth| [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5]].map(|[x, y]| [x, y, depth, 0.25]).concat();
    job.expect(&[Target::Spirv, Target::Msl, Target::Hlsl50, Target::Hlsl60], components, pixels(0.25));
    job.expect(&[Target::Glsl450, Target::Essl300], components, pixels(0.625));
}

#[test]
fn with_a_clip_space_every_target_shows_one_picture() {
    let job = fragment(
        "",
        "color = vec4(floor(gl_FragCoord.y), uv.y * 4.0, dFdy(uv.y) * 2.0 + 1.0, gl_FragCoord.z * 2.0) / 255.0;",
    )
    .size(1, 2);
    let picture = |clip_space, rows: [[u8; 4]; 2]| {
        let rows = rows.map(|row| row.map(f64::from).to_vec()).to_vec();
        job.clone().options(Options::new().clip_space(clip_space)).expect(WITH_ES, Outcome::picture, rows);
    };
    picture(ClipSpace::Vulkan, [[0, 1, 2, 0], [1, 3, 2, 0]]);
    picture(ClipSpace::Opengl, [[1, 3, 2, 1], [0, 1, 2, 1]]);
}

#[test]
fn discard_leaves_the_pixel_from_any_depth() {
    let declarations = "float keep(int x, int dropped) {
            for (int i = 0; i < 8; i++) if (i == x && i == dropped) discard;
            return 1.0;
        }
        bool drop() { discard; return true; }";
    let body = "int x = int(gl_FragCoord.x);
        color = vec4(1);
        if (x == 0) discard;
        color *= keep(x, 2);
        if (x == 3 && drop()) color = vec4(0.5);
        color.r = x == 5 ? keep(x, x) : color.r;";
    let reds = |outcome: &Outcome| components(outcome).into_iter().step_by(4).collect::<Vec<_>>();
    let job = fragment(declarations, body).size(6, 1).with(|draw| draw.clear = [0.2; 4]);
    job.expect(WITH_OLD, reds, vec![51.0, 255.0, 51.0, 51.0, 255.0, 51.0]);
}

#[test]
fn after_discard_nothing_is_written() {
    let declarations = "layout(std430, binding = 0) buffer Out { int before, after, last[2]; };
        layout(binding = 1, r32i) uniform iimage2D marks;
        int test(int x) { if (x == 0) discard; return 1; }";
    let body = "int x = int(gl_FragCoord.x);
        atomicAdd(before, 1);
        last[x] = 5 + test(x);
        atomicAdd(after, 1);
        imageStore(marks, ivec2(x, 0), ivec4(7));
        gl_FragDepth = 0.5;
        color = vec4(1);";
    let marks = Texture::new(Shape::D2, Format::R32i, [2, 1, 1], [0, 0]);
    fragment(declarations, body).size(2, 1).with(|draw| draw.depth = true).texture("marks", marks).expect(
        ALL,
        |outcome| {
            let depth = outcome.depth.as_ref().unwrap().components();
            (outcome.out::<i32>()[..4].to_vec(), outcome.images["marks"].components(), depth)
        },
        (vec![2, 1, 0, 6], vec![0.0, 7.0], vec![1.0, 0.5]),
    );
}

#[test]
fn derivatives_are_differences_across_the_window() {
    let declarations = "float slope(float value) { return dFdx(value); }";
    let body = "vec2 at = gl_FragCoord.xy;
        float plane = 3.0 * at.x - 5.0 * at.y;
        color = vec4(slope(plane), -dFdy(plane), fwidth(plane), dFdx(uv * 40.0).x) / 255.0;";
    fragment(declarations, body).size(4, 4).expect_color(WITH_OLD, [3, 5, 8, 10]);
}

#[test]
fn a_derivative_stays_outside_the_branch_that_uses_it() {
    let body = "float value = gl_FragCoord.x * 6.0, slope = dFdx(value);
        bool left = gl_FragCoord.x < 1.0;
        if (left) value = 100.0;
        color = vec4(left ? slope : slope * 2.0, dFdx(value) + (left ? value++ : value--), 0, 0);";
    let job = fragment("", body).size(2, 1).targets(&[Format::Rgba32f]);
    job.expect(WITH_ES, components, vec![6.0, 9.0, 0.0, 0.0, 12.0, -82.0, 0.0, 0.0]);
}

#[test]
fn fine_derivatives_differ_within_a_quad() {
    let job = fragment(
        "",
        "float area = gl_FragCoord.x * gl_FragCoord.y;
        color = vec4(dFdxFine(area), dFdyFine(area), fwidthFine(area), 0);",
    );
    let pixels = [[0.5, 0.5], [0.5, 1.5], [1.5, 0.5], [1.5, 1.5]].map(|[x, y]| [x, y, x + y, 0.0]);
    job.targets(&[Format::Rgba32f]).expect(ALL, components, pixels.concat());
}

#[test]
fn varyings_pair_by_location_whatever_their_names() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out float first;
        layout(location = 1) out float second;
        layout(location = 4) out vec2 made;
        void main() { gl_Position = position_in; first = 1.0; second = 2.0; made = vec2(3, 4); }";
    let text = "#version 450
        layout(location = 4) in vec2 taken;
        layout(location = 1) in float first;
        layout(location = 0) in float second;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(first, second, taken) / 255.0; }";
    Job::pair(vertex, text).expect_color(WITH_OLD, [2, 1, 3, 4]);
}

#[test]
fn outputs_of_the_stage_can_be_arguments() {
    let declarations = "void axes(vec3 n, out vec3 across, out float length2) { across = n.zxy; length2 = dot(n, n); }
        void scale(inout vec4 value) { value /= 255.0; }";
    fragment(declarations, "axes(vec3(1, 2, 3), color.bgr, color.a); scale(color);")
        .expect_color(WITH_OLD, [2, 1, 3, 14]);
}
