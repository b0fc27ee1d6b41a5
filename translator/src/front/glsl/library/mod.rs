//! The built-in functions, variables and constants, as static tables that are searched at each use.

mod atomic;
pub mod constants;
mod enumerants;
mod extension_functions;
mod extension_variables;
mod fixed_function;
mod functions;
mod image;
mod pattern;
mod row;
mod signature;
mod texture;
pub mod variables;

pub use row::Row;
pub use signature::{Callee, Mode, Parameter, Signature};

/// The rows of the function called `name`, in any version.
pub fn function_rows(name: &str, hash: u32) -> &'static [Row] {
    let rows = match functions::INDEX.find(name, hash) {
        Some(first) => &functions::ROWS[first..],
        None => match extension_functions::INDEX.find(name, hash) {
            Some(first) => &extension_functions::ROWS[first..],
            None => return &[],
        },
    };
    let mut end = 1;
    while end < rows.len() && rows[end].name.len() == name.len() && rows[end].name == name {
        end += 1;
    }
    &rows[..end]
}

/// The names of the functions, for suggestions.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    functions::ROWS.iter().chain(extension_functions::ROWS).map(|row| row.name)
}
