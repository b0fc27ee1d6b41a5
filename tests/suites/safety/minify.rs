//! `minify`

use shadebake_tests::Target::*;
use shadebake_tests::{ClipSpace, Format, Job, Options, Runner, Shape, Target, Texture};

const VERTEX: &str = "#version 450
    layout(location = 0) in vec4 position_in;
    layout(location = 1) in float brightness;
    struct Lamp { float strength; float packed; };
    layout(binding = 0) uniform Lighting { Lamp lamps[2]; } lighting;
    layout(location = 0) out float received;
    float weigh(Lamp source) { float product = source.strength * source.packed; return product - -brightness; }
    void main() { gl_Position = position_in; received = weigh(lighting.lamps[1]); }";

const FRAGMENT: &str = "#version 450
    layout(binding = 1) uniform texture2D picture;
    layout(binding = 2) uniform sampler nearest;
    layout(push_constant) uniform Settings { float exposure; } settings;
    layout(constant_id = 0) const int ROUNDS = 1;
    layout(location = 0) in float received;
    layout(location = 0) out vec4 result;
    void main() {
        float total = 0.0;
        for (int counter = 0; counter < ROUNDS; counter++) total += trunc(settings.exposure);
        float texel = 255.0 * texture(sampler2D(picture, nearest), vec2(0.5)).x;
        result = vec4(received, total, texel, gl_FragCoord.y < 1e3) / 255.0;
    }";

fn texts(job: &Job, target: Target) -> Vec<String> {
    let program = job.translate(target).unwrap();
    let version = target.glsl_version().unwrap();
    program.shaders().iter().map(|shader| shader.glsl(version).unwrap().to_owned()).collect()
}

#[test]
fn the_reflection_finds_everything_by_its_new_name() {
    let job = Job::pair(VERTEX, FRAGMENT).attribute("brightness", [3]).constant("ROUNDS", 3);
    let job = job.buffer("Lighting", [0f32, 0.0, 0.0, 0.0, 5.0, 6.0, 0.0, 0.0]).buffer("Settings", [7.5f32]);
    let job = job.texture("picture", Texture::new(Shape::D2, Format::Rgba8, [1, 1, 1], [9, 0, 0, 0]));
    let short = job.clone().options(Options::new().minify(true).clip_space(ClipSpace::Vulkan));
    let targets = [Essl100, Glsl140, Essl300, Glsl450];
    short.expect_color(&targets, [33, 21, 9, 1]);
    for target in targets {
        let long = texts(&job, target).concat();
        let short = texts(&short, target).concat();
        for gone in ["brightness", "Lamp", "strength", "weigh", "product", "picture", "exposure", "  ", ", "] {
            assert!(long.contains(gone) && !short.contains(gone), "`{gone}` in {short}");
        }
    }
}

#[test]
fn stages_that_were_minified_apart_still_link() {
    let vertex = "#version 300 es
        out float first, second;
        void main() {
            gl_Position = vec4(gl_VertexID % 2 * 8 - 1, gl_VertexID / 2 * 8 - 1, 0, 1);
            first = 0.2;
            second = 0.4;
        }";
    let fragment = "#version 300 es
        precision highp float; out vec4 color; in float second, first;
        void main() { color = vec4(first, second, 0, 1); }";
    let alone =
        |stage, text| texts(&Job::draw(&[(stage, text)]).options(Options::new().minify(true)), Essl300).remove(0);
    Job::pair(&alone("vert", vertex), &alone("frag", fragment)).expect_color(&[Runner::Source], [51, 102, 0, 255]);
}

#[test]
fn short_names_pass_over_keywords_and_built_in_functions() {
    let locals: String = (1..1200).map(|at| format!("float v{at} = v{} + 1.0;\n", at - 1)).collect();
    let text =
        format!("#version 330\nuniform float v0; out vec4 c;\nvoid main() {{ {locals} c = vec4(v1199 / 6000.0); }}");
    Job::fragment(&text).uniform("v0", [1]).options(Options::new().minify(true)).expect_color(&[Glsl330], [51; 4]);
}
