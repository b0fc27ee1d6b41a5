//! The locations, components and offsets within one stage.

use crate::check::{program, stage};

#[track_caller]
fn clash(extension: &str, text: &str, message: &str) {
    stage(extension, text).fails("location_clash", message);
}

#[test]
fn each_type_takes_its_count_of_locations() {
    let types = [
        ("float", 1),
        ("vec4", 1),
        ("mat3", 3),
        ("mat2x4", 2),
        ("dvec2", 1),
        ("dvec3", 2),
        ("dmat3", 6),
        ("dmat4x2", 4),
        ("float[3]", 3),
        ("dvec4[2][3]", 12),
    ];
    for (ty, count) in types {
        let text = |at| format!("layout(location = 1) out {ty} ‹a›; layout(location = {at}) out float «b»;");
        clash("vert", &text(count), &format!("`b` and `a` both take location {count}"));
        let linked = stage("vert", &text(count + 1)).links();
        assert_eq!(linked.shaders()[0].reflection().outputs()[0].location_count(), count, "{ty}");
    }
}

#[test]
fn a_clash_names_the_member_of_a_struct() {
    let text = "struct S { vec2 x; mat2 y; };
        layout(location = 0) out S ‹s›[2];
        layout(location = 5) out float «b»;";
    clash("vert", text, "`b` and `s[1].y` both take location 5");
}

#[test]
fn members_count_on_from_the_block_or_from_their_own_location() {
    let text = "layout(location = 2) out B { vec4 a; layout(location = 7) mat2 b; vec4 ‹c›; };
        layout(location = 3) out float free;
        layout(location = 9) out float «d»;";
    clash("vert", text, "`d` and `B.c` both take location 9");
    let text = "layout(location = 0) out B { vec4 a; vec4 ‹b›; layout(location = 1) vec4 «c»; };";
    clash("vert", text, "`B.c` and `B.b` both take location 1");
}

#[test]
fn each_element_of_a_block_array_takes_the_blocks_own_count() {
    let text =
        |at| format!("layout(location = 4) out B {{ vec4 a; vec4 ‹b›; }} v[3]; layout(location = {at}) out float «c»;");
    clash("vert", &text(9), "`c` and `B[2].b` both take location 9");
    stage("vert", &text(10)).links();
}

#[test]
fn the_level_of_vertices_is_not_counted_but_a_patch_array_is() {
    let geometry = "layout(triangles) in; layout(points, max_vertices = 1) out;
        layout(location = 0) in vec4 a[3]; layout(location = 1) in vec4 ‹b›[3][2];";
    stage("geom", &format!("{geometry} layout(location = 3) in vec4 c[];")).links();
    clash("geom", &format!("{geometry} layout(location = 2) in vec4 «c»[];"), "`c` and `b` both take location 2");
    let control = "layout(vertices = 3) out; layout(location = 0) out vec4 a[3];
        layout(location = 1) patch out vec4 ‹b›[3]; layout(location = 3) out vec4 «c»[];";
    clash("tesc", control, "`c` and `b` both take location 3");
}

#[test]
fn components_share_a_location() {
    let with = |second: &str| format!("layout(location = 0) out vec2 ‹a›; {second}");
    stage("vert", &with("layout(location = 0, component = 2) out vec2 b;")).links();
    let cases = [
        ("layout(location = 0, component = 1) out float «b»;", "overlap in the components of location 0"),
        (
            "layout(location = 0, component = 2) out int «b»;",
            "cannot share location 0: their components have different types",
        ),
        (
            "layout(location = 0, component = 2) flat out float «b»;",
            "cannot share location 0: they are interpolated differently",
        ),
    ];
    for (second, message) in cases {
        clash("vert", &with(second), &format!("`b` and `a` {message}"));
    }
}

#[test]
fn a_dvec3_leaves_half_of_its_second_location() {
    let text = |component| {
        format!("layout(location = 0) out dvec3 ‹a›; layout(location = 1, component = {component}) out double «b»;")
    };
    assert!(stage("vert", &text(2)).check().is_ok());
    clash("vert", &text(0), "`b` and `a` overlap in the components of location 1");
}

#[test]
fn fragment_outputs_clash_unless_their_indices_differ() {
    let text = "layout(location = 0) out vec4 ‹a›[2]; layout(location = 1) out vec4 «b»;";
    clash("frag", text, "`b` and `a` both take location 1");
    stage("frag", "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;").links();
}

#[test]
fn the_extension_for_locations_leaves_a_clash_of_outputs_to_the_linker() {
    let text = "#extension GL_ARB_explicit_attrib_location : require
        layout(location = 0) out vec4 ‹a›; layout(location = 0) out vec4 «b»;";
    let case = program("130", &[("frag", text)]).opengl();
    assert_eq!(case.check().unwrap()[0].code(), "location_clash");
    case.fails("location_clash", "`b` and `a` both take location 0");
}

#[test]
fn desktop_opengl_leaves_a_location_that_is_too_large_to_the_linker() {
    let case = program("330", &[("vert", "layout(location = 0x7fffffff) in vec4 «a»;")]).opengl();
    assert!(case.check().unwrap().is_empty());
    case.fails("limit", "`a` does not fit in the 4096 locations of a stage");
}

#[test]
fn attributes_alias_only_in_desktop_opengl() {
    let text = "layout(location = 0) in vec4 ‹a›; layout(location = 0) in vec4 «b»;";
    assert_eq!(stage("vert", text).opengl().check().unwrap()[0].code(), "location_clash");
    clash("vert", text, "`b` and `a` both take location 0");
    assert!(program("300 es", &[("vert", text)]).check().is_err());
}

#[test]
fn several_outputs_in_es_need_locations() {
    program("300 es", &[("frag", "layout(location = 0) out vec4 a; out vec4 «b»;")])
        .fails("invalid_layout", "`b` needs a location, since the shader has several outputs");
}

#[test]
fn a_shader_writes_one_kind_of_colour() {
    let text = "void main() { ‹gl_FragColor› = vec4(1.0); «gl_FragData»[0] = vec4(1.0); }";
    program("100", &[("frag", text)])
        .fails("invalid_program", "a shader cannot write both `gl_FragColor` and `gl_FragData`");
}

#[test]
fn uniform_locations_clash_down_to_the_member() {
    let text = |at| {
        format!(
            "struct S {{ mat4 m; float f[2]; }};
            layout(location = 1) uniform S ‹s›[2]; layout(location = {at}) uniform float «g»;"
        )
    };
    clash("frag", &text(6), "`g` and `s[1].f[1]` both take uniform location 6");
    stage("frag", &text(7)).links();
}

#[test]
fn atomic_counters_do_not_overlap() {
    let text = |binding| {
        format!(
            "layout(binding = 0, offset = 4) uniform atomic_uint ‹a›[2];
            layout(binding = {binding}, offset = 8) uniform atomic_uint «b»;"
        )
    };
    stage("frag", &text(0)).fails("binding_clash", "`b` and `a[1]` both take offset 8 of binding 0");
    stage("frag", &text(1)).links();
}

#[test]
fn captures_do_not_overlap_and_fit_their_stride() {
    let text = "layout(location = 0, xfb_offset = 0) out vec3 ‹a›; layout(location = 1, xfb_offset = 8) out float «b»;";
    clash("vert", text, "`b` and `a` overlap at byte 8 of feedback buffer 0");
    stage("vert", "layout(location = 0, xfb_offset = 8, xfb_stride = 16) out vec3 «a»;")
        .fails("invalid_layout", "`a` ends at byte 20, past the stride of feedback buffer 0");
}

#[test]
fn ids_and_push_constants_are_declared_once() {
    let text = "layout(constant_id = 1) const int ‹A› = 1; layout(constant_id = 1) const int «B» = 2;";
    stage("frag", text).fails("binding_clash", "`B` and `A` both have `constant_id` 1");
    let text = "layout(push_constant) uniform A { int a; } ‹x›; layout(push_constant) uniform B { int b; } «y»;";
    stage("frag", text).fails("binding_clash", "a shader can have only one block of push constants");
}

#[test]
fn a_huge_interface_is_refused() {
    stage("vert", "out float «a»[100000];")
        .with(|options| options.allow([shadebake_translator::Warning::UnlinkedVarying]))
        .fails("limit", "`a` does not fit in the 4096 locations of a stage");
}
