//! What the reflection says.

use shadebake_translator::reflection::*;
use shadebake_translator::{Stage, Target, VulkanVersion};

use crate::check::{pair, program, stage};

fn reflect(extension: &str, text: &str) -> Reflection {
    stage(extension, text).links().shaders()[0].reflection().clone()
}

fn offsets(ty: &Type) -> Vec<(&str, u32)> {
    ty.members().iter().map(|member| (member.name(), member.offset().unwrap())).collect()
}

#[test]
fn blocks_have_offsets_strides_and_sizes() {
    let found = reflect(
        "frag",
        "struct Knot { float weights[2]; };
        layout(std140) uniform Rig { vec3 a; float b; mat3 spin; layout(row_major) mat2x3 rows; Knot knot; } rig;
        layout(std430) buffer Store { bool on; layout(offset = 32) dvec3 far; readonly Knot knots[]; };",
    );
    let rig = found.resource("rig").unwrap();
    let store = found.resource("Store").unwrap();
    assert_eq!((rig.name(), rig.kind(), rig.packing()), ("Rig", ResourceKind::UniformBlock, Some(Packing::Std140)));
    assert_eq!(offsets(rig.ty()), [("a", 0), ("b", 12), ("spin", 16), ("rows", 64), ("knot", 112)]);
    assert_eq!(rig.ty().size(), Some(144));
    let rows = rig.ty().member("rows").unwrap().ty();
    assert_eq!((rows.columns(), rows.rows(), rows.is_row_major(), rows.matrix_stride()), (2, 3, true, Some(16)));

    assert_eq!(offsets(store.ty()), [("on", 0), ("far", 32), ("knots", 56)]);
    let knots = store.ty().member("knots").unwrap();
    assert_eq!((knots.ty().count(), knots.ty().array()[0].stride()), (None, Some(8)));
    assert_eq!((knots.access(), store.access()), (Some(Access::ReadOnly), Some(Access::ReadWrite)));
    let stride = |knot: &Member| knot.ty().members()[0].ty().array()[0].stride();
    assert_eq!([rig.ty().member("knot").unwrap(), knots].map(stride), [Some(16), Some(4)]);
}

#[test]
fn images_and_samplers_have_their_kind_shape_and_format() {
    let found = reflect(
        "frag",
        "uniform samplerCubeArrayShadow a; uniform utexture2DMS b[2][3]; uniform sampler c; uniform samplerBuffer d;
        layout(r32i) writeonly uniform iimage3D e; layout(rgba8) uniform imageBuffer f;
        layout(input_attachment_index = 2) uniform subpassInput g;",
    );
    let kinds: Vec<ResourceKind> = found.resources().iter().map(Resource::kind).collect();
    {
        use ResourceKind::*;
        let expected =
            [CombinedSampler, Texture, Sampler, UniformTexelBuffer, StorageImage, StorageTexelBuffer, SubpassInput];
        assert_eq!(kinds, expected);
    }
    let resource = |name| found.resource(name).unwrap();
    let [a, b, e] = ["a", "b", "e"].map(|name| resource(name).ty().image().unwrap());
    assert_eq!((a.dimension(), a.is_arrayed(), a.is_shadow()), (ImageDimension::Cube, true, true));
    assert_eq!((b.scalar(), b.is_multisampled(), resource("b").ty().count()), (Scalar::U32, true, Some(6)));
    assert_eq!((e.format(), resource("e").access()), (Some(ImageFormat::R32i), Some(Access::WriteOnly)));
    assert_eq!(resource("g").input_attachment(), Some(2));
}

#[test]
fn loose_uniforms_are_listed_as_opengl_lists_them() {
    let found = reflect(
        "frag",
        "struct Light { vec3 colour; sampler2D map; float gains[2]; };
        layout(location = 3) uniform Light lights[2]; uniform ivec2 size = ivec2(4, -5);",
    );
    let row = |uniform: &Uniform| (uniform.name().to_owned(), uniform.offset(), uniform.location(), uniform.gl_slot());
    let expected = [
        ("lights[0].colour", Some(0), Some(3), None),
        ("lights[0].map", None, Some(4), Some(0)),
        ("lights[0].gains", Some(16), Some(5), None),
        ("lights[1].colour", Some(48), Some(7), None),
        ("lights[1].map", None, Some(8), Some(1)),
        ("lights[1].gains", Some(64), Some(9), None),
        ("size", Some(96), None, None),
    ];
    let rows: Vec<_> = found.uniforms().iter().map(row).collect();
    assert_eq!(rows, expected.map(|(name, offset, location, slot)| (name.to_owned(), offset, location, slot)));
    assert_eq!(found.uniform("size").unwrap().initializer(), [Number::Int(4), Number::Int(-5)]);
    assert_eq!(found.default_block().unwrap().ty().size(), Some(112));
    assert_eq!(found.resource("lights.map").unwrap().ty().count(), Some(2));
}

#[test]
fn counters_are_the_members_of_a_buffer() {
    let found = reflect(
        "frag",
        "layout(binding = 2, offset = 8) uniform atomic_uint a; layout(binding = 2) uniform atomic_uint b[3];",
    );
    let [buffer] = found.resources() else { panic!("{found:?}") };
    assert_eq!((buffer.kind(), buffer.binding(), buffer.gl_slot()), (ResourceKind::AtomicCounters, Some(2), Some(2)));
    assert_eq!((offsets(buffer.ty()), buffer.ty().size()), (vec![("a", 8), ("b", 12)], Some(24)));
}

#[test]
fn only_code_that_runs_uses_anything() {
    let declarations = "uniform Both { float a; }; uniform Late { float b; }; uniform Never { float c; };";
    let linked = pair(
        "330",
        &format!("{declarations} in float unused; void dead() {{ c; unused; }} void main() {{ gl_Position.x = a; }}"),
        &format!("{declarations} float f() {{ return b; }} void main() {{ gl_FragDepth = a + f(); }}"),
    )
    .links();
    let stages: Vec<&[Stage]> = linked.reflection().resources().iter().map(Resource::stages).collect();
    assert_eq!(stages, [&[Stage::Vertex, Stage::Fragment][..], &[Stage::Fragment], &[]]);
    let vertex = linked.shaders()[0].reflection();
    assert!(!vertex.resource("Late").unwrap().is_used() && !vertex.input("unused").unwrap().is_used());
}

#[test]
fn varyings_have_their_qualifiers() {
    let linked =
        pair("300 es", "in lowp vec2 p; flat out mediump ivec3 a; invariant centroid out vec2 b[2];", "").links();
    let vertex = linked.shaders()[0].reflection();
    let p = vertex.input("p").unwrap();
    let a = vertex.output("a").unwrap();
    let b = vertex.output("b").unwrap();
    assert_eq!((vertex.version(), vertex.is_es()), (300, true));
    assert_eq!((p.interpolation(), p.ty().precision()), (None, Some(Precision::Low)));
    assert_eq!((a.interpolation(), a.ty().name(), a.ty().rows()), (Some(Interpolation::Flat), "ivec3", 3));
    assert_eq!((b.is_centroid(), b.is_invariant(), b.location(), b.location_count()), (true, true, 1, 2));
}

#[test]
fn a_compute_shader_has_its_size_memory_and_constants() {
    let found = reflect(
        "comp",
        "layout(local_size_x = 8, local_size_y = 2, local_size_y_id = 5) in;
        layout(constant_id = 1) const int COUNT = 3; layout(constant_id = 2) const float IDLE = 0.5;
        shared float first; shared vec4 list[COUNT]; shared mat4 idle;
        void main() { first = list[0].x; }",
    );
    assert_eq!((found.workgroup_size(), found.workgroup_size_ids()), (Some([8, 2, 1]), [None, Some(5), None]));
    assert_eq!(found.shared_memory_size(), 64);
    assert_eq!(found.shared_variables().iter().map(SharedVariable::is_used).collect::<Vec<_>>(), [true, true, false]);
    let constant = |name| found.specialization_constant(name).map(|it| (it.id(), it.default(), it.is_used()));
    assert_eq!(constant("COUNT"), Some((1, Number::Int(3), true)));
    assert_eq!(constant("IDLE"), Some((2, Number::Float(0.5), false)));
}

#[test]
fn geometry_and_tessellation_have_their_modes() {
    let stages = [
        ("vert", "out float gl_ClipDistance[3]; void main() { gl_ClipDistance[0] = gl_CullDistance[1] = 1.0; }"),
        ("tesc", "layout(vertices = 4) out;"),
        ("tese", "layout(quads, fractional_odd_spacing, cw, point_mode) in;"),
        ("geom", "layout(points, invocations = 2) in; layout(line_strip, max_vertices = 5) out;"),
    ];
    let linked = program("450", &stages).links();
    let [vertex, control, evaluation, geometry] = [0, 1, 2, 3].map(|at| linked.shaders()[at].reflection());
    assert_eq!((vertex.clip_distances(), vertex.cull_distances(), control.output_vertices()), (3, 2, Some(4)));
    assert_eq!(
        (evaluation.input_primitive(), evaluation.spacing(), evaluation.winding(), evaluation.point_mode()),
        (Some(Primitive::Quads), Some(Spacing::FractionalOdd), Some(Winding::Clockwise), true)
    );
    assert_eq!(
        (geometry.input_primitive(), geometry.output_primitive(), geometry.output_vertices(), geometry.invocations()),
        (Some(Primitive::Points), Some(Primitive::LineStrip), Some(5), Some(2))
    );
}

#[test]
fn a_fragment_shader_says_what_it_does() {
    let flags = |text: &str| {
        let found = reflect("frag", &format!("uniform sampler2D s; out vec4 c; {text}"));
        [found.uses_derivatives(), found.uses_discard(), found.uses_precise(), found.early_fragment_tests()]
    };
    assert_eq!(flags("void dead() { discard; } void main() { c = textureLod(s, vec2(0), 0.0); }"), [false; 4]);
    assert_eq!(flags("void main() { c = texture(s, vec2(0)); }"), [true, false, false, false]);
    let clamped = "#extension GL_ARB_sparse_texture_clamp : require
        uniform sampler2D s; out vec4 c; void main() { c = textureClampARB(s, vec2(0), 1.0); }";
    assert!(reflect("frag", clamped).uses_derivatives());
    assert_eq!(flags("void main() { if (fwidth(gl_FragCoord.x) > 1.0) discard; }"), [true, true, false, false]);
    assert_eq!(flags("layout(early_fragment_tests) in; precise c;"), [false, false, true, true]);
}

#[test]
fn each_target_says_what_it_needs() {
    let text = "layout(local_size_x = 1) in; layout(binding = 1) buffer B { double d; int list[]; };
        void main() { d += 1.0; }";
    let found = reflect("comp", text);
    assert_eq!((found.vulkan_version(), found.metal_version()), (Some(VulkanVersion::V1_0), None));
    assert!(found.capabilities().iter().any(|needed| (needed.target(), needed.name()) == (Target::Spirv, "Float64")));

    let sized = text.replace("double", "float").replace("1.0", "list.length()");
    let linked = stage("comp", &sized).with(|options| options.targets([Target::Msl])).links();
    let shader = &linked.shaders()[0];
    let found = linked.shaders()[0].reflection();
    assert_eq!((found.vulkan_version(), found.metal_sizes_slot()), (None, Some(2)));
    assert!(shader.msl().unwrap().contains(&format!(" {}(", found.metal_entry().unwrap())));
}
