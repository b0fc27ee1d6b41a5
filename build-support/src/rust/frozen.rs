//! The targets in which a specialization constant can be set.

use shadebake_translator::__private::{Feature, Row};
use shadebake_translator::{Reflection, Target};

use crate::options::Options;

/// If the constant `id` keeps its default in one of the targets, gives the others.
pub fn takers(stage: &Reflection, id: u32, options: &Options) -> Option<Vec<Target>> {
    let constant = stage.specialization_constants().iter().find(|constant| constant.id() == id)?;
    let takes_it = |row: &Row| row.has(Feature::SettableConstants) || !constant.is_frozen();
    let rows = options.translator.rows();
    (!rows.clone().all(|row| takes_it(&row))).then(|| rows.filter(takes_it).map(|row| row.target).collect())
}
