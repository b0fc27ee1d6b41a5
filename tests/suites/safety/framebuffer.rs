//! Framebuffer fetch, pixel local storage, and the other extensions of OpenGL ES that reach the attachments.

use shadebake_tests::Target::{Essl100, Essl300, Glsl120, Glsl150, Glsl330, Hlsl50, Hlsl60, Msl, Spirv};
use shadebake_tests::{Blend, Format, Job, Options, Outcome, Shape, Texture, Work};
use shadebake_translator::reflection::{ImageFormat, ResourceKind};
use shadebake_translator::translate;

const FETCH: &str = "#extension GL_EXT_shader_framebuffer_fetch : require";
const PLANES: &str = "#version 300 es
    #extension GL_ANGLE_shader_pixel_local_storage : require
    precision highp float; precision highp int;";

/// Starts the targets with `clear`. For SPIR-V and MSL, a job gives each subpass input apart from its target.
pub fn over(mut job: Job, clear: [f32; 4]) -> Job {
    job = job.with(|draw| draw.clear = clear);
    let Work::Draw(draw) = job.work.clone() else { unreachable!() };
    for (location, &format) in draw.targets.iter().enumerate() {
        job = job.texture(&format!("shadebake_attachment{location}"), draw.cleared(format));
    }
    job
}

fn fetching(text: &str) -> Job {
    over(Job::fragment(text), [0.2, 0.4, 0.6, 0.8])
}

#[test]
fn an_inout_output_starts_as_the_attachment() {
    let shader = |storage: &str| {
        fetching(&format!(
            "#version 300 es\n{FETCH}\n{storage} highp vec4 color;
            void main() {{ if (color.a > 0.5) {{ color.rg = color.gr; return; }} color = vec4(0); }}"
        ))
    };
    shader("inout")
        .expect_color(&[Spirv, Msl, Hlsl50, Hlsl60, Essl100, Essl300, Glsl120, Glsl330], [102, 51, 153, 204]);
    shader("inout").options(Options::new().robust(true)).expect_color(&[Spirv, Essl300], [102, 51, 153, 204]);
    shader("out").expect_color(&[Msl], [0; 4]);
}

#[test]
fn last_frag_data_stays_as_it_was() {
    for redeclaration in ["", "highp vec4 gl_LastFragData[gl_MaxDrawBuffers];"] {
        let main = "void main() { gl_FragColor = vec4(0.0); gl_FragColor += gl_LastFragData[0].abgr; }";
        fetching(&format!("{FETCH}\n{redeclaration}\n{main}"))
            .expect_color(&[Spirv, Msl, Hlsl50, Hlsl60, Essl100, Essl300, Glsl330], [204, 153, 102, 51]);
    }
}

#[test]
fn arrays_of_outputs_are_fetched() {
    let job = Job::fragment(&format!(
        "#version 330\n{FETCH}\nlayout(location = 0) inout vec4 colors[2]; uniform int one;
        void main() {{ colors[one - 1] = colors[one] * 0.5; }}"
    ));
    over(job.targets(&[Format::Rgba8; 2]).uniform("one", [1]), [0.4; 4])
        .expect_color(&[Spirv, Msl, Hlsl50, Hlsl60, Essl300], [51; 4]);
}

#[test]
fn one_translation_serves_every_target() {
    let job = fetching(&format!("{FETCH}\nvoid main() {{ gl_FragColor = gl_LastFragData[0]; }}"));
    let job = job.options(Options::new().robust(true));
    job.expect_color(&[Spirv], [51, 102, 153, 204]);
    let options = job.options.clone().targets([Spirv, Msl, Essl100, Essl300]);
    let program = translate(&job.sources, &options, &mut |_| unreachable!()).unwrap();
    let input = program.reflection().resource("shadebake_attachment0").unwrap();
    assert_eq!((input.kind(), input.input_attachment()), (ResourceKind::SubpassInput, Some(0)));
    for target in [Essl100, Essl300] {
        let version = target.glsl_version().unwrap();
        let alone = job.translate(target).unwrap();
        assert_eq!(program.shaders()[1].glsl(version), alone.shaders()[1].glsl(version));
        assert!(alone.reflection().resources().is_empty());
    }
}

#[test]
fn planes_load_and_store() {
    let job = Job::fragment(&format!(
        "{PLANES}
        layout(binding = 0, rgba8) uniform highp pixelLocalANGLE tint;
        layout(binding = 1, r32f) uniform highp pixelLocalANGLE depth;
        layout(binding = 2, rgba8i) uniform highp ipixelLocalANGLE counts;
        out vec4 color;
        void add(highp pixelLocalANGLE plane, float amount) {{
            pixelLocalStoreANGLE(plane, pixelLocalLoadANGLE(plane) + amount);
        }}
        void main() {{
            color = pixelLocalLoadANGLE(depth);
            add(tint, 0.4); add(depth, 4.0);
            pixelLocalStoreANGLE(counts, pixelLocalLoadANGLE(counts) + ivec4(-200, -3, 4, 200));
            color.g = pixelLocalLoadANGLE(tint).a;
        }}"
    ));
    let job = over(job.targets(&[Format::Rgba8, Format::Rgba32i, Format::R32f, Format::Rgba8]), [0.0, 0.2, 0.4, 0.8]);
    let texels = |outcome: &Outcome| outcome.targets.iter().flat_map(|target| target.texel(0, 0)).collect::<Vec<_>>();
    let expected = [0, 255, 0, 255, -128, -3, 4, 127, 4, 102, 153, 204, 255];
    job.expect(&[Spirv, Msl, Hlsl50, Hlsl60, Essl300, Glsl330], texels, expected.map(f64::from).to_vec());

    let program = job.translate(Essl300).unwrap();
    let outputs = program.shaders()[1].reflection().outputs().iter();
    let planes: Vec<_> = outputs.map(|output| (output.location(), output.plane_format())).collect();
    let formats = [ImageFormat::Rgba8, ImageFormat::R32f, ImageFormat::Rgba8i].map(Some);
    assert_eq!(planes, [(3, formats[0]), (2, formats[1]), (1, formats[2]), (0, None)]);
}

#[test]
fn what_the_extensions_forbid() {
    let plane = |layout: &str, rest: &str| format!("{PLANES} layout({layout}) uniform highp pixelLocalANGLE p{rest}");
    let cases = [
        ("#version 300 es\ninout highp vec4 c; void main() {}".to_owned(), "`inout` cannot qualify"),
        (format!("{FETCH}\nvoid main() {{ gl_LastFragData[0] = vec4(0); }}"), "it is an input"),
        (format!("{FETCH}\nhighp vec4 gl_LastFragData[9]; void main() {{}}"), "has the type"),
        (plane("rgba8", "; void main() {}"), "needs a `binding`"),
        (plane("binding = 4, rgba8", "; void main() {}"), "from 0 to 3"),
        (plane("binding = 3, r32ui", "; void main() {}"), "a format that suits"),
        (plane("binding = 0, rgba8", "[2]; void main() {}"), "in an array"),
        (plane("binding = 0, rgba8", "; void main() { discard; }"), "cannot `discard`"),
        (plane("binding = 0, rgba8", "; void main() { gl_FragDepth = 0.0; }"), "cannot write depth"),
        (plane("binding = 3, rgba8", "; out vec4 c; void main() { c = vec4(0); }"), "both take location 0"),
    ];
    for (text, message) in cases {
        let errors = Job::fragment(&text).translate(Essl300).expect_err(&text).to_string();
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn a_second_colour_feeds_the_blend() {
    let job = Job::fragment(
        "#version 300 es
        #extension GL_EXT_blend_func_extended : require
        layout(location = 0, index = 0) out lowp vec4 color; layout(location = 0, index = 1) out lowp vec4 factor;
        void main() { color = vec4(0.2); factor = vec4(0.0, 0.2, 0.4, 0.6); }",
    );
    let old = Job::fragment(
        "#extension GL_EXT_blend_func_extended : require
        void main() { gl_FragColor = vec4(0.2); gl_SecondaryFragColorEXT = vec4(0.0, 0.2, 0.4, 0.6); }",
    );
    for job in [job, old] {
        job.with(|draw| (draw.blend, draw.clear) = (Blend::DualSource, [1.0; 4]))
            .expect_color(&[Spirv, Msl, Hlsl50, Hlsl60, Essl100, Essl300, Glsl150, Glsl330], [51, 102, 153, 204]);
    }
}

#[test]
fn distances_clip_and_cull() {
    let shader = |statement: &str| {
        let head = "#version 300 es\n#extension GL_EXT_clip_cull_distance : require\n";
        let vertex = format!("{head}in vec4 position_in; void main() {{ gl_Position = position_in; {statement} }}");
        Job::pair(&vertex, &format!("{head}out lowp vec4 color; void main() {{ color = vec4(1); }}"))
    };
    let reds = |outcome: &Outcome| outcome.picture().iter().map(|pixel| pixel[0] as u8).collect::<Vec<_>>();
    let clipped = shader("gl_ClipDistance[0] = position_in.x;").with(|draw| draw.clip_distances = 1);
    clipped.expect(&[Spirv, Msl, Hlsl50, Hlsl60, Essl300, Glsl330], reds, vec![0, 255, 0, 255]);
    // A triangle goes only if the distance is negative at all its vertices.
    shader("gl_CullDistance[0] = position_in.x;").expect(&[Spirv, Essl300, Glsl330], reds, vec![255; 4]);
    shader("gl_CullDistance[0] = position_in.x - 2.0;").expect(&[Spirv, Essl300, Glsl330], reds, vec![0; 4]);
}

/// On OpenGL ES it needs an image of the window system, so there the output is only compiled.
#[test]
fn an_external_image_is_a_plain_texture() {
    let job = Job::fragment(
        "#extension GL_OES_EGL_image_external : require
        uniform samplerExternalOES video;
        lowp vec4 read(samplerExternalOES map) { return texture2DProj(map, vec3(1.5, 1.0, 2.0)); }
        lowp vec4 read(sampler2D map) { return vec4(0.0); }
        uniform sampler2D other;
        void main() { gl_FragColor = read(video) + read(other); }",
    );
    let texture = Texture::new(Shape::D2, Format::Rgba8, [2, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]);
    let job = job.texture("video", texture.clone()).texture("other", texture);
    job.expect_color(&[Spirv, Msl, Hlsl50, Hlsl60, Glsl120, Glsl330], [5, 6, 7, 8]);
    for target in [Essl100, Essl300] {
        job.validate(target).unwrap();
    }
}

#[test]
fn a_plane_is_loaded_before_a_later_operand_stores_to_it() {
    let job = Job::fragment(&format!(
        "{PLANES}
        layout(binding = 0, r32f) uniform highp pixelLocalANGLE level;
        out vec4 color;
        float fill() {{ pixelLocalStoreANGLE(level, vec4(0.6)); return 0.2; }}
        void main() {{ color = vec4(pixelLocalLoadANGLE(level).r + fill()); }}"
    ));
    let job = over(job.targets(&[Format::Rgba8, Format::Rgba8, Format::Rgba8, Format::R32f]), [0.2; 4]);
    job.expect(&[Spirv, Msl, Hlsl50, Hlsl60, Essl300], |outcome| outcome.targets[0].texel(0, 0)[0], 102.0);
}
