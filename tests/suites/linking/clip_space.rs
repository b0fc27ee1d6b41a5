//! With `clip_space`, every target draws the picture that the source's own API draws.

use shadebake_tests::{ALL, ClipSpace, Format, Job, Options, Outcome, Runner, Target, Topology, WITH_POINT_SIZES};

use crate::check::stage;

const VERTEX: &str = "#version 450
    layout(location = 0) in vec4 position_in;
    layout(location = 0) out vec2 uv;
    void main() { gl_Position = position_in; uv = position_in.xy; }";

const WITHOUT_METAL: &[Target] = &[Target::Spirv, Target::Glsl450];

fn fragment(declarations: &str, colour: &str) -> String {
    format!(
        "#version 450\n{declarations}
        layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;
        void main() {{ colour = vec4({colour}); }}"
    )
}

/// Asserts the red of each pixel, from the top left, in the source's own API and in each target.
#[track_caller]
fn expect(job: &Job, source: ClipSpace, targets: &[Target], reds: &[f64]) {
    let own = if source == ClipSpace::Opengl { Runner::Source } else { Runner::Glslang };
    let read = |outcome: &Outcome| outcome.picture().iter().map(|pixel| (pixel[0] * 64.0).round() / 64.0).collect();
    let job = job.clone().targets(&[Format::Rgba32f]);
    job.expect(&[own], read, reds.to_vec());
    job.options(Options::new().clip_space(source)).expect(targets, read, reds.to_vec());
}

/// Asserts the two rows of a picture for a source for OpenGL, and then for one for Vulkan.
#[track_caller]
fn expect_rows(job: &Job, targets: &[Target], opengl: [f64; 2], vulkan: [f64; 2]) {
    for (source, [top, bottom]) in [(ClipSpace::Opengl, opengl), (ClipSpace::Vulkan, vulkan)] {
        expect(job, source, targets, &[top, top, bottom, bottom]);
    }
}

fn shading(colour: &str) -> Job {
    Job::pair(VERTEX, &fragment("", colour))
}

#[test]
fn clip_y_points_the_same_way() {
    expect_rows(&shading("uv.y"), ALL, [0.5, -0.5], [-0.5, 0.5]);
}

#[test]
fn nothing_is_converted_without_the_option() {
    let top = |outcome: &Outcome| outcome.picture()[0][0];
    let job = shading("uv.y > 0.0").targets(&[Format::Rgba32f]);
    job.expect(&[Target::Spirv], top, 0.0);
    job.expect(&[Target::Msl, Target::Glsl450], top, 1.0);
}

#[test]
fn depth_has_the_same_range() {
    let at = |z: &str| {
        let vertex = VERTEX.replace("= position_in;", &format!("= vec4(position_in.xy, {z}, 1.0) * 2.0;"));
        Job::pair(&vertex, &fragment("", "gl_FragCoord.z"))
    };
    expect_rows(&at("0.5"), ALL, [0.75; 2], [0.5; 2]);
    // Vulkan clips this away.
    expect_rows(&at("-0.5"), ALL, [0.25; 2], [0.0; 2]);
}

#[test]
fn the_position_is_converted_once_on_every_way_out() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in; layout(location = 0) out vec2 uv;
        void place() { gl_Position = position_in; if (uv.x < 9.0) return; gl_Position = vec4(0.0); }
        void main() {
            uv = vec2(0.0); place(); uv = gl_Position.xy;
            for (int i = 0; i < 2; i++) { if (position_in.x > 0.0) return; }
        }";
    expect_rows(&Job::pair(vertex, &fragment("", "uv.y")), ALL, [0.5, -0.5], [-0.5, 0.5]);
}

#[test]
fn frag_coord_keeps_its_origin() {
    expect_rows(&shading("gl_FragCoord.y"), ALL, [1.5, 0.5], [0.5, 1.5]);
}

#[test]
fn a_redeclared_frag_coord_keeps_its_layout() {
    let cases = [
        ("origin_upper_left", [0.5, 1.5]),
        ("pixel_center_integer", [1.0, 0.0]),
        ("origin_upper_left, pixel_center_integer", [0.0, 1.0]),
    ];
    for (layout, [top, bottom]) in cases {
        let job = Job::pair(VERTEX, &fragment(&format!("layout({layout}) in vec4 gl_FragCoord;"), "gl_FragCoord.y"));
        let targets = [Target::Spirv, Target::Msl, Target::Glsl450, Target::Essl310];
        expect(&job, ClipSpace::Opengl, &targets, &[top, top, bottom, bottom]);
    }
}

#[test]
fn derivatives_keep_their_sign() {
    expect_rows(&shading("dFdy(uv.y) + 2.0 * dFdyFine(gl_FragCoord.y) + 4.0 * dFdx(uv.x)"), ALL, [7.0; 2], [7.0; 2]);
}

#[test]
fn offsets_point_the_same_way() {
    let job = shading("interpolateAtOffset(uv, vec2(0.0, 0.25)).y - uv.y");
    // With one sample, lavapipe ignores the offset.
    expect(&job, ClipSpace::Opengl, &[Target::Msl, Target::Glsl450], &[0.25; 4]);
}

#[test]
fn the_same_side_faces_front() {
    expect_rows(&shading("gl_FrontFacing"), ALL, [1.0; 2], [0.0; 2]);
}

#[test]
fn point_coord_starts_at_the_top() {
    let vertex = VERTEX.replace("gl_Position = position_in;", "gl_Position = position_in; gl_PointSize = 2.0;");
    let job = Job::pair(&vertex, &fragment("", "gl_PointCoord.y")).attribute("position_in", [0, 0, 0, 1]);
    let job = job.with(|draw| (draw.topology, draw.vertices) = (Topology::Points, 1));
    expect_rows(&job, WITH_POINT_SIZES, [0.25, 0.75], [0.25, 0.75]);
}

#[test]
fn only_the_last_stage_before_the_rasteriser_converts() {
    let geometry = "#version 450
        layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) out vec2 uv;
        void emit(int i) { gl_Position = gl_in[i].gl_Position; uv = gl_Position.xy; EmitVertex(); }
        void main() { for (int i = 0; i < 3; i++) emit(i); }";
    let job = Job::draw(&[("vert", VERTEX), ("geom", geometry), ("frag", &fragment("", "uv.y"))]);
    expect_rows(&job, WITHOUT_METAL, [0.5, -0.5], [-0.5, 0.5]);
}

#[test]
fn tessellation_keeps_its_winding() {
    let control = "#version 450
        layout(vertices = 3) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
        }";
    let evaluation = "#version 450
        layout(triangles, ccw) in; layout(location = 0) out vec2 uv;
        void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            uv = gl_Position.xy;
        }";
    let shade = fragment("", "uv.y + (gl_FrontFacing ? 2.0 : 4.0)");
    let job = Job::draw(&[("vert", VERTEX), ("tesc", control), ("tese", evaluation), ("frag", &shade)]);
    expect_rows(&job, WITHOUT_METAL, [2.5, 1.5], [1.5, 2.5]);
}

#[test]
fn the_height_is_a_uniform_only_where_it_is_read() {
    let reads = stage("frag", "void main() { gl_FragDepth = gl_FragCoord.y; }");
    let linked = reads.with(|options| options.clip_space(ClipSpace::Opengl).targets(ALL.iter().copied())).links();
    let offsets: Vec<_> = ALL.iter().map(|&target| linked.reflection().target_height(target)?.offset()).collect();
    assert_eq!(offsets, [Some(0), None, Some(0), Some(0), Some(0), Some(0)]);
    assert!(!linked.shaders()[0].glsl(shadebake_tests::GlslVersion::Glsl450).unwrap().contains("height"));

    let blind = stage("frag", "").with(|options| options.clip_space(ClipSpace::Opengl)).links();
    assert_eq!(blind.reflection().resources(), []);
}

#[test]
fn a_stage_that_reads_positions_needs_the_stages_before_it() {
    let text = "layout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = «gl_in»[0].gl_Position; EmitVertex(); }";
    stage("geom", text)
        .with(|options| options.clip_space(ClipSpace::Opengl))
        .fails("unsupported", "`clip_space` cannot convert a stage that reads `gl_in` without the stages before it");
}
