//! The names that things have in the GLSL outputs.

use shadebake_types::GlslVersion;
use shadebake_types::reflection::raw::{GlslName, GlslNameFields, List, Text};

use crate::base::vectors::ToVec;
use crate::ir::{StructId, VarId};
use crate::options::target::Row;
use crate::written::{Names, WrittenProgram};

/// The GLSL outputs of one stage.
pub struct Renames<'a>(pub Vec<(GlslVersion, &'a Names)>);

impl<'a> Renames<'a> {
    pub fn of(written: &'a [(Row, WrittenProgram)], stage: usize) -> Self {
        let mut outputs = Vec::new();
        for (row, own) in written {
            if let Some(version) = row.target.glsl_version() {
                outputs.push((version, &own.stages[stage].names));
            }
        }
        Self(outputs)
    }

    /// The names of a global, or of a part of it such as `lights[1].colour`, that are not `path` itself.
    pub fn global(&self, var: VarId, path: &str) -> List<GlslName> {
        if self.0.is_empty() {
            return List::EMPTY;
        }
        let mut names = self.list(path, |output| {
            let root = output.renamed.iter().find(|(renamed, _)| *renamed == var).map(|(_, name)| name.as_str());
            let step = |(depth, step): (usize, &str)| {
                let (name, indices) = step.split_at(step.find('[').unwrap_or(step.len()));
                [if depth == 0 { root.unwrap_or(name) } else { member(output, name) }, indices].concat()
            };
            path.split('.').enumerate().map(step).to_vec().join(".")
        });
        // An array of attributes that was split has a name for each element.
        for &(version, output) in &self.0 {
            for (_, name) in output.elements.iter().filter(|(array, _)| *array == var) {
                names.to_mut().push(GlslNameFields { version, name: name.as_str().into() }.finish());
            }
        }
        names
    }

    /// Those of the member at `position` in the struct `id`, which the source calls `name`.
    pub fn member(&self, id: StructId, position: usize, name: &str) -> List<GlslName> {
        self.list(name, |output| {
            let adopted = output.adopted.iter().rfind(|own| (own.id, own.position) == (id, position));
            member(output, adopted.map_or(name, |own| &own.name)).to_owned()
        })
    }

    fn list(&self, written: &str, emitted: impl Fn(&Names) -> String) -> List<GlslName> {
        if self.0.is_empty() {
            return List::EMPTY;
        }
        let names =
            self.0.iter().map(|&(version, output)| (version, emitted(output))).filter(|(_, name)| name != written);
        List::Owned(names.map(|(version, name)| GlslNameFields { version, name: Text::Owned(name) }.finish()).to_vec())
    }
}

fn member<'a>(output: &'a Names, name: &'a str) -> &'a str {
    output.renamed_members.iter().find(|(written, _)| written == name).map_or(name, |(_, emitted)| emitted)
}
