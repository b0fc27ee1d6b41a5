//! Outputs and the inputs that read them.

use shadebake_tests::{ALL, Job};
use shadebake_translator::reflection::Varying;
use shadebake_translator::{Target, Warning};

use crate::check::{pair, program, stage};

const MISMATCH: &str = "stage_mismatch";

/// A fragment shader that reads `value`.
fn reading(declarations: &str, value: &str) -> String {
    format!("{declarations} layout(location = 0) out vec4 colour; void main() {{ colour = vec4({value}); }}")
}

fn locations(varyings: &[Varying]) -> Vec<(&str, u32)> {
    varyings.iter().map(|varying| (varying.name(), varying.location())).collect()
}

#[test]
fn types_must_agree_even_where_nothing_reads_them() {
    pair("300 es", "out vec3 ‹v›;", "in vec4 «v»;")
        .fails(MISMATCH, "`v` is `vec4` in the fragment shader, but is `vec3` in the vertex shader");
    pair("330", "out float ‹v›[2];", "in float «v»[3];")
        .fails(MISMATCH, "`v` is `float[3]` in the fragment shader, but is `float[2]` in the vertex shader");
}

#[test]
fn a_difference_is_shown_at_the_member() {
    pair("330", "struct S { int a; vec2 ‹b›; }; flat out S v;", "struct S { int a; vec3 «b»; }; flat in S v;")
        .fails(MISMATCH, "`v.b` is `vec3` in the fragment shader, but is `vec2` in the vertex shader");
    pair("330", "out B { float ‹a›; } x;", "in B { float «b»; } y;").fails(
        MISMATCH,
        "`B` has the member `b` in the fragment shader, but has `a` in its place in the vertex shader",
    );
}

#[test]
fn only_an_input_that_is_read_needs_an_output() {
    pair("300 es", "", "in float v;").links();
    pair("300 es", "", &reading("in float «v»;", "v"))
        .fails(MISMATCH, "`v` is read, but the vertex shader has no output of that name");
    pair("450", "layout(location = 0) out float ‹v›;", &reading("layout(location = 1) in float «v»;", "v"))
        .fails(MISMATCH, "`v` is read, but the vertex shader has no output at location 1");
}

#[test]
fn interpolation_must_agree_in_es_and_before_440() {
    let message = "`v` is `flat` in the fragment shader, but is `smooth` in the vertex shader";
    for version in ["300 es", "330", "430"] {
        pair(version, "out float ‹v›;", "flat in float «v»;").opengl().fails(MISMATCH, message);
    }
    pair("440", "out float v;", "flat in float v;").opengl().links();
}

#[test]
fn invariance_must_agree_in_old_versions() {
    pair("100", "invariant varying float ‹v›;", "varying float «v»;")
        .fails(MISMATCH, "`v` is not `invariant` in the fragment shader, but is `invariant` in the vertex shader");
    pair("300 es", "invariant out float v;", "in float v;").links();
}

#[test]
fn precision_need_not_agree() {
    pair("100", "varying highp float v;", "varying lowp float v;").links();
}

#[test]
fn vulkan_lets_an_input_be_a_shorter_vector_and_opengl_does_not() {
    let case = pair("450", "layout(location = 0) out vec4 ‹a›;", &reading("layout(location = 0) in vec2 «b»;", "b, b"));
    case.links();
    case.opengl().fails(MISMATCH, "`b` is `vec2` in the fragment shader, but `a` is `vec4` in the vertex shader");
    pair("450", "layout(location = 0) out vec2 ‹a›;", &reading("layout(location = 0) in vec4 «b»;", "b"))
        .fails(MISMATCH, "`b` is `vec4` in the fragment shader, but `a` is `vec2` in the vertex shader");
}

#[test]
fn assigned_locations_are_the_same_on_both_sides_and_avoid_stated_ones() {
    let linked = pair(
        "450",
        "in vec4 p; layout(location = 0) in vec4 q; out mat2 m; layout(location = 1) out float s; out float f;",
        "in float f; layout(location = 1) in float s; in mat2 m; out vec4 colour;",
    )
    .links();
    let [vertex, fragment] = [0, 1].map(|at| linked.shaders()[at].reflection());
    assert_eq!(locations(vertex.inputs()), [("p", 1), ("q", 0)]);
    assert_eq!(locations(vertex.outputs()), [("m", 2), ("s", 1), ("f", 4)]);
    assert_eq!(locations(fragment.inputs()), [("f", 4), ("s", 1), ("m", 2)]);
    assert_eq!(locations(fragment.outputs()), [("colour", 0)]);
}

#[test]
fn values_arrive_by_name_in_any_order() {
    let vertex = "#version 450
        in vec4 position_in;
        struct S { float a; vec2 b; };
        out float unread; out mat2 m; out S s; out Block { float x; flat int n; } block; layout(location = 3) out float f;
        void main() {
            gl_Position = position_in;
            unread = 9.0; m = mat2(0.0, 0.0, 0.2, 0.0); s = S(0.0, vec2(0.0, 0.4)); block.x = 0.2; block.n = 3; f = 0.8;
        }";
    let fragment = "#version 450
        struct S { float a; vec2 b; };
        in float f; in Block { float x; flat int n; }; in S s; in mat2 m;
        out vec4 colour;
        void main() { colour = vec4(m[1].x, s.b.y, x * float(n), f); }";
    Job::pair(vertex, fragment).expect_color(ALL, [51, 102, 153, 204]);
}

#[test]
fn values_arrive_by_location_under_any_name() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out vec4 a; layout(location = 1) out vec2 b;
        void main() { gl_Position = position_in; a = vec4(0.2, 0.4, 1.0, 1.0); b = vec2(0.6, 0.8); }";
    let fragment = "#version 450
        layout(location = 1) flat in vec2 a; layout(location = 0) in vec2 b;
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(b, a); }";
    Job::pair(vertex, fragment).expect_color(ALL, [51, 102, 153, 204]);
}

#[test]
fn a_lone_stage_without_locations_draws_a_warning() {
    stage("frag", "in float «v»;")
        .warns("unlinked_varying", "`v` has no location, and the stage that writes it is not here");
    stage("vert", "in vec4 attribute_only;").links();
    assert!(
        stage("frag", "in float v;").with(|options| options.targets([Target::Glsl450])).check().unwrap().is_empty()
    );
}

#[test]
fn an_unread_output_is_reported_on_request() {
    let case = pair("330", "out float «v»;", "in float v;");
    case.links();
    case.with(|options| options.warn([Warning::UnreadOutput]))
        .warns("unread_output", "the fragment shader never reads `v`");
}

#[test]
fn patch_must_agree() {
    let control = "layout(vertices = 3) out; patch out float ‹v›[32];";
    program("400", &[("vert", ""), ("tesc", control), ("tese", "layout(triangles) in; in float «v»[];")]).fails(
        MISMATCH,
        "`v` is not `patch` in the tessellation evaluation shader, but is `patch` in the tessellation control shader",
    );
}
