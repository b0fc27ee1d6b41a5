//! Programs with tessellation, as two kernels and a post-tessellation vertex function. Vulkan draws the same.

use shadebake_tests::metal::{StandIn, run_all};
use shadebake_tests::{ClipSpace, Format, Job, Options, Outcome, Runner, Target, Task, Topology, bytes, values};
use shadebake_translator::reflection::Winding;

use crate::case::compare;

const VERTEX: &str = "layout(location = 0) in vec4 position_in; void main() { gl_Position = position_in; }";
const CONTROL: &str = "layout(vertices = 3) out;
    void main() { gl_out[ID].gl_Position = gl_in[ID].gl_Position; LEVELS(2.0); }";
const COLOUR: &str = "layout(location = 0) in vec4 shade; layout(location = 0) out vec4 color;
    void main() { color = shade; }";

const MACROS: &str = "#define ID gl_InvocationID
#define LEVELS(n) gl_TessLevelOuter = float[](n, n, n, n); gl_TessLevelInner = float[](n, n)
#define MIX(a, b, c) (gl_TessCoord.x * (a) + gl_TessCoord.y * (b) + gl_TessCoord.z * (c))
#define PLACE gl_Position = MIX(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position)";

/// The vertex, control, evaluation and fragment shader. One that is empty is left out.
fn draw(stages: [&str; 4]) -> Job {
    let given = ["vert", "tesc", "tese", "frag"].into_iter().zip(stages).filter(|(_, text)| !text.is_empty());
    let texts: Vec<_> = given.map(|(stage, text)| (stage, format!("#version 460\n{MACROS}\n{text}"))).collect();
    let stages: Vec<_> = texts.iter().map(|(stage, text)| (*stage, text.as_str())).collect();
    Job::draw(&stages).size(4, 4).targets(&[Format::Rgba32f]).options(Options::new().clip_space(ClipSpace::Vulkan))
}

fn evaluation(declarations: &str, shade: &str) -> String {
    format!(
        "layout(triangles) in; layout(location = 0) out vec4 shade; {declarations}\nvoid main() {{ PLACE; {shade}; }}"
    )
}

fn picture(outcome: &Outcome) -> Vec<f64> {
    outcome.picture().concat()
}

#[track_caller]
fn same_as_vulkan(cases: &[(&str, Job)]) {
    let (names, jobs): (Vec<&str>, Vec<Job>) = cases.iter().cloned().unzip();
    compare(&names, &jobs, &[(Runner::Translated(Target::Spirv), &jobs)], picture);
}

fn varyings() -> Job {
    let block = "struct S { mat2 m; int list[2]; }; layout(location = 1) @ Data { S s; uvec2 whole; }";
    let vertex = format!(
        "layout(location = 0) in vec4 position_in; {} data; layout(location = 0, component = 2) out vec2 uv;
        void main() {{
            gl_Position = position_in; gl_PointSize = 7.0; uv = position_in.xy;
            data.s = S(mat2(1, 2, 3, 4), int[](-5, gl_VertexIndex)); data.whole = uvec2(8, 9);
        }}",
        block.replace('@', "out")
    );
    let control = format!(
        "layout(vertices = 3) out; {} data[]; layout(location = 0, component = 2) in vec2 uv[];
        layout(location = 0) out vec3 moved[]; layout(location = 1) out S copy[];
        layout(location = 5) patch out float each[3]; layout(location = 8) patch out ivec2 counts;
        void twice(inout float value) {{ value *= 2.0; }}
        void main() {{
            gl_out[ID].gl_Position = gl_in[ID].gl_Position; LEVELS(3.0);
            moved[ID].zx = uv[ID]; moved[ID][1 + gl_PrimitiveID / 2] = gl_in[ID].gl_PointSize; twice(moved[ID].y);
            copy[ID] = data[2 - ID].s; each[ID] = data[ID].whole[ID % 2]; counts = ivec2(gl_PatchVerticesIn, gl_PrimitiveID);
        }}",
        block.replace('@', "in")
    );
    let inputs =
        "struct S { mat2 m; int list[2]; }; layout(location = 0) in vec3 moved[]; layout(location = 1) in S copy[];
        layout(location = 5) patch in float each[3]; layout(location = 8) patch in ivec2 counts;";
    let shade =
        "shade = vec4(MIX(moved[0], moved[1], moved[2]), copy[counts.y].list[1] + copy[0].m[1][0] * copy[2].list[0]);
        shade.y += each[counts.y] * 100 + counts.x * 1000";
    draw([&vertex, &control, &evaluation(inputs, shade), COLOUR])
}

fn instances() -> Job {
    let vertex = "layout(location = 0) in vec4 position_in; layout(location = 0) out ivec4 ids;
        void main() {
            gl_Position = position_in * vec4(0.5, 1, 1, 1) + vec4(gl_InstanceIndex - gl_BaseInstance - 0.5, 0, 0, 0);
            ids = ivec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex, gl_BaseInstance);
        }";
    let control = "layout(vertices = 3) out; layout(location = 0) in ivec4 ids[]; layout(location = 0) out ivec4 own[];
        void main() { gl_out[ID].gl_Position = gl_in[ID].gl_Position; own[ID] = ids[ID]; LEVELS(1.0); }";
    let evaluation = evaluation("layout(location = 0) in ivec4 own[];", "shade = own[1] + gl_PrimitiveID * 100");
    draw([vertex, control, &evaluation, COLOUR])
        .with(|draw| (draw.instances, draw.first_instance, draw.first_vertex, draw.vertices) = (2, 5, 3, 3))
}

#[test]
fn records_carry_every_kind_of_varying() {
    let waiting =
        "layout(vertices = 4) out; layout(location = 0) out float first[]; layout(location = 1) patch out vec4 sums;
        void main() {
            gl_out[ID].gl_Position = gl_in[ID % 3].gl_Position; first[ID] = ID + 10 * gl_PrimitiveID;
            barrier();
            sums[ID] = first[(ID + 1) % 4];
            if (ID == 3) { gl_TessLevelOuter = float[](1, 2, 3.5, 0); gl_TessLevelInner[0] = 4.25; }
        }";
    let sums = evaluation("layout(location = 1) patch in vec4 sums;", "shade = sums + gl_PatchVerticesIn");
    let levels = evaluation("", "shade = vec4(gl_TessLevelOuter[1], gl_TessLevelOuter[2], gl_TessLevelInner[0], 0)");
    let clipping = "layout(location = 0) in vec4 position_in;
        void main() { gl_Position = position_in; gl_ClipDistance[0] = position_in.x; gl_ClipDistance[1] = position_in.y; }";
    let passing = "layout(vertices = 3) out;
        void main() {
            gl_out[ID].gl_Position = gl_in[ID].gl_Position; LEVELS(2.0);
            gl_out[ID].gl_ClipDistance[0] = gl_in[ID].gl_ClipDistance[1];
        }";
    let distance = "MIX(gl_in[0].gl_ClipDistance[0], gl_in[1].gl_ClipDistance[0], gl_in[2].gl_ClipDistance[0])";
    let clipped = evaluation("", &format!("shade = vec4(1); gl_ClipDistance[0] = {distance}"));
    let culled = evaluation("", "shade = vec4(1); gl_CullDistance[0] = gl_PrimitiveID - 0.5");
    same_as_vulkan(&[
        ("blocks, structs, components and patches", varyings()),
        ("instances and a first vertex", instances()),
        ("a barrier", draw([VERTEX, waiting, &sums, COLOUR])),
        ("the levels as they were written", draw([VERTEX, waiting, &levels, COLOUR])),
        ("clip distances", draw([clipping, passing, &clipped, COLOUR])),
        ("cull distances", draw([VERTEX, CONTROL, &culled, COLOUR])),
    ]);
}

/// One patch of four control points, whose picture tells the segment of the top edge and the facing.
fn quad(layout: &str, level: &str) -> Job {
    let control = format!("layout(vertices = 1) out; void main() {{ LEVELS({level}); gl_TessLevelOuter[0] = 1.0; }}");
    let evaluation = format!(
        "layout(quads, {layout}) in; layout(location = 0) out vec4 shade;
        void main() {{ gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0, 0, 1); shade = gl_TessCoord.xyzz; }}"
    );
    let fragment = COLOUR.replace("= shade", "= vec4(shade.xyz, gl_FrontFacing)");
    draw([VERTEX, &control, &evaluation, &fragment])
        .with(|draw| (draw.topology, draw.vertices) = (Topology::LinesAdjacency, 4))
}

#[test]
fn the_tessellator_gets_the_levels_and_the_winding() {
    let facing = COLOUR.replace("= shade", "= vec4(shade.xyz, gl_FrontFacing)");
    let plain = evaluation("", "shade = gl_TessCoord.xyzz");
    let dropping = CONTROL.replace("LEVELS(2.0);", "LEVELS(2.0); gl_TessLevelOuter[1] = gl_PrimitiveID * 0.001;");
    // A triangle of one segment has only its corners, where this is 0.
    let inside = evaluation("", "shade = vec4(min(gl_TessCoord.x * gl_TessCoord.y * gl_TessCoord.z * 27.0, 1.0))");
    let barely = CONTROL.replace("LEVELS(2.0);", "LEVELS(1.0); gl_TessLevelInner[0] = 1.0001;");
    let opengl = Options::new().clip_space(ClipSpace::Opengl);
    same_as_vulkan(&[
        ("triangles", draw([VERTEX, CONTROL, &plain, &facing])),
        ("clockwise triangles", draw([VERTEX, CONTROL, &plain.replace("triangles", "triangles, cw"), &facing])),
        ("a level of 0 drops its patch", draw([VERTEX, &dropping, &plain, &facing])),
        ("a level is rounded up", draw([VERTEX, &barely, &inside, COLOUR])),
        ("quads", quad("fractional_odd_spacing", "2.5")),
        ("clockwise quads", quad("cw, fractional_even_spacing", "100.0")),
        ("quads for OpenGL", quad("ccw", "3.0").options(opengl)),
    ]);
}

#[test]
fn opengl_needs_no_control_shader() {
    let shade = evaluation("", "shade = vec4(gl_TessCoord.xy, gl_PatchVerticesIn, gl_TessLevelOuter[2])");
    let jobs = [draw([VERTEX, "", &shade, COLOUR]).options(Options::new().clip_space(ClipSpace::Opengl))];
    compare(&["no control shader"], &jobs, &[(Runner::Source, &jobs)], picture);
}

#[test]
fn an_indexed_draw_gives_its_indices_to_the_vertex_kernel() {
    let vertex = "void main() { gl_Position = vec4(gl_VertexIndex); }";
    let job = draw([vertex, CONTROL, &evaluation("", "shade = vec4(1)"), COLOUR])
        .with(|draw| (draw.first_vertex, draw.vertices) = (3, 3));
    let program = job.translate(Target::Msl).unwrap();
    let needs = program.shaders()[0].reflection().metal_tessellation().unwrap();
    let run = |index_size: u32, indices: Vec<u8>| {
        let mut run = StandIn::plan(&Task { job: &job, program: &program }).unwrap();
        run.resources.buffers.insert(needs.parameters_slot(), bytes([3, 1, index_size, 0]));
        run.resources.buffers.insert(needs.index_slot().unwrap(), indices);
        let records = run_all(&[run]).remove(0).unwrap().resources.buffers.remove(&needs.output_slot().unwrap());
        values::<f32>(&records.unwrap()).into_iter().step_by(needs.vertex_size() as usize / 4).collect::<Vec<_>>()
    };
    assert_eq!(run(4, bytes([2_u32, 70001, 7])), [5.0, 70004.0, 10.0]);
    assert_eq!(run(2, bytes([9_u16, 65535, 0, 0])), [12.0, 65538.0, 3.0]);
}

#[test]
fn the_reflection_gives_buffers_sizes_and_threads() {
    let program = varyings().options(Options::new()).translate(Target::Msl).unwrap();
    let stages: Vec<_> = program.shaders().iter().map(|shader| shader.reflection().metal_tessellation()).collect();
    let [Some(vertex), Some(control), Some(evaluation), None] = stages[..] else { panic!("{stages:?}") };
    assert_eq!((vertex.output_slot(), control.output_slot()), (control.input_slot(), evaluation.input_slot()));
    // A position, 6 locations and 5 rows for the point size and the distances.
    assert_eq!(vertex.vertex_size(), 16 * 12);
    // 3 vertices with a position and 5 locations, the levels, and 9 locations.
    assert_eq!(control.patch_size(), 16 * (3 * 11 + 2 + 9));
    assert_eq!((control.factors_size(), control.threads_per_threadgroup()), (Some(8), Some([3, 10, 1])));
    assert_eq!(evaluation.winding(), Some(Winding::CounterClockwise));
}
