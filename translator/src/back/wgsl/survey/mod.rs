//! Walks the code that runs: finds what it uses, and refuses what the reader lacks.

mod calls;
mod interface;
mod needs;

pub use self::interface::check_interface;
pub use self::needs::{Feature, needs};
use super::unit::{Reader, Unit};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::ir::layout::Rules;
use crate::ir::*;

/// The levels of statements that every implementation takes.
const MOST_LEVELS: u32 = 127;
const MOST_PARAMETERS: usize = 255;
/// Tint has no longer arrays outside storage buffers, and no more bytes in a local or in all private variables.
const MOST_ELEMENTS: u32 = 65_535;
const MOST_BYTES: u32 = 65_536;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Unused,
    Read,
    Written,
}

pub struct Survey {
    /// Each after those that it calls, so the entry point is last.
    pub functions: Vec<FuncId>,
    /// Those that are printed, in the order of their declarations.
    pub globals: Vec<VarId>,
    /// Each after those that it holds.
    pub structs: Vec<StructId>,
    pub features: Vec<Feature>,
    pub has_derivatives: bool,
    /// By variable.
    uses: Box<[Use]>,
}

impl Survey {
    #[inline(always)]
    pub fn is_used(&self, var: VarId) -> bool {
        !matches!(self.uses[var.0 as usize], Use::Unused)
    }

    #[inline(always)]
    pub fn is_written(&self, var: VarId) -> bool {
        matches!(self.uses[var.0 as usize], Use::Written)
    }
}

struct Surveyor<'a> {
    unit: &'a Unit,
    module: &'a Module,
    report: &'a mut Report,
    survey: Survey,
    /// The functions that the one being walked calls.
    callees: Vec<FuncId>,
    /// By struct.
    has_struct: Vec<bool>,
    /// A bit for each scalar type that has been looked at.
    scalars: u32,
    is_too_deep: bool,
    private_bytes: u32,
}

pub fn survey(unit: &Unit, report: &mut Report) -> Survey {
    let module = &unit.module;
    let uses = vec![Use::Unused; module.variables.len() as usize].into();
    let survey =
        Survey { functions: vec![], globals: vec![], structs: vec![], features: vec![], has_derivatives: false, uses };
    let scalars = [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32].iter().map(|&scalar| 1 << scalar as u32).sum();
    let has_struct = vec![false; module.structs.len()];
    let mut surveyor = Surveyor {
        unit,
        module,
        report,
        survey,
        callees: Vec::new(),
        has_struct,
        scalars,
        is_too_deep: false,
        private_bytes: 0,
    };
    let mut is_entered = vec![false; module.functions.len()];
    let mut stack = Vec::from_iter(module.entry.map(|entry| (entry, false)));
    while let Some((function, callees_done)) = stack.pop() {
        if callees_done {
            surveyor.survey.functions.push(function);
        } else if !std::mem::replace(&mut is_entered[function.0 as usize], true) {
            surveyor.function(function);
            stack.push((function, true));
            stack.extend(surveyor.callees.drain(..).rev().map(|callee| (callee, false)));
        }
    }
    for &var in &module.globals {
        // The host may set any override.
        let is_printed = surveyor.survey.is_used(var) || module[var].storage == Storage::SpecConstant;
        if is_printed && !matches!(module[var].storage, Storage::Input | Storage::Local) {
            surveyor.global(var);
            surveyor.survey.globals.push(var);
        }
    }
    surveyor.entry_point();
    surveyor.survey
}

impl Surveyor<'_> {
    fn refuse(&mut self, span: Span, feature: &str) {
        self.unit.reader.refuse(self.report, span, feature);
    }

    /// Notes that the host must ask for `feature`, or refuses `what` if only native wgpu has that.
    fn require(&mut self, feature: Feature, span: Span, what: &str) {
        if self.survey.features.contains(&feature) {
            return;
        }
        self.survey.features.push(feature);
        if self.unit.reader == Reader::Browser && feature.is_native() {
            self.unit.reader.refuse(self.report, span, what).help("the target `wgsl` has it, for native wgpu");
        }
    }

    fn function(&mut self, id: FuncId) {
        let function = &self.module[id];
        if function.parameters.len() > MOST_PARAMETERS {
            self.refuse(function.span, &format!("functions with more than {MOST_PARAMETERS} parameters"));
        }
        self.ty(function.result, function.span);
        function.parameters.iter().for_each(|&parameter| self.variable(parameter));
        self.block(&function.body, 1);
    }

    fn variable(&mut self, var: VarId) {
        let Variable { ty, storage, span, .. } = self.module[var];
        self.ty(ty, span);
        if self.unit.reader == Reader::Wgpu || (ty.scalar().is_some() && storage != Storage::Private) {
            return;
        }
        let is_long = |part| matches!(part, Type::Array(_)) && build::part_count(self.module, part) > MOST_ELEMENTS;
        let mut bytes = Rules::of_block(Packing::Std430).extent(self.module, ty).size;
        if storage == Storage::Private {
            bytes = bytes.saturating_add(self.private_bytes);
            self.private_bytes = if bytes > MOST_BYTES { 0 } else { bytes };
        }
        if storage.is_own() && bytes > MOST_BYTES {
            self.refuse(span, "room for more than 64 KiB in a local variable, or in all global ones");
        } else if storage != Storage::Buffer && self.module.contains(ty, &is_long) {
            self.refuse(span, &format!("arrays of more than {MOST_ELEMENTS} elements outside storage buffers"));
        }
    }

    #[inline]
    fn ty(&mut self, ty: Type, span: Span) {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..)
                if self.scalars >> scalar as u32 & 1 == 0 =>
            {
                self.scalars |= 1 << scalar as u32;
                let what = format!("`{}`", scalar.spelling().0);
                match Feature::of_scalar(scalar) {
                    Some(feature) => self.require(feature, span, &what),
                    None => self.refuse(span, &what),
                }
            }
            Type::Array(array) => self.ty(self.module[array].element, span),
            Type::Struct(id) if !std::mem::replace(&mut self.has_struct[id.0 as usize], true) => {
                self.module[id].members.iter().for_each(|member| self.ty(member.ty, member.span));
                self.survey.structs.extend(Some(id).filter(|_| !self.unit.forms.is_atomic(ty)));
            }
            _ => {}
        }
    }

    /// Tint counts a statement and its block as a level each, and each `else if` as one more. naga counts braces.
    fn block(&mut self, block: &Block, level: u32) {
        let mut rest = &block[..];
        while let [stmt, others @ ..] = rest {
            rest = others;
            let levels = match &stmt.kind {
                &StmtKind::Declare(var, Some(value)) if matches!(self.module[var].storage, Storage::Local) => {
                    self.survey.uses[var.0 as usize] = Use::Read;
                    self.variable(var);
                    self.expr(value);
                    continue;
                }
                // Any other is printed only if something names it.
                StmtKind::Declare(..) => continue,
                &StmtKind::Store(place, value) => {
                    self.write(place);
                    self.expr(value);
                    continue;
                }
                StmtKind::If(arms, _) => [1, arms.len() as u32 + 1],
                StmtKind::Switch(selector, _) if !matches!(self.module[*selector].ty, Type::INT | Type::UINT) => {
                    self.refuse(stmt.span, "`switch` on an integer of this width");
                    [0; 2]
                }
                StmtKind::Switch(..) => [2, 3],
                StmtKind::Loop(repeat)
                    if repeat.test.is_empty()
                        && repeat.step.len() <= 1
                        && repeat.start.len() <= 1
                        && !repeat.tests_last =>
                {
                    [1, 2]
                }
                StmtKind::Loop(_) => [3, 4],
                StmtKind::Block(_) => [1, 1],
                _ => [0, 0],
            };
            let inner = level + levels[usize::from(self.unit.reader == Reader::Browser)];
            if inner > MOST_LEVELS && !std::mem::replace(&mut self.is_too_deep, true) {
                self.report.error(Code::Limit, stmt.span, "statements nest more deeply here than WGSL allows");
            }
            stmt.each_expr(&mut |expr| self.expr(expr));
            stmt.each_block(&mut |block| self.block(block, inner));
        }
    }

    fn write(&mut self, place: ExprId) {
        if let Some(var) = self.module.root(place) {
            self.expr(place);
            self.survey.uses[var.0 as usize] = Use::Written;
        }
    }

    fn expr(&mut self, id: ExprId) {
        let module = self.module;
        let Expr { kind, ty, span, .. } = module[id];
        let mut position = 0;
        match kind {
            ExprKind::Var(var) => {
                if let Use::Unused = self.survey.uses[var.0 as usize] {
                    self.survey.uses[var.0 as usize] = Use::Read;
                    if matches!(module[var].storage, Storage::Local) { self.variable(var) } else { self.ty(ty, span) }
                }
                return;
            }
            ExprKind::Call(callee, arguments) => {
                self.callees.push(callee);
                for (&argument, &parameter) in module[arguments].iter().zip(&module[callee].parameters) {
                    if matches!(module[parameter].storage, Storage::Parameter(Direction::Out | Direction::InOut)) {
                        self.write(argument);
                    }
                }
            }
            ExprKind::Builtin(builtin, arguments) => position = self.call(builtin, &module[arguments], span),
            ExprKind::Index(_, index) if ty.is_opaque() && module.constant(index).is_none() => {
                self.require(Feature::DynamicTextureIndices, span, "such an index on an array of textures or samplers");
            }
            _ => {}
        }
        self.ty(ty, span);
        while let Some(operand) = module.operand(kind, position) {
            self.expr(operand);
            position += 1;
        }
    }
}
