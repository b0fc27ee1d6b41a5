//! The table of a vertex struct.

use crate::reflection::Scalar;

/// One row of `Vertex::ATTRIBUTES`. A matrix has a row for each column, and an array for each element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// The name of the input in the source.
    pub name: &'static str,
    /// The location. In Metal, it is the attribute's index.
    pub location: u32,
    /// The bytes from the start of the vertex.
    pub offset: u32,
    /// The type of the components.
    pub scalar: Scalar,
    /// The number of components, from 1 to 4.
    pub components: u32,
}

#[doc(hidden)]
pub const fn attribute(name: &'static str, location: u32, offset: u32, scalar: Scalar, components: u32) -> Attribute {
    Attribute { name, location, offset, scalar, components }
}
