//! Clamps the indices that a compiler will find to be out of range once it has unrolled the loops. GLSL leaves such an
//! access undefined, and it may never run, but FXC and DXC refuse the shader.
//!
//! ```text
//! for (int i = 0; i < 4; i++) if (i < n) sum += two[i];      … two[clamp(i, 0, 1)]
//! ```

use crate::ir::*;

/// The lowest and the highest value.
type Range = [i64; 2];

/// Stands for a float that a compiler can work out, and for the integer that it becomes.
const FOLDED: Range = [-(1 << 20), 0];

/// The values of the integer locals that are constant or count a loop. It is a guess: nothing breaks if one is wrong.
pub struct Ranges(Vec<Option<Range>>);

impl Ranges {
    pub fn of(module: &Module) -> Self {
        let mut ranges = Self(vec![None; module.variables.len() as usize]);
        for function in &module.functions {
            build::each_stmt(&function.body, &mut |stmt| match &stmt.kind {
                &StmtKind::Declare(var, Some(value)) if !module[var].assigned && module[var].ty.is_integer_scalar() => {
                    ranges.0[var.0 as usize] = ranges.0[var.0 as usize].or(ranges.get(module, value));
                }
                &StmtKind::Declare(var, Some(value)) if is_float(module[var].ty) && ranges.folds(module, value) => {
                    ranges.0[var.0 as usize] = Some(FOLDED);
                }
                StmtKind::Loop(repeat) if let Some((var, range)) = ranges.counter(module, repeat) => {
                    ranges.0[var.0 as usize] = Some(range);
                }
                _ => {}
            });
        }
        ranges
    }

    fn folds(&self, module: &Module, expr: ExprId) -> bool {
        !build::any_node(module, expr, &|node| match node.kind {
            ExprKind::Var(var) => module[var].value.is_none() && self.0.get(var.0 as usize).is_none_or(Option::is_none),
            kind => matches!(kind, ExprKind::Call(..)),
        })
    }

    fn counter(&self, module: &Module, repeat: &Loop) -> Option<(VarId, Range)> {
        let StmtKind::Declare(var, Some(start)) = repeat.start.first()?.kind else { return None };
        let ExprKind::Binary(op, counter, bound) = module[repeat.condition?].kind else { return None };
        let [first, last] = [self.get(module, start)?, self.get(module, bound)?];
        let range = match op {
            BinaryOp::Less => [first[0], last[1] - 1],
            BinaryOp::LessEqual => [first[0], last[1]],
            BinaryOp::Greater => [last[0] + 1, first[1]],
            BinaryOp::GreaterEqual => [last[0], first[1]],
            _ => return None,
        };
        let counter = if let ExprKind::Convert(signed) = module[counter].kind { signed } else { counter };
        (module[counter].kind == ExprKind::Var(var)).then_some((var, range))
    }

    pub fn get(&self, module: &Module, expr: ExprId) -> Option<Range> {
        match module[expr].kind {
            _ if let Some(value) = module.constant_integer(expr) => Some([i32::try_from(value).ok()?.into(); 2]),
            ExprKind::Var(var) => *self.0.get(var.0 as usize)?,
            ExprKind::Convert(inner) if is_float(module[inner].ty) => self.folds(module, inner).then_some(FOLDED),
            ExprKind::Convert(inner) => self.get(module, inner),
            ExprKind::Binary(op, left, right) => {
                let [a, b] = self.get(module, left)?;
                let [c, d] = self.get(module, right)?;
                let ends = match op {
                    BinaryOp::Add => [a + c, b + d],
                    BinaryOp::Subtract => [a - d, b - c],
                    BinaryOp::Multiply if a >= 0 && c >= 0 => [a * c, b * d],
                    _ => return None,
                };
                ends.iter().all(|&end| i32::try_from(end).is_ok()).then_some(ends)
            }
            _ => None,
        }
    }
}

fn is_float(ty: Type) -> bool {
    ty.scalar().is_some_and(Scalar::is_float)
}

pub fn clamp_known_indices(module: &mut Module) {
    let is_dynamic = |node: &Expr| matches!(node.kind, ExprKind::Index(_, index) if module.constant(index).is_none());
    if !build::has_node(module, &is_dynamic) {
        return;
    }
    let ranges = Ranges::of(module);
    for at in (0..module.exprs.len()).map(ExprId) {
        let ExprKind::Index(base, index) = module[at].kind else { continue };
        let count = match module[base].ty {
            Type::Array(array) if let Length::Fixed(count) = module[array].length => count,
            Type::Vector(_, count) | Type::Matrix(_, count, _) => count.into(),
            _ => continue,
        };
        if ranges.get(module, index).is_some_and(|[low, high]| low < 0 || high >= count.into()) {
            let index = build::rewrite(module, index, |index| index.to(Scalar::I32).clamp(0, count - 1));
            module[at].kind = ExprKind::Index(base, index);
        }
    }
}
