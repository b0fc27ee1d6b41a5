//! What Metal lacks is an error at its source line.

use shadebake_tests::{Job, Options, Target};
use shadebake_translator::MetalVersion;

/// The first error has `message` in it, and is on the last line of the shader.
#[track_caller]
fn refuses(options: Options, extension: &str, text: &str, message: &str) {
    let text = format!("#version 460\n{text}");
    let errors = Job::draw(&[(extension, &text)]).options(options).translate(Target::Msl).expect_err("an error");
    let error = errors.iter().find(|error| error.message().contains(message)).unwrap_or_else(|| panic!("{errors}"));
    assert_eq!(error.code(), "unsupported");
    assert_eq!(error.place().unwrap().line() as usize, text.lines().count(), "{errors}");
}

#[test]
fn what_metal_lacks() {
    let lacks = |extension: &str, text: &str, message: &str| refuses(Options::new(), extension, text, message);
    lacks("vert", "void main() {\ndouble wide = gl_VertexIndex; gl_Position = vec4(wide); }", "no `double`");
    lacks("vert", "void main() {\ngl_CullDistance[0] = 1.0; }", "`gl_CullDistance`");
    lacks(
        "frag",
        "layout(rgba8, binding = 0) uniform image2DMS s; void main() {\nimageStore(s, ivec2(0), 0, vec4(0)); }",
        "multisample image",
    );
    lacks(
        "frag",
        "layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
        layout(location = 0) out ivec4 color; void main() { color = ivec4(subpassLoad(earlier)); }",
        "attachment 0 cannot hold both",
    );
    lacks(
        "comp",
        "layout(local_size_x = 1) in;
        shared mat4 large[4097]; void main() { large[0] = mat4(1); }",
        "does not fit in the threadgroup memory",
    );
    lacks("tese", "layout(isolines) in; void main() {}", "no `isolines`");
    lacks(
        "comp",
        "#extension GL_EXT_ray_query : require
        layout(local_size_x = 1) in; void main() { rayQueryEXT query;
        if (rayQueryGetRayFlagsEXT(query) == 0) rayQueryTerminateEXT(query); }",
        "no `rayQueryGetRayFlagsEXT`",
    );
    lacks(
        "vert",
        "#extension GL_KHR_shader_subgroup_quad : require
        void main() { gl_Position = subgroupQuadSwapVertical(vec4(gl_VertexIndex)); }",
        "quads in a vertex function",
    );
}

/// Metal can place whatever has a valid layout, since it packs vectors and reaches a member inside another's padding.
#[test]
fn a_member_that_cannot_be_placed() {
    let text = "#version 460\nlayout(std430, binding = 0) buffer B { float a;
        layout(offset = 4) vec2 b; }; void main() { gl_Position.xy = b; }";
    let errors = Job::draw(&[("vert", text)]).translate(Target::Msl).expect_err("an error");
    let error = errors.iter().next().unwrap();
    assert_eq!(error.code(), "invalid_layout");
    assert_eq!(error.place().unwrap().line(), 3);
}

#[test]
fn other_stages() {
    let job =
        Job::draw(&[("geom", "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}")]);
    let errors = job.translate(Target::Msl).expect_err("an error").to_string();
    assert!(errors.contains("the geometry stage cannot be translated to `msl`"), "{errors}");
}

#[test]
fn running_out_of_slots() {
    let text = "out vec4 color; vec4 read(); void main() { color = read(); }
        layout(binding = 15) uniform sampler2D maps[2]; vec4 read() { return texture(maps[1], vec2(0)); }";
    refuses(Options::new(), "frag", text, "sampler slot 16");
    let text = "\nlayout(binding = 31) uniform Far { vec4 far; }; void main() { gl_Position = far; }";
    refuses(Options::new(), "vert", text, "buffer slot 31");
}

#[test]
fn what_is_above_the_option() {
    let text = "layout(r32i, binding = 0) uniform iimage2D s; void main() {\nimageAtomicAdd(s, ivec2(0), 1); }";
    refuses(Options::new().metal(MetalVersion::V3_0), "frag", text, "needs MSL 3.1");
    let text = "layout(binding = 0) buffer Seen { int last; }; void main() {\nlast = gl_VertexIndex; }";
    refuses(
        Options::new().metal(MetalVersion::V2_0),
        "vert",
        text,
        "writing to a buffer in a vertex shader needs MSL 2.1",
    );
}
