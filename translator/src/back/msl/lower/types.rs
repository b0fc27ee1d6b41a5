//! Spells the types of values.

use shadebake_types::MetalVersion;

use super::Lowering;
use crate::back::msl::cpp::{Declaration, Node, NodeId};
use crate::ir::*;

macro_rules! vectors {
    ($($name:literal)*) => { [$([$name, concat!($name, "2"), concat!($name, "3"), concat!($name, "4")]),*] };
}

/// By scalar, then by size less one.
static VECTORS: [[&str; 4]; Scalar::COUNT] =
    vectors!("bool" "char" "uchar" "short" "ushort" "int" "uint" "long" "ulong" "half" "float" "double");

/// By columns less two, then by rows less one.
static MATRICES: [[&str; 4]; 3] = vectors!("float2x" "float3x" "float4x");
static HALF_MATRICES: [[&str; 4]; 3] = vectors!("half2x" "half3x" "half4x");

/// A C array can be neither copied nor returned.
const ARRAY: &str = "template <typename T, int N>\nstruct gl_Array\n{\n    T at[N];\n};\n";

impl Lowering<'_> {
    /// Reports a scalar type that Metal, or the chosen version of it, lacks.
    pub(super) fn check_scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::F64 if !std::mem::replace(&mut self.has_double, true) => {
                self.refuse("Metal has no `double`".to_owned()).help("use `float`");
            }
            Scalar::I64 | Scalar::U64 => self.require(MetalVersion::V2_2, "a 64-bit integer"),
            _ => {}
        }
    }

    /// The name of a scalar or vector type.
    pub(super) fn vector_name(&mut self, scalar: Scalar, size: u8) -> &'static str {
        self.check_scalar(scalar);
        VECTORS[scalar as usize][size as usize - 1]
    }

    /// Declares what the type needs, and gives a word or a text.
    pub(super) fn type_node(&mut self, ty: Type) -> NodeId {
        let word = match ty {
            Type::Void => "void",
            Type::Scalar(scalar) => self.vector_name(scalar, 1),
            Type::Vector(scalar, size) => self.vector_name(scalar, size),
            Type::Matrix(scalar, columns, rows) => {
                self.check_scalar(scalar);
                let names = if matches!(scalar, Scalar::F16) { &HALF_MATRICES } else { &MATRICES };
                names[columns as usize - 2][rows as usize - 1]
            }
            Type::Array(id) => return self.array_type(id),
            Type::Struct(id) => return self.struct_type(id),
            _ => return self.unexpected(&format!("a value of type `{}`", self.module.type_name(ty))),
        };
        self.code.word(word)
    }

    pub(super) fn type_text(&mut self, ty: Type) -> String {
        let node = self.type_node(ty);
        match self.code.nodes[node.0] {
            Node::Word(word) => word.to_owned(),
            Node::Name(name) => self.module[name].to_owned(),
            Node::Text(index) => self.code.texts[index as usize].clone(),
            _ => String::new(),
        }
    }

    /// `T(operands)`
    pub(super) fn construct(&mut self, ty: Type, operands: &[NodeId]) -> NodeId {
        let ty = self.type_node(ty);
        self.code.apply(ty, operands)
    }

    /// A value of any type from its parts.
    pub(super) fn compose(&mut self, ty: Type, mut parts: Vec<NodeId>) -> NodeId {
        let pattern = match ty {
            Type::Array(_) => "$0{{$*}}",
            Type::Struct(_) => "$0{$*}",
            _ => return self.construct(ty, &parts),
        };
        parts.insert(0, self.type_node(ty));
        self.code.pattern(pattern, &parts)
    }

    pub(super) fn array_text(&mut self, element: &str, length: &str) -> String {
        self.declare_once("gl_Array", ARRAY);
        ["gl_Array<", element, ", ", length, ">"].concat()
    }

    /// The length as a constant expression.
    pub(super) fn length_text(&mut self, length: Length) -> String {
        match length {
            Length::Fixed(count) => count.to_string(),
            Length::Specialized(constant, _) => self.module[self.module[constant].name].to_owned(),
            Length::Runtime => {
                self.unexpected("an array without a length that does not end a buffer");
                "1".to_owned()
            }
        }
    }

    fn array_type(&mut self, id: ArrayId) -> NodeId {
        if let Some(&Some(known)) = self.arrays.get(id.0 as usize) {
            return known;
        }
        let ArrayType { element, length } = self.module[id];
        let (element, length) = (self.type_text(element), self.length_text(length));
        let text = self.array_text(&element, &length);
        let node = self.code.text(text);
        self.arrays.resize(self.module.arrays.len() as usize, None);
        self.arrays[id.0 as usize] = Some(node);
        node
    }

    fn struct_type(&mut self, id: StructId) -> NodeId {
        if let Some(&Some(known)) = self.structs.get(id.0 as usize) {
            return known;
        }
        let (name, outer) = (self.module[id].name, self.span);
        let mut text = ["struct ", &self.module[name], "\n{\n"].concat();
        for at in 0..self.module[id].members.len() {
            let Member { name, ty, span, .. } = self.module[id].members[at];
            self.span = span;
            let ty = self.type_text(ty);
            text.extend(["    ", &ty, " ", &self.module[name], ";\n"]);
        }
        text.push_str("};\n");
        self.span = outer;
        self.declarations.push(Declaration::Text(text));
        let node = self.name(name);
        self.structs.resize(self.module.structs.len(), None);
        self.structs[id.0 as usize] = Some(node);
        node
    }
}
