//! What Vulkan cannot express is an error at its line.

use shadebake_translator::{Options, Source};

use crate::case::{refused, source};

#[test]
fn refuses_at_the_line() {
    let cases = [
        (
            "comp EXT_ray_query",
            "void stop(rayQueryEXT query) { rayQueryTerminateEXT(query); }
            void main() { rayQueryEXT queries[2];\nstop(queries[1]); // here\n}",
            "only a whole variable",
        ),
        (
            "task EXT_mesh_shader",
            "void main() {\nfor (EmitMeshTasksEXT(1, 1, 1);;) {} // here\n}",
            "the header of a loop",
        ),
    ];
    for (head, text, message) in cases {
        refused(&source(head, text), &Options::new(), message);
    }
}

#[test]
fn refuses_fixed_function_state() {
    let text = "#version 110\nvoid main() {\ngl_Position = gl_Vertex; // here\n}";
    refused(&Source::new("test.vert", text), &Options::new(), "`gl_Vertex`");
}
