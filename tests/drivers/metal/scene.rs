//! An acceleration structure, as `library/rays.h` reads it.

use crate::bytes;
use crate::native::vulkan::{Geometry, Instance};

/// Tells a scene from another buffer. `runtime/interface.h` has it too.
const MARK: u32 = 0x5ce7e;

/// The bytes to bind to the buffer slot of an acceleration structure.
pub fn scene(instances: &[Instance]) -> Vec<u8> {
    let mut words = vec![MARK, 0];
    for (instance, number) in instances.iter().zip(0..) {
        let (kind, primitives) = match &instance.geometry {
            Geometry::Triangles(coordinates) => (1, coordinates.chunks(9)),
            Geometry::Boxes(coordinates) => (2, coordinates.chunks(6)),
        };
        for (corners, index) in primitives.zip(0..) {
            words[1] += 1;
            words.extend([kind, number, instance.custom_index, instance.mask.into(), index]);
            words.extend(instance.offset.iter().chain(corners).chain(&[0.0; 3]).take(12).map(|value| value.to_bits()));
        }
    }
    bytes(words)
}
