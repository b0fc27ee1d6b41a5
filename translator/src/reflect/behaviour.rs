//! What the code that runs does, as far as the host cares.

use shadebake_types::Stage;

use crate::analysis::Usage;
use crate::ir::{Block, Builtin, ExprId, ExprKind, Module, StmtKind, TextureAccess};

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
    (0..).map_while(|at| module.operand(kind, at)).any(|operand| takes_derivatives(module, operand))
}

pub fn has_precise(module: &Module) -> bool {
    module.variables.as_slice().iter().any(|variable| variable.qualifiers.precise)
        || module.functions.iter().any(|function| function.precise)
        || module.structs.iter().any(|definition| definition.members.iter().any(|member| member.qualifiers.precise))
}
