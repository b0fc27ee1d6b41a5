//! Adds code that runs when a shader has computed its outputs.

use shadebake_types::Stage;

use crate::analysis::Jumps;
use crate::ir::*;

/// Takes the statements out of `main`, in a form that always runs to its end.
pub fn take_main(module: &mut Module, entry: FuncId) -> Block {
    let mut body = std::mem::take(&mut module[entry].body);
    body.pop_if(|last| matches!(last.kind, StmtKind::Return(_)));
    if !Jumps::of(&body).returns {
        return body;
    }
    let inner = Function { name: module.names.intern("main_body"), body, pure: false, ..module[entry].clone() };
    let inner = module.add_function(inner);
    build::block(module, module[entry].span, |b| b.call(inner, &[]).run())
}

/// Makes `epilogue` the last thing that the shader does, wherever `main` returns.
pub fn run_last(module: &mut Module, mut epilogue: Block) {
    let Some(entry) = module.entry else { return };
    module[entry].body = take_main(module, entry);
    if !module[entry].body.last().is_some_and(Stmt::is_jump) {
        module[entry].body.append(&mut epilogue);
    }
}

/// Runs `epilogue` wherever the shader hands its outputs on: at its end, or as a geometry shader emits a vertex.
pub fn run_before_output(module: &mut Module, epilogue: Block) {
    if module.stage != Stage::Geometry {
        return run_last(module, epilogue);
    }
    build::expand_stmts(module, &mut |module, stmt, block| {
        if let StmtKind::Evaluate(call) = stmt.kind
            && matches!(module[call].kind, ExprKind::Builtin(Builtin::EmitVertex | Builtin::EmitStreamVertex, _))
        {
            block.extend_from_slice(&epilogue);
        }
        block.push(stmt);
    });
}
