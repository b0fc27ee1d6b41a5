//! Linking, the passes that all targets share, and the reflection.

mod check;

mod clip_space;
mod colors;
mod crossed;
mod locations;
mod matching;
mod modern;
mod reflection;
mod resources;
mod slots;
mod stages;
mod uniforms;
mod varyings;
