//! Sets uniforms and attributes by the types that the driver reports.

use std::ptr;

use gl::types::{GLenum, GLint, GLuint};

use super::context::Scope;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scalar {
    Float,
    Int,
    Uint,
    Double,
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy)]
pub struct Numeric {
    scalar: Scalar,
    pub columns: usize,
    pub rows: usize,
}

/// Whether a uniform's type is one of the `image` types.
pub fn is_storage_image(ty: GLenum) -> bool {
    (gl::IMAGE_1D..=gl::UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY).contains(&ty)
}

impl Numeric {
    pub fn new(ty: GLenum) -> Option<Self> {
        use gl::*;
        let vectors = [
            (Scalar::Float, [FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4]),
            (Scalar::Int, [INT, INT_VEC2, INT_VEC3, INT_VEC4]),
            (Scalar::Int, [BOOL, BOOL_VEC2, BOOL_VEC3, BOOL_VEC4]),
            (Scalar::Uint, [UNSIGNED_INT, UNSIGNED_INT_VEC2, UNSIGNED_INT_VEC3, UNSIGNED_INT_VEC4]),
            (Scalar::Double, [DOUBLE, DOUBLE_VEC2, DOUBLE_VEC3, DOUBLE_VEC4]),
        ];
        let matrices = [
            (Scalar::Float, 2, [FLOAT_MAT2, FLOAT_MAT2x3, FLOAT_MAT2x4]),
            (Scalar::Float, 3, [FLOAT_MAT3x2, FLOAT_MAT3, FLOAT_MAT3x4]),
            (Scalar::Float, 4, [FLOAT_MAT4x2, FLOAT_MAT4x3, FLOAT_MAT4]),
            (Scalar::Double, 2, [DOUBLE_MAT2, DOUBLE_MAT2x3, DOUBLE_MAT2x4]),
            (Scalar::Double, 3, [DOUBLE_MAT3x2, DOUBLE_MAT3, DOUBLE_MAT3x4]),
            (Scalar::Double, 4, [DOUBLE_MAT4x2, DOUBLE_MAT4x3, DOUBLE_MAT4]),
        ];
        let index = |types: &[GLenum]| types.iter().position(|&known| known == ty);
        let vector =
            vectors.iter().find_map(|&(scalar, types)| Some(Self { scalar, columns: 1, rows: index(&types)? + 1 }));
        vector.or_else(|| {
            matrices
                .iter()
                .find_map(|&(scalar, columns, types)| Some(Self { scalar, columns, rows: index(&types)? + 2 }))
        })
    }

    /// Sets the current program's uniform at `location`, and the elements after it that `values` has room for.
    pub fn set_uniform(self, location: GLint, values: &[f64]) {
        use gl::*;
        let count = (values.len() / (self.columns * self.rows)) as i32;
        let floats: Vec<f32> = values.iter().map(|&value| value as f32).collect();
        let ints: Vec<i32> = values.iter().map(|&value| value as i64 as i32).collect();
        let vector = self.rows - 1;
        let matrix = (self.columns * 3 + self.rows).saturating_sub(8);
        unsafe {
            match (self.scalar, self.columns) {
                (Scalar::Int, _) => {
                    [Uniform1iv, Uniform2iv, Uniform3iv, Uniform4iv][vector](location, count, ints.as_ptr())
                }
                (Scalar::Uint, _) => {
                    [Uniform1uiv, Uniform2uiv, Uniform3uiv, Uniform4uiv][vector](location, count, ints.as_ptr().cast())
                }
                (Scalar::Float, 1) => {
                    [Uniform1fv, Uniform2fv, Uniform3fv, Uniform4fv][vector](location, count, floats.as_ptr())
                }
                (Scalar::Double, 1) => {
                    [Uniform1dv, Uniform2dv, Uniform3dv, Uniform4dv][vector](location, count, values.as_ptr())
                }
                (Scalar::Float, _) => [
                    UniformMatrix2fv,
                    UniformMatrix2x3fv,
                    UniformMatrix2x4fv,
                    UniformMatrix3x2fv,
                    UniformMatrix3fv,
                    UniformMatrix3x4fv,
                    UniformMatrix4x2fv,
                    UniformMatrix4x3fv,
                    UniformMatrix4fv,
                ][matrix](location, count, FALSE, floats.as_ptr()),
                (Scalar::Double, _) => [
                    UniformMatrix2dv,
                    UniformMatrix2x3dv,
                    UniformMatrix2x4dv,
                    UniformMatrix3x2dv,
                    UniformMatrix3dv,
                    UniformMatrix3x4dv,
                    UniformMatrix4x2dv,
                    UniformMatrix4x3dv,
                    UniformMatrix4dv,
                ][matrix](location, count, FALSE, values.as_ptr()),
            }
        }
    }

    /// The components of a location that one scalar takes.
    pub fn words(self) -> usize {
        if self.scalar == Scalar::Double { 2 } else { 1 }
    }

    /// Feeds the attribute at `location` from a new buffer of `values`, which holds `width` for each vertex.
    pub fn set_attribute(self, scope: &mut Scope, location: GLuint, width: usize, values: &[f64]) {
        let mut bytes = Vec::new();
        values.iter().for_each(|&value| match self.scalar {
            Scalar::Float => bytes.extend((value as f32).to_ne_bytes()),
            Scalar::Int | Scalar::Uint => bytes.extend((value as i64 as i32).to_ne_bytes()),
            Scalar::Double => bytes.extend(value.to_ne_bytes()),
        });
        scope.buffer(&bytes);
        let size = width as GLint;
        unsafe {
            match self.scalar {
                Scalar::Float => gl::VertexAttribPointer(location, size, gl::FLOAT, gl::FALSE, 0, ptr::null()),
                Scalar::Int => gl::VertexAttribIPointer(location, size, gl::INT, 0, ptr::null()),
                Scalar::Uint => gl::VertexAttribIPointer(location, size, gl::UNSIGNED_INT, 0, ptr::null()),
                Scalar::Double => gl::VertexAttribLPointer(location, size, gl::DOUBLE, 0, ptr::null()),
            }
            gl::EnableVertexAttribArray(location);
        }
    }
}
