//! The format of what a build keeps in `OUT_DIR` for the next build and for `include_shaders!`.
//!
//! Numbers are 64 bits, little-endian. Bytes and lists follow their length. A checksum ends the file. Only the version
//! that wrote a file reads it.

mod diagnostics;

use shadebake_translator::Stage;

/// A value that can be kept.
pub trait Record: Sized {
    fn write(&self, file: &mut Vec<u8>);

    /// Takes a value from the start of `file`, or gives `None` where the file is not what was expected.
    fn read(file: &mut &[u8]) -> Option<Self>;
}

/// Makes a struct a [`Record`] of these fields, which must be all that it has.
macro_rules! record {
    ($name:ident { $($field:ident),* }) => {
        impl $crate::record::Record for $name {
            fn write(&self, file: &mut Vec<u8>) {
                $($crate::record::Record::write(&self.$field, file);)*
            }

            fn read(file: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::record::Record::read(file)?),* })
            }
        }
    };
}
pub(crate) use record;

/// The whole file for `value`.
pub fn encode(value: &impl Record) -> Vec<u8> {
    let mut file = Vec::new();
    value.write(&mut file);
    file.extend(checksum(&file));
    file
}

pub fn decode<T: Record>(file: &[u8]) -> Option<T> {
    T::read(&mut content(file)?)
}

/// What stands before the checksum, if that is right.
pub fn content(file: &[u8]) -> Option<&[u8]> {
    let (content, sum) = file.split_last_chunk()?;
    (checksum(content) == *sum).then_some(content)
}

impl Record for usize {
    fn write(&self, file: &mut Vec<u8>) {
        file.extend_from_slice(&(*self as u64).to_le_bytes());
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        u64::from_le_bytes(file.split_off(..8)?.try_into().ok()?).try_into().ok()
    }
}

fn write_bytes(bytes: impl AsRef<[u8]>, file: &mut Vec<u8>) {
    bytes.as_ref().len().write(file);
    file.extend_from_slice(bytes.as_ref());
}

impl Record for Vec<u8> {
    fn write(&self, file: &mut Vec<u8>) {
        write_bytes(self, file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        let length = usize::read(file)?;
        file.split_off(..length).map(Vec::from)
    }
}

impl Record for String {
    fn write(&self, file: &mut Vec<u8>) {
        write_bytes(self, file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Vec::read(file)?).ok()
    }
}

fn write_list(items: &[impl Record], file: &mut Vec<u8>) {
    items.len().write(file);
    items.iter().for_each(|item| item.write(file));
}

impl<T: Record> Record for Vec<T> {
    fn write(&self, file: &mut Vec<u8>) {
        write_list(self, file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        (0..usize::read(file)?).map(|_| T::read(file)).collect()
    }
}

impl<T: Record> Record for Option<T> {
    fn write(&self, file: &mut Vec<u8>) {
        write_list(self.as_slice(), file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        Some(Vec::<T>::read(file)?.pop())
    }
}

impl<A: Record, B: Record> Record for (A, B) {
    fn write(&self, file: &mut Vec<u8>) {
        self.0.write(file);
        self.1.write(file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        Some((A::read(file)?, B::read(file)?))
    }
}

impl Record for Stage {
    fn write(&self, file: &mut Vec<u8>) {
        write_bytes(self.name(), file);
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        Self::from_name(&String::read(file)?)
    }
}

/// Finds damage. The standard hasher, unoptimised, would take longer than translating again.
pub fn checksum(bytes: &[u8]) -> [u8; 8] {
    let (words, rest) = bytes.as_chunks::<8>();
    let mut sum = rest.iter().fold(bytes.len() as u64, |sum, &byte| sum.rotate_left(8) ^ u64::from(byte));
    let mut index = 0;
    while index < words.len() {
        sum = (sum ^ (sum >> 29) ^ u64::from_le_bytes(words[index])).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        index += 1;
    }
    sum.to_le_bytes()
}
