//! Looks up a module's definitions, names and decorations, and knows what one entry point reaches.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use shadebake_types::Stage;
use spirv::{Decoration, ExecutionModel, Op, SourceLanguage, StorageClass};

use super::load::{Read, damaged};
use crate::base::bounds;
use crate::foreign::entry::EntryPoint;

/// An id, or a member of the struct that has the id.
pub type Subject = (u32, Option<u32>);

/// DXC, rust-gpu, naga and Slang, in Khronos's list of generators.
const NOT_FROM_GLSL: [u32; 4] = [14, 27, 28, 40];

pub struct Index<'m> {
    pub module: &'m Module,
    pub entry: &'m Instruction,
    pub stage: Stage,
    /// Whether a block goes by the name of its type, as in GLSL, and not by that of its variable.
    pub is_from_glsl: bool,
    /// The ids that the entry point's code names.
    pub used: HashSet<u32>,
    /// The operations in that code.
    pub operations: HashSet<Op>,
    /// The structs that the physical pointers among the described types point at.
    pub referenced: RefCell<Vec<u32>>,
    definitions: HashMap<u32, &'m Instruction>,
    names: HashMap<Subject, &'m str>,
    decorations: HashMap<(Subject, Decoration), Option<&'m Operand>>,
    steps: Cell<u32>,
}

pub fn entry_points(module: &Module) -> Read<Vec<EntryPoint>> {
    let describe = |entry: &Instruction| {
        use ExecutionModel::*;
        let [Operand::ExecutionModel(model), _, Operand::LiteralString(name), ..] = &entry.operands[..] else {
            return Err(damaged("an entry point has no name"));
        };
        let stage = match model {
            Vertex => Stage::Vertex,
            TessellationControl => Stage::TessControl,
            TessellationEvaluation => Stage::TessEval,
            Geometry => Stage::Geometry,
            Fragment => Stage::Fragment,
            GLCompute => Stage::Compute,
            TaskNV | TaskEXT => Stage::Task,
            MeshNV | MeshEXT => Stage::Mesh,
            RayGenerationKHR => Stage::RayGeneration,
            IntersectionKHR => Stage::Intersection,
            AnyHitKHR => Stage::AnyHit,
            ClosestHitKHR => Stage::ClosestHit,
            MissKHR => Stage::Miss,
            CallableKHR => Stage::Callable,
            Kernel => return Err("holds an OpenCL kernel, not a shader".into()),
        };
        Ok((name.clone(), stage))
    };
    module.entry_points.iter().map(describe).collect()
}

/// The operand at `at`, which is an id or a number.
pub fn word(instruction: &Instruction, at: usize) -> Read<u32> {
    match instruction.operands.get(at) {
        Some(&(Operand::IdRef(word) | Operand::LiteralBit32(word))) => Ok(word),
        _ => Err(damaged(format!("`Op{}` lacks an operand", instruction.class.opname))),
    }
}

impl<'m> Index<'m> {
    pub fn new(module: &'m Module, generator: u32, entry: &'m Instruction, stage: Stage) -> Read<Self> {
        let (mut names, mut decorations) = (HashMap::new(), HashMap::new());
        for instruction in module.debug_names.iter().chain(&module.annotations) {
            let (subject, rest) = match &instruction.operands[..] {
                [Operand::IdRef(id), Operand::LiteralBit32(member), rest @ ..] => ((*id, Some(*member)), rest),
                [Operand::IdRef(id), rest @ ..] => ((*id, None), rest),
                _ => continue,
            };
            match rest {
                [Operand::LiteralString(name)] => _ = names.insert(subject, name.as_str()),
                [Operand::Decoration(kind), rest @ ..] => _ = decorations.insert((subject, *kind), rest.first()),
                _ => return Err("uses decoration groups, which are not supported".into()),
            }
        }
        let is_other_language = |source: &Instruction| {
            use SourceLanguage::{ESSL, GLSL, Unknown};
            matches!(source.operands.first(), Some(Operand::SourceLanguage(own)) if ![Unknown, ESSL, GLSL].contains(own))
        };
        let is_from_glsl =
            !NOT_FROM_GLSL.contains(&generator) && !module.debug_string_source.iter().any(is_other_language);
        let definitions = module.types_global_values.iter().filter_map(|own| Some((own.result_id?, own))).collect();
        let (used, operations, referenced, steps) = Default::default();
        let mut index = Self {
            module,
            entry,
            stage,
            is_from_glsl,
            used,
            operations,
            referenced,
            definitions,
            names,
            decorations,
            steps,
        };
        index.follow_calls()?;
        Ok(index)
    }

    fn follow_calls(&mut self) -> Read<()> {
        let mut functions: HashMap<_, _> = self.module.functions.iter().map(|own| (own.def_id(), own)).collect();
        let main = functions.remove(&Some(word(self.entry, 1)?));
        let mut waiting = vec![main.ok_or_else(|| damaged("an entry point is not a function"))?];
        while let Some(function) = waiting.pop() {
            for instruction in function.all_inst_iter() {
                self.operations.insert(instruction.class.opcode);
                for id in instruction.operands.iter().filter_map(Operand::id_ref_any) {
                    self.used.insert(id);
                    waiting.extend(functions.remove(&Some(id)));
                }
            }
        }
        Ok(())
    }

    /// A type, a constant or a global variable. Lookups are counted, since types that share parts can be huge.
    pub fn definition(&self, id: u32) -> Read<&'m Instruction> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > 4 * bounds::REFLECTED_MEMBERS {
            return Err(format!("has more than the limit of {} members in its types", bounds::REFLECTED_MEMBERS));
        }
        self.definitions.get(&id).copied().ok_or_else(|| damaged(format!("%{id} is not a type or a constant")))
    }

    /// The global variables: the id, the storage class and the type of each.
    pub fn variables(&self) -> Read<Vec<(u32, StorageClass, u32)>> {
        let mut all = Vec::new();
        for instruction in &self.module.types_global_values {
            match (
                instruction.class.opcode,
                instruction.result_id.zip(instruction.result_type),
                &instruction.operands[..],
            ) {
                (Op::Variable, Some((id, pointer)), [Operand::StorageClass(class), ..]) => {
                    all.push((id, *class, word(self.definition(pointer)?, 1)?));
                }
                (Op::UntypedVariableKHR, ..) => return Err("has untyped variables, which cannot be reflected".into()),
                _ => {}
            }
        }
        Ok(all)
    }

    /// The name as an identifier, without what DXC and Slang add to the source's.
    pub fn name(&self, subject: Subject) -> Option<String> {
        let mut name = *self.names.get(&subject)?;
        if !self.is_from_glsl {
            let prefixes = ["in.var.", "out.var.", "type.", "ConstantBuffer.", "PushConstant.", "entryPointParam_"];
            name = prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
            name = ["_std140", "_std430", "_natural"]
                .iter()
                .fold(name, |name, end| name.strip_suffix(end).unwrap_or(name));
        }
        let words = name.split(|own: char| !own.is_ascii_alphanumeric() && own != '_').filter(|word| !word.is_empty());
        let name = Vec::from_iter(words).join("_");
        Some(if name.bytes().next()?.is_ascii_digit() { format!("_{name}") } else { name })
    }

    pub fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(subject, decoration))
    }

    pub fn number(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        match **self.decorations.get(&(subject, decoration))?.as_ref()? {
            Operand::LiteralBit32(number) => Some(number),
            Operand::BuiltIn(builtin) => Some(builtin as u32),
            _ => None,
        }
    }

    /// Whether anything in the module has the decoration.
    pub fn has_anywhere(&self, decoration: Decoration) -> bool {
        self.decorations.keys().any(|(_, own)| *own == decoration)
    }
}
