//! Reads a SPIR-V module for its reflection. The words are embedded unchanged.

mod load;

mod index;
mod modes;
mod resources;
mod types;
mod varyings;

use rspirv::binary::Disassemble;
use shadebake_types::Target;
use shadebake_types::reflection::raw::List;

use self::index::Index;
use self::load::{Read, load};
use super::entry::{EntryPoint, choose};
use super::records;
use crate::base::diagnostic::{Code, Diagnostic, Report};
use crate::base::source::{Source, Span};
use crate::options::Options;
use crate::output::Shader;

/// The module as text.
///
/// # Errors
///
/// Says how the file is damaged.
pub fn disassemble(source: &Source) -> Result<String, Box<Diagnostic>> {
    let text = load(source.bytes()).map(|(_, module)| module.disassemble() + "\n");
    text.map_err(|fault| Box::new(Diagnostic::error(Code::InvalidSpirv, format!("`{}` {fault}", source.name()))))
}

pub fn entry_points(source: &Source) -> Vec<EntryPoint> {
    load(source.bytes()).and_then(|(_, module)| index::entry_points(&module)).unwrap_or_default()
}

pub fn read(sources: &[Source], options: &Options, report: &mut Report) -> Option<Vec<(Shader, Span)>> {
    let mut stages = Vec::new();
    for source in sources {
        let name = source.name();
        if let Some(target) = options.targets.iter().find(|&&target| target != Target::Spirv) {
            let message = format!("`{name}` is SPIR-V, which cannot be translated to `{target}`");
            report.error(Code::Unsupported, Span::NONE, message).help("give it `targets = [spirv]`");
            continue;
        }
        match stage(source, options, report) {
            Ok(shader) => stages.extend(shader.map(|shader| (shader, Span::NONE))),
            Err(fault) => _ = report.error(Code::InvalidSpirv, Span::NONE, format!("`{name}` {fault}")),
        }
    }
    (report.errors == 0).then_some(stages)
}

/// Gives `None` after reporting an error that is not the file's.
fn stage(source: &Source, options: &Options, report: &mut Report) -> Read<Option<Shader>> {
    let (words, module) = load(source.bytes())?;
    let all = index::entry_points(&module)?;
    let Some(chosen) = choose(&all, source, options, report) else { return Ok(None) };
    let (name, stage) = &all[chosen];
    // rspirv does not keep the header's word for the generator.
    let index = Index::new(&module, words[2] >> 16, &module.entry_points[chosen], *stage)?;
    let mut fields = records::stage(*stage, name, index.shared_variables()?);
    fields.resources = List::Owned(index.resources()?);
    fields.buffer_references = List::Owned(index.buffer_references()?);
    index.add_varyings(&mut fields)?;
    index.add_modes(&mut fields)?;
    let mut shader = records::shader(fields);
    if let Err(fault) = records::add_spirv(&mut shader, words, options.vulkan) {
        report.error(Code::Unsupported, Span::NONE, format!("`{}` {fault}", source.name()));
    }
    Ok(Some(shader))
}
