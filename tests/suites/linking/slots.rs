//! Metal's slots and OpenGL's units.

use shadebake_translator::reflection::Resource;
use shadebake_translator::{Program, Warning};

use crate::check::{pair, stage};

#[track_caller]
fn expect(program: &Program, slot: fn(&Resource) -> Option<u32>, expected: &[(&str, u32)]) {
    let resources = program.reflection().resources().iter();
    let found: Vec<(&str, u32)> = resources.filter_map(|resource| Some((resource.name(), slot(resource)?))).collect();
    assert_eq!(found, expected);
}

#[test]
fn in_set_0_a_slot_is_the_binding_and_an_array_pushes_later_ones_up() {
    let linked = stage(
        "frag",
        "layout(binding = 1) uniform sampler2D a[3]; layout(binding = 2) uniform sampler2D b;
        layout(binding = 7) uniform sampler2D c; layout(binding = 3) uniform U { int u; };",
    )
    .links();
    expect(&linked, Resource::metal_slot, &[("a", 1), ("b", 4), ("c", 7), ("U", 3)]);
    expect(&linked, Resource::metal_sampler_slot, &[("a", 1), ("b", 4), ("c", 7)]);
    expect(&linked, Resource::gl_slot, &[("a", 1), ("b", 4), ("c", 7), ("U", 3)]);
}

#[test]
fn a_set_starts_after_the_highest_slot_of_its_kind_in_any_stage() {
    let linked = pair(
        "450",
        "layout(set = 0, binding = 2) uniform A { int a; }; layout(set = 0, binding = 4) buffer B { int b; };",
        "layout(set = 2, binding = 1) uniform C { int c; }; layout(set = 2, binding = 0) uniform sampler2D s;",
    )
    .links();
    expect(&linked, Resource::metal_slot, &[("A", 2), ("B", 4), ("C", 6), ("s", 0)]);
    expect(&linked, Resource::gl_slot, &[("A", 2), ("B", 4), ("C", 4), ("s", 0)]);
}

#[test]
fn the_default_block_and_push_constants_take_the_next_buffer_slots() {
    let text = "layout(push_constant) uniform P { int p; }; uniform float loose;
        layout(set = 1, binding = 2) uniform U { int u; };";
    let linked = stage("frag", text).with(|options| options.allow([Warning::LooseUniform])).links();
    expect(&linked, Resource::metal_slot, &[("P", 4), ("U", 2), ("DefaultBlock", 3)]);
    expect(&linked, Resource::gl_slot, &[("U", 2)]);
}

#[test]
fn the_option_sets_slots_and_others_move_aside() {
    let case = stage("frag", "layout(binding = 0) uniform sampler2D ‹a›; layout(binding = 1) uniform sampler2D «b»;");
    let linked = case.clone().with(|options| options.slots([("b", 0)])).links();
    expect(&linked, Resource::metal_slot, &[("a", 1), ("b", 0)]);
    expect(&linked, Resource::gl_slot, &[("a", 1), ("b", 0)]);
    expect(&linked, Resource::binding, &[("a", 0), ("b", 1)]);
    case.with(|options| options.slots([("a", 3), ("b", 3)]))
        .fails("invalid_option", "`slots` gives both `b` and `a` Metal texture slot 3");
}

#[test]
fn the_option_names_a_resource() {
    let case = stage("frag", "uniform Camera { int a; } camera;");
    expect(&case.clone().with(|options| options.slots([("camera", 5)])).links(), Resource::gl_slot, &[("Camera", 5)]);
    case.with(|options| options.slots([("Camra", 5)]))
        .fails("invalid_option", "`slots` names `Camra`, which the program lacks");
}
