//! Functions, statements and expressions.

use shadebake_types::Stage;

use super::Surveyor;
use crate::analysis::{Jumps, Usage, is_constant};
use crate::back::glsl::edition::*;
use crate::back::glsl::spelling::Call;
use crate::ir::*;

/// What code takes of a member. An array that only gets constant indices needs no length.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Whole,
    FixedElement,
}

impl Surveyor<'_> {
    pub(super) fn function(&mut self, id: FuncId) {
        let function = &self.module[id];
        self.found.functions.push(id);
        self.ty(function.result, function.span);
        self.need_if(function.precise, GPU_SHADER5, function.span, "`precise`");
        function.parameters.iter().for_each(|&parameter| self.variable(parameter));
        self.block(&function.body);
    }

    /// `GL_ARB_fragment_shader_interlock` takes one call of each function, in order, where `main` always reaches them.
    pub(super) fn interlock(&mut self, usage: &Usage) {
        use Builtin::{BeginInterlock, EndInterlock};
        let module = self.module;
        let locks = self.found.called.iter().any(|call| matches!(call.builtin, BeginInterlock | EndInterlock));
        let Some(main) = module.entry.filter(|_| locks) else { return };
        let lock = |stmt: &Stmt| match stmt.kind {
            StmtKind::Evaluate(call)
                if let ExprKind::Builtin(own @ (BeginInterlock | EndInterlock), _) = module[call].kind =>
            {
                Some((own, stmt.span))
            }
            _ => None,
        };
        let mut all = Vec::new();
        for &function in &usage.functions {
            build::each_stmt(&module[function].body, &mut |stmt| all.extend(lock(stmt)));
        }
        let reached = module[main].body.iter().take_while(|&stmt| !Jumps::of(std::slice::from_ref(stmt)).returns);
        if !matches!(all[..], [(BeginInterlock, _), (EndInterlock, _)]) || reached.filter_map(lock).count() != 2 {
            let span = all.last().map_or(module.span, |last| last.1);
            self.refuse(span, "interlocks that `main` itself does not begin once and then end once", None);
        }
    }

    pub(super) fn variable(&mut self, var: VarId) {
        let Variable { ty, qualifiers, span, .. } = &self.module[var];
        self.ty(*ty, *span);
        self.need_if(qualifiers.precise, GPU_SHADER5, *span, "`precise`");
    }

    fn block(&mut self, block: &Block) {
        for stmt in block {
            if let StmtKind::Declare(var, value) = stmt.kind {
                self.variable(var);
                if let Some(value) = value.or(self.module[var].init) {
                    self.expr(value);
                }
            } else {
                if let (Stage::TessControl, &StmtKind::Store(place, _)) = (self.module.stage, &stmt.kind) {
                    let what = "stores to a vertex that is not indexed by `gl_InvocationID`";
                    self.need_if(self.module.is_of_another_vertex(place), NOWHERE, stmt.span, what);
                }
                if let StmtKind::Switch(selector, _) = stmt.kind {
                    let is_sized = !matches!(self.module[selector].ty, Type::INT | Type::UINT);
                    self.need_if(is_sized, NOWHERE, stmt.span, "`switch` on an integer of this width");
                }
                stmt.each_expr(&mut |expr| self.expr(expr));
                stmt.each_block(&mut |inner| self.block(inner));
            }
        }
    }

    pub(super) fn expr(&mut self, expr: ExprId) {
        use BinaryOp::*;
        let module = self.module;
        let Expr { kind, ty, span, .. } = module[expr];
        match kind {
            ExprKind::Var(var) => {
                if !matches!(module[var].storage, Storage::Local | Storage::Parameter(_)) {
                    self.require_global(var);
                }
                return;
            }
            ExprKind::Field(base, _) => return self.field(expr, base, Use::Whole),
            ExprKind::Index(base, index) => {
                self.index(expr, base, index);
                return self.expr(index);
            }
            ExprKind::Unary(UnaryOp::Complement, _) => self.need(MODERN, span, "bitwise operators"),
            ExprKind::Binary(BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight, ..) => {
                self.need(MODERN, span, "bitwise operators")
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.builtin(Call::new(module, builtin, arguments, ty), &module[arguments], span)
            }
            _ => {}
        }
        self.ty(ty, span);
        module.each_operand(kind, |operand| self.expr(operand));
    }

    fn field(&mut self, expr: ExprId, base: ExprId, used: Use) {
        let module = self.module;
        if let (ExprKind::Field(_, position), Type::Struct(id)) = (module[expr].kind, module[base].ty) {
            let member = &module[id].members[position as usize];
            if let Some(builtin) = member.qualifiers.builtin {
                self.builtin_variable(builtin, &module[member.name], Storage::Output, module[expr].span);
                if !self.found.vertex_members.contains(&(id, member.name)) {
                    self.found.vertex_members.push((id, member.name));
                }
                if used == Use::Whole && matches!(member.ty, Type::Array(_)) && !self.found.sized_blocks.contains(&id) {
                    self.found.sized_blocks.push(id);
                }
            }
        }
        self.expr(base);
    }

    fn index(&mut self, expr: ExprId, base: ExprId, index: ExprId) {
        let module = self.module;
        let Expr { ty, span, .. } = module[expr];
        match module[base].kind {
            ExprKind::Field(inner, _) => {
                self.field(base, inner, module.constant(index).map_or(Use::Whole, |_| Use::FixedElement))
            }
            ExprKind::Var(var) if matches!(module[var].qualifiers.builtin, Some(BuiltinVar::FragData)) => {
                if module.constant_integer(index).is_some_and(|index| index > 0) {
                    self.need(since(110, 300).or_es(100, "GL_EXT_draw_buffers"), span, "several colour outputs");
                }
                self.expr(base);
            }
            _ => self.expr(base),
        }
        if matches!(ty, Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..)) || is_constant(module, index) {
            return;
        }
        let storage = module.root(base).map(|var| module[var].storage);
        match module.innermost(ty) {
            Type::Struct(id) if module[id].is_block && storage == Some(Storage::Buffer) => {
                self.need(DESKTOP, span, "dynamic indices on arrays of storage blocks");
            }
            Type::Struct(id) if module[id].is_block && storage == Some(Storage::Uniform) => {
                self.need(GPU_SHADER5, span, "dynamic indices on arrays of uniform blocks");
            }
            Type::Image(ImageType { kind: ImageKind::Storage, .. }) => {
                self.need(DESKTOP, span, "dynamic indices on arrays of images");
            }
            Type::Image(_) if !takes_sampler_indices(module, self.edition) => {
                self.need(GPU_SHADER5, span, "dynamic indices on arrays of samplers");
            }
            _ => {}
        }
    }
}
