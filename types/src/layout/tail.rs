//! The methods of a block that ends in an array whose length the host chooses.

use super::{Plain, as_bytes, from_bytes};

/// Takes the block's struct, the array's offset, the type that fills its stride, the type of the value at the start of
/// that, and the function that makes the first from a plain value.
#[doc(hidden)]
#[macro_export]
macro_rules! __tail {
    ($name:ident $offset:literal $element:ident: $ty:ty = $new:path) => {
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        impl $name {
            /// The bytes that the block takes when its last array has `length` elements.
            #[must_use]
            pub const fn size_for(length: usize) -> usize {
                $offset + ::core::mem::size_of::<$element>() * length
            }

            /// An element of the last array, with its padding.
            #[must_use]
            pub fn element(value: impl $crate::layout::Convert<$ty>) -> $element {
                $new(value)
            }

            /// The bytes of the whole block, usually as a `Vec<u8>`, with these plain values in its last array.
            #[must_use]
            pub fn with_elements<__Bytes: ::core::default::Default + for<'a> ::core::iter::Extend<&'a u8>>(
                &self,
                values: impl ::core::iter::IntoIterator<Item = impl $crate::layout::Convert<$ty>>,
            ) -> __Bytes {
                $crate::__private::with_elements(&self.as_bytes()[..$offset], values.into_iter().map(Self::element))
            }

            /// The elements of the last array, from the bytes of the whole block.
            pub fn elements(bytes: &[u8]) -> impl ::core::iter::ExactSizeIterator<Item = $ty> + use<'_> {
                $crate::__private::elements(bytes, $offset, ::core::mem::size_of::<$element>())
            }
        }
    };
}

/// `head`, and then the bytes of each element.
pub fn with_elements<Bytes: Default + for<'a> Extend<&'a u8>>(
    head: &[u8],
    elements: impl Iterator<Item = impl Plain>,
) -> Bytes {
    let mut bytes = Bytes::default();
    bytes.extend(head);
    for element in elements {
        bytes.extend(as_bytes(&[element]));
    }
    bytes
}

/// The value at the start of each whole stride from `offset` on.
pub fn elements<T: Plain>(bytes: &[u8], offset: usize, stride: usize) -> impl ExactSizeIterator<Item = T> {
    let strides = bytes.get(offset..).unwrap_or_default().chunks_exact(stride);
    strides.map(|bytes| from_bytes(bytes).expect("a stride holds its element"))
}
