//! The stages of a pipeline match as Vulkan demands. The driver holds every program to that rule.

use shadebake_tests::interface::matching;
use shadebake_tests::tools::glslang_spirv;
use shadebake_tests::{Dialect, Job, Options, Stage, Target};
use shadebake_translator::VulkanVersion;

use crate::case::{Listing, source, valid};

const TARGETS: &[Target] = &[Target::Spirv, Target::Glsl450];

const RED: &str = "#version 450
    layout(location = 0) in float level;
    layout(location = 0) out vec4 color;
    void main() { color = vec4(level / 255.0, 0, 0, 1); }";

fn geometry(declarations: &str, statements: &str) -> String {
    format!(
        "#version 450
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) out float level;
        {declarations}
        void main() {{ for (int i = 0; i < 3; i++) {{ gl_Position = gl_in[i].gl_Position; {statements} EmitVertex(); }} }}"
    )
}

fn vertex(declarations: &str, statements: &str) -> String {
    format!(
        "#version 450
        layout(location = 0) in vec4 position_in;
        {declarations}
        void main() {{ gl_Position = position_in; {statements} }}"
    )
}

#[test]
fn distances_of_different_lengths_meet() {
    let longer = vertex("invariant gl_Position;", "gl_ClipDistance[0] = 9.0; gl_ClipDistance[3] = 1.0;");
    let reader = geometry("", "level = gl_in[i].gl_ClipDistance[0];");
    Job::draw(&[("vert", &longer), ("geom", &reader), ("frag", RED)]).expect_color(TARGETS, [9, 0, 0, 255]);

    let shorter = vertex(
        "out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };",
        "gl_ClipDistance = float[](3.0, 4.0); float copy[2] = gl_ClipDistance; gl_ClipDistance[1] += copy[0];",
    );
    let reader = geometry("", "level = i > 5 ? gl_in[i].gl_ClipDistance[4] : gl_in[i].gl_ClipDistance[1];");
    Job::draw(&[("vert", &shorter), ("geom", &reader), ("frag", RED)]).expect_color(&[Target::Spirv], [7, 0, 0, 255]);
}

#[test]
fn stages_that_are_translated_apart_match() {
    let alone = |head, text: &str| valid(&source(head, text), &Options::new()).spirv().unwrap().to_vec();
    let first = alone("vert", "out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(1); }");
    let second = alone("geom", geometry("", "").trim_start_matches("#version 450"));
    matching::check((Stage::Vertex, &first), (Stage::Geometry, &second)).unwrap();
}

/// vulkano takes a lone output for a variable with a location.
#[test]
fn built_in_outputs_are_members_of_one_block() {
    let listing = Listing::new("vert", "void main() { gl_Position = vec4(1); gl_ClipDistance[1] = 1.0; }");
    let members = listing.operands("OpMemberDecorate", 2);
    assert_eq!(
        members,
        ["Position", "PointSize", "ClipDistance", "CullDistance"].map(|name| format!("BuiltIn {name}"))
    );
    assert_eq!(listing.operands("OpCapability", 0), ["Shader", "ClipDistance"]);
}

#[test]
fn the_check_of_matching_can_fail() {
    let module = |stage, text: &str| glslang_spirv(stage, text, VulkanVersion::V1_0).unwrap();
    let mismatch = |output: &str, next, text: &str| {
        let first = module(Stage::Vertex, &vertex(output, ""));
        matching::check((Stage::Vertex, &first), (next, &module(next, text))).unwrap_err()
    };
    assert!(mismatch("layout(location = 0) out vec2 level;", Stage::Fragment, RED).contains("x 2"));
    assert!(mismatch("layout(location = 0) invariant out float level;", Stage::Fragment, RED).contains("Invariant"));
    let redeclared = "out gl_PerVertex { vec4 gl_Position; };";
    assert!(mismatch(redeclared, Stage::Geometry, &geometry("", "")).contains("built-in block"));
}

#[test]
fn members_match_in_precision() {
    let shader = |text: &str| format!("#version 320 es\nprecision highp float;\n{text}");
    let first = shader(
        "in vec4 position_in; out Data { mediump float a; } data;
        void main() { gl_Position = position_in; data.a = 1.0; }",
    );
    let second = shader("in Data { highp float a; } data; out vec4 color; void main() { color = vec4(data.a); }");
    Job::pair(&first, &second).expect_color(&[Target::Spirv], [255; 4]);
}

#[test]
fn invocations_store_their_own_components_of_a_patch() {
    let control = "#version 450
        layout(vertices = 3) out;
        layout(location = 0) patch out ivec4 parts;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner = float[](1, 1);
            parts.wzy[gl_InvocationID] = 1 << 2 * gl_InvocationID;
        }";
    let evaluation = "#version 450
        layout(triangles) in;
        layout(location = 0) patch in ivec4 parts;
        layout(location = 0) out float level;
        void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            level = float(parts.y + 2 * parts.z + 3 * parts.w);
        }";
    let first = vertex("", "");
    let job = Job::draw(&[("vert", &first), ("tesc", control), ("tese", evaluation), ("frag", RED)]);
    job.expect_color(&[Target::Spirv], [27, 0, 0, 255]);

    let job = Job::draw(&[("vert", &first), ("tese", "#version 450\nlayout(quads) in; void main() {}")]);
    let job = job.options(Options::new().dialect(Dialect::Opengl));
    job.validate(Target::Glsl450).unwrap();
    let errors = job.translate(Target::Spirv).unwrap_err();
    assert_eq!((errors[0].code(), errors[0].place().unwrap().source().name()), ("unsupported", "test.tese"));
}

#[test]
fn the_members_of_an_array_of_blocks_stay_apart() {
    let block = "Data { float a; flat int b; }";
    let first = vertex(
        &format!("layout(location = 1) out {block} data[3];"),
        "for (int i = 0; i < 3; i++) { data[i].a = float(i + 1); data[i].b = 10 * i; }",
    );
    let second = geometry(
        &format!("layout(location = 1) in {block} data[][3]; layout(location = 1) out {block} next[2];"),
        "level = data[i][2].a; next[0].b = data[i][1].b; next[1].b = data[i][2].b; next[1].a = data[i][0].a;",
    );
    let third = RED.replace("void", &format!("layout(location = 1) in {block} next[2]; void"));
    let third = third.replace("level / 255.0, 0, 0, 1", "vec4(level, next[0].b, next[1].b, next[1].a) / 255.0");
    Job::draw(&[("vert", &first), ("geom", &second), ("frag", &third)]).expect_color(&[Target::Spirv], [3, 10, 20, 1]);
}
