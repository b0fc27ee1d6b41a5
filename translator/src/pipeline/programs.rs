//! The entry points of WGSL and SPIR-V need not be one program. Each program is translated alone, and they share the
//! reflection and the library of the whole.

use shadebake_types::reflection::raw::{List, Text};
use shadebake_types::{ProgramReflection, Stage};

use super::Run;
use crate::base::diagnostic::Code;
use crate::base::source::{Includer, Language, Source};
use crate::front;
use crate::ir::Module;
use crate::options::target::Row;
use crate::output::{Program, Shader};
use crate::written::{Written, WrittenProgram};

/// The stages that the programs so far have for a target with a library.
#[derive(Default)]
pub struct Library {
    modules: Vec<Module>,
    sizes_slot: Option<u32>,
    is_last: bool,
    /// The stages of the earlier programs, as the whole library has them.
    written: Option<(Row, Vec<Written>)>,
}

impl Run<'_> {
    pub(super) fn translate_all(&mut self, sources: &[Source], include: &mut Includer<'_>) -> Option<Program> {
        let programs = self.programs(sources);
        if programs.len() < 2 {
            return self.translate(sources, include);
        }
        let mut library = Library::default();
        let mut whole: Option<Program> = None;
        for (at, positions) in programs.iter().enumerate() {
            self.library = Some(Library { is_last: at + 1 == programs.len(), ..library });
            let mut program =
                self.translate(&Vec::from_iter(positions.iter().map(|&at| sources[at].clone())), include)?;
            library = self.library.take()?;
            if let Some(earlier) = whole {
                program.reflection = merged(earlier.reflection, &program.reflection);
                program.shaders.splice(..0, earlier.shaders);
            }
            whole = Some(program);
        }
        let mut whole = whole?;
        if let Some((row, stages)) = library.written {
            whole.shaders.iter_mut().zip(stages).for_each(|(shader, stage)| replace(shader, &row, stage));
        }
        let mut shaders = Vec::from_iter(programs.concat().into_iter().zip(whole.shaders));
        shaders.sort_by_key(|(position, _)| *position);
        Some(Program { shaders: shaders.into_iter().map(|(_, shader)| shader).collect(), ..whole })
    }

    /// The positions of the sources of each program, in the order of their stages. With two of one drawing stage,
    /// nothing says which feeds which.
    fn programs(&self, sources: &[Source]) -> Vec<Vec<usize>> {
        let is_glsl = |source: &Source| self.options.language_of(source.name()) == Language::Glsl;
        if sources.len() < 2 || sources.iter().any(is_glsl) {
            return Vec::new();
        }
        let Some(stages) = front::stages(sources, self.options) else { return Vec::new() };
        let (mut drawing, others): (Vec<usize>, Vec<usize>) =
            (0..sources.len()).partition(|&at| stages[at].is_graphics());
        drawing.sort_by_key(|&at| stages[at]);
        let is_one =
            !drawing.is_empty() && drawing.array_windows().all(|&[first, second]| stages[first] != stages[second]);
        let (rays, kernels): (Vec<usize>, Vec<usize>) =
            others.into_iter().partition(|&at| stages[at] != Stage::Compute);
        let mut programs = if is_one { vec![drawing] } else { Vec::from_iter(drawing.into_iter().map(|at| vec![at])) };
        programs.extend(kernels.into_iter().map(|at| vec![at]).chain((!rays.is_empty()).then_some(rays)));
        programs
    }

    /// Has `write` write the stages of the earlier programs too, if these are the last.
    pub(super) fn with_library(
        &mut self,
        mut modules: Vec<Module>,
        (row, sizes_slot): (&Row, u32),
        write: impl FnOnce(&mut Self, Vec<Module>) -> Option<WrittenProgram>,
    ) -> Option<WrittenProgram> {
        let Some(library) = self.library.as_mut().filter(|_| row.has(crate::options::target::Feature::Library)) else {
            return write(self, modules);
        };
        if *library.sizes_slot.get_or_insert(sizes_slot) != sizes_slot {
            let message = format!("for `{}`, the programs of one module must declare the same buffers", row.target);
            self.report.error(Code::Unsupported, modules[0].span, message).help("give each file a module of its own");
            return None;
        } else if !library.is_last {
            library.modules.extend_from_slice(&modules);
            return write(self, modules);
        }
        let earlier = library.modules.len();
        modules.splice(..0, std::mem::take(&mut library.modules));
        let mut written = write(self, modules)?;
        self.library.as_mut()?.written = Some((*row, written.stages.drain(..earlier).collect()));
        Some(written)
    }
}

fn replace(shader: &mut Shader, row: &Row, stage: Written) {
    shader.reflection.__fields().metal_entry = stage.names.entry.as_deref().map(Text::from);
    if let Some((_, output)) = shader.outputs.iter_mut().find(|(target, _)| *target == row.target) {
        *output = stage.output;
    }
}

fn merged(mut all: ProgramReflection, more: &ProgramReflection) -> ProgramReflection {
    fn add<T: Clone + PartialEq>(all: &mut List<T>, more: &[T]) {
        let new = Vec::from_iter(more.iter().filter(|own| !all.as_slice().contains(own)).cloned());
        all.to_mut().extend(new);
    }
    let mut more = more.clone();
    let [fields, more] = [all.__fields(), more.__fields()];
    for resource in more.resources.as_slice() {
        let mut known = fields.resources.to_mut().iter_mut();
        let place = (resource.name(), resource.kind(), resource.set(), resource.binding());
        let Some(known) = known.find(|own| (own.name(), own.kind(), own.set(), own.binding()) == place) else {
            fields.resources.to_mut().push(resource.clone());
            continue;
        };
        let mut stages = [known.stages(), resource.stages()].concat();
        stages.sort_unstable();
        stages.dedup();
        // What a writer says of a resource, it says where that is used.
        if !known.is_used() {
            known.clone_from(resource);
        }
        known.__fields().stages = List::Owned(stages);
    }
    add(&mut fields.uniforms, more.uniforms.as_slice());
    add(&mut fields.combined_samplers, more.combined_samplers.as_slice());
    add(&mut fields.supplied, more.supplied.as_slice());
    add(&mut fields.instanced_views_in, more.instanced_views_in.as_slice());
    all
}
