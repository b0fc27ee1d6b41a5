//! What the code that runs does, as far as the host cares.

use shadebake_types::Stage;

use crate::analysis::Usage;
use crate::ir::{Block, Builtin, ExprId, ExprKind, Length, Module, StmtKind, Storage, TextureAccess, VarId};

#[derive(Default)]
pub struct Behaviour {
    pub derivatives: bool,
    pub discards: bool,
}

impl Behaviour {
    pub fn of(module: &Module, usage: &Usage) -> Self {
        let mut behaviour = Self::default();
        if module.stage == Stage::Fragment || module.modes.derivative_group.is_some() {
            usage.functions.iter().for_each(|&function| behaviour.block(module, &module[function].body));
        }
        behaviour
    }

    fn block(&mut self, module: &Module, block: &Block) {
        for stmt in block {
            self.discards |= match stmt.kind {
                StmtKind::Evaluate(call) => matches!(module[call].kind, ExprKind::Builtin(Builtin::Demote, _)),
                _ => matches!(stmt.kind, StmtKind::Discard),
            };
            if !self.derivatives {
                stmt.each_expr(&mut |expr| self.derivatives = self.derivatives || takes_derivatives(module, expr));
            }
            stmt.each_block(&mut |inner| self.block(module, inner));
        }
    }
}

fn takes_derivatives(module: &Module, expr: ExprId) -> bool {
    use Builtin::*;
    let kind = module[expr].kind;
    match kind {
        ExprKind::Const(_) | ExprKind::Var(_) => return false,
        ExprKind::Builtin(Texture(function), _) if function.access == TextureAccess::Sample => return true,
        ExprKind::Builtin(Dfdx | Dfdy | Fwidth | DfdxFine | DfdyFine | FwidthFine | TextureQueryLod, _) => return true,
        ExprKind::Builtin(DfdxCoarse | DfdyCoarse | FwidthCoarse, _) => return true,
        _ => {}
    }
    let mut position = 0;
    while let Some(operand) = module.operand(kind, position) {
        if takes_derivatives(module, operand) {
            return true;
        }
        position += 1;
    }
    false
}

pub fn has_precise(module: &Module) -> bool {
    let (variables, mut at) = (module.variables.as_slice(), 0);
    while at < variables.len() && !variables[at].qualifiers.precise {
        at += 1;
    }
    at < variables.len()
        || module.functions.iter().any(|function| function.precise)
        || module.structs.iter().any(|definition| definition.members.iter().any(|member| member.qualifiers.precise))
}

/// By variable: whether it is a specialization constant that code, a length or the work-group size depends on.
pub fn used_constants(module: &Module, usage: &Usage) -> Vec<bool> {
    fn mark(module: &Module, expr: ExprId, used: &mut [bool]) {
        match module[expr].kind {
            ExprKind::Var(var) => used[var.0 as usize] = true,
            kind => (0..).map_while(|at| module.operand(kind, at)).for_each(|operand| mark(module, operand, used)),
        }
    }
    let mut used: Vec<bool> = (0..module.variables.len()).map(|var| usage.uses(VarId(var))).collect();
    let lengths = module.arrays.as_slice().iter().filter_map(|array| match array.length {
        Length::Specialized(var, _) => Some(var),
        _ => None,
    });
    for var in lengths.chain(module.modes.local_size_constants.into_iter().flatten()) {
        used[var.0 as usize] = true;
    }
    // An initializer names only what is declared before it.
    for &var in module.globals.iter().rev() {
        if let (true, Storage::SpecConstant | Storage::Private, Some(init)) =
            (used[var.0 as usize], module[var].storage, module[var].init)
        {
            mark(module, init, &mut used);
        }
    }
    used
}
