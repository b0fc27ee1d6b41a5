//! Reads SPIR-V for Vulkan.
//!
//! The declarations become the interface, and then the code that the entry point reaches becomes a
//! [draft](super::draft). Where the IR cannot express the code, the module keeps its interface, and only the target
//! `spirv` takes it. The reader checks what it relies on, and the IR's validator the types of the code.

mod fault;
mod grammar;
mod parse;

mod comparisons;
mod listing;
mod nesting;
mod notes;

mod arithmetic;
mod composites;
mod constants;
mod flow;
mod functions;
mod globals;
mod images;
mod instructions;
mod library;
mod memory;
mod modes;
mod reader;
mod together;
mod types;

use shadebake_types::{Stage, Target, VulkanVersion};
use spirv::{AddressingModel, Capability, Decoration, ExecutionModel, Op};

use self::comparisons::Comparisons;
use self::fault::{Fault, Read, refused, unsupported};
pub use self::listing::{disassemble, locate};
pub use self::modes::{require_modes, share_tessellation};
use self::notes::Notes;
use self::parse::{Instruction, Parsed};
use self::reader::{MOST_PARTS, Reader, Value};
use super::draft;
use super::original::{Draft, EntryPoint, Form, Original, choose};
use crate::analysis::{Usage, validate};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::{Files, Source, Span};
use crate::base::table::Table;
use crate::ir::*;
use crate::options::Options;

/// A file with errors has none.
pub fn entry_points(source: &Source) -> Vec<EntryPoint> {
    let words = parse::words(source.bytes()).unwrap_or_default();
    let parsed = Some(&words).filter(|words| !words.is_empty()).and_then(|words| Parsed::new(words).ok());
    parsed.and_then(|parsed| listed(&parsed).ok()).unwrap_or_default()
}

fn listed(parsed: &Parsed<'_>) -> Read<Vec<EntryPoint>> {
    let describe = |own: &Instruction<'_>| match ExecutionModel::from_u32(own.word(0)) {
        Some(ExecutionModel::TaskNV) => Ok((own.text(2), Stage::Task)),
        Some(ExecutionModel::MeshNV) => Ok((own.text(2), Stage::Mesh)),
        model => match model.and_then(spirv_names::from_model) {
            Some(stage) => Ok((own.text(2), stage)),
            None => refused("holds an OpenCL kernel, not a shader"),
        },
    };
    parsed.all(Op::EntryPoint).map(describe).collect()
}

pub fn read(source: &Source, options: &Options, files: &mut Files, report: &mut Report) -> Option<Draft> {
    let start = files.add(source.clone(), None);
    let at = |word: u32| Span { start: start + 4 * word, end: start + 4 * word };
    let worded = |(fault, span): Located| (fault.code, span, format!("`{}` {}", source.name(), fault.what));
    let result = parse::words(source.bytes()).map_err(|fault| (fault, at(0))).and_then(|words| {
        let parsed = Parsed::new(&words).map_err(|(fault, word)| (fault, at(word)))?;
        let all = listed(&parsed).map_err(|fault| (fault, at(0)))?;
        let Some(chosen) = choose(&all, source, options, report) else { return Ok(None) };
        let entry = *parsed.all(Op::EntryPoint).nth(chosen).expect("it was listed");
        let mut module = draft::module(all[chosen].1, &all[chosen].0, at(entry.at));
        module.exprs = Table::with_room(Expr::FILLER, parsed.instructions.len() * 5 / 4);
        let (by_reference, refusal) = fill(&mut module, &parsed, entry, start)?;
        let original = Original { form: form(&parsed, options), refusal: refusal.map(worded) };
        Ok(Some(Draft { module, by_reference, original }))
    });
    result.map_err(worded).map_err(|(code, span, message)| _ = report.error(code, span, message)).ok()?
}

type Located = (Box<Fault>, Span);

/// Gives the parameters that point at globals, and the reason if only the interface was read.
fn fill(
    module: &mut Module,
    parsed: &Parsed<'_>,
    entry: Instruction<'_>,
    start: u32,
) -> Result<(Vec<VarId>, Option<Located>), Located> {
    let notes = Notes::new(parsed);
    module.facts.has_precisions = notes.has_anywhere(Decoration::RelaxedPrecision);
    module.facts.names_blocks_by_variable = !notes.is_from_glsl;
    let stage = module.stage;
    let imports = Vec::from_iter(parsed.all(Op::ExtInstImport).map(|own| (own.id, own.text(0))));
    let sets = |test: fn(&str) -> bool| imports.iter().filter(|own| test(&own.1)).map(|own| own.0).collect();
    let std450: Vec<u32> = sets(|name| name == "GLSL.std.450");
    let has_precise = notes.has_anywhere(Decoration::NoContraction);
    // A variable is what holds the precision of a value, and whether it is precise.
    let nested = if module.facts.has_precisions || has_precise { Vec::new() } else { nesting::nested(parsed, &std450) };
    let found = build::append(module, module.span, &mut Vec::new(), |b| {
        let mut reader = Reader {
            b,
            parsed,
            notes: &notes,
            entry,
            stage,
            start,
            values: vec![Value::Unknown; parsed.instructions.len()],
            faults: Vec::new(),
            refusal: None,
            comparisons: Comparisons::of(parsed),
            has_nonuniform: notes.has_anywhere(Decoration::NonUniform),
            has_precise,
            std450,
            nested,
            remarks: sets(|name| name.starts_with("NonSemantic.") || name.contains("DebugInfo")),
            stated: Default::default(),
            structs: Default::default(),
            resource_names: Default::default(),
            constant_ids: Default::default(),
            member_of: Vec::new(),
            pointees: Vec::new(),
            origins: Default::default(),
            room: MOST_PARTS,
            by_reference: Vec::new(),
            initialized: Vec::new(),
            waiting: Vec::new(),
            locals: None,
            constructs: Vec::new(),
            depth: 0,
            depth_of_case: 0,
        };
        reader.read_module().map_err(|fault| (fault, reader.b.span)).map(|()| (reader.by_reference, reader.refusal))
    })?;
    let usage = Usage::of(module);
    validate::check(module, &usage).map_err(|fault| (fault::damaged::<()>(fault.what).unwrap_err(), fault.span))?;
    draft::free_names(module);
    draft::mark_uses(module, usage);
    Ok(found)
}

impl Reader<'_, '_> {
    fn read_module(&mut self) -> Read<()> {
        let parsed = self.parsed;
        for own in parsed.declarations() {
            self.enter(own);
            self.declaration(own)?;
        }
        for (target, var) in self.pointees.clone() {
            self.enter(&parsed.definition(target)?);
            self.fill_pointee(target, var)?;
        }
        self.read_modes()?;
        if !matches!(self.stage, Stage::Task | Stage::Mesh) && !self.stage.is_ray_tracing() {
            let result = if self.refusal.is_none() { self.read_code() } else { Ok(()) };
            self.defer(result)?;
        } else {
            self.defer(unsupported(format!("a {} shader", self.stage)))?;
        }
        let odd = self.stated.apply(&mut self.b.module_mut());
        if let Some(var) = odd {
            self.b.span = self.b.module()[var].span;
            self.defer(unsupported("a block whose strides are those of no layout"))?;
        }
        if self.refusal.is_some() {
            let (unread, named) = self.survey()?;
            self.b.module_mut().named = named;
            self.b.module_mut().functions.iter_mut().for_each(|function| function.body.clear());
            self.b.module_mut().unread = Some(unread);
        }
        Ok(())
    }

    fn declaration(&mut self, own: &Instruction<'_>) -> Read<()> {
        let result = match own.op {
            Op::MemoryModel
                if own.word(0) == AddressingModel::Physical32 as u32
                    || own.word(0) == AddressingModel::Physical64 as u32 =>
            {
                return refused("holds an OpenCL kernel, not a shader");
            }
            Op::TypeForwardPointer => {
                let ty = self.address(own.word(0))?;
                return self.set(own.word(0), Value::Type(ty, Default::default()));
            }
            _ if own.id == 0 || matches!(own.op, Op::String | Op::ExtInstImport | Op::DecorationGroup) => return Ok(()),
            _ if self.is_remark(own) => return Ok(()),
            Op::Variable | Op::UntypedVariableKHR => {
                self.declare_variable(own).and_then(|value| self.set(own.id, value))
            }
            _ if own.ty == 0 => self.declare_type(own).and_then(|value| self.set(own.id, value)),
            _ => self.declare_constant(own),
        };
        match result {
            Err(fault) if fault.code != Code::InvalidSpirv => {
                self.faults.push(*fault);
                self.set(own.id, Value::Faulty(self.faults.len() - 1))
            }
            _ => result,
        }
    }
}

/// The module's own words and what they need, if a target takes them.
fn form(parsed: &Parsed<'_>, options: &Options) -> Form {
    let vulkan = match parsed.words[1] >> 8 {
        0x100 => VulkanVersion::V1_0,
        0x101..=0x103 => VulkanVersion::V1_1,
        0x104 | 0x105 => VulkanVersion::V1_2,
        _ => VulkanVersion::V1_3,
    };
    if !options.targets.contains(&Target::Spirv) {
        return Form::Spirv { words: Vec::new(), vulkan, capabilities: Vec::new() };
    }
    let capabilities = parsed.all(Op::Capability).map(|own| match Capability::from_u32(own.word(0)) {
        Some(known) => format!("{known:?}"),
        None => spirv_names::newer_name(own.word(0)),
    });
    let capabilities = capabilities.chain(parsed.all(Op::Extension).map(|own| own.text(0)));
    let words = if options.strip { stripped(parsed) } else { parsed.words.to_vec() };
    Form::Spirv { words, vulkan, capabilities: capabilities.collect() }
}

/// Without names, sources and lines. Strings stay if an extended instruction may name them.
fn stripped(parsed: &Parsed<'_>) -> Vec<u32> {
    let keeps_strings = parsed.all(Op::ExtInstImport).any(|own| own.text(0) != "GLSL.std.450");
    let mut words = parsed.words[..parse::HEADER_WORDS].to_vec();
    for own in &parsed.instructions {
        let is_dropped = matches!(own.op, Op::Name | Op::MemberName | Op::Line | Op::NoLine | Op::ModuleProcessed)
            || matches!(own.op, Op::Source | Op::SourceContinued | Op::SourceExtension)
            || (own.op == Op::String && !keeps_strings);
        let all = &parsed.words[own.at as usize..];
        words.extend(all[..(all[0] >> 16) as usize].iter().filter(|_| !is_dropped));
    }
    words
}
