//! mint's vectors, quaternions and column matrices.

use mint::*;

use crate::layout::{Array, Convert, RowMajor};

vectors! {
    [T] Vector2<T>: [T; 2];
    [T] Vector3<T>: [T; 3];
    [T] Vector4<T>: [T; 4];
    [T] Point2<T>: [T; 2];
    [T] Point3<T>: [T; 3];
    [T] Quaternion<T>: [T; 4];
}

macro_rules! matrices {
    ($($matrix:ident $c:literal x $r:literal;)*) => {$(
        matrix!($matrix<f32>: f32, $c x $r, Into::into, Into::into);
        matrix!($matrix<f64>: f64, $c x $r, Into::into, Into::into);
    )*};
}

// mint names the rows first, and GLSL the columns.
matrices! {
    ColumnMatrix2 2 x 2; ColumnMatrix2x3 3 x 2; ColumnMatrix2x4 4 x 2;
    ColumnMatrix3x2 2 x 3; ColumnMatrix3 3 x 3; ColumnMatrix3x4 4 x 3;
    ColumnMatrix4x2 2 x 4; ColumnMatrix4x3 3 x 4; ColumnMatrix4 4 x 4;
}
