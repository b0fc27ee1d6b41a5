//! The uniforms and buffers that stages share, and their bindings.

use shadebake_tests::{ALL, Job};
use shadebake_translator::{Program, Stage};

use crate::check::{Case, pair, stage};

const MISMATCH: &str = "stage_mismatch";

fn bindings(program: &Program) -> Vec<(&str, Option<u32>, Option<u32>)> {
    let resources = program.reflection().resources().iter();
    resources.map(|resource| (resource.name(), resource.set(), resource.binding())).collect()
}

/// Two stages of GLSL 4.50 that each use the `float` called `x`.
fn using(vertex: &str, fragment: &str) -> Case {
    let vertex = format!("{vertex} void main() {{ gl_Position = vec4(x); }}");
    pair("450", &vertex, &format!("{fragment} void main() {{ gl_FragDepth = x; }}"))
}

#[test]
fn uniforms_of_one_name_must_agree() {
    let cases = [
        ("330", "uniform vec3 ‹u›;", "uniform vec4 «u»;", "`u` is `vec4`", "is `vec3`"),
        ("300 es", "uniform highp float ‹u›;", "uniform mediump float «u»;", "`u` is `mediump`", "is `highp`"),
        ("330", "uniform int ‹u› = 1;", "uniform int «u» = 2;", "`u` has one initializer", "has another"),
        (
            "430",
            "layout(location = 1) uniform int ‹u›;",
            "layout(location = 2) uniform int «u»;",
            "`u` has location 2",
            "has location 1",
        ),
        (
            "420",
            "layout(binding = 1) uniform sampler2D ‹u›;",
            "layout(binding = 2) uniform sampler2D «u»;",
            "`u` has binding 2",
            "has binding 1",
        ),
        ("330", "uniform B { int a; vec2 ‹b›; };", "uniform B { int a; vec3 «b»; };", "`B.b` is `vec3`", "is `vec2`"),
        ("330", "uniform B { int a; } ‹x›;", "uniform B { int a; int b; } «y»;", "`B` has 2 members", "has 1 member"),
        (
            "330",
            "uniform B { mat2 ‹m›; };",
            "uniform B { layout(row_major) mat2 «m»; };",
            "`B.m` is `row_major`",
            "is not `row_major`",
        ),
        ("330", "uniform B { int ‹a›; };", "uniform int «a»;", "`a` is outside any block", "in the block `B`"),
    ];
    for (version, vertex, fragment, ours, theirs) in cases {
        let message = format!("{ours} in the fragment shader, but {theirs} in the vertex shader");
        pair(version, vertex, fragment).opengl().fails(MISMATCH, &message);
    }
}

#[test]
fn uniform_locations_clash_across_stages() {
    pair("430", "layout(location = 1) uniform int ‹a›;", "layout(location = 1) uniform int «b»;")
        .fails("location_clash", "`b` and `a` both take uniform location 1");
}

#[test]
fn missing_bindings_are_the_lowest_free_ones_in_every_stage() {
    let linked = pair(
        "450",
        "uniform A { int a; }; layout(binding = 1) uniform sampler2D s; uniform float loose;",
        "uniform sampler2D t; layout(set = 1) uniform sampler2D u; uniform sampler2D s; uniform A { int a; };",
    )
    .links();
    let expected = [("A", 0, 0), ("s", 0, 1), ("t", 0, 2), ("u", 1, 0), ("DefaultBlock", 0, 3)];
    assert_eq!(bindings(&linked), expected.map(|(name, set, binding)| (name, Some(set), Some(binding))));
    let fragment = linked.shaders()[1].reflection();
    assert_eq!(["A", "s"].map(|name| fragment.resource(name).unwrap().binding()), [Some(0), Some(1)]);
}

#[test]
fn in_vulkan_a_block_may_be_the_start_of_another() {
    let case = using(
        "layout(binding = 0) uniform Short { float x; };",
        "layout(binding = 0) uniform Long { float x; vec4 more; };",
    );
    let linked = case.links();
    let [only] = linked.reflection().resources() else { panic!("{:?}", bindings(&linked)) };
    assert_eq!((only.name(), only.ty().size()), ("Long", Some(32)));
    assert_eq!(only.stages(), [Stage::Vertex, Stage::Fragment]);
    case.opengl().fails(
        MISMATCH,
        "`x` is in the block `Long` in the fragment shader, but in the block `Short` in the vertex shader",
    );
}

#[test]
fn in_vulkan_one_name_may_stand_for_two_blocks() {
    let linked =
        using("layout(binding = 0) uniform U { float x; };", "layout(binding = 1) uniform U { int n; float x; };")
            .links();
    assert_eq!(bindings(&linked), [("U", Some(0), Some(0)), ("U", Some(0), Some(1))]);
}

#[test]
fn views_of_one_binding_agree_where_they_overlap() {
    using("layout(binding = 0) uniform U { float ‹x›; };", "layout(binding = 0) uniform U { int «n»; float x; };")
        .fails(MISMATCH, "`U.n` is `int` in the fragment shader, but is `float` in the vertex shader");
}

#[test]
fn push_constants_match_by_offset() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in; layout(location = 0) out float v;
        layout(push_constant) uniform First { float x; };
        void main() { gl_Position = position_in; v = x; }";
    let fragment = "#version 450
        layout(location = 0) in float v; layout(location = 0) out vec4 colour;
        layout(push_constant) uniform Second { layout(offset = 8) vec2 y; };
        void main() { colour = vec4(v, y, 1.0); }";
    let values = [0.2_f32, 0.0, 0.4, 0.6];
    Job::pair(vertex, fragment).buffer("First", values).buffer("Second", values).expect_color(ALL, [51, 102, 153, 255]);
}

#[test]
fn a_binding_holds_one_kind_of_resource() {
    let text = "layout(binding = 0) uniform U { float x; } ‹u›; layout(binding = 0) uniform sampler2D «s»;
        void main() { gl_FragDepth = texture(s, vec2(u.x)).x; }";
    let message = "`s` and `U` both have binding 0";
    stage("frag", text).vulkan().fails("binding_clash", message);
    stage("frag", text).warns("binding_clash", message);
    let moved = stage("frag", text).opengl().warns("binding_clash", message);
    assert_eq!(bindings(&moved), [("U", Some(0), Some(0)), ("s", Some(1), Some(0))]);
}

#[test]
fn loose_uniforms_draw_a_warning_only_beside_vulkans_syntax() {
    stage("frag", "uniform float gain; layout(binding = 0) uniform U { int a; };").links();
    stage("frag", "uniform float «gain»; layout(set = 0, binding = 0) uniform U { int a; } ‹u›;")
        .warns("loose_uniform", "the uniform `gain` is outside any block");
}
