//! The generated constants.

use shadebake_typed_tests::shaders::{counts, lit};

#[test]
fn resources_have_their_numbers_in_each_target() {
    assert_eq!([lit::set::CAMERA, lit::set::UBO_VERTEX, lit::set::SHADOW_MAP], [0, 1, 1]);
    assert_eq!([lit::binding::UBO_VERTEX, lit::binding::UBO_FRAGMENT, lit::binding::SHADOW_MAP], [0, 1, 2]);
    assert_eq!([lit::metal_slot::UBO_FRAGMENT, lit::metal_slot::PUSH_CONSTS_VERTEX], [2, 3]);
    assert_eq!([lit::metal_sampler_slot::SHADOW_MAP, lit::gl_slot::SHADOW_MAP, lit::gl_slot::UBO_VERTEX], [2, 2, 1]);
}

#[test]
fn attributes_and_outputs_have_their_locations() {
    use lit::vertex::location::{BASIS, JOINT_INDICES};
    assert_eq!([BASIS, JOINT_INDICES, lit::fragment::location::COLOUR], [1, 4, 1]);
}

#[test]
fn specialization_constants_have_ids_and_defaults() {
    use counts::compute::{WORKGROUP_SIZE, constant_id, constants};
    assert_eq!([constant_id::TAPS, constant_id::USE_FOG, constant_id::LOCAL_SIZE_Y], [3, 4, 7]);
    assert_eq!((constants::TAPS, constants::USE_FOG, WORKGROUP_SIZE), (4_i32, true, [8, 2, 1]));
}

#[test]
fn the_shaders_constants_have_plain_types() {
    use counts::compute::constants::*;
    assert_eq!((PI, PI_, LEAST), (std::f32::consts::PI, f32::NEG_INFINITY, i32::MIN));
    assert_eq!((K_BASIS, CORNERS), ([[1.0_f32, 2.0, 3.0], [4.0, 5.0, 6.0]], [[1_u32, 2], [3, 4]]));
}
