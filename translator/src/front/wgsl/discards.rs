//! Finds whether an invocation must run on after `discard`, for the derivatives of its neighbours (WGSL, 9.4.11).

use naga::{Expression, SampleLevel, Statement};

/// What a piece of code may do.
#[derive(Clone, Copy, Default)]
struct Events {
    discards: bool,
    derives: bool,
    derives_after_discard: bool,
}

impl Events {
    fn then(self, next: Self) -> Self {
        Self {
            discards: self.discards || next.discards,
            derives: self.derives || next.derives,
            derives_after_discard: self.derives_after_discard
                || next.derives_after_discard
                || (self.discards && next.derives),
        }
    }
}

pub fn derives_after_discard(module: &naga::Module, main: &naga::Function) -> bool {
    // naga puts each function after those that it calls.
    let mut functions = Vec::new();
    for (_, function) in module.functions.iter() {
        functions.push(events(&function.body, function, &functions));
    }
    events(&main.body, main, &functions).derives_after_discard
}

fn events(block: &naga::Block, function: &naga::Function, callees: &[Events]) -> Events {
    let inside = |block| events(block, function, callees);
    let derives = |id| {
        matches!(
            function.expressions[id],
            Expression::Derivative { .. }
                | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
        )
    };
    block.iter().fold(Events::default(), |before, statement| {
        before.then(match statement {
            Statement::Kill => Events { discards: true, ..Events::default() },
            Statement::Emit(range) => Events { derives: range.clone().any(derives), ..Events::default() },
            Statement::Call { function, .. } => callees[function.index()],
            Statement::Block(inner) => inside(inner),
            Statement::If { accept, reject, .. } => inside(accept).then(inside(reject)),
            Statement::Switch { cases, .. } => {
                cases.iter().map(|case| inside(&case.body)).fold(Events::default(), Events::then)
            }
            Statement::Loop { body, continuing, .. } => {
                let turn = inside(body).then(inside(continuing));
                turn.then(turn)
            }
            _ => Events::default(),
        })
    })
}
