//! The entry points of the stages, and the signatures that link them.

use shadebake_tests::direct3d::Compilation;
use shadebake_tests::tools::spirv_as;
use shadebake_tests::{Job, ShaderModel, Target, bytes};
use shadebake_translator::Source;

use crate::MODELS;

const COVER: &str = "#version 450
    void main() { gl_Position = vec4(ivec2(gl_VertexIndex % 3 == 0, gl_VertexIndex % 3 == 1) * 4 - 1, 0, 1); }";
const PAINT: &str = "#version 450
    layout(location = 0) in vec4 value; layout(location = 0) out vec4 color; void main() { color = value / 255; }";

fn control(declarations: &str, body: &str) -> String {
    format!(
        "#version 450
        layout(vertices = 3) out;
        layout(location = 0) out float own[]; layout(location = 1) patch out float sum;
        {declarations}
        void main() {{
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_TessLevelOuter[gl_InvocationID] = 1;  gl_TessLevelInner[0] = 1;
            {body}
        }}"
    )
}

const EVALUATION: &str = "#version 450
    layout(triangles) in;
    layout(location = 0) in float own[]; layout(location = 1) patch in float sum; layout(location = 0) out vec4 value;
    void main() {
        gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
        value = vec4(own[0], own[2], sum, gl_PatchVerticesIn);
    }";

fn tessellated(control: &str) -> Job {
    let stages = [("vert", COVER), ("tesc", control), ("tese", EVALUATION), ("frag", PAINT)];
    Job::draw(&stages).with(|draw| draw.vertices = 3)
}

/// The lines of a struct in the text of a stage that is translated alone, after the compiler has taken it.
fn members(extension: &str, source: &str, model: ShaderModel, name: &str) -> Vec<String> {
    let program = Job::draw(&[(extension, source)]).translate(model.target()).unwrap();
    Compilation::of(&program.shaders()[0], model).compile_cleanly().unwrap();
    let lines = program.shaders()[0].hlsl(model).unwrap().lines();
    let inside = lines.skip_while(|line| *line != format!("struct {name} {{")).skip(1).take_while(|line| *line != "};");
    inside.map(|line| line.trim().to_owned()).collect()
}

#[test]
fn each_invocation_of_a_control_shader_has_its_own_globals() {
    let control = control(
        "float base = 10;",
        "base += gl_InvocationID;  own[gl_InvocationID] = base;  if (gl_InvocationID == 1) sum = base;",
    );
    tessellated(&control).expect_color(MODELS, [10, 12, 11, 3]);
}

#[test]
fn an_evaluation_shader_reads_more_than_four_distances() {
    for name in ["gl_ClipDistance", "gl_CullDistance"] {
        let block = format!("gl_PerVertex {{ vec4 gl_Position; float {name}[6]; }}");
        let body =
            format!("own[gl_InvocationID] = 1;  sum = 2;  gl_out[gl_InvocationID].{name}[5] = 7 + gl_InvocationID;");
        let control = control(&format!("out {block} gl_out[];"), &body);
        let evaluation = EVALUATION
            .replace("void main", &format!("in {block} gl_in[];  void main"))
            .replace("own[2]", &format!("gl_in[2].{name}[5]"));
        let stages = [("vert", COVER), ("tesc", &control), ("tese", &evaluation), ("frag", PAINT)];
        Job::draw(&stages).with(|draw| draw.vertices = 3).expect_color(&[Target::Hlsl50], [1, 9, 2, 3]);
    }
}

#[test]
fn after_a_barrier_an_invocation_sees_the_others_and_keeps_its_locals() {
    let body = "float mine = 10 * (gl_InvocationID + 1);  own[gl_InvocationID] = mine;  barrier();
        float next = own[(gl_InvocationID + 1) % 3];  barrier();
        own[gl_InvocationID] = next + mine;  if (gl_InvocationID != 2) return;  sum = mine;";
    tessellated(&control("", body)).expect_color(MODELS, [30, 40, 30, 3]);
}

#[test]
fn a_control_shader_alone_links_only_with_what_it_assumes() {
    let control = control("", "gl_TessLevelOuter[2] = 1;  own[gl_InvocationID] = 1;  sum = 2;")
        .replace("gl_TessLevelOuter[gl_InvocationID] = 1;", "");
    let program = Job::draw(&[("tesc", &control)]).translate(ShaderModel::Hlsl60.target()).unwrap();
    assert_eq!(
        program.warnings()[0].message(),
        "this hull shader links only with `layout(triangles, equal_spacing, ccw) in`"
    );
    let given = members("tesc", &control, ShaderModel::Hlsl60, "Patch");
    assert_eq!(given, members("tese", EVALUATION, ShaderModel::Hlsl60, "Patch"));
    let clockwise = EVALUATION.replace("(triangles)", "(triangles, cw)");
    assert_ne!(given, members("tese", &clockwise, ShaderModel::Hlsl60, "Patch"));
}

#[test]
fn a_control_shader_passes_matrices_and_interleaved_arrays() {
    let declarations = "layout(location = 2) in mat2 turn[];  layout(location = 2) out mat2 turned[];
        layout(location = 4) in vec3 ends[][4];  layout(location = 4, component = 3) in float gains[][4];
        layout(location = 4) patch out vec3 all_ends[4];  layout(location = 4, component = 3) patch out float all_gains[4];";
    let body = "turned[gl_InvocationID] = turn[gl_InvocationID];  all_ends = ends[0];  all_gains = gains[0];";
    let vertex = "#version 450
        layout(location = 2) out mat2 turn;  layout(location = 4) out vec3 ends[4];
        layout(location = 4, component = 3) out float gains[4];
        void main() { gl_Position = vec4(1);  turn = mat2(2);  ends[1] = vec3(3);  gains[2] = 4; }";
    let job = Job::draw(&[("vert", vertex), ("tesc", &control(declarations, body)), ("tese", EVALUATION)]);
    MODELS.iter().for_each(|&model| drop(job.validate(model).unwrap_or_else(|failure| panic!("{failure}"))));
}

#[test]
fn a_control_module_alone_keeps_the_modes_that_it_states() {
    let words = spirv_as(
        r#"OpCapability Tessellation  OpMemoryModel Logical GLSL450  OpEntryPoint TessellationControl %main "main"
        OpExecutionMode %main OutputVertices 4  OpExecutionMode %main Quads
        OpExecutionMode %main SpacingFractionalOdd  OpExecutionMode %main VertexOrderCw
        %void = OpTypeVoid  %action = OpTypeFunction %void
        %main = OpFunction %void None %action  %start = OpLabel  OpReturn  OpFunctionEnd"#,
    );
    let job = Job { sources: vec![Source::new("hull.spv", bytes(words.unwrap()))], ..Job::draw(&[]) };
    for model in [ShaderModel::Hlsl50, ShaderModel::Hlsl60] {
        let program = job.validate(model.target()).unwrap_or_else(|failure| panic!("{failure}"));
        let text = program.shaders()[0].hlsl(model).unwrap();
        assert!(["\"quad\"", "\"fractional_odd\"", "\"triangle_cw\""].iter().all(|mode| text.contains(mode)), "{text}");
        assert!(program.warnings().is_empty());
    }
}

#[test]
fn stages_that_are_translated_apart_have_the_same_registers() {
    let vertex = "#version 450
        layout(location = 0) out vec2 a; layout(location = 1) out vec2 b; layout(location = 2) out float c;
        void main() { a = b = vec2(c = 1); gl_Position = vec4(1); }";
    let fragment = "#version 450
        layout(location = 2) in float c; layout(location = 0) out vec4 color; void main() { color = vec4(c); }";
    let shape = |members: Vec<String>| {
        Vec::from_iter(members.iter().map(|line| line.split(' ').step_by(3).collect::<Vec<_>>().join(" ")))
    };
    let expected = ["float4 SV_Position;", "float4 TEXCOORD0;", "float4 TEXCOORD1;", "float4 TEXCOORD2;"];
    assert_eq!(shape(members("vert", vertex, ShaderModel::Hlsl50, "Output")), expected);
    assert_eq!(shape(members("frag", fragment, ShaderModel::Hlsl50, "Input")), expected);
}

#[test]
fn a_function_of_a_geometry_shader_emits() {
    let geometry = "#version 450
        layout(triangles, invocations = 2) in;  layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) out vec4 value;
        void emit(int i) { gl_Position = gl_in[i].gl_Position;  value = vec4(5, gl_InvocationID, 7, 8);  EmitVertex(); }
        void main() { if (gl_InvocationID == 1) for (int i = 0; i < 3; i++) emit(i); }";
    let job = Job::draw(&[("vert", COVER), ("geom", geometry), ("frag", PAINT)]).with(|draw| draw.vertices = 3);
    job.expect_color(MODELS, [5, 1, 7, 8]);
}

#[test]
fn a_fragment_has_the_inverse_of_w_and_indexes_its_inputs() {
    let vertex = "#version 450
        layout(location = 0) out float a[2]; layout(location = 2) out vec4 b[2]; layout(location = 4) flat out int i;
        void main() {
            gl_Position = 4 * vec4(ivec2(gl_VertexIndex % 3 == 0, gl_VertexIndex % 3 == 1) * 4 - 1, 0, 1);
            a = float[](1, 2);  b = vec4[](vec4(3), vec4(4));  i = 1;
        }";
    let fragment = "#version 450
        layout(location = 0) in float a[2]; layout(location = 2) in vec4 b[2]; layout(location = 4) flat in int i;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(a[i], b[i].x, b[1 - i].y, gl_FragCoord.w * 100) / 255; }";
    let job = |fragment: &str| Job::pair(vertex, fragment).with(|draw| draw.vertices = 3);
    // Wine 8 gives OpenGL's `w`, and not Direct3D's.
    job(fragment).expect_color(&MODELS[1..], [2, 4, 3, 25]);
    job(&fragment.replace("gl_FragCoord.w * 100", "9")).expect_color(MODELS, [2, 4, 3, 9]);
}
