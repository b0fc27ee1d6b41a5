//! Task and mesh shaders.

use objc2::runtime::ProtocolObject;
use objc2_metal::*;
use shadebake_types::{Reflection, Stage};

use crate::{Library, Owned, Result, size};

/// The pipeline of a mesh shader, with its task and fragment shaders if it has them, for one colour target.
pub fn mesh_pipeline(
    library: &Library,
    stages: &[&Reflection],
    format: MTLPixelFormat,
) -> Result<Owned<dyn MTLRenderPipelineState>> {
    let descriptor = MTLMeshRenderPipelineDescriptor::new();
    for stage in stages {
        let function = library.function(stage)?;
        // SAFETY: each function is of the kind that its setter takes.
        unsafe {
            match stage.stage() {
                Stage::Task => descriptor.setObjectFunction(Some(&function)),
                Stage::Mesh => descriptor.setMeshFunction(Some(&function)),
                _ => descriptor.setFragmentFunction(Some(&function)),
            }
        }
    }
    // SAFETY: there are 8 attachments.
    unsafe { descriptor.colorAttachments().objectAtIndexedSubscript(0) }.setPixelFormat(format);
    let device = library.0.device();
    Ok(device.newRenderPipelineStateWithMeshDescriptor_options_reflection_error(
        &descriptor,
        MTLPipelineOption::None,
        None,
    )?)
}

/// Does what `vkCmdDrawMeshTasksEXT` does.
pub fn draw_meshes(encoder: &ProtocolObject<dyn MTLRenderCommandEncoder>, stages: &[&Reflection], groups: [u32; 3]) {
    let threads = |wanted| stages.iter().find(|stage| stage.stage() == wanted)?.workgroup_size();
    let [object, mesh] = [Stage::Task, Stage::Mesh].map(|stage| size(threads(stage).unwrap_or([1; 3])));
    encoder.drawMeshThreadgroups_threadsPerObjectThreadgroup_threadsPerMeshThreadgroup(size(groups), object, mesh);
}
