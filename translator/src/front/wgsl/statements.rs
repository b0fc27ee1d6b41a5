//! Statements.

use naga::{AtomicFunction, Barrier, CollectiveOperation, GatherMode, Statement, SubgroupOperation, SwitchValue};

use super::expressions::Id;
use super::reader::{Read, Reader};
use crate::ir::build::Term;
use crate::ir::*;

impl<'b> Reader<'_, 'b> {
    /// Reads statements into the current block, and says whether one of them always jumps.
    pub fn statements(&mut self, block: &naga::Block) -> Read<bool> {
        for (statement, &span) in block.span_iter() {
            self.enter(span);
            let jumps = match statement {
                Statement::Block(inner) => {
                    self.deeper(crate::base::bounds::NESTING, |reader| reader.statements(inner))?
                }
                _ => {
                    let kind = self.control(statement)?;
                    let jumps = matches!(
                        kind,
                        Some(StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::Discard)
                    );
                    kind.into_iter().for_each(|kind| self.b.push(kind));
                    jumps
                }
            };
            if jumps {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn body(&mut self, block: &naga::Block) -> Read<Block> {
        self.nested(|reader| reader.statements(block).map(drop))
    }

    /// Gives the statement that branches or jumps, if it is such. Any other is written.
    fn control(&mut self, statement: &Statement) -> Read<Option<StmtKind>> {
        Ok(Some(match *statement {
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.value(condition)?.id;
                StmtKind::If(vec![Arm { condition, body: self.body(accept)? }], self.body(reject)?)
            }
            Statement::Switch { selector, ref cases } => {
                let selector = self.value(selector)?;
                StmtKind::Switch(selector.id, self.cases(selector.ty, cases)?)
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                let body = self.body(body)?;
                let step = self.body(continuing)?;
                StmtKind::Loop(Box::new(match self.optional(break_if)? {
                    Some(ends) => {
                        Loop { body, test: step, condition: Some((!ends).id), tests_last: true, ..Loop::default() }
                    }
                    None => Loop { body, step, ..Loop::default() },
                }))
            }
            Statement::Break => StmtKind::Break,
            Statement::Continue => StmtKind::Continue,
            Statement::Kill if self.b.module().facts.defers_discards => {
                StmtKind::Evaluate(self.b.builtin(Builtin::Demote, &[], Type::Void).id)
            }
            Statement::Kill => StmtKind::Discard,
            Statement::Return { value: Some(value) } if let Some(outputs) = self.scope.outputs.clone() => {
                self.write_result(value, &outputs)?;
                StmtKind::Return(None)
            }
            Statement::Return { value } => StmtKind::Return(self.optional(value)?.map(|value| value.id)),
            _ => return self.action(statement).map(|()| None),
        }))
    }

    fn cases(&mut self, ty: Type, given: &[naga::SwitchCase]) -> Read<Vec<Case>> {
        let empty = || Case { labels: Vec::new(), is_default: false, body: Vec::new() };
        let mut cases = Vec::new();
        let mut case = empty();
        for own in given {
            match own.value {
                SwitchValue::I32(value) => case.labels.push(self.b.constant(ty, &[value.into()]).id),
                SwitchValue::U32(value) => case.labels.push(self.b.constant(ty, &[value.into()]).id),
                SwitchValue::Default => case.is_default = true,
            }
            // Only the selectors of one clause fall through, and all but the last are empty.
            if !own.fall_through {
                case.body = self.body(&own.body)?;
                if !case.body.last().is_some_and(Stmt::is_jump) {
                    case.body.push(Stmt { kind: StmtKind::Break, span: self.b.span });
                }
                cases.push(std::mem::replace(&mut case, empty()));
            }
        }
        Ok(cases)
    }

    pub fn run(&self, builtin: Builtin, arguments: &[Term<'b>]) {
        self.b.builtin(builtin, arguments, Type::Void).run();
    }

    fn action(&mut self, statement: &Statement) -> Read<()> {
        let b = self.b;
        match *statement {
            Statement::Emit(ref range) => return range.clone().try_for_each(|id| self.emit(id)),
            Statement::Store { pointer, value } => match [self.value(pointer)?, self.value(value)?] {
                [place, value] if self.is_atomic(pointer) => {
                    place.apply(Builtin::Atomic(AtomicOp::Exchange), &[value]).run()
                }
                [place, value] if place.ty == value.ty => place.store(value),
                [block, value] => block.parts().zip(value.parts()).for_each(|(place, part)| place.store(part)),
            },
            Statement::Call { function, ref arguments, result } => {
                let function = self.callee(function)?;
                let arguments = self.values(arguments)?;
                if arguments.iter().any(|argument| b.module().is_block(argument.ty)) {
                    return self.refuse("a pointer to a whole buffer, as an argument,");
                }
                let value = self.scope.locals.call(b, function, &arguments);
                result.zip(value).into_iter().for_each(|(id, value)| self.define(id, value));
            }
            Statement::ControlBarrier(barrier) => {
                self.fence(barrier - Barrier::WORK_GROUP - Barrier::SUB_GROUP);
                let is_of_subgroup = barrier.contains(Barrier::SUB_GROUP);
                self.run(if is_of_subgroup { Builtin::Subgroup(Subgroup::Barrier) } else { Builtin::Barrier }, &[]);
            }
            Statement::MemoryBarrier(barrier) => self.fence(barrier),
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.run(Builtin::Barrier, &[]);
                let value = self.load(pointer, result)?;
                self.define(result, value);
                self.run(Builtin::Barrier, &[]);
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let place = self.value(pointer)?;
                let (op, operands) = self.atomic_operands(fun, value)?;
                let call = place.apply(Builtin::Atomic(op), &operands);
                match result {
                    Some(id) if op == AtomicOp::CompSwap => {
                        let old = self.keep(call);
                        let ty = self.type_of(id)?;
                        self.define(id, b.construct(ty, &[old, old.equal(operands[0])]));
                    }
                    Some(id) => self.define(id, call),
                    None => call.run(),
                }
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                let arguments =
                    [self.value(image)?, self.coordinate(coordinate, array_index, Scalar::I32)?, self.value(value)?];
                self.run(Builtin::ImageStore, &arguments);
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let texel = [self.value(image)?, self.coordinate(coordinate, array_index, Scalar::I32)?];
                let (op, operands) = self.atomic_operands(fun, value)?;
                b.builtin(Builtin::ImageAtomic(op), &[&texel, &operands[..]].concat(), operands[0].ty).run();
            }
            _ => return self.subgroup(statement),
        }
        Ok(())
    }

    fn fence(&self, barrier: Barrier) {
        let kinds = [
            (Barrier::STORAGE, Builtin::MemoryBarrierBuffer),
            (Barrier::TEXTURE, Builtin::MemoryBarrierImage),
            (Barrier::WORK_GROUP, Builtin::MemoryBarrierShared),
            (Barrier::SUB_GROUP, Builtin::Subgroup(Subgroup::MemoryBarrier)),
        ];
        kinds.into_iter().filter(|(kind, _)| barrier.contains(*kind)).for_each(|(_, builtin)| self.run(builtin, &[]));
    }

    fn atomic_operands(&mut self, function: AtomicFunction, value: Id) -> Read<(AtomicOp, Vec<Term<'b>>)> {
        let value = self.value(value)?;
        let op = match function {
            AtomicFunction::Exchange { compare: Some(old) } => {
                return Ok((AtomicOp::CompSwap, vec![self.value(old)?, value]));
            }
            AtomicFunction::Subtract => return Ok((AtomicOp::Add, vec![-value])),
            AtomicFunction::Exchange { compare: None } => AtomicOp::Exchange,
            AtomicFunction::Add => AtomicOp::Add,
            AtomicFunction::And => AtomicOp::And,
            AtomicFunction::ExclusiveOr => AtomicOp::Xor,
            AtomicFunction::InclusiveOr => AtomicOp::Or,
            AtomicFunction::Min => AtomicOp::Min,
            AtomicFunction::Max => AtomicOp::Max,
        };
        Ok((op, vec![value]))
    }

    fn subgroup(&mut self, statement: &Statement) -> Read<()> {
        use Subgroup::*;
        let (function, argument, invocation, result) = match *statement {
            Statement::SubgroupBallot { result, predicate } => (Ballot, predicate, None, result),
            Statement::SubgroupBallotFindBit { order, argument, result } => {
                ([BallotFindLsb, BallotFindMsb][order as usize], Some(argument), None, result)
            }
            Statement::SubgroupGather { mode, argument, result } => {
                let (function, invocation) = match mode {
                    GatherMode::BroadcastFirst => (BroadcastFirst, None),
                    GatherMode::Broadcast(id) => (Broadcast, Some(id)),
                    GatherMode::Shuffle(id) => (Shuffle, Some(id)),
                    GatherMode::ShuffleDown(id) => (ShuffleDown, Some(id)),
                    GatherMode::ShuffleUp(id) => (ShuffleUp, Some(id)),
                    GatherMode::ShuffleXor(id) => (ShuffleXor, Some(id)),
                    GatherMode::QuadBroadcast(id) => (QuadBroadcast, Some(id)),
                    GatherMode::QuadSwap(way) => {
                        ([QuadSwapHorizontal, QuadSwapVertical, QuadSwapDiagonal][way as usize], None)
                    }
                };
                (function, Some(argument), invocation, result)
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let scan = match collective_op {
                    CollectiveOperation::Reduce => Scan::Whole,
                    CollectiveOperation::InclusiveScan => Scan::Inclusive,
                    CollectiveOperation::ExclusiveScan => Scan::Exclusive,
                };
                let function = match op {
                    SubgroupOperation::All => All,
                    SubgroupOperation::Any => Any,
                    SubgroupOperation::Add => Arithmetic(Reduction::Add, scan),
                    SubgroupOperation::Mul => Arithmetic(Reduction::Mul, scan),
                    SubgroupOperation::Min => Arithmetic(Reduction::Min, scan),
                    SubgroupOperation::Max => Arithmetic(Reduction::Max, scan),
                    SubgroupOperation::And => Arithmetic(Reduction::And, scan),
                    SubgroupOperation::Or => Arithmetic(Reduction::Or, scan),
                    SubgroupOperation::Xor => Arithmetic(Reduction::Xor, scan),
                };
                (function, Some(argument), None, result)
            }
            _ => return self.native_statement(statement),
        };
        let mut arguments = vec![self.optional(argument)?.unwrap_or(self.b.bits(Type::BOOL, &[1]))];
        arguments.extend(self.optional(invocation)?.map(|invocation| invocation.to(Scalar::U32)));
        let ty = self.type_of(result)?;
        self.define(result, self.b.builtin(Builtin::Subgroup(function), &arguments, ty));
        Ok(())
    }
}
