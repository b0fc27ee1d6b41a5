//! `plane_images`, which needs a fragment shader interlock.

use shadebake_tests::{Format, Job, Options, Outcome, Shape, Target, Texture};

#[test]
fn overlapping_fragments_change_a_plane_in_order() {
    let job = Job::pair(
        "#version 300 es
        in vec4 position_in; flat out uint digit;
        void main() { gl_Position = position_in; digit = uint(gl_InstanceID + 1); }",
        "#version 300 es
        #extension GL_ANGLE_shader_pixel_local_storage : require
        layout(binding = 0, r32ui) uniform highp upixelLocalANGLE digits;
        flat in highp uint digit;
        void main() { pixelLocalStoreANGLE(digits, pixelLocalLoadANGLE(digits) * 10u + digit); }",
    );
    let job = job.size(2, 1).with(|draw| draw.instances = 3).options(Options::new().plane_images(true));
    let texels = |outcome: &Outcome| [0, 1].map(|x| outcome.images["digits"].texel(x, 0)[0]);
    let digits = Texture::new(Shape::D2, Format::R32ui, [2, 1, 1], [8, 9]);
    job.texture("digits", digits).expect(&[Target::Spirv], texels, [8123.0, 9123.0]);
}
