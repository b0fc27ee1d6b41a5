//! The entry point. It holds the globals, fills the inputs, calls `main` and returns the outputs.

use std::mem::take;

use shadebake_types::Stage;

use super::{Lowering, helper};
use crate::back::msl::cpp::{Declaration, Entry, NodeId, Parameter, concat};
use crate::ir::*;

/// An entry point that is being put together.
#[derive(Default)]
pub(super) struct EntryPoint {
    pub parameters: Vec<Parameter>,
    /// The members of the structs of inputs and of outputs, as lines.
    pub inputs: String,
    pub outputs: String,
    /// The statements before and after the call of `main`.
    pub before: Vec<NodeId>,
    pub after: Vec<NodeId>,
    /// The component type of each colour attachment that is read or written.
    pub attachments: [Option<Scalar>; 8],
    /// The members of the union of `shared` blocks, as lines.
    shared_blocks: String,
}

impl EntryPoint {
    /// Adds a parameter, unless the entry point has it.
    pub fn parameter(&mut self, text: String) {
        if self.parameters.iter().all(|known| known.text != text) {
            self.parameters.push(Parameter { space: None, text });
        }
    }

    /// Metal wants a position even from a shader that writes none.
    pub fn add_position(&mut self) {
        if !self.outputs.contains("[[position") {
            self.outputs.push_str("    float4 gl_Position [[position]];\n");
        }
    }
}

impl Lowering<'_> {
    /// The name of the struct of inputs or of outputs.
    pub(super) fn interface_name(&self, direction: &str) -> String {
        let stage = match self.module.stage {
            Stage::Vertex => "gl_Vertex",
            Stage::TessEval => "gl_Evaluation",
            Stage::Mesh => "gl_Mesh",
            _ => "gl_Fragment",
        };
        concat(&[stage, direction, &self.suffix])
    }

    pub(super) fn declare_interface(&mut self, name: &str, members: &str) {
        self.interface.push(concat(&["struct ", name, "\n{\n", members, "};\n"]));
    }

    pub(super) fn entry_point(&mut self, main: FuncId) -> Entry {
        // Room for a usual shader: growing these step by step would be much of the writer's time.
        let mut entry = EntryPoint {
            inputs: String::with_capacity(512),
            outputs: String::with_capacity(512),
            before: Vec::with_capacity(24),
            after: Vec::with_capacity(8),
            ..EntryPoint::default()
        };
        let mut inputs = Vec::with_capacity(8);
        let mut arguments = Vec::new();
        for var in self.globals[main.0 as usize].clone() {
            let Variable { storage, qualifiers, slots, span, .. } = self.module[var];
            self.span = span;
            match (storage, qualifiers.builtin) {
                (Storage::Input, Some(builtin)) => self.system_input(var, builtin, &mut entry),
                (Storage::Input, None) => inputs.push(var),
                (Storage::Output | Storage::TaskPayload, _) => {}
                (Storage::Private, _) => entry.before.push(self.define(var)),
                (Storage::Shared, _) => self.define_shared(var, &mut entry),
                _ if var.0 == self.stage_in.0 || var.0 == self.handle.0 => {}
                _ if let Some(argument) = slots.argument => {
                    self.check_slots(var);
                    arguments.push((var, argument));
                }
                _ => self.bind(var, &mut entry),
            }
        }
        if !arguments.is_empty() {
            self.bind_arguments(arguments, &mut entry);
        }
        let mut outputs = Vec::with_capacity(8);
        // The next stage may declare an output that this one never writes.
        for var in self.module.globals.clone() {
            let Variable { storage: Storage::Output, qualifiers, span, .. } = self.module[var] else { continue };
            self.span = span;
            if qualifiers.builtin.is_none() || self.is_needed(var) {
                entry.before.push(self.define(var));
                outputs.push(var);
            }
        }
        for length in take(&mut self.plan.varying_lengths) {
            self.check_length(length, "==", "locations");
        }
        self.stage_inputs(&inputs, &mut entry);
        match self.module.stage {
            Stage::Task | Stage::Mesh => self.bind_handle(&mut entry),
            _ => self.outputs(&outputs, &mut entry),
        }
        self.finish(main, entry)
    }

    /// Makes these outputs members of `gl_output`.
    pub(super) fn outputs(&mut self, vars: &[VarId], entry: &mut EntryPoint) {
        let mut located = Vec::with_capacity(vars.len());
        for &var in vars {
            self.span = self.module[var].span;
            match self.module[var].qualifiers.builtin {
                None | Some(BuiltinVar::FragColor) => located.push(var),
                Some(builtin) => self.system_output(var, builtin, entry),
            }
        }
        self.stage_outputs(&located, entry);
    }

    /// The variable of the entry point that stands for a private or output variable.
    fn define(&mut self, var: VarId) -> NodeId {
        let Variable { name, ty, storage, init, .. } = self.module[var];
        let [type_node, name] = self.declarator(ty, name);
        let (pattern, value) = match (storage, init) {
            (_, Some(init)) => {
                let value = self.value(init);
                ("$0 $1 = $2", if self.is_not_finite(init) { self.exact(value) } else { value })
            }
            (Storage::Output, None) => ("$0 $1 = {}", name),
            _ => ("$0 $1", name),
        };
        self.code.pattern(pattern, &[type_node, name, value])
    }

    fn define_shared(&mut self, var: VarId, entry: &mut EntryPoint) {
        let Variable { name, ty, init, .. } = self.module[var];
        let block = self.module.block(var);
        if block.is_some() && matches!(ty, Type::Array(_)) {
            self.lacks("arrays of `shared` blocks");
        }
        let ty = self.type_text(block.map_or(ty, Type::Struct));
        let name = self.module[name].to_owned();
        if self.is_overlaid(var) {
            if entry.shared_blocks.is_empty() {
                entry.before.push(self.code.word("threadgroup gl_SharedBlocks gl_blocks"));
            }
            entry.shared_blocks.extend(["    ", &ty, " ", &name, ";\n"]);
            entry.before.push(self.code.text(format!("threadgroup {ty}& {name} = gl_blocks.{name}")));
        } else {
            entry.before.push(self.code.text(format!("threadgroup {ty} {name}")));
        }
        if init.is_some() {
            let index = entry.system_value("uint", "thread_index_in_threadgroup");
            let size = entry.system_value("uint3", "threads_per_threadgroup");
            let zero = self.helper(&helper::ZERO_SHARED);
            let call = format!("{zero}((threadgroup char*)&{name}, uint(sizeof({name})), {index}, {size})");
            entry.before.push(self.code.text(call));
        }
    }

    /// Whether `var` is one of several `shared` blocks, which all start at one byte.
    pub(super) fn is_overlaid(&self, var: VarId) -> bool {
        let is_block = |var: VarId| self.module[var].storage == Storage::Shared && self.module.block(var).is_some();
        is_block(var) && self.module.globals.iter().any(|&other| other != var && is_block(other))
    }

    fn finish(&mut self, main: FuncId, mut entry: EntryPoint) -> Entry {
        if self.is_vertex_function() {
            entry.add_position();
        }
        if !entry.shared_blocks.is_empty() {
            let union = concat(&["union gl_SharedBlocks\n{\n", &entry.shared_blocks, "};\n"]);
            self.declarations.push(Declaration::Text(union));
        }
        if !entry.inputs.is_empty() {
            let name = self.interface_name("Input");
            self.declare_interface(&name, &entry.inputs);
            entry.parameters.insert(0, Parameter { space: None, text: name + " gl_input [[stage_in]]" });
        }
        let mut body = entry.before;
        body.push(self.call(main, Operands { start: 0, len: 0 }));
        let mut result = "void".to_owned();
        if !entry.outputs.is_empty() {
            result = self.interface_name("Output");
            self.declare_interface(&result, &entry.outputs);
            body.push(self.code.text(concat(&[&result, " gl_output = {}"])));
            body.append(&mut entry.after);
            body.push(self.code.word("return gl_output"));
        }
        result.insert_str(0, self.function_kind());
        let name = concat(&[self.module.stage.name(), "_main", &self.suffix]);
        Entry { name, result, parameters: entry.parameters, body }
    }

    fn function_kind(&self) -> &'static str {
        let modes = &self.module.modes;
        match self.module.stage {
            Stage::Vertex if self.is_vertex_function() => "vertex ",
            // The control points come from a buffer, so Metal fetches none.
            Stage::TessEval if modes.input_primitive == Some(Primitive::Quads) => "[[patch(quad, 0)]] vertex ",
            Stage::TessEval => "[[patch(triangle, 0)]] vertex ",
            Stage::Task => "[[object]] ",
            Stage::Mesh => "[[mesh]] ",
            Stage::Fragment if modes.early_fragment_tests || modes.post_depth_coverage => {
                "[[early_fragment_tests]] fragment "
            }
            Stage::Fragment => "fragment ",
            _ => "kernel ",
        }
    }
}
