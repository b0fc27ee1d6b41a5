//! The struct of a vertex shader's attributes.

use std::fmt::Write;

use shadebake_types::reflection::Varying;

use super::layout::{Field, Record, declaration, tight};
use super::names::V1;
use super::printer::Printer;

/// The struct `name` with a field for each input, in the order of their locations, and its table of attributes.
pub fn code(name: &str, inputs: &[Varying], derives: &[String]) -> Option<String> {
    let mut inputs: Vec<&Varying> = inputs.iter().collect();
    inputs.sort_by_key(|input| (input.location(), input.component()));
    let mut fields = Vec::new();
    let mut table = String::new();
    let mut end = 0_u32;
    // Metal wants offsets and the stride in whole words.
    let mut widest = 4;
    for input in inputs {
        let ty = input.ty();
        let name = input.name();
        let scalar = ty.scalar()?;
        let rows = ty.rows();
        let vectors = ty.count()? * ty.columns();
        let offset = end.next_multiple_of(scalar.size().max(4));
        let each = rows * scalar.size();
        for vector in 0..vectors {
            let location = input.location() + vector * (input.location_count() / vectors);
            let offset = offset + vector * each;
            _ = write!(table, "attribute({name:?}, {location}, {offset}, Scalar::{scalar:?}, {rows}), ");
        }
        let size = vectors * each;
        fields.push(Field { name: name.into(), declaration: declaration(name, ty), shape: tight(ty)?, offset, size });
        end = offset + size;
        widest = widest.max(scalar.size());
    }
    let record = (end > 0).then(|| Record::of(fields, end.next_multiple_of(widest)))?;
    let code = Printer { records: &[], names: &[], derives }.record(name, "The attributes of one vertex.", &record);
    Some(format!(
        "{code}impl {name} {{\n\
         #[doc = \"Where each attribute lies. The stride is the struct's size.\"]\n\
         pub const ATTRIBUTES: &[__shadebake::layout::Attribute] = \
         {{ use {V1}::{{attribute, raw::Scalar}}; &[{table}] }};\n}}\n"
    ))
}
