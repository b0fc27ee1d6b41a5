//! Mesh and ray stages, and what only Vulkan binds.

use shadebake_translator::reflection::{Packing, Primitive, ResourceKind, Scalar};
use shadebake_translator::{ClipSpace, Stage};

use crate::check::{Case, program};

const MISMATCH: &str = "stage_mismatch";

fn with_extension(extension: &str, stages: &[(&str, &str)]) -> Case {
    let texts: Vec<String> =
        stages.iter().map(|(_, text)| format!("#extension {extension} : require\n{text}")).collect();
    program("460", &stages.iter().zip(&texts).map(|((stage, _), text)| (*stage, text.as_str())).collect::<Vec<_>>())
}

fn meshes(task: Option<&str>, mesh: &str, fragment: &str) -> Case {
    let task = task.map(|task| format!("layout(local_size_x = 2) in; {task}"));
    let mesh =
        format!("layout(local_size_x = 4) in; layout(triangles, max_vertices = 3, max_primitives = 1) out; {mesh}");
    let stages = task.iter().map(|task| ("task", task.as_str())).chain([("mesh", &*mesh), ("frag", fragment)]);
    with_extension("GL_EXT_mesh_shader", &stages.collect::<Vec<_>>())
}

fn rays(stages: &[(&str, &str)]) -> Case {
    with_extension("GL_EXT_ray_tracing", stages)
}

#[test]
fn a_mesh_program_has_its_modes_and_locations() {
    let linked = meshes(
        Some("taskPayloadSharedEXT vec4 payload[2];"),
        "out vec2 uv[]; perprimitiveEXT out int id[];",
        "perprimitiveEXT flat in int id; in vec2 uv;",
    )
    .links();
    let [task, mesh, fragment] = [0, 1, 2].map(|at| linked.shaders()[at].reflection());
    assert_eq!((task.workgroup_size(), task.task_payload_size()), (Some([2, 1, 1]), 32));
    assert_eq!(
        (mesh.output_primitive(), mesh.output_vertices(), mesh.output_primitives()),
        (Some(Primitive::Triangles), Some(3), Some(1))
    );
    for id in [mesh.output("id").unwrap(), fragment.input("id").unwrap()] {
        assert_eq!((id.location(), id.location_count(), id.is_per_primitive()), (1, 1, true));
    }
}

#[test]
fn per_primitive_must_agree() {
    let fragment = "layout(location = 0) in float «v»; void main() { gl_FragDepth = v; }";
    meshes(None, "layout(location = 0) perprimitiveEXT out float ‹v›[];", fragment).fails(
        MISMATCH,
        "`v` is not `perprimitiveEXT` in the fragment shader, but is `perprimitiveEXT` in the mesh shader",
    );
}

#[test]
fn the_payloads_of_task_and_mesh_must_agree() {
    let mesh = "taskPayloadSharedEXT uint «count»; void main() { SetMeshOutputsEXT(count, 1); }";
    meshes(Some("taskPayloadSharedEXT uint other;"), mesh, "").links();
    meshes(Some("taskPayloadSharedEXT float ‹count›;"), mesh, "")
        .fails(MISMATCH, "`count` is `uint` in the mesh shader, but is `float` in the task shader");
    meshes(Some(""), mesh, "").fails(MISMATCH, "`count` is read, but the task shader has no payload");
}

#[test]
fn kinds_of_pipeline_do_not_mix() {
    let vertex = || program("460", &[("vert", "")]);
    vertex().and(meshes(None, "", "")).fails("invalid_program", "a mesh shader cannot be linked with a vertex shader");
    vertex()
        .and(rays(&[("rahit", "")]))
        .fails("invalid_program", "an any-hit shader cannot be linked with a vertex shader");
    with_extension("GL_EXT_mesh_shader", &[("task", "layout(local_size_x = 1) in;"), ("frag", "")])
        .fails("invalid_program", "a task shader needs a mesh shader after it");
}

#[test]
fn clip_space_needs_whole_positions_from_a_mesh_shader() {
    meshes(None, "void main() { «gl_MeshVerticesEXT[0].gl_Position».y = 1.0; }", "")
        .with(|options| options.clip_space(ClipSpace::Opengl))
        .fails("unsupported", "`clip_space` needs a mesh shader to write `gl_Position` whole, and never to read it");
}

#[test]
fn ray_stages_repeat_and_share_their_bindings() {
    let scene = "uniform accelerationStructureEXT scene; layout(location = 0) rayPayloadEXT vec3 colour;
        void main() { traceRayEXT(scene, 0, 1, 0, 0, 0, vec3(0), 0.0, vec3(1), 1.0, 0); }";
    let record = |ty| format!("layout(shaderRecordEXT) buffer Record {{ {ty} value; }};");
    let first = format!("layout(binding = 0) buffer First {{ int a; }}; {scene}");
    let linked =
        rays(&[("rmiss", &record("vec3")), ("rchit", scene), ("rmiss", &record("int")), ("rgen", &first)]).links();
    let found: Vec<_> =
        linked.reflection().resources().iter().map(|it| (it.name(), it.kind(), it.binding(), it.stages())).collect();
    let expected = [
        ("First", ResourceKind::StorageBlock, Some(0), &[][..]),
        ("scene", ResourceKind::AccelerationStructure, Some(1), &[Stage::RayGeneration, Stage::ClosestHit]),
        ("Record", ResourceKind::ShaderRecord, None, &[]),
        ("Record", ResourceKind::ShaderRecord, None, &[]),
    ];
    assert_eq!(found, expected);
    let member = |at: usize| linked.shaders()[at].reflection().resources()[0].ty().members()[0].ty().name();
    assert_eq!([0, 2].map(member), ["vec3", "int"]);
}

#[test]
fn a_reference_is_an_address_and_its_block_is_listed_once() {
    let text = "layout(buffer_reference) buffer Node;
        layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node { float value; Node next; };
        layout(push_constant) uniform Push { int count; Node head; };";
    let linked = with_extension("GL_EXT_buffer_reference", &[("vert", text), ("frag", text)]).links();
    let [push] = linked.reflection().resources() else { panic!("{:?}", linked.reflection()) };
    let head = push.ty().member("head").unwrap();
    assert_eq!((head.offset(), head.ty().name(), head.ty().scalar()), (Some(8), "Node", Some(Scalar::U64)));
    let [node] = linked.shaders()[0].reflection().buffer_references() else { panic!("{:?}", linked.shaders()[0]) };
    assert_eq!((node.packing(), node.alignment(), node.ty().size()), (Packing::Std430, 8, Some(16)));
    assert!(head.ty().is_reference() && node.ty().member("next").unwrap().ty().is_reference());
}
