//! How a block can be left: the jumps that it holds, and whether control can run off its end.

use crate::ir::{Block, ExprId, Stmt, StmtKind};

/// The jumps that stand in a block, at any depth, whether or not they can run.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    /// How many leave the loop or `switch` around the block.
    pub breaks: u32,
    /// Whether a loop or `switch` inside the block has a `break` of its own.
    pub inner_breaks: bool,
    /// Of the loop around the block.
    pub continues: bool,
    pub returns: bool,
    pub discards: bool,
}

impl Jumps {
    pub fn of(block: &[Stmt]) -> Self {
        let mut jumps = Self::default();
        jumps.add(block);
        jumps
    }

    fn add(&mut self, block: &[Stmt]) {
        for stmt in block {
            match stmt.kind {
                StmtKind::Declare(..) | StmtKind::Store(..) | StmtKind::Evaluate(_) => {}
                StmtKind::Break => self.breaks += 1,
                StmtKind::Continue => self.continues = true,
                StmtKind::Return(_) => self.returns = true,
                StmtKind::Discard => self.discards = true,
                StmtKind::Block(_) | StmtKind::If(..) => stmt.each_block(&mut |inner| self.add(inner)),
                StmtKind::Switch(..) | StmtKind::Loop(_) => {
                    let outer = *self;
                    stmt.each_block(&mut |inner| self.add(inner));
                    self.inner_breaks |= self.breaks > outer.breaks;
                    self.breaks = outer.breaks;
                    self.continues &= outer.continues || matches!(stmt.kind, StmtKind::Switch(..));
                }
            }
        }
    }
}

/// The jump that is the last statement of a block, inside any braces.
pub fn last_jump(block: &Block) -> Option<&StmtKind> {
    match block.last()? {
        Stmt { kind: StmtKind::Block(inner), .. } => last_jump(inner),
        last => last.is_jump().then_some(&last.kind),
    }
}

/// Gives the value of a condition, where the one who asks may count on it.
type Known<'k> = &'k dyn Fn(ExprId) -> Option<bool>;

/// Whether control can run off the end of a block.
pub fn reaches_end(block: &Block, known: Known<'_>) -> bool {
    last_jump(block).is_none() && exits(block, known) & END != 0
}

/// The ways in which control can leave a block and stay in the function.
type Exits = u8;
const END: Exits = 1;
const BREAK: Exits = 2;
const CONTINUE: Exits = 4;

fn exits(block: &Block, known: Known<'_>) -> Exits {
    block.iter().fold(END, |all, stmt| if all & END == 0 { all } else { all & !END | stmt_exits(&stmt.kind, known) })
}

fn stmt_exits(stmt: &StmtKind, known: Known<'_>) -> Exits {
    match stmt {
        StmtKind::Declare(..) | StmtKind::Store(..) | StmtKind::Evaluate(_) => END,
        StmtKind::Return(_) | StmtKind::Discard => 0,
        StmtKind::Break => BREAK,
        StmtKind::Continue => CONTINUE,
        StmtKind::Block(block) => exits(block, known),
        StmtKind::If(arms, otherwise) => {
            let mut all = 0;
            for arm in arms.iter().filter(|arm| known(arm.condition) != Some(false)) {
                all |= exits(&arm.body, known);
                if known(arm.condition) == Some(true) {
                    return all;
                }
            }
            all | exits(otherwise, known)
        }
        StmtKind::Switch(_, cases) => {
            let all = cases.iter().fold(0, |earlier, case| earlier & !END | exits(&case.body, known));
            let ends = all & (END | BREAK) != 0 || !cases.iter().any(|case| case.is_default);
            all & CONTINUE | if ends { END } else { 0 }
        }
        StmtKind::Loop(repeat) => {
            let body = exits(&repeat.body, known);
            let is_tested = !repeat.tests_last || body & (END | CONTINUE) != 0;
            let may_fail = repeat.condition.is_some_and(|condition| known(condition) != Some(true));
            if body & BREAK != 0 || is_tested && may_fail { END } else { 0 }
        }
    }
}
