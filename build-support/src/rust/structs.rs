//! The structs of a program's blocks, as Rust.

use std::fmt::Write;

use shadebake_translator::{Program, Stage};
use shadebake_types::reflection::{Resource, ResourceKind, Scalar};

use super::constants;
use super::initializers::{Initial, initial_values};
use super::items::Named;
use super::layout::{Context, Field, Layouts, Record, Role, Shape, Tail};
use super::names::{Scope, field_name, module_name, type_name};

/// The structs for `resources` and for the blocks that `program`'s references point at.
pub fn of_blocks(
    resources: &[(Stage, &Resource)],
    program: &Program,
    derives: &[String],
    scope: &mut Scope,
) -> Vec<Named> {
    let mut layouts = Layouts::default();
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
    let wanted = (0..records.len()).map(|at| (records[at].0.name.as_str(), wanted_name(records, at)));
    let printer = Printer { names: &scope.claim_all(wanted.collect()), derives };
    let mut keys = Vec::new();
    let mut items = Vec::new();
    for ((record, _), name) in records.iter().zip(printer.names) {
        // The key is the code with, for each struct's name, that struct's key. So it does not depend on the module.
        let key = Printer { names: &keys, derives }.key(record);
        let mut code = printer.record(name, &format!("`{}`, as the shader lays it out.", record.name), record);
        let element = record.tail.as_ref().map(|tail| printer.element(scope.claim(format!("{name}Element")), tail));
        code += &printer.methods(name, element.as_ref().map_or("", |(name, _)| name), record);
        items.push(Named { stage: None, name: name.clone(), key: key.clone(), code });
        items.extend(element.map(|(name, code)| Named { stage: None, name, key: format!("{key}[]"), code }));
        keys.push(key);
    }
    items
}

/// Records that have one name get the first suffix that tells them apart.
fn wanted_name(records: &[(Record, Context)], at: usize) -> String {
    let name = type_name(&records[at].0.name);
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
        Shape::Array(element, ..) => has_rows(records, element),
        Shape::RowMajor(_) => true,
        Shape::Record(at) => records[*at].0.fields.iter().any(|field| has_rows(records, &field.shape)),
    }
}

pub struct Printer<'a> {
    /// By record.
    pub names: &'a [String],
    pub derives: &'a [String],
}

impl Printer<'_> {
    pub fn ty(&self, shape: &Shape) -> String {
        match shape {
            Shape::Scalar(Scalar::Bool) => "__shadebake::layout::Bool".into(),
            Shape::Scalar(Scalar::F16) => "__shadebake::layout::Half".into(),
            Shape::Scalar(scalar) => format!("{scalar:?}").to_lowercase(),
            Shape::Array(element, length, 0) => format!("[{}; {length}]", self.ty(element)),
            Shape::Array(element, length, pad) => {
                format!("__shadebake::layout::Array<{}, {length}, {pad}>", self.ty(element))
            }
            Shape::RowMajor(rows) => format!("__shadebake::layout::RowMajor<{}>", self.ty(rows)),
            Shape::Record(at) => self.names[*at].clone(),
        }
    }

    fn key(&self, record: &Record) -> String {
        format!("({}{})", self.record(&record.name, "", record), self.methods("", "", record))
    }

    pub fn record(&self, name: &str, doc: &str, record: &Record) -> String {
        let mut fields = Scope::default();
        let mut parameters = Scope::default();
        let names =
            fields.claim_all(record.fields.iter().map(|field| (&*field.name, field_name(&field.name))).collect());
        let mut pads = 0..;
        let mut padding =
            |from: u32, before: usize| match record.fields.get(before).map_or(record.size, |next| next.offset) - from {
                0 => String::new(),
                bytes => format!(" + {} {bytes}", fields.claim(format!("_pad{}", pads.next().unwrap_or(0)))),
            };
        let packed = if record.is_packed { format!(", packed({})", record.align) } else { String::new() };
        let mut code = format!("__shadebake::__structure! {{ #[doc = {doc:?}] #[repr(C{packed})] ");
        if !self.derives.is_empty() {
            _ = write!(code, "#[derive({})] ", self.derives.join(", "));
        }
        _ = writeln!(code, "{name} {}{} {{", record.size, padding(0, 0));
        for (at, (field, name)) in record.fields.iter().zip(names).enumerate() {
            // A parameter in upper case could be taken for one of the module's constants.
            let parameter = parameters.claim(module_name(&field.name));
            let ty = self.ty(&field.shape);
            let doc = format!("`{}`", field.declaration);
            let offset = field.offset;
            let after = padding(offset + field.size, at + 1);
            _ = writeln!(code, "#[doc = {doc:?}] {name} {parameter}: {ty} = {offset}{after},");
        }
        code += "}";
        for Initial { offset, scalar, value } in &record.initial {
            let shape = Shape::Scalar(*scalar);
            let field = self.ty(&shape);
            let plain = constants::ty(&shape);
            _ = write!(code, " {offset}: {field}, {plain} = {};", constants::literal(&shape, &[*value]));
        }
        code + " }\n"
    }

    /// What only some blocks have. `element` is the name of the type for the elements of a tail.
    fn methods(&self, name: &str, element: &str, record: &Record) -> String {
        let mut code = String::new();
        if let Some(tail @ Tail { name: array, offset, stride, .. }) = &record.tail {
            let ty = self.ty(&tail.element);
            let is_padded = tail.element_size < *stride;
            let body = if is_padded { &format!("{element}::new(value)") } else { "value.convert()" };
            _ = writeln!(
                code,
                "#[doc = \"The bytes that the block takes when `{array}` has `length` elements.\"] #[must_use]\n\
                 pub const fn size_for(length: usize) -> usize {{ {offset} + {stride} * length }}\n\
                 #[doc = \"An element of `{array}`, with its padding.\"] #[must_use]\n\
                 pub fn element(value: impl __shadebake::layout::Convert<{ty}>) -> {element} {{ {body} }}"
            );
        }
        if record.role == Role::PushConstants
            && let Some((first, last)) = record.fields.first().zip(record.fields.last())
        {
            let doc = "The bytes of the push constants that the members take, in whole words.";
            let range = first.offset / 4 * 4..(last.offset + last.size).next_multiple_of(4);
            _ = writeln!(code, "#[doc = {doc:?}] pub const RANGE: ::core::ops::Range<usize> = {range:?};");
        }
        if code.is_empty() { code } else { format!("impl {name} {{\n{code}}}\n") }
    }

    /// The name and the code of the type whose size is the stride of `tail`.
    fn element(&self, name: String, tail: &Tail) -> (String, String) {
        let doc = format!("An element of `{}`.", tail.name);
        if tail.element_size == tail.stride {
            let code = format!("#[doc = {doc:?}]\npub type {name} = {};\n", self.ty(&tail.element));
            return (name, code);
        }
        let value = Field {
            name: "value".into(),
            declaration: format!("{}[i]", tail.name),
            shape: tail.element.clone(),
            offset: 0,
            size: tail.element_size,
        };
        let code = self.record(&name, &doc, &Record::of(vec![value], tail.stride));
        (name, code)
    }
}
