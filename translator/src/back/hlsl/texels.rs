//! The type of a storage image's texels, which Direct3D matches with the format of the view.

use crate::ir::{Format, ImageType, Type};

pub fn element(image: ImageType, format: Option<Format>) -> Type {
    let channels = |format: Format| format.name().trim_end_matches("_snorm").matches(['r', 'g', 'b', 'a']).count();
    Type::vector(image.scalar, format.map_or(4, channels) as u8)
}

/// The word before the type, with a space, for a format that holds fractions as integers.
pub fn range(format: Option<Format>) -> &'static str {
    match format.map(Format::name) {
        Some(name) if name.ends_with("_snorm") => "snorm ",
        Some(name) if !name.ends_with(['f', 'i']) => "unorm ",
        _ => "",
    }
}
