//! The values that the default block starts with.

use shadebake_types::reflection::{Number, Scalar, Uniform};

/// One scalar of an initializer.
#[derive(Clone, PartialEq)]
pub struct Initial {
    pub offset: u32,
    pub scalar: Scalar,
    pub value: Number,
}

/// The scalars of the initializers of `uniforms`, each at its offset in the default block.
pub fn initial_values(uniforms: &[Uniform]) -> Vec<Initial> {
    uniforms.iter().filter_map(of_uniform).flatten().collect()
}

/// The reflection takes a uniform apart down to one level of array, and its matrices are column-major.
fn of_uniform(uniform: &Uniform) -> Option<impl Iterator<Item = Initial>> {
    let ty = uniform.ty();
    let start = uniform.offset()?;
    let scalar = ty.scalar()?;
    let array_stride = ty.array().first().and_then(|level| level.stride()).unwrap_or(0);
    let matrix_stride = ty.matrix_stride().unwrap_or(0);
    Some((0..).zip(uniform.initializer()).map(move |(at, &value): (u32, _)| {
        let vector = at / ty.rows();
        let within = vector % ty.columns() * matrix_stride + at % ty.rows() * scalar.size();
        Initial { offset: start + vector / ty.columns() * array_stride + within, scalar, value }
    }))
}
