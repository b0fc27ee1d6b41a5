//! Numbers as the bytes of a buffer.

/// A number that a buffer can hold.
pub trait Plain: Copy {
    /// Appends its bytes.
    fn write(self, bytes: &mut Vec<u8>);
    /// Reads it from exactly its bytes.
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! plain {
    ($($number:ty)*) => {$(
        impl Plain for $number {
            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_ne_bytes());
            }

            fn read(bytes: &[u8]) -> Self {
                Self::from_ne_bytes(bytes.try_into().expect("the number's size"))
            }
        }
    )*};
}

plain!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

/// The bytes of `values`, end to end. `[bytes(..), bytes(..)].concat()` mixes types.
pub fn bytes<T: Plain>(values: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.into_iter().for_each(|value| value.write(&mut bytes));
    bytes
}

/// The numbers in `bytes`.
pub fn values<T: Plain>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(T::read).collect()
}
