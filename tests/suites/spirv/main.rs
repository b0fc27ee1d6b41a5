//! The SPIR-V writer: what a module declares, what it computes on lavapipe, and what it refuses.

mod case;

mod debug;
mod decorations;
mod doubles;
mod interface;
mod narrow;
mod pipelines;
mod refusals;
mod values;
mod versions;
