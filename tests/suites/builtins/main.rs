//! The built-in library, on every target.
//!
//! The differential tests call each overload on seeded run-time inputs, and compare the results of a translation with
//! those of the source text on OpenGL. The other tests assert values that are worked out by hand.

mod call;

mod functions;
mod textures;

mod batch;

mod differential;
mod folding;
mod images;
mod wgsl;

mod values;

mod atomics;
mod blocks;
mod fragments;
mod samplers;
