//! Reads WGSL. naga parses and validates it, and its IR, which is already a tree, becomes a [draft](super::draft).
//!
//! What WGSL defines and GLSL does not is kept in two ways. The reader spells out shifts, conversions and bit fields, and
//! asks `passes/robust` for the rest.

mod file;

mod discards;
mod entry;
mod expressions;
mod globals;
mod images;
mod library;
mod native;
mod reader;
mod statements;
mod types;

use shadebake_types::Stage;

pub use self::file::entry_points;
use self::file::{File, listed};
use self::reader::Reader;
use super::draft;
use super::original::{Draft, Form, Original, choose};
use crate::base::diagnostic::Report;
use crate::base::source::{Files, Source};
use crate::ir::build;
use crate::options::{Options, Robust};

const GUARDED: &[Robust] = &[
    Robust::Indices,
    Robust::Division,
    Robust::Locals,
    Robust::Globals,
    Robust::Shared,
    Robust::Loops,
    Robust::FragDepth,
];

pub fn read(source: &Source, options: &Options, files: &mut Files, report: &mut Report) -> Option<Draft> {
    let file = File::read(source, files, report)?;
    let all = listed(&file.module);
    let chosen = choose(&all, source, options, report)?;
    let (name, stage) = &all[chosen];
    let mut module = draft::module(*stage, name, file.entry_span(name));
    module.facts.names_blocks_by_variable = true;
    module.facts.keeps_naga_names = true;
    module.facts.checks_texels = true;
    module.facts.guarded = GUARDED;
    module.facts.defers_discards = *stage == Stage::Fragment
        && discards::derives_after_discard(&file.module, &file.module.entry_points[chosen].function);
    let span = module.span;
    let read = build::append(&mut module, span, &mut Vec::new(), |b| Reader::new(b, &file, report).read(chosen));
    let (by_reference, refusal) = read.map_err(|(code, span, message)| _ = report.error(code, span, message)).ok()?;
    draft::free_names(&mut module);
    let usage = crate::analysis::Usage::of(&module);
    draft::mark_uses(&mut module, usage);
    let form = Form::Wgsl(file.text.replace("\r\n", "\n"));
    Some(Draft { module, by_reference, original: Original { form, refusal } })
}
