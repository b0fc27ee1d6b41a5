//! The entry point. It holds the globals, fills the inputs, calls `main` and returns the outputs.

use std::mem::{replace, take};

use shadebake_types::Stage;

use super::{Lowering, helper};
use crate::back::msl::cpp::{Entry, NodeId, Parameter, concat};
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
    has_shared_block: bool,
}

impl EntryPoint {
    /// Adds a parameter, unless the entry point has it.
    pub fn parameter(&mut self, text: String) {
        if self.parameters.iter().all(|known| known.text != text) {
            self.parameters.push(Parameter { space: None, text });
        }
    }
}

impl Lowering<'_> {
    /// The name of the struct of inputs or of outputs.
    pub(super) fn interface_name(&self, direction: &str) -> String {
        let stage = if self.module.stage == Stage::Vertex { "gl_Vertex" } else { "gl_Fragment" };
        concat(&[stage, direction, &self.suffix])
    }

    /// Gives the entry point, and its structs.
    pub(super) fn entry_point(&mut self, main: FuncId) -> (Entry, Vec<String>) {
        // Room for a usual shader: growing these step by step would be much of the writer's time.
        let mut entry = EntryPoint {
            inputs: String::with_capacity(512),
            outputs: String::with_capacity(512),
            before: Vec::with_capacity(24),
            after: Vec::with_capacity(8),
            ..EntryPoint::default()
        };
        let mut inputs = Vec::with_capacity(8);
        for var in self.globals[main.0 as usize].clone() {
            let Variable { storage, qualifiers, span, .. } = self.module[var];
            self.span = span;
            match (storage, qualifiers.builtin) {
                (Storage::Input, Some(builtin)) => self.system_input(var, builtin, &mut entry),
                (Storage::Input, None) => inputs.push(var),
                (Storage::Output, _) => {}
                (Storage::Private, _) => entry.before.push(self.define(var)),
                (Storage::Shared, _) => self.define_shared(var, &mut entry),
                _ if var == self.stage_in => {}
                _ => self.bind(var, &mut entry),
            }
        }
        let mut outputs = Vec::with_capacity(8);
        // The next stage may declare an output that this one never writes.
        for var in self.module.globals.clone() {
            let Variable { storage: Storage::Output, qualifiers, span, .. } = self.module[var] else { continue };
            self.span = span;
            if qualifiers.builtin.is_none() || self.is_needed(var) {
                entry.before.push(self.define(var));
                match qualifiers.builtin {
                    None | Some(BuiltinVar::FragColor) => outputs.push(var),
                    Some(builtin) => self.system_output(var, builtin, &mut entry),
                }
            }
        }
        for length in take(&mut self.plan.varying_lengths) {
            self.check_length(length, "==", "locations");
        }
        self.stage_inputs(&inputs, &mut entry);
        self.stage_outputs(&outputs, &mut entry);
        self.finish(main, entry)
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
        // C++ takes objects of different types never to overlap.
        if self.module.block(var).is_some()
            && (replace(&mut entry.has_shared_block, true) || matches!(ty, Type::Array(_)))
        {
            self.lacks("way to lay several `shared` blocks over one another");
        }
        let ty = self.type_text(self.module.block(var).map_or(ty, Type::Struct));
        let name = self.module[name].to_owned();
        entry.before.push(self.code.text(format!("threadgroup {ty} {name}")));
        if init.is_some() {
            let index = entry.system_value("uint", "thread_index_in_threadgroup");
            let size = entry.system_value("uint3", "threads_per_threadgroup");
            let zero = self.helper(&helper::ZERO_SHARED);
            let call = format!("{zero}((threadgroup char*)&{name}, uint(sizeof({name})), {index}, {size})");
            entry.before.push(self.code.text(call));
        }
    }

    fn finish(&mut self, main: FuncId, mut entry: EntryPoint) -> (Entry, Vec<String>) {
        let Module { stage, modes, .. } = self.module;
        if stage == Stage::Vertex && !entry.outputs.contains("[[position") {
            entry.outputs.push_str("    float4 gl_Position [[position]];\n");
        }
        let mut structs = Vec::new();
        let mut declare =
            |name: &str, members: &str| structs.push(concat(&["struct ", name, "\n{\n", members, "};\n"]));
        if !entry.inputs.is_empty() {
            let name = self.interface_name("Input");
            declare(&name, &entry.inputs);
            entry.parameters.insert(0, Parameter { space: None, text: name + " gl_input [[stage_in]]" });
        }
        let mut body = entry.before;
        body.push(self.call(main, Operands { start: 0, len: 0 }));
        let mut result = "void".to_owned();
        if !entry.outputs.is_empty() {
            result = self.interface_name("Output");
            declare(&result, &entry.outputs);
            body.push(self.code.text(concat(&[&result, " gl_output = {}"])));
            body.append(&mut entry.after);
            body.push(self.code.word("return gl_output"));
        }
        result.insert_str(
            0,
            match stage {
                Stage::Vertex => "vertex ",
                Stage::Compute => "kernel ",
                _ if modes.early_fragment_tests || modes.post_depth_coverage => "[[early_fragment_tests]] fragment ",
                _ => "fragment ",
            },
        );
        let name = concat(&[stage.name(), "_main", &self.suffix]);
        (Entry { name, result, parameters: entry.parameters, body }, structs)
    }
}
