//! The writer's state, the ways to append an instruction, and the order of a module's sections.

use shadebake_types::VulkanVersion;
use shadebake_types::reflection::raw::Text;
use spirv::{AddressingModel, BuiltIn, Capability, Decoration, GlslStd450Op, MemoryModel, Op, StorageClass};

use super::capability::Profile;
use super::debug::DebugFile;
use super::place::Place;
use super::reference::References;
use super::stmt::Target;
use super::types::{NUMERIC_TYPES, STRUCT_FORMS};
use super::words::{Declarations, Id, MAX_OPERANDS, Words};
use crate::analysis::precise;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::{Files, Span};
use crate::ir::{ExprId, FuncId, Module};
use crate::options::Options;
use crate::written::{Names, Needs, Output, Written};

/// The bound on ids that every consumer takes (SPIR-V 2.17).
const MAX_IDS: Id = 4_194_303;

pub struct Writer<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    pub files: &'a Files,
    pub report: &'a mut Report,
    /// What is being written, for diagnostics.
    pub span: Span,
    pub next_id: Id,

    /// What is being written.
    pub profile: Profile,
    pub needed: Profile,
    /// The highest version that an error has asked for. One error for each is enough.
    pub refused: Option<VulkanVersion>,
    pub capabilities: Vec<Capability>,
    /// The extensions that come without a capability.
    pub extensions: Vec<&'static str>,
    /// Whether an 8-bit or 16-bit type was declared.
    pub has_narrow_types: bool,
    /// The id of the `GLSL.std.450` set, once it is used.
    std450: Id,
    /// The same for `NonSemantic.DebugPrintf`.
    pub printf: Id,

    // The sections.
    /// The entry point and its execution modes.
    pub entry: Words,
    pub sources: Words,
    pub names: Words,
    pub decorations: Words,
    pub declarations: Declarations,
    /// The finished functions, then the open one up to its last variable.
    pub functions: Words,
    /// The rest of the open function.
    pub code: Words,
    /// The variables that the entry point lists.
    pub interface: Words,
    /// Operands that are being collected. Whoever pushes some takes them off again.
    pub stack: Words,

    // What is already declared.
    pub numeric_types: Box<[Id]>,
    pub struct_types: Box<[Id]>,
    pub references: References,
    pub small_ints: [Id; 16],
    /// By variable.
    pub places: Box<[Place]>,
    pub builtins: Vec<(BuiltIn, StorageClass, Id)>,
    /// By function.
    pub function_ids: Box<[Id]>,
    /// The functions that are called, in the order in which they are written.
    pub called: Vec<FuncId>,
    pub debug_files: Vec<DebugFile>,

    // The open function.
    /// By variable: whether anything but its declaration writes it.
    pub stored: Box<[bool]>,
    /// The open block's label, or 0 where control cannot reach.
    pub block: Id,
    /// How many selections and loops are open.
    pub depth: u32,
    pub break_target: Target,
    pub continue_target: Target,
    /// The place of the open `Store`, which `a += b` reads again.
    pub store_target: Option<(ExprId, Place)>,
    /// The result of the last instruction in `code`.
    pub last_result: Id,
    /// The results that are `RelaxedPrecision`, in order.
    pub relaxed: Vec<Id>,
    /// The results that are `NonUniform`, in order.
    pub nonuniform: Vec<Id>,
    /// By expression: whether it feeds a `precise` value. Empty if nothing is `precise`.
    pub precise: Box<[bool]>,
    /// Whether arithmetic gets `NoContraction`.
    pub in_precise: bool,
    /// Whether operations become specialization constants.
    pub in_constant: bool,
}

impl<'a> Writer<'a> {
    pub fn new(
        module: &'a Module,
        options: &'a Options,
        files: &'a Files,
        report: &'a mut Report,
        profile: Profile,
    ) -> Self {
        let variables = module.variables.len() as usize;
        Self {
            module,
            options,
            files,
            report,
            span: module.span,
            next_id: 1,
            profile,
            needed: profile,
            refused: None,
            extensions: Vec::new(),
            capabilities: vec![Capability::Shader],
            has_narrow_types: false,
            std450: 0,
            printf: 0,
            entry: Words::default(),
            sources: Words::default(),
            names: Words::default(),
            decorations: Words::default(),
            declarations: Declarations::new(),
            functions: Words::default(),
            code: Words::default(),
            interface: Words::default(),
            stack: Words::default(),
            numeric_types: vec![0; NUMERIC_TYPES].into(),
            struct_types: vec![0; module.structs.len() * STRUCT_FORMS].into(),
            references: References::default(),
            small_ints: [0; 16],
            places: [Place::value(0)].repeat(variables).into(),
            builtins: Vec::new(),
            function_ids: vec![0; module.functions.len()].into(),
            called: Vec::new(),
            debug_files: Vec::new(),
            stored: vec![false; variables].into(),
            block: 0,
            depth: 0,
            break_target: Target::new(0),
            continue_target: Target::new(0),
            store_target: None,
            last_result: 0,
            relaxed: Vec::new(),
            nonuniform: Vec::new(),
            precise: precise::expressions(module, &|own| own.precise),
            in_precise: false,
            in_constant: false,
        }
    }

    pub fn shader(&mut self) {
        self.describe_sources();
        self.need_stage();
        self.declare_interface();
        let Some(main) = self.module.entry else { return self.bug("a shader without `main`") };
        let main = self.function_id(main);
        let mut written = 0;
        while written < self.called.len() {
            self.function(self.called[written]);
            written += 1;
        }
        self.span = self.module.span;
        if self.has_narrow_types {
            self.need_narrow_types();
        }
        self.entry_point(main);
        self.limit(self.next_id as usize, MAX_IDS as usize, "ids in a module");
    }

    pub fn finish(self) -> Written {
        let extensions = self.all_extensions();
        let (mut head, mut capabilities) = (Words::default(), Vec::new());
        for &capability in &self.capabilities {
            head.instruction(Op::Capability, &[capability as u32]);
            capabilities.push(Text::Owned(format!("{capability:?}")));
        }
        for extension in &extensions {
            head.with_text(Op::Extension, &[], extension);
        }
        if self.std450 != 0 {
            head.with_text(Op::ExtInstImport, &[self.std450], "GLSL.std.450");
        }
        if self.printf != 0 {
            head.with_text(Op::ExtInstImport, &[self.printf], "NonSemantic.DebugPrintf");
        }
        let has_addresses = self.has(Capability::PhysicalStorageBufferAddresses);
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let model = if self.profile.vulkan_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        head.instruction(Op::MemoryModel, &[addressing as u32, model as u32]);
        let words = [
            &[spirv::MAGIC_NUMBER, self.profile.version as u32, 0, self.next_id, 0],
            head.since(0),
            self.entry.since(0),
            self.sources.since(0),
            self.names.since(0),
            self.decorations.since(0),
            self.declarations.words.since(0),
            self.functions.since(0),
        ];
        capabilities.extend(extensions.into_iter().map(Text::Owned));
        let needs = Needs { vulkan: Some(self.profile.version.vulkan()), capabilities, ..Needs::default() };
        Written { output: Output::Words(words.concat()), names: Names::default(), needs }
    }

    #[inline(always)]
    pub fn id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Whether the module is already too large, so that expanding a type any further is no use.
    pub fn is_full(&self) -> bool {
        self.next_id > MAX_IDS
    }

    /// Appends an operation with a result of type `ty` to the open block.
    pub fn op(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        if self.in_constant {
            return self.constant_op(op, ty, operands);
        }
        let id = self.id();
        self.code.result(op, ty, id, operands);
        self.last_result = id;
        if self.in_precise && super::precise::may_contract(op) {
            self.decorate(id, Decoration::NoContraction);
        }
        id
    }

    /// Like [`Self::op`], with the operands that were pushed since the stack's length was `mark`.
    pub fn op_stacked(&mut self, op: Op, ty: Id, mark: usize) -> Id {
        if self.in_constant || self.in_precise || self.stack.len - mark > MAX_OPERANDS {
            let operands = self.stack.since(mark).to_vec();
            self.stack.len = mark;
            self.limit(operands.len(), MAX_OPERANDS, "elements in a constructor");
            return self.op(op, ty, &operands);
        }
        let id = self.id();
        self.code.result(op, ty, id, self.stack.since(mark));
        (self.stack.len, self.last_result) = (mark, id);
        id
    }

    /// Pushes the first two operands of an `OpExtInst`.
    pub fn push_std450(&mut self, op: GlslStd450Op) {
        if self.std450 == 0 {
            self.std450 = self.id();
        }
        self.stack.push(self.std450);
        self.stack.push(op as u32);
    }

    /// The id of a type, where `ty` is 0, or of a constant.
    #[inline(always)]
    pub fn intern(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.declarations.intern(&mut self.next_id, op, ty, operands, 0)
    }

    /// Like [`Self::intern`], with the operands that were pushed since the stack's length was `mark`.
    pub fn intern_stacked(&mut self, op: Op, ty: Id, mark: usize) -> Id {
        let id = self.declarations.intern(&mut self.next_id, op, ty, self.stack.since(mark), 0);
        self.stack.len = mark;
        id
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration) {
        self.decorations.instruction(Op::Decorate, &[id, decoration as u32]);
    }

    /// Decorates a variable or a member, with a number if there is one.
    pub fn annotate(&mut self, subject: Subject, decoration: Decoration, number: Option<u32>) {
        let (section, decoration) = (&mut self.decorations, decoration as u32);
        match (subject, number) {
            (Subject::Whole(id), None) => section.instruction(Op::Decorate, &[id, decoration]),
            (Subject::Whole(id), Some(number)) => section.instruction(Op::Decorate, &[id, decoration, number]),
            (Subject::Member(id, member), None) => section.instruction(Op::MemberDecorate, &[id, member, decoration]),
            (Subject::Member(id, member), Some(number)) => {
                section.instruction(Op::MemberDecorate, &[id, member, decoration, number]);
            }
        }
    }

    #[inline(always)]
    pub fn annotate_if(&mut self, subject: Subject, decoration: Decoration, present: bool) {
        if present {
            self.annotate(subject, decoration, None);
        }
    }

    #[inline(always)]
    pub fn annotate_number(&mut self, subject: Subject, decoration: Decoration, number: Option<u32>) {
        if let Some(number) = number {
            self.annotate(subject, decoration, Some(number));
        }
    }

    pub fn unsupported(&mut self, message: impl Into<String>) {
        self.report.error(Code::Unsupported, self.span, message);
    }

    /// Reports what an earlier step should have refused or rewritten.
    pub fn bug(&mut self, what: &str) {
        self.report.error(Code::Internal, self.span, format!("the SPIR-V writer met {what}")).help(Report::OUR_BUG);
    }

    /// Reports a `count` above one of SPIR-V's universal limits.
    pub fn limit(&mut self, count: usize, limit: usize, what: &str) {
        if count > limit {
            self.report.error(Code::Limit, self.span, format!("SPIR-V allows at most {limit} {what}"));
        }
    }
}

/// What a decoration applies to.
#[derive(Clone, Copy)]
pub enum Subject {
    Whole(Id),
    /// A member of a struct type.
    Member(Id, u32),
}
