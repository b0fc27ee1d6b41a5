//! Generated code, under the strictest settings that a user may have.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, clippy::nursery)]

/// The folder `shaders`.
pub mod shaders {
    shadebake::include_shaders!();
}

/// The random blocks that the build script makes.
pub mod random {
    shadebake::include_shaders!("random");
}

/// More of them, as uniform blocks.
pub mod uniform {
    shadebake::include_shaders!("uniform");
}
