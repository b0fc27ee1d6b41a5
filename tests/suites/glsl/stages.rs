//! Geometry, tessellation and compute shaders.

use shadebake_tests::Target::*;
use shadebake_tests::{Format, Job, Shape, Texture};

use crate::{draws, texts};

const VERTEX: &str = "#version 450
    layout(location = 0) in vec4 position_in;
    layout(location = 0) out Data { float level; } data;
    layout(location = 2) out float gain;
    void main() { gl_Position = position_in; data.level = 0.1; gain = 2.0; }";

const FRAGMENT: &str = "#version 450
    layout(location = 0) in float total;
    layout(location = 0) out vec4 color;
    void main() { color = vec4(total); }";

#[test]
fn geometry() {
    let geometry = "#version 450
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in Corner { float height; } corners[];
        layout(location = 2) in float scale[];
        layout(location = 0) out float product;
        void main() {
            for (int i = 0; i < gl_in.length(); i++) {
                gl_Position = gl_in[i].gl_Position;
                product = corners[i].height * scale[i];
                EmitVertex();
            }
        }";
    let job = Job::draw(&[("vert", VERTEX), ("geom", geometry), ("frag", FRAGMENT)]);
    draws(&job, &[Glsl150, Glsl410, Glsl450, Essl310, Essl320], [51; 4]);
}

#[test]
fn geometry_invocations() {
    let geometry = "#version 450
        layout(triangles, invocations = 3) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) out float total;
        float sum = 0.2;
        void main() {
            sum += 0.2 * gl_InvocationID;
            if (gl_InvocationID == 0) return;
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position;
                total = sum;
                EmitVertex();
            }
        }";
    let job = Job::draw(&[("vert", VERTEX), ("geom", geometry), ("frag", FRAGMENT)]);
    draws(&job, &[Glsl150, Glsl330, Glsl400, Essl310], [153; 4]);
}

#[test]
fn tessellation() {
    let control = "#version 450
        layout(vertices = 3) out;
        layout(location = 0) in Data { float level; } data[];
        layout(location = 2) in float gain[];
        layout(location = 0) out float levels[];
        layout(location = 1) patch out float shared_gain;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            levels[gl_InvocationID] = data[gl_InvocationID].level;
            barrier();
            shared_gain = gain[0] * 2.0;
            gl_TessLevelOuter = float[](2, 2, 2, 2);
            gl_TessLevelInner[0] = 2.0;
        }";
    let evaluation = "#version 450
        layout(triangles, equal_spacing, cw) in;
        layout(location = 0) in float level[];
        layout(location = 1) patch in float gain;
        layout(location = 0) out float product;
        void main() {
            precise vec4 at = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            gl_Position = at;
            product = level[1] * gain;
        }";
    let job = Job::draw(&[("vert", VERTEX), ("tesc", control), ("tese", evaluation), ("frag", FRAGMENT)]);
    draws(&job, &[Glsl400, Glsl450, Essl310, Essl320], [102; 4]);
}

#[test]
fn clip_distances_keep_their_length() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };
        void main() { gl_Position = position_in; for (int i = 0; i < 2; i++) gl_ClipDistance[i] = 1.0 + i; }";
    let geometry = "#version 450
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
        layout(location = 0) out float total;
        void main() {
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position;
                total = 0.0;
                for (int k = 0; k < 2; k++) total += gl_in[i].gl_ClipDistance[k] / 5.0;
                EmitVertex();
            }
        }";
    draws(&Job::draw(&[("vert", vertex), ("geom", geometry), ("frag", FRAGMENT)]), &[Glsl150, Glsl450], [153; 4]);
}

#[test]
fn images_and_counters() {
    let job = Job::compute(
        "#version 430
        layout(local_size_x = 2) in;
        layout(rgba8, binding = 0) uniform image2D source;
        layout(r32i, binding = 1) uniform iimage2D sums;
        layout(binding = 0, offset = 4) uniform atomic_uint calls;
        void main() {
            imageAtomicAdd(sums, ivec2(0), int(round(255.0 * imageLoad(source, ivec2(gl_LocalInvocationID.xy)).x)));
            atomicCounterIncrement(calls);
        }",
    );
    let job = job.texture("source", Texture::new(Shape::D2, Format::Rgba8, [2, 1, 1], [3, 0, 0, 0, 4, 0, 0, 0]));
    let job = job.texture("sums", Texture::new(Shape::D2, Format::R32i, [1, 1, 1], [10])).counter("calls", 5);
    let targets = [Glsl430, Essl310, Essl320];
    targets.iter().for_each(|&target| drop(texts(&job, target)));
    job.expect(&targets, |outcome| (outcome.images["sums"].components(), outcome.counters["calls"]), (vec![17.0], 7));
}

#[test]
fn a_separable_stage_keeps_its_block_of_built_ins() {
    let vertex = "#version 450
        out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
        void main() { gl_Position = vec4(0); }";
    let text: String = texts(&Job::draw(&[("vert", vertex)]), Glsl410)[0].split_whitespace().collect();
    assert!(text.contains("outgl_PerVertex{vec4gl_Position;floatgl_PointSize;};"), "{text}");
}

#[test]
fn arrays_integers_and_components_between_tessellation_stages() {
    let vertex = "#version 450
        layout(location = 0) in vec4 position_in;
        layout(location = 0) out int two;
        void main() { gl_Position = position_in; two = 2; }";
    let control = "#version 450
        layout(vertices = 3) out;
        layout(location = 0) in int two[];
        layout(location = 0) out float pairs[][2];
        layout(location = 2) patch out ivec4 order;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            pairs[gl_InvocationID] = float[](0, two[0] * gl_InvocationID);
            order.zwx[two[0] - gl_InvocationID] = gl_InvocationID + 1;
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner[0] = 1.0;
        }";
    let evaluation = "#version 450
        layout(triangles) in;
        layout(location = 0) in float pairs[][2];
        layout(location = 2) patch in ivec4 order;
        layout(location = 0) out float total;
        void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            total = (pairs[2][1] + dot(order.xzw, vec3(100, 10, 1))) / 255.0;
        }";
    let job = Job::draw(&[("vert", vertex), ("tesc", control), ("tese", evaluation), ("frag", FRAGMENT)]);
    draws(&job, &[Glsl400, Essl310, Essl320], [136; 4]);
}
