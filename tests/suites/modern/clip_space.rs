//! `clip_space` in a mesh shader.

use shadebake_tests::{ClipSpace, Format, Job, Options, Outcome, Target};

#[test]
fn a_mesh_shader_for_opengl_has_y_up_and_depth_from_minus_one() {
    let mesh = "#version 460
        #extension GL_EXT_mesh_shader : require
        layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;
        layout(location = 0) out float y[];
        void main() {
            uint at = gl_LocalInvocationIndex;
            vec2 corner = vec2(at & 1, at >> 1) * 4.0 - 1.0;
            SetMeshOutputsEXT(3, 1);
            gl_MeshVerticesEXT[at].gl_Position = vec4(corner, -0.5, 1.0);
            y[at] = corner.y;
            gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        }";
    let fragment = "#version 460
        layout(location = 0) in float y; layout(location = 0) out vec4 colour;
        void main() { colour = vec4(y, gl_FragCoord.z, 0.0, 0.0); }";
    let job = Job::draw(&[("mesh", mesh), ("frag", fragment)]).with(|draw| draw.vertices = 1);
    let top_left = |outcome: &Outcome| outcome.picture()[0][..2].to_vec();
    job.targets(&[Format::Rgba32f]).options(Options::new().clip_space(ClipSpace::Opengl)).expect(
        &[Target::Spirv],
        top_left,
        vec![0.5, 0.25],
    );
}
