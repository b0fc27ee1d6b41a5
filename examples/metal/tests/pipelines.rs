//! Has Metal compile a program with each feature, and make its pipelines.

use objc2_metal::*;
use shadebake_metal::{ArgumentBuffer, Device, Library, PatchPipeline, Result, mesh_pipeline};
use shadebake_translator::{Options, Program, Reflection, Source, Target, translate};

const FORMAT: MTLPixelFormat = MTLPixelFormat::RGBA8Unorm;
const FRAGMENT: (&str, &str) = (
    "frag",
    "layout(location = 0) in mediump vec2 uv; layout(location = 0) out vec4 color;
    void main() { mediump vec2 twice = uv * 2.0; color = twice.xyxy; }",
);

type Make<'a> = &'a dyn Fn(&Device, &Program, &Library, &[&Reflection]) -> Result<()>;

/// The library is always compiled. A virtual machine's GPU may lack what the pipeline needs, which is then said.
fn check(extension: &str, stages: &[(&str, &str)], is_supported: fn(&Device) -> bool, make: Make<'_>) -> Result<()> {
    let source = |(stage, text): &(&str, &str)| {
        Source::new(format!("test.{stage}"), format!("#version 460\n#extension GL_{extension} : enable\n{text}"))
    };
    let sources: Vec<Source> = stages.iter().map(source).collect();
    let options = Options::new().targets([Target::Msl]).half(true);
    let program = translate(&sources, &options, &mut |_| Err("there are no includes".to_owned()))?;
    let stages: Vec<&Reflection> = program.shaders().iter().map(|shader| shader.reflection()).collect();
    let device = MTLCreateSystemDefaultDevice().ok_or("there is no GPU")?;
    let library = Library::new(&device, program.msl().ok_or("there is no MSL")?, &stages)?;
    if !is_supported(&device) {
        println!("::warning::{} cannot make a pipeline with GL_{extension}", device.name());
        return Ok(());
    }
    make(&device, &program, &library, &stages)
}

fn has_metal_3(device: &Device) -> bool {
    device.supportsFamily(MTLGPUFamily::Metal3)
}

fn kernel(extension: &str, text: &str, is_supported: fn(&Device) -> bool) -> Result<()> {
    let text = format!("layout(local_size_x = 1) in; layout(binding = 0) buffer Out {{ vec4 v[]; }};\n{text}");
    check(extension, &[("comp", &text)], is_supported, &|device, program, library, stages| {
        for layout in program.reflection().metal_argument_buffers() {
            let buffer = device.newBufferWithLength_options(16, MTLResourceOptions::empty()).ok_or("no buffer")?;
            let out = program.reflection().resource("Out").ok_or("no block")?;
            ArgumentBuffer::new(device, layout)?.set_buffers(out, &[&buffer])?;
        }
        library.kernel(stages[0], None).map(drop)
    })
}

#[test]
fn argument_buffers() -> Result<()> {
    let text = "layout(binding = 2) uniform sampler2D maps[];
        void main() { v[0] = textureLod(maps[nonuniformEXT(v.length())], vec2(0), 0.0); }";
    kernel("EXT_nonuniform_qualifier", text, has_metal_3)
}

#[test]
fn buffer_references() -> Result<()> {
    let text =
        "layout(buffer_reference) buffer Cell { vec4 value; }; layout(push_constant) uniform Push { Cell cell; };
        void main() { v[0] = cell.value++; }";
    kernel("EXT_buffer_reference", text, has_metal_3)
}

#[test]
fn ray_queries() -> Result<()> {
    let text = "layout(binding = 1) uniform accelerationStructureEXT scene;
        void main() {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, v[0].xyz, 0.0, vec3(1), 9.0);
            while (rayQueryProceedEXT(query)) {}
            v[0].w = rayQueryGetIntersectionTEXT(query, true);
        }";
    kernel("EXT_ray_query", text, |device| device.supportsRaytracing())
}

#[test]
fn meshes() -> Result<()> {
    let task = "layout(local_size_x = 1) in; taskPayloadSharedEXT float depth;
        void main() { depth = 0.5; EmitMeshTasksEXT(1, 1, 1); }";
    let mesh = "layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;
        taskPayloadSharedEXT float depth; layout(location = 0) out vec2 uv[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            SetMeshOutputsEXT(3, 1);
            uv[i] = vec2(i & 1, i >> 1);
            gl_MeshVerticesEXT[i].gl_Position = vec4(i & 1, i >> 1, depth, 1);
            gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        }";
    check("EXT_mesh_shader", &[("task", task), ("mesh", mesh), FRAGMENT], has_metal_3, &|_, _, library, stages| {
        mesh_pipeline(library, stages, FORMAT).map(drop)
    })
}

#[test]
fn tessellation() -> Result<()> {
    let vertex = "void main() { gl_Position = vec4(gl_VertexIndex); }";
    let control = "layout(vertices = 1) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
            gl_TessLevelOuter = float[](2, 2, 2, 2);
            gl_TessLevelInner = float[](2, 2);
        }";
    let evaluation = "layout(quads) in; layout(location = 0) out vec2 uv;
        void main() { uv = gl_TessCoord.xy; gl_Position = gl_in[0].gl_Position + uv.xyxy; }";
    let stages = [("vert", vertex), ("tesc", control), ("tese", evaluation), FRAGMENT];
    check("ARB_tessellation_shader", &stages, |_| true, &|_, _, library, stages| {
        PatchPipeline::new(library, stages.try_into()?, None, FORMAT).map(drop)
    })
}
