//! Writes the function that calls an entry point, from its parameters' attributes.

use std::fmt::Write;

use super::meshes::{self, MeshType};
use super::outline::{Attribute, Declaration, Function, Outline, Stage};

/// An entry point. Each of its inputs and outputs has the slot of its index, and clip distances come last.
pub struct Entry<'a> {
    pub stage: Stage,
    /// Its place among the entry points of the run.
    pub number: usize,
    pub head: Declaration<'a>,
    pub mesh: MeshType<'a>,
    pub inputs: Vec<Declaration<'a>>,
    pub outputs: Vec<Declaration<'a>>,
    /// Each buffer, texture and sampler: its attribute, its slot and its parameter. An array has one for each element.
    pub resources: Vec<(&'static str, u32, Declaration<'a>)>,
    /// Each pointer, texture and sampler of an argument buffer: the buffer's slot, the id and the member.
    pub arguments: Vec<(u32, u32, Declaration<'a>)>,
    /// The body of a function that runs one thread.
    pub code: String,
}

impl<'a> Entry<'a> {
    pub fn new(outline: &Outline<'a>, stage: Stage, function: &Function<'a>, number: usize) -> Result<Self, String> {
        let mut entry = Self {
            stage,
            number,
            head: function.head.clone(),
            mesh: MeshType::default(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            resources: Vec::new(),
            arguments: Vec::new(),
            code: String::new(),
        };
        let mut arguments = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let variable = format!("__argument{index}");
            entry.argument(outline, parameter, &variable)?;
            arguments.push(variable);
        }
        entry.call(outline, function, &arguments.join(", "));
        Ok(entry)
    }

    /// The number of slots for outputs, with room for eight clip distances.
    pub fn output_slots(&self) -> usize {
        self.outputs.len() + 1
    }

    fn argument(&mut self, outline: &Outline<'a>, parameter: &Declaration<'a>, variable: &str) -> Result<(), String> {
        let slot = ["buffer", "texture", "sampler"].into_iter().find_map(|kind| Some((kind, parameter.index(kind)?)));
        let slot = slot.or(parameter.has("payload").then_some(("buffer", meshes::PAYLOAD)));
        if let Some((kind, first)) = slot {
            let slots = first..first + outline.slot_count(parameter);
            self.resources.extend(slots.map(|slot| (kind, slot, parameter.clone())));
        }
        if let (Some(("buffer", slot)), Some(at)) = (slot, parameter.ty.iter().rposition(|&w| w == "&" || w == "*")) {
            for member in outline.find_struct(parameter.type_name).into_iter().flat_map(|found| &found.members) {
                if let Some(first) = member.index("id").filter(|_| member.indirect || member.resource_kind().is_some())
                {
                    let ids = first..first + outline.slot_count(member);
                    self.arguments.extend(ids.map(|id| (slot, id, member.clone())));
                }
            }
            let pointee = parameter.ty[..at].join(" ").replace("coherent ( device ) ", "");
            let sign = parameter.ty[at];
            let star = if sign == "&" { "*" } else { "" };
            let _ = write!(self.code, "{pointee}{sign} {variable} = {star}({pointee}*)__runtime::buffer({slot}); ");
            return Ok(());
        }
        let own_slots: &[u32] = match outline.resolved(parameter).type_name {
            "mesh" => &meshes::OUTPUTS,
            "mesh_grid_properties" => &[meshes::GRID],
            _ => &[],
        };
        if parameter.indirect || (parameter.attributes.is_empty() && own_slots.is_empty()) {
            return Err(format!("the stand-in cannot give a value to the parameter `{}`", parameter.name));
        }
        let ty: Vec<&str> = parameter.ty.iter().copied().filter(|&word| word != "const").collect();
        let _ = write!(self.code, "{} {variable}; ", ty.join(" "));
        if let Some((_, slot)) = slot {
            let _ = write!(self.code, "__runtime::bind({variable}, {slot}); ");
        } else if !own_slots.is_empty() {
            self.resources.extend(own_slots.iter().map(|&slot| ("buffer", slot, parameter.clone())));
            self.mesh = MeshType::new(outline, parameter);
            self.outputs = [&self.mesh.vertex[..], &self.mesh.primitive].concat();
            self.outputs.sort_by_key(|member| member.has("clip_distance"));
        } else if let Some(found) = outline.find_struct(parameter.type_name) {
            found.members.iter().for_each(|member| self.input(member, &format!("{variable}.{}", member.name)));
        } else {
            self.input(parameter, variable);
        }
        Ok(())
    }

    fn input(&mut self, declaration: &Declaration<'a>, place: &str) {
        let _ = write!(self.code, "__runtime::load({place}, {}); ", self.inputs.len());
        let slots = if declaration.type_name == "vertex_value" { 3 } else { 1 };
        self.inputs.extend(std::iter::repeat_n(declaration.clone(), slots));
    }

    fn call(&mut self, outline: &Outline<'a>, function: &Function<'a>, arguments: &str) {
        let head = &function.head;
        let keep = if head.type_name == "void" { "" } else { "auto __result = " };
        let _ = write!(self.code, "{keep}{}({arguments}); ", head.name);
        if let Some(found) = outline.find_struct(head.type_name) {
            self.outputs.clone_from(&found.members);
            self.outputs.sort_by_key(|member| member.has("clip_distance"));
            for (slot, member) in self.outputs.iter().enumerate() {
                let store = if member.has("clip_distance") { "store_distances" } else { "store" };
                let _ = write!(self.code, "__runtime::{store}(__result.{}, {slot}); ", member.name);
            }
        } else if head.type_name != "void" {
            let name = if self.stage == Stage::Vertex { "position" } else { "color" };
            self.outputs.push(Declaration { attributes: vec![Attribute { name, argument: "0" }], ..head.clone() });
            self.code.push_str("__runtime::store(__result, 0);");
        }
    }
}
