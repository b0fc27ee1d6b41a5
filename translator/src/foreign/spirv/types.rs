//! Types, with the offsets and strides that the module states, and the integers that size them.

use rspirv::dr::{Instruction, Operand};
use shadebake_types::reflection::raw::{ImageFormat, Packing, Scalar, TypeFields};
use spirv::{Decoration, Dim, Op};

use super::index::{Index, Subject, word};
use super::load::{Read, damaged};
use crate::base::bounds;
use crate::foreign::{packing, records};
use crate::ir::{self, ImageKind, ImageType};

/// SPIR-V's image formats, from number 1.
const FORMATS: &str = "rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 \
    r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i \
    rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";

/// Where a type stands.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// In a buffer, the rules that round up the size of a struct.
    pub packing: Option<Packing>,
    /// The member whose decorations lay out a matrix.
    member: Subject,
    depth: u32,
}

impl Place {
    pub fn in_buffer(packing: Packing) -> Self {
        Self { packing: Some(packing), ..Self::default() }
    }
}

fn deeper(depth: u32) -> Read<u32> {
    let message = || format!("nests types or constants deeper than the limit of {}", bounds::TYPE_DEPTH);
    Some(depth + 1).filter(|&depth| depth <= 2 * bounds::TYPE_DEPTH).ok_or_else(message)
}

impl Index<'_> {
    /// The type `id` without its array levels.
    pub fn innermost(&self, mut id: u32) -> Read<(u32, &Instruction)> {
        loop {
            let definition = self.definition(id)?;
            match definition.class.opcode {
                Op::TypeArray | Op::TypeRuntimeArray => id = word(definition, 0)?,
                _ => return Ok((id, definition)),
            }
        }
    }

    pub fn ty(&self, id: u32, place: Place) -> Read<TypeFields> {
        let (definition, inner) = (self.definition(id)?, Place { depth: deeper(place.depth)?, ..place });
        match definition.class.opcode {
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = word(definition, 1).ok();
                let is_specialized =
                    length.is_some_and(|id| self.definition(id).is_ok_and(|own| own.class.opcode != Op::Constant));
                let length = length.map(|id| self.integer(id, 0)).transpose()?;
                if length == Some(0) {
                    return Err(damaged("an array has no elements"));
                }
                let stride = place.packing.and(self.number((id, None), Decoration::ArrayStride));
                Ok(records::array(self.ty(word(definition, 0)?, inner)?, length, stride, is_specialized))
            }
            Op::TypeStruct => self.structure(id, definition, inner),
            Op::TypePointer => {
                let (target, pointee) = self.innermost(word(definition, 1)?)?;
                let address = records::leaf(ir::Type::Scalar(ir::Scalar::U64));
                let address = TypeFields { size: place.packing.map(|_| 8), ..address };
                if pointee.class.opcode != Op::TypeStruct {
                    return Ok(address);
                }
                let mut referenced = self.referenced.borrow_mut();
                if !referenced.contains(&target) {
                    referenced.push(target);
                }
                Ok(TypeFields { name: self.struct_name(target).as_str().into(), is_reference: true, ..address })
            }
            Op::TypeImage => self.image(definition, false),
            Op::TypeSampledImage => self.image(self.definition(word(definition, 0)?)?, true),
            Op::TypeSampler => Ok(records::leaf(ir::Type::Sampler { shadow: false })),
            Op::TypeAccelerationStructureKHR => Ok(records::leaf(ir::Type::AccelerationStructure)),
            _ => self.numbers(definition, place),
        }
    }

    fn struct_name(&self, id: u32) -> String {
        self.name((id, None)).unwrap_or_else(|| format!("Struct{id}"))
    }

    fn structure(&self, id: u32, definition: &Instruction, place: Place) -> Read<TypeFields> {
        let (mut members, mut end) = (Vec::new(), 0);
        for at in 0..definition.operands.len() {
            let member = (id, Some(at as u32));
            let name = self.name(member).unwrap_or_else(|| format!("member{at}"));
            let offset = place.packing.and(self.number(member, Decoration::Offset));
            let fields = records::member(&name, self.ty(word(definition, at)?, Place { member, ..place })?, offset);
            if place.packing.is_some() {
                // The generated struct has the alignment of its scalars.
                let align = packing::extent(&fields.ty, &[], Packing::Scalar).1;
                let mut steps = fields.ty.array().iter().map(|level| level.stride()).chain([offset]);
                let own_end = offset.zip(fields.size).and_then(|(offset, size)| offset.checked_add(size));
                match own_end.filter(|&end| end <= i32::MAX as u32) {
                    Some(own_end) if steps.all(|step| step.is_some_and(|step| step % align == 0)) => {
                        end = own_end.max(end)
                    }
                    _ => return Err(damaged(format!("`{name}` has no usable offset or stride"))),
                }
            }
            members.push(fields.finish());
        }
        let mut ty = records::structure(&self.struct_name(id), members, None).finish();
        ty.__fields().size = place.packing.map(|packing| match packing {
            Packing::Scalar => end,
            _ => packing::round_up(end, packing::extent(&ty, &[], packing).1),
        });
        Ok(ty.__fields().clone())
    }

    /// A scalar, a vector or a matrix.
    fn numbers<'a>(&'a self, mut definition: &'a Instruction, place: Place) -> Read<TypeFields> {
        let mut counts = [1, 1];
        for (count, opcode) in counts.iter_mut().zip([Op::TypeMatrix, Op::TypeVector]) {
            if definition.class.opcode == opcode {
                (*count, definition) = (word(definition, 1)?, self.definition(word(definition, 0)?)?);
            }
        }
        let scalar = scalar(definition)?;
        let mut ty = records::leaf(match counts {
            [1, rows @ 1..=4] => ir::Type::vector(scalar, rows as u8),
            [columns @ 2..=4, rows @ 2..=4] => ir::Type::Matrix(scalar, columns as u8, rows as u8),
            _ => return Err("has a vector or matrix with more than four components each way".into()),
        });
        if place.packing.is_some() && ty.columns > 1 {
            let stride = self.number(place.member, Decoration::MatrixStride);
            let stride = stride
                .filter(|stride| stride % scalar.bytes() == 0)
                .ok_or_else(|| damaged("a matrix has no usable stride"))?;
            (ty.matrix_stride, ty.is_row_major) = (Some(stride), self.has(place.member, Decoration::RowMajor));
            ty.size = Some(stride.saturating_mul(if ty.is_row_major { ty.rows } else { ty.columns }));
        } else {
            ty.size = place.packing.map(|_| scalar.bytes() * ty.rows);
        }
        Ok(ty)
    }

    fn image(&self, definition: &Instruction, is_combined: bool) -> Read<TypeFields> {
        let [_, Operand::Dim(dim), _, _, _, _, Operand::ImageFormat(format), ..] = definition.operands[..] else {
            return Err(damaged("a sampled image is not made of an image"));
        };
        let kind = match dim {
            Dim::DimSubpassData => ImageKind::Subpass,
            _ if is_combined => ImageKind::Combined,
            _ if word(definition, 5)? == 2 => ImageKind::Storage,
            _ => ImageKind::Texture,
        };
        let dim = match dim {
            Dim::Dim1D => ir::Dim::D1,
            Dim::Dim3D => ir::Dim::D3,
            Dim::DimCube => ir::Dim::Cube,
            Dim::DimRect => ir::Dim::Rect,
            Dim::DimBuffer => ir::Dim::Buffer,
            _ => ir::Dim::D2,
        };
        let [shadow, arrayed, multisampled] = [2, 3, 4].map(|at| word(definition, at) == Ok(1));
        let scalar = scalar(self.definition(word(definition, 0)?)?)?;
        let mut ty = records::leaf(ir::Type::Image(ImageType { kind, dim, scalar, arrayed, multisampled, shadow }));
        if let (Some(image), Some(at)) = (&mut ty.image, (format as usize).checked_sub(1)) {
            image.__fields().format = FORMATS.split(' ').nth(at).and_then(ImageFormat::from_name);
        }
        Ok(ty)
    }

    /// The type of a constant.
    pub fn scalar_of(&self, constant: &Instruction) -> Read<(ir::Scalar, Scalar)> {
        let own = scalar(self.definition(constant.result_type.unwrap_or(0))?)?;
        Ok((own, crate::reflect::scalar(own)))
    }

    /// The value of an integer constant, with specialization constants at their defaults.
    pub fn integer(&self, id: u32, depth: u32) -> Read<u32> {
        let definition = self.definition(id)?;
        let operand = |at| self.integer(word(definition, at)?, deeper(depth)?);
        let value = match (definition.class.opcode, definition.operands.first()) {
            (Op::Constant | Op::SpecConstant, Some(&Operand::LiteralBit32(value))) => Some(value),
            (Op::Constant | Op::SpecConstant, Some(&Operand::LiteralBit64(value))) => value.try_into().ok(),
            (_, Some(Operand::LiteralSpecConstantOpInteger(operation))) => match operation {
                Op::IAdd => Some(operand(1)?.wrapping_add(operand(2)?)),
                Op::ISub => Some(operand(1)?.wrapping_sub(operand(2)?)),
                Op::IMul => Some(operand(1)?.wrapping_mul(operand(2)?)),
                Op::UDiv => operand(1)?.checked_div(operand(2)?),
                Op::SDiv => (operand(1)? as i32).checked_div(operand(2)? as i32).map(|value| value as u32),
                Op::ShiftLeftLogical => operand(1)?.checked_shl(operand(2)?),
                Op::ShiftRightLogical => operand(1)?.checked_shr(operand(2)?),
                Op::CompositeExtract => {
                    let part = word(self.definition(word(definition, 1)?)?, word(definition, 2)? as usize)?;
                    Some(self.integer(part, deeper(depth)?)?)
                }
                _ => None,
            },
            _ => None,
        };
        value.ok_or_else(|| format!("sizes an array or a work group by %{id}, whose value cannot be worked out"))
    }
}

fn scalar(definition: &Instruction) -> Read<ir::Scalar> {
    use ir::Scalar::*;
    Ok(
        match (
            definition.class.opcode,
            &Vec::from_iter((0..definition.operands.len()).map(|at| word(definition, at).ok()))[..],
        ) {
            (Op::TypeBool, _) => Bool,
            (Op::TypeFloat, [Some(16)]) => F16,
            (Op::TypeFloat, [Some(32)]) => F32,
            (Op::TypeFloat, [Some(64)]) => F64,
            (Op::TypeInt, &[Some(bits @ (8 | 16 | 32 | 64)), Some(signed)]) => {
                (if signed == 0 { [U8, U16, U32, U64] } else { [I8, I16, I32, I64] })[bits.ilog2() as usize - 3]
            }
            _ => {
                return Err(format!(
                    "has an `Op{}` in its interface that the reflection cannot describe",
                    definition.class.opname
                ));
            }
        },
    )
}
