//! glam's vectors, quaternions and matrices, in whichever version the parent module calls `library`.

use super::library::*;
use crate::layout::{Array, Convert, RowMajor};

macro_rules! families {
    ($($scalar:ty: $two:ident $three:ident $four:ident;)*) => {
        vectors! { $([] $two: [$scalar; 2]; [] $three: [$scalar; 3]; [] $four: [$scalar; 4];)* }
    };
}

families! {
    f32: Vec2 Vec3 Vec4;
    f64: DVec2 DVec3 DVec4;
    i32: IVec2 IVec3 IVec4;
    u32: UVec2 UVec3 UVec4;
}

vectors! { [] Vec3A: [f32; 3]; }

macro_rules! quaternions {
    ($($quaternion:ident $scalar:ty;)*) => {$(
        by_into! { [] $quaternion => [$scalar; 4]; }

        impl Convert<$quaternion> for [$scalar; 4] {
            fn convert(self) -> $quaternion {
                $quaternion::from_array(self)
            }
        }
    )*};
}

quaternions! { Quat f32; DQuat f64; }

macro_rules! matrices {
    ($($matrix:ident $scalar:ident $c:literal x $r:literal;)*) => {$(
        matrix!($matrix: $scalar, $c x $r, |it| it.to_cols_array_2d(), |it| $matrix::from_cols_array_2d(&it));
    )*};
}

matrices! {
    Mat2 f32 2 x 2; Mat3 f32 3 x 3; Mat3A f32 3 x 3; Mat4 f32 4 x 4; Affine2 f32 3 x 2; Affine3A f32 4 x 3;
    DMat2 f64 2 x 2; DMat3 f64 3 x 3; DMat4 f64 4 x 4;
}
