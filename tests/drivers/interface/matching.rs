//! Holds two neighbouring SPIR-V modules to Vulkan's "Interface Matching", of which lavapipe minds little.

use std::collections::BTreeMap;

use shadebake_translator::Stage;
use spirv::{Decoration, Op, StorageClass};

use super::module::{Id, Module, Subject};

/// The inputs or the outputs of a module.
#[derive(Default)]
struct Side {
    /// The members of `gl_PerVertex`.
    builtins: Vec<String>,
    /// What starts at each location and component.
    varyings: BTreeMap<(u32, u32), String>,
}

/// Says where an input of `consumer` has no output in `producer` with its type and decorations.
pub fn check(producer: (Stage, &[u32]), consumer: (Stage, &[u32])) -> Result<(), String> {
    let outputs = Side::of(producer, StorageClass::Output);
    let inputs = Side::of(consumer, StorageClass::Input);
    let differ = |what: &str, input: &dyn std::fmt::Debug, output: &dyn std::fmt::Debug| {
        Err(format!("{what} is {input:?} in the {} stage, but {output:?} in the {} stage", consumer.0, producer.0))
    };
    if !inputs.builtins.is_empty() && inputs.builtins != outputs.builtins {
        return differ("the built-in block", &inputs.builtins, &outputs.builtins);
    }
    match inputs.varyings.iter().find(|&(place, input)| outputs.varyings.get(place) != Some(input)) {
        Some((place, input)) => differ(&format!("location {}", place.0), input, &outputs.varyings.get(place)),
        None => Ok(()),
    }
}

impl Side {
    fn of((stage, words): (Stage, &[u32]), class: StorageClass) -> Self {
        let module = &Module::new(words);
        let mut side = Self::default();
        for words in module.all(Op::Variable).filter(|words| words[2] == class as u32) {
            let variable = (words[1], None);
            let has = |decoration| module.decoration(variable, decoration).is_some();
            let mut ty = operands(module, words[0])[1];
            let is_arrayed = match (stage, class) {
                (Stage::TessControl | Stage::Mesh, _) | (Stage::TessEval | Stage::Geometry, StorageClass::Input) => {
                    true
                }
                _ => has(Decoration::PerVertexKHR),
            };
            if has(Decoration::BuiltIn) {
                continue;
            }
            if is_arrayed && !has(Decoration::Patch) {
                ty = operands(module, ty)[0];
            }
            side.add(module, ty, &[variable], &mut 0);
        }
        side
    }

    /// Adds a value that starts at `next`, unless the last of the variable and members that lead to it says otherwise.
    fn add(&mut self, module: &Module<'_>, ty: Id, path: &[Subject], next: &mut u32) {
        let own = path[path.len() - 1];
        if let Some(builtin) = module.decoration(own, Decoration::BuiltIn) {
            return self.builtins.push(format!("{builtin:?} {}", describe(module, ty, path)));
        }
        if let Some(location) = module.decoration(own, Decoration::Location) {
            *next = location[0];
        }
        self.add_parts(module, ty, path, next);
    }

    fn add_parts(&mut self, module: &Module<'_>, ty: Id, path: &[Subject], next: &mut u32) {
        let parts = operands(module, ty);
        let mut repeat = |count: u32| (0..count).for_each(|_| self.add_parts(module, parts[0], path, next));
        match module.declaration(ty).expect("a type").op {
            Op::TypeMatrix => repeat(parts[1]),
            Op::TypeArray => repeat(operands(module, parts[1])[1]),
            Op::TypeStruct => {
                for (position, &member) in (0..).zip(parts) {
                    self.add(module, member, &[path, &[(ty, Some(position))]].concat(), next);
                }
            }
            op => {
                let component = module.decoration(path[path.len() - 1], Decoration::Component);
                self.varyings.insert((*next, component.map_or(0, |first| first[0])), describe(module, ty, path));
                let is_wide = op == Op::TypeVector && parts[1] > 2 && operands(module, parts[0])[0] == 64;
                *next += if is_wide { 2 } else { 1 };
            }
        }
    }
}

/// The words of a type or constant after the first id.
fn operands<'a>(module: &Module<'a>, id: Id) -> &'a [u32] {
    &module.declaration(id).expect("a declaration").words[1..]
}

/// A type, and the decorations that must match. Only a whole variable may differ in precision.
fn describe(module: &Module<'_>, ty: Id, path: &[Subject]) -> String {
    let any =
        |subjects: &[Subject], decoration| subjects.iter().any(|&own| module.decoration(own, decoration).is_some());
    let shared = [Decoration::Invariant, Decoration::Patch].into_iter().filter(|&own| any(path, own));
    let relaxed = Some(Decoration::RelaxedPrecision).filter(|&own| any(&path[1..], own));
    format!("{} {:?}", type_name(module, ty), shared.chain(relaxed).collect::<Vec<_>>())
}

fn type_name(module: &Module<'_>, ty: Id) -> String {
    let parts = operands(module, ty);
    match module.declaration(ty).expect("a type").op {
        Op::TypeVector => format!("{} x {}", type_name(module, parts[0]), parts[1]),
        Op::TypeArray => format!("{}[{}]", type_name(module, parts[0]), module.value(parts[1])),
        op => format!("{op:?}{parts:?}"),
    }
}
