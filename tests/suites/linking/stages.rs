//! Which stages make a program.

use shadebake_translator::Stage;

use crate::check::{pair, program};

const INVALID: &str = "invalid_program";
const CONTROL: (&str, &str) = ("tesc", "layout(vertices = 3) out;");
const EVALUATION: (&str, &str) = ("tese", "layout(triangles) in;");

#[test]
fn shaders_come_back_in_the_order_of_their_sources() {
    let linked = program("450", &[("frag", ""), EVALUATION, ("vert", ""), CONTROL]).links();
    let stages: Vec<Stage> = linked.shaders().iter().map(|shader| shader.stage()).collect();
    assert_eq!(stages, [Stage::Fragment, Stage::TessEval, Stage::Vertex, Stage::TessControl]);
}

#[test]
fn a_stage_comes_once_and_compute_stands_alone() {
    program("450", &[("vert", ""), ("vert", "")]).fails(INVALID, "a program has only one vertex shader");
    program("450", &[("vert", ""), ("comp", "layout(local_size_x = 1) in;")])
        .fails(INVALID, "a compute shader cannot be linked with a vertex shader");
}

#[test]
fn tessellation_stages_come_together() {
    program("450", &[("vert", ""), CONTROL, ("frag", "")])
        .fails(INVALID, "a tessellation control shader needs a tessellation evaluation shader after it");
    program("320 es", &[("vert", ""), EVALUATION, ("frag", "")])
        .fails(INVALID, "a tessellation evaluation shader needs a tessellation control shader before it");
}

#[test]
fn a_geometry_shader_takes_what_tessellation_makes() {
    let geometry = ("geom", "layout(lines) in; layout(points, max_vertices = 1) out;");
    program("450", &[("vert", ""), CONTROL, EVALUATION, geometry])
        .fails(INVALID, "the geometry shader must take `triangles`, which the tessellation evaluation shader makes");
}

#[test]
fn versions_of_es_do_not_mix() {
    program("100", &[("vert", "")])
        .and(program("300 es", &[("frag", "")]))
        .fails(INVALID, "a GLSL ES 3.00 shader cannot be linked with a GLSL ES 1.00 shader");
    program("330", &[("vert", "")]).and(program("450", &[("frag", "")])).opengl().links();
}

#[test]
fn old_vertex_shaders_write_the_position() {
    pair("120", "", "").fails(INVALID, "before GLSL 1.40, a vertex shader must write `gl_Position`");
    pair("140", "", "").links();
}

#[test]
fn frag_coord_is_invariant_only_if_the_position_is() {
    pair("100", "", "invariant gl_FragCoord;")
        .fails("stage_mismatch", "`gl_FragCoord` can be `invariant` only if `gl_Position` is");
    pair("100", "invariant gl_Position;", "invariant gl_FragCoord;").links();
}
