//! `plane_images`. Of Debian's drivers only the Metal stand-in has an interlock; `modern` runs it on Vulkan.

use shadebake_tests::Target::*;
use shadebake_tests::{ClipSpace, Format, Job, Options, Outcome, Shape, Texture};
use shadebake_translator::reflection::{ImageFormat, ResourceKind};

const SHADER: &str = "#version 300 es
    #extension GL_ANGLE_shader_pixel_local_storage : require
    precision highp float;
    layout(binding = 0, rgba8) uniform highp pixelLocalANGLE tint;
    layout(binding = 1, r32f) uniform highp pixelLocalANGLE sum;
    layout(binding = 3, r32ui) uniform highp upixelLocalANGLE step;
    out vec4 color;
    void add(highp pixelLocalANGLE plane, float amount) {
        pixelLocalStoreANGLE(plane, pixelLocalLoadANGLE(plane) + amount);
    }
    void main() { add(tint, 0.4); add(sum, float(pixelLocalLoadANGLE(step).x) + gl_FragCoord.y); color = vec4(1); }";

fn job(options: Options) -> Job {
    let column = |format: Format, texels: &[u8]| Texture::new(Shape::D2, format, [1, 2, 1], texels.iter().copied());
    let job = Job::fragment(SHADER).size(1, 2).options(options.plane_images(true));
    job.texture("tint", column(Format::Rgba8, &[0, 1, 2, 3, 100, 150, 200, 250]))
        .texture("sum", column(Format::R32f, &[1, 2]))
        .texture("step", column(Format::R32ui, &[10, 20]))
}

fn texels(outcome: &Outcome, plane: &str) -> Vec<f64> {
    (0..2).flat_map(|y| outcome.images[plane].texel(0, y)).collect()
}

#[test]
fn each_fragment_loads_and_stores_its_texel() {
    let outcome = job(Options::new().robust(true)).run(Msl);
    assert_eq!(texels(&outcome, "tint"), [102, 103, 104, 105, 202, 252, 255, 255].map(f64::from));
    assert_eq!(texels(&outcome, "sum"), [11.5, 23.5]);
    // Without the option, the last plane would take the colour's attachment.
    assert!(job(Options::new()).options(Options::new()).translate(Msl).is_err());
}

#[test]
fn clip_space_does_not_turn_the_images_over() {
    job(Options::new().clip_space(ClipSpace::Opengl)).expect(
        &[Msl],
        |outcome| texels(outcome, "sum"),
        vec![12.5, 22.5],
    );
}

#[test]
fn a_hidden_fragment_leaves_the_planes() {
    let job = job(Options::new()).with(|draw| (draw.depth, draw.instances) = (true, 2));
    job.expect(&[Msl], |outcome| texels(outcome, "sum"), vec![11.5, 23.5]);
}

#[test]
fn the_outputs_ask_for_an_interlock() {
    let job = job(Options::new());
    assert!(job.listing(Msl).contains("raster_order_group(0)"));
    for (target, needed) in [(Spirv, "FragmentShaderPixelInterlockEXT"), (Glsl450, "GL_ARB_fragment_shader_interlock")]
    {
        let program = job.validate(target).unwrap();
        let fragment = program.shaders()[1].reflection();
        assert!(fragment.capabilities().iter().any(|capability| capability.name() == needed));
        let plane = fragment.resource("step").unwrap();
        assert_eq!((plane.kind(), plane.binding()), (ResourceKind::StorageImage, Some(3)));
        assert_eq!(plane.ty().image().unwrap().format(), Some(ImageFormat::R32ui));
    }
    assert!(job.translate(Essl320).unwrap_err().to_string().contains("lacks fragment shader interlock"));
}
