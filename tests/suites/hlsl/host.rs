//! What the reflection tells the host: profiles, semantics, macros, and the values that it must supply.

use shadebake_tests::Target::{Hlsl50, Hlsl60, Hlsl62, Hlsl68, Spirv};
use shadebake_tests::direct3d::{Compilation, Direct3d, Route, check_stage};
use shadebake_tests::{Blend, Driver, Job, Options, ShaderModel, Stage, Task};
use shadebake_translator::translate;

use crate::{MODELS, kernel};

/// The last instance's `values` are the colour.
fn counting(values: &str) -> Job {
    let vertex = format!(
        "#version 460
        layout(location = 0) flat out vec4 values;
        void main() {{
            gl_Position = vec4(ivec2(gl_VertexIndex % 3 == 0, gl_VertexIndex % 3 == 1) * 4 - 1, 0, 1);
            values = vec4({values}) / 255.0;
        }}"
    );
    let fragment = "#version 460
        layout(location = 0) flat in vec4 values; layout(location = 0) out vec4 color; void main() { color = values; }";
    Job::pair(&vertex, fragment).with(|draw| {
        draw.vertices = 3;
        draw.first_vertex = 6;
        draw.instances = 3;
        draw.first_instance = 4;
    })
}

#[test]
fn vertices_and_instances_count_from_the_draws_base() {
    let job = counting("gl_VertexIndex / 3, gl_InstanceIndex, gl_BaseVertex, gl_BaseInstance");
    job.expect_color(&[Spirv, Hlsl50, Hlsl60, Hlsl68], [2, 6, 6, 4]);
    // A host that leaves the uniforms at 0 shows what Direct3D has by itself.
    let forgetful = job.uniform("shadebake_base_vertex", [0]).uniform("shadebake_base_instance", [0]);
    forgetful.expect_color(&[Hlsl60], [0, 2, 0, 0]);
}

#[test]
fn model_6_8_has_the_base_itself() {
    let job = counting("gl_DrawID, gl_InstanceIndex, 0, 0");
    let targets = [Spirv, Hlsl60, Hlsl68];
    let program = translate(&job.sources, &Options::new().targets(targets), &mut |_| unreachable!()).unwrap();
    let shared = program.reflection();
    let supplied = |target| [shared.draw_id(target), shared.base_vertex(target), shared.base_instance(target)];
    let expected = [[false; 3], [true; 3], [true, false, false]];
    assert_eq!(targets.map(|target| supplied(target).map(|uniform| uniform.is_some())), expected);
}

#[test]
fn the_host_supplies_the_number_of_work_groups() {
    let job =
        kernel("buffer Out { uvec3 v; };", "if (gl_WorkGroupID == uvec3(0)) v = gl_NumWorkGroups;").groups([2, 3, 4]);
    job.expect_ints(MODELS, &[2, 3, 4]);
    let offset = |target| job.translate(target).unwrap().reflection().num_work_groups(target).map(|own| own.offset());
    assert_eq!([Spirv, Hlsl50].map(offset), [None, Some(Some(0))]);
}

#[test]
fn each_output_has_its_profile_and_arguments() {
    let job = Job::draw(&[
        ("vert", "#version 450\nvoid main() { gl_Position = vec4(0); }"),
        ("tesc", "#version 450\nlayout(vertices = 1) out; void main() { gl_TessLevelOuter[0] = 1.0; }"),
        ("tese", "#version 450\nlayout(triangles) in; void main() { gl_Position = gl_TessCoord.xyzz; }"),
        (
            "geom",
            "#version 450\nlayout(triangles) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }",
        ),
        ("frag", "#version 450\nvoid main() {}"),
    ]);
    for (model, digits) in [(ShaderModel::Hlsl50, "5_0"), (ShaderModel::Hlsl51, "5_1"), (ShaderModel::Hlsl67, "6_7")] {
        let program = job.validate(model.target()).unwrap();
        let profiles =
            Vec::from_iter(program.shaders().iter().map(|own| own.reflection().hlsl_profile(model).unwrap()));
        assert_eq!(profiles, ["vs", "hs", "ds", "gs", "ps"].map(|stage| format!("{stage}_{digits}")));
    }

    let head = "#extension GL_EXT_shader_explicit_arithmetic_types : require\nbuffer Out { float16_t v; };";
    let program = kernel(head, "v += v;").validate(Hlsl62).unwrap();
    let arguments = program.shaders()[0].reflection().hlsl_arguments(ShaderModel::Hlsl62);
    assert_eq!(Vec::from_iter(arguments), ["-enable-16bit-types"]);
}

#[test]
fn attributes_and_outputs_have_semantics() {
    let job = Job::pair(
        "#version 450
        layout(location = 7) in vec4 position_in; layout(location = 2) in mat2 pairs; layout(location = 0) in ivec2 whole;
        layout(location = 5, component = 2) in float part; layout(location = 0) out vec4 v;
        void main() { gl_Position = position_in; v = vec4(pairs[1], whole.y, part) / 255.0; }",
        "#version 450
        layout(location = 0) in vec4 v; layout(location = 0) out vec4 color; layout(location = 0, index = 1) out vec4 keep;
        void main() { color = v; keep = vec4(0, 0, 0, 0.2); }",
    );
    let job = job.attribute("pairs", [1, 2, 3, 4]).attribute("whole", [5, 6]).attribute("part", [7]).with(|draw| {
        draw.blend = Blend::DualSource;
        draw.clear = [1.0; 4];
    });
    job.expect_color(MODELS, [3, 4, 6, 58]);
    let program = job.translate(Hlsl50).unwrap();
    let [vertex, fragment] = [0, 1].map(|at| program.shaders()[at].reflection());
    let ends = [vertex.input("pairs"), vertex.output("v"), fragment.output("keep")].map(Option::unwrap);
    let semantics = ends.map(|end| end.hlsl_semantic().map(|name| format!("{name}{}", end.hlsl_semantic_index())));
    assert_eq!(semantics, [Some("TEXCOORD2".into()), None, Some("SV_Target1".into())]);
}

#[test]
fn a_macro_sets_a_specialization_constant() {
    let declarations = "layout(constant_id = 3) const int N = 2; layout(constant_id = 4) const float F = 1.0;
        layout(constant_id = 5) const bool B = false; buffer Out { int v[]; }; int table[N + 1];";
    let job = kernel(
        declarations,
        "table[N] = 9; v[0] = table.length(); v[1] = int(F * 2.0); v[2] = int(B); v[3] = table[N];",
    );
    job.expect_ints(MODELS, &[3, 2, 0, 9]);
    job.constant("N", 5).constant("F", 3.5).constant("B", 1).expect_ints(MODELS, &[6, 7, 1, 9]);
}

#[test]
fn bytecode_that_asks_for_more_than_the_reflection_gives_fails() {
    let job = Job::pair(
        "#version 450\nlayout(location = 1) in vec4 position_in; layout(binding = 0) uniform U { float u; };
        void main() { gl_Position = position_in * u; }",
        "#version 450\nvoid main() {}",
    );
    for model in [ShaderModel::Hlsl50, ShaderModel::Hlsl60] {
        let program = job.translate(model.target()).unwrap();
        let vertex = program.shader(Stage::Vertex).unwrap();
        let check = |from: &str, to: &str| {
            let mut altered = Compilation::of(vertex, model);
            altered.text = altered.text.replace(from, to);
            check_stage(vertex.reflection(), altered.compile().unwrap().reflected(), model)
        };
        assert_eq!(check("", ""), Ok(()));
        assert!(check("register(b0", "register(b1").unwrap_err().contains("at b1"));
        assert!(check("TEXCOORD1", "TEXCOORD2").unwrap_err().contains("TEXCOORD2"));
    }
}

#[test]
fn the_text_for_fxc_means_the_same_to_dxc() {
    let job = counting("gl_VertexIndex / 3, gl_InstanceIndex, 0, 0");
    let program = &job.translate(Hlsl50).unwrap();
    let run =
        |route| Direct3d::new(ShaderModel::Hlsl50).through(route).run_all(&[Task { job: &job, program }]).remove(0);
    for route in [Route::Direct3d11, Route::Spirv] {
        assert_eq!(run(route).unwrap().picture()[0], [2.0, 6.0, 0.0, 0.0], "{route:?}");
    }
}
