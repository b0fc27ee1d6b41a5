//! Random statements. Every loop ends after three turns.

use super::generator::{Code, Effects, Generator, Memory, Shape, TRACE, code};

/// Where control goes after a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(i32),
}

impl Flow {
    /// What a function has returned.
    pub fn value(self) -> i32 {
        let Self::Return(value) = self else { unreachable!("a function ends in a `return`") };
        value
    }
}

/// What a statement stands in.
#[derive(Clone, Copy, Default)]
pub struct Within {
    pub effects: Effects,
    pub can_break: bool,
    pub can_continue: bool,
}

fn run_until_jump(statements: &[Code<Flow>], memory: &mut Memory) -> Flow {
    statements.iter().map(|statement| (statement.run)(memory)).find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
}

impl Generator {
    /// A few statements, without braces.
    pub fn block(&mut self, depth: u32, within: Within) -> Code<Flow> {
        let statements: Vec<_> =
            (0..=depth as usize / 2 + self.below(2)).map(|_| self.statement(depth, within)).collect();
        let text = statements.iter().map(|statement| format!("{}\n", statement.text)).collect();
        code(text, move |memory| run_until_jump(&statements, memory))
    }

    fn statement(&mut self, depth: u32, within: Within) -> Code<Flow> {
        let effects = within.effects;
        match self.below(if depth == 0 { 4 } else { 11 }) {
            0 | 1 if effects == Effects::Any => {
                let value = self.expression(3, effects);
                code(format!("trace = {} + trace * 31;", value.text), move |memory| {
                    memory[TRACE] = (value.run)(memory).wrapping_add(memory[TRACE].wrapping_mul(31));
                    Flow::Next
                })
            }
            0..=2 => {
                let effect = self.effect(2, effects);
                code(format!("{};", effect.text), move |memory| ((effect.run)(memory), Flow::Next).1)
            }
            3 => self.jump(within),
            4 => self.shadow(depth - 1, within),
            5 => self.selection(depth - 1, within),
            6 | 7 => self.switch(depth - 1, within),
            _ => self.repeat(depth - 1, within),
        }
    }

    fn jump(&mut self, within: Within) -> Code<Flow> {
        let condition = self.condition(1, within.effects);
        let value = self.expression(1, within.effects);
        let jump = match self.below(5) {
            0..=2 if within.can_continue => code("continue".to_owned(), |_| Flow::Continue),
            0..=3 if within.can_break => code("break".to_owned(), |_| Flow::Break),
            _ => code(format!("return {}", value.text), move |memory| Flow::Return((value.run)(memory))),
        };
        let text = format!("if {} {};", condition.text, jump.text);
        code(text, move |memory| if (condition.run)(memory) { (jump.run)(memory) } else { Flow::Next })
    }

    /// A block that hides a variable.
    fn shadow(&mut self, depth: u32, within: Within) -> Code<Flow> {
        let value = self.expression(2, within.effects);
        let outer = self.variables.clone();
        let name = self.pick(&["x", "g"]);
        let address = self.declare(name, Shape::Int, &[0]);
        let body = self.block(depth, within);
        self.variables = outer;
        code(format!("{{ int {name} = {};\n{}}}", value.text, body.text), move |memory| {
            memory[address] = (value.run)(memory);
            (body.run)(memory)
        })
    }

    fn selection(&mut self, depth: u32, within: Within) -> Code<Flow> {
        let arms = [(); 2].map(|()| (self.condition(1, within.effects), self.block(depth, within)));
        let otherwise = self.block(depth, within);
        let heads = arms.each_ref().map(|(condition, body)| format!("if {} {{\n{}}} else ", condition.text, body.text));
        code(format!("{}{{\n{}}}", heads.concat(), otherwise.text), move |memory| {
            let chosen = arms.iter().find(|(condition, _)| (condition.run)(memory));
            (chosen.map_or(&otherwise, |(_, body)| body).run)(memory)
        })
    }

    fn switch(&mut self, depth: u32, within: Within) -> Code<Flow> {
        let selector = self.expression(1, within.effects);
        let default = self.below(4);
        let mut text = format!("switch ({} & 3) {{\n", selector.text);
        let mut bodies = Vec::new();
        for case in 0..3 {
            let body = self.block(depth, Within { can_break: true, ..within });
            let breaks = self.below(2) == 0;
            let label = if case == default { "default".to_owned() } else { format!("case {case}") };
            text += &format!("{label}:\n{}{}", body.text, if breaks { "break;\n" } else { "" });
            bodies.extend([body, code(String::new(), move |_| if breaks { Flow::Break } else { Flow::Next })]);
        }
        code(text + "}", move |memory| {
            let case = (selector.run)(memory) as usize & 3;
            let flow = run_until_jump(&bodies[2 * if case == 3 { default } else { case }..], memory);
            if flow == Flow::Break { Flow::Next } else { flow }
        })
    }

    fn repeat(&mut self, depth: u32, within: Within) -> Code<Flow> {
        let condition = self.condition(1, within.effects);
        let step = self.effect(1, within.effects);
        let body = self.block(depth, Within { can_break: true, can_continue: true, ..within });
        let kind = self.below(4);
        let test = &condition.text;
        let inside = &body.text;
        let text = match kind {
            0 => format!("for (int i = 0; i < 3; i++, {}) {{\n{inside}}}", step.text),
            1 => format!("for (int i = 0; i++ < 3 && ({test} || i < 3); {}) {{\n{inside}}}", step.text),
            2 => format!("{{ int i = 0; while (i++ < 3 && ({test} || i < 3)) {{\n{inside}}} }}"),
            _ => format!("{{ int i = 1; do {{\n{inside}}} while (i++ < 3 && ({test} || i < 3)); }}"),
        };
        code(text, move |memory| {
            for turn in 1..=3 {
                let is_tested = kind != 0 && (kind != 3 || turn > 1);
                if is_tested && !(condition.run)(memory) && turn == 3 {
                    break;
                }
                match (body.run)(memory) {
                    Flow::Break => break,
                    Flow::Return(value) => return Flow::Return(value),
                    Flow::Next | Flow::Continue if kind < 2 => _ = (step.run)(memory),
                    Flow::Next | Flow::Continue => {}
                }
            }
            Flow::Next
        })
    }
}
