//! `gl_CullDistance`, which MSL emulates, against the targets that have it.

use shadebake_tests::Target::*;
use shadebake_tests::{Job, Outcome, Topology};

fn job(distances: &str, fragment: &str) -> Job {
    let vertex = format!(
        "#version 450
        in vec4 position_in; out float white;
        void main() {{
            gl_Position = position_in; white = 1.0;
            float x = position_in.x, y = position_in.y; {distances}
            if (x < 0.0) return;
        }}"
    );
    Job::pair(&vertex, &format!("#version 450\nin float white; out vec4 color; {fragment}"))
}

const WHITE: &str = "void main() { color = vec4(white); }";

fn sum(outcome: &Outcome) -> f64 {
    outcome.picture().iter().map(|pixel| pixel[0] / 255.0).sum()
}

#[test]
fn a_triangle_goes_if_one_distance_is_negative_at_all_its_vertices() {
    let four_kept: String = (0..4).map(|at| format!("gl_CullDistance[{at}] = 1.0;")).collect();
    let cases = [
        ("gl_CullDistance[0] = x - 2.0;", 0.0),
        // Only the corners off the diagonal are kept, and two pixels lie on it.
        ("gl_CullDistance[0] = x * y;", 4.0),
        ("gl_CullDistance[0] = x; gl_CullDistance[1] = -x;", 4.0),
        (&format!("{four_kept} gl_CullDistance[4] = -1.0;"), 0.0),
    ];
    for (distances, lit) in cases {
        job(distances, WHITE).expect(&[Spirv, Msl, Hlsl50, Hlsl60], sum, lit);
    }
    // The other triangle keeps its corner.
    let corners = |outcome: &Outcome| [1, 2].map(|at| outcome.picture()[at][0]);
    job("gl_CullDistance[0] = x + y - 1.0;", WHITE).expect(&[Glsl450, Msl], corners, [255.0, 0.0]);
}

#[test]
fn points_are_culled() {
    let job = job("gl_PointSize = 1.0; gl_CullDistance[0] = x;", WHITE);
    let job = job.attribute("position_in", [-0.5, 0.5, 0.0, 1.0, 0.5, 0.5, 0.0, 1.0]);
    job.with(|draw| (draw.topology, draw.vertices) = (Topology::Points, 2)).expect(&[Glsl450, Msl], sum, 1.0);
}

#[test]
fn the_fragment_shader_reads_the_distances() {
    let fragment = "void main() { color = vec4(gl_CullDistance[0], gl_CullDistance[1], white, 0); }";
    job("gl_CullDistance[0] = 0.2; gl_CullDistance[1] = 0.4;", fragment)
        .expect_color(&[Spirv, Msl, Hlsl50, Hlsl60], [51, 102, 255, 0]);
}

#[test]
fn early_tests_are_refused() {
    let job = job("gl_CullDistance[0] = x;", &format!("layout(early_fragment_tests) in; {WHITE}"));
    assert!(job.translate(Msl).unwrap_err().to_string().contains("cannot go with early fragment tests"));
}
