//! What only wgpu's native WGSL has: ray queries, cooperative matrices and printing.

use naga::{CooperativeData, Expression, RayQueryFunction, Statement};

use super::reader::{Read, Reader};
use crate::ir::Optional::*;
use crate::ir::build::Term;
use crate::ir::*;

/// The kinds in a `RayIntersection`. A committed intersection has the same numbers in GLSL.
const NONE: u32 = 0;
const TRIANGLE: u32 = 1;
const BOX: u32 = 3;

impl<'b> Reader<'_, 'b> {
    fn call(&self, function: Optional, arguments: &[Term<'b>], ty: Type) -> Term<'b> {
        self.b.builtin(Builtin::Optional(function), arguments, ty)
    }

    pub fn native_statement(&mut self, statement: &Statement) -> Read<()> {
        let (function, arguments) = match *statement {
            Statement::RayQuery { query, ref fun } => {
                let query = self.value(query)?;
                match *fun {
                    RayQueryFunction::Begin => return Ok(()),
                    RayQueryFunction::Proceed { result } => {
                        self.define(result, self.call(QueryProceed, &[query], Type::BOOL));
                        return Ok(());
                    }
                    RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                        let ray = self.value(descriptor)?;
                        let [flags, mask, near, far, origin, direction] = [0, 1, 2, 3, 4, 5].map(|at| ray.at(at));
                        let scene = self.value(acceleration_structure)?;
                        (QueryInitialize, vec![query, scene, flags, mask, origin, near, direction, far])
                    }
                    RayQueryFunction::GenerateIntersection { hit_t } => {
                        (QueryGenerate, vec![query, self.value(hit_t)?])
                    }
                    RayQueryFunction::ConfirmIntersection => (QueryConfirm, vec![query]),
                    RayQueryFunction::Terminate => (QueryTerminate, vec![query]),
                }
            }
            Statement::CooperativeStore { target, data } => {
                let matrix = self.value(target)?;
                (CooperativeStore, self.transfer(matrix, data)?)
            }
            Statement::DebugPrintf { ref format, ref arguments } => {
                let format = self.b.module_mut().names.intern(format);
                (DebugPrintf(format), self.values(arguments)?)
            }
            _ => return self.refuse("this statement"),
        };
        self.call(function, &arguments, Type::Void).run();
        Ok(())
    }

    fn transfer(&mut self, matrix: Term<'b>, data: CooperativeData) -> Read<Vec<Term<'b>>> {
        let layout = self.b.int(u32::from(!data.row_major));
        Ok(vec![self.value(data.pointer)?, matrix, self.value(data.stride)?.to(Scalar::U32), layout])
    }

    pub fn native_expression(&mut self, expression: &Expression, ty: Type) -> Read<Term<'b>> {
        let b = self.b;
        if let Expression::CooperativeMultiplyAdd { a, b, c } = *expression {
            let arguments = self.values(&[a, b, c])?;
            return Ok(self.call(CooperativeMulAdd, &arguments, ty));
        }
        let result = self.scope.locals.value(b, "", ty, Precision::None);
        match *expression {
            Expression::CooperativeLoad { data, .. } => {
                let arguments = self.transfer(result, data)?;
                self.call(CooperativeLoad, &arguments, Type::Void).run();
            }
            Expression::RayQueryVertexPositions { query, committed } => {
                let arguments = [self.value(query)?, b.bits(Type::BOOL, &[committed.into()]), result];
                self.call(QueryVertexPositions, &arguments, Type::Void).run();
            }
            Expression::RayQueryGetIntersection { query, committed } => {
                let query = self.value(query)?;
                result.store(self.zero(ty)?);
                self.intersection(result, query, committed);
            }
            _ => return self.refuse("this expression"),
        }
        Ok(result)
    }

    /// Fills in the members of a `RayIntersection` that its kind has.
    fn intersection(&mut self, result: Term<'b>, query: Term<'b>, is_committed: bool) {
        let b = self.b;
        let arguments = [query, b.bits(Type::BOOL, &[is_committed.into()])];
        let stated = self.keep(self.call(QueryType, &arguments, Type::UINT));
        let kind = result.at(0);
        kind.store(if is_committed { stated } else { stated.equal(0).choose(stated.like(TRIANGLE), BOX) });
        let mut fill = |members: &[(u32, Optional)]| {
            for &(at, function) in members {
                let member = result.at(at);
                let is_signed = member.ty == Type::UINT && function != QueryRecordOffset;
                let answer =
                    b.builtin(Builtin::Optional(function), &arguments, if is_signed { Type::INT } else { member.ty });
                member.store(self.keep(answer).cast_like(member));
            }
        };
        b.when(kind.not_equal(NONE), || {
            fill(&[(2, QueryCustomIndex), (3, QueryInstanceId), (4, QueryRecordOffset), (5, QueryGeometryIndex)]);
            fill(&[(6, QueryPrimitiveIndex), (9, QueryObjectToWorld), (10, QueryWorldToObject)]);
            b.when(kind.not_equal(BOX), || fill(&[(1, QueryT)]));
            b.when(kind.equal(TRIANGLE), || fill(&[(7, QueryBarycentrics), (8, QueryFrontFace)]));
        });
    }
}
