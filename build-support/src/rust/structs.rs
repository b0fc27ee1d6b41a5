//! The structs of a program's blocks, as Rust.

use shadebake_translator::{Program, Stage};
use shadebake_types::reflection::{Resource, ResourceKind};

use super::initializers::initial_values;
use super::items::Named;
use super::layout::{Context, Layouts, Record, Role, Shape, Style};
use super::names::{Scope, type_name};
use super::printer::Printer;
use super::vulkano;

/// The structs for `resources` and for the blocks that `program`'s references point at.
pub fn of_blocks(
    resources: &[(Stage, &Resource)],
    program: &Program,
    style: Style,
    derives: &[String],
    scope: &mut Scope,
) -> Vec<Named> {
    let mut layouts = Layouts { style, records: Vec::new() };
    for &(stage, resource) in resources {
        if let Some(packing) = resource.packing() {
            let role = if resource.kind() == ResourceKind::PushConstant { Role::PushConstants } else { Role::Data };
            let uniforms = if resource.is_default_block() { program.reflection().uniforms() } else { &[] };
            layouts.add_block(resource.ty(), Context { stage, packing }, role, initial_values(uniforms));
        }
    }
    for shader in program.shaders() {
        for reference in shader.reflection().buffer_references() {
            let context = Context { stage: shader.stage(), packing: reference.packing() };
            layouts.add_block(reference.ty(), context, Role::Data, Vec::new());
        }
    }
    let records = &layouts.records;
    let wanted = (0..records.len()).map(|at| (records[at].0.name.as_str(), wanted_name(records, at, style)));
    let printer = Printer { records, names: &scope.claim_all(wanted.collect()), derives };
    let block = |printer: &Printer<'_>, name: &str, doc: &str, element: &str, record: &Record| match style {
        Style::Own => printer.block(name, doc, element, record),
        Style::Vulkano => vulkano::block(printer, name, doc, record),
    };
    let mut keys = Vec::new();
    let mut items = Vec::new();
    for ((record, _), name) in records.iter().zip(printer.names) {
        // The key is the code with, for each struct's name, that struct's key. So it does not depend on the module.
        let key = format!("({})", block(&Printer { names: &keys, ..printer }, &record.name, "", "", record));
        let element = record.tail.as_ref().map(|tail| {
            let name = scope.claim(format!("{name}Element"));
            let doc = format!("An element of `{}`.", tail.name);
            let code = match style {
                Style::Own => printer.element(&name, &doc, tail),
                Style::Vulkano => vulkano::element(&printer, &name, &doc, tail),
            };
            Named { stage: None, name, key: format!("{key}[]"), code }
        });
        let doc = format!("`{}`, as the shader lays it out.", record.name);
        let code = block(&printer, name, &doc, element.as_ref().map_or("", |element| &element.name), record);
        items.push(Named { stage: None, name: name.clone(), key: key.clone(), code });
        items.extend(element);
        keys.push(key);
    }
    items
}

/// Records that have one name get the first suffix that tells them apart.
fn wanted_name(records: &[(Record, Context)], at: usize, style: Style) -> String {
    let written = &records[at].0.name;
    let name = if style == Style::Own { type_name(written) } else { vulkano::name(written) };
    let alike: Vec<usize> = (0..records.len()).filter(|&other| records[other].0.name == records[at].0.name).collect();
    let members = |at: usize| records[at].0.fields.iter().map(|field| &field.declaration);
    let is_one_struct = alike.iter().all(|&other| members(other).eq(members(at)));
    let packing = |at: usize| if is_one_struct { type_name(records[at].1.packing.name()) } else { String::new() };
    let is_row_major = |at: usize| is_one_struct && has_rows(records, &Shape::Record(at));
    let major = |at: usize| packing(at) + if is_row_major(at) { "RowMajor" } else { "" };
    let stage = |at: usize| type_name(records[at].1.stage.name());
    let number = |at: usize| (alike.partition_point(|&other| other < at) + 1).to_string();
    let suffixes: [&dyn Fn(usize) -> String; 4] = [&|_| String::new(), &packing, &major, &stage];
    let tells_apart = |suffix: &&dyn Fn(usize) -> String| {
        alike.iter().all(|&first| alike.iter().all(|&second| first == second || suffix(first) != suffix(second)))
    };
    name + &suffixes.into_iter().find(tells_apart).unwrap_or(&number)(at)
}

fn has_rows(records: &[(Record, Context)], shape: &Shape) -> bool {
    match shape {
        Shape::Scalar(_) => false,
        Shape::Array(element, ..) | Shape::Trimmed(element, ..) => has_rows(records, element),
        Shape::RowMajor(_) => true,
        Shape::Record(at) => records[*at].0.fields.iter().any(|field| has_rows(records, &field.shape)),
    }
}
