//! Writes WGSL with naga, from SPIR-V that was made for it.

use std::cell::Cell;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::back::wgsl::{WriterFlags, write_string};
use naga::front::{spv, wgsl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Block, Expression, Module, ShaderStage, Statement};

use super::lines::Lines;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::{Files, Span};
use crate::written::{Names, Needs, Output, Written};

/// GLSL allows derivatives wherever it can be true that neighbours run together. Browsers want proof, without this.
const DERIVATIVES_ANYWHERE: &str = "diagnostic(off, derivative_uniformity);\n\n";

/// What naga said, and the statement that it said it of.
type Refusal = (String, Option<Span>);

/// Translates a module that has line information. What wgpu lacks was refused before, so a failure is our bug. An
/// error that has no line is reported at `span`.
pub fn write(words: &[u32], span: Span, files: &Files, report: &mut Report) -> Option<Written> {
    let lines = Lines::new(words);
    let read = Cell::new(0);
    let result = catch_unwind(AssertUnwindSafe(|| translate(&lines, &read, files)));
    let (reason, line) = match result {
        Ok(Ok(text)) => {
            return Some(Written { output: Output::Text(text), names: Names::default(), needs: Needs::default() });
        }
        Ok(Err(refusal)) => refusal,
        Err(_) => ("it panicked".to_owned(), stopped_at(&lines, &read, files)),
    };
    let message = format!("naga refuses what was written for `wgsl`: {reason}");
    report.error(Code::Internal, line.unwrap_or(span), message).help(Report::OUR_BUG);
    None
}

/// The statement that naga was reading, if it did not get to the end.
fn stopped_at(lines: &Lines, read: &Cell<usize>, files: &Files) -> Option<Span> {
    lines.at_word(read.get().saturating_sub(1), files).filter(|_| read.get() < lines.words.len())
}

fn translate(lines: &Lines, read: &Cell<usize>, files: &Files) -> Result<String, Refusal> {
    let options = spv::Options { adjust_coordinate_space: false, ..spv::Options::default() };
    let words = lines.words.iter().copied().inspect(|_| read.set(read.get() + 1));
    let module = spv::Frontend::new(words, &options).parse();
    let mut module = module.map_err(|error| (cause(&error), stopped_at(lines, read, files)))?;
    mark_ends(&mut module);

    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).map_err(|error| {
        let line = error.spans().filter_map(|(span, _)| lines.at_offset(span.to_range()?.start, files)).last();
        (cause(error.as_inner()), line)
    })?;
    let mut text = write_string(&module, &info, WriterFlags::empty()).map_err(|error| (cause(&error), None))?;
    if module.entry_points[0].stage == ShaderStage::Fragment {
        text.insert_str(0, DERIVATIVES_ANYWHERE);
    }

    // The text has rules of its own, as for constant expressions, and naga's writer checks none of them.
    let written = wgsl::parse_str(&text).map_err(|error| (error.message().to_owned(), None))?;
    validator.validate(&written).map_err(|error| (cause(error.as_inner()), None))?;
    Ok(text)
}

/// The innermost cause. The outer ones only name handles in naga's arenas.
pub fn cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

/// naga drops `OpUnreachable`. It then takes such a case as falling through, and such a function as lacking a result.
fn mark_ends(module: &mut Module) {
    for (_, function) in module.functions.iter_mut() {
        end_cases(&mut function.body);
        if let Some(result) = &function.result
            && !matches!(function.body.last(), Some(Statement::Return { .. }))
        {
            let value = Some(function.expressions.append(Expression::ZeroValue(result.ty), naga::Span::UNDEFINED));
            function.body.push(Statement::Return { value }, naga::Span::UNDEFINED);
        }
    }
}

fn end_cases(block: &mut Block) {
    for statement in block.iter_mut() {
        match statement {
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                [first, second].into_iter().for_each(end_cases)
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    case.fall_through &= case.body.is_empty();
                    end_cases(&mut case.body);
                }
            }
            _ => {}
        }
    }
}
