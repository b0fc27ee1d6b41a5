//! The parameters of a draw, and `gl_DepthRange`, as uniforms. The harness sets the bases that the reflection asks for.

use shadebake_tests::Target::*;
use shadebake_tests::{Job, Options};
use shadebake_translator::translate;

/// The last instance's `values` are the colour.
fn job(head: &str, values: &str) -> Job {
    let vertex = format!(
        "{head}
        out vec4 values;
        void main() {{
            gl_Position = vec4(ivec2(gl_VertexID % 3 == 0, gl_VertexID % 3 == 1) * 4 - 1, 0, 1);
            values = vec4({values}) / 255.0;
        }}"
    );
    let version = head.lines().next().unwrap();
    Job::pair(
        &vertex,
        &format!("{version}\nin highp vec4 values; out lowp vec4 color; void main() {{ color = values; }}"),
    )
    .with(|draw| (draw.vertices, draw.instances) = (3, 3))
}

#[test]
fn instances_are_counted_both_ways() {
    let job = job("#version 460", "gl_InstanceID, gl_InstanceIndex, gl_BaseInstance, gl_DrawID");
    let job = job.with(|draw| draw.first_instance = 4);
    job.expect_color(&[Spirv, Msl, Glsl140, Glsl430, Glsl440, Glsl460], [2, 6, 4, 0]);
    // A host that leaves the uniform at 0 shows what the target has by itself.
    job.uniform("shadebake_base_instance", [0]).expect_color(&[Glsl330], [2, 2, 0, 0]);
}

#[test]
fn webgl_has_them_through_its_extensions() {
    let head = "#version 300 es
        #extension GL_ANGLE_multi_draw : require
        #extension GL_ANGLE_base_vertex_base_instance : require";
    let job = job(head, "gl_DrawID, gl_BaseVertex, gl_VertexID / 3, gl_BaseInstance");
    let job = job.uniform("shadebake_draw_id", [7]).with(|draw| draw.first_vertex = 6);
    job.expect_color(&[Msl, Essl300, Glsl330], [7, 6, 2, 0]);
    job.expect_color(&[Spirv], [0, 6, 2, 0]);
    job.options(Options::new().minify(true).robust(true)).expect_color(&[Essl300], [7, 6, 2, 0]);

    let old = Job::pair(
        "#extension GL_ANGLE_multi_draw : require
        attribute vec4 position_in; varying float id;
        void main() { gl_Position = position_in; id = float(gl_DrawID) / 255.0; }",
        "varying mediump float id; void main() { gl_FragColor = vec4(id); }",
    );
    old.uniform("shadebake_draw_id", [7]).expect_color(&[Essl100, Glsl120], [7; 4]);
}

#[test]
fn the_reflection_says_which_target_reads_which() {
    let sources = job("#version 460", "gl_DrawID, gl_InstanceIndex, 0, 0").sources;
    let targets = [Spirv, Msl, Essl300, Glsl460];
    let program = translate(&sources, &Options::new().targets(targets), &mut |_| unreachable!()).unwrap();
    let shared = program.reflection();
    let version = Glsl460.glsl_version().unwrap();
    let offsets = targets.map(|target| {
        [shared.draw_id(target), shared.base_vertex(target), shared.base_instance(target)]
            .map(|uniform| uniform.map(|uniform| uniform.offset()))
    });
    // What only GLSL reads takes no room in the default block.
    assert_eq!(offsets, [[None; 3], [Some(Some(0)), None, None], [Some(Some(0)), None, Some(None)], [None; 3]]);
    assert!(program.shaders()[1].reflection().draw_id(Msl).is_none());
    assert!(!program.shaders()[0].glsl(version).unwrap().contains("shadebake"));
}

#[test]
fn code_that_never_runs_asks_for_nothing() {
    let job = job("#version 460\nint unused() { return gl_DrawID + gl_InstanceIndex; }", "0");
    for target in [Msl, Essl300] {
        assert!(job.translate(target).unwrap().reflection().uniforms().is_empty());
    }
}

#[test]
fn the_uniforms_names_are_reserved() {
    let job = job("#version 460\nuniform float shadebake_draw_id;", "gl_DrawID");
    assert_eq!(job.translate(Msl).unwrap_err().iter().next().unwrap().code(), "reserved_name");
    job.translate(Spirv).unwrap();
}

#[test]
fn the_depth_range_is_a_uniform_outside_opengl() {
    let job = job("#version 330", "255.0 * vec3(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff), 0");
    let range = [("near", 0.2), ("far", 0.8), ("diff", 0.6)];
    job.expect_color(&[Essl300], [0, 255, 255, 0]);
    let job = range.iter().fold(job, |job, (name, value)| job.uniform(&format!("gl_DepthRange.{name}"), [*value]));
    job.expect_color(&[Spirv, Msl], [51, 204, 153, 0]);
}
