//! `demote`, which keeps an invocation as a helper.

use shadebake_tests::{Draw, Outcome, Stage, Work};

use crate::setup::Setup;

#[test]
fn a_demoted_invocation_writes_nothing_but_feeds_derivatives() {
    let vertex =
        "void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }";
    let fragment = "layout(binding = 0) buffer Out { int writes; };
        layout(location = 0) out vec4 color;
        float leave() { if (gl_FragCoord.x < 1.0) demote; return 0.0; }
        void main() {
            vec3 states = vec3(leave(), gl_FragCoord.x, helperInvocationEXT());
            atomicAdd(writes, 1);
            color = vec4(10.0 - dFdx(states) * 3.0, 255) / 255.0;
        }";
    let stages = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)];
    let read = |outcome: &Outcome| (outcome.out::<i32>()[0], outcome.picture()[..2].concat());
    Setup::new("EXT_demote_to_helper_invocation", &stages, Work::Draw(Draw { vertices: 3, ..Draw::default() }))
        .expect(read, (2, vec![0.0, 0.0, 0.0, 0.0, 10.0, 7.0, 13.0, 255.0]));
}
