//! What FXC's and DXC's reflection says of their bytecode.

use nanoserde::DeBin;
use shadebake_translator::reflection::{RegisterClass, Scalar};

/// The bytes in a register of a constant buffer.
const REGISTER: u32 = 16;

/// One stage. The compilers leave out the resources that its code does not use.
#[derive(Debug, DeBin)]
pub struct Reflected {
    /// The `D3D_SHADER_REQUIRES_` flags: the optional features that a device must have.
    pub requires: u32,
    /// The input signature.
    pub inputs: Vec<Element>,
    /// The output signature.
    pub outputs: Vec<Element>,
    /// The signature of the patch constants, or of a mesh shader's primitives.
    pub patch_constants: Vec<Element>,
    /// The resources and samplers.
    pub bindings: Vec<Binding>,
    /// The constant buffers.
    pub buffers: Vec<Buffer>,
}

/// One row of a signature, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, DeBin)]
pub struct Element {
    /// The semantic's name.
    pub semantic: String,
    /// The semantic's index.
    pub index: u32,
    /// The row.
    pub register: u32,
    /// A bit for each component.
    pub mask: u32,
    /// Of an input, the components that the code reads.
    pub used: u32,
    /// A `D3D_REGISTER_COMPONENT_TYPE`.
    pub scalar: u32,
    /// The stream of a geometry shader's output.
    pub stream: u32,
}

impl Element {
    /// Whether it has this semantic, whose case means nothing.
    pub fn is(&self, semantic: &str, index: u32) -> bool {
        self.semantic.eq_ignore_ascii_case(semantic) && self.index == index
    }

    /// Whether Direct3D gives it a meaning.
    pub fn is_system_value(&self) -> bool {
        self.semantic.to_ascii_uppercase().starts_with("SV_")
    }
}

/// A resource or a sampler, or an array of them.
#[derive(Debug, DeBin)]
pub struct Binding {
    /// The name in the HLSL.
    pub name: String,
    /// A `D3D_SHADER_INPUT_TYPE`.
    kind: u32,
    /// The first register.
    pub index: u32,
    /// The number of registers, or 0 for an array without a length.
    pub count: u32,
    /// The register space.
    pub space: u32,
}

impl Binding {
    /// The class of its registers.
    pub fn class(&self) -> RegisterClass {
        match self.kind {
            0 => RegisterClass::ConstantBuffer,
            3 => RegisterClass::Sampler,
            1 | 2 | 5 | 7 | 12 => RegisterClass::ShaderResource,
            _ => RegisterClass::UnorderedAccess,
        }
    }
}

/// A constant buffer.
#[derive(Debug, DeBin)]
pub struct Buffer {
    /// The name in the HLSL.
    pub name: String,
    /// The bytes, in whole registers.
    pub size: u32,
    /// The variables.
    pub fields: Vec<Field>,
}

/// A variable of a constant buffer, or a member of a struct there.
#[derive(Debug, DeBin)]
pub struct Field {
    /// The name in the HLSL.
    pub name: String,
    /// The bytes from the start of the buffer or the struct.
    pub offset: u32,
    /// A `D3D_SHADER_VARIABLE_CLASS`.
    class: u32,
    /// A `D3D_SHADER_VARIABLE_TYPE`.
    scalar: u32,
    rows: u32,
    columns: u32,
    /// The elements of an array over all its levels, or 0.
    elements: u32,
    members: Vec<Field>,
}

impl Field {
    /// The offset and the type of each scalar. `order` is asked about each name. The compilers give no strides: each
    /// element, and each vector of a matrix, starts a register.
    pub fn scalars(&self, order: fn(&str) -> Order) -> Vec<(u32, Scalar)> {
        let element = |order: fn(&str) -> Order| {
            let members = self.members.iter().flat_map(move |member| member.scalars(order));
            members.chain(self.components(order(&self.name)))
        };
        let end = element(|_| Order::ByRows).map(|(offset, scalar)| offset + scalar.size()).max().unwrap_or(0);
        let starts = (0..self.elements.max(1)).map(|at| self.offset + at * end.next_multiple_of(REGISTER));
        starts.flat_map(|start| element(order).map(move |(offset, scalar)| (start + offset, scalar))).collect()
    }

    /// Those of one scalar, vector or matrix.
    fn components(&self, order: Order) -> Vec<(u32, Scalar)> {
        const COLUMN_MAJOR: u32 = 3;
        let scalar = match self.scalar {
            0 => return Vec::new(),
            1 => Scalar::Bool,
            2 => Scalar::I32,
            3 => Scalar::F32,
            19 => Scalar::U32,
            39 => Scalar::F64,
            other => panic!("`{}` has the type {other}, which the driver does not know", self.name),
        };
        let size = scalar.size();
        let (down, across) = match self.class {
            COLUMN_MAJOR => (size, (self.rows * size).next_multiple_of(REGISTER)),
            _ => ((self.columns * size).next_multiple_of(REGISTER), size),
        };
        let offset = |at: u32| match order {
            Order::ByRows => Some(at / self.columns * down + at % self.columns * across),
            Order::ByColumns => Some(at % self.rows * down + at / self.rows * across),
            Order::Omitted => None,
        };
        (0..self.rows * self.columns).filter_map(|at| Some((offset(at)?, scalar))).collect()
    }
}

/// How [`Field::scalars`] lists a scalar, vector or matrix, in HLSL's terms.
#[derive(Clone, Copy)]
pub enum Order {
    /// With the last index running fastest.
    ByRows,
    /// With the first.
    ByColumns,
    /// Not at all.
    Omitted,
}
