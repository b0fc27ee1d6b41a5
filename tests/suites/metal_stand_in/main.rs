//! Tests of the Metal stand-in itself, on MSL that is written by hand.

mod draws;
mod kernels;
mod known_good;
mod mistakes;
mod seeded;
mod textures;
