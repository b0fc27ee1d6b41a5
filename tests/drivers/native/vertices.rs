//! Gathers attributes by location, since several may share one by their components.

use std::collections::BTreeMap;

/// The attribute data at each location, with a type of the caller's for its components.
#[derive(Debug)]
pub struct Locations<T>(BTreeMap<u32, (T, usize, Vec<[f64; 4]>)>);

impl<T> Default for Locations<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Locations<T> {
    /// Adds one vector for each vertex, at `location` from the component `first` on.
    pub fn add<'a>(&mut self, location: u32, first: usize, ty: T, vertices: impl Iterator<Item = &'a [f64]>) {
        let (_, width, values) = self.0.entry(location).or_insert((ty, 0, Vec::new()));
        for (index, vertex) in vertices.enumerate() {
            values.resize(values.len().max(index + 1), [0.0; 4]);
            values[index][first..][..vertex.len()].copy_from_slice(vertex);
            *width = (*width).max(first + vertex.len());
        }
    }

    /// Each location, with its type, the components in a vertex, and those of all vertices.
    pub fn finish(self) -> impl Iterator<Item = (u32, T, usize, Vec<f64>)> {
        self.0.into_iter().map(|(location, (ty, width, values))| {
            (location, ty, width, values.iter().flat_map(|value| &value[..width]).copied().collect())
        })
    }
}
