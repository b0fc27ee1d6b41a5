//! The instructions that are built-in functions in GLSL, but for those on images and on memory.

use shadebake_types::Stage;
use spirv::{GlslStd450Op as Std, Op, Scope};

use super::arithmetic::{signed, unsigned};
use super::fault::{Read, damaged, past_limit, unsupported};
use super::parse::Instruction;
use super::reader::Reader;
use crate::base::bounds;
use crate::ir::build::Term;
use crate::ir::*;

impl<'b> Reader<'_, 'b> {
    pub fn require_stage(&self, stage: Stage) -> Read<()> {
        if self.stage == stage { Ok(()) } else { damaged(format!("only a {stage} shader may do this")) }
    }

    pub fn require_neighbours(&self) -> Read<()> {
        if self.b.module().modes.derivative_group.is_some() { Ok(()) } else { self.require_stage(Stage::Fragment) }
    }

    fn plain_call(&mut self, builtin: Builtin, ids: &[u32], ty: Type) -> Read<Term<'b>> {
        Ok(self.b.builtin(builtin, &self.values(ids)?, ty))
    }

    /// The call that a core instruction is, if it is one of these.
    pub fn core_function(&mut self, own: &Instruction<'_>, ty: Type) -> Read<Option<Term<'b>>> {
        use Builtin::*;
        let b = self.b;
        if let Some(builtin) = spirv_names::from_derivative(own.op) {
            self.require_neighbours()?;
            return self.plain_call(builtin, own.operands, ty).map(Some);
        }
        match own.op {
            Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
                self.require_stage(Stage::Geometry)?;
            }
            Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT => self.require_stage(Stage::Fragment)?,
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => self.require_stage(Stage::Fragment)?,
            _ => {}
        }
        Ok(Some(match own.op {
            Op::Dot => self.plain_call(Dot, own.operands, ty)?,
            Op::DemoteToHelperInvocation => b.builtin(Demote, &[], ty),
            Op::IsHelperInvocationEXT => b.builtin(HelperInvocation, &[], ty),
            Op::BeginInvocationInterlockEXT => b.builtin(BeginInterlock, &[], ty),
            Op::EndInvocationInterlockEXT => b.builtin(EndInterlock, &[], ty),
            Op::EmitStreamVertex | Op::EndStreamPrimitive => {
                let stream = self.literal(own.word(0))?;
                if stream >= bounds::VERTEX_STREAMS {
                    return past_limit(bounds::VERTEX_STREAMS, "vertex streams");
                }
                let builtin = if own.op == Op::EmitStreamVertex { EmitStreamVertex } else { EndStreamPrimitive };
                b.builtin(builtin, &[b.int(stream)], ty)
            }
            Op::BitCount => self.numbers(own.word(0), Scalar::is_integer)?.apply(BitCount, &[]),
            Op::BitReverse => self.numbers(own.word(0), Scalar::is_integer)?.apply(BitfieldReverse, &[]),
            Op::BitFieldInsert => {
                let rest = [self.value(own.word(1))?, self.ints(own.word(2))?, self.ints(own.word(3))?];
                self.value(own.word(0))?.apply(BitfieldInsert, &rest)
            }
            Op::BitFieldSExtract | Op::BitFieldUExtract => {
                let base = self.numbers(own.word(0), Scalar::is_integer)?;
                let base = base.to(signed(base).with_sign(own.op == Op::BitFieldSExtract));
                base.apply(BitfieldExtract, &[self.ints(own.word(1))?, self.ints(own.word(2))?])
            }
            Op::IAddCarry => self.wide(UaddCarry, own, ty)?,
            Op::ISubBorrow => self.wide(UsubBorrow, own, ty)?,
            Op::UMulExtended => self.wide(UmulExtended, own, ty)?,
            Op::SMulExtended => self.wide(ImulExtended, own, ty)?,
            Op::SDot | Op::UDot | Op::SUDot => self.integer_dot(own, ty)?,
            Op::ImageSparseTexelsResident => {
                b.builtin(Optional(self::Optional::TexelsResident), &[self.ints(own.word(0))?], ty)
            }
            Op::ReadClockKHR => {
                let is_device = self.literal(own.word(0))? == Scope::Device as u32;
                b.builtin(
                    Optional(if is_device { self::Optional::RealtimeClock } else { self::Optional::Clock }),
                    &[],
                    ty,
                )
            }
            op if let Some(query) = spirv_names::from_ray_query(op) => self.ray_query(query, own, ty)?,
            op if let Some(builtin) = spirv_names::from_core(op) => self.plain_call(builtin, own.operands, ty)?,
            _ => return Ok(None),
        }))
    }

    /// A local for an `out` argument.
    pub fn output(&mut self, ty: Type) -> Read<Term<'b>> {
        let b = self.b;
        Ok(self.locals()?.value(b, "", ty, Precision::None))
    }

    /// The struct of two that an instruction gives.
    pub fn pair(&mut self, ty: Type, parts: [Term<'b>; 2]) -> Read<Term<'b>> {
        let types = if matches!(ty, Type::Struct(_)) { build::part_types(&self.b.module(), ty) } else { Vec::new() };
        let [first, second] = types[..] else { return damaged("the result is not a struct of two") };
        self.construct(ty, &[self.as_type(parts[0], first)?, self.as_type(parts[1], second)?])
    }

    fn wide(&mut self, builtin: Builtin, own: &Instruction<'_>, ty: Type) -> Read<Term<'b>> {
        let left = self.numbers(own.word(0), Scalar::is_integer)?;
        let scalar = if builtin == Builtin::ImulExtended { signed(left) } else { unsigned(left) };
        if scalar.bytes() != 4 {
            return unsupported("a carry of integers that have not 32 bits");
        }
        let [left, right] = [left.to(scalar), self.numbers(own.word(1), Scalar::is_integer)?.to(scalar)];
        let high = self.output(left.ty)?;
        let low = if matches!(builtin, Builtin::UaddCarry | Builtin::UsubBorrow) {
            self.keep(left.apply(builtin, &[right, high]))
        } else {
            let low = self.output(left.ty)?;
            self.b.builtin(builtin, &[left, right, high, low], Type::Void).run();
            low
        };
        self.pair(ty, [low, high])
    }

    fn integer_dot(&mut self, own: &Instruction<'_>, ty: Type) -> Read<Term<'b>> {
        let Type::Scalar(result) = ty else { return damaged("a dot product is not a scalar") };
        let mut factors = Vec::new();
        for (at, is_signed) in [own.op != Op::UDot, own.op == Op::SDot].into_iter().enumerate() {
            let factor = self.numbers(own.word(at), Scalar::is_integer)?;
            let factor = factor.to(signed(factor).with_sign(is_signed));
            let is_packed = matches!(factor.ty, Type::INT | Type::UINT);
            let factor = if is_packed { crate::front::draft::formulas::unpack_bytes(factor) } else { factor };
            factors.push(self.keep(factor.to(result)));
        }
        if factors[0].ty != factors[1].ty {
            return damaged("the operands have different sizes");
        }
        Ok(crate::front::draft::formulas::integer_dot(factors[0], factors[1]))
    }

    fn ray_query(&mut self, function: Optional, own: &Instruction<'_>, ty: Type) -> Read<Term<'b>> {
        let builtin = Builtin::Optional(function);
        let query = self.pointer(own.word(0))?;
        let mut arguments = vec![self.place(query)?];
        let overload::Overload::Family(family) = builtin.overloads()[0] else { return unsupported("this query") };
        let prototype = family.instance(Scalar::F32, (2, 1));
        for (&id, parameter) in own.from(1).iter().zip(&prototype.parameters[1..]) {
            arguments.push(match parameter.ty {
                Type::BOOL => self.b.bits(Type::BOOL, &[u64::from(self.literal(id)? != 0)]),
                wanted => {
                    let given = self.value(id)?;
                    self.as_type(given, wanted)?
                }
            });
        }
        Ok(self.b.builtin(builtin, &arguments, if ty == Type::Void { ty } else { prototype.result }))
    }

    /// An instruction of `GLSL.std.450`.
    pub fn std450(&mut self, own: &Instruction<'_>, ty: Type) -> Read<Term<'b>> {
        let Some(op) = Std::from_u32(own.word(1)) else { return damaged("an extended instruction is unknown") };
        let ids = own.from(2);
        let op = match op {
            Std::FMin => Std::NMin,
            Std::FMax => Std::NMax,
            Std::FClamp => Std::NClamp,
            op => op,
        };
        if let Some((builtin, kinds)) = spirv_names::from_widened(op) {
            // `SAbs` and `SSign` are the only ones of their kind, and take signed integers.
            let like = Type::INT;
            let arguments = ids.iter().map(|&id| self.of_kind(id, op, kinds, like)).collect::<Read<Vec<_>>>()?;
            return Ok(self.b.builtin(builtin, &arguments, arguments.first().map_or(ty, |first| first.ty)));
        }
        Ok(match op {
            Std::Ldexp => self.value(own.word(2))?.apply(Builtin::Ldexp, &[self.ints(own.word(3))?]),
            Std::Refract => {
                let incident = self.value(own.word(2))?;
                let rest = [self.value(own.word(3))?, self.numbers(own.word(4), Scalar::is_float)?.cast_like(incident)];
                incident.apply(Builtin::Refract, &rest)
            }
            Std::FindILsb => self.numbers(own.word(2), Scalar::is_integer)?.apply(Builtin::FindLsb, &[]),
            Std::FindSMsb | Std::FindUMsb => {
                let value = self.numbers(own.word(2), Scalar::is_integer)?;
                value.to(signed(value).with_sign(op == Std::FindSMsb)).apply(Builtin::FindMsb, &[])
            }
            Std::Modf | Std::ModfStruct | Std::Frexp | Std::FrexpStruct => {
                let value = self.numbers(own.word(2), Scalar::is_float)?;
                let is_modf = matches!(op, Std::Modf | Std::ModfStruct);
                let second = self.output(if is_modf { value.ty } else { value.ty.with_scalar(Scalar::I32) })?;
                let first = self.keep(value.apply(if is_modf { Builtin::Modf } else { Builtin::Frexp }, &[second]));
                if matches!(op, Std::ModfStruct | Std::FrexpStruct) {
                    return self.pair(ty, [first, second]);
                }
                let pointer = self.pointer(own.word(3))?;
                self.write(pointer, second)?;
                first
            }
            Std::InterpolateAtCentroid => self.interpolate(Builtin::InterpolateAtCentroid, own, None)?,
            Std::InterpolateAtSample => {
                let sample = self.ints(own.word(3))?;
                self.interpolate(Builtin::InterpolateAtSample, own, Some(sample))?
            }
            Std::InterpolateAtOffset => {
                let offset = self.value(own.word(3))?;
                self.interpolate(Builtin::InterpolateAtOffset, own, Some(offset))?
            }
            Std::PackUnorm2x16 | Std::PackSnorm2x16 | Std::PackUnorm4x8 | Std::PackSnorm4x8 | Std::PackHalf2x16
                if let Some(builtin) = spirv_names::from_std450(op) =>
            {
                self.plain_call(builtin, ids, Type::UINT)?
            }
            _ if let Some(builtin) = spirv_names::from_std450(op) => {
                // What is unpacked may have either sign.
                let to_unsigned = |own: Term<'b>| match own.ty.scalar() {
                    Some(scalar) if scalar.is_integer() => own.to(unsigned(own)),
                    _ => own,
                };
                let arguments = Vec::from_iter(self.values(ids)?.into_iter().map(to_unsigned));
                let is_halves = op == Std::UnpackDouble2x32;
                self.b.builtin(builtin, &arguments, if is_halves { ty.with_scalar(Scalar::U32) } else { ty })
            }
            _ => return unsupported(format!("`{op:?}`")),
        })
    }

    fn interpolate(&mut self, builtin: Builtin, own: &Instruction<'_>, second: Option<Term<'b>>) -> Read<Term<'b>> {
        self.require_stage(Stage::Fragment)?;
        let pointer = self.pointer(own.word(2))?;
        let place = self.place(pointer)?;
        let root = self.b.module().root(place.id).map(|var| self.b.module()[var]);
        if !root.is_some_and(|root| root.storage == Storage::Input && root.qualifiers.builtin.is_none()) {
            return unsupported("an interpolant that is not one of the shader's own inputs");
        }
        Ok(place.apply(builtin, second.as_slice()))
    }
}
