//! What FXC's and DXC's reflection says of their bytecode.

use nanoserde::DeBin;
use shadebake_translator::reflection::RegisterClass;

/// One stage. The compilers leave out the resources that its code does not use.
#[derive(Debug, DeBin)]
pub struct Reflected {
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
    pub class: u32,
    /// The rows of a matrix.
    pub rows: u32,
    /// The columns of a matrix, or the components of a vector.
    pub columns: u32,
    /// The elements of an array over all its levels, or 0.
    pub elements: u32,
    /// The members of a struct.
    pub members: Vec<Field>,
}
