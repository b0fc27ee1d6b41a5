//! Types, with the offsets and strides that the module states.

use spirv::{Decoration, ImageFormat, Op, StorageClass};

use super::fault::{Read, damaged, past_limit, refused, unsupported};
use super::parse::Instruction;
use super::reader::{Reader, Traits, Value};
use crate::base::bounds;
use crate::base::names::Name;
use crate::front::draft::layout::StatedMember;
use crate::ir::*;

const OPAQUE: Traits = Traits { depth: 0, members: 0, is_unsized: false, is_opaque: true };

impl Reader<'_, '_> {
    pub fn declare_type(&mut self, own: &Instruction<'_>) -> Read<Value> {
        let count = |at: usize| match own.word(at) {
            count @ 2..=4 => Ok(count as u8),
            0 | 1 => damaged("a vector or a matrix has fewer than two parts"),
            _ => unsupported("a matrix with more than four columns"),
        };
        let ty = match own.op {
            Op::TypeVoid => Type::Void,
            Op::TypeBool => Type::BOOL,
            Op::TypeInt | Op::TypeFloat => Type::Scalar(self.scalar(own)?),
            Op::TypeTensorARM if own.operands.len() == 2 => return self.tensor(own),
            Op::TypeVector | Op::TypeVectorIdEXT => match self.ty(own.word(0))? {
                Type::Scalar(scalar) if own.op == Op::TypeVectorIdEXT || matches!(own.word(1), 1 | 5..) => {
                    self.long_vector(own, scalar)?
                }
                Type::Scalar(scalar) => Type::Vector(scalar, count(1)?),
                _ => return damaged("a vector's components are not scalars"),
            },
            Op::TypeMatrix => match self.ty(own.word(0))? {
                Type::Vector(scalar, rows @ ..=4) if scalar.is_float() => Type::Matrix(scalar, count(1)?, rows),
                _ => return damaged("a matrix's columns are not vectors of floats"),
            },
            Op::TypeArray | Op::TypeRuntimeArray => return self.array(own),
            Op::TypeStruct => return self.structure(own),
            Op::TypeImage => return Ok(Value::Type(Type::Image(self.image_type(own)?), OPAQUE)),
            Op::TypeSampledImage => {
                let Type::Image(image @ ImageType { kind: ImageKind::Texture, .. }) = self.ty(own.word(0))? else {
                    return damaged("a sampled image is not made of a texture");
                };
                return Ok(Value::Type(Type::Image(ImageType { kind: ImageKind::Combined, ..image }), OPAQUE));
            }
            Op::TypeSampler => return Ok(Value::Type(Type::Sampler { shadow: false }, OPAQUE)),
            Op::TypeAccelerationStructureKHR => return Ok(Value::Type(Type::AccelerationStructure, OPAQUE)),
            Op::TypeRayQueryKHR => Type::RayQuery,
            Op::TypePointer if own.word(0) == StorageClass::PhysicalStorageBuffer as u32 => self.address(own.id)?,
            Op::TypePointer | Op::TypeFunction => return Ok(Value::Unknown),
            op => return unsupported(format!("`Op{op:?}`")),
        };
        Ok(Value::Type(ty, Traits::default()))
    }

    fn scalar(&mut self, own: &Instruction<'_>) -> Read<Scalar> {
        use Scalar::*;
        if let (Op::TypeFloat, &[bits, encoding]) = (own.op, own.operands) {
            self.defer(unsupported("a float in another encoding"))?;
            let known = spirv_names::ENCODINGS.iter().find(|row| (row.0.bits(), row.1) == (bits, encoding));
            return known
                .map_or_else(|| refused("is damaged, or too new: a float's encoding is unknown"), |row| Ok(row.0));
        }
        let width = match own.word(0) {
            bits @ (8 | 16 | 32 | 64) => bits.ilog2() as usize - 3,
            _ => return damaged("a number has an unknown width"),
        };
        let unsigned = [U8, U16, U32, U64][width];
        match own.op {
            Op::TypeInt => Ok(if own.word(1) == 0 { unsigned } else { [I8, I16, I32, I64][width] }),
            _ if width == 0 => damaged("a float of 8 bits has no encoding"),
            _ => Ok([F16, F32, F64][width - 1]),
        }
    }

    fn long_vector(&mut self, own: &Instruction<'_>, scalar: Scalar) -> Read<Type> {
        let length = match own.op {
            Op::TypeVector => Length::Fixed(own.word(1)),
            _ if let ExprKind::Var(var) = self.value(own.word(1))?.kind => {
                self.length(own.word(1)).unwrap_or(Length::Specialized(var, 1))
            }
            _ => self.length(own.word(1))?,
        };
        self.defer(unsupported("a long vector"))?;
        if length.count().is_some_and(|count| u64::from(count) > bounds::TYPE_SCALARS) {
            return past_limit(bounds::TYPE_SCALARS, "scalars in one type");
        }
        let ty = self.b.module_mut().long_vector(scalar, length, VectorKind::Long);
        ty.map_or_else(|| past_limit(LISTED_LENGTHS, "unusual lengths of vectors"), Ok)
    }

    fn tensor(&mut self, own: &Instruction<'_>) -> Read<Value> {
        self.defer(unsupported("a tensor"))?;
        match (self.ty(own.word(0))?, self.length(own.word(1))?.count().map(u8::try_from)) {
            (Type::Scalar(scalar), Some(Ok(rank))) => Ok(Value::Type(Type::Tensor(scalar, rank), OPAQUE)),
            _ => damaged("a tensor has no scalar elements, or no rank"),
        }
    }

    /// The type of a physical pointer. One at anything but a struct is a plain address.
    pub fn address(&mut self, pointer: u32) -> Read<Type> {
        let target = self.parsed.definition(self.pointee(pointer)?)?;
        Ok(if target.op == Op::TypeStruct {
            Type::Reference(self.referenced(pointer))
        } else {
            Type::Scalar(Scalar::U64)
        })
    }

    /// The variable for all that pointers of one type lead to. It gets its type when all types are known.
    pub fn referenced(&mut self, pointer: u32) -> VarId {
        let target = self.pointee(pointer).unwrap_or(0);
        if let Some(&(_, var)) = self.pointees.iter().find(|(known, _)| *known == target) {
            return var;
        }
        let variable = Variable::new(Name::NONE, Type::UINT, Precision::None, Storage::Buffer, self.b.span);
        let var = self.b.module_mut().add_variable(variable);
        self.pointees.push((target, var));
        var
    }

    fn composite(&self, ty: Type, traits: Traits) -> Read<Value> {
        if traits.depth > bounds::TYPE_DEPTH {
            past_limit(bounds::TYPE_DEPTH, "structs and arrays inside one another")
        } else if traits.members > bounds::REFLECTED_MEMBERS {
            past_limit(bounds::REFLECTED_MEMBERS, "members in one type")
        } else if self.b.module().scalar_count(ty) > bounds::TYPE_SCALARS {
            past_limit(bounds::TYPE_SCALARS, "scalars in one type")
        } else {
            Ok(Value::Type(ty, traits))
        }
    }

    fn array(&mut self, own: &Instruction<'_>) -> Read<Value> {
        let (element, traits) = self.traits(own.word(0))?;
        if element == Type::Void || matches!(element, Type::Array(id) if self.b.module()[id].length == Length::Runtime)
        {
            return damaged("an array's elements have no size");
        }
        let length = if own.op == Op::TypeArray { self.length(own.word(1))? } else { Length::Runtime };
        let ty = self.b.module_mut().array(element, length);
        let is_unsized = traits.is_unsized || length == Length::Runtime;
        self.composite(ty, Traits { depth: traits.depth + 1, is_unsized, ..traits })
    }

    pub fn length(&mut self, id: u32) -> Read<Length> {
        let length = self.value(id)?;
        let mut module = self.b.module_mut();
        let value = fold::default_value(&mut module, length.id).zip(length.ty.scalar());
        let value =
            value.filter(|_| length.ty.is_integer_scalar()).map(|(value, scalar)| scalar.integer(module[value][0]));
        match (value.and_then(|value| u32::try_from(value).ok()), length.kind) {
            (None | Some(0), ExprKind::Var(var)) if value.is_some() && module[var].qualifiers.constant_id.is_none() => {
                module.facts.empty_by_default.get_or_insert(self.b.span);
                Ok(Length::Specialized(var, 1))
            }
            (None | Some(0), _) => damaged("a length is not a positive integer"),
            (Some(count), ExprKind::Var(var)) if matches!(length.ty, Type::INT | Type::UINT) => {
                Ok(Length::Specialized(var, count))
            }
            (_, ExprKind::Var(_)) => unsupported("a length that is specialized and has not 32 bits"),
            (Some(count), _) => Ok(Length::Fixed(count)),
        }
    }

    /// Structs that differ only in their layouts are one in the IR, as far as it can keep the layouts apart.
    fn structure(&mut self, own: &Instruction<'_>) -> Read<Value> {
        let mut traits = Traits::default();
        let mut members: Vec<Member> = Vec::with_capacity(own.operands.len());
        for (at, &id) in (0..).zip(own.operands) {
            let (ty, inner) = self.traits(id)?;
            if ty == Type::Void || traits.is_unsized {
                return damaged("a member of a struct has no size");
            }
            traits = Traits {
                depth: traits.depth.max(inner.depth + 1),
                members: traits.members.saturating_add(inner.members + 1),
                is_opaque: traits.is_opaque || inner.is_opaque || ty == Type::RayQuery,
                ..inner
            };
            let name = self.member_name(own.id, at);
            let precision = self.precision((own.id, Some(at)), ty);
            members.push(Member { name, ty, precision, qualifiers: Qualifiers::NONE, span: self.b.span });
        }
        if members.is_empty() {
            self.defer(unsupported("a struct without members"))?;
        }
        let stated = self.stated_layout(own)?;
        let mut module = self.b.module_mut();
        let name = self.notes.name((own.id, None));
        let key = module.names.intern(name.as_deref().unwrap_or_default());
        let known =
            self.structs.entry((key, members.iter().map(|member| (member.name, member.ty)).collect())).or_default();
        let suits = |&&id: &&StructId| {
            let mut precisions = module[id].members.iter().zip(&members);
            precisions.all(|(known, own)| known.precision == own.precision)
                && self.stated.of(id).zip(stated.as_ref()).is_none_or(|(known, own)| known == own)
        };
        let id = known.iter().find(suits).copied().unwrap_or_else(|| {
            let name = module.names.intern(&name.unwrap_or_else(|| format!("Struct{}", own.id)));
            *known.push_mut(module.add_struct(StructType { name, members, is_block: false, span: self.b.span }))
        });
        drop(module);
        stated.into_iter().for_each(|stated| self.stated.state(id, stated));
        self.composite(Type::Struct(id), traits)
    }

    /// One that no earlier member of the struct `id` has.
    fn member_name(&mut self, id: u32, at: u32) -> Name {
        let mut wanted = self.notes.name((id, Some(at))).unwrap_or_else(|| format!("member{at}"));
        loop {
            let name = self.b.module_mut().names.intern(&wanted);
            self.member_of.resize(self.member_of.len().max(name.0 as usize + 16), 0);
            if std::mem::replace(&mut self.member_of[name.0 as usize], id) != id {
                return name;
            }
            wanted = format!("{wanted}_{at}");
        }
    }

    /// The layout of a struct, if each member has all of its own.
    fn stated_layout(&self, own: &Instruction<'_>) -> Read<Option<Vec<StatedMember>>> {
        let mut members = Vec::new();
        for (at, &ty) in (0..).zip(own.operands) {
            let offset = self.notes.number((own.id, Some(at)), Decoration::Offset);
            let stride = self.notes.number((own.id, Some(at)), Decoration::MatrixStride);
            let (Some(offset), Some(strides)) = (offset, self.strides(ty, stride)?) else { return Ok(None) };
            members.push(StatedMember {
                offset,
                strides,
                row_major: self.notes.has((own.id, Some(at)), Decoration::RowMajor),
            });
        }
        Ok(Some(members))
    }

    pub fn strides(&self, ty: u32, of_matrix: Option<u32>) -> Read<Option<Vec<u32>>> {
        let mut strides = Vec::new();
        let mut level = self.parsed.definition(ty)?;
        while matches!(level.op, Op::TypeArray | Op::TypeRuntimeArray) {
            let Some(stride) = self.notes.number((level.id, None), Decoration::ArrayStride) else { return Ok(None) };
            strides.push(stride);
            level = self.parsed.definition(level.word(0))?;
        }
        if level.op == Op::TypeMatrix {
            let Some(stride) = of_matrix else { return Ok(None) };
            strides.push(stride);
        }
        Ok(Some(strides))
    }

    /// The definition of a type that has been read, without its array levels.
    pub fn innermost(&self, ty: u32) -> Read<Instruction<'_>> {
        self.get(ty)?;
        let mut level = self.parsed.definition(ty)?;
        while matches!(level.op, Op::TypeArray | Op::TypeRuntimeArray) {
            level = self.parsed.definition(level.word(0))?;
        }
        Ok(level)
    }

    fn image_type(&mut self, own: &Instruction<'_>) -> Read<ImageType> {
        let scalar = match self.ty(own.word(0))? {
            Type::Scalar(scalar) if !matches!(scalar, Scalar::Bool | Scalar::F64) => scalar,
            _ => return damaged("no image has such components"),
        };
        let kind = if own.word(5) == 2 { ImageKind::Storage } else { ImageKind::Texture };
        let (kind, dim) = match spirv::Dim::from_u32(own.word(1)) {
            Some(spirv::Dim::Dim1D) => (kind, Dim::D1),
            Some(spirv::Dim::Dim2D) => (kind, Dim::D2),
            Some(spirv::Dim::Dim3D) => (kind, Dim::D3),
            Some(spirv::Dim::DimCube) => (kind, Dim::Cube),
            Some(spirv::Dim::DimRect) => (kind, Dim::Rect),
            Some(spirv::Dim::DimBuffer) => (kind, Dim::Buffer),
            Some(spirv::Dim::DimSubpassData) => (ImageKind::Subpass, Dim::D2),
            _ => return unsupported("an image of this kind"),
        };
        let image =
            ImageType { kind, dim, scalar, arrayed: own.word(3) == 1, multisampled: own.word(4) == 1, shadow: false };
        let has_layers = matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube) && kind != ImageKind::Subpass;
        if (image.arrayed && !has_layers) || (image.multisampled && dim != Dim::D2) {
            return damaged("Vulkan has no such image");
        }
        Ok(image)
    }

    /// The type of the image or sampler that `holder` declares with the type `ty`, as its uses make it.
    pub fn opaque_type(&mut self, holder: u32, ty: u32) -> Read<(Type, Qualifiers)> {
        let whole = self.ty(ty)?;
        let mut definition = self.innermost(ty)?;
        if definition.op == Op::TypeSampledImage {
            definition = self.parsed.definition(definition.word(0))?;
        }
        let is_depth = definition.op == Op::TypeImage && definition.word(2) == 1;
        let format = ImageFormat::from_u32(definition.word(6)).and_then(spirv_names::from_image_format);
        let compares = self.comparisons.at(self.parsed.position(holder)?);
        let mut module = self.b.module_mut();
        let mut qualifiers = Qualifiers { texels: is_depth.then_some(Texels::Depth), ..Qualifiers::NONE };
        let element = match module.innermost(whole) {
            Type::Sampler { .. } => Type::Sampler { shadow: compares == Some(true) },
            Type::Image(image @ ImageType { kind: ImageKind::Combined, .. }) => {
                Type::Image(ImageType { shadow: compares.unwrap_or(is_depth) && may_compare(image), ..image })
            }
            Type::Image(image @ ImageType { kind: ImageKind::Storage, .. }) => {
                qualifiers.format = format;
                let kind = |scalar: Scalar| (scalar.is_float(), scalar.is_signed(), scalar.bytes() == 8);
                if format.is_some_and(|format| kind(format.scalar()) != kind(image.scalar)) {
                    return damaged("an image's format does not suit its components");
                }
                Type::Image(image)
            }
            other => other,
        };
        Ok((build::with_innermost(&mut module, whole, element), qualifiers))
    }
}

pub fn may_compare(image: ImageType) -> bool {
    image.scalar.is_float() && !image.multisampled && !matches!(image.dim, Dim::D3 | Dim::Buffer)
}
