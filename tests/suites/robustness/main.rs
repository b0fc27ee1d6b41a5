//! Input that is huge, deep or damaged gives a translation or a diagnostic, never a panic or an overflow of the stack.

mod limits;
mod mutation;
