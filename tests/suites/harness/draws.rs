//! Each stage runs, and each setting of a draw has its effect.

use shadebake_tests::{Blend, Format, Job, Outcome, Topology};

use crate::RUNNERS;

const VERTEX: &str = "#version 450
    layout(location = 0) in vec4 position_in;
    void main() { gl_Position = position_in; }";

fn reds(outcome: &Outcome) -> Vec<f64> {
    outcome.targets[0].components().into_iter().step_by(4).collect()
}

#[test]
fn all_five_stages_run() {
    let vertex = "#version 450
        in vec4 position_in; out int a;
        void main() { gl_Position = position_in; a = 1; }";
    let control = "#version 450
        layout(vertices = 3) out; in int a[]; patch out int b;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner[0] = 1;
            b = a[0] + 2;
        }";
    let evaluation = "#version 450
        layout(triangles) in; patch in int b; out int c;
        void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            c = b + 4;
        }";
    let geometry = "#version 450
        layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; in int c[]; flat out int d;
        void main() {
            for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; d = c[i] + 8; EmitVertex(); }
        }";
    let fragment = "#version 450\nflat in int d; out vec4 color; void main() { color = vec4(d + 16) / 255.0; }";
    let stages = [("vert", vertex), ("tesc", control), ("tese", evaluation), ("geom", geometry), ("frag", fragment)];
    Job::draw(&stages).expect_color(RUNNERS, [31; 4]);
}

#[test]
fn attributes_of_every_kind_reach_several_targets() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 1) in mat2x3 m;
        layout(location = 3, component = 1) in int late;
        layout(location = 3, component = 0) in int early;
        layout(location = 4) in uvec2 pairs[2];
        flat out ivec4 all;
        void main() { gl_Position = position_in; all = ivec4(m[1].y, early, late, pairs[1].x); }";
    let fragment = "#version 450
        flat in ivec4 all;
        layout(location = 0) out float half_;
        layout(location = 1) out ivec4 whole;
        void main() { half_ = all.x / 2.0; whole = all; }";
    let job = Job::pair(vertex, fragment).targets(&[Format::R32f, Format::Rgba32i]);
    job.attribute("m", 1..=6).attribute("early", [-7]).attribute("late", [8]).attribute("pairs", 10..14).expect(
        RUNNERS,
        |outcome| [outcome.targets[0].texel(1, 1), outcome.targets[1].texel(0, 1)],
        [vec![2.5], vec![5.0, -7.0, 8.0, 12.0]],
    );
}

#[test]
fn instances_of_points_start_at_the_first_vertex() {
    let vertex = "#version 450
        in float shade; flat out float red;
        void main() {
            gl_Position = vec4(float(gl_VertexID - 1 + 2 * gl_InstanceID) / 2.0 - 0.75, 0, 0, 1);
            gl_PointSize = 1.0;
            red = shade + gl_InstanceID;
        }";
    let fragment = "#version 450\nflat in float red; out vec4 color; void main() { color = vec4(red / 255.0); }";
    let job = Job::pair(vertex, fragment).size(4, 1).attribute("shade", [10, 20, 30]).with(|draw| {
        draw.topology = Topology::Points;
        draw.first_vertex = 1;
        draw.vertices = 2;
        draw.instances = 2;
    });
    job.expect(RUNNERS, reds, vec![20.0, 30.0, 21.0, 31.0]);
}

#[test]
fn depth_is_tested_and_read() {
    let fragment = "#version 450
        out vec4 color;
        void main() { color = vec4(1); gl_FragDepth = gl_FragCoord.x < 1.0 ? 0.25 : 1.0; }";
    let job = Job::pair(VERTEX, fragment).size(2, 1).with(|draw| (draw.depth, draw.clear) = (true, [0.2; 4]));
    let read = |outcome: &Outcome| (reds(outcome), outcome.depth.as_ref().unwrap().components());
    job.expect(RUNNERS, read, (vec![255.0, 51.0], vec![0.25, 1.0]));
}

#[test]
fn samples_are_resolved() {
    let fragment = "#version 450\nout vec4 color; void main() { color = vec4(gl_SampleID == 2 ? 0.8 : 0.0); }";
    Job::pair(VERTEX, fragment).with(|draw| draw.samples = 4).expect_color(RUNNERS, [51; 4]);
}

#[test]
fn two_sources_are_blended() {
    let fragment = "#version 450
        layout(location = 0, index = 0) out vec4 added;
        layout(location = 0, index = 1) out vec4 kept;
        void main() { added = vec4(0.2); kept = vec4(0, 0.4, 0, 0); }";
    let job = Job::pair(VERTEX, fragment).with(|draw| (draw.blend, draw.clear) = (Blend::DualSource, [1.0; 4]));
    job.expect_color(RUNNERS, [51, 153, 51, 51]);
}

#[test]
fn clip_distances_clip() {
    let vertex = VERTEX.replace("position_in; }", "position_in; gl_ClipDistance[0] = position_in.x; }");
    let job = Job::pair(&vertex, "#version 450\nout vec4 color; void main() { color = vec4(1); }");
    job.size(2, 1).with(|draw| draw.clip_distances = 1).expect(RUNNERS, reds, vec![0.0, 255.0]);
}
