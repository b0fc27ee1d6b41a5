//! The preprocessor, as a shader sees it: the values that come out, or the message and its place.

mod shader;

mod conditionals;
mod directives;
mod includes;
mod limits;
mod macros;
mod saved_files;
mod sokol;
