//! Walks the blocks of a function into a tree, by their merge instructions (SPIR-V 1.6, 2.11).
//!
//! A phi is a local that each branch to its block writes.

use shadebake_types::Stage;
use spirv::Op;

use super::fault::{Read, damaged, past_limit, unsupported};
use super::parse::Instruction;
use super::reader::{Construct, Reader, Value, Visit};
use crate::base::bounds;
use crate::ir::build::Term;
use crate::ir::*;

/// A block's last instruction, and its merge instruction.
struct Ending<'r> {
    merge: Option<Instruction<'r>>,
    branch: Instruction<'r>,
}

impl<'r, 'b> Reader<'r, 'b> {
    /// Reads from a block on, until control leaves the innermost construct.
    pub fn body(&mut self, label: u32) -> Read<()> {
        self.region(Some(label))
    }

    fn region(&mut self, mut next: Option<u32>) -> Read<()> {
        while let Some(label) = next {
            let (_, ending) = self.block_at(label)?;
            next = match ending.merge {
                Some(merge) if merge.op == Op::LoopMerge => self.repeat(label, merge)?,
                _ => self.basic_block(label)?,
            };
        }
        Ok(())
    }

    /// The instructions of a block, apart from its ending.
    fn block_at(&self, label: u32) -> Read<(&'r [Instruction<'r>], Ending<'r>)> {
        let all = &self.parsed.instructions[self.parsed.position(label)?..];
        let count = all[1..].iter().take_while(|own| !matches!(own.op, Op::Label | Op::FunctionEnd)).count();
        let mut code = &all[1..=count];
        let mut last = || {
            let at = code.iter().rposition(|own| !self.is_remark(own))?;
            let own = code[at];
            code = &code[..at];
            Some(own)
        };
        let Some(branch) = last().filter(|_| all[0].op == Op::Label) else {
            return damaged(format!("%{label} is no block"));
        };
        let before = code;
        let merge = code.iter().rfind(|own| !self.is_remark(own)).copied();
        let merge = merge.filter(|own| matches!(own.op, Op::LoopMerge | Op::SelectionMerge));
        Ok((before, Ending { merge, branch }))
    }

    /// Reads one block, and the selection that it heads. Gives the block that follows in the same construct.
    fn basic_block(&mut self, label: u32) -> Read<Option<u32>> {
        if matches!(self.get(label)?, Value::Block(Visit::Read)) {
            return damaged(format!("the block %{label} is reached in a way that no merge instruction allows"));
        }
        self.set(label, Value::Block(Visit::Read))?;
        let (code, Ending { merge, branch }) = self.block_at(label)?;
        for own in code.iter().filter(|own| merge.is_none_or(|merge| merge.at != own.at)) {
            self.enter(own);
            self.instruction(own)?;
        }
        self.enter(&branch);
        let selection = merge.filter(|own| own.op == Op::SelectionMerge).map(|own| own.word(0));
        let kind = match (branch.op, selection) {
            (Op::Branch, _) => return self.branch(label, branch.word(0)),
            (Op::BranchConditional, Some(merge)) => {
                self.inside(Construct::If { merge }, |reader| reader.choose(label, &branch))?;
                return self.after(merge);
            }
            (Op::BranchConditional, None) => return self.exit_or_go_on(label, &branch),
            (Op::Switch, Some(merge)) => return self.switch(label, merge, &branch),
            (Op::Switch, None) => return unsupported("a switch without a merge block"),
            (Op::Return, _) => StmtKind::Return(None),
            (Op::ReturnValue, _) => StmtKind::Return(Some(self.value(branch.word(0))?.id)),
            (Op::Kill | Op::TerminateInvocation, _) => {
                self.require_stage(Stage::Fragment).map(|()| StmtKind::Discard)?
            }
            (Op::Unreachable, _) => return Ok(None),
            _ => return damaged("a block does not end in a branch"),
        };
        self.b.push(kind);
        Ok(None)
    }

    fn inside<T>(&mut self, construct: Construct, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<(T, Construct)> {
        self.constructs.push(construct);
        let result = self.deeper(read)?;
        Ok((result, self.constructs.pop().expect("it was pushed")))
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == bounds::NESTING {
            return past_limit(bounds::NESTING, "branches and loops inside one another");
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Goes on at the merge block of a construct, if anything branches to it.
    fn after(&mut self, merge: u32) -> Read<Option<u32>> {
        if matches!(self.get(merge)?, Value::Block(_)) { self.jump(merge) } else { Ok(None) }
    }

    /// The statements from the branch to `target` on.
    fn arm(&mut self, from: u32, target: u32) -> Read<Block> {
        let span = self.b.span;
        let block = self.nested(|reader| reader.branch(from, target).and_then(|next| reader.region(next)))?;
        self.b.span = span;
        Ok(block)
    }

    fn choose(&mut self, label: u32, branch: &Instruction<'_>) -> Read<()> {
        if branch.word(1) == branch.word(2) {
            return self.branch(label, branch.word(1)).and_then(|next| self.region(next));
        }
        let condition = self.value(branch.word(0))?.id;
        let body = self.arm(label, branch.word(1))?;
        let otherwise = self.arm(label, branch.word(2))?;
        self.b.push(StmtKind::If(vec![Arm { condition, body }], otherwise));
        Ok(())
    }

    /// A conditional branch without a merge block of its own, so one side leaves a construct.
    fn exit_or_go_on(&mut self, label: u32, branch: &Instruction<'_>) -> Read<Option<u32>> {
        let targets = [branch.word(1), branch.word(2)];
        let condition = self.numbers(branch.word(0), |own| own == Scalar::Bool)?;
        if let Some(&Construct::Step { header, merge, .. }) = self.constructs.last()
            && (targets == [header, merge] || targets == [merge, header])
        {
            // A phi of the header may be the condition, and is about to change.
            let kept = self.keep(if targets[0] == header { condition } else { !condition });
            let body = self.nested(|reader| reader.edge(label, header))?;
            let otherwise = self.nested(|reader| reader.edge(label, merge))?;
            self.b.push(StmtKind::If(vec![Arm { condition: kept.id, body }], otherwise));
            if let Some(Construct::Step { goes_on, .. }) = self.constructs.last_mut() {
                *goes_on = Some(kept.id);
            }
            return Ok(None);
        }
        let rank = targets.map(|target| self.jump_rank(target));
        if targets[0] == targets[1] || rank == [0, 0] {
            return self.deeper(|reader| reader.choose(label, branch)).map(|()| None);
        }
        let side = usize::from(rank[1] > rank[0]);
        let body = self.arm(label, targets[side])?;
        let condition = if side == 0 { condition } else { !condition };
        self.b.push(StmtKind::If(vec![Arm { condition: condition.id, body }], Vec::new()));
        self.branch(label, targets[1 - side])
    }

    /// 2 if a branch to `target` is a `break`, 1 if it is a `continue`, and otherwise 0.
    fn jump_rank(&self, target: u32) -> u8 {
        let mut is_in_switch = false;
        for (depth, construct) in self.constructs.iter().rev().enumerate() {
            match *construct {
                Construct::If { merge } if depth == 0 && merge == target => break,
                Construct::Switch { merge, .. } if !is_in_switch && merge == target => return 2,
                Construct::Switch { .. } => is_in_switch = true,
                Construct::Loop { merge, .. } if merge == target => return 2,
                Construct::Loop { continuing, .. } => return u8::from(continuing == target),
                Construct::Step { .. } => break,
                Construct::If { .. } => {}
            }
        }
        0
    }

    fn branch(&mut self, from: u32, target: u32) -> Read<Option<u32>> {
        self.edge(from, target)?;
        self.jump(target)
    }

    /// Gives the phis of `target` their values, all at once.
    fn edge(&mut self, from: u32, target: u32) -> Read<()> {
        let parsed = self.parsed;
        let start = parsed.position(target)?;
        if parsed.instructions[start].op != Op::Label {
            return damaged(format!("%{target} is no block"));
        } else if matches!(self.values[start], Value::Unknown) {
            self.values[start] = Value::Block(Visit::Reached);
        }
        let mut copies = Vec::new();
        for own in &parsed.instructions[start + 1..] {
            if self.is_remark(own) {
                continue;
            } else if own.op != Op::Phi {
                break;
            }
            let Some([source, _]) = own.operands.as_chunks().0.iter().find(|[_, parent]| *parent == from) else {
                self.enter(own);
                return damaged(format!("a phi has no value for the block %{from}"));
            };
            let value = self.value(*source)?;
            // A copy shares the variable of what it copies.
            let may_be_phi = matches!(parsed.definition(*source)?.op, Op::Phi | Op::CopyObject | Op::ExpectKHR);
            copies.push((self.phi(own)?, if may_be_phi { self.keep(value) } else { value }));
        }
        copies.into_iter().for_each(|(phi, value)| phi.store(value));
        Ok(())
    }

    /// The variable of a phi, which the first branch to its block makes.
    pub fn phi(&mut self, own: &Instruction<'_>) -> Read<Term<'b>> {
        let b = self.b;
        if let Value::Expr(known) = self.get(own.id)? {
            return Ok(b.of(known));
        }
        let ty = self.plain_type(own.ty)?;
        let precision = self.precision((own.id, None), ty);
        let name = self.notes.local_name(own.id);
        let phi = self.locals()?.value(b, &name, ty, precision);
        self.set(own.id, Value::Expr(phi.id)).map(|()| phi)
    }

    /// Writes the jump to `target`, if it takes one. Gives it back if it is the next block of the same construct.
    fn jump(&mut self, target: u32) -> Read<Option<u32>> {
        let b = self.b;
        let rank = self.jump_rank(target);
        match self.constructs.last_mut() {
            Some(&mut (Construct::If { merge: end } | Construct::Step { header: end, .. })) if end == target => {
                return Ok(None);
            }
            Some(Construct::Switch { cases, falls_to, .. }) if cases.contains(&target) => {
                if self.depth_of_case != self.depth || falls_to.replace(target).is_some() {
                    return unsupported("a case that falls through in several places");
                }
                return Ok(None);
            }
            _ => {}
        }
        if rank == 0 {
            let leaves = |construct: &Construct| match construct {
                Construct::If { merge } | Construct::Step { merge, .. } => *merge == target,
                Construct::Loop { merge, continuing } => [merge, continuing].contains(&&target),
                Construct::Switch { merge, cases, .. } => *merge == target || cases.contains(&target),
            };
            let is_exit = self.constructs.iter().any(leaves);
            return if is_exit {
                unsupported("a branch that leaves several constructs at once")
            } else {
                Ok(Some(target))
            };
        }
        let innermost = self.constructs.iter_mut().rfind(|own| !matches!(own, Construct::If { .. }));
        if let Some(Construct::Switch { merge, leaves_loop, .. }) = innermost
            && *merge != target
            && rank == 2
            && let Some(locals) = &mut self.locals
        {
            let flag = leaves_loop.get_or_insert_with(|| b.var(locals.variable(b, "leaves", Type::BOOL, None)).id);
            b.of(*flag).store(1);
        }
        b.push(if rank == 2 { StmtKind::Break } else { StmtKind::Continue });
        Ok(None)
    }

    fn repeat(&mut self, header: u32, declaration: Instruction<'_>) -> Read<Option<u32>> {
        let [merge, continuing] = [declaration.word(0), declaration.word(1)];
        let read =
            |reader: &mut Self| reader.nested(|reader| reader.basic_block(header).and_then(|next| reader.region(next)));
        let mut repeat = Loop { body: self.inside(Construct::Loop { merge, continuing }, read)?.0, ..Loop::default() };
        if continuing != header && matches!(self.get(continuing)?, Value::Block(Visit::Reached)) {
            let read = |reader: &mut Self| reader.nested(|reader| reader.region(Some(continuing)));
            match self.inside(Construct::Step { header, merge, goes_on: None }, read)? {
                (test, Construct::Step { goes_on: condition @ Some(_), .. }) => {
                    repeat = Loop { test, condition, tests_last: true, ..repeat };
                }
                (step, _) => repeat.step = step,
            }
        }
        self.enter(&declaration);
        self.b.push(StmtKind::Loop(Box::new(repeat)));
        self.after(merge)
    }

    fn switch(&mut self, label: u32, merge: u32, branch: &Instruction<'_>) -> Read<Option<u32>> {
        let b = self.b;
        let selector = self.numbers(branch.word(0), Scalar::is_integer)?;
        let Type::Scalar(scalar) = selector.ty else { return damaged("a selector is not a scalar") };
        // GLSL has no narrower selectors. A label fills its word by the selector's sign.
        let scalar = if scalar.bytes() < 4 { Scalar::I32.with_sign(scalar.is_signed()) } else { scalar };
        let selector = selector.to(scalar);
        let mut targets: Vec<(u32, Case)> = Vec::new();
        let mut positions = std::collections::BTreeMap::new();
        let labelled = branch.from(2).chunks_exact(if scalar.bytes() == 8 { 3 } else { 2 });
        let labelled = labelled.map(|own| (own[own.len() - 1], Some(&own[..own.len() - 1])));
        for (target, words) in labelled.chain([(branch.word(1), None)]) {
            let at = *positions.entry(target).or_insert(targets.len());
            if at == targets.len() {
                targets.push((target, Case { labels: Vec::new(), is_default: false, body: Vec::new() }));
            }
            let value = words.map(|words| words.iter().rev().fold(0, |high, &word| high << 32 | i128::from(word)));
            targets[at].1.labels.extend(value.map(|value| b.bits(selector.ty, &[scalar.integer_bits(value)]).id));
            targets[at].1.is_default |= value.is_none();
        }
        let is_case = |target: &u32| *target != merge && self.jump_rank(*target) == 0;
        let cases = Vec::from_iter(targets.iter().map(|own| own.0).filter(is_case));
        // The phis of a case get the header's values first, since control may also fall into it.
        let selector = self.keep(selector);
        cases.iter().try_for_each(|&case| self.edge(label, case))?;
        let construct = Construct::Switch { merge, cases: cases.clone(), falls_to: None, leaves_loop: None };
        let (falls, construct) = self.inside(construct, |reader| {
            let read = |(target, case): &mut (u32, Case)| reader.case(label, *target, cases.contains(target), case);
            targets.iter_mut().map(read).collect::<Read<Vec<_>>>()
        })?;
        self.b.span = b.span;
        let falls = Vec::from_iter(falls.into_iter().map(|target| Some(positions[&target?])));
        let cases = in_order(targets.into_iter().map(|own| own.1).collect(), &falls)?;
        let flag =
            if let Construct::Switch { leaves_loop: Some(flag), .. } = construct { Some(b.of(flag)) } else { None };
        flag.into_iter().for_each(|flag| flag.store(0));
        b.push(StmtKind::Switch(selector.id, cases));
        if let Some(flag) = flag {
            let is_loop = |own: &Construct| if let Construct::Loop { merge, .. } = *own { Some(merge) } else { None };
            let end = self.constructs.iter().rev().find_map(is_loop).unwrap_or(0);
            let body = self.nested(|reader| reader.jump(end).map(drop))?;
            b.push(StmtKind::If(vec![Arm { condition: flag.id, body }], Vec::new()));
        }
        self.after(merge)
    }

    /// Reads the body of `case`, and gives the block of the case that it falls into.
    fn case(&mut self, header: u32, target: u32, is_own: bool, case: &mut Case) -> Read<Option<u32>> {
        let outer = std::mem::replace(&mut self.depth_of_case, self.depth);
        case.body = if is_own { self.nested(|reader| reader.region(Some(target)))? } else { self.arm(header, target)? };
        self.depth_of_case = outer;
        let Some(Construct::Switch { falls_to, .. }) = self.constructs.last_mut() else { return Ok(None) };
        if falls_to.is_none() && !case.body.last().is_some_and(Stmt::is_jump) {
            case.body.push(Stmt { kind: StmtKind::Break, span: self.b.span });
        }
        Ok(falls_to.take())
    }
}

/// Puts each case before the one that it `falls` into, and leaves out a default that does nothing.
fn in_order(cases: Vec<Case>, falls: &[Option<usize>]) -> Read<Vec<Case>> {
    let mut is_entered = vec![false; cases.len()];
    falls.iter().flatten().for_each(|&at| is_entered[at] = true);
    let mut left = Vec::from_iter(cases.into_iter().map(Some));
    let mut ordered = Vec::new();
    for first in (0..left.len()).filter(|&at| !is_entered[at]) {
        for at in std::iter::successors(Some(first), |&at| falls[at]) {
            let Some(case) = left[at].take() else { return damaged("two cases fall into one") };
            let is_idle =
                at == first && case.is_default && matches!(case.body[..], [Stmt { kind: StmtKind::Break, .. }]);
            ordered.extend((!is_idle).then_some(case));
        }
    }
    if left.iter().any(Option::is_some) { damaged("cases fall into each other") } else { Ok(ordered) }
}
