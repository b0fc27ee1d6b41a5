//! Built-in variables, under the names and with the types that GLSL gives them.

use shadebake_types::Stage;

use crate::front::glsl::library::variables::{self, Count, Element, Row, View};
use crate::ir::build::{self, Builder, Term};
use crate::ir::*;

/// A built-in variable as the source declares it.
#[derive(Clone, Copy)]
pub struct Declared {
    pub builtin: BuiltinVar,
    pub storage: Storage,
    pub ty: Type,
    pub qualifiers: Qualifiers,
}

fn row(builtin: BuiltinVar, storage: Storage, stage: Stage) -> Option<&'static Row> {
    let is_it = |row: &&Row| row.builtin == builtin && row.storage == storage && row.gate.has_stage(stage);
    variables::all().filter(is_it).find(|row| matches!(row.view, View::Whole))
}

/// The length of an array that the shader sizes is that of `declared`.
fn type_of(module: &mut Module, row: &Row, declared: Type) -> Option<Type> {
    let Element::Plain(element) = row.element else { return None };
    let count = match row.count {
        Count::One => return Some(element),
        Count::Fixed(count) => count,
        _ => module.element_count(declared),
    };
    Some(module.array(element, Length::Fixed(count)))
}

fn precision(module: &Module, ty: Type) -> Precision {
    if module.facts.has_precisions && ty != Type::BOOL { Precision::High } else { Precision::None }
}

impl Declared {
    /// The variable, which is added on its first use. There is none if the stage has no such thing.
    pub fn variable(self, b: Builder<'_>) -> Option<Term<'_>> {
        let known = build::find_builtin(&b.module(), self.builtin, self.storage);
        if let Some(var) = known {
            return Some(b.var(var));
        }
        let row = row(self.builtin, self.storage, b.module().stage)?;
        let ty = type_of(&mut b.module_mut(), row, self.ty)?;
        let precision = precision(&b.module(), ty);
        let var = b.variable(row.name, ty, precision, self.storage);
        b.module_mut()[var].qualifiers = self.qualifiers();
        Some(b.var(var))
    }

    fn qualifiers(self) -> Qualifiers {
        let Qualifiers { invariant, precise, xfb_buffer, xfb_offset, xfb_stride, stream, .. } = self.qualifiers;
        let invariant = invariant && self.storage == Storage::Output;
        let xfb_buffer = xfb_offset.and(xfb_buffer);
        let builtin = Some(self.builtin);
        Qualifiers { builtin, invariant, precise, xfb_buffer, xfb_offset, xfb_stride, stream, ..Qualifiers::NONE }
    }

    /// Its member of `gl_in[vertex]` or `gl_out[vertex]`, which have `count` elements.
    #[cfg(feature = "spirv-in")]
    pub fn of_vertex(self, vertex: Term<'_>, count: u32) -> Option<Term<'_>> {
        let b = vertex.b;
        let is_usual = |row: &&Row| row.builtin != BuiltinVar::FixedFunction;
        let rows = Vec::from_iter(variables::members(BuiltinVar::PerVertex).filter(is_usual));
        let position = rows.iter().position(|row| row.builtin == self.builtin)?;
        let name = row(BuiltinVar::PerVertex, self.storage, b.module().stage)?.name;
        let mut module = b.module_mut();
        let member = |module: &mut Module, row: &Row, declared: Type, qualifiers: Qualifiers| {
            let ty = type_of(module, row, declared)?;
            let qualifiers = Qualifiers { builtin: Some(row.builtin), ..qualifiers };
            let precision = precision(module, ty);
            Some(Member { name: module.names.intern(row.name), ty, precision, qualifiers, span: b.span })
        };
        let var = match build::find_builtin(&module, BuiltinVar::PerVertex, self.storage) {
            Some(var) => var,
            None => {
                let members = rows.iter().map(|row| member(&mut module, row, Type::FLOAT, Qualifiers::NONE));
                let members = members.collect::<Option<_>>()?;
                let [block, name] = ["gl_PerVertex", name].map(|name| module.names.intern(name));
                let block = module.add_struct(StructType { name: block, members, is_block: true, span: b.span });
                let ty = module.array(Type::Struct(block), Length::Fixed(count));
                let mut variable = Variable::new(name, ty, Precision::None, self.storage, b.span);
                variable.qualifiers.builtin = Some(BuiltinVar::PerVertex);
                module.add_global(variable)
            }
        };
        let block = module.block(var)?;
        module[block].members[position] = member(&mut module, rows[position], self.ty, self.qualifiers())?;
        module.count_scalars(block);
        drop(module);
        Some(b.var(var).index(vertex).at(position as u32))
    }
}
