//! Translates shaders to MSL, runs them on the stand-in for Metal, and checks the values. See `docs/msl.md`.
//!
//! Starting clang costs more than a shader does, so each test runs its cases as one batch.

mod arguments;
mod buffers;
mod case;
mod constants;
mod exact;
mod extensions;
mod half;
mod language;
mod layout_property;
mod library;
mod refusals;
mod sized;
mod stages;
mod subgroups;
mod tessellation;
mod textures;
mod threads;
