//! Multiview for the targets that have none. The host draws each instance once for each view, and a view is a layer.
//!
//! ```text
//! gl_ViewID_OVR      gl_InstanceID % views, which is also written to gl_Layer; in a fragment shader, gl_Layer
//! gl_InstanceID      gl_InstanceID / views
//! ```

use shadebake_types::{Stage, Target};

use crate::base::diagnostic::{Code, Report};
use crate::ir::BuiltinVar::{BaseInstance, InstanceId, InstanceIndex, Layer, ViewIndex};
use crate::ir::*;
use crate::options::Options;
use crate::options::target::Feature;

/// As many as the GLSL output states where the source does not.
const DEFAULT_COUNT: Bits = 2;

pub struct InstancedViews {
    /// The targets that draw views as instances.
    pub targets: Vec<Target>,
    /// The specialization constant for the number of views, in a vertex shader that does not state it.
    pub count: Option<VarId>,
}

impl InstancedViews {
    /// Prepares a program that is yet to be linked, if it has views and any target needs this.
    pub fn declare(modules: &mut [Module], options: &Options) -> Option<Self> {
        let rows = options.rows().filter(|row| row.has(Feature::ViewsAsInstances));
        let targets: Vec<Target> = rows.map(|row| row.target).collect();
        let has_views = |module: &Module| module.modes.views.is_some() || input(module, ViewIndex).is_some();
        let is_simple = |module: &Module| matches!(module.stage, Stage::Vertex | Stage::Fragment);
        if targets.is_empty() || !modules.iter().any(has_views) || !modules.iter().all(is_simple) {
            return None;
        }
        let (id, first) = (build::free_constant_id(modules), &mut modules[0]);
        let count = (first.stage == Stage::Vertex && first.modes.views.is_none())
            .then(|| build::spec_constant(first, "shadebake_view_count", Type::UINT, DEFAULT_COUNT, id));
        Some(Self { targets, count })
    }

    pub fn apply(&self, modules: &mut [Module], target: Target, report: &mut Report) {
        if !self.targets.contains(&target) {
            return modules[0].globals.retain(|&var| Some(var) != self.count);
        }
        for module in modules {
            if module.stage == Stage::Vertex {
                self.vertex(module, report);
            } else if let Some(view) = input(module, ViewIndex) {
                let (name, span) = (module[module[view].name].to_owned(), module[view].span);
                let layer = build::builtin_input(module, Layer, &name, Type::INT, span);
                let copy = build::private_copy(module, view, "view");
                let prologue = vec![assign(module, copy, layer)];
                build::run_first(module, prologue);
            }
            let view = build::find_builtin(module, ViewIndex, Storage::Input);
            module.globals.retain(|&var| Some(var) != view);
        }
    }

    fn vertex(&self, module: &mut Module, report: &mut Report) {
        let span = input(module, ViewIndex).map_or(module.span, |var| module[var].span);
        let layer = match build::find_builtin(module, Layer, Storage::Output) {
            Some(own) if module[own].assigned => {
                let message = "a shader with several views cannot write `gl_Layer`, since each view is a layer";
                report.error(Code::Unsupported, module[own].span, message);
                return;
            }
            Some(own) => own,
            None => {
                let name = module.names.intern("gl_Layer");
                let mut layer = Variable::new(name, Type::INT, Precision::High, Storage::Output, span);
                (layer.qualifiers.builtin, layer.referenced, layer.assigned) = (Some(Layer), true, true);
                module.add_global(layer)
            }
        };
        let count = match self.count {
            Some(constant) => module.add_var_expr(constant, span),
            None => {
                let stated = module.modes.views.take().unwrap_or(1);
                module.add_constant(Type::UINT, &[stated.into()], span)
            }
        };
        // The code's own uses are redirected before the new ones are made.
        let copies = [(ViewIndex, "view"), (InstanceId, "instance_id"), (InstanceIndex, "instance_index")]
            .map(|(builtin, name)| input(module, builtin).map(|var| build::private_copy(module, var, name)));
        let drawn = build::builtin_input(module, InstanceId, "gl_InstanceID", Type::INT, span);
        let drawn = build::convert(module, drawn, Type::UINT);
        let [view, id] = [BinaryOp::Remainder, BinaryOp::Divide].map(|op| build::binary(module, op, drawn, count));
        let mut prologue = vec![assign(module, layer, view)];
        prologue.extend(copies[0].map(|copy| assign(module, copy, view)));
        prologue.extend(copies[1].map(|copy| assign(module, copy, id)));
        if let Some(copy) = copies[2] {
            let base = build::builtin_input(module, BaseInstance, "gl_BaseInstance", Type::INT, span);
            let id = build::convert(module, id, Type::INT);
            let index = build::binary(module, BinaryOp::Add, base, id);
            prologue.push(assign(module, copy, index));
        }
        build::run_first(module, prologue);
    }
}

fn input(module: &Module, builtin: BuiltinVar) -> Option<VarId> {
    crate::analysis::used_builtin(module, builtin, Storage::Input)
}

fn assign(module: &mut Module, var: VarId, value: ExprId) -> Stmt {
    let (place, value) = (module.add_var_expr(var, module[var].span), build::convert(module, value, module[var].ty));
    build::store(module, place, value)
}
