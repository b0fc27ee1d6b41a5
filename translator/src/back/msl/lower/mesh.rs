//! The argument through which an object function launches meshes, and that through which a mesh function hands over
//! its vertices and primitives.

use shadebake_types::{MetalVersion, Stage};

use super::Lowering;
use super::entry::EntryPoint;
use super::place::LETTERS;
use crate::back::msl::cpp::{NodeId, Parameter, concat};
use crate::back::msl::passes::Mesh;
use crate::ir::*;

const MOST_VERTICES: u32 = 256;
const MOST_PRIMITIVES: u32 = 512;

impl Lowering<'_> {
    /// The type of that argument.
    pub(super) fn handle_type(&self) -> String {
        let Some(mesh) = &self.plan.mesh else { return "metal::mesh_grid_properties".to_owned() };
        let Modes { vertices, primitives, output_primitive, .. } = self.module.modes;
        let vertex = self.interface_name("Vertex");
        let primitive = if mesh.primitive.iter().all(|&var| self.is_ignored(var)) {
            "void".to_owned()
        } else {
            self.interface_name("Primitive")
        };
        let [vertices, primitives] = [vertices, primitives].map(|most| most.unwrap_or(0).max(1));
        let topology = match output_primitive {
            Some(Primitive::Points) => "point",
            Some(Primitive::Lines) => "line",
            _ => "triangle",
        };
        format!("metal::mesh<{vertex}, {primitive}, {vertices}, {primitives}, metal::topology::{topology}>")
    }

    /// Gives the entry point that argument, and the payload.
    pub(super) fn bind_handle(&mut self, entry: &mut EntryPoint) {
        let Module { stage, span, modes, .. } = self.module;
        self.span = span;
        self.require(MetalVersion::V3_0, &format!("a {stage} shader"));
        if modes.vertices > Some(MOST_VERTICES) || modes.primitives > Some(MOST_PRIMITIVES) {
            self.lacks(&format!("meshes of more than {MOST_VERTICES} vertices or {MOST_PRIMITIVES} primitives"));
        }
        entry.parameter(self.handle_type() + " gl_mesh");
        // The object function's argument sets the size of the payload, even if it writes none.
        let is_payload = |&var: &VarId| self.module[var].storage == Storage::TaskPayload;
        let mut payloads = self.module.globals.iter().copied().filter(is_payload);
        let needed = payloads.clone().find(|&var| self.is_needed(var));
        if let Some(var) = needed.or_else(|| payloads.next().filter(|_| stage == Stage::Task)) {
            let ty = self.type_text(self.module[var].ty);
            self.declare_once("gl_Payload", &format!("typedef {ty} gl_Payload;\n"));
            let name = if needed.is_some() { &self.module[self.module[var].name] } else { "gl_unwritten" };
            let text = concat(&["gl_Payload& ", name, " [[payload]]"]);
            entry.parameters.push(Parameter { space: Some(self.payload_space()), text });
        }
    }

    pub(super) fn payload_space(&self) -> &'static str {
        if self.module.stage == Stage::Mesh { "const object_data" } else { "object_data" }
    }

    /// One of the calls that [`Mesh`] lists, or `EmitMeshTasksEXT`.
    pub(super) fn mesh_call(&mut self, builtin: Builtin, arguments: &[ExprId]) -> NodeId {
        let mut operands = vec![self.global(self.handle)];
        operands.extend(arguments.iter().map(|&argument| self.value(argument)));
        let Some(Mesh { vertex, primitive, indices, index }) = self.plan.mesh.clone() else {
            return self.code.pattern("@0.set_threadgroups_per_grid(uint3($*))", &operands);
        };
        if builtin == Builtin::Optional(Optional::SetMeshOutputs) {
            return self.code.pattern("@0.set_primitive_count($2)", &operands);
        }
        let handle = operands[0];
        let index = self.global(index);
        let mut steps = Vec::new();
        if builtin == Builtin::EmitVertex {
            steps = self.fill("Vertex", &vertex);
            steps.push(self.code.pattern("@0.set_vertex(uint($1), gl_output)", &[handle, index]));
            return self.code.sequence(&steps);
        }
        if !primitive.iter().all(|&var| self.is_ignored(var)) {
            steps = self.fill("Primitive", &primitive);
            steps.push(self.code.pattern("@0.set_primitive(uint($1), gl_output)", &[handle, index]));
        }
        if let Some(indices) = indices {
            let count = self.module[indices].ty.components();
            let indices = self.global(indices);
            for corner in 0..count {
                let vertex = if count > 1 { self.code.member(indices, LETTERS[corner as usize]) } else { indices };
                let operands = [handle, index, self.code.uint(count.into()), self.code.uint(corner.into()), vertex];
                steps.push(self.code.pattern("@0.set_index(uint($1) * $2 + $3, uchar($4))", &operands));
            }
        }
        self.code.sequence(&steps)
    }

    /// Declares the struct of a vertex or a primitive, and gives the statements that make `gl_output` of `outputs`.
    fn fill(&mut self, kind: &str, outputs: &[VarId]) -> Vec<NodeId> {
        let mut entry = EntryPoint::default();
        outputs.iter().for_each(|&var| self.need(var));
        self.outputs(outputs, &mut entry);
        if kind == "Vertex" {
            entry.add_position();
        }
        let name = self.interface_name(kind);
        self.declare_interface(&name, &entry.outputs);
        entry.after.insert(0, self.code.text(name + " gl_output = {}"));
        entry.after
    }
}
