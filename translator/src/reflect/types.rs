//! Types, with their layouts, and values.

use shadebake_types::reflection::raw::{
    self as public, Access, ArrayLevelFields, ImageDimension, ImageFields, ImageFormat, List, MemberFields, Number,
    Text, TypeFields,
};

use super::names::Renames;
use crate::ir::layout::Rules;
use crate::ir::{
    Bits, Dim, ImageType, Length, Memory, Module, Packing, Precision, Qualifiers, Scalar, StructId, Texels, Type, VarId,
};

/// Describes the types of one module.
#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub module: &'a Module,
    pub names: &'a Renames<'a>,
}

impl Describer<'_> {
    /// `rules` lay the value out, where it is in a buffer. They do not hold for the array levels of a block.
    pub fn ty(self, mut ty: Type, precision: Precision, rules: Option<Rules>) -> TypeFields {
        let module = self.module;
        let mut array = List::EMPTY;
        while let Type::Array(id) = ty {
            ty = module[id].element;
            let is_block = matches!(module.innermost(ty), Type::Struct(id) if module[id].is_block);
            let stride = rules.filter(|_| !is_block).map(|rules| rules.array_stride(module, ty));
            array.to_mut().push(level(module[id].length, stride));
        }
        let (columns, rows) = match ty {
            Type::Matrix(_, columns, rows) => (columns as u32, rows as u32),
            Type::Vector(_, rows) => (1, module.vector_count(rows)),
            _ => (1, 1),
        };
        let (name, members) = match ty {
            Type::Struct(id) => (module[module[id].name].into(), self.members(id, rules)),
            _ => (self.name(ty), List::EMPTY),
        };
        let is_reference = matches!(ty, Type::Reference(_));
        TypeFields {
            name,
            scalar: match ty {
                Type::Reference(_) => Some(public::Scalar::U64),
                Type::Tensor(element, _) => Some(scalar(element)),
                _ => ty.scalar().map(scalar),
            },
            columns,
            rows,
            precision: match precision {
                Precision::None => None,
                Precision::Low => Some(public::Precision::Low),
                Precision::Medium => Some(public::Precision::Medium),
                Precision::High => Some(public::Precision::High),
            },
            array,
            members,
            image: if let Type::Image(inner) = ty { Some(image(inner, &Qualifiers::NONE)) } else { None },
            size: rules.map(|rules| rules.extent(module, ty).size),
            matrix_stride: rules.and_then(|rules| rules.matrix_stride(module, ty)),
            is_row_major: columns > 1 && rules.is_some_and(|rules| rules.row_major),
            is_reference,
        }
    }

    pub fn variable(self, var: VarId, rules: Option<Rules>) -> TypeFields {
        self.ty(self.module[var].ty, self.module[var].precision, rules)
    }

    /// The commonest names cost no formatting.
    fn name(self, ty: Type) -> Text {
        match ty {
            Type::Scalar(scalar) => Text::Static(scalar.spelling().0),
            Type::Vector(Scalar::F32, size @ ..=4) => Text::Static(["vec2", "vec3", "vec4"][size as usize - 2]),
            Type::Matrix(Scalar::F32, 4, 4) => Text::Static("mat4"),
            Type::Image(ImageType::SAMPLER_2D) => Text::Static("sampler2D"),
            _ => Text::Owned(self.module.type_name(ty)),
        }
    }

    fn members(self, id: StructId, rules: Option<Rules>) -> List<public::Member> {
        let layouts = rules.map_or(Vec::new(), |rules| rules.members(self.module, id));
        let mut members = Vec::with_capacity(self.module[id].members.len());
        for member in &self.module[id].members {
            let (offset, size, rules) = match layouts.get(members.len()) {
                Some(layout) => (Some(layout.offset), Some(layout.extent.size), Some(layout.rules)),
                None => (None, None, None),
            };
            let mut ty = self.ty(member.ty, member.precision, rules);
            let stated = member.qualifiers.strides.filter(|_| rules.is_some());
            let size = stated.and_then(|strides| restride(&mut ty, &self.module[strides])).or(size);
            let name = &self.module[member.name];
            let glsl_names = self.names.member(id, members.len(), name);
            members.push(self::member(name, glsl_names, ty, offset, size));
        }
        List::Owned(members)
    }
}

pub fn member(
    name: &str,
    glsl_names: List<public::GlslName>,
    ty: TypeFields,
    offset: Option<u32>,
    size: Option<u32>,
) -> public::Member {
    MemberFields { name: name.into(), ty: ty.finish(), offset, size, location: None, access: None, glsl_names }.finish()
}

/// Gives a type the strides of its arrays and of its matrix. Gives its size, where they decide that.
fn restride(ty: &mut TypeFields, strides: &[Bits]) -> Option<u32> {
    let mut strides = strides.iter().map(|&stride| stride as u32);
    ty.array.to_mut().iter_mut().for_each(|level| level.__fields().stride = strides.next());
    if let Some(stride) = strides.next() {
        ty.matrix_stride = Some(stride);
        ty.size = Some(stride.saturating_mul(if ty.is_row_major { ty.rows } else { ty.columns }));
    }
    let outermost = ty.array.as_slice().first();
    outermost.map_or(ty.size, |level| Some(level.stride()?.saturating_mul(level.length().unwrap_or(0))))
}

/// A block that the source does not declare.
pub fn generated_block(name: &str, members: Vec<public::Member>, size: u32) -> TypeFields {
    TypeFields {
        name: name.into(),
        scalar: None,
        columns: 1,
        rows: 1,
        precision: None,
        array: List::EMPTY,
        members: List::Owned(members),
        image: None,
        size: Some(size),
        matrix_stride: None,
        is_row_major: false,
        is_reference: false,
    }
}

pub fn level(length: Length, stride: Option<u32>) -> public::ArrayLevel {
    ArrayLevelFields { length: length.count(), stride, is_specialized: matches!(length, Length::Specialized(..)) }
        .finish()
}

pub fn image(image: ImageType, qualifiers: &Qualifiers) -> public::Image {
    let dimension = match image.dim {
        Dim::D1 => ImageDimension::D1,
        Dim::D2 => ImageDimension::D2,
        Dim::D3 => ImageDimension::D3,
        Dim::Cube => ImageDimension::Cube,
        Dim::Rect => ImageDimension::Rectangle,
        Dim::Buffer => ImageDimension::Buffer,
        Dim::External => ImageDimension::External,
    };
    let fields = ImageFields {
        dimension,
        scalar: scalar(image.scalar),
        is_arrayed: image.arrayed,
        is_multisampled: image.multisampled,
        is_shadow: image.shadow || qualifiers.texels == Some(Texels::Depth),
        format: match qualifiers.texels {
            Some(Texels::Bgra8) => Some(ImageFormat::Bgra8),
            _ => qualifiers.format.and_then(|format| ImageFormat::from_name(format.name())),
        },
    };
    fields.finish()
}

pub fn scalar(scalar: Scalar) -> public::Scalar {
    scalar.public()
}

pub fn packing(packing: Packing) -> public::Packing {
    match packing {
        Packing::Std140 => public::Packing::Std140,
        Packing::Std430 => public::Packing::Std430,
        Packing::Scalar => public::Packing::Scalar,
    }
}

pub fn number(scalar: Scalar, bits: Bits) -> Number {
    match scalar {
        Scalar::Bool => Number::Bool(bits != 0),
        _ if scalar.is_float() => Number::Float(scalar.float(bits)),
        _ if scalar.is_signed() => Number::Int(scalar.integer(bits) as i64),
        _ => Number::Uint(bits),
    }
}

/// What a shader may do with any of several things that have these qualifiers.
pub fn access(all: impl IntoIterator<Item = Memory>) -> Access {
    let mut reads = false;
    let mut writes = false;
    for memory in all {
        reads |= !memory.writeonly;
        writes |= !memory.readonly;
    }
    match (reads, writes) {
        (true, true) => Access::ReadWrite,
        (true, false) => Access::ReadOnly,
        (false, true) => Access::WriteOnly,
        (false, false) => Access::SizeOnly,
    }
}
