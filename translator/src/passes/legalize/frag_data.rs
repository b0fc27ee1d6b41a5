//! Cuts `gl_FragData` down to the elements that the shader names, so that it has no outputs that it never writes.

use crate::ir::{BuiltinVar, ExprId, ExprKind, Length, Module, Type};

pub fn trim_frag_data(module: &mut Module) {
    for at in 0..module.globals.len() {
        let var = module.globals[at];
        let (Some(BuiltinVar::FragData), Type::Array(array)) = (module[var].qualifiers.builtin, module[var].ty) else {
            continue;
        };
        let is_array = |expr: ExprId| module[expr].kind == ExprKind::Var(var);
        let uses: Vec<ExprId> = (0..module.exprs.len()).map(ExprId).filter(|&expr| is_array(expr)).collect();
        let (mut count, mut is_indexed) = (Some(1), vec![false; module.exprs.len() as usize]);
        for node in module.exprs.as_slice() {
            if let ExprKind::Index(base, index) = node.kind
                && is_array(base)
            {
                is_indexed[base.0 as usize] = true;
                count = count.zip(module.constant_integer(index)).map(|(count, index)| count.max(index as u32 + 1));
            }
        }
        if let Some(count) = count.filter(|_| uses.iter().all(|expr| is_indexed[expr.0 as usize])) {
            let ty = module.array(module[array].element, Length::Fixed(count));
            module[var].ty = ty;
            uses.into_iter().for_each(|expr| module[expr].ty = ty);
        }
    }
}
