//! What a version cannot express is an error at its line.

use shadebake_tests::Target::*;
use shadebake_tests::{Job, Target};

use crate::{conditions, hold};

/// A stage, its version, its declarations (line 2), its code (line 3), a target, and the line and the message.
type Case = (&'static str, &'static str, &'static str, &'static str, Target, usize, &'static str);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("vert", "330", "in float a;", "gl_Position = vec4(uint(a) - 1u);", Essl100, 3,
        "`essl100` lacks unsigned integers that may wrap or whose bits count; the lowest version that will do is `essl300`"),
    ("vert", "330", "uniform int a;", "gl_Position = vec4(a & 3);", Glsl120, 3,
        "`glsl120` lacks bitwise operators; the lowest version that will do is `glsl130`"),
    ("vert", "330", "flat out float level;", "level = 1.0;", Essl100, 2,
        "`essl100` lacks `flat`; the lowest version that will do is `essl300`"),
    ("vert", "330", "", "gl_Position = vec4(gl_VertexID);", Essl100, 3,
        "`essl100` lacks `gl_VertexID`; the lowest version that will do is `essl300`"),
    ("vert", "330", "uniform sampler2D map;", "gl_Position = texelFetch(map, ivec2(0), 1);", Glsl120, 3,
        "`glsl120` lacks this form of `texelFetch` on a `sampler2D`; the lowest version that will do is `glsl130`"),
    ("vert", "450", "uniform double d;", "gl_Position = vec4(d);", Essl320, 2,
        "`essl320` lacks doubles; the lowest version that will do is `glsl150`"),
    ("vert", "450", "buffer B { vec4 v; };", "gl_Position = v;", Glsl330, 2,
        "`glsl330` lacks storage blocks; the lowest version that will do is `glsl430`"),
    ("vert", "450", "uniform vec4 grid[2][2];", "gl_Position = grid[1][1];", Essl300, 2,
        "`essl300` lacks arrays of arrays; the lowest version that will do is `essl310`"),
    ("vert", "450", "in float a;", "precise float x = a * a + a; gl_Position = vec4(x);", Essl300, 3,
        "`essl300` lacks `precise`; the lowest version that will do is `essl310`"),
    ("frag", "450", "precise out vec4 color;", "color = gl_FragCoord * 0.1 + 0.2;", Glsl120, 2,
        "`glsl120` lacks `precise`; the lowest version that will do is `glsl150`"),
    ("frag", "450", "centroid in vec4 tint; out vec4 color;", "color = tint;", Essl100, 2,
        "`essl100` lacks `centroid`; the lowest version that will do is `essl300`"),
    ("frag", "450", "invariant out vec4 color;", "color = gl_FragCoord;", Glsl120, 2,
        "`glsl120` lacks `invariant` on fragment outputs; the lowest version that will do is `glsl130`"),
    ("vert", "450", "uniform Cell { vec4 v; } cells[2][2];", "gl_Position = cells[1][1].v;", Essl320, 2,
        "`essl320` lacks arrays of arrays of blocks; the lowest version that will do is `glsl430`"),
    ("frag", "450", "in Data { vec4 v; } data; out vec4 color;", "color = interpolateAtCentroid(data.v);", Essl320, 3,
        "`essl320` lacks interpolation functions on blocks with an instance name; the lowest version that will do is `glsl400`"),
    ("frag", "450", "layout(location = 32) out vec4 color;", "color = gl_FragCoord;", Glsl460, 2,
        "`glsl460` lacks colour outputs past location 31, as does every version of GLSL for OpenGL"),
    ("comp", "450", "layout(local_size_x = 1) in;", "", Essl300, 3,
        "`essl300` lacks the compute stage; the lowest version that will do is `essl310`"),
    ("geom", "450", "layout(points, invocations = 4) in; layout(points, max_vertices = 100) out;", "", Glsl330, 3,
        "`glsl330` lacks `invocations`; the lowest version that will do is `glsl400`"),
    ("vert", "450\n#extension GL_KHR_shader_subgroup_vote : require", "", "gl_Position.x = float(subgroupAll(true));",
        Glsl330, 4, "`glsl330` lacks `subgroupAll`; the lowest version that will do is `glsl430`"),
    ("vert", "450\n#extension GL_EXT_shader_atomic_float : require", "buffer B { float f; };", "atomicAdd(f, 1.0);",
        Glsl460, 4, "`glsl460` lacks `atomicAdd` for `float`, as does every version of GLSL for OpenGL"),
    ("vert", "120", "", "gl_Position = gl_Vertex;", Glsl330, 3,
        "`glsl330` lacks the fixed-function state `gl_Vertex`; the lowest version that will do is `glsl120`"),
    ("vert", "450\n#extension GL_EXT_scalar_block_layout : require", "layout(scalar) uniform B { float a; vec3 b; };",
        "gl_Position = b.xyzz;", Glsl460, 3, "no version of GLSL for OpenGL can express the layout of `b`"),
];

#[test]
fn an_error_names_the_feature_and_the_lowest_version() {
    for &(stage, version, declarations, code, target, line, message) in CASES {
        let text = format!("#version {version}\n{declarations}\nvoid main() {{ {code} }}");
        let Err(diagnostics) = Job::draw(&[(stage, &text)]).translate(target) else { panic!("{target} takes\n{text}") };
        let errors = diagnostics.iter().filter(|found| found.code() == "unsupported");
        let found: Vec<_> = errors.map(|error| (error.place().map(|place| place.line()), error.message())).collect();
        assert_eq!(found, [(Some(line), message)], "{diagnostics}");
    }
}

#[test]
fn what_never_runs_is_not_refused() {
    let declarations = "uniform uvec2 spare; layout(std430) buffer Unused { int v; };
        uint unused(uint x) { return x >> 1; }";
    hold(&conditions("450", declarations, "", &["one == int(3u >> 1)"]), &[Essl100]);
}

#[test]
fn an_interlock_begins_once_and_then_ends_once() {
    let job = |calls: &[&str]| {
        let calls = String::from_iter(calls.iter().map(|call| format!("{call}InvocationInterlockARB();")));
        Job::fragment(&format!(
            "#version 450
            #extension GL_ARB_fragment_shader_interlock : require
            void main() {{ {calls} }}"
        ))
    };
    job(&["begin", "end"]).translate(Glsl450).unwrap();
    for calls in [&["begin"][..], &["end"], &["end", "begin"], &["begin", "end", "begin", "end"]] {
        let message = job(calls).translate(Glsl450).unwrap_err().to_string();
        assert!(message.contains(":3:") && message.contains("begin once and then end once"), "{message}");
    }
}

#[test]
fn a_selector_has_32_bits() {
    let job = Job::compute(
        "#version 450
        #extension GL_ARB_gpu_shader_int64 : require
        layout(std430, binding = 0) buffer Out { int64_t v[]; };
        void main() { switch (v[0]) { case 1l: v[1] = 2l; } }",
    );
    let errors = job.translate(Glsl450).unwrap_err().to_string();
    assert!(errors.contains("`switch` on an integer of this width"), "{errors}");
}
