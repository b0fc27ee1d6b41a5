//! Literals, named constants and specialization constants.

use super::Lowering;
use crate::back::msl::cpp::{Declaration, Math, Node, NodeId};
use crate::back::msl::passes::Constant;
use crate::ir::*;

const FUNCTION_CONSTANTS: u32 = 1 << 16;
const PLAIN: &str = "constant $0 $1 = $2;\n";

impl Lowering<'_> {
    /// The constant of type `ty` whose scalars start at `start`.
    pub(super) fn constant(&mut self, ty: Type, mut start: u32) -> NodeId {
        let mut types = Vec::new();
        match ty {
            Type::Scalar(scalar) => return self.literal(scalar, self.module.scalars[start]),
            Type::Reference(_) => return self.literal(Scalar::U64, self.module.scalars[start]),
            Type::Vector(scalar, size) => {
                let first = self.module.scalars[start];
                let mut components = [NodeId(0); 4];
                let mut is_splat = true;
                let mut at = 0;
                while at < size as usize {
                    let bits = self.module.scalars[start + at as u32];
                    is_splat &= bits == first;
                    components[at] = self.literal(scalar, bits);
                    at += 1;
                }
                return self.construct(ty, &components[..if is_splat { 1 } else { at }]);
            }
            Type::Struct(id) => types.extend(self.module[id].members.iter().map(|member| member.ty)),
            Type::Matrix(scalar, columns, rows) => types.resize(columns.into(), Type::Vector(scalar, rows)),
            Type::Array(id) => types.resize(build::part_count(&self.module, ty) as usize, self.module[id].element),
            _ => {}
        }
        let mut parts = Vec::with_capacity(types.len() + 1);
        for part in types {
            parts.push(self.constant(part, start));
            start += self.module.scalar_count(part) as u32;
        }
        self.compose(ty, parts)
    }

    pub(super) fn literal(&mut self, scalar: Scalar, bits: Bits) -> NodeId {
        match scalar {
            Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => {
                let wide = self.literal(Scalar::I32, Scalar::I32.integer_bits(scalar.integer(bits)));
                return self.construct(Type::Scalar(scalar), &[wide]);
            }
            // The least integer has no literal, since its magnitude is not of the type.
            Scalar::I32 if bits == 1 << 31 => return self.code.word("(-2147483647 - 1)"),
            Scalar::I64 | Scalar::U64 | Scalar::F64 => self.check_scalar(scalar),
            Scalar::F32 if bits >> 23 & 255 == 255 => return self.not_finite(scalar, Scalar::U32, bits),
            Scalar::F16 if bits >> 10 & 31 == 31 => return self.not_finite(scalar, Scalar::U16, bits),
            _ => {}
        }
        if matches!(scalar, Scalar::I64) && bits == 1 << 63 {
            return self.code.word("(-9223372036854775807l - 1l)");
        }
        self.code.add(Node::Number(scalar, bits))
    }

    fn not_finite(&mut self, scalar: Scalar, unsigned: Scalar, bits: Bits) -> NodeId {
        let ty = self.type_node(Type::Scalar(scalar));
        let value = scalar.float(bits);
        self.math = self.math.max(Math::Safe);
        if value.is_nan() {
            let bits = self.literal(unsigned, bits);
            return self.code.pattern("as_type<$0>($1)", &[ty, bits]);
        }
        self.code.pattern(if value > 0.0 { "$0(INFINITY)" } else { "$0(-INFINITY)" }, &[ty])
    }

    /// A use of a named constant. One that no statement has declared is global.
    pub(super) fn named_constant(&mut self, var: VarId, value: Scalars) -> NodeId {
        let Variable { name, ty, .. } = self.module[var];
        if self.function.is_none() {
            return self.constant(ty, value.start);
        }
        if !std::mem::replace(&mut self.facts[var.0 as usize].declared, true) {
            let operands = [self.type_node(ty), self.name(name), self.constant(ty, value.start)];
            self.declarations.push(Declaration::Lines(self.code.pattern(PLAIN, &operands)));
        }
        self.name(name)
    }

    /// The pattern of a specialization constant that needs no macro, and what its `$3` is.
    fn function_constant(&mut self, id: u32, ty: Type) -> (&'static str, String) {
        if !self.settings.has_function_constants {
            return (PLAIN, String::new());
        }
        let ty = self.type_text(ty);
        let source = format!("gl_constant_{id}");
        self.function_constants.push(format!("constant {ty} {source} [[function_constant({id})]];\n"));
        ("constant $0 $1 = is_function_constant_defined($3) ? $3 : $2;\n", source)
    }

    /// Makes Metal's compiler check a specialized `length` against its default, by which the `places` were given out.
    pub(super) fn check_length(&mut self, length: Length, comparison: &str, places: &str) {
        let Length::Specialized(_, count) = length else { return };
        let length = self.length_text(length);
        let check = format!("static_assert({length} {comparison} {count}, \"the array has {places} for {count}\");\n");
        if self.heads.insert(check.clone()) {
            self.declarations.push(Declaration::Text(check));
        }
    }

    pub(super) fn specialization_constants(&mut self) {
        for Constant { var, sizes_array } in std::mem::take(&mut self.plan.constants) {
            let Variable { name, ty, qualifiers, init, span, .. } = self.module[var];
            let Some(init) = init else { continue };
            self.span = span;
            // C++ cannot compute with Metal's vectors while it compiles.
            let is_composite = |node: &Expr| !matches!(node.ty, Type::Scalar(_));
            if sizes_array && matches!(ty, Type::Scalar(_)) && build::any_node(&self.module, init, &is_composite) {
                self.refuse("Metal cannot size an array by this part of a specialization constant".to_owned())
                    .help("compute the length from scalar constants");
            }
            let [type_node, name] = self.declarator(ty, name);
            let init = self.value(init);
            let (pattern, source) = match qualifiers.constant_id {
                None => (PLAIN, String::new()),
                // The stages of a library share each index, and so its type.
                Some(id)
                    if !sizes_array
                        && id < FUNCTION_CONSTANTS
                        && *self.library.function_constants.entry(id).or_insert(ty) == ty =>
                {
                    self.function_constant(id, ty)
                }
                Some(id) => {
                    let source = format!("SHADEBAKE_CONSTANT_{id}");
                    self.macros.push((id, source.clone()));
                    ("#ifdef $3\nconstant $0 $1 = $3;\n#else\nconstant $0 $1 = $2;\n#endif\n", source)
                }
            };
            let source = self.code.text(source);
            self.declarations.push(Declaration::Lines(self.code.pattern(pattern, &[type_node, name, init, source])));
        }
    }
}
