//! What miniquad 0.4 must be told about a program that has `preset = miniquad`.

use alloc::vec::Vec;

use miniquad_0_4::{ShaderMeta, UniformBlockLayout, UniformDesc, UniformType};

use crate::reflection::{Resource, ResourceKind, Scalar, Type, Uniform};
use crate::{GlslVersion, ProgramReflection};

/// OpenGL finds no uniform whose name starts with `gl_`, and miniquad then only steps over its bytes.
const PADDING: &str = "gl_padding";

/// The uniforms and images, by their names in the output for `version`.
///
/// miniquad's OpenGL back end reads each uniform straight after the one before. So the list has an entry for each gap
/// in `DefaultBlock`, and that struct serves both back ends. An image's position in the list is its `gl_slot`.
///
/// # Panics
///
/// Panics if a uniform has a type that the preset refuses.
#[must_use]
pub fn shader_meta(program: &ProgramReflection, version: GlslVersion) -> ShaderMeta {
    let mut placed: Vec<(u32, &Uniform)> =
        program.uniforms().iter().filter_map(|uniform| Some((uniform.offset()?, uniform))).collect();
    placed.sort_by_key(|(offset, _)| *offset);
    let mut uniforms = Vec::new();
    let mut end = 0;
    for (offset, uniform) in placed {
        let gap = offset as usize - end;
        if gap > 0 {
            uniforms.push(UniformDesc::new(PADDING, UniformType::Float1).array(gap / 4));
        }
        let ty = uniform_type(uniform.ty()).unwrap_or_else(|| panic!("miniquad cannot set `{}`", uniform.name()));
        let count = uniform.ty().count().unwrap_or(1) as usize;
        uniforms.push(UniformDesc::new(uniform.glsl_name(version), ty).array(count));
        end = offset as usize + ty.size() * count;
    }
    let mut images: Vec<&Resource> =
        program.resources().iter().filter(|resource| resource.kind() == ResourceKind::CombinedSampler).collect();
    images.sort_by_key(|image| image.gl_slot());
    let images = images.into_iter().map(|image| image.glsl_name(version).into()).collect();
    ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images }
}

fn uniform_type(ty: &Type) -> Option<UniformType> {
    use UniformType::*;
    match (ty.scalar()?, ty.columns(), ty.rows() as usize) {
        (Scalar::F32, 4, 4) => Some(Mat4),
        // std140 pads the elements of any other array, and OpenGL reads them packed.
        (_, _, ..4) if !ty.array().is_empty() => None,
        (Scalar::F32, 1, rows) => Some([Float1, Float2, Float3, Float4][rows - 1]),
        (Scalar::I32, 1, rows) => Some([Int1, Int2, Int3, Int4][rows - 1]),
        _ => None,
    }
}
