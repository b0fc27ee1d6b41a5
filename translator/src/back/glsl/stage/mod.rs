//! The passes that rewrite one stage for what the version lacks.

pub mod appendix;
pub mod ballots;
pub mod copies;
pub mod defaults;
pub mod emulate;
pub mod external;
mod fetch;
pub mod invocations;
pub mod keep;
pub mod operands;
pub mod outputs;
pub mod padding;
pub mod precision;
pub mod qualifiers;
pub mod rows;
pub mod stores;
pub mod unwritten;
