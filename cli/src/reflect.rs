//! The reflection as JSON.

use serde_core::{Serialize, Serializer};
use shadebake_build::internal::{Program, Unit};
use shadebake_types::reflection::Number;
use shadebake_types::reflection::raw::{ToTree, Tree, Wanted};

/// An array with an object for each unit. `programs` has what each gave.
pub fn json<'a>(units: &'a [Unit], programs: impl Iterator<Item = &'a Program>) -> Vec<u8> {
    let entries = units.iter().zip(programs).map(|(unit, program)| {
        let stages = unit.job.inputs.iter().zip(program.shaders());
        let stages = stages.map(|(input, shader)| with([("file", Tree::Text(&input.name))], shader.reflection()));
        let name = |name: &'a Option<String>| Tree::Optional(name.as_deref().map(|name| Box::new(Tree::Text(name))));
        with(
            [
                ("program", name(&unit.program)),
                ("variant", name(&unit.variant)),
                ("stages", Tree::List(stages.collect())),
            ],
            program.reflection(),
        )
    });
    let mut json = serde_json::to_vec_pretty(&Json(&Tree::List(entries.collect()))).expect("all keys are strings");
    json.push(b'\n');
    json
}

/// `first`, and then the fields of `record`.
fn with<'a>(first: impl IntoIterator<Item = (&'static str, Tree<'a>)>, record: &'a dyn ToTree) -> Tree<'a> {
    let Tree::Record(mut tree) = record.to_tree(Wanted::All) else { unreachable!("a reflection is a record") };
    tree.fields.splice(..0, first);
    Tree::Record(tree)
}

struct Json<'a>(&'a Tree<'a>);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Tree::Bool(value) | Tree::Number(Number::Bool(value)) => value.serialize(serializer),
            Tree::Integer(value) => value.serialize(serializer),
            Tree::Number(Number::Int(value)) => value.serialize(serializer),
            Tree::Number(Number::Uint(value)) => value.serialize(serializer),
            Tree::Number(Number::Float(value)) if value.is_finite() => value.serialize(serializer),
            // JSON has no infinity and no NaN.
            Tree::Number(Number::Float(value)) => serializer.collect_str(value),
            Tree::Number(other) => serializer.collect_str(&format_args!("{other:?}")),
            Tree::Text(text) | Tree::Choice { name: text, .. } => text.serialize(serializer),
            Tree::Optional(value) => value.as_deref().map(Json).serialize(serializer),
            Tree::Array(items) | Tree::List(items) => serializer.collect_seq(items.iter().map(Json)),
            Tree::Record(record) => {
                serializer.collect_map(record.fields.iter().map(|(name, value)| (name, Json(value))))
            }
        }
    }
}
