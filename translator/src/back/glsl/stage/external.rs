//! Makes each `samplerExternalOES` a `sampler2D` on the desktop, which has no external images.

use crate::back::glsl::edition::Edition;
use crate::ir::extension::Extension;
use crate::ir::*;

pub fn external_images(module: &mut Module, edition: Edition) {
    if !edition.es && module.extensions.contains(Extension::EsExternalImage) {
        build::map_images(module, &|image| {
            if image.dim == Dim::External { ImageType { dim: Dim::D2, ..image } } else { image }
        });
    }
}
