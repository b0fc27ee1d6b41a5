//! Compiles and runs the code in the README, with the shaders in `shaders/`.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
